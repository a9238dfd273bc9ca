"""What EXPLAIN ANALYZE finds out beyond the row counts in Hive's text."""

from __future__ import annotations

from typing import NamedTuple


class HeaviestKey(NamedTuple):
    """The value of a shuffle's partition columns that the most rows have."""

    text: str  # as SQL literals: 'east', or NULL, or ('east', 3)
    rows: int
    distinct_keys: int
