"""`hive-kernel tutorials`, and the two magics outside the tutorials."""

from xml.etree import ElementTree

import pytest
from conftest import ROOT
from kernels import running_kernel

from hive_kernel.cli import main


def test_copying_again_restores_what_is_missing_and_keeps_what_was_edited(folder, capsys):
    assert main(["tutorials", "a/b"]) == 0
    edited, deleted, *_ = sorted((folder / "a/b").iterdir())
    edited.write_text("mine")
    deleted.unlink()
    assert main(["tutorials", "a/b"]) == 0
    assert edited.read_text() == "mine"
    assert deleted.read_bytes() == (ROOT / "notebooks/hive_tutorials" / deleted.name).read_bytes()
    assert capsys.readouterr().out.count("differs from ours") == 1
    assert main(["tutorials", str(edited)]) == 1
    assert "Could not copy" in capsys.readouterr().err


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    with running_kernel("python3", tmp_path_factory.mktemp("magics")) as running:
        running.run("%load_ext hive_kernel.tutorials")
        yield running


def test_bars_are_in_proportion_and_names_stay_text(kernel):
    [output] = kernel.run("%%chart\nselect stack(3, '<b>&茶', 10, 'half', 5, 'none', cast(null as int))")
    picture = ElementTree.fromstring(output["data"]["image/svg+xml"])
    _, whole, half, _ = (int(box.get("width")) for box in picture.findall("{*}rect"))
    assert whole == 2 * half
    assert {"<b>&茶", "10", "NULL"} <= set(picture.itertext())


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("%%chart\nselect 'a', 'b'", "columns of numbers"),
        ("%%chart\nselect 'a', -1", "cannot be negative"),
        ("%%chart\nselect 'a', 1 where false", "this has 0"),
        ("%%chart\nset a=1", "column of names"),
        ("%%chart positions\nselect 'a', 1.5", "whole numbers"),
        ("%%chart times\nselect 1", "comment line"),
        ("%%chart pie\nselect 1", "not 'pie'"),
        ("%%exercise view-1\nselect 1", "Did you mean views-1?"),
    ],
)
def test_a_mistake_is_named_without_a_traceback(kernel, cell, message):
    kernel.start(cell)
    [line] = kernel.finish()["traceback"]
    assert message in line


def test_an_exercise_without_its_tables_or_its_body_says_what_to_do(kernel):
    assert "Run the first cells" in kernel.run("%%exercise views-1\nselect 1")[-1]["data"]["text/plain"]
    assert "No answer yet" in kernel.run("%%exercise views-1\n")[-1]["data"]["text/plain"]


def test_an_answer_is_completed_as_hiveql(kernel):
    kernel.send("complete_request", {"code": (code := "%%exercise views-1\nselect get_js"), "cursor_pos": len(code)})
    assert kernel.finish()["matches"][0].startswith("get_json_object")


def test_explaining_a_script_makes_no_sample_tables(kernel):
    assert "was not run" in kernel.run("%%hive --explain\ncreate sample tables")[-1]["data"]["text/plain"]
    assert kernel.run("%%hive\nshow tables")[0]["data"]["text/plain"].endswith("0 rows")
