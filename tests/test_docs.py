import re
import runpy

from conftest import ROOT

from hive_kernel.notebook.editing.effects import EFFECTS


def test_the_api_example_runs():
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.S)[1]
    namespace = {}
    exec(example, namespace)
    assert namespace["result"].to_lines() == ["3"]


def test_the_examples_of_use_from_python_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.S)
    assert len(examples) == 3
    for example in examples:
        exec(example, {})


def test_the_manual_lists_each_setting_with_its_default_and_the_sentence_that_help_shows(hive):
    manual = (ROOT / "docs/usage.md").read_text(encoding="utf-8").partition("## Settings")[2]
    rows = re.findall(r"^\| `([\w.]+)`[^|]* \| `(?:…\.)?(.*?)` \| (.*) \|$", manual, re.M)
    defaults = dict(line.split("=") for line in hive.execute("set").to_lines())
    assert {name: effect for name, _, effect in rows} == EFFECTS
    assert EFFECTS.keys() == defaults.keys()
    assert [name for name, default, _ in rows if default not in (defaults[name], defaults[name].split(".")[-1])] == []


def test_the_function_reference_is_what_the_records_say(hive):
    page = runpy.run_path(ROOT / "docs/make_functions.py")["page"]
    assert (ROOT / "docs/functions.md").read_text(encoding="utf-8") == page(hive)
