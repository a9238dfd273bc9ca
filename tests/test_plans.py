import json
import sys
import xml.etree.ElementTree as ElementTree

import pytest

from hive_kernel import HiveError, Plan

SVG = "{http://www.w3.org/2000/svg}"


def texts(plan):
    return [text.text.strip() for text in ElementTree.fromstring(plan.to_svg()).iter(f"{SVG}text")]


def test_the_two_aggregation_plans_are_the_textbooks_character_for_character(
    hive, aggregation_script, aggregation_plans
):
    with_map_aggregation = hive.execute(aggregation_script)
    without = hive.execute(
        "set hive.map.aggr=false; "
        "explain select s_age,sum(s_score) avg_score from student_tb_txt where s_age<20 group by s_age"
    )
    assert [without.plan.to_text(), with_map_aggregation.plan.to_text()] == aggregation_plans
    assert "\n".join(without.to_lines()) == aggregation_plans[0]


def test_a_job_is_vectorized_only_when_the_setting_is_on_and_its_columns_are_flat(hive):
    hive.execute("create table t (a int, b array<int>)")
    assert "vectorized" not in hive.execute("explain select sum(a) from t").plan.to_text()
    hive.execute("set hive.vectorized.execution.enabled=true")
    assert "Execution mode: vectorized" in hive.execute("explain select sum(a) from t").plan.to_text()
    assert "vectorized" not in hive.execute("explain select sum(b[0]) from t").plan.to_text()


def test_a_querys_plan_is_the_one_under_the_settings_that_it_ran_with(shop):
    sql = "select region, sum(qty) from sales group by region"
    explained, result = shop.execute(f"explain {sql}"), shop.execute(sql)
    shop.execute("set hive.map.aggr=false; drop table sales")
    assert result.plan.to_text() == explained.plan.to_text()


def test_explain_insert_writes_nothing(shop):
    shop.execute("explain insert overwrite table regions values ('a', 'b', 1)")
    assert shop.execute("select count(*) from regions").to_lines() == ["5"]


def test_the_diagram_shows_stages_sides_operators_and_flows(aggregation_plans):
    shown = texts(Plan.parse(aggregation_plans[1]))
    for text in ("Stage-1", "Stage-0", "Map", "Reduce", "TableScan", "(s_age < 20L)", "mode: hash", "shuffle by _col0"):
        assert text in shown
    assert "32,240,060 rows · 21.0 GB" in shown


def test_rows_from_an_earlier_job_stop_at_the_edge_of_the_next_above_its_title(shop):
    dot = shop.execute("explain select region, count(*) n from sales group by region order by n").plan.to_dot()
    [carrying] = [line for line in dot.splitlines() if "->" in line and " rows" in line and "dashed" in line]
    assert 'lhead="cluster 1"' in carrying


def test_a_map_join_is_drawn_with_its_broadcast(shop):
    plan = shop.execute("explain select s.id from sales s join regions r on s.region = r.region").plan
    assert {"Local", "HashTable Sink", "broadcast", "Map Join", "on region = region"} <= set(texts(plan))


@pytest.mark.parametrize("text", ["<b>&amp;</b>", 'a"b', r"\N\l\G", "数据{|}", "a > b ] -> c"])
def test_a_users_text_stays_text_in_the_diagram(shop, text):
    literal = text.replace("\\", "\\\\")
    plan = shop.execute(f"explain select id from sales where item = '{literal}'").plan
    assert f"(item = '{text}')" in texts(plan)


def test_control_characters_do_not_break_the_diagram(shop):
    plan = shop.execute(r"explain select id from sales where item = 'a\001\nb'").plan
    assert any(r"\u0001" in text for text in texts(plan))


def test_drawing_needs_no_graphviz_on_the_path(aggregation_plans, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "TableScan" in texts(Plan.parse(aggregation_plans[0]))


def test_without_any_graphviz_a_notebook_gets_the_text_and_what_to_install(aggregation_plans, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    html = Plan.parse(aggregation_plans[0])._repr_mimebundle_()["text/html"]
    assert "Install Graphviz" in html
    assert "mode: complete" in html


def test_json_has_the_layout_of_explain_formatted(aggregation_plans):
    document = json.loads(Plan.parse(aggregation_plans[0]).to_json())
    assert document["STAGE DEPENDENCIES"] == {
        "Stage-1": {"ROOT STAGE": "TRUE"},
        "Stage-0": {"DEPENDENT STAGES": "Stage-1"},
    }
    scan = document["STAGE PLANS"]["Stage-1"]["Map Reduce"]["Map Operator Tree:"][0]["TableScan"]
    assert scan["alias:"] == "student_tb_txt"
    assert scan["children"]["Filter Operator"]["predicate:"] == "(s_age < 20L) (type: boolean)"


def test_parsing_keeps_operators_and_attributes_that_we_do_not_know(aggregation_plans):
    text = aggregation_plans[0].replace("Filter Operator", "Sieve Operator").replace("alias:", "nickname:")
    plan = Plan.parse(text)
    assert plan.to_text() == text
    assert "Sieve" in texts(plan)


@pytest.mark.parametrize("text", ["", "select 1", "STAGE PLANS:\n"])
def test_text_that_is_no_plan_is_refused(text):
    with pytest.raises(HiveError, match="no plan"):
        Plan.parse(text)


def test_the_diagram_draws_a_union_and_a_lateral_view_once(shop):
    view = "select id, x from sales lateral view explode(split(item, '')) t as x"
    plan = shop.execute(f"explain select rank() over (order by x desc) from ({view} union all {view}) u").plan
    words = texts(plan)
    assert plan.to_text().count("Union") == 4
    assert [words.count(title) for title in ("Lateral View Join", "Union", "Reduce Output", "PTF")] == [2, 1, 1, 1]
    assert words[words.index("PTF") + 1 :][:3] == ["rank", "partition by 0", "order by _col1 DESC"]
