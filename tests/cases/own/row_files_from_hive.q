-- Hive wrote these files. Recorded with hive-hcatalog-core 2.3.9 among its jars.

create table t_text (ti tinyint, si smallint, i int, bi bigint, f float, d double, de decimal(20,4), b boolean, s string, vc varchar(8),
c char(5), da date, ts timestamp, bin binary, a array<string>, m map<int,string>,
st struct<x:int,y:array<timestamp>,z:map<string,decimal(5,2)>>, u uniontype<int,string>);
load data local inpath 'data/from_hive/text_p*' into table t_text;
select ti, si, i, bi, f, d, de, b, s, vc, c, da, ts, hex(bin), a, m, st, u from t_text;

create table t_sequence (ti tinyint, si smallint, i int, bi bigint, f float, d double, de decimal(20,4), b boolean, s string, vc varchar(8),
c char(5), da date, ts timestamp, bin binary, a array<string>, m map<int,string>,
st struct<x:int,y:array<timestamp>,z:map<string,decimal(5,2)>>, u uniontype<int,string>)
stored as sequencefile;
load data local inpath 'data/from_hive/sequence_*' into table t_sequence;
select ti, si, i, bi, f, d, de, b, s, vc, c, da, ts, hex(bin), a, m, st, u from t_sequence;

create table t_escaped (ti tinyint, si smallint, i int, bi bigint, f float, d double, de decimal(20,4), b boolean, s string, vc varchar(8),
c char(5), da date, ts timestamp, bin binary, a array<string>, m map<int,string>,
st struct<x:int,y:array<timestamp>,z:map<string,decimal(5,2)>>, u uniontype<int,string>)
row format delimited fields terminated by ',' escaped by '\\' collection items terminated by '|'
map keys terminated by '\073' null defined as 'nil';
load data local inpath 'data/from_hive/text_escaped' into table t_escaped;
select ti, si, i, bi, f, d, de, b, s, vc, c, da, ts, hex(bin), a, m, st, u from t_escaped;

create table t_negative (ti tinyint, si smallint, i int, bi bigint, f float, d double, de decimal(20,4), b boolean, s string, vc varchar(8),
c char(5), da date, ts timestamp, bin binary, a array<string>, m map<int,string>,
st struct<x:int,y:array<timestamp>,z:map<string,decimal(5,2)>>, u uniontype<int,string>)
row format delimited fields terminated by '-2' collection items terminated by '-3';
load data local inpath 'data/from_hive/text_negative' into table t_negative;
select ti, si, i, bi, f, d, de, b, s, vc, c, da, ts, hex(bin), a, m, st, u from t_negative;

create table t_gbk (ti tinyint, si smallint, i int, bi bigint, f float, d double, de decimal(20,4), b boolean, s string, vc varchar(8),
c char(5), da date, ts timestamp, bin binary, a array<string>, m map<int,string>,
st struct<x:int,y:array<timestamp>,z:map<string,decimal(5,2)>>, u uniontype<int,string>)
row format delimited fields terminated by '#' tblproperties ('serialization.encoding'='GBK');
load data local inpath 'data/from_hive/text_gbk' into table t_gbk;
select ti, si, i, bi, f, d, de, b, s, vc, c, da, ts, hex(bin), a, m, st, u from t_gbk;

create table t_csv (ti tinyint, si smallint, i int, bi bigint, f float, d double, de decimal(20,4), b boolean, s string, vc varchar(8),
c char(5), da date, ts timestamp)
row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde';
load data local inpath 'data/from_hive/csv_quoted' into table t_csv;
select * from t_csv;

create table t_json (ti tinyint, si smallint, i int, bi bigint, f float, d double, de decimal(20,4), b boolean, s string, vc varchar(8),
c char(5), da date, ts timestamp, a array<string>, m map<int,string>,
st struct<x:int,y:array<timestamp>,z:map<string,decimal(5,2)>>)
row format serde 'org.apache.hive.hcatalog.data.JsonSerDe';
load data local inpath 'data/from_hive/json_nested' into table t_json;
select * from t_json;

load data local inpath 'data/from_hive/sequence_record_*' overwrite into table t_sequence;
select block__offset__inside__file, i from t_sequence;
load data local inpath 'data/from_hive/sequence_plain' into table t_text;
load data local inpath 'data/from_hive/text_plain' into table t_sequence;
