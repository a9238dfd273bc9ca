"""Sorting the conditions of a FROM clause into keys and filters, and merging the joins that share their keys.

Here a column is named for the position of its source, as in `2.region`, until `joins` builds the operators.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hive_kernel.errors import Span
from hive_kernel.operators.expressions import Expression, column_names, is_call
from hive_kernel.operators.nodes import Matches
from hive_kernel.syntax.nodes import JoinKind


def placed_name(source: int, column: str) -> str:
    return f"{source}.{column}"


def sources_of(*expressions: Expression) -> set[int]:
    return {int(name.partition(".")[0]) for name in column_names(*expressions)}


class Key(NamedTuple):
    left: Expression
    right: Expression
    null_safe: bool


@dataclass
class Link:
    """One JOIN: how source `right` joins the sources before it."""

    kind: JoinKind
    right: int
    span: Span
    keys: list[Key] = field(default_factory=list)
    # Conditions on one side. They filter that side beforehand, unless the join keeps its rows.
    on_left: list[Expression] = field(default_factory=list)
    on_right: list[Expression] = field(default_factory=list)
    on_both: list[Expression] = field(default_factory=list)
    left_input: int = 0  # within a merged join, the input whose keys it matches
    matches: Matches = "all"
    warning: str | None = None
    is_not_in: bool = False

    def add(self, condition: Expression) -> None:
        sources = sources_of(condition)
        if key := self.as_key(condition):
            self.keys.append(key)
        elif sources <= {self.right}:
            self.on_right.append(condition)
        else:
            (self.on_both if self.right in sources else self.on_left).append(condition)

    def as_key(self, condition: Expression) -> Key | None:
        if is_call(condition, "=", "<=>"):
            for left, right in (condition.arguments, condition.arguments[::-1]):
                if sources_of(right) == {self.right} and max(sources_of(left), default=self.right) < self.right:
                    return Key(left, right, is_call(condition, "<=>"))
        return None


def adopt_as_key(links: Sequence[Link], condition: Expression) -> bool:
    """Make an equality a key of the inner join that first has both its sides, if only inner joins follow that one."""
    for link in reversed(links):
        if link.kind != JoinKind.INNER or not condition.is_deterministic:
            break
        if key := link.as_key(condition):
            link.keys += [key] * (key not in link.keys)
            return True
    return False


def merged(links: Sequence[Link]) -> list[list[Link]]:
    """Joins on the same keys share a shuffle. One may move up past others of its kind to do so."""
    groups: list[list[Link]] = []
    waiting = list(links)
    while waiting:
        group, passed = [waiting.pop(0)], list[Link]()
        for link in list(waiting):
            if passed and not (link.kind == passed[0].kind and link.kind in (JoinKind.INNER, JoinKind.LEFT)):
                break
            used = sources_of(*link.on_left, *link.on_both)
            if not used & {other.right for other in passed} and _try_to_merge(group, link):
                waiting.remove(link)
            else:
                passed.append(link)
        groups.append(group)
    return groups


def _try_to_merge(group: list[Link], link: Link) -> bool:
    first = group[0]
    members = [*group, link]
    has_outer = any(member.kind != JoinKind.INNER for member in members)
    if has_outer and (any(member.on_both for member in members) or len(sources_of(*link.on_left)) > 1):
        return False
    if has_outer and link.on_left and sources_of(*link.on_left) != sources_of(*(key.left for key in link.keys)):
        return False
    if has_outer and ((link.on_left and not link.kind.keeps_left) or not link.keys):
        return False
    inputs = [[key.left for key in first.keys], *([key.right for key in member.keys] for member in group)]
    by_left = {key.left: key for key in link.keys}
    for position, keys in enumerate(inputs):
        if len(keys) == len(link.keys) and set(keys) == set(by_left):
            ordered = [by_left[key] for key in keys]
            if any(a.null_safe != b.null_safe for a, b in zip(ordered, first.keys, strict=True)):
                return False
            link.keys, link.left_input = ordered, position
            group.append(link)
            return True
    return False
