"""Prints functions.md from the functions' records: `python docs/make_functions.py > docs/functions.md`."""

from __future__ import annotations

import re
from tempfile import TemporaryDirectory

from hive_kernel import Session
from hive_kernel.functions import FUNCTIONS
from hive_kernel.functions.registry import Function

SECTIONS = {
    "Operators": "arithmetic comparisons",
    "Conditionals": "conditionals",
    "Mathematics": "mathematics rounding trigonometry bases",
    "Strings": "strings searching like patterns words printf number_patterns masks encodings",
    "Dates and times": "date_arithmetic date_parts date_texts intervals time_zones truncation",
    "Arrays, maps, structs and unions": "collections arrays unions",
    "JSON, URLs and XML": "json urls xpath",
    "Hashes and encryption": "digests murmur",
    "Aggregates": "basic moments percentiles ngrams",
    "Windows": "windows",
    "Table functions": "table_functions",
    "The session and Java": "environment reflection",
}
INTRODUCTION = """# Functions

`SHOW FUNCTIONS` lists these, and `DESCRIBE FUNCTION EXTENDED name` shows one. Every aggregate also works before `OVER`.
Each example follows `SELECT`, and is shown with its answer and that answer's type.

This page is made by `python docs/make_functions.py > docs/functions.md`.
"""


def page(hive: Session) -> str:
    section_of = {family: title for title, families in SECTIONS.items() for family in families.split()}
    rows: dict[str, list[str]] = {title: [] for title in SECTIONS}
    without_synonyms = {function.bind: function for function in reversed(FUNCTIONS.values())}
    for function in sorted(without_synonyms.values(), key=lambda each: each.name):
        title = "Table functions" if function.kind == "table" else section_of[function.family]
        rows[title].append(_row(hive, function))
    header = "| Function | Meaning | Example |\n|---|---|---|\n"
    return INTRODUCTION + "".join(f"\n## {title}\n\n{header}{''.join(own)}" for title, own in rows.items())


def _row(hive: Session, function: Function) -> str:
    assert function.example
    example, printed = function.example
    types = ", ".join(column_type for _, column_type in hive.execute(f"select {example}").schema)
    synonyms = f" Also {', '.join(map(_code, function.names[1:]))}." if function.names[1:] else ""
    since = f" **Since Hive {function.since}.**" if function.since else ""
    meaning = re.sub(r"[\\|*<\[]", r"\\\g<0>", function.help) + synonyms + since
    return f"| {_code(function.usage)} | {meaning} | {_code(example)} → {_code(printed)} ({_code(types)}) |\n"


def _code(text: str) -> str:
    return "`{}`".format(text.replace("|", r"\|").replace("\t", "  "))


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Session(warehouse=folder) as session:
        print(page(session), end="")
