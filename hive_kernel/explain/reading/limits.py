"""How large a pasted plan may be."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.errors import HiveError
from hive_kernel.explain import structure
from hive_kernel.explain.tree import Line

_MOST_CHARACTERS, _MOST_LINES, _MOST_LEVELS = 20_000_000, 200_000, 200
_MOST_PARTS = 1000


def refusal(message: str) -> HiveError:
    return HiveError(message, kind="ParseException")


def check_depth(levels: int) -> None:
    if levels > _MOST_LEVELS:
        raise refusal(f"The plan nests more than {_MOST_LEVELS} levels deep.")


def check_length(text: str) -> None:
    if len(text) > _MOST_CHARACTERS:
        raise refusal(f"The plan has more than {_MOST_CHARACTERS:,} characters.")
    _check_lines(text.count("\n"))


def check_tree(sections: Sequence[Line]) -> None:
    """A line that has several parents counts under each."""
    level, depth, count = sections, 0, 0
    while level:
        check_depth(depth := depth + 1)
        _check_lines(count := count + sum(len(line.children) for line in level))
        level = [child for line in level for child in line.children]
    stages = structure.stages(sections)
    check_parts(len(stages))
    for stage in stages:
        check_parts(sum(len(vertex.roots) for vertex in stage.vertices))


def check_parts(count: int) -> None:
    if count > _MOST_PARTS:
        raise refusal(f"The plan has more than {_MOST_PARTS:,} stages, inputs to a stage, or branches of a tree.")


def _check_lines(count: int) -> None:
    if count > _MOST_LINES:
        raise refusal(f"The plan has more than {_MOST_LINES:,} lines.")
