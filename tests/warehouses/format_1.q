-- The script that wrote format_1/. That folder stays as it is: every later release must open it.
create database shop comment '商店' with dbproperties ('team' = 'data');
create table plain (id int comment 'the id', tags array<string>) comment 'plain text'
row format delimited fields terminated by ',' collection items terminated by '|' tblproperties ('kept' = 'yes');
insert into plain select 1, array('a', '乙');
create table shop.orders (id int, price decimal(8,2)) partitioned by (dt string)
clustered by (id) sorted by (price desc) into 2 buckets stored as orc;
insert into shop.orders partition (dt = '2024/05') values (1, 1.5), (2, 2.25);
alter table shop.orders add columns (note string);
insert into shop.orders partition (dt = 'later') values (3, 3, 'new');
create table moments stored as parquet as select timestamp '9999-12-31 23:59:59.123456789' moment, map('k', 1) counts;
set hive.exec.compress.output=true;
create table packed (word string) skewed by (word) on ('often') stored as sequencefile;
insert into packed values ('often');
set hive.exec.compress.output=false;
create external table quoted (a string, b string) row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
location '/user/hive/warehouse/elsewhere';
insert into quoted values ('x,y', 'z');
create view totals (dt, total) as select dt, sum(price) from shop.orders group by dt;
