-- EXPLAIN ANALYZE: the rows that leave each operator.
create table sales (id int, region string, item string, sold date, qty int, price decimal(8,2), weight double) row format delimited fields terminated by '\t';
load data local inpath 'data/sales.txt' into table sales;
create table regions (region string, manager string, quota int) row format delimited fields terminated by '\t';
load data local inpath 'data/regions.txt' into table regions;
create table totals (k string, n bigint);

-- A fetch has no counts.
explain analyze select id from sales where qty > 2;

explain analyze select sum(qty) from sales where qty > 1000;
explain analyze select region, count(distinct item), count(distinct qty) from sales group by region;
explain analyze select max(k) from (select region k from sales union all select region from regions union all select k from totals) u;
explain analyze select w, count(*) from sales lateral view explode(split(item, 'a')) t as w where w > 'p' group by w;
explain analyze select * from (select id, rank() over (partition by region order by id) r from sales) t where r < 3;
explain analyze select region, item, count(*) from sales group by region, item with rollup;
explain analyze select item, count(*) from sales group by region, item, qty, id, sold with cube;
explain analyze select manager from regions r where not exists (select 1 from sales s where s.region = r.region);
explain analyze select item, count(*) from sales group by item order by item desc limit 2;
explain analyze select id from sales order by id limit 4, 3;
explain analyze insert into totals select item, count(*) from sales group by item;
select * from totals;

set hive.groupby.skewindata=true;
explain analyze select region, count(distinct item) from sales group by region;
set hive.groupby.skewindata=false;

-- Several mappers.
set mapreduce.input.fileinputformat.split.maxsize=400;
explain analyze select item, count(*) from sales s join regions r on s.region = r.region group by item;
explain analyze select id from sales order by id limit 3;
set hive.fetch.task.conversion=none;
explain analyze select id from sales where qty > 2 limit 2;
set hive.auto.convert.join=false;
explain analyze select manager from regions r left semi join sales s on s.region = r.region;
