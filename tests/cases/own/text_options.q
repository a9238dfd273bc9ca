create table escaped (s string, a array<string>, m map<string,string>, i int) row format delimited
fields terminated by ',' escaped by '\\' collection items terminated by '|' map keys terminated by ':';
load data local inpath 'data/row_formats/escapes.txt' into table escaped;
select hex(s), a, m, i from escaped;
create table line_ends (s string, i int) row format serde 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
with serdeproperties ('serialization.format'='44', 'escape.delim'='', 'serialization.escape.crlf'='true');
insert into line_ends select 'a\nb\r,\\N', 1;
select hex(s), i from line_ends;
create table broken (s string, i int);
insert into broken select 'a\nb\rc', 1;
select * from broken;
create table rest (s string, t struct<a:string,b:string>) row format delimited
fields terminated by ',' collection items terminated by '|' tblproperties ('serialization.last.column.takes.rest'='true');
load data local inpath 'data/row_formats/escapes.txt' into table rest;
select * from rest;

create table whole (id int, name string) row format delimited fields terminated by '44';
load data local inpath 'data/row_formats/margins.*' into table whole;
select * from whole;
create table headed (id int, name string) row format delimited fields terminated by ','
tblproperties ('skip.header.line.count'='2', 'skip.footer.line.count'='1');
load data local inpath 'data/row_formats/margins.*' into table headed;
select * from headed;
insert into headed values (11, 'k'), (12, 'l'), (13, 'm'), (14, 'n');
select * from headed;
create table footed (id int, name string) row format delimited fields terminated by ','
tblproperties ('skip.footer.line.count'='5');
load data local inpath 'data/row_formats/margins.*' into table footed;
select * from footed;
create table placed (line string);
load data local inpath 'data/row_formats/margins.txt' into table placed;
select block__offset__inside__file, line from placed;

create table binaries (b binary, flag boolean) row format delimited fields terminated by ',';
load data local inpath 'data/row_formats/binaries.txt' into table binaries;
select hex(b), flag from binaries;
set hive.lazysimple.extended_boolean_literal=true;
select flag from binaries;
set hive.lazysimple.extended_boolean_literal=false;
create table flags (b string, flag boolean) row format delimited fields terminated by ','
tblproperties ('hive.lazysimple.extended_boolean_literal'='true');
load data local inpath 'data/row_formats/binaries.txt' into table flags;
select flag from flags;
select flag, count(*) from flags group by flag;

create table iso (t timestamp) tblproperties ('timestamp.formats'=
"yyyy-MM-dd'T'HH:mm:ss,yyyy-MM-dd'T'HH:mm:ss.SSS,yyyy-MM-dd'T'HH:mm:ssZ,millis");
load data local inpath 'data/row_formats/stamps.txt' into table iso;
select * from iso;
create table worded (t timestamp) tblproperties ('timestamp.formats'=
'yyyyMMdd,dd/MMM/yyyy:HH:mm:ss Z,EEE\\, d MMM yyyy,MM/dd/yy hh:mm a');
load data local inpath 'data/row_formats/stamps.txt' into table worded;
select * from worded;

create table deepest (a array<array<array<array<array<array<array<int>>>>>>>);
create table too_deep (a array<array<array<array<array<array<array<array<int>>>>>>>>);
create table deep (a array<array<array<array<array<array<array<array<int>>>>>>>>)
tblproperties ('hive.serialization.extend.nesting.levels'='true');
create table no_charset (s string) tblproperties ('serialization.encoding'='nonesuch');
