"""Hive's streaming histogram, after Ben-Haim and Tom-Tov: past its limit, the two closest bins become one."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable

import polars as pl

from hive_kernel.functions.numbers import java_random
from hive_kernel.on_demand import NDArray, np
from hive_kernel.types.holding import make_struct, polars_type
from hive_kernel.types.model import DOUBLE, ArrayType, StructType
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import shared

BINS = ArrayType(StructType(("x", "y"), (DOUBLE, DOUBLE)))
_SEED = 31183  # with which Hive chooses among equally close pairs


def histogram(values: pl.Expr, limit: int) -> pl.Expr:
    """From a list of doubles in the order of their rows, the centre and height of each bin. NULL if it is empty."""
    is_small = shared((values.list.n_unique() <= limit) & ~values.list.contains(math.nan))
    runs = pl.when(is_small & (values.list.len() > 0)).then(values).list.sort().list.eval(pl.element().rle())
    value, length = pl.element().struct.field("value"), pl.element().struct.field("len")
    counted = runs.list.eval(make_struct([value, length.cast(pl.Float64)]))
    merged = per_distinct(lambda rows: _merged(rows, limit), polars_type(BINS), pl.when(~is_small).then(values))
    return shared(pl.coalesce(counted, merged))


def _merged(values: Iterable[float], limit: int) -> list[tuple[float, float]]:
    centres, heights, drawn = array("d"), array("d"), 0
    for value in values:
        at = _place(centres, value)
        if at < len(centres) and centres[at] == value:
            heights[at] += 1
            continue
        centres.insert(at, value)
        heights.insert(at, 1)
        if len(centres) > limit:
            with np.errstate(invalid="ignore", over="ignore"):
                at, drawn = _closest(_gaps(centres), drawn)
            centre, height = centres.pop(at + 1), heights.pop(at + 1)
            total = heights[at] + height
            centres[at], heights[at] = centres[at] * (heights[at] / total) + centre / total * height, total
    return list(zip(centres, heights, strict=True))


def _place(centres: array[float], value: float) -> int:
    """A binary search that NaN stops at once, unlike that of `bisect`."""
    low, high = 0, len(centres)
    while low < high:
        middle = (low + high) // 2
        if centres[middle] > value:
            high = middle
        elif centres[middle] < value:
            low = middle + 1
        else:
            return middle
    return low


def _gaps(centres: array[float]) -> NDArray[np.float64]:
    view = np.frombuffer(centres)  # it must be gone before the array changes size
    return view[1:] - view[:-1]


def _closest(gaps: NDArray[np.float64], drawn: int) -> tuple[int, int]:
    """The place of the narrowest gap, and how many random numbers have been drawn by then.

    Hive scans from the left and draws for each gap that equals the narrowest so far, even if a later one is narrower.
    """
    first = int(gaps.argmin())
    if math.isnan(gaps[first]):
        return _closest(np.where(np.isnan(gaps), np.inf, gaps), drawn) if first else (0, drawn)
    end = first
    while end > 1:
        earlier = int(gaps[:end].argmin())
        drawn += int(np.count_nonzero(gaps[earlier:end] == gaps[earlier])) - 1
        end = earlier
    ties = (gaps == gaps[first]).nonzero()[0][1:]
    if not len(ties):
        return first, drawn
    winners = ties[java_random.doubles(_SEED, len(ties), drawn) <= 1 / np.arange(2, len(ties) + 2)]
    return int(winners[-1]) if len(winners) else first, drawn + len(ties)
