-- Files that Hive wrote, read with their own types and with others, and written again.
create table kinds (id int, bo boolean, ti tinyint, si smallint, i int, bi bigint, f float, d double, s string, vc varchar(5), ch
  char(4), bn binary, d5 decimal(5,1), d18 decimal(18,2), d38 decimal(38,10), dt date, ts timestamp, a
  array<int>, m map<string,int>, st struct<x:string,t:timestamp>, ast array<struct<n:int,c:char(2)>>, ma
  map<string,array<int>>) stored as orc;
select count(*) from kinds;
load data local inpath 'data/from_hive/orc_every_type' into table kinds;
select id, bo, ti, si, i, bi, f, d, s, vc, ch, hex(bn) bn, d5, d18, d38, dt, ts, a, m, st, ast, ma from kinds;
select count(*), count(ts), min(dt), max(dt), min(ts), max(ts) from kinds;
select id, a, m, ast, ma from kinds where dt < '1582-10-05';
select id, ch from kinds where md5(s) like '0cc%' limit 5;
select id, dt from kinds where dt = date '0001-01-01';
create table copied (id int, bo boolean, ti tinyint, si smallint, i int, bi bigint, f float, d double, s string, vc varchar(5), ch
  char(4), bn binary, d5 decimal(5,1), d18 decimal(18,2), d38 decimal(38,10), dt date, ts timestamp, a
  array<int>, m map<string,int>, st struct<x:string,t:timestamp>, ast array<struct<n:int,c:char(2)>>, ma
  map<string,array<int>>) stored as orc;
insert into copied select * from kinds;
insert into copied select * from kinds where id in (1, 3);
insert into copied select * from kinds where id < 0;
select id, bo, ti, si, i, bi, f, d, s, vc, ch, hex(bn) bn, d5, d18, d38, dt, ts, a, m, st, ast, ma from copied;
create table codecs (codec string, text string) stored as orc;
load data local inpath 'data/from_hive/orc_none' into table codecs;
load data local inpath 'data/from_hive/orc_snappy' into table codecs;
load data local inpath 'data/from_hive/orc_lz4' into table codecs;
load data local inpath 'data/from_hive/orc_zstd' into table codecs;
load data local inpath 'data/from_hive/orc_lzo' into table codecs;
select codec, md5(text) from codecs;
create table reordered (z bigint, y int, s struct<b:bigint,c:int,a:int>, l array<struct<b:int,c:int,a:int>>,
  m map<string,struct<b:int,c:int,a:int>>) stored as orc;
load data local inpath 'data/from_hive/orc_nested' into table reordered;
select * from reordered;
create table unrelated (s struct<q:int>, l array<struct<q:int>>) stored as orc;
load data local inpath 'data/from_hive/orc_nested' into table unrelated;
select * from unrelated;
create table positional (p struct<a:int,b:int>, q array<struct<a:int,b:int>>, r map<string,struct<a:int,b:int>>,
  y int, z int) stored as orc;
load data local inpath 'data/from_hive/orc_nested' into table positional;
set orc.force.positional.evolution=true;
select * from positional;
set orc.force.positional.evolution=false;
create table as_text (c0 string, c1 string, c2 string, c3 string, c4 string, c5 string, c6 string, c7 string, c8
  string, c9 string, c11 string, c12 string) stored as orc;
load data local inpath 'data/from_hive/orc_to_convert' into table as_text;
select * from as_text;
create table as_int (c0 smallint, c1 smallint, c2 smallint, c3 smallint, c4 smallint, c5 smallint, c6 smallint, c7
  smallint, c8 smallint, c9 smallint) stored as orc;
load data local inpath 'data/from_hive/orc_to_convert' into table as_int;
select * from as_int;
create table as_decimal (c0 decimal(6,2), c1 decimal(6,2), c2 decimal(6,2), c3 decimal(6,2), c4 decimal(6,2), c5
  decimal(6,2), c6 decimal(6,2), c7 decimal(6,2), c8 decimal(6,2), c9 decimal(6,2)) stored as orc;
load data local inpath 'data/from_hive/orc_to_convert' into table as_decimal;
select * from as_decimal;
create table as_other (c2 float, c4 double, c6 double, c7 char(3), c11 timestamp, c12 date) stored as orc;
load data local inpath 'data/from_hive/orc_to_convert' into table as_other;
select * from as_other;
create table mismatched (c11 int) stored as orc;
load data local inpath 'data/from_hive/orc_to_convert' into table mismatched;
select * from mismatched;
create table unions (u uniontype<int,string,int>) stored as orc;
load data local inpath 'data/from_hive/orc_union' into table unions;
insert into unions select * from unions;
select * from unions;
create table null_keys (m map<string,int>) stored as orc;
load data local inpath 'data/from_hive/orc_null_key' into table null_keys;
select * from null_keys;
insert overwrite table null_keys select map(s, id) from kinds;
select * from null_keys;
load data local inpath 'data/log.data' into table kinds;
create table abroad (id int, t timestamp, d date) stored as orc;
load data local inpath 'data/from_hive/orc_shanghai' into table abroad;
select * from abroad;
