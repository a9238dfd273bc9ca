-- A subquery in HAVING that is tied to an aggregate of the query around it.
create table sales (id int, region string, item string, sold date, qty int, price decimal(8,2), weight double) row format delimited fields terminated by '\t';
load data local inpath 'data/sales.txt' into table sales;
create table regions (region string, manager string, quota int) row format delimited fields terminated by '\t';
load data local inpath 'data/regions.txt' into table regions;
select s.region, max(s.qty) from sales s group by s.region having exists (select 1 from regions r where r.quota = max(s.qty));
select s.item, count(*) from sales s group by s.item having exists (select 1 from regions r where r.quota = count(*));
select s.item, min(qty) from sales s group by s.item having exists (select 1 from sales t where t.id = min(qty));
select s.item from sales s group by s.item having exists (select 1 from regions r where s.item = r.manager and 3 = min(r.quota));
select s.item from sales s where exists (select 1 from regions r where r.quota = min(s.qty));
explain select s.region, max(s.qty) from sales s group by s.region having exists (select 1 from regions r where r.quota = max(s.qty));
