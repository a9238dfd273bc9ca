"""What a benchmark is made of."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from polars.testing import assert_frame_equal

Check = Callable[[pl.DataFrame, pl.DataFrame], None]  # of our rows and the rival's; raises AssertionError


class Trial(NamedTuple):
    """Only `run` is timed. The others take what it returned."""

    run: Callable[[], Any]
    rows: Callable[[Any], pl.DataFrame] = pl.DataFrame
    tidy: Callable[[Any], object] = lambda _: None


class Engine(NamedTuple):
    name: str
    start: Callable[[], AbstractContextManager[Trial]]  # it is pickled, and called in a process of its own


def same_rows_in_order(ours: pl.DataFrame, theirs: pl.DataFrame) -> None:
    assert ours.height, "There are no rows to compare."
    assert_frame_equal(_comparable(ours, theirs), _comparable(theirs, ours), rel_tol=1e-9, abs_tol=1e-6)


def same_rows_in_nanoseconds(ours: pl.DataFrame, theirs: pl.DataFrame) -> None:
    same_rows_in_order(*(rows.cast({pl.Datetime: pl.Datetime("ns")}) for rows in (ours, theirs)))


def same_rows(ours: pl.DataFrame, theirs: pl.DataFrame) -> None:
    same_rows_in_order(ours.sort(pl.all()), theirs.sort(pl.all()))


def _comparable(rows: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """Engines name columns in their own ways, and one's average of decimals is another's double."""
    assert rows.width == others.width, f"{rows.width} columns against {others.width}"
    columns = (
        column.cast(pl.Float64) if column.dtype != other and other.is_numeric() else column
        for column, other in zip(rows, others.dtypes, strict=True)
    )
    return pl.DataFrame({str(at): column for at, column in enumerate(columns)})


class Case(NamedTuple):
    name: str
    ours: Engine
    rival: Engine
    check: Check = same_rows
    most: float | None = None  # our time over the rival's, if not the suite's
    most_memory: float | None = None  # likewise for the peaks
    runs: int | None = None  # for a case so slow or so quick that the usual number will not do


class Suite(NamedTuple):
    name: str
    cases: Callable[[Path, float], Sequence[Case]]  # makes any missing data in this folder, at this share of full size
    most: float | None = None  # for each ratio
    most_mean: float | None = None  # for their geometric mean
