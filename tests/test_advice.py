import pytest
from conftest import TESTS

from hive_kernel import Plan, Session
from hive_kernel.cli import main

LEFT_JOIN = "select s.id from sales s left join regions r on s.region = r.region"
CHOICES = "hive.auto.convert.join.noconditionaltask=false"


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    with Session(tmp_path_factory.mktemp("advice")) as session:
        session.execute(f"""
            create table sales (id int, region string, qty bigint);
            insert into sales values (1, 'east', 1), (2, 'east', 2), (3, 'east', 3), (4, 'east', 4), (5, 'east', 5),
                (6, 'east', 1), (7, 'east', 2), (8, 'east', 3), (9, 'west', 4), (10, null, 5);
            create table regions (region string, quota int, code varchar(4));
            insert into regions values ('east', 5, '1'), ('north', 3, '2');
            create table logs (id int) partitioned by (dt string);
            insert into logs partition (dt='01') values (1), (2);
            insert into logs partition (dt='02') values (3);
            create table nothing (id int);
            create table loaded (line string);
            load data local inpath '{TESTS / "data/sales.txt"}' into table loaded;
        """)
        yield session


@pytest.fixture
def advice(warehouse):
    def of(sql, *settings):
        return warehouse.execute("".join(f"set {each};" for each in settings) + f"explain {sql}").plan.advice

    yield of
    warehouse.execute("reset")


@pytest.mark.parametrize(
    ("sql", "kind", "operator", "message", "fix"),
    [
        ("select * from logs where id > 1", "no_partition_pruned", "TableScan", "All 2 partitions", "dt = '02'"),
        ("select * from logs where id = 1 or dt = '01'", "no_partition_pruned", "TableScan", "depends on", "AND"),
        ("select 1 from sales s, regions r", "cross_product", "Map Join", "regions", "s.region = r.region"),
        ("select 1 from sales s join regions r on id < quota", "cross_product", "Map Join", "sales", "equality"),
        ("select * from sales order by qty desc", "order_by_one_reducer", "Reduce Output", "sales", "SORT BY qty desc"),
        ("select count(distinct id), max(qty) from sales", "count_distinct_one_reducer", "Reduce Output", "id", "id"),
        (f"{LEFT_JOIN} where r.quota > 3", "outer_join_undone", "Map Join", "in regions", "move r.quota > 3 into"),
        (f"{LEFT_JOIN} where r.quota > s.qty + 1", "outer_join_undone", "Map Join", "LEFT JOIN", "ON"),
        (f"{LEFT_JOIN} where nvl(quota, 0) > 3", "outer_join_undone", "Map Join", "nvl(quota, 0) > 3", "ON"),
        (f"{LEFT_JOIN.replace('left', 'full')} where qty = 1", "outer_join_undone", "Join", "in sales", "subquery"),
        (
            "select 1 from sales s join regions r on s.qty = r.region",
            "join_key_types",
            "Map Join",
            "s.qty is bigint, but r.region is string. Hive compares them as double",
            "CAST(s.qty AS string) = r.region",
        ),
        ("select max(line) from loaded", "missing_statistics", "TableScan", "loaded", "ANALYZE TABLE default.loaded"),
        (
            "analyze select id from sales where id < 0 or id > 50 or id is null sort by id",
            "estimate_off",
            "Filter",
            "expected 10 rows from the Filter Operator, and got 0",
            "FOR COLUMNS on sales",
        ),
        (
            "analyze select rank() over (partition by region order by id) from sales",
            "skewed_key",
            "Reduce Output",
            "8 of 10 rows (80%) have region = 'east'",
            "PARTITION BY",
        ),
    ],
)
def test_a_mistake_gets_one_piece_of_advice_at_its_operator(advice, sql, kind, operator, message, fix):
    [found] = advice(sql)
    assert (found.kind, found.operator.name.removesuffix(" Operator")) == (kind, operator)
    assert message in found.message
    assert fix in found.fix


GOOD_QUERIES = {
    "no_partition_pruned": [
        "select * from logs where dt = '01'",
        "select * from logs where dt >= '01'",
        "select * from logs limit 10",
        "select max(dt) from logs",
        "select count(*) from logs",
    ],
    "cross_product": [
        "select 1 from sales s, regions r where s.region = r.region",
        "select qty / total from sales cross join (select sum(qty) total from sales) t",
        "select id from sales where qty > (select avg(qty) from sales)",
        "select id from sales where region not in (select region from regions)",
        "select id from sales where exists (select 1 from regions)",
    ],
    "order_by_one_reducer": [
        "select * from sales order by qty limit 3",
        "select * from sales sort by qty",
        "select region, sum(qty) q from sales group by region order by q",
        "select * from (select region from sales group by region) t join regions r on t.region = r.region order by 3",
        "select explode(array(2, 1)) x order by x",
    ],
    "count_distinct_one_reducer": [
        "select region, count(distinct qty) from sales group by region",
        "select count(qty) from (select distinct qty from sales) t",
    ],
    "outer_join_undone": [
        f"{LEFT_JOIN} and r.quota > 3 where s.qty > 1",
        f"{LEFT_JOIN} where r.region is null",
        f"{LEFT_JOIN} where r.quota > 3 or r.quota is null",
        f"{LEFT_JOIN} where r.quota > 3 or s.qty > 1",
        f"{LEFT_JOIN} where nvl(r.quota, 0) < 3",
        "select id from sales s where qty > (select max(quota) from regions r where r.region = s.region)",
    ],
    "join_key_types": [
        "select 1 from sales s join regions r on s.qty = r.quota",
        "select 1 from sales s join regions r on s.region = r.code",
        "select 1 from sales s join regions r on cast(s.qty as string) = r.region",
        "select 1 from sales s join regions r on s.qty = cast(r.region as bigint)",
    ],
    "missing_statistics": [
        "select 1",
        "select max(id) from nothing",
        "insert into nothing values (1)",
        "select * from loaded limit 3",
        "analyze table loaded compute statistics",
    ],
    "estimate_off": ["analyze select max(id) from sales where id > 5"],
    "skewed_key": [
        "analyze select rank() over (partition by qty order by id) from sales",
        "analyze select region, count(*) from sales group by region",
    ],
}


@pytest.mark.parametrize(("kind", "sql"), [(kind, sql) for kind, queries in GOOD_QUERIES.items() for sql in queries])
def test_a_good_query_gets_no_advice(advice, kind, sql):
    assert advice(sql) == (), f"It was to be free of {kind}."


def test_advice_comes_once_for_all_the_choices_of_a_conditional_stage(advice):
    assert [each.kind for each in advice("select 1 from sales, regions", CHOICES)] == ["cross_product"]


def test_a_bad_estimate_is_reported_only_where_it_begins(hive):
    hive.execute("create table t (a int); insert into t values (1), (2), (3)")
    hive.execute("alter table t update statistics set ('numRows'='30', 'rawDataSize'='30')")
    [found] = hive.execute("explain analyze select a + 1 b from t sort by b").plan.advice
    assert (found.kind, found.operator.estimated_rows, found.operator.actual_rows) == ("estimate_off", 30, 3)
    assert hive.execute(f"{found.fix} explain analyze select a + 1 b from t sort by b").plan.advice == ()


def test_a_fix_for_missing_statistics_runs_as_given(hive):
    hive.execute("create database `from`; use `from`; create table `table` (a string) partitioned by (`date` int)")
    hive.execute("load data local inpath 'data/regions.txt' into table `table` partition (`date`=1)")
    [found] = hive.execute("explain select * from `table`").plan.advice
    assert hive.execute(f"use default; {found.fix} explain select * from `from`.`table`").plan.advice == ()


def test_a_fix_for_count_distinct_gives_the_same_answer_without_the_advice(warehouse, advice):
    [found] = advice("select count(distinct region) as n from sales where id > 1")
    assert warehouse.execute(found.fix).to_lines() == ["2"]
    assert advice(found.fix) == ()


@pytest.mark.parametrize(
    ("sql", "setting"),
    [
        ("analyze select region, count(*) from sales group by region", "hive.map.aggr=false"),
        ("select * from logs where dt = '01'", "hive.optimize.ppd=false"),
    ],
)
def test_a_fix_that_is_a_setting_ends_the_advice(warehouse, advice, sql, setting):
    [found] = advice(sql, setting)
    warehouse.execute(found.fix)
    assert advice(sql) == ()


def test_a_registered_frame_needs_no_statistics(warehouse, advice):
    warehouse.register("frame", warehouse.execute("select * from sales").to_polars())
    assert advice("select max(id) from frame") == ()


@pytest.mark.parametrize(
    ("sql", "kinds"),
    [
        ("select 1 from sales, regions", ["cross_product"]),
        ("select 1 from sales join regions r on qty = r.region", ["join_key_types"]),
        ("select * from sales order by qty", ["order_by_one_reducer"]),
        ("select count(distinct qty) from sales", ["count_distinct_one_reducer"]),
        ("select 1 from sales join regions r on qty = quota", []),
        ("select 1 from sales, (select max(quota) from regions) t", []),
        ("select max(id) from nothing", []),
    ],
)
def test_a_pasted_plan_gets_the_advice_that_its_text_allows(warehouse, sql, kinds):
    pasted = Plan.parse(warehouse.execute(f"set {CHOICES}; explain {sql}").plan.to_text())
    warehouse.execute("reset")
    assert [each.kind for each in pasted.advice] == kinds


def test_a_pasted_plan_names_only_the_key_that_is_converted(warehouse):
    sql = "set hive.auto.convert.join=false; explain select 1 from sales s join regions r on s.region + 1 = r.quota"
    [found] = Plan.parse(warehouse.execute(sql).plan.to_text()).advice
    warehouse.execute("reset")
    assert found.message.startswith("The join converts quota to double")


def test_a_pasted_plan_shows_missing_statistics_and_bad_estimates(aggregation_plans):
    def kinds(old, new):
        return [each.kind for each in Plan.parse(aggregation_plans[0].replace(old, new)).advice]

    assert kinds("COMPLETE", "PARTIAL") == ["missing_statistics"]
    assert kinds("rows: 10746686", "rows: 10746686/1074668") == ["estimate_off"]
    assert kinds("rows: 10746686", "rows: 10746686/1074669") == []


def test_a_user_level_plan_of_tez_gets_advice_too():
    text = """Stage-0
  Fetch Operator
    limit:-1
    Stage-1
      Reducer 2
      File Output Operator [FS_7]
        Merge Join Operator [MERGEJOIN_8] (rows=20 width=9)
          Conds:(Inner),Output:["_col0"]
        <-Map 1 [XPROD_EDGE]
          XPROD_EDGE [RS_4]
            TableScan [TS_0] (rows=10 width=4)
              default@sales,s,Tbl:COMPLETE,Col:NONE,Output:["id"]
        <-Map 3 [XPROD_EDGE]
          XPROD_EDGE [RS_5]
            TableScan [TS_2] (rows=2 width=4)
              default@regions,r,Tbl:COMPLETE,Col:NONE
"""
    edges = "Vertex dependency in root stage\nReducer 2 <- Map 1 (XPROD_EDGE), Map 3 (XPROD_EDGE)"
    plan = Plan.parse(f"Plan optimized by CBO.\n\n{edges}\n\n{text}")
    [found] = plan.advice
    assert found.message.endswith("every row from s meets every row from r.")
    assert "MERGEJOIN_8" in plan.to_text().split("\n")[found.operator.lines[0]]


def test_advice_is_shown_beside_hives_text_and_stays_text(warehouse):
    result = warehouse.execute(f"explain {LEFT_JOIN} where r.code = '<b>'")
    shown, text = result._repr_mimebundle_(), result.plan.to_text()
    assert shown["text/plain"].startswith(f"{text}\nAdvice: r.code = '<b>' drops the rows")
    assert shown["text/html"].index("drops the rows") < shown["text/html"].index("<svg")
    assert "'<b>" not in shown["text/html"]
    assert "drops" not in text + "".join(result.to_lines())


def test_the_command_line_prints_advice_to_standard_error(capsys):
    main(["-S", "-e", "create table t (a int); select * from t order by a; explain select * from t order by a"])
    out, err = capsys.readouterr()
    assert err.startswith("ADVICE: ORDER BY a has no LIMIT")
    assert (err.count("ADVICE"), out.count("LIMIT")) == (1, 0)


@pytest.mark.parametrize(
    "condition",
    [
        "not (r.quota > 1 or s.qty > 1)",
        "not (r.quota is null or s.id = 1)",
        "case when r.quota > 1 then 1 else 0 end = 1",
        "r.code = 'a  b'",
    ],
)
def test_advice_quotes_the_whole_condition_as_it_was_written(advice, condition):
    [undone] = advice(f"{LEFT_JOIN} where {condition}")
    assert undone.message.startswith(f"{condition} drops the rows")


@pytest.mark.parametrize(
    "sql",
    ["select * from logs where dt in (select max(dt) from logs)", "select id from logs join regions on dt = region"],
)
def test_a_join_on_the_partition_key_prunes_nothing(advice, sql):
    assert [each.kind for each in advice(sql)] == ["no_partition_pruned"]


@pytest.mark.parametrize("converts", ["true", "false"])
def test_tables_that_a_later_one_links_need_only_another_order(advice, converts):
    linked, setting = "where s.id = n.id and r.quota = n.id", f"hive.auto.convert.join={converts}"
    [cross] = advice(f"select 1 from sales s, regions r, nothing n {linked}", setting)
    assert "Name nothing between the two" in cross.fix
    assert advice(f"select 1 from sales s, nothing n, regions r {linked}", setting) == ()


def test_a_fix_does_not_sort_by_a_position(advice):
    [sorting] = advice("select id from sales order by 1")
    assert "SORT BY with the same columns, by name" in sorting.fix
