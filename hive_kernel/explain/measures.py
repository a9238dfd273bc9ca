"""What running a statement finds out, beyond the row counts in the text of EXPLAIN ANALYZE."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class HeaviestKey(NamedTuple):
    """The value of a shuffle's partition columns that the most rows have."""

    text: str  # as SQL literals: 'east', or NULL, or ('east', 3)
    rows: int
    distinct_keys: int


class Run(NamedTuple):
    """One side of a comparison, on today's data."""

    mappers: int
    shuffled_rows: int
    rows: int


class Unmatched(NamedTuple):
    """The rows that one side has more often than the other."""

    total: int = 0
    names: Sequence[str] = ()  # of the columns
    examples: Sequence[str] = ()


class RowFindings(NamedTuple):
    """Whether two statements give the same rows."""

    are_same: bool | None  # None if chance has a say
    verdict: str
    notes: tuple[str, ...] = ()
    unmatched: tuple[Unmatched, Unmatched] = (Unmatched(), Unmatched())
