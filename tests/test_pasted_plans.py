import json
import re
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest

from hive_kernel import HiveError, Plan, Session

PLANS = Path(__file__).parent / "plans"
RECORDED = json.loads((PLANS / "formatted.json").read_text())  # Hive 2.3.9's text and JSON for the same statements
TEZ, USER_LEVEL, USER_LEVEL_1_2 = (
    (PLANS / f"{name}.txt").read_text() for name in ("tez", "tez_user_level", "tez_user_level_1_2")
)
QUERIES = [
    "select sum(id) from s",
    "select region, count(*) c from s group by region order by c",
    "select s.id from s join r on s.region = r.region join s b on b.id = s.id",
    "select s.id from s full join r on s.region = r.region and s.id > 1",
    "select id from s union all select length(manager) from r",
    "select x, count(*) from s lateral view explode(tags) t as x group by x",
    "select rank() over (partition by region order by id) from s",
    "from s insert overwrite table r select region, 'a' where id > 1 insert into p partition (d=1) select id",
    "create table n as select id from s",
    "extended select d, count(*) from p group by d",
    "vectorization detail select sum(id) from s",
    "analyze select region, count(*) from s group by region",
]


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    with Session(tmp_path_factory.mktemp("warehouse")) as session:
        session.execute("""
            create table s (id int, region string, tags array<string>);
            create table r (region string, manager string);
            create table p (id int) partitioned by (d int);
            insert into s select id, 'east', array('a') from (select explode(array(1, 2, 3, 4, 5, 6)) as id) t;
            insert into p partition (d=1) values (1)""")
        yield session


@pytest.fixture(scope="module")
def plans(session):
    return [session.execute(f"explain {query}").plan.to_text() for query in QUERIES]


def folded(text, width):
    return "\n".join(line[at : at + width] for line in text.split("\n") for at in range(0, len(line) or 1, width))


def stripped(text):
    return "\n".join(line.strip() for line in text.split("\n"))


def in_beeline(text):
    rule = "+" + "-" * 52 + "+"
    rows = [f"| {line:<50} |" for line in text.split("\n")]
    return "\n".join(["INFO  : OK", rule, f"|{'Explain':^52}|", rule, *rows, rule, "48 rows selected (0.2 seconds)"])


def links(plan):
    """The diagram's edges between operators, by the first two lines of their boxes."""
    svg, tag = ElementTree.fromstring(plan.to_svg()), "{http://www.w3.org/2000/svg}"
    groups = {
        group.find(f"{tag}title").text: [text.text.strip() for text in group.iter(f"{tag}text")]
        for group in svg.iter(f"{tag}g")
        if group.get("class") in ("node", "edge")
    }
    ends = {name: name.split("->") for name in groups if "->" in name}
    return {(groups[tail][0], groups[head][0], *groups[name]) for name, (tail, head) in ends.items()}


PASTES = {
    "as printed": lambda text: text,
    "as JSON": lambda text: Plan.parse(text).to_json(),
    "as JSON in Beeline": lambda text: in_beeline(Plan.parse(text).to_json()),
    "as wrapped JSON": lambda text: folded(Plan.parse(text).to_json(), 80),
    "in Beeline": in_beeline,
    "in the CLI": lambda text: f"hive> explain select 1;\nOK\nExplain\n{text}\nTime taken: 0.1 seconds\nhive> ",
    "from Windows": lambda text: text.replace("\n", "\r\n"),
    "from a web page": lambda text: (
        "计划如下：\n\n" + text.replace(" ", "\xa0") + "\n其中 TableScan 是扫描表。\n   Stage-0 取回结果。"
    ),
    "double-spaced": lambda text: text.replace("\n", "\n\n"),
    "in a code block": lambda text: "```\n" + re.sub(r"(?m)^(?=.)", "    ", text) + "```\n",
    "from a narrow terminal": lambda text: folded(text, 80),
    "without indentation": lambda text: stripped(text) + "\nHere is what it means.\nTableScan: reads the table",
}


@pytest.mark.parametrize("paste", PASTES)
def test_a_pasted_plan_gives_the_text_that_was_printed(plans, paste):
    for text in [*plans, TEZ]:
        assert Plan.parse(PASTES[paste](text)).to_text() == text


def test_a_plan_without_indentation_is_mended_where_its_lines_were_wrapped(plans):
    for text in [*plans[:9], TEZ]:
        restored = Plan.parse(stripped(folded(text, 83))).to_text()
        assert re.sub(r"(?<=\S) ", "", restored) == re.sub(r"(?<=\S) ", "", text)  # a space at a break can be lost
    assert Plan.parse(stripped(folded(plans[0], 83))).to_dot() == Plan.parse(plans[0]).to_dot()


def test_a_line_may_be_wrapped_within_a_name(plans):
    text = stripped(plans[0]).replace("Group By Operator", "Group By Oper\nator").replace("alias:", "ali\nas:")
    assert Plan.parse(text).to_text() == plans[0]


def test_unknown_operators_and_attributes_are_kept_without_indentation_and_in_json(plans):
    text = plans[0].replace("Select Operator", "Sieve Operator").replace("mode:", "mesh size:")
    assert Plan.parse(stripped(text)).to_text() == text
    assert Plan.parse(Plan.parse(text).to_json()).to_text() == text


@pytest.mark.parametrize(
    "literal",
    [r"a\nb", r"\n\n", "  a: b", r"a\n                      b", r"a\r\n\xa0", r"it\'s\n", r"\nSTAGE PLANS:\n"],
)
def test_a_literal_may_hold_anything(session, literal):
    plan = session.execute(f"explain select max(concat(region, '{literal}')) from s where region > '{literal}'").plan
    for printed in (plan.to_text(), plan.to_json()):
        assert Plan.parse(printed).to_text() == plan.to_text()
        assert Plan.parse(printed).to_dot() == plan.to_dot()


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case["statement"])
def test_json_and_text_say_the_same_as_in_hive(case):
    def without_numbers(text):  # Hive numbers operators as it makes them, and names folders after the time
        return re.sub(r"(?<=[A-Z]_)\d+|hive_\d[\d_-]+", "", text)

    text = "\n".join(case["text"])
    ours, hives = (without_numbers(each) for each in (Plan.parse(text).to_json(), case["formatted"]))
    assert json.loads(ours, object_pairs_hook=list) == json.loads(hives, object_pairs_hook=list)
    assert without_numbers(Plan.parse(case["formatted"]).to_text()) == without_numbers(text)
    assert json.loads(Plan.parse(case["formatted"]).to_json()) == json.loads(case["formatted"])


def test_json_may_have_its_keys_in_any_order(plans):
    shuffled = json.dumps(json.loads(Plan.parse(plans[2]).to_json()), sort_keys=True, indent=2)
    assert links(Plan.parse(shuffled)) == links(Plan.parse(plans[2]))


@pytest.mark.parametrize(
    "text", [TEZ, USER_LEVEL, stripped(USER_LEVEL), in_beeline(USER_LEVEL), folded(USER_LEVEL, 70)]
)
def test_a_tez_plan_is_drawn_with_its_edges_and_counts_in_either_layout(text):
    assert links(Plan.parse(text)) == {
        ("TableScan", "Map Join", "9,000 rows (est. 9,000)"),
        ("TableScan", "Reduce Output", "5 rows (est. 5)"),
        ("Reduce Output", "Map Join", "broadcast", "BROADCAST_EDGE", "5 rows (est. 5)"),
        ("Map Join", "Reduce Output", "7,200 rows (est. 9,000)"),
        ("Reduce Output", "Group By", "shuffle by _col3", "SIMPLE_EDGE", "7,200 rows (est. 9,000)"),
        ("Group By", "File Output", "4 rows (est. 5)"),
        ("File Output", "Fetch"),
    }
    for words in ("Map 1 · vectorized, llap", "Reducer 2 · llap", "on region = region"):
        assert words in Plan.parse(text).to_dot()


def test_the_user_level_layout_of_hive_1_2_has_the_same_operators():
    old = Plan.parse(USER_LEVEL_1_2)
    assert {link[:2] for link in links(old)} == {link[:2] for link in links(Plan.parse(TEZ))}
    assert "on region = region" in old.to_dot()


@pytest.mark.parametrize("text", [USER_LEVEL, USER_LEVEL_1_2])
def test_a_user_level_plan_keeps_its_text(text):
    assert Plan.parse(f"OK\n{text}\nThe join is a map join: see MAPJOIN_9.").to_text() == text


def test_the_members_of_a_tez_union_each_send_to_its_reader():
    plan = Plan.parse("""Vertex dependency in root stage
Map 1 <- Union 2 (CONTAINS)
Map 4 <- Union 2 (CONTAINS)
Reducer 3 <- Union 2 (SIMPLE_EDGE)

Stage-0
  Fetch Operator
    limit:-1
    Stage-1
      Reducer 3
      File Output Operator [FS_9]
        Group By Operator [GBY_8] (rows=3 width=4)
        <-Union 2 [SIMPLE_EDGE]
          <-Map 1 [CONTAINS]
            Reduce Output Operator [RS_7]
              TableScan [TS_0] (rows=2 width=4)
          <-Map 4 [CONTAINS]
            Reduce Output Operator [RS_7]
              TableScan [TS_2] (rows=3 width=4)
""")
    assert {link[-1] for link in links(plan) if link[1] == "Group By"} == {"2 rows · 8 B", "3 rows · 12 B"}
    assert plan.to_dot().count("in Union 2") == 2


def test_a_conditional_stage_is_drawn_with_its_options_and_their_backup():
    drawn = links(Plan.parse("\n".join(RECORDED[-1]["text"])))
    assert {("Conditional", "TableScan", "one of"), ("HashTable Sink", "TableScan", "if it fails")} <= drawn


@pytest.mark.parametrize("paste", ["as printed", "as JSON", "in Beeline", "from a web page", "without indentation"])
def test_a_cell_that_holds_only_a_plan_draws_it(session, plans, paste):
    result = session.execute(PASTES[paste](plans[0]))
    assert result.plan.to_text() == plans[0]
    assert "<svg" in result._repr_mimebundle_()["text/html"]


def test_a_cell_may_hold_the_clis_output_around_a_plan(session):
    assert session.execute(f"OK\nExplain\n{TEZ}\nTime taken: 0.1 seconds\nhive> ").plan.to_text() == TEZ
    assert session.execute(f"Explain\n{USER_LEVEL}").plan.to_text() == USER_LEVEL


@pytest.mark.parametrize(
    "script",
    [
        f"hive> explain select 1;\n{USER_LEVEL}Time taken: 0.1 seconds\nhive> select 7;",
        f"/*\n{TEZ}*/ select 7",
        f"select 7 where length('\n{TEZ}') > 0",
    ],
)
def test_a_cell_with_statements_beside_a_plan_runs_them(session, script):
    assert session.execute(script).to_lines() == ["7"]


def test_a_statement_after_a_bare_plan_is_not_silently_dropped(session):
    with pytest.raises(HiveError, match="ParseException"):
        session.execute(f"{TEZ}\nselect 7;")


@pytest.mark.parametrize("text", [TEZ, stripped(TEZ), USER_LEVEL, USER_LEVEL_1_2])
def test_a_plan_that_is_cut_short_gives_what_there_is(text):
    for end in range(len(text) // 2, len(text), 151):
        plan = Plan.parse(text[:end])
        assert "Stage-1" in json.loads(plan.to_json())["STAGE PLANS"]
        assert "Stage-1" in plan.to_dot()


SCAN = "STAGE PLANS:\nStage: Stage-1\nMap Reduce\nMap Operator Tree:\nTableScan\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RECORDED[0]["formatted"][:200], "JSON is cut short"),
        (SCAN + "Limit\n" * 300, "200 levels"),
        ('{"STAGE PLANS":' + '{"a":' * 5000, "200 levels"),
        (SCAN + "TableScan\n" * 1000, "1,000 stages"),
        (SCAN + "\n" * 200_000, "200,000 lines"),
    ],
    ids=["damaged JSON", "deep text", "deep JSON", "wide", "long"],
)
def test_a_plan_beyond_repair_or_the_limits_is_refused(text, message):
    with pytest.raises(HiveError, match=message):
        Plan.parse(text)
