-- Files that Hive wrote, read with their own types and with others, and written again.
create table kinds (id int, bo boolean, ti tinyint, si smallint, i int, bi bigint, f float, d double, s string, vc varchar(5), ch
  char(4), bn binary, d5 decimal(5,1), d18 decimal(18,2), d38 decimal(38,10), dt date, ts timestamp, a
  array<int>, m map<string,int>, st struct<x:string,t:timestamp>, ast array<struct<n:int,c:char(2)>>, ma
  map<string,array<int>>) stored as parquet;
select count(*) from kinds;
load data local inpath 'data/from_hive/parquet_every_type' into table kinds;
select id, bo, ti, si, i, bi, f, d, s, vc, ch, hex(bn) bn, d5, d18, d38, dt, ts, a, m, st, ast, ma from kinds;
select count(*), count(ts), min(dt), max(dt), min(ts), max(ts) from kinds;
select id, a, m, ast, ma from kinds where dt < '1582-10-05';
select id, ch from kinds where md5(s) like '0cc%' limit 5;
select id, dt from kinds where dt = date '0001-01-01';
create table copied (id int, bo boolean, ti tinyint, si smallint, i int, bi bigint, f float, d double, s string, vc varchar(5), ch
  char(4), bn binary, d5 decimal(5,1), d18 decimal(18,2), d38 decimal(38,10), dt date, ts timestamp, a
  array<int>, m map<string,int>, st struct<x:string,t:timestamp>, ast array<struct<n:int,c:char(2)>>, ma
  map<string,array<int>>) stored as parquet;
insert into copied select * from kinds;
insert into copied select * from kinds where id in (1, 3);
insert into copied select * from kinds where id < 0;
select id, bo, ti, si, i, bi, f, d, s, vc, ch, hex(bn) bn, d5, d18, d38, dt, ts, a, m, st, ast, ma from copied;
create table codecs (codec string, text string) stored as parquet;
load data local inpath 'data/from_hive/parquet_snappy' into table codecs;
load data local inpath 'data/from_hive/parquet_gzip' into table codecs;
load data local inpath 'data/from_hive/parquet_zstd' into table codecs;
load data local inpath 'data/from_hive/parquet_lz4_raw' into table codecs;
load data local inpath 'data/from_hive/parquet_lz4' into table codecs;
select codec, md5(text) from codecs;
create table reordered (z bigint, y int, s struct<b:bigint,c:int,a:int>, l array<struct<b:int,c:int,a:int>>,
  m map<string,struct<b:int,c:int,a:int>>) stored as parquet;
load data local inpath 'data/from_hive/parquet_nested' into table reordered;
select * from reordered;
create table unrelated (s struct<q:int>, l array<struct<q:int>>) stored as parquet;
load data local inpath 'data/from_hive/parquet_nested' into table unrelated;
select * from unrelated;
create table positional (p struct<a:int,b:int>, q array<struct<a:int,b:int>>, r map<string,struct<a:int,b:int>>,
  y int, z int) stored as parquet;
load data local inpath 'data/from_hive/parquet_nested' into table positional;
set parquet.column.index.access=true;
select * from positional;
set parquet.column.index.access=false;
create table widened (c1 bigint, c2 bigint, c3 double, c4 double, c6 decimal(20,4), c7 varchar(3), c9 string, c10
  string) stored as parquet;
load data local inpath 'data/from_hive/parquet_to_convert' into table widened;
select * from widened;
create table rounded (c1 tinyint, c6 decimal(10,1), c7 char(3)) stored as parquet;
load data local inpath 'data/from_hive/parquet_to_convert' into table rounded;
select * from rounded;
create table mismatched (c3 int) stored as parquet;
load data local inpath 'data/from_hive/parquet_to_convert' into table mismatched;
select * from mismatched;
create table unions (u uniontype<int,string>) stored as parquet;
create table null_keys (m map<string,int>) stored as parquet;
insert into null_keys select map(s, id) from kinds;
create table abroad (id int, t timestamp, d date) stored as parquet;
load data local inpath 'data/from_hive/parquet_shanghai' into table abroad;
select * from abroad;
