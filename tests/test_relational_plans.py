"""EXPLAIN CBO. `$n` counts the fields of an operator's input from 0, and those of a join's left side first."""

import textwrap

import pytest

from hive_kernel import HiveError, Session

TABLES = """
create table t (id int, name string, qty int, tags array<string>) partitioned by (dt string);
alter table t add partition (dt = 'a') partition (dt = 'b');
create table r (name string, quota bigint);
"""
T = "HiveTableScan(table=[[default, t]], table:alias=[t])"
R = "HiveTableScan(table=[[default, r]], table:alias=[r])"
NO_COST = "algorithm=[none], cost=[not available]"
TEXT = 'VARCHAR(2147483647) CHARACTER SET "UTF-16LE"'

PLANS = {
    "select name, sum(qty * 2) total from t where dt = 'a' and id > 1 group by name order by 2 desc limit 1, 3": f"""
        HiveSortLimit(sort0=[$1], dir0=[DESC-nulls-last], offset=[1], fetch=[3])
          HiveProject(name=[$0], total=[$1])
            HiveAggregate(group=[{{0}}], agg#0=[sum($1)])
              HiveProject(name=[$1], $f1=[*($2, 2)])
                HiveFilter(condition=[AND(=($4, _UTF-16LE'a'), >($0, 1))])
                  {T}""",
    "select qty, name, count(distinct id) n from t group by qty, name with rollup": f"""
        HiveProject(qty=[$1], name=[$0], n=[$2])
          HiveAggregate(group=[{{1, 2}}], groups=[[{{1, 2}}, {{2}}, {{}}]], agg#0=[count(DISTINCT $0)], \
GROUPING__ID=[GROUPING__ID()])
            {T}""",
    "select quota, id from t left join r on t.name = r.name and id > 2 and qty > quota": f"""
        HiveProject(quota=[$4], id=[$0])
          HiveJoin(condition=[AND(=($1, $3), >($0, 2), >($2, $4))], joinType=[left], {NO_COST})
            HiveProject(id=[$0], name=[$1], qty=[$2])
              {T}
            HiveProject(name=[$0], quota=[$1])
              {R}""",
    "select qty from t where name in (select name from r)": f"""
        HiveProject(qty=[$1])
          HiveSemiJoin(condition=[=($0, $2)], joinType=[semi])
            HiveProject(name=[$1], qty=[$2])
              HiveFilter(condition=[IS NOT NULL($1)])
                {T}
            HiveProject(name=[$0])
              HiveFilter(condition=[IS NOT NULL($0)])
                {R}""",
    "select name from t union all select name from r": f"""
        HiveUnion(all=[true])
          HiveProject(name=[$1])
            {T}
          HiveProject(name=[$0])
            {R}""",
    "select id, tag from t lateral view explode(tags) x as tag": f"""
        HiveProject(id=[$0], tag=[$1])
          HiveTableFunctionScan(invocation=[LATERAL(explode($3), $0)], \
rowType=[RecordType(INTEGER id, VARCHAR(2147483647) col)])
            {T}""",
    "select id, qty from t distribute by qty sort by id desc nulls first limit 2": f"""
        HiveSortLimit(fetch=[2])
          HiveSortExchange(distribution=[hash[1]], collation=[[0 DESC]])
            HiveProject(id=[$0], qty=[$2])
              {T}""",
}
SPELLINGS = {
    "id not between 1 and 5": "BETWEEN(true, $0, 1, 5)",
    "name like 'it\\'s%'": f"LIKE($1, _UTF-16LE'it''s%':{TEXT})",
    "cast(id as decimal(7,2))": "CAST($0):DECIMAL(7, 2)",
    "coalesce(id, 3L)": "COALESCE($0, 3:BIGINT)",
    "case id when 1 then qty end": "CASE(=($0, 1), $2, null:INTEGER)",
    "sum(qty) over (partition by name order by id desc rows between 2 preceding and 1 following)": (
        "sum($2) OVER (PARTITION BY $1 ORDER BY $0 DESC NULLS LAST ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING)"
    ),
}


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    with Session(warehouse=tmp_path_factory.mktemp("warehouse")) as session:
        session.execute(TABLES)
        yield session


@pytest.mark.parametrize("query", PLANS)
def test_operators_refer_to_their_inputs_by_position(tables, query):
    expected = textwrap.dedent(PLANS[query]).strip().split("\n")
    assert tables.execute(f"explain cbo {query}").to_lines() == ["CBO PLAN:", *expected, ""]


@pytest.mark.parametrize("expression", SPELLINGS)
def test_an_expression_is_spelt_as_calcite_spells_it(tables, expression):
    lines = tables.execute(f"explain cbo select {expression} x from t").to_lines()
    assert lines[1] == f"HiveProject(x=[{SPELLINGS[expression]}])"


def test_a_union_of_which_no_column_is_read_is_still_shown(tables):
    lines = tables.execute("explain cbo select count(*) from (select * from r union all select * from r) u").to_lines()
    assert [line.strip() for line in lines[-4:-1]] == ["HiveUnion(all=[true])", R, R]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("cost select id from t", "COST"),
        ("joincost select id from t", "JOINCOST"),
        ("drop table t", "without a query"),
        ("select id from t tablesample(2 rows)", "sample"),
    ],
)
def test_what_the_layout_cannot_show_is_refused_by_name(tables, words, named):
    with pytest.raises(HiveError, match=f"{named}.* is not supported"):
        tables.execute(f"explain cbo {words}")


def test_inserts_that_share_a_shuffle_have_a_tree_each(tables):
    inserts = "insert into r select name, count(*) group by name "
    inserts += "insert into t partition (dt = 'c') select max(id), name, 1, array(name) group by name"
    lines = [line.strip() for line in tables.execute(f"explain cbo from t {inserts}").to_lines()]
    assert [line for line in lines if not line.startswith("HiveProject")][1:-1] == [
        "HiveAggregate(group=[{1}], agg#0=[count()])",
        T,
        "HiveAggregate(group=[{1}], agg#0=[max($0)])",
        T,
    ]
