"""The manual's examples, as a reader would paste them, and its links. CONTRIBUTING.md has the conventions."""

import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import nbformat
import pytest
from conftest import ROOT
from kernels import running_kernel

from hive_kernel.notebook.editing.effects import EFFECTS
from hive_kernel.testing import Hive

CONTRIBUTING, MAGIC = ROOT / "CONTRIBUTING.md", ROOT / "docs/magic.md"
PAGES = [ROOT / "README.md", CONTRIBUTING, *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
BLOCK = re.compile(
    r"(?:(?P<skip><!-- not run: [^\n]+ -->)\n+|`(?P<file>[\w/]+\.\w+)`:\n\n)?"
    r"^```(?P<language>\w*)\n(?P<code>.*?)^```$(?:\n\n```text\n(?P<output>.*?)^```$)?",
    re.M | re.S,
)


class Example(NamedTuple):
    skip: str | None
    file: str | None
    language: str
    code: str
    output: str | None


def blocks_of(page):
    return [Example(**found.groupdict()) for found in BLOCK.finditer(page.read_text(encoding="utf-8"))]


def examples_of(page):
    return [each for each in blocks_of(page) if not each.skip and (each.file or each.language in ("sql", "python"))]


def write(example):
    path = Path(example.file)
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    if example.language == "diff":
        for hunk in example.code.split("@@\n"):
            old, new = (re.sub(rf"(?m)^(?:[{other}].*\n|.)", "", hunk) for other in "+-")
            assert text.count(old) == 1, old
            text = text.replace(old, new)
    else:
        text += example.code
    path.write_text(text, encoding="utf-8")


def run_tests_in(file, tmp_path_factory):
    tests = [each for name, each in runpy.run_path(file).items() if name.startswith("test_")]
    assert tests
    for test in tests:
        with Hive(tmp_path_factory.mktemp("warehouse")) as hive:
            test(hive)


@pytest.mark.parametrize(
    "page", [each for each in PAGES if each not in (CONTRIBUTING, MAGIC) and examples_of(each)], ids=lambda p: p.stem
)
def test_a_pages_examples_run_and_print_what_it_shows(hive, page, tmp_path_factory):
    variables = {}
    for example in examples_of(page):
        if example.file:
            write(example)
            if example.file.startswith("test_"):
                run_tests_in(example.file, tmp_path_factory)
        elif example.language == "python":
            assert not example.output, "Python shows its answers in asserts."
            exec(example.code, variables)
        else:
            result = hive.execute(example.code)
            if example.output and result.schema:
                assert "\n".join(result.to_lines()).strip() == example.output.strip()
            elif example.output:  # a page may wrap a warning
                assert " ".join(result.warnings).split() == example.output.split()


def test_the_magics_examples_run_in_a_kernel(folder):
    with running_kernel("hive", folder) as kernel:
        for example in examples_of(MAGIC):
            is_bare_python = example.language == "python" and not example.code.startswith("%")
            outputs = kernel.run("%%python\n" * is_bare_python + example.code, allow_stdin=False)
            if example.output:
                assert outputs[-1]["data"]["text/plain"] == example.output.strip()


def test_what_contributing_adds_works_in_a_copy_of_the_package(folder):
    shutil.copytree(ROOT / "hive_kernel", folder / "hive_kernel")
    examples = examples_of(CONTRIBUTING)
    for example in examples:
        if example.file:
            write(example)
    scripts = [each for each in examples if not each.file]
    command = [sys.executable, "-m", "hive_kernel", "-S", "-e", "".join(each.code for each in scripts)]
    finished = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert finished.returncode == 0, finished.stderr
    assert finished.stdout.replace("\n\n", "\n") == "".join(each.output for each in scripts)


def test_few_blocks_escape_being_run():
    blocks = [each for page in PAGES for each in blocks_of(page)]
    assert len([each for each in blocks if each.skip]) <= 3
    assert {each.language for each in blocks if not each.file} <= {"sql", "python", "sh", "text", "toml"}


def prose_of(path):
    if path.suffix == ".ipynb":
        return "\n".join(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown")
    return FENCE.sub("", path.read_text(encoding="utf-8"))


def links_of(path):
    """The file and the anchor of each relative one."""
    for link in re.findall(r"\]\(([^\s)]+)\)", re.sub("`[^`\n]*`", "", prose_of(path))):
        if not re.match(r"\w+:", link):
            name, _, anchor = unquote(link).partition("#")
            yield (path.parent / name).resolve() if name else path, anchor


def anchors_of(path):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(path), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_each_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{path.name}: {target.name}#{anchor}"
        for path in [*PAGES, *ROOT.glob("notebooks/**/[!.]*.ipynb")]
        if ".ipynb_checkpoints" not in path.parts
        for target, anchor in links_of(path)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_leads_to_each_page():
    assert set(PAGES[1:]) <= {target for target, _ in links_of(ROOT / "README.md")}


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
