"""The kernel's half of the plan viewer, asked as its script would ask."""

import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from conftest import SALES, TESTS
from kernels import WIDGET, running_kernel
from lxml import html

from hive_kernel import Plan

TOTALS = "select region, count(*) n, avg(qty) mean from sales where qty > 7 group by region"


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    (folder / "data").symlink_to(TESTS / "data")
    with running_kernel("hive", folder) as running:
        running.run(f"{SALES} set hive.auto.convert.join=false")
        yield running


def rows_after(plan, title, summary="", last=False):
    """The table, with its header first, and the notes under it."""
    operators = [*enumerate(plan.state["operators"])][:: -1 if last else 1]
    answer = plan.ask("rows", at=next(at for at, it in operators if it["title"] == title and summary in it["summary"]))
    if isinstance(answer, str):
        return answer
    page = html.fragment_fromstring(answer["html"], create_parent=True)
    table = [[next(cell.itertext(), "") for cell in row] for row in page.iter("tr")]
    return table, " ".join(note.text for note in page.find_class("hive-note"))


def words_in(svg):
    return " ".join(" ".join(ElementTree.fromstring(svg).itertext()).split())


def test_each_phase_of_an_aggregation_shows_its_own_rows(kernel):
    plan = kernel.widget(f"explain {TOTALS}")
    sales = [line.split("\t") for line in (TESTS / "data/sales.txt").read_text().splitlines()]
    assert rows_after(plan, "TableScan")[0] == [
        ["region", "qty"],
        *([text.replace("\\N", "NULL") for text in (row[1], row[4])] for row in sales[:10]),
    ]
    assert all(int(qty) > 7 for _, qty in rows_after(plan, "Filter")[0][1:])
    west = [int(row[4]) for row in sales if row[1] == "west" and row[4].isdecimal() and int(row[4]) > 7]
    partial, notes = rows_after(plan, "Group By", "mode: hash")
    assert ["west", str(len(west))] in partial
    assert "Not shown: the partial state of avg(qty)." in notes
    assert ["west", str(len(west)), str(sum(west) / len(west))] in rows_after(plan, "Group By", "mergepartial")[0]


@pytest.mark.parametrize(
    "query",
    [
        "select r.manager, count(distinct item) from sales s join regions r on s.region = r.region group by manager",
        "select id, x from sales lateral view outer explode(split(item, 'a')) e as x"
        " where x <> 'te' and id < 6 sort by x",
        "select region, item, sum(qty) from sales where id < 4 group by region, item with rollup",
        "select id, rank() over (order by qty desc) from sales where id < 9 union all select quota, 0 from regions",
    ],
)
def test_every_operator_shows_as_many_rows_as_analyze_counts(kernel, query):
    plan = kernel.widget(f"explain analyze {query}")
    counted = {at: int(each["actual"]) for at, each in enumerate(plan.state["operators"]) if each["actual"]}
    shown = {at: plan.ask("rows", at=at)["html"].count("<tr>") - 1 for at in counted}
    assert len(counted) > 4
    assert shown == {at: min(rows, 10) for at, rows in counted.items()}


@pytest.mark.parametrize(
    ("query", "title", "note"),
    [
        ("select count(distinct item), count(distinct qty) from sales", "Reduce Output", "sends each 2 times"),
        (
            "select id from sales s where not exists (select 1 from regions where region = s.region)",
            "Join",
            "One match",
        ),
        (f"select {', '.join(f'id + {n}' for n in range(250))} from sales", "Select", "the first 200 are shown"),
    ],
    ids=["distinct", "exists", "wide"],
)
def test_rows_say_what_they_leave_out(kernel, query, title, note):
    assert note in rows_after(kernel.widget(f"explain {query}"), title)[1]


@pytest.mark.parametrize(
    ("query", "summary"),
    [
        ("select rank() over (order by qty nulls last, id desc) from sales", "order by qty ASC NULLS LAST, id DESC"),
        ("select id from sales order by id limit 2, 3", "rows: 3; skips 2"),
        (
            "select id from sales s left join regions r on s.region = r.region and qty > 2 and id > quota",
            "on s.region = r.region; and (s.qty > 2); and (s.id > r.quota)",
        ),
    ],
)
def test_a_box_has_all_that_decides_its_rows(kernel, query, summary):
    assert any(each["summary"].endswith(summary) for each in kernel.widget(f"explain {query}").state["operators"])


def test_a_plan_too_large_to_draw_open_is_saved_collapsed_and_stays_so(kernel):
    plan = kernel.widget("explain " + " union all ".join(["select max(id) from sales where id > 1"] * 130))
    assert "▸ Stage" in kernel.outputs[0]["data"]["text/html"]
    assert "too large to draw" in plan.ask("draw", collapsed=[])


def test_rows_are_in_the_statements_time_zone_and_an_insert_writes_none(kernel):
    kernel.run("create table hours (h string); set hive.local.time.zone=Asia/Shanghai")
    plan = kernel.widget("explain insert into hours select from_unixtime(id, 'HH') from sales where id = 1")
    kernel.run("set hive.local.time.zone=UTC")
    assert rows_after(plan, "File Output")[0][1:] == [["08"]]
    assert kernel.run("select * from hours")[0]["data"]["text/plain"] == "h\n0 rows"


def test_rows_that_cannot_be_had_are_refused_with_the_reason(kernel):
    skewed = kernel.widget(f"explain what if hive.groupby.skewindata=true {TOTALS}")
    assert "how Hive happens to share the keys" in rows_after(skewed, "Group By", "mode: partials")
    kernel.run("create table gone as select * from sales")
    plan = kernel.widget("explain select id from gone order by id")
    kernel.run("drop table gone")
    assert "The files of default.gone have changed" in rows_after(plan, "TableScan")
    kernel.run("create table digit as select 1 d")
    plan = kernel.widget("explain select d from digit order by d")
    kernel.run("insert overwrite table digit select 2")  # a file of the same name and size
    assert "The files of default.digit have changed" in rows_after(plan, "TableScan")
    query = kernel.widget("select d from digit order by d; insert overwrite table digit select 3")
    assert "have changed" in query.ask("plan question", name="rows", values={"at": 1})
    pasted = kernel.widget((TESTS / "plans/tez.txt").read_text())
    assert not any(operator["hasRows"] for operator in pasted.state["operators"])


def test_endless_rows_are_given_up_and_the_kernel_goes_on(kernel):
    kernel.run("create table n as select posexplode(split(space(19999), ' ')) as (id, x)")
    plan = kernel.widget("explain select sum(a.id * b.id % (c.id + 1)) from n a cross join n b cross join n c")
    assert rows_after(plan, "File Output", last=True) == "Stopped: the rows get 5 seconds at most."
    assert kernel.run("select max(id) m from n")[0]["data"]["text/plain"].startswith("m\n19999")


def test_an_export_is_the_diagram_as_it_stands(kernel):
    plan = kernel.widget(f"explain {TOTALS}")
    drawn = words_in(plan.ask("export", kind="svg", collapsed=[], real_names=True))
    assert "shuffle by region" in drawn
    assert "mode: mergepartial count(*), avg(qty) by region" in drawn
    assert "shuffle by _col0" in words_in(plan.ask("export", kind="svg", collapsed=[], real_names=False))
    collapsed = words_in(plan.ask("export", kind="svg", collapsed=["Stage-1"], real_names=True))
    assert "reads sales Filter, Group By ×2 6 operators ▲ missing statistics" in collapsed


def test_all_of_a_cells_rows_are_sent_before_any_diagram(kernel):
    outputs = kernel.run(f"{TOTALS}; select * from regions")
    drawn = [(each["type"], "<svg" in each["data"]["text/html"]) for each in outputs if WIDGET not in each["data"]]
    assert drawn == [("display_data", False)] * 2 + [("update_display_data", True)] * 2


def test_a_widget_gets_its_diagram_without_asking(kernel):
    query = kernel.widget(TOTALS)
    [update] = [each["data"]["state"] for each in kernel.contents("comm_msg") if each["comm_id"] == query.model]
    assert "shuffle by region" in update["answers"]["plan"]["drawing"]["html"]


def test_a_folded_diagram_is_drawn_only_when_asked_for(kernel):
    query = kernel.widget(f"%%python\n%config HiveMagics.diagram = False\n%hive {TOTALS}")
    assert "<svg" not in str(kernel.outputs)
    kernel.run("%config HiveMagics.diagram = True")
    assert query.state["isFolded"]
    assert "<svg" in query.ask("plan")["drawing"]["html"]


def test_a_program_that_runs_the_notebook_gets_no_widget(kernel):
    outputs = kernel.run(TOTALS, allow_stdin=False)
    assert [set(each["data"]) for each in outputs] == [{"text/html", "text/plain"}] * 2
    assert kernel.contents("comm_open") == []


def test_running_a_cell_again_closes_its_old_widgets(kernel):
    first, other = (kernel.widget("select 1", cellId=cell) for cell in "ab")
    kernel.run("select 2; select 3", cellId="a")
    closed = {each["comm_id"] for each in kernel.contents("comm_close")}
    assert closed & {first.model, other.model, *(each["comm_id"] for each in kernel.contents("comm_open"))} == {
        first.model
    }


def test_an_arrow_with_more_rows_is_wider(aggregation_plans):
    edges = re.findall(
        r"-> \w+ \[label=<.*?([\d,]+) rows.*penwidth=([\d.]+)", Plan.parse(aggregation_plans[1]).to_dot()
    )
    widths = [width for _, width in sorted({(int(rows.replace(",", "")), float(width)) for rows, width in edges})]
    assert len(widths) == 3
    assert widths[0] < widths[1] < widths[2]


def test_text_stays_text_in_the_saved_image_and_in_the_page(shop):
    text = "</script><img src=x>&#%41\\'"
    plan = shop.execute(f"explain select id from sales where item = '{text}'").plan
    [image] = html.fromstring(plan._repr_mimebundle_()["text/html"]).iter("img")
    svg = unquote(image.get("src").partition(",")[2])
    assert "</script><img src=x>&#%41'" in words_in(svg)
    page = html.fromstring(plan.to_html())
    assert (len(page.findall(".//script")), len(page.findall(".//img"))) == (1, 1)
