"""Cutting numbers or times into ranges of one round width."""

from __future__ import annotations

import math
from decimal import Decimal
from typing import NamedTuple

import polars as pl

from hive_kernel.display.grid.columns import Column
from hive_kernel.explain.meaning.wording import counted
from hive_kernel.types.intervals import NANOS_IN
from hive_kernel.types.model import DATE, TIMESTAMP
from hive_kernel.types.times import NANOS_PER_DAY, NANOS_PER_MILLI

_CLOCK_WIDTHS = [
    *(count * NANOS_IN[unit] for unit in ("second", "minute") for count in (1, 2, 5, 10, 15, 30)),
    *(count * NANOS_IN["hour"] for count in (1, 2, 3, 6, 12, 24)),
]
_NARROWEST = 1e-300


class Bins(NamedTuple):
    """`numbers` has each value's range, from 0. `start` and `width` are places on an axis."""

    numbers: pl.Series
    start: float
    width: float
    width_text: str


def binned(column: Column, most: int) -> Bins:
    """The column must have values, and each of them a place."""
    if column.type.is_floating:
        places = column.places()
        least, greatest = _ends(places)
        width = _round_width(max(greatest / (most - 1) - least / (most - 1) or abs(least) or 1, _NARROWEST))
        numbers = (places / width).round(9).floor()  # or 0.3 would fall short of the third tenth
        first = _ends(numbers)[0]
        return Bins((numbers - first).cast(pl.Int64), first * width, width, f"{width:g}")
    units = column.units()
    least, greatest = _ends(units)
    step, step_text = _whole_width(column, max(1, int(-((least - greatest) // (most - 1)))))
    numbers = units // pl.Series([step], dtype=pl.Int128)
    nanos = {DATE: NANOS_PER_DAY, TIMESTAMP: 1}.get(column.type)
    width = step * nanos / NANOS_PER_MILLI if nanos else step / 10**column.scale
    first = least // step
    return Bins((numbers - pl.Series([first], dtype=pl.Int128)).cast(pl.Int64), first * width, width, step_text)


def _ends(values: pl.Series) -> tuple[float, float]:
    return values.to_frame("value").select(least=pl.min("value"), greatest=pl.max("value")).row(0)


def _whole_width(column: Column, least: int) -> tuple[int, str]:
    if column.type == TIMESTAMP and least > NANOS_PER_DAY:
        width = int(_round_width(least / NANOS_PER_DAY)) * NANOS_PER_DAY
    elif column.type == TIMESTAMP and least > NANOS_IN["second"]:
        width = next(each for each in _CLOCK_WIDTHS if each >= least)
    else:
        width = int(Decimal(repr(_round_width(least))))
    if column.type == TIMESTAMP:
        unit, nanos = next(each for each in [*NANOS_IN.items(), ("nanosecond", 1)] if width % each[1] == 0)
        return width, counted(width // nanos, unit)
    if column.type == DATE:
        return width, counted(width, "day")
    return width, f"{Decimal(width).scaleb(-column.scale).normalize():,f}"


def _round_width(least: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = math.floor(math.log10(least))
    return next(width for first in (1, 2, 5, 10) if (width := float(f"{first}e{power}")) >= least)
