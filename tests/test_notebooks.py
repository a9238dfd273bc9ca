"""The kernel and the magic, through a real kernel."""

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
    for _ in range(2):
        notebook = nbformat.read(notebooks / name, as_version=4)
        NotebookClient(notebook, timeout=60, resources={"metadata": {"path": notebooks}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    html = "".join(output.data.get("text/html", "") for output in outputs)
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
        "\x1b[31mSemanticException [Error 10011]: Invalid function sqrp. Did you mean sqrt?\x1b[0m",
        "  line 2: select sqrp(16)",
        "                 ^^^^",
    ]
    assert comment == []
    assert plain(later) == ["e\n3\n1 row"]


def test_the_line_magic_returns_its_result():
    *_, value, shown = run("python3", "%load_ext hive_magics", "r = %hive select 1, '$a'\nlist(r)", "%hive select 2 b;")
    assert plain(value) == ["[(1, '$a')]"]
    assert plain(shown) == ["b\n2\n1 row"]
