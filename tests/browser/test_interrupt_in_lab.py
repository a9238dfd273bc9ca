import json

import pytest
from playwright.sync_api import expect

NUMBERS = "create table n as select pos id from (select posexplode(split(space(19999), ' ')) as (pos, x)) made"
ENDLESS = "select sum(a.id * b.id % (c.id + 1)) `<b>总和</b>` from n a cross join n b cross join n c"


@pytest.mark.parametrize(("kernel", "header"), [("hive", ""), ("python3", "%%hive\n")])
def test_a_long_query_shows_progress_until_it_is_interrupted(lab, kernel, header):
    cells = "%load_ext hive_magics", f"{header}{NUMBERS};\n{ENDLESS}", f"{header}select count(*) * 3 from n"
    with lab.notebook(kernel, *cells) as notebook:
        if header:
            notebook.run(0)
        output = notebook.start(1)
        progress = output.locator(".hive-progress")
        expect(progress).to_contain_text("line 2: select sum(a.id * b.id % (c.id + 1)) `<b>总和</b>`")
        expect(progress).not_to_have_text(progress.text_content())
        notebook.page.get_by_role("button", name="Interrupt the kernel").click()
        expect(output).to_contain_text("changed no table. Earlier statements stay done.")
        expect(output).to_contain_text("Wrote 20,000 rows")
        expect(output).not_to_contain_text("Traceback")
        expect(progress).to_have_count(0)
        expect(notebook.run(2)).to_contain_text("60000")
        notebook.command("docmanager:save")
        saved = json.dumps(json.loads(notebook.file.read_text())["cells"][1]["outputs"])
        assert ("Interrupted" in saved, "hive-progress" in saved) == (True, False)
