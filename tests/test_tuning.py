"""EXPLAIN ANALYZE, WHAT IF and COMPARE. `cases/own/analyze` has Hive's own counts."""

import re

import polars as pl
import pytest
from conftest import SALES, TESTS

from hive_kernel import HiveError, Plan, Session

TABLES = """
create table days (n int) partitioned by (day string);
insert into days partition (day='a') values (1), (2), (3);
insert into days partition (day='b') values (4);
create table nothing (k string, n bigint);
create view east as select * from sales where region = 'east';
"""
JOIN = "select s.id, r.manager from sales s {} join regions r on s.region = r.region"
COUNTING = "select item, count(*) from sales group by item"


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    return tmp_path_factory.mktemp("tuning")


@pytest.fixture(scope="module")
def hive(warehouse):
    """No test changes it. sales has 30 rows in 1120 bytes."""
    with Session(warehouse=warehouse) as session:
        session.execute(SALES.replace("'data/", f"'{TESTS}/data/") + TABLES)
        yield session


def scanned(result):
    """The estimated rows and bytes of the last scan."""
    return tuple(map(int, re.findall(r"alias: .*\n.*rows: (\d+)\S* Data size: (\d+)", result.plan.to_text())[-1]))


def compared(hive, first, second):
    return hive.execute(f"explain compare ({first}) with ({second})").comparison


def test_analyze_says_why_a_plan_has_no_counts(hive):
    assert "hive.fetch.task.conversion=none" in hive.execute("explain analyze select * from sales").warnings[0]
    both = f"select * from ({COUNTING}) a join ({COUNTING}) b on a.item = b.item"
    assert "conditional stage" in hive.execute(f"explain analyze {both}").warnings[0]


def test_analyze_finds_the_key_that_most_shuffled_rows_have(hive):
    hive.register("clicks", pl.DataFrame({"user": ["o'k"] * 90 + [str(n) for n in range(10)]}))
    plan = hive.execute(
        "explain analyze what if hive.map.aggr=false select user_, count(*) from "
        "(select `user` user_ from clicks) c group by user_"
    ).plan
    assert any("90 of 100 rows" in each.message and r"'o\'k'" in each.message for each in plan.advice)


def test_nothing_is_written_or_remembered(hive, warehouse):
    def state():
        files = {path: path.read_bytes() for path in warehouse.rglob("*") if path.is_file()}
        return files, hive.execute("set").to_lines(), hive.execute(f"explain {COUNTING}").to_lines()

    before = state()
    hive.execute(f"""
        explain analyze insert overwrite table days partition (day='c') select id from sales;
        explain analyze create table made as {COUNTING};
        explain analyze drop table sales;
        explain what if sales has 1 tb, hive.map.aggr=false {COUNTING};
        explain compare (insert into nothing {COUNTING}) what if hive.map.aggr=false""")
    assert state() == before


def test_supposed_sizes_decide_the_join_and_the_mappers(hive):
    big = hive.execute(f"explain what if sales has 3 billion rows {JOIN.format('')}")
    assert scanned(big) == (3 * 10**9, (1120 - 30) * 10**8)  # Hive's raw size has no newlines
    assert "Map Join Operator" in big.plan.to_text()
    assert big.mappers == 438  # 112 GB in splits of 256 MB
    both = hive.execute(f"explain what if sales has 3e9 rows, regions has 50GB {JOIN.format('')}")
    assert "Map Join Operator" not in both.plan.to_text()
    assert both.mappers == 438 + 210


def test_a_supposed_table_behind_a_view_is_too_big_to_fetch(hive):
    assert "Map Reduce" not in hive.execute("explain what if sales has 1 gb select id from east").plan.to_text()
    assert "Map Reduce" in hive.execute("explain what if sales has 1.1 gb select id from east").plan.to_text()


@pytest.mark.parametrize(
    ("statement", "estimate"),
    [
        ("days has 4000 rows select max(n) from days where day = 'a'", (3000, 3000)),
        ("nothing has 1000 rows select max(n) from nothing", (1000, 108_000)),
        ("nothing has 1000 rows in 2 kb select max(n) from nothing", (1000, 2048)),
    ],
)
def test_supposed_rows_are_as_wide_as_the_data_or_the_types(hive, statement, estimate):
    assert scanned(hive.execute(f"explain what if {statement}")) == estimate


def test_under_analyze_the_estimates_are_supposed_and_the_counts_real(hive):
    result = hive.execute(f"explain analyze what if sales has 1 million rows {COUNTING}")
    assert "Num rows: 1000000/30 " in result.plan.to_text()


def test_a_supposed_setting_without_effect_is_named(hive):
    assert (
        "hive.exec.parallel has no effect"
        in hive.execute("explain what if hive.exec.parallel=true select 1").warnings[0]
    )


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("what if regions has 5 rows select * from sales", "does not read default.regions"),
        ("what if east has 5 rows select * from east", "is a view.*default.sales"),
        ("what if sails has 5 rows select * from sales", "Did you mean sales"),
        ("what if sales has 1e30 rows select * from sales", "up to 1000 trillion rows"),
        ("what if sales has many rows select * from sales", "an amount such as"),
        ("what if hive.map.aggr=maybe select 1", "takes true or false"),
        ("compare (select 1)", "Expected WITH"),
        ("compare (create table t (n int)) with (select 1)", "statements that read rows"),
        ("locks compare (select 1) with (select 2)", "not supported"),
    ],
)
def test_what_cannot_be_supposed_or_compared_is_refused(hive, statement, message):
    with pytest.raises(HiveError, match=message):
        hive.execute(f"explain {statement}")


def test_a_condition_may_stand_in_on_or_where_only_for_an_inner_join(hive):
    inner, outer = (
        compared(hive, f"{JOIN.format(kind)} and s.qty > 7", f"{JOIN.format(kind)} where s.qty > 7")
        for kind in ("inner", "left")
    )
    assert (inner.same_plan, inner.same_rows, inner.differences) == (True, True, [])
    assert (outer.same_plan, outer.same_rows) == (False, False)
    assert outer.unmatched_rows == ([f"{n}\tNULL" for n in range(3, 8)], [])
    assert "25 rows of the first with no match in the second, such as:" in outer.to_lines()
    assert any(re.match(r"Only in the second: .*Filter Operator: \(qty > 7\)", each) for each in outer.differences)


def test_one_query_under_two_settings(hive):
    result = hive.execute(f"explain compare ({COUNTING}) what if hive.map.aggr=false")
    assert result.to_lines()[:2] == ["The plans differ.", "The rows are the same."]
    assert "Stage-1, Group By Operator, mode: mergepartial → complete" in result.comparison.differences
    assert any(re.fullmatch(r"Rows shuffled.* 4 +30", line) for line in result.to_lines())


def test_one_query_under_two_sizes_has_one_plan(hive):
    sizes = "what if sales has 300 rows with what if sales has 3000 rows"
    comparison = hive.execute(f"explain compare ({COUNTING}) {sizes}").comparison
    assert comparison.to_lines()[0] == "The plans are the same, but for their estimates."
    assert comparison.shuffled_bytes == (10_900, 109_000)


def test_the_order_of_inserts_makes_no_other_plan(hive):
    one, other = "insert into nothing select item, id", "insert into days partition (day='c') select id"
    comparison = compared(hive, f"from sales {one} {other}", f"from sales {other} {one}")
    assert (comparison.differences, comparison.same_rows) == ([], True)


def test_aliases_make_no_other_plan_but_partitions_do(hive):
    query = (
        "select {0}.id from (select * from sales) {0} join (select region from regions) {1} on {0}.region = {1}.region"
    )
    assert compared(hive, query.format("a", "b"), query.format("z", "y")).same_plan
    days = compared(hive, *(f"select n from days where day = '{day}'" for day in "ab"))
    assert days.differences == ["Stage-0, TableScan, partitions: day=a → day=b"]


@pytest.mark.parametrize(
    ("first", "second", "are_same"),
    [
        ("select 1 union all select 1", "select 1", False),
        ("select null, 0.0D / 1, sqrt(-1), cast('NaN' as double)", "select null, 0, null, cast('NaN' as float)", True),
        ("select cast(null as string)", "select 'NULL'", False),
        ("select array(map('a', 1, 'b', null))", "select array(map('b', null, 'a', 1))", True),
        ("select array(1, 2)", "select array(2, 1)", False),
        ("select 9007199254740993L", "select 9007199254740992BD", False),
        ("select 0.1D + 0.2D", "select 0.3D", True),
        ("select 0.3001D", "select 0.3D", False),
        ("select 1, 2", "select 1", False),
        ("select n from days order by n", "select n from days order by n desc", False),
        ("select n from days order by n desc", "select n from days", True),
        (
            "select n, day from days order by day",
            "select n, day from (select * from days order by n desc) t order by day",
            True,
        ),
        ("select rand() < 2", "select true", None),
        ("select n from days limit 2", "select n from days order by n limit 2", None),
        ("select n from days limit 4", "select n from days order by n limit 9", True),
        ("select n, day from days order by day limit 2", "select n, day from days order by n limit 2", None),
        ("select n, day from days order by day limit 3", "select n, day from days where n < 4", True),
    ],
)
def test_rows_are_the_same_or_not_or_left_to_chance(hive, first, second, are_same):
    assert compared(hive, first, second).same_rows is are_same


def test_pasted_plans_are_compared_without_their_numbers_and_aliases(aggregation_plans):
    complete, partial = aggregation_plans
    renamed = complete.replace("Stage-1", "Stage-7").replace("alias: student_tb_txt", "alias: s")
    assert Plan.parse(complete).compare(Plan.parse(renamed)).same_plan
    comparison = Plan.parse(complete).compare(Plan.parse(partial))
    assert "Stage-1, Group By Operator, mode: complete → mergepartial" in comparison.differences
    assert (comparison.same_plan, comparison.same_rows) == (False, None)


def test_a_notebook_shows_the_verdict_then_the_marked_lines_as_text(hive):
    html = hive.execute("explain compare (select '<i>') with (select '<u>')")._repr_mimebundle_()["text/html"]
    assert html.index("The plans differ.") < html.index("STAGE PLANS")
    assert re.search(r'class="hive-changed"[^>]*>expressions: &#x27;&lt;i&gt;', html)
    assert "<i>" not in html


@pytest.mark.parametrize(
    ("template", "first", "second"),
    [
        ("select id from sales {} by id", "sort", "order"),
        ("select qty from sales order by qty nulls {}", "first", "last"),
        ("select sum(id) over (order by qty {} unbounded preceding) from sales", "rows", "range"),
        ("select count(*) from sales group by item, qty grouping sets ({})", "item, qty", "(item, qty), ()"),
    ],
)
def test_plans_that_only_print_alike_differ(hive, template, first, second):
    assert not compared(hive, template.format(first), template.format(second)).same_plan


def test_a_difference_in_a_long_attribute_shows_the_part_that_differs(hive):
    writes = "insert into {} select item, count(*) from sales group by item"
    hive.execute("create temporary table other like nothing")
    differences = "\n".join(compared(hive, writes.format("nothing"), writes.format("other")).differences)
    assert "name: default.nothing → name: default.other" in differences


def test_a_partitioned_table_without_partitions_takes_a_supposed_size(hive):
    hive.execute("create table unfilled (id int) partitioned by (day string)")
    plan = hive.execute("explain what if unfilled has 1 billion rows select max(id) from unfilled").plan
    hive.execute("drop table unfilled")
    assert "Num rows: 1000000000 Data size: 4000000000 Basic stats: COMPLETE" in plan.to_text()


def test_a_plan_whose_first_stage_prints_nothing_is_read_back(hive):
    settings = "hive.auto.convert.join.noconditionaltask=false, hive.vectorized.execution.enabled=true"
    text = hive.execute(f"explain vectorization only operator what if {settings} {JOIN.format('')}").plan.to_text()
    assert Plan.parse(text).to_text() == text
