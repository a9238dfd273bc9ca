"""Each verdict here is that of Apache Hive 2.3.9 under the same settings, but for Hive 4's check of offsets."""

import pytest
from conftest import failure

TABLES = """
create table t (id int, s string, b bigint, d double);
insert into t values (1, 'a', 1, 1), (2, 'b', 2, 2), (3, 'c', 3, 3), (4, 'd', 4, 4);
create table p (id int) partitioned by (dt string);
set hive.exec.dynamic.partition.mode=nonstrict;
insert into p partition (dt) select id, s from t;
create view sorted as select * from t order by id;
"""
REFUSED = {
    "cartesian.product": [
        "select x.id from t x, t y",
        "select x.id from t x left join t y on x.id < y.id",
        "select id from t where id not in (select id from t)",
    ],
    "orderby.no.limit": [
        "select * from t order by id",
        "select * from (select * from t order by id) x limit 1",
        "select id from t union all select id from t order by id",
        "select * from sorted limit 1",
    ],
    "no.partition.filter": [
        "select * from p limit 1",
        "select count(*) from p where concat(dt, id) = 'a1'",
        "select * from p left join t on p.id = t.id and p.dt = 'a'",
        "select * from t join p on p.dt <=> t.s",
    ],
    "type.safety": [
        *("select b = s from t", "select * from t where d < b", "select * from t where b > 'x'"),
        "select x.id from t x join t y on x.id = y.id and x.b = x.s",
        "select x.id from t x left join t y on x.id = y.id and y.b = y.s",
    ],
}
ALLOWED = [
    "select x.id from t x cross join t y where x.id = y.id",
    "select * from t sort by id",
    "select row_number() over (order by id) from t order by 1 limit 2",
    "select * from t limit 1, 1",
    "select * from p where dt = 'a' or id = 2",
    "select * from (select * from p) x where dt is not null",
    "select * from p join t on p.dt = t.s",
    "select * from p x left join p y on x.dt = y.dt where x.dt = 'a'",
    "select * from t where b = '1' and b in ('1', '2') and d = 1L",
    "select x.id from t x join t y on x.b = y.s",
    "select id from t x where exists (select 1 from t y where x.b = y.s)",
]


@pytest.fixture
def hive(hive):
    hive.execute(TABLES)
    return hive


@pytest.mark.parametrize("check", REFUSED)
def test_a_strict_check_refuses_only_once_it_is_set_and_names_the_setting(hive, check):
    for query in REFUSED[check]:
        hive.execute(f"reset; {query}")
        for assignment in (f"hive.strict.checks.{check}=true", "hive.mapred.mode=strict"):
            assert f"while {assignment}" in failure(hive, f"set {assignment}; {query}").message
        hive.execute(f"set hive.mapred.mode=nonstrict; {query}")


def test_strict_mode_lets_careful_queries_run(hive):
    answers = [hive.execute(query).to_lines() for query in ALLOWED]
    assert [hive.execute(f"set hive.mapred.mode=strict; {query}").to_lines() for query in ALLOWED] == answers


def test_one_setting_of_hive_2_covers_two_checks_and_one_of_hive_4_offsets(hive):
    hive.execute("set hive.strict.checks.large.query=true; set hive.strict.checks.offset.no.orderby=true")
    assert "in the view default.sorted" in failure(hive, "select * from sorted").message
    assert "needs a condition on dt" in failure(hive, "explain select * from p").message
    assert "needs an ORDER BY" in failure(hive, "select * from t limit 1, 1").message


def test_a_limit_on_partitions_spares_a_fetch_that_stops_early_and_a_plan(hive):
    hive.execute("set hive.limit.query.max.table.partition=2")
    for statement in ("select * from p", "select max(id) from p where dt > 'a'", "create table c as select * from p"):
        assert "of the partitions of default.p" in failure(hive, statement).message
    assert hive.execute("explain select * from p; select id from p limit 1").to_lines() == ["1"]
    assert hive.execute("select max(id) from p where dt > 'b'").to_lines() == ["4"]
    assert hive.execute("set hive.optimize.metadataonly=true; select max(dt) from p").to_lines() == ["d"]
    assert "of the partitions" in failure(hive, "select dt, count(*) from p group by dt").message


@pytest.mark.parametrize(
    ("setting", "rows", "message"),
    [
        ("hive.exec.max.dynamic.partitions=3", "select 9, s from t", "make 4 partitions"),
        ("hive.exec.max.dynamic.partitions.pernode=2", "select 9, s from t", "make 4 partitions"),
        ("hive.exec.max.created.files=3", "select 9, s from t", "make 4 files"),
        ("hive.error.on.empty.partition=true", "select 9, s from t where id > 9", "make no partition"),
        ("a=b", "select 9, s from t where assert_true(id < 4) is null", "assert_true"),
    ],
)
def test_an_insert_that_fails_while_it_runs_loses_nothing(hive, setting, rows, message):
    assert message in failure(hive, f"set {setting}; insert overwrite table p partition (dt) {rows}").message
    assert hive.execute("select * from p").to_lines() == ["1\ta", "2\tb", "3\tc", "4\td"]


def test_an_insert_may_reach_its_limits(hive):
    hive.execute("""
        set hive.exec.max.dynamic.partitions=4; set hive.exec.max.dynamic.partitions.pernode=3;
        set hive.exec.max.created.files=4; set hive.error.on.empty.partition=true;
        insert overwrite table p partition (dt) select 9, s from t;
        insert overwrite table p partition (dt='a') select 9 from t where id > 9""")
    assert hive.execute("select sum(id) from p").to_lines() == ["27"]


def test_drop_can_be_made_to_mind_what_is_missing(hive):
    hive.execute("set hive.exec.drop.ignorenonexistent=false")
    for statement, code in [
        ("drop table {} gone", 10001),
        ("drop view {} gone", 10001),
        ("drop temporary macro {} gone", 10011),
        ("drop temporary function {} gone", 10011),
        ("alter table p drop {} partition (dt > 'x'), partition (dt = 'a')", 10006),
    ]:
        assert failure(hive, statement.format("")).code == code
        assert len(hive.execute("show partitions p").to_lines()) == 4
        hive.execute(statement.format("if exists"))


def test_external_tables_can_be_closed_to_insert_and_keep_the_plain_default_format(hive):
    hive.execute("set hive.insert.into.external.tables=false; set hive.default.fileformat.managed=orc")
    hive.execute("create external table x (n int); create table m (n int); insert into m values (1)")
    assert failure(hive, "insert into x values (1)").code == 10071
    formats = ["OrcSerde" in "".join(hive.execute(f"show create table {name}").to_lines()) for name in "xm"]
    assert formats == [False, True]


def test_what_hive_refuses_of_partitions_and_skewed_columns_is_refused(hive):
    hive.execute("""
        create table a (n int, s string) partitioned by (dt string, h int) skewed by (s) on ('x');
        create table b like a;
        alter table a add partition (dt='x', h=1);
        alter table b add partition (dt='x', h=2)""")
    assert failure(hive, "alter table b exchange partition (h=1) with table a").code == 10234
    assert failure(hive, "alter table b exchange partition (dt='x') with table a").code == 10118
    assert failure(hive, "alter table a add partition (dt='__HIVE_DEFAULT_PARTITION__', h=1)").code == 10111
    assert "skewed by s" in failure(hive, "alter table a change s z string").message
    assert "named twice" in failure(hive, "show columns in default.a in default").message


def test_a_position_beside_a_star_is_warned_of(hive):
    result = hive.execute("select * from t order by 2 desc limit 1")
    assert result.to_lines() == ["4\td\t4\t4.0"]
    assert result.warnings == ["Hive 2.3 cannot count the columns of a * for ORDER BY. Use their names."]
    assert hive.execute("select id from t union all select 9 order by 1").warnings == []
