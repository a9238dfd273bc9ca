"""Mathematical functions."""

from __future__ import annotations

import secrets
from collections.abc import Callable

import polars as pl

from hive_kernel.functions import java_random
from hive_kernel.functions.arithmetic import numeric_type
from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.functions.parameters import NUMBER
from hive_kernel.functions.registry import BY_COUNT, BY_SIGNATURE, BY_TYPE, generic, named, scalar
from hive_kernel.types import decimals, floats, integers
from hive_kernel.types.conversion import as_decimal, converts_implicitly
from hive_kernel.types.holding import literal, polars_type
from hive_kernel.types.model import BIGINT, DOUBLE, INT, MAX_PRECISION, VOID, DecimalType


@generic("round", example=("round(2.345, 2)", "2.35"))
def round_(x: Argument, places: Argument | None = None) -> Bound:
    """x rounded to a number of decimal places, 0 by default. A half goes away from zero."""
    if places:
        require(places.type == VOID or (places.type.is_integer and places.is_constant), "a constant integer", places)
    if x.type == VOID or (places and places.value is None):
        return Bound(x.type, lambda *_: literal(None, x.type))
    scale, number = places.value if places else 0, numeric_type(x)
    takes = [number, places.type] if places else [number]
    if number.is_floating:
        dtype = polars_type(number)
        return Bound(number, lambda value, *_: floats.round_to(value.cast(pl.Float64), scale).cast(dtype), takes)
    source = as_decimal(number)
    if number.is_integer:
        return Bound(number, lambda value, *_: integers.narrow(decimals.round_digits(value, -scale), number), takes)
    kept = max(0, min(scale, MAX_PRECISION))
    whole = source.precision - source.scale + (scale < source.scale)
    result = DecimalType(max(1, min(whole + kept, MAX_PRECISION)), kept)

    def build(value: pl.Expr, *_: pl.Expr) -> pl.Expr:
        if scale >= 0:
            return decimals.rescale(value, source, result)
        return decimals.from_unscaled(decimals.round_digits(value, source.scale - scale) // 10**source.scale, result)

    return Bound(result, build, takes)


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


@generic("abs", example=("abs(-7)", "7"), errors=BY_COUNT)
def absolute(x: Argument) -> Bound:
    """x without its sign."""
    number = numeric_type(x)
    result = DOUBLE if number.is_floating else INT if number.is_integer and number != BIGINT else number
    return Bound(result, pl.Expr.abs, [result], uses_arguments_once=True)


@scalar(
    "pow",
    "power",
    takes=[NUMBER],
    returns=DOUBLE,
    example=("pow(2, 10)", "1024.0"),
    spell=named("power"),
    errors=BY_TYPE,
)
def power(base: pl.Expr, exponent: pl.Expr) -> pl.Expr:
    """The base raised to the exponent."""
    undefined = exponent.is_nan() | ((base.abs() == 1) & exponent.is_infinite())  # C says 1
    return pl.when(undefined & base.is_not_null()).then(float("nan")).otherwise(base.pow(exponent))


@scalar("sqrt", takes=[DOUBLE], returns=DOUBLE, example=("sqrt(16)", "4.0"))
def sqrt(x: pl.Expr) -> pl.Expr:
    """The square root of x, or NULL if x is negative."""
    return pl.when(x >= 0).then(x.sqrt())  # Polars would give NaN


@generic("rand", example=("rand(100)", "0.7220096548596434"), deterministic=False, errors=BY_SIGNATURE)
def rand(seed: Argument | None = None) -> Bound:
    """A random number from 0 up to 1. The same seed gives the same sequence down the rows."""
    if seed:
        require(converts_implicitly(seed.type, BIGINT), "an integer", seed)

    def numbers(seeds: pl.Series) -> pl.Series:
        first = (seeds.head(1).sum() if seed else secrets.randbits(48)) or 0  # Hive reads the seed once
        return pl.Series(java_random.doubles(int(first), len(seeds)))

    def build(given: pl.Expr | None = None) -> pl.Expr:
        rows = pl.int_range(pl.len(), dtype=pl.Int64)
        return (rows if given is None else rows * 0 + given).map_batches(numbers, pl.Float64)

    return Bound(DOUBLE, build, [BIGINT] if seed else [])
