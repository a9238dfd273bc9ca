import dataclasses

import pytest

from hive_kernel import Plan, Session

JOIN = "select s.region, sum(qty) from sales s join regions r on s.region = r.region where qty > 2 group by s.region"
ROLLUP = "select region, count(*) from sales group by region with rollup"
SHARED = """from sales insert overwrite directory 'a' select count(distinct qty) group by region
    insert overwrite directory 'b' select sum(distinct qty) where id > 1 group by region"""


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    with Session(tmp_path_factory.mktemp("meaning")) as session:
        session.execute("""
            create table sales (id int, region string, qty int);
            insert into sales values (1, 'east', 1), (2, 'east', 3), (3, 'west', 5);
            create table regions (region string);
            insert into regions values ('east');
            create table logs (id int) partitioned by (dt string);
            alter table logs add partition (dt='01') partition (dt='02') partition (dt='03');
            create view large as select id from sales where qty > 4;
        """)
        yield session


@pytest.fixture
def plan(warehouse):
    def of(sql, *settings):
        return warehouse.execute("".join(f"set {each};" for each in settings) + f"explain {sql}").plan

    yield of
    warehouse.execute("reset")


def named(plan, name):
    return [each for each in plan.operators if each.name.removesuffix(" Operator") == name]


def test_internal_names_are_traced_through_a_join_and_a_shuffle(plan):
    explained = plan(JOIN)
    [join], [shuffle], [_, merge] = (named(explained, name) for name in ("Map Join", "Reduce Output", "Group By"))
    assert join.reads == {"0 region": "s.region", "1 region": "r.region"}
    assert join.makes == {"_col1": "s.region", "_col2": "s.qty"}
    assert shuffle.makes == merge.reads == {"KEY._col0": "s.region", "VALUE._col0": "sum(s.qty)"}
    assert merge.makes == {"_col0": "s.region", "_col1": "sum(s.qty)"}


@pytest.mark.parametrize("setting", ["hive.map.aggr=true", "hive.map.aggr=false", "hive.groupby.skewindata=true"])
def test_an_aggregate_keeps_its_name_through_its_phases(plan, setting):
    last = named(
        plan("select region, count(distinct qty + 1), count(*) from sales group by region", setting), "Group By"
    )
    assert list(last[-1].makes.values()) == ["region", "count(DISTINCT (qty + 1))", "count(*)"]


@pytest.mark.parametrize(
    ("sql", "columns"),
    [
        ("select y from (select cast(qty as double) y from sales) t order by y", ["CAST(qty AS double)"]),
        ("select id, x from sales lateral view explode(array(qty)) t as x sort by id", ["id", "explode(array(qty))"]),
        (
            "select region from sales union all select region from regions order by 1",
            ["union(sales.region, regions.region)"],
        ),
        ("select rank() over (order by qty) from sales", ["rank() over (order by qty)"]),
        (
            "select region, grouping__id from sales group by region with rollup sort by region",
            ["region", "grouping__id"],
        ),
    ],
)
def test_the_last_select_knows_its_real_columns(plan, sql, columns):
    assert list(named(plan(sql), "Select")[-1].makes.values()) == columns


def test_an_expression_that_doubles_with_each_subquery_stays_short(plan):
    sql = "select qty x from sales"
    for _ in range(40):
        sql = f"select x + x as x from ({sql}) t"
    explained = plan(sql)
    for each in (explained, Plan.parse(explained.to_text())):
        assert max(len(repr(operator)) for operator in each.operators) < 1000
    assert named(explained, "Select")[1].makes == {"_col0": "((qty + qty) + (qty + qty))"}


def test_each_operator_knows_its_sql(plan):
    explained = plan(JOIN)
    assert [each.sql for each in named(explained, "TableScan")] == ["regions r", "sales s"]
    assert named(explained, "Map Join")[0].sql == "join regions r on s.region = r.region"
    assert named(explained, "Group By")[0].sql == "sum(qty) … group by s.region"
    assert [text[start:end] for text, start, end in named(explained, "Filter")[1].spans][-1] == "qty > 2"


def test_a_test_for_null_that_hive_adds_comes_from_the_join_that_needs_it(plan):
    explained = plan("select 1 from sales s left join regions r on s.region = r.region join logs l on l.id = s.qty")
    assert {each.sql for each in named(explained, "Filter")} == {"join logs l on l.id = s.qty"}


def test_the_sql_of_an_operator_in_a_view_is_the_views(plan):
    [(text, start, end)] = named(plan("select * from large"), "Filter")[0].spans
    assert (text[:6], text[start:end]) == ("select", "`sales`.`qty` > 4")


def test_an_operator_knows_its_lines_and_its_rows(plan):
    explained = plan(r"analyze select max(id) from sales where region <> 'a\nb' and qty > 2")
    lines, [condition] = explained.to_text().split("\n"), named(explained, "Filter")
    assert all(lines[each.lines[0]].strip() == each.name for each in explained.operators)
    assert f"Num rows: {condition.estimated_rows}/2 " in lines[condition.lines[-1]]
    assert (condition.stage, condition.actual_rows) == ("Stage-1", 2)
    with pytest.raises(dataclasses.FrozenInstanceError):
        condition.stage = "Stage-2"


@pytest.mark.parametrize(
    ("sql", "settings", "name", "words"),
    [
        (JOIN, [], "Map Join", "regions is 5 B, within hive.auto.convert.join.noconditionaltask.size=10000000"),
        (JOIN, ["hive.auto.convert.join.noconditionaltask=false"], "Map Join", "hive.mapjoin.smalltable.filesize"),
        (JOIN, ["hive.auto.convert.join.noconditionaltask=false"], "Conditional", "noconditionaltask=false"),
        (JOIN, ["hive.auto.convert.join.noconditionaltask.size=4"], "Conditional", "noconditionaltask.size=4"),
        (JOIN, ["hive.auto.convert.join=false"], "Join", "because hive.auto.convert.join=false"),
        (
            JOIN,
            ["hive.auto.convert.join.noconditionaltask.size=4", "hive.mapjoin.smalltable.filesize=4"],
            "Join",
            "over hive.mapjoin.smalltable.filesize=4",
        ),
        (JOIN.replace("join", "full join"), [], "Join", "a full outer join"),
        (JOIN, [], "Group By", "sum(s.qty) for each s.region in a hash table"),
        (JOIN, ["hive.map.aggr=false"], "Group By", "because hive.map.aggr=false"),
        (JOIN, [], "Filter", "Hive adds the test of r.region itself"),
        (f"{JOIN} order by 2", [], "Map Reduce", "only one shuffle, and ORDER BY needs its own"),
        ("select id from sales tablesample (bucket 1 out of 2 on id)", [], "Filter", "TABLESAMPLE"),
        ("select distinct id from (select id from sales cluster by id) t", [], "Group By", "reducededuplication=true"),
        (SHARED, [], "Group By", "hive.multigroupby.singlereducer=true"),
        (ROLLUP, ["hive.new.job.grouping.set.cardinality=1"], "Group By", "2 grouping sets are more than"),
        ("select * from sales", [], "Fetch", "No job runs"),
        ("select * from sales", ["hive.fetch.task.conversion=none"], "Map Reduce", "hive.fetch.task.conversion=none"),
        ("select count(*) from sales", [], "Fetch", "hive.compute.query.using.stats=true"),
        ("select id from logs where dt > '01'", [], "TableScan", "2 of its 3 partitions: dt=02 and dt=03"),
        ("insert overwrite table logs partition (dt='04') select 1", [], "Move", "(dt=04) of default.logs, in place"),
        ("drop table logs", [], "Drop Table", "Drops the table logs"),
    ],
)
def test_an_explanation_names_what_decided(plan, sql, settings, name, words):
    assert words in " ".join(each.explanation for each in named(plan(sql, *settings), name))


@pytest.mark.parametrize(
    "sql",
    [
        "create table made as select id, x from sales lateral view outer explode(array(1)) t as x limit 2",
        "from sales insert into regions select region insert overwrite directory 'out' select max(id)",
        "select id from sales where id not in (select id from logs) except select lag(id) over () from logs",
        "create table made stored as orc as select id from sales",
        SHARED,
        "select * from sales limit 0",
        "analyze table sales compute statistics",
        "alter table logs drop partition (dt='01')",
        "show tables",
    ],
)
def test_every_stage_and_operator_has_a_sentence_in_real_names(plan, sql):
    explained = plan(sql)
    assert len({each.stage for each in explained.operators}) == explained.to_text().count("Stage: ")
    for each in explained.operators:
        assert each.explanation.endswith(".")
        assert "_col" not in each.explanation


def test_a_pasted_plan_is_traced_as_far_as_its_text_allows(aggregation_plans, plan):
    merge = named(Plan.parse(aggregation_plans[1]), "Group By")[1]
    assert (merge.makes, merge.sql) == ({"_col0": "s_age", "_col1": "sum(s_score)"}, "")
    assert merge.explanation == "Merges the partial results of sum(s_score) into one row for each s_age."
    after_join = named(Plan.parse(plan(JOIN).to_text()), "Group By")
    assert [each.makes for each in after_join] == [{}, {}]
