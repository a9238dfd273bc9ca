"""Rounding numbers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP

import polars as pl

from hive_kernel.functions.binding import WRONG_ARGUMENTS, Argument, Bound, require
from hive_kernel.functions.numbers.arithmetic import numeric_type
from hive_kernel.functions.registry import BY_TYPE, generic, named
from hive_kernel.types import decimals, floats, integers
from hive_kernel.types.conversion import as_decimal
from hive_kernel.types.holding import literal, polars_type
from hive_kernel.types.model import BIGINT, DOUBLE, INT, MAX_PRECISION, VOID, DecimalType, HiveType, fits


@generic("round", example=("round(2.345, 2)", "2.35"))
def round_(x: Argument, places: Argument | None = None) -> Bound:
    """x rounded to a number of decimal places, 0 by default. A half goes away from zero."""
    return _rounded(x, places, ROUND_HALF_UP)


@generic("bround", example=("bround(2.345, 2)", "2.34"))
def bround(x: Argument, places: Argument | None = None) -> Bound:
    """x rounded to a number of decimal places, 0 by default. A half goes to the even digit."""
    return _rounded(x, places, ROUND_HALF_EVEN)


def _rounded(x: Argument, places: Argument | None, rounding: str) -> Bound:
    if places:
        require(places.type == VOID or (places.type.is_integer and places.is_constant), "a constant integer", places)
        require(fits(places.value or 0, INT), "a number of places that an int holds", code=WRONG_ARGUMENTS)
    if x.type == VOID:
        return Bound(VOID, lambda *_: literal(None, VOID))
    scale, number = (places.value or 0) if places else 0, numeric_type(x)
    bound = _to_scale(number, scale, rounding)
    if places and places.value is None:
        return Bound(bound.type, lambda *_: literal(None, bound.type))
    return replace(bound, takes=[number, places.type] if places else [number])


def _to_scale(number: HiveType, scale: int, rounding: str) -> Bound:
    if number.is_floating:
        dtype = polars_type(number)
        return Bound(number, lambda value, *_: floats.round_to(value.cast(pl.Float64), scale, rounding).cast(dtype))
    if number.is_integer:
        return Bound(number, lambda value, *_: integers.narrow(decimals.round_digits(value, -scale, rounding), number))
    source = as_decimal(number)
    kept = max(0, min(scale, MAX_PRECISION))
    whole = source.precision - source.scale + (scale < source.scale)
    result = DecimalType(max(1, min(whole + kept, MAX_PRECISION)), kept)

    def build(value: pl.Expr, *_: pl.Expr) -> pl.Expr:
        if scale >= source.scale:
            return decimals.rescale(value, source, result)
        digits = decimals.round_digits(value, source.scale - scale, rounding)
        return decimals.from_unscaled(digits // pl.lit(10 ** (source.scale - kept), pl.Int128), result)

    return Bound(result, build)


def _to_whole(x: Argument, of_double: Callable[[pl.Expr], pl.Expr], direction: int) -> Bound:
    number = numeric_type(x)
    if not isinstance(number, DecimalType):
        return Bound(BIGINT, lambda value: integers.from_floating(of_double(value), BIGINT), [DOUBLE], True)
    result = DecimalType(min(number.precision - number.scale + 1, MAX_PRECISION), 0)

    def build(value: pl.Expr) -> pl.Expr:
        return decimals.from_unscaled(decimals.unscaled(value) * -direction // 10**number.scale * -direction, result)

    return Bound(result, build)


@generic("floor", example=("floor(-2.1)", "-3"), errors=BY_TYPE)
def floor(x: Argument) -> Bound:
    """The greatest whole number that is not above x."""
    return _to_whole(x, pl.Expr.floor, -1)


@generic("ceil", "ceiling", example=("ceil(2.1)", "3"), spell=named("ceil"), errors=BY_TYPE)
def ceil(x: Argument) -> Bound:
    """The least whole number that is not below x."""
    return _to_whole(x, pl.Expr.ceil, 1)
