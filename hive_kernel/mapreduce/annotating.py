"""What the forms that add lines to a plan share: finding lines, and putting new ones in Hive's order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hive_kernel.explain.structure import operators_under
from hive_kernel.explain.tree import STAGE_PLANS, Line
from hive_kernel.mapreduce import operator_text as text
from hive_kernel.mapreduce.graph import Stage


def stage_works(sections: Sequence[Line]) -> list[tuple[Stage, Line]]:
    """Each stage, with the line beneath its title, such as Map Reduce."""
    lines = [line for section in sections if section.text == STAGE_PLANS for line in section.children]
    return [(line.subject, work) for line in lines if isinstance(line.subject, Stage) for work in line.children]


def operator_lines(parent: Line | None) -> Iterator[tuple[Line, Line]]:
    """Each operator beneath an operator or the title of a tree, after the line that it stands under."""
    if parent:
        for line in operators_under(parent):
            yield parent, line
            yield from operator_lines(line)


def put(line: Line, attributes: text.Attributes, *before: str) -> None:
    """Add attributes before the first of those named, or else after the last that the line has."""
    ends = [at for at, child in enumerate(line.children) if child.name in before or ":" not in child.text]
    at = min(ends, default=len(line.children))
    line.children[at:at] = text.line("", attributes).children


def java(flag: object) -> str:
    return str(bool(flag)).lower()
