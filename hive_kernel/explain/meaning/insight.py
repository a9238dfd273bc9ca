"""What the planner that made a plan knows beyond its text. A pasted plan has none of it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from hive_kernel.errors import Span
from hive_kernel.explain.tree import Line
from hive_kernel.settings import Settings

Names = Mapping[str, str]  # the real column or expression behind each name
_NONE: Names = {}


class Insight(NamedTuple):
    given: Names = _NONE  # a join's have the number of their input in front: `1 _col0`
    made: Names = _NONE
    spans: tuple[Span, ...] = ()
    action: str = ""  # in place of what the text alone says that it does
    reason: str = ""


class Planner(Protocol):
    @property
    def settings(self) -> Settings: ...

    def of_stage(self, stage: str) -> Insight: ...

    def of_operator(self, stage: str, line: Line) -> Insight: ...
