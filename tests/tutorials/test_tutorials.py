"""Each tutorial, on a real kernel."""

import re
import runpy
import tomllib
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from conftest import ROOT
from nbformat.v4 import new_code_cell

STORING = runpy.run_path(ROOT / "notebooks/store_outputs.py")
WRONG = tomllib.loads(Path(__file__).with_name("wrong_answers.toml").read_text(encoding="utf-8"))
each_tutorial = pytest.mark.parametrize("path", STORING["TUTORIALS"], ids=lambda path: path.stem)


def exercises_in(cells):
    """Each one's place, its name and the solution under it."""
    for at, cell in enumerate(cells):
        if found := re.match(r"%%exercise (\S+)", cell.source):
            yield at, found[1], re.search(r"```sql\n(.*?)```", cells[at + 1].source, re.S)[1]


def tables_and_charts(cells):
    """What the lessons quote. The wording of notes and warnings is free to change."""
    outputs = (
        each for cell in cells if "varies" not in cell.metadata.get("tags", ()) for each in cell.get("outputs", ())
    )
    bundles = [output.get("data", {}) for output in outputs]
    tables = [
        table for bundle in bundles for table in re.findall("<table>.*?</table>", bundle.get("text/html", ""), re.S)
    ]
    return tables, [bundle["text/plain"] for bundle in bundles if "image/svg+xml" in bundle]


def printed(cells):
    """What Python cells print. Of a cell that varies, only the lines in which pytest reports a failure."""
    for cell in cells:
        text = "".join(each.get("text", "") for each in cell.get("outputs", ()))
        yield re.findall("^E .*", text, re.M) if "varies" in cell.metadata.get("tags", ()) else text


def verdict(cell):
    return cell.outputs[-1].data["text/plain"]


@each_tutorial
def test_it_runs_as_stored_and_again_with_its_solutions_and_refuses_wrong_answers(folder, path):
    notebook = nbformat.read(path, as_version=4)
    stored, first, second = deepcopy(notebook.cells), notebook.cells, deepcopy(notebook.cells)
    exercises, mistakes = list(exercises_in(stored)), []
    for at, name, solution in exercises:
        second[at].source += f"\n{solution}"
        mistakes += [(new_code_cell(f"%%exercise {name}\n{answer}"), phrase) for answer, phrase in WRONG[name]]
    for cell in second:
        cell.id += "-again"
    notebook.cells = [*first, *second, *(cell for cell, _ in mistakes)]
    STORING["run"](notebook, str(folder))

    assert tables_and_charts(first) == tables_and_charts(stored)
    assert list(printed(first)) == list(printed(stored))
    lessons = slice(exercises[0][0])
    assert tables_and_charts(second[lessons]) == tables_and_charts(stored[lessons])
    for at, _, _ in exercises:
        assert verdict(first[at]).startswith("No answer yet.\nHint: ")
        assert verdict(second[at]).startswith("Correct.\n"), second[at].source
    for cell, phrase in mistakes:
        assert re.match(rf"Not yet\.\n.*{re.escape(phrase)}.*\nHint: ", verdict(cell), re.S), cell.source
    for cell in first:
        if "raises-exception" in cell.metadata.get("tags", ()):
            assert cell.outputs[-1].evalue.startswith("SemanticException")


@each_tutorial
def test_it_is_small_and_holds_nothing_that_github_strips(path):
    cells = nbformat.read(path, as_version=4).cells
    html = "".join(each.get("data", {}).get("text/html", "") for cell in cells for each in cell.get("outputs", ()))
    assert "<table>" in html
    assert not re.search("<(style|script|svg|img)", html)
    assert not re.search(r"/tmp/(?!hive\b)|/home/|/Users/|widget-view", path.read_text(encoding="utf-8"))
    assert path.stat().st_size < 120_000
    assert path.name in (ROOT / "docs/tutorials.md").read_text(encoding="utf-8")
