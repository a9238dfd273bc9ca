"""Two plans' texts in rows, with each line beside its counterpart."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from hive_kernel.explain.comparison.differences import Differences, Mark
from hive_kernel.explain.comparison.parts import neutral
from hive_kernel.explain.tree import DEPENDENCIES, STAGE_PLANS, Line


class Cell(NamedTuple):
    margin: int
    text: str
    mark: Mark | None
    is_title: bool  # of a stage or an operator
    place: Hashable


def side_by_side(
    first: Sequence[Line], second: Sequence[Line], differences: Differences
) -> Iterator[tuple[Cell | None, Cell | None]]:
    ours, theirs = (list(_cells(sections, differences)) for sections in (first, second))
    matcher = SequenceMatcher(None, [cell.place for cell in ours], [cell.place for cell in theirs], autojunk=False)
    for _, start, end, other_start, other_end in matcher.get_opcodes():
        yield from zip_longest(ours[start:end], theirs[other_start:other_end])


def _cells(sections: Sequence[Line], differences: Differences) -> Iterator[Cell]:
    """The lines that name a stage go with its work."""
    stages = [stage for section in sections if section.text.strip() == STAGE_PLANS for stage in section.children]
    works = {stage.value: stage.children[0] for stage in stages if stage.children}
    titles = {"Stage", *(node.name for side in differences.nodes for node in side)}

    def visit(line: Line, margin: int, owner: Hashable, stands_for: Line | None = None) -> Iterator[Cell]:
        known = id(stands_for or line)
        mark = differences.marks.get(known)
        owner = differences.places.get(known, known if mark == "only" else owner)
        place = owner, "" if known in differences.places and not stands_for else neutral(line.name)
        yield Cell(margin, line.text, mark, line.name in titles, place)
        for child in line.children:
            named = child.text.partition(" ")[0] if line.text.strip() == DEPENDENCIES else child.value
            yield from visit(child, margin + line.indent, owner, works.get(named) if owner is None else None)

    for section in sections:
        yield from visit(section, 0, None)
