-- An ALTER whose PARTITION clause leaves out a key.
create table visits (n int) partitioned by (site int, hour int);
insert into visits partition (site=1, hour=1) values (11);
insert into visits partition (site=1, hour=2) values (12);
insert into visits partition (site=2, hour=1) values (21);
alter table visits partition (site=1) set serdeproperties ('serialization.null.format'='12');
alter table visits partition (hour=1) set serdeproperties ('serialization.null.format'='21');
select * from visits;
alter table visits partition (site=1) change n m bigint;
describe visits partition (site=1, hour=2);
describe visits partition (site=2, hour=1);
alter table visits partition (site=1) update statistics set ('numRows'='500', 'rawDataSize'='4000');
explain select n + 1 from visits where site = 1;
alter table visits partition (site=9) set fileformat textfile;
alter table visits partition (site=1, hour=7) set fileformat textfile;
