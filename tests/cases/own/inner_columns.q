-- DESCRIBE of what an array or a map holds, and ANALYZE … NOSCAN of some of the keys.
create table parcels (id int, stops array<struct<town:string,hours:array<int>>>, fees map<string,array<double>>) partitioned by (d string, h int);
describe parcels stops.$elem$;
describe parcels stops.$elem$.hours.$elem$;
describe parcels fees.$key$;
describe parcels fees.$value$.$elem$;
describe parcels id.$elem$;
alter table parcels add partition (d='x', h=1) partition (d='x', h=2);
analyze table parcels partition (d='x') compute statistics noscan;
analyze table parcels partition (d='x') compute statistics;
show functions default.nothing;
