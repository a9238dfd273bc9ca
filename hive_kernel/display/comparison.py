"""A comparison: the verdict and the figures, then both plans' texts side by side with their differences marked."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from hive_kernel.display import assets, markup
from hive_kernel.explain.comparison import Comparison
from hive_kernel.explain.comparison.alignment import Cell, side_by_side
from hive_kernel.explain.comparison.differences import SIDES
from hive_kernel.explain.meaning.wording import clipped

_TONES = {True: "hive-same", False: "hive-different", None: "hive-unsure"}
_SIGNS = {"only": "+", "changed": "≠", "estimate": "~"}
_MEANINGS = {"only": "only on this side", "changed": "differs", "estimate": "another estimate"}


def comparison_bundle(comparison: Comparison) -> dict[str, str]:
    return {"text/html": markup.output(comparison_html(comparison)), "text/plain": str(comparison)}


def comparison_html(comparison: Comparison) -> str:
    rows = comparison._rows
    verdicts = [(comparison._plan_verdict(), comparison.same_plan), (rows.verdict, rows.are_same)]
    heads = _row(["", *map(str.capitalize, SIDES)], "th")
    parts = [
        *(f'<div class="hive-verdict {_TONES[same]}">{escape(text)}</div>' for text, same in verdicts if text),
        *map(markup.note, rows.notes),
        f'<table class="hive-figures">{heads}{"".join(map(_row, comparison._figures()))}</table>',
        *(_list(title, lines, lines is not comparison.differences) for title, lines in comparison._lists()),
        _texts(comparison),
    ]
    return f'<style>{assets.style("comparison.css")}</style><div class="hive-comparison">{"".join(parts)}</div>'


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
    titles = [run.title for run in comparison._runs] or ["", ""]
    heads = "".join(
        f'<div class="hive-side"><b>{side.capitalize()}</b> {escape(title)}</div>'
        for side, title in zip(SIDES, titles, strict=True)
    )
    rows = side_by_side(first._sections, second._sections, comparison._differences)
    marks = set(comparison._differences.marks.values())
    key = "".join(
        f'<span class="hive-{mark}">{_SIGNS[mark]} {text}</span>' for mark, text in _MEANINGS.items() if mark in marks
    )
    cells = "".join(_cell(cell) for row in rows for cell in row)
    return f'<details open><summary>Both plans {key}</summary><div class="hive-sides">{heads}{cells}</div></details>'


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return "<div></div>"
    mark = f' class="hive-{cell.mark}" data-sign="{_SIGNS[cell.mark]}"' if cell.mark else ""
    text = f"<b>{escape(cell.text)}</b>" if cell.is_title else escape(cell.text)
    return f'<div{mark} style="--margin:{cell.margin}">{text}</div>'
