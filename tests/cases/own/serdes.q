-- Recorded with hive-hcatalog-core and hive-contrib 2.3.9 among Hive's jars.
create table csv (id int comment 'lost', name string, note date) row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde';
describe csv;
load data local inpath 'data/row_formats/odd_quotes.csv' into table csv;
select * from csv;
create table semicolons (a string, b string, c string) row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
with serdeproperties ('separatorChar'='\073', 'quoteChar'="'", 'escapeChar'='a');
load data local inpath 'data/row_formats/odd_quotes.csv' into table semicolons;
select * from semicolons;
create table unquoted (a string, b string, c string) row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
with serdeproperties ('quoteChar'='\000', 'escapeChar'='\000');
load data local inpath 'data/row_formats/odd_quotes.csv' into table unquoted;
insert into unquoted select 'a"b', null, 'c,d';
select * from unquoted;
create table csv_records (a string, b string) row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde' stored as sequencefile;
insert into csv_records select 'two\r\nlines', 'a\\b"';
select hex(a), b from csv_records;

create table typed (i tinyint, d double, b boolean, n decimal(4,2), day date, t timestamp, c char(3), v varchar(3) comment 'kept')
row format serde 'org.apache.hadoop.hive.serde2.RegexSerDe' with serdeproperties
('input.regex'='(.*)\\|(.*)\\|(?:-|(.*))\\|(?:-|(.*))\\|(?:-|(.*))\\|(?:-|(.*))\\|(.*)\\|(.*)');
describe typed;
load data local inpath 'data/row_formats/typed.txt' into table typed;
select * from typed;
insert into typed select * from typed;
create table any_case (a string, b string) row format serde 'org.apache.hadoop.hive.serde2.RegexSerDe'
with serdeproperties ('input.regex'='^(?<first>NO) (M|MATCH)$', 'input.regex.case.insensitive'='TRUE');
load data local inpath 'data/row_formats/typed.txt' into table any_case;
select * from any_case;
create table looking (a string, b int) row format serde 'org.apache.hadoop.hive.serde2.RegexSerDe'
with serdeproperties ('input.regex'='(?!no)(.*?)(\\d++)?\\|.*');
load data local inpath 'data/row_formats/typed.txt' into table looking;
select * from looking;
create table too_few (a string, b string) row format serde 'org.apache.hadoop.hive.serde2.RegexSerDe'
with serdeproperties ('input.regex'='(.*)');
load data local inpath 'data/row_formats/typed.txt' into table too_few;
select * from too_few;
create table no_pattern (a string) row format serde 'org.apache.hadoop.hive.serde2.RegexSerDe';
create table nested (a array<int>) row format serde 'org.apache.hadoop.hive.serde2.RegexSerDe' with serdeproperties ('input.regex'='(.*)');
create table contrib (a string, b string, c string) row format serde 'org.apache.hadoop.hive.contrib.serde2.RegexSerDe'
with serdeproperties ('input.regex'='(\\w+) (\\w+).*', 'output.format.string'='%2$s %s 100%%');
insert into contrib select 'x', null, 'z';
select * from contrib;

create table objects (id int, name string, ok boolean, price decimal(4,2), score double, day date, `at` timestamp,
tags array<string>, m map<int,float>, s struct<a:bigint,b:array<struct<c:varchar(3)>>>)
row format serde 'org.apache.hive.hcatalog.data.JsonSerDe' with serdeproperties ('timestamp.formats'="yyyy-MM-dd'T'HH:mm:ss");
describe objects;
load data local inpath 'data/row_formats/objects.json' into table objects;
select id, hex(name), ok, price, score, day, `at`, tags, m, s from objects;
select s.b, id from objects where id > 1;
create table wrong_type (name int) row format serde 'org.apache.hive.hcatalog.data.JsonSerDe';
load data local inpath 'data/row_formats/objects.json' into table wrong_type;
select * from wrong_type;
create table wrong_date (name date) row format serde 'org.apache.hive.hcatalog.data.JsonSerDe';
load data local inpath 'data/row_formats/objects.json' into table wrong_date;
select * from wrong_date;
create table no_json (name string) row format serde 'org.apache.hive.hcatalog.data.JsonSerDe';
load data local inpath 'data/row_formats/typed.txt' into table no_json;
select * from no_json;
select count(*) from no_json;

create table multi (id int, s string, a array<string>) row format serde 'org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe'
with serdeproperties ('field.delim'='||', 'collection.delim'=':');
load data local inpath 'data/row_formats/multi.txt' into table multi;
select * from multi;
create table no_serde (s string) row format serde 'org.example.NoSerDe';
