-- Hive's layouts of DESCRIBE and SHOW CREATE TABLE, which test_descriptions.py compares line for line.
create table p (id int comment 'the id', s string, m map<string,int>) comment 'a table' partitioned by (dt string comment 'day', h int) clustered by (id) sorted by (s desc, id) into 2 buckets row format delimited fields terminated by '\t' collection items terminated by ',' map keys terminated by ':' null defined as '' tblproperties ('z'='1','a'='b\'c');
show create table p;
desc formatted p;
alter table p add partition (dt='a/b', h='01');
desc formatted p partition (dt='a/b', h=1);
create database d;
create external table d.e (a int, s struct<x:int,y:array<string>>) skewed by (a) on (1,2) stored as orc;
show create table d.e;
create table c as select 1 a, 'x';
desc formatted c;
show create table c;
create view v (x comment 'cx', y) comment 'vc' tblproperties ('k'='v') as select a, `_c1` from c where a > 0;
show create table v;
create view w as select t.*, a + 1 as Next
from c t;
show create table w;
desc formatted w;
desc extended w;
show views;
show views like 'v*';
