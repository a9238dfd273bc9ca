"""A comparison: the verdict and the figures, then both plans' texts side by side with their differences marked."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Mapping
from html import escape

from hive_kernel.display import markup
from hive_kernel.display.part import Json, Part, Question
from hive_kernel.display.plans.diagram import Diagram
from hive_kernel.display.plans.live import LivePlan
from hive_kernel.explain.boxes import Flag
from hive_kernel.explain.comparison import Comparison
from hive_kernel.explain.comparison.alignment import Cell, side_by_side
from hive_kernel.explain.comparison.differences import SIDES
from hive_kernel.explain.meaning.wording import clipped

_TONES = {True: "hive-same", False: "hive-different", None: "hive-unsure"}
_SIGNS = {"only": "+", "changed": "≠", "estimate": "~"}
_MEANINGS = {"only": "only on this side", "changed": "differs", "estimate": "another estimate"}
_TWO_COLUMNS = 'style="display:grid;grid-template-columns:1fr 1fr"'  # an untrusted notebook drops style sheets
_CHANGES = {"comes after": "input", "runs in": "stage", "outputColumnNames": "columns", "value expressions": "values"}


def comparison_bundle(comparison: Comparison) -> dict[str, str]:
    return {"text/html": markup.output(comparison_html(comparison)), "text/plain": str(comparison)}


def comparison_html(comparison: Comparison) -> str:
    drawn = (diagram.to_image(diagram.collapsed_at_first) for diagram in _diagrams(comparison))
    pair = "".join(f"<div>{head}{svg}</div>" for head, svg in zip(_heads(comparison), drawn, strict=True))
    return f'{_findings(comparison)}<div class="hive-pair" {_TWO_COLUMNS}>{pair}</div>{_texts(comparison)}'


class LiveComparison(Part):
    script = "comparison.js"

    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._diagrams = comparison, _diagrams(comparison)
        self._sides = [LivePlan(diagram) for diagram in self._diagrams]

    def state(self) -> Json:
        places = self._comparison._differences.places
        return {
            "findings": _findings(self._comparison),
            "heads": _heads(self._comparison),
            "sides": [side.state() for side in self._sides],
            "places": [[str(places.get(id(line), "")) for line in diagram.lines] for diagram in self._diagrams],
            "texts": _texts(self._comparison),
        }

    def questions(self) -> Mapping[str, Question]:
        return {f"{at} {name}": each for at, side in enumerate(self._sides) for name, each in side.questions().items()}


def _diagrams(comparison: Comparison) -> list[Diagram]:
    marks, changes = comparison._differences.marks, comparison._differences.changes
    flags = {line: Flag(f"+ {_MEANINGS[mark]}", mark) for line, mark in marks.items() if mark == "only"}
    for line, names in changes.items():
        words = ", ".join(dict.fromkeys(_CHANGES.get(name, name) for name in names))
        flags[line] = Flag(f"≠ {textwrap.shorten(words, 34, placeholder=' …')}", "changed")
    return [Diagram(plan, flags) for plan in comparison.plans]


def _heads(comparison: Comparison) -> list[str]:
    titles = comparison._titles or ["", ""]
    return [
        f'<div class="hive-side"><b>{side.capitalize()}</b> {escape(title)}</div>'
        for side, title in zip(SIDES, titles, strict=True)
    ]


def _findings(comparison: Comparison) -> str:
    rows = comparison._rows
    verdicts = [(comparison._plan_verdict(), comparison.same_plan), (rows.verdict, rows.are_same)]
    heads = _row(["", *map(str.capitalize, SIDES)], "th")
    parts = [
        *(f'<div class="hive-verdict {_TONES[same]}">{escape(text)}</div>' for text, same in verdicts if text),
        *map(markup.note, rows.notes),
        f'<table class="hive-figures">{heads}{"".join(map(_row, comparison._figures()))}</table>',
        *(_list(title, lines, lines is not comparison.differences) for title, lines in comparison._lists()),
    ]
    return f'{markup.style("comparison.css")}<div class="hive-comparison hive-findings">{"".join(parts)}</div>'


def _row(texts: Iterable[str], tag: str = "td") -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in texts)}</tr>"


def _list(title: str, lines: Iterable[str], are_rows: bool) -> str:
    if are_rows:
        body = "".join(_row(map(clipped, line.split("\t")), "td" if at else "th") for at, line in enumerate(lines))
    else:
        body = "".join(_row([line]) for line in lines)
    table = f'<table class="hive-list">{body}</table>'
    return f"<details{' open' * are_rows}><summary>{escape(title)}</summary>{table}</details>"


def _texts(comparison: Comparison) -> str:
    first, second = comparison.plans
    rows = side_by_side(first._sections, second._sections, comparison._differences)
    marks = set(comparison._differences.marks.values())
    key = "".join(
        f'<span class="hive-{mark}">{_SIGNS[mark]} {text}</span>' for mark, text in _MEANINGS.items() if mark in marks
    )
    cells = "".join(_cell(cell) for row in rows for cell in row)
    sides = f'<div class="hive-sides" {_TWO_COLUMNS}>{"".join(_heads(comparison))}{cells}</div>'
    return f'<details class="hive-comparison"><summary>Hive&#x27;s text of both {key}</summary>{sides}</details>'


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return "<div></div>"
    mark = f' class="hive-{cell.mark}" data-sign="{_SIGNS[cell.mark]}"' if cell.mark else ""
    text = f"<b>{escape(cell.text)}</b>" if cell.is_title else escape(cell.text)
    return f'<div{mark} style="--margin:{cell.margin}">{text}</div>'
