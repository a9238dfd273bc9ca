import polars as pl
from playwright.sync_api import expect

LARGE = """select id, if(id = 777777, 9007199254740993, id % 1000) amount,
array('北京', 'NULL', '', null)[id % 4] city, named_struct('n', 9007199254740993, 'tags', array('<img src=x>')) item
from (select posexplode(split(space(999999), ' ')) as (id, blank)) t"""
WIDE = "select " + ", ".join(f"{n} c{n}" for n in range(1000))

# Holds back what the page sends to the kernel, and notes it.
HOLD = """() => {
  const send = WebSocket.prototype.send;
  window.held = [];
  WebSocket.prototype.send = function (data) { held.push(() => send.call(this, data)) };
  window.release = () => { WebSocket.prototype.send = send; held.forEach((each) => each()) };
}"""


def first_row(grid):
    return grid.locator("tbody [aria-rowindex]").first.get_by_role("gridcell")


def press(grid, name):
    grid.get_by_role("button", name=name, exact=True).click()


def test_a_million_rows_are_sorted_filtered_charted_and_exported_in_the_kernel(lab):
    with lab.notebook("hive", LARGE) as notebook:
        page, grid = notebook.page, notebook.run(0).locator(".hive-live")
        expect(grid.get_by_text("1,000,000 rows")).to_be_visible()
        amount = grid.get_by_role("columnheader", name="amount bigint")

        # The second click overtakes the first, whose answer must never show.
        page.evaluate(HOLD)
        amount.evaluate("""(head) => {
          window.orders = new Set();
          new MutationObserver(() => orders.add(head.ariaSort)).observe(head, { attributeFilter: ["aria-sort"] });
        }""")
        amount.click()
        amount.click()
        page.evaluate("release()")
        expect(first_row(grid).nth(0)).to_have_text("777777")
        expect(first_row(grid).nth(1)).to_have_text("9007199254740993")
        assert page.evaluate("[...orders]") == ["descending"]

        press(grid, "Last page")
        expect(grid.get_by_label("Page", exact=True)).to_have_value("100000")
        expect(first_row(grid).nth(1)).to_have_text("0")

        press(grid, "Filter")
        grid.get_by_role("textbox", name="Filter id").fill("> many")
        expect(grid.get_by_role("alert").filter(has_text="'many' is not a number")).to_be_visible()
        expect(grid.get_by_role("textbox", name="Filter id")).to_have_attribute("aria-invalid", "true")
        grid.get_by_role("textbox", name="Filter id").fill("1..2000")
        expect(grid.get_by_text("2,000 of 1,000,000 rows")).to_be_visible()

        # Pinyin that is still being composed is no filter, and outlasts a new page.
        grid.get_by_role("textbox", name="Filter city").focus()
        keyboard = page.context.new_cdp_session(page)
        keyboard.send("Input.imeSetComposition", {"text": "bei", "selectionStart": 3, "selectionEnd": 3})
        page.wait_for_timeout(600)
        grid.get_by_role("button", name="Next page").dispatch_event("click")
        expect(grid.get_by_label("Page", exact=True)).to_have_value("2")
        expect(grid.get_by_text("2,000 of 1,000,000 rows")).to_be_visible()
        keyboard.send("Input.insertText", {"text": "北"})
        expect(grid.get_by_role("button", name="Remove the filter city contains '北'")).to_be_visible()
        expect(grid.get_by_text("500 of 1,000,000 rows")).to_be_visible()

        press(grid, "Summary")
        expect(grid.get_by_label("Summary of id")).to_contain_text("min4max2000mean1002")
        press(grid, "Chart")
        chart = grid.get_by_role("figure", name="Chart")
        expect(chart.get_by_role("listitem")).to_have_text("北京249000")
        press(chart, "Line")
        chart.get_by_role("img", name="amount by id").press("End")
        expect(chart.get_by_role("tooltip")).to_have_text("id: 2000 amount: 0")

        grid.get_by_label("Summary of id").get_by_role("button", name="4..96: 24 rows").click()
        expect(grid.get_by_role("textbox", name="Filter id")).to_have_value("4..96")
        press(chart, "Scatter")
        expect(chart).to_contain_text("24 rows, each drawn as it is.")

        for kind, read in (("CSV", pl.read_csv), ("Parquet", pl.read_parquet)):
            with page.expect_download() as download:
                press(grid, f"Export {kind}")
            assert read(download.value.path())["id", "city"].rows() == [(n, "北京") for n in range(96, 0, -4)]

        notebook.command("docmanager:save")
        assert notebook.file.stat().st_size < 150_000


def test_the_keyboard_reaches_every_cell(lab):
    with lab.notebook("hive", LARGE.replace("999999", "199"), WIDE) as notebook:
        page, grid = notebook.page, notebook.run(0).locator(".hive-live")
        page.context.grant_permissions(["clipboard-read"])
        focused = grid.locator(":focus")

        def keys(*names):
            for name in names:
                page.keyboard.press(name)

        grid.get_by_role("columnheader", name="id int").focus()
        keys("Enter", "Enter")
        expect(first_row(grid).first).to_have_text("199")
        keys(*["ArrowDown"] * 11)
        expect(focused).to_have_text("189")
        keys("Control+End")
        expect(focused).to_have_text("0")

        keys("Shift+ArrowUp", "Shift+ArrowUp", "Shift+ArrowUp", "Shift+ArrowRight", "Shift+ArrowRight", "Control+c")
        expect(grid.get_by_text("Copied")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()") == "3\t3\tNULL\n2\t2\t\n1\t1\tNULL\n0\t0\t北京"
        selected = grid.get_by_role("gridcell", selected=True)
        tags = selected.evaluate_all("(cells) => cells.map((cell) => cell.firstElementChild?.tagName)")
        assert tags[2::3] == ["I", None, "Q", None]  # NULL, '', 'NULL' and other text

        keys("End", "Enter")
        value = grid.get_by_role("region", name="Value")
        expect(value).to_be_visible()
        assert focused.inner_text() == '{\n  "n": 9007199254740993,\n  "tags": [\n    "<img src=x>"\n  ]\n}'
        keys("Escape")
        expect(value).to_be_hidden()
        keys("Home", "/")
        page.keyboard.type("< 0")
        expect(grid.get_by_text("No row passes the filters.")).to_be_visible()
        expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)  # no key was taken for a command

        # The notebook's own keys still work.
        page.evaluate(
            "() => { window.done = []; jupyterapp.commands.commandExecuted.connect((_, it) => done.push(it.id)) }"
        )
        keys("Control+z", "Control+s", "Escape")
        expect(notebook.cell(0)).to_be_focused()
        grid.get_by_role("columnheader", name="id int").focus()
        keys("a", "Control+a", "Control+Shift+ArrowDown", "Shift+Enter")
        page.wait_for_function("done.length > 1")
        assert page.evaluate("done")[:2] == ["docmanager:save", "notebook:run-cell-and-select-next"]
        expect(grid.get_by_text("200 rows", exact=True)).to_be_visible()

        wide = notebook.run(1).locator(".hive-live")
        press(wide, "Next columns")
        expect(wide.get_by_text("Columns 41–80 of 1,000")).to_be_visible()
        expect(first_row(wide).first).to_have_text("40")
        wide.get_by_label("Find columns").fill("C999")
        expect(first_row(wide)).to_have_text(["999"])
