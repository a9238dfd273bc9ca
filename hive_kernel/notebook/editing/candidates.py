"""Something that can be typed at the caret, and choosing those that fit what has been typed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple


class Candidate(NamedTuple):
    name: str  # what the typed letters are compared with
    text: str
    kind: Callable[[], str] | str  # a column's is its type, which takes work to find
    help: Callable[[], str] | None = None

    @property
    def label(self) -> str:
        return self.kind if isinstance(self.kind, str) else self.kind()


class Offer(NamedTuple):
    """The candidates replace `typed`, which ends at the caret. The likeliest come first."""

    typed: str
    candidates: list[Candidate]


def fitting(typed: str, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Those that begin so. Failing that, those that contain it, so that `aggr` finds hive.map.aggr."""
    letters, distinct = typed.lower(), dict[str, Candidate]()
    for candidate in candidates:
        distinct.setdefault(candidate.text, candidate)
    begun = [each for each in distinct.values() if each.name.lower().startswith(letters)]
    return begun or [each for each in distinct.values() if letters in each.name.lower()]


def in_case_of(typed: str, word: str) -> str:
    if typed.isupper():
        return word.upper()
    return word.capitalize() if typed.istitle() else word.lower()
