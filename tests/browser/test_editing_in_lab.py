import pytest
from playwright.sync_api import expect

TABLE = "create table people (id int, `姓名` string comment '名字', addr struct<city:string, zip:int>)"
QUERY = 'explain select "a\\"--", `from` from t lateral view explode(x) v -- why'
# Each piece of a cell that has the theme's colour for this kind of token.
COLOURED = """(cell, kind) => {
  const sample = cell.appendChild(document.createElement("i"));
  sample.style.color = `var(--jp-mirror-editor-${kind}-color)`;
  const colour = getComputedStyle(sample).color;
  sample.remove();
  const spans = [...cell.querySelectorAll(".cm-line span")];
  return spans.filter((span) => getComputedStyle(span).color === colour).map((span) => span.textContent);
}"""


@pytest.mark.parametrize(("kernel", "hive", "python"), [("hive", "", "%%python\n"), ("python3", "%%hive\n", "")])
def test_a_column_is_completed_and_explained_and_each_cell_has_its_language(lab, kernel, hive, python):
    with lab.notebook(kernel, "%load_ext hive_magics", hive + TABLE, hive + QUERY, "", "") as notebook:
        page, keyboard = notebook.page, notebook.page.keyboard
        notebook.run(0)
        notebook.run(1)
        keywords = ["explain", "select", "from", "lateral", "view"]
        assert notebook.cell(2).evaluate(COLOURED, "keyword") == keywords
        assert notebook.cell(2).evaluate(COLOURED, "string") == ['"a', '--"']
        assert notebook.cell(2).evaluate(COLOURED, "comment") == ["-- why"]

        editor = notebook.cell(3).locator(".cm-content")
        editor.click()
        keyboard.type(f"{hive}select *\nfrom people p\nwhere p.")
        keyboard.press("Tab")
        expect(page.locator(".jp-Completer-match").first).to_have_text("id")
        expect(page.locator(".jp-Completer-typeExtended").nth(1)).to_have_text("string")
        keyboard.press("ArrowDown")
        keyboard.press("Enter")
        expect(editor).to_contain_text("where p.`姓名`")
        keyboard.press("Shift+Tab")
        expect(page.locator(".jp-Tooltip")).to_contain_text("名字")
        keyboard.press("Escape")
        assert notebook.cell(3).evaluate(COLOURED, "keyword") == ["select", "from", "where"]

        notebook.cell(4).locator(".cm-content").click()
        keyboard.type(f"{python}select = lambda: 1 # why")
        assert notebook.cell(4).evaluate(COLOURED, "keyword") == ["lambda"]
        assert notebook.cell(4).evaluate(COLOURED, "comment") == ["# why"]
