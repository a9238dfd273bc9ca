from pathlib import Path

import pytest
from conftest import failure

from hive_kernel import Session
from hive_kernel.functions import FUNCTIONS
from hive_kernel.functions.java_classes import BUILT_IN_CLASSES

OWN = "org.apache.hadoop.hive.ql.udf"

TUNING = """
set mapreduce.job.queuename=root.etl;
set mapred.job.name=daily sales ${day};
set tez.queue.name=etl;
set tez.grouping.min-size=16777216;
set yarn.app.mapreduce.am.command-opts=-Xmx3072m -XX:+UseG1GC;
set spark.executor.memory=8g;
set mapreduce.input.fileinputformat.split.minsize=1;
set mapreduce.output.fileoutputformat.compress=true;
set mapred.min.split.size.per.node=100000000;
set hive.execution.engine=tez;
set hive.tez.container.size=4096;        -- megabytes
set hive.exec.parallel=true;
set hive.exec.reducers.max=200;
set hive.enforce.bucketing=true;
set hive.mapred.supports.subdirectories=true;
set hive.auto.convert.join.noconditionaltask.size=20971520;
set hive.spark.client.connect.timeout=30000ms;
set hive.optimize.sort.dynamic.partition.threshold=0;
set hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;
"""

NIGHTLY = f"""
-- The nightly load. It's run by the scheduler; don't edit.
source conf/tuning.hql;
set hive.exec.dynamic.partition.mode=nonstrict;
set hive.groupby.orderby.position.alias=true;
add jar hdfs:///apps/udfs/geo-1.4.jar;
add file /etc/etl/codes.txt;
create temporary function geo_hash as 'com.example.udf.GeoHash';
create temporary function shout as '{OWN}.generic.GenericUDFUpper';

create database if not exists mart;
create table if not exists mart.takings (region string, sales bigint) partitioned by (dt string) stored as orc;
alter table mart.takings drop if exists partition (dt='${{day}}') purge;
insert overwrite table mart.takings partition (dt)
select shout(region), count(*), '${{day}}' from sales where region in ('east', 'west') group by 1;
alter table mart.takings partition (dt='${{day}}') concatenate;
alter table mart.takings touch partition (dt='${{day}}');
analyze table mart.takings partition (dt='${{day}}') compute statistics;
analyze table mart.takings partition (dt='${{day}}') compute statistics for columns region, sales;
set role admin;
grant select on table mart.takings to role analysts;
drop temporary function if exists geo_hash;
reload function;
select region, sales from mart.takings where dt = '${{day}}' order by 1 limit 9;
exit;
drop table mart.takings;
"""


def test_a_nightly_job_runs_unedited_and_says_what_it_left_undone(shop):
    Path("conf").mkdir()
    Path("conf/tuning.hql").write_text(TUNING)
    counts = "select upper(region) r, count(*) from sales where region in ('east', 'west') group by region order by r"
    expected = shop.execute(counts).to_lines()
    result = shop.execute(f"set hivevar:day=2024-05-01; {NIGHTLY}")
    assert result.to_lines() == expected != []
    assert [warning.split(" only ")[0].split(" has ")[0].split(" cannot ")[0][:23] for warning in result.warnings] == [
        *("ADD JAR", "ADD FILE", "The Java class com.exam", "CONCATENATE leaves the "),
        *("ANALYZE … FOR COLUMNS", "SET ROLE", "GRANT"),
    ]
    assert shop.execute("set mapred.job.name").to_lines() == ["mapred.job.name=daily sales 2024-05-01"]
    assert shop.execute("show partitions mart.takings").to_lines() == ["dt=2024-05-01"]


@pytest.mark.parametrize(
    ("assignment", "ending"),
    [
        ("hive.exec.paralel=true", "Did you mean hive.exec.parallel?"),
        ("hive.tez.containersize=1", "Did you mean hive.tez.container.size?"),
        ("HIVE.EXEC.DYNAMIC.PARTITION=true", "Did you mean hive.exec.dynamic.partition?"),
        ("mapred.input.dir.recursiv=true", "Did you mean mapred.input.dir.recursive?"),
        ("hive.of.our.own=1", "is not one of Hive's own."),
        ("hive.default.nulls.last=true", "statements here run as if it were false."),
        ("hive.table.parameters.default=a=b", "as if it were not set."),
    ],
)
def test_a_setting_that_is_misspelt_or_would_change_rows_is_named(hive, assignment, ending):
    [warning] = hive.execute(f"set {assignment}").warnings
    assert warning.endswith(ending)


def test_a_setting_given_to_the_session_is_warned_of_once():
    hive = Session(hiveconf={"hive.exec.paralel": "true"})
    assert "Did you mean hive.exec.parallel?" in hive.execute("select 1").warnings[0]
    assert hive.execute("select 1").warnings == []


@pytest.mark.parametrize("number", [".5", "+0.5F", "5e-1", "0.05E1d"])
def test_a_fraction_is_spelt_as_in_java(shop, number):
    script = f"set hive.limit.pushdown.memory.usage={number}; explain select id from sales order by id limit 1"
    assert "TopN Hash Memory Usage: 0.5" in map(str.strip, shop.execute(script).to_lines())
    assert "takes a number" in failure(shop, "set hive.exec.max.dynamic.partitions=1e3").message


@pytest.mark.parametrize(("zone", "hour"), [("GMT+8", "08"), ("-05:00", "19"), ("UTC+0", "00"), ("LOCAL", "00")])
def test_the_time_zone_may_be_an_offset_or_local(hive, zone, hour):
    assert hive.execute(f"set hive.local.time.zone={zone}; select from_unixtime(0, 'HH')").to_lines() == [hour]


def test_load_data_can_be_told_to_take_a_file_of_another_format(hive):
    load = "load data local inpath 'data/sales.txt' into table t"
    assert "file format" in failure(hive, f"create table t (line string) stored as orc; {load}").message
    assert hive.execute(f"set hive.fileformat.check=false; explain {load}; {load}").warnings != []
    assert "sales.txt" in failure(hive, "select * from t").message


def test_resetting_an_old_name_resets_the_new_one(hive):
    script = (
        "set mapred.max.split.size=9; reset mapred.max.split.size; set mapreduce.input.fileinputformat.split.maxsize"
    )
    assert hive.execute(script).to_lines() == ["mapreduce.input.fileinputformat.split.maxsize=256000000"]


def test_the_name_of_the_user_is_a_variable(hive):
    assert hive.execute("select '${system:user.name}' = current_user()").to_lines() == ["true"]


def test_resources_are_listed_until_they_are_deleted(hive):
    hive.execute("ADD JARS s3://b/a.jar /*.jar; add jar it's.jar; add archive env.zip#env; delete jar /*.jar")
    assert hive.execute("list jars").to_lines() == ["s3://b/a.jar", "it's.jar"]
    assert hive.execute("delete jars; list jar").to_lines() == []
    assert hive.execute("list archives").to_lines() == ["env.zip#env"]


@pytest.mark.parametrize(
    "call",
    [
        "select f(id) from sales",
        "select f(id) as (a, b) from sales",
        "select region, f(id) from sales group by region",
        "select f(id) over () from sales",
        "select a from sales lateral view f(id) v as a",
    ],
)
def test_a_call_of_a_java_class_is_refused_by_name(shop, call):
    error = failure(shop, f"create temporary function f as 'com.example.F' using jar 'a.jar', file 'b';\n{call}")
    assert error.message.startswith("The function f, which is the Java class com.example.F, is not supported")
    assert error.line == 2


def test_a_java_class_hides_the_built_in_function_of_its_name_until_it_is_dropped(hive):
    assert (
        "com.example.Nvl"
        in failure(hive, "create temporary function nvl as 'com.example.Nvl'; select nvl(1, 2)").message
    )
    assert hive.execute("drop temporary function nvl; select nvl(1, 2)").to_lines() == ["1"]
    assert failure(hive, "drop temporary function nvl").code == 10301


def test_a_class_of_hives_own_runs_under_its_new_name(hive):
    hive.execute(f"""
        create temporary function tally as '{OWN}.generic.GenericUDAFCount';
        create temporary function spread as '{OWN}.generic.GenericUDTFExplode';
        create temporary function place as '{OWN}.generic.GenericUDAFRowNumber';
        create temporary function lower as '{OWN}.generic.GenericUDFUpper'""")
    query = (
        "select lower(x), tally(*), place() over (order by x) from (select spread(array('a', 'b', 'a')) x) t group by x"
    )
    assert hive.execute(query).to_lines() == ["A\t2\t1", "B\t1\t2"]
    assert set(BUILT_IN_CLASSES.values()) <= FUNCTIONS.keys()


def test_a_permanent_function_belongs_to_its_database(hive):
    made = hive.execute(f"create database lib; create function lib.root as '{OWN}.UDFSqrt'")
    assert made.warnings == ["The function lib.root lasts only for this session here."]
    assert failure(hive, "select root(4)").code == 10011
    hive.execute(f"create function lib.spread as '{OWN}.generic.GenericUDTFExplode'")
    query = "select Lib.root(v.n) from (select 1) t lateral view lib.spread(array(9)) v as n"
    assert hive.execute(query).to_lines() == ["3.0"]
    assert "square root" in hive.execute("describe function lib.root").to_lines()[0]
    assert hive.execute("use lib; select root(4)").to_lines() == ["2.0"]
    assert "already exists" in failure(hive, f"create function root as '{OWN}.UDFSqrt'").message
    assert failure(hive, "drop function lib.root; select root(4)").code == 10011


def test_a_function_of_a_database_is_the_same_in_a_view_and_goes_with_the_database(hive):
    hive.execute(f"""
        create function best as '{OWN}.generic.GenericUDAFMin';
        create database lib; use lib;
        create function best as '{OWN}.generic.GenericUDAFMax';
        create view default.v as
        select best(n) b, b + 1 c from (select explode(array(1, 5)) n) t group by n > 0 having b > 0""")
    assert "greatest" in hive.execute("describe function best").to_lines()[0]
    assert hive.execute("use default; select * from v").to_lines() == ["5\t6"]
    assert "lib.best is still there" in failure(hive, "drop database lib").message
    hive.execute("drop database lib cascade; drop function if exists lib.best")
    assert hive.execute("show functions like '*.best'").to_lines() == ["default.best"]


def test_a_function_of_a_database_comes_before_one_of_a_later_hive(hive):
    hive.execute("create function array_distinct as 'com.example.Own'; create function nvl as 'com.example.Own'")
    assert "com.example.Own" in failure(hive, "select array_distinct(array(1))").message
    assert hive.execute("select nvl(1, 2)").to_lines() == ["1"]


def test_a_failure_in_a_sourced_file_names_the_file_and_its_line(hive):
    Path("outer.hql").write_text("create table a (x int); source ${next};")
    Path("inner.hql").write_text("select 1;\nselect nope from a;")
    assert "inner.hql, line 2: select nope" in str(failure(hive, "set hivevar:next=inner.hql; source outer.hql"))


def test_source_refuses_what_is_no_script(hive):
    Path("a.hql").write_text("source b.hql")
    Path("b.hql").write_text("source ./a.hql")
    Path("latin.hql").write_bytes(b"select '\xe9'")
    assert failure(hive, "source a.hql").message == "A file cannot SOURCE itself: a.hql -> b.hql -> ./a.hql."
    assert "latin.hql as UTF-8" in failure(hive, "source latin.hql").message
    assert "data is none" in failure(hive, "source data").message


def test_a_script_may_go_on_after_a_failure_but_not_after_what_only_a_cluster_runs(hive):
    result = hive.execute("set hive.cli.errors.ignore=true; select nope; select 2")
    assert result.to_lines() == ["2"]
    assert "nope" in result.warnings[0]
    assert failure(hive, "select 1; select nope").code == 10004  # the last statement decides
    assert "A shell command" in failure(hive, "!touch made; select 2").message
    assert not Path("made").exists()
    hive.execute("create view v as select upper('a') a; create view w as select * from v")
    script = "create temporary function upper as 'com.example.Upper'; select * from w; select 2"
    assert failure(hive, script).message.endswith("The view default.v needs it.")


def test_show_table_extended_gives_thrift_types_and_the_sizes_of_files(hive):
    hive.execute("""
        create table logs (n bigint, s struct<`int`:int>) partitioned by (h tinyint);
        insert into logs partition (h=1) select 1, named_struct('int', 2);
        insert into logs partition (h=2) select 100, named_struct('int', 2)""")
    lines = hive.execute("show table extended in default like 'log*'").to_lines()
    assert lines[5:12] == [
        "columns:struct columns { i64 n, struct<int:i32> s}",
        *("partitioned:true", "partitionColumns:struct partition_columns { byte h}"),
        *("totalNumberFiles:2", "totalFileSize:10", "maxFileSize:6", "minFileSize:4"),
    ]
    lines = hive.execute("show table extended like logs partition (h=2)").to_lines()
    assert lines[2].endswith("/logs/h=2")
    assert lines[9] == "totalFileSize:6"


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("add jar", "ADD JAR needs a path"),
        ("add jra a.jar", "Expected JAR, FILE or ARCHIVE"),
        ("add jar a.jar\ndrop table sales", "ADD JAR needs a ; before the next statement"),
        ("set role admin\ndrop table sales", "SET ROLE takes one name"),
        ("grant select on sales to user ann, role `a-b` with grant option\ndrop table sales", "found 'drop'"),
        ("grant select on sales", "Expected TO"),
        ("create temporary function a.b as 'C'", "belongs to no database"),
        ("create function nowhere.b as 'C'", "Database does not exist"),
        ("analyze table sales compute statistics for columns prise", "Did you mean price?"),
        ("alter table sales concatenate", "only ORC"),
        (
            "explain analyze table sales compute statistics for columns",
            "EXPLAIN ANALYZE … FOR COLUMNS is not supported",
        ),
        ("explain ast reload", "EXPLAIN RELOAD is not supported"),
        ("lock table sales shared", "LOCK is not supported"),
        ("show conf 'hive.map.aggr'", "SHOW CONF is not supported"),
    ],
)
def test_the_lines_around_queries_are_checked(hive, sql, message):
    assert message in failure(hive, f"create table sales (price int); {sql}").message
