import runpy
from importlib import import_module

import pytest
from conftest import ROOT

from hive_kernel import HiveError

WRITTEN = runpy.run_path(ROOT / "benchmarks/machine_written.py")
KINDS, listed, nested = WRITTEN["KINDS"], WRITTEN["listed"], WRITTEN["nested"]


@pytest.fixture
def numbers(with_tables):
    return with_tables(WRITTEN["TABLE"])


def run(session, name, size):
    work = KINDS[name].make(size)
    result = session.execute(f"{work.setup} ; {work.script} {work.query}")
    assert result.to_polars().rows() == work.rows
    return result


def large(query):
    """With enough operators to be computed once where it is used twice."""
    return nested("select * from ({}) q where 1 = 1", query, 255)


def doubled(first, levels):
    each = "c{0} as (select x from c{before} union all select x from c{before})"
    return f"with c0 as ({first}), {listed(each, range(1, levels + 1))}"


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("rows of VALUES", 10_000),
        ("numbers in IN", 10_000),
        ("ORs, each in parentheses", 1_000),
        ("CASE branches", 1_000),
        ("UNION ALLs", 300),
        ("columns, parquet", 1_000),
        ("stacked views", 50),
        ("nested calls", 100),
    ],
)
def test_a_large_statement_gives_its_rows_and_its_plan(numbers, name, size):
    assert "TableScan" in run(numbers, name, size).plan.to_text()


def test_five_thousand_partitions_are_found_pruned_and_dropped(hive, folder):
    for key in range(5_000):
        (part := folder / "found" / f"k={key}").mkdir(parents=True)
        (part / "rows").write_text(f"{key}\n")
    hive.execute(f"""
        create external table p (n int) partitioned by (k int) location '{folder / "found"}'; msck repair table p;
        alter table p drop partition (k = 2), partition (k > 4990, k < 4999), partition (k = 2)""")
    either = listed("(k = {0} and n = {0})", range(0, 100, 2), " or ")
    assert hive.execute(f"select count(*), max(n) from p where {either} or k > 4989").to_lines() == ["51\t4999"]


@pytest.mark.parametrize(("name", "size"), [("stacked CTEs, each joined to itself", 12), ("nested NOT INs", 9)])
def test_what_doubles_with_each_level_shows_its_rows_without_waiting_for_a_plan(numbers, name, size):
    shown = run(numbers, name, size)._repr_mimebundle_()["text/plain"]
    assert "1 row" in shown
    assert "mappers" not in shown


@pytest.mark.parametrize("verb", ["", "insert into t"])
def test_a_plan_has_a_scan_for_each_use_as_its_statement_saw_it(numbers, verb):
    numbers.execute("create temporary macro m(x int) x > 1; set hive.auto.convert.join=false")
    sql = f"{doubled(large('select n as x from t where m(n)'), 1)} {verb} select x, current_database() from c1"
    explained, result = numbers.execute(f"explain {sql}"), numbers.execute(sql)
    if not verb:
        assert "mappers: 2" in result._repr_mimebundle_()["text/plain"]
    numbers.execute("drop table t; drop temporary macro m; set hive.optimize.ppd=false; create database d; use d")
    assert result.plan.to_text() == explained.plan.to_text()
    assert result.plan.to_text().count("alias: t\n") == result.mappers == 2


def test_a_plan_past_the_limit_is_refused_after_its_rows_are_given(numbers):
    result = numbers.execute(f"{doubled('select n as x from t where n < 0', 13)} select count(*) from c13")
    assert result.to_lines() == ["0"]
    with pytest.raises(HiveError, match="can be run, but not explained"):
        _ = result.plan


def test_each_use_of_a_large_query_prunes_its_own_partitions(numbers, monkeypatch):
    numbers.execute(f"""{WRITTEN["MANY_PARTITIONS"]} create table p (n int) partitioned by (k string);
        insert into p partition (k) select n, if(n = 1, null, n) from t where n < 8;
        set hive.strict.checks.no.partition.filter=true; set hive.limit.query.max.table.partition=1""")
    joined = "select a.k as x, b.n from (select * from p) a join (select * from p) b on a.k = b.k"
    uses = listed("select n from c where x = '{0}' and n > -{0}", range(2, 8), " union all ")
    never_default = "select n from c where length(x) > 1"  # Hive prunes as if that partition's name were NULL
    query = f"with c as ({large(joined)}) {uses} union all {never_default}"
    assert sorted(numbers.execute(query)) == [(n,) for n in range(2, 8)]
    numbers.execute("set hive.strict.checks.no.partition.filter=false")
    assert len(numbers.execute(f"{query} union all select n from c where 1 = 0").to_lines()) == 6
    monkeypatch.setattr(import_module("hive_kernel.optimizer.push_predicates"), "_MOST_COPIES", 6)
    with pytest.raises(HiveError, match="over 6 different conditions"):
        numbers.execute(query)


def test_a_large_query_does_not_fail_on_rows_that_its_uses_leave_out(numbers):
    tested = large("select n as x, s rlike if(n = 1, '(', 's') as y from t")
    query = f"with c as ({tested}) select count(y) from c where x > 1 union all select count(y) from c where x > {{}}"
    assert sorted(numbers.execute(query.format(2))) == [(18,), (19,)]
    with pytest.raises(HiveError, match=r"\("):
        numbers.execute(query.format(0))


def test_each_use_of_a_large_query_draws_its_own_random_values(numbers):
    random = large("select uuid() as x from t")
    assert numbers.execute(f"{doubled(random, 1)} select count(distinct x) from c1").to_lines() == ["40"]


def test_a_late_branch_of_a_long_case_fails_only_for_the_rows_that_reach_it(numbers):
    query = (
        f"select count(case n {listed('when {} then 1', range(-50, 20), ' ')} else assert_true(n = {{}}) end) from t"
    )
    assert numbers.execute(query.format(20)).to_lines() == ["19"]
    with pytest.raises(HiveError, match="assert_true is false"):
        numbers.execute(query.format(19))


def test_statements_at_the_limits_run(numbers):
    assert numbers.execute(f"select max({nested('abs({})', 'n', 1_198)}) from t").to_lines() == ["20"]
    chain = listed("c{0} as (select n + 1 as n from c{before} where n > 0)", range(1, 450))
    assert numbers.execute(f"with c0 as (select n from t), {chain} select max(n) from c449").to_lines() == ["469"]
    assert numbers.execute(f"select size({nested('array({})', 'n', 128)}) from t limit 1").to_lines() == ["1"]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        (f"select {listed('n', range(1_201), ' + ')} from t", "1,200 levels"),
        (nested("select * from ({}) q", "select 1", 400), "1,200 levels"),
        (f"select {nested('array({})', 'n', 129)} from t", "128 levels"),
        (f"with {listed('c{0} as (select * from c{before})', range(1, 3_001))} select * from c3000", "too deeply"),
        (f"explain {doubled('select n as x from t', 13)} select x from c13", "can be run, but not explained"),
        (f"{doubled('select rand() as x from t', 30)} select x from c30", "its own random values"),
    ],
    ids=range(6),
)
def test_a_statement_past_a_limit_is_refused(numbers, sql, message):
    with pytest.raises(HiveError, match=message):
        numbers.execute(sql)


@pytest.mark.parametrize(
    "call",
    [
        "date_add(to_date({}), 1)",
        "cast({} as timestamp)",
        "substr({}, 3, 2) / 0.5",
        "cast(substr({}, 1, 4) as decimal(5,2))",
        "regexp_extract('2020-02-29', nvl({}, 'x'), 0)",
    ],
)
def test_a_constant_in_a_long_list_has_the_value_that_it_has_alone(hive, call):
    texts = ["2020-02-29", "2021-02-29", "1582-10-04 23:59:59.5", "9999-12-30", "0001-01-01", "", "-0.0", "1e2", "x"]
    items = ", ".join(call.format(each) for each in [*(f"'{text}'" for text in texts), "string(null)"])
    [[together]], [alone] = hive.execute(f"select array({items})"), hive.execute(f"select {items}")
    assert tuple(together) == alone


def test_a_constant_that_fails_in_a_long_list_is_named(hive):
    items = ",\n".join(f"interval '-{amount}' day" for amount in "12345x6789")
    with pytest.raises(HiveError, match="not '-x'") as failure:
        hive.execute(f"select array({items})")
    assert failure.value.line == 6


@pytest.mark.parametrize("day", ["2020-01-31", "2020-02-29", "1900-01-15", "1582-11-10", "2999-12-01"])
def test_months_move_a_constant_date_as_they_move_a_column(hive, day):
    moves = ["+ interval '1' month", "- interval 1 month", "+ interval '1' year", "- interval '13' month"]
    constants, columns = (", ".join(f"{date} {move}" for move in moves) for date in (f"date '{day}'", "d"))
    from_column = hive.execute(f"select {columns} from (select explode(array(date '{day}')) d) t")
    assert hive.execute(f"select {constants}").to_lines() == from_column.to_lines()
