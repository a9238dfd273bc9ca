"""Plans in a real JupyterLab, and what is left of an output when its kernel is gone."""

from xml.etree import ElementTree

import nbformat
import pytest
from conftest import SALES
from playwright.sync_api import expect

SETUP = f"{SALES} set hive.auto.convert.join=false"
TOTALS = "select region, sum(qty) total from sales where item <> '茶<img src=x>' group by region"
JOIN = "select s.id, r.manager from sales s left join regions r on s.region = r.region"
MANY = " union all ".join(
    f"select s.region, sum(qty) q from sales s join regions r on s.region = r.region where id > {n} group by s.region"
    for n in range(14)
)


def box(output, text):
    return output.locator(".hive-live .hive-box", has_text=text)


def download(notebook, output, name):
    output.get_by_label("More").click()
    with notebook.page.expect_download() as started:
        output.get_by_role("button", name=name).click()
    started.value.save_as(file := notebook.file.with_name(started.value.suggested_filename))
    return file


@pytest.mark.parametrize(("kernel", "header"), [("hive", ""), ("python3", "%%hive\n")])
def test_an_operator_opens_its_panel_and_still_does_after_a_reload(lab, kernel, header):
    with lab.notebook(kernel, "%load_ext hive_magics", header + SETUP, header + TOTALS) as notebook:
        *_, output = map(notebook.run, range(3))
        rows, diagram = output.locator(".hive-query-rows"), output.locator(".hive-query-diagram")
        expect(box(output, "Filter")).to_contain_text("茶<img src=x>")
        assert rows.bounding_box()["x"] + rows.bounding_box()["width"] <= diagram.bounding_box()["x"]
        expect(output.locator("[data-hive-copy]")).to_be_hidden()
        assert diagram.locator(".hive-toolbar").bounding_box()["height"] < 40  # one line
        zoom, stage = diagram.locator(".hive-zoom").bounding_box(), diagram.locator(".hive-canvas svg").bounding_box()
        assert zoom["x"] + zoom["width"] <= stage["x"] + 4

        notebook.reload()
        box(output, "mode: mergepartial").click()
        panel = output.get_by_role("tabpanel", name="Details")
        expect(panel).to_contain_text("Merges the partial results of sum(qty)")
        expect(panel.locator("mark")).to_have_text(["sum(qty)", "group by region"])
        assert panel.locator("dt").evaluate_all(
            "terms => terms.length && terms.every(t => t.scrollWidth <= t.clientWidth)"
        )
        expect(panel.get_by_label("Columns in")).to_contain_text("VALUE._col0sum(qty)")
        expect(panel.get_by_label("Hive's text, lines")).to_contain_text("aggregations: sum(VALUE._col0)")
        expect(panel.get_by_label("First rows out").locator("tbody tr").nth(1)).to_have_text("east23")

        notebook.page.set_viewport_size({"width": 700, "height": 1000})
        expect(diagram).to_be_hidden()
        output.get_by_role("tab", name="Diagram").click()
        expect(rows).to_be_hidden()
        expect(box(output, "Filter")).to_be_visible()


def test_a_plan_is_explored_with_the_mouse_and_the_keyboard_and_exported(lab):
    with lab.notebook("hive", SETUP, f"explain analyze {JOIN} where r.quota > 4") as notebook:
        notebook.run(0)
        output, keys = notebook.run(1), notebook.page.keyboard
        expect(box(output, "Left Outer Join")).to_contain_text("undoes an outer join")
        expect(output.locator(".hive-canvas")).to_contain_text("40 rows (est. 11)")

        output.locator(".hive-text span", has_text="Filter Operator").click()
        expect(output.locator(".hive-box.hive-selected")).to_contain_text("r.quota > 4")
        output.get_by_role("button", name="Stage-1 Join Operator").click()
        expect(output.get_by_role("tabpanel")).to_contain_text("Actual 40 rows")

        frame, picture = output.locator(".hive-canvas"), output.locator(".hive-canvas svg")
        fitted = picture.bounding_box()["width"]
        frame.focus()
        for key in ("+", "+", "+", "a", "ArrowDown"):
            keys.press(key)
        expect(output.get_by_role("heading", level=3)).to_have_text("Filter Stage-1")
        expect(notebook.page.locator(".jp-CodeCell")).to_have_count(2)  # `a` would insert a cell
        assert picture.bounding_box()["width"] == pytest.approx(fitted * 1.25**3, rel=0.01)
        frame.hover()
        before, place = picture.bounding_box(), frame.bounding_box()
        notebook.page.mouse.down()
        notebook.page.mouse.move(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2 + 50, steps=3)
        notebook.page.mouse.up()
        assert picture.bounding_box()["y"] == pytest.approx(before["y"] + 50, abs=2)
        output.get_by_role("button", name="Fit").click()
        assert picture.bounding_box()["height"] <= place["height"]

        frame.press("Escape")
        expect(output.locator(".hive-box.hive-selected")).to_have_count(0)
        keys.press("Escape")
        expect(notebook.cell(1)).to_be_focused()

        assert "undoes an outer join" in "".join(
            ElementTree.parse(download(notebook, output, "SVG")).getroot().itertext()
        )
        assert download(notebook, output, "DOT").read_text().startswith("digraph plan")
        page = download(notebook, output, "HTML")
        output.locator(".hive-handle").click()
        expect(box(output, "Stage-1")).to_contain_text("undoes an outer join")
        expect(box(output, "Left Outer Join")).to_have_count(0)

        notebook.command("docmanager:save")
        notebook.page.goto(page.as_uri())
        assert notebook.outside_requests.pop() == page.as_uri()
        notebook.page.locator(".hive-box", has_text="Left Outer Join").click()
        expect(notebook.page.locator("mark")).to_have_text("left join regions r on s.region = r.region")
        notebook.page.locator(".hive-handle").click()
        expect(notebook.page.locator(".hive-box", has_text="Stage-1")).to_contain_text("8 operators")


def test_a_large_plan_starts_collapsed_and_two_plans_stand_side_by_side(lab):
    comparison = f"explain compare ({JOIN}) with ({JOIN} where s.qty > 2)"
    with lab.notebook("hive", SETUP, f"explain {MANY}", comparison) as notebook:
        _, large, compared = map(notebook.run, range(3))
        expect(large.locator(".hive-box")).to_have_count(30)
        large.get_by_label("Search the plan").fill("id > 12")
        notebook.page.keyboard.press("Enter")
        expect(large.locator(".hive-box.hive-selected")).to_contain_text("12)")
        expect(large.locator(".hive-box.hive-selected")).to_be_in_viewport()
        large.get_by_role("tab", name="Operators").click()
        assert large.locator(".hive-operators tbody tr:not(.hive-stage-row)").count() > 190

        first, second = (compared.locator(".hive-viewer").nth(side) for side in (0, 1))
        expect(second.locator(".hive-box", has_text="only on this side")).to_contain_text("s.qty > 2")
        first.locator(".hive-box", has_text="Left Outer Join").click()
        expect(second.locator(".hive-box.hive-selected")).to_contain_text("Left Outer Join")
        assert first.bounding_box()["y"] == second.bounding_box()["y"]
        notebook.page.set_viewport_size({"width": 600, "height": 1000})
        notebook.page.wait_for_function(
            "([one, other]) => one.offsetLeft === other.offsetLeft",
            arg=[first.element_handle(), second.element_handle()],
        )


def test_a_reopened_notebook_shows_its_rows_and_diagram_whether_trusted_or_not(lab):
    with lab.notebook("hive", SETUP, TOTALS) as notebook:
        *_, output = map(notebook.run, range(2))
        expect(box(output, "Filter")).to_be_visible()
        notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        box(output, "Filter").click()
        expect(output.get_by_role("tabpanel")).to_contain_text("Run the cell again")

        notebook.reload()
        expect(output.get_by_text("model not found")).to_be_attached()
        assert "widget model not found" in notebook.errors.pop()  # ipywidgets logs it
        for is_trusted in (True, False):
            expect(output.get_by_role("cell", name="east")).to_be_visible()
            expect(output.get_by_role("img")).to_be_visible()
            assert output.get_by_role("img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 100
            expect(output.get_by_text("model not found")).to_be_hidden()
            assert bool(output.locator("style").count()) == is_trusted
            if is_trusted:
                saved = nbformat.read(notebook.file, 4)
                saved.cells[0].source += " -- which voids its signature"
                nbformat.write(saved, notebook.file)
                notebook.page.reload()
