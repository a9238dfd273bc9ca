"""The kernel and the magic, through a real kernel."""

import re
import shutil

import nbformat
import pytest
from conftest import ROOT
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook


def run(kernel, *cells):
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in cells])
    NotebookClient(notebook, kernel_name=kernel, allow_errors=True, timeout=60).execute()
    return [cell.outputs for cell in notebook.cells]


def plain(outputs):
    return [output.data["text/plain"] for output in outputs]


@pytest.mark.parametrize("name", ["quickstart-kernel.ipynb", "quickstart-magic.ipynb"])
def test_a_quick_start_runs_twice_and_shows_a_grid_and_a_diagram(folder, name):
    notebooks = shutil.copytree(
        ROOT / "notebooks", folder / "notebooks", ignore=shutil.ignore_patterns("hive-warehouse")
    )
    notebook, again = (nbformat.read(notebooks / name, as_version=4) for _ in range(2))
    notebook.cells += again.cells
    NotebookClient(notebook, timeout=60, resources={"metadata": {"path": notebooks}}).execute()
    outputs = [output for cell in again.cells for output in cell.get("outputs", ())]
    html = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert '<div class="hive-type">array&lt;string&gt;</div>' in html
    assert "<svg" in html
    assert "mode: mergepartial" in html


@pytest.mark.parametrize(("kernel", "header"), [("hive", ""), ("python3", "%%hive\n")])
def test_the_kernel_and_the_magic_show_the_same(kernel, header):
    cells = [
        "set hivevar:x=2; select ${x} a; select '{x} $x' b;",
        "  select 'one\n  two' = 'one\\n  two' c",
        "select 1 d;\nselect sqrp(16)",
        "-- only a comment",
        "select ${x} + 1 e",
    ]
    _, several, indented, failed, comment, later = run(kernel, "%load_ext hive_magics", *(header + c for c in cells))
    assert plain(several) == ["a\n2\n1 row", "b\n{x} $x\n1 row"]
    assert plain(indented) == ["c\ntrue\n1 row"]
    assert (failed[1].output_type, failed[1].ename) == ("error", "HiveError")
    assert failed[1].traceback == [
        "\x1b[1mSemanticException [Error 10011]: Invalid function sqrp. Did you mean sqrt?\x1b[0m",
        "  line 2: select sqrp(16)",
        "                 ^^^^",
    ]
    assert comment == []
    assert plain(later) == ["e\n3\n1 row"]


def test_the_line_magic_returns_its_result_and_python_cells_stay_ipythons():
    cells = ["r = %hive select 1, '$a'\nlist(r)", "%hive select 2 b;", "%%python\nprint('r' in globals())"]
    _, value, shown, subprocess = run("python3", "%load_ext hive_magics", *cells)
    assert subprocess[0].text.strip() == "False"
    assert plain(value) == ["[(1, '$a')]"]
    assert plain(shown) == ["b\n2\n1 row"]


def test_another_language_in_the_hive_kernel_is_sent_to_its_magic():
    cells = ["import pandas as pd", "n = 1", "!ls", "import table t from 'x'"]
    notes = [error.traceback for [error] in run("hive", *cells)]
    assert [re.findall(r"%%\w+", note[-1]) for note in notes] == [["%%python"], ["%%python"], ["%%sh"], []]


def test_the_kernel_takes_the_options_and_runs_python_in_its_own_namespace():
    quiet, value, query, failed, option, python_option, catalog = run(
        "hive",
        "%%hive -q df << create table t (n int); select 20 n",
        "%%python\nn = df['n'][0] + 1\nlist(hive_result), hive_session.execute('show tables').to_lines()",
        "select n + {{n}} s from df",
        "%%python\nimport asyncio; await asyncio.sleep(0)\n1 / 0",
        "%%hive --quite\nselect 1",
        "%%python --bg\n1",
        "%hive_catalog",
    )
    assert quiet == []
    assert plain(value) == ["([(20,)], ['t'])"]
    assert plain(query) == ["s\n41\n1 row"]
    [error] = failed
    assert error.ename == "ZeroDivisionError"
    assert "In[4], line 3" in (traceback := re.sub(r"\x1b\[[\d;]*m", "", "".join(error.traceback)))
    assert "hive_kernel" not in traceback
    assert option[0].traceback == ["\x1b[1mUsageError: There is no option --quite. Did you mean --quiet?\x1b[0m"]
    assert "takes no options" in python_option[0].evalue
    assert plain(catalog)[0].startswith("default  1 table\n  t  table")
