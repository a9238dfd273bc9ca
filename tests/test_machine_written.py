import runpy

import pytest
from conftest import ROOT

from hive_kernel import HiveError

WRITTEN = runpy.run_path(ROOT / "benchmarks/machine_written.py")
KINDS, listed, nested = WRITTEN["KINDS"], WRITTEN["listed"], WRITTEN["nested"]


@pytest.fixture
def numbers(hive):
    hive.execute(WRITTEN["TABLE"])
    return hive


def run(session, name, size):
    work = KINDS[name].make(size)
    result = session.execute(f"{work.setup} ; {work.script} {work.query}")
    assert result.to_polars().rows() == work.rows
    return result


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
        ("dates in IN", 20),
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
def test_what_doubles_with_each_level_runs_and_shows_its_rows_without_a_plan(numbers, name, size):
    result = run(numbers, name, size)
    assert "1 row" in result._repr_mimebundle_()["text/plain"]
    with pytest.raises(HiveError, match="Only EXPLAIN"):
        _ = result.plan


def test_explain_has_a_scan_for_each_use_however_many_are_computed_once(numbers):
    plan = numbers.execute(f"explain {doubled('select n as x from t where n > 1', 8)} select x from c8").plan
    assert plan.to_text().count("alias: t\n") == 256


def test_each_use_of_a_large_query_draws_its_own_random_values(numbers):
    large = nested("select x from ({}) q where x <> ''", "select uuid() as x from t", 260)
    assert numbers.execute(f"{doubled(large, 1)} select count(distinct x) from c1").to_lines() == ["40"]


def test_a_late_branch_of_a_long_case_fails_only_for_the_rows_that_reach_it(numbers):
    query = (
        f"select count(case n {listed('when {} then 1', range(-50, 20), ' ')} else assert_true(n = {{}}) end) from t"
    )
    assert numbers.execute(query.format(20)).to_lines() == ["19"]
    with pytest.raises(HiveError, match="assert_true is false"):
        numbers.execute(query.format(19))


def test_statements_at_the_limits_run(numbers):
    assert numbers.execute(f"select max({nested('abs({})', 'n', 1_198)}) from t").to_lines() == ["20"]
    chain = listed("c{0} as (select n + 1 as n from c{before} where n > 0)", range(1, 400))
    assert numbers.execute(f"with c0 as (select n from t), {chain} select max(n) from c399").to_lines() == ["419"]
    assert numbers.execute(f"select size({nested('array({})', 'n', 128)}) from t limit 1").to_lines() == ["1"]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        (f"select {listed('n', range(1_201), ' + ')} from t", "1,200 levels"),
        (nested("select * from ({}) q", "select 1", 400), "1,200 levels"),
        (f"select {nested('array({})', 'n', 129)} from t", "128 levels"),
        (f"with {listed('c{0} as (select * from c{before})', range(1, 402))} select * from c401", "400 deep"),
        (f"explain {doubled('select n as x from t', 30)} select x from c30", "can be run, but not explained"),
        (f"{doubled('select rand() as x from t', 30)} select x from c30", "its own random values"),
    ],
    ids=range(6),
)
def test_a_statement_past_a_limit_is_refused(numbers, sql, message):
    with pytest.raises(HiveError, match=message):
        numbers.execute(sql)
