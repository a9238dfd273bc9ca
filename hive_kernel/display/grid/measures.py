"""The sum, mean, least and greatest of a column, without the rounding that doubles would bring."""

from __future__ import annotations

from decimal import ROUND_HALF_UP, Context, Decimal

import polars as pl

from hive_kernel.display.grid.columns import Column, labels
from hive_kernel.types import decimals
from hive_kernel.types.model import DOUBLE

_HALF = 10**19  # each half of 38 digits can be summed in 128 bits
_EXACT = Context(prec=100, rounding=ROUND_HALF_UP)
_ADDED_PLACES = 4  # as in Hive's avg of a decimal


def parts(column: Column, measure: str) -> dict[str, pl.Expr]:
    """Aggregates of a frame's column `y`. `size` is the measure as a double, and the rest is for `exact_texts`."""
    y = pl.col("y")
    size = {"size": getattr(y.cast(pl.Float64), measure)()}
    if measure in ("min", "max"):
        return size | {"extreme": getattr(y, measure)()}
    if column.type.is_floating:
        return size
    digits, half = decimals.unscaled(y), pl.lit(_HALF, pl.Int128)
    return size | {"high": (digits // half).sum(), "low": (digits % half).sum(), "count": y.count()}


def exact_texts(column: Column, measure: str, groups: pl.DataFrame) -> list[str]:
    """A mean that had to be rounded starts with ≈."""
    if measure in ("min", "max"):
        return labels(column.holding(groups["extreme"]))
    if column.type.is_floating:
        return labels(Column(column.name, DOUBLE, groups["size"]))
    totals = [_EXACT.scaleb(high * _HALF + low, -column.scale) for high, low in groups["high", "low"].iter_rows()]
    if measure == "sum":
        return [f"{total:f}" for total in totals]
    return [_mean(total, count, column.scale) for total, count in zip(totals, groups["count"], strict=True)]


def _mean(total: Decimal, count: int, scale: int) -> str:
    mean = _EXACT.divide(total, count)
    rounded = _EXACT.quantize(mean, _EXACT.scaleb(1, -scale - _ADDED_PLACES))
    return f"{mean:f}" if rounded == mean else f"≈{rounded:f}"
