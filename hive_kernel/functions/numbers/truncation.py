"""trunc, which cuts off both dates and numbers. Every Hive release lets the digits that it keeps wrap at 64 bits."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction

import polars as pl

from hive_kernel.functions.binding import WRONG_TYPE, Argument, ArgumentError, Bound, require
from hive_kernel.functions.dates.date_arguments import A_DATE, is_dated
from hive_kernel.functions.parameters import TEXT, Parameter, bind_parameters, fixed
from hive_kernel.functions.registry import BY_SIGNATURE, generic
from hive_kernel.types import calendar, decimals, floats, integers, times
from hive_kernel.types.conversion import as_decimal
from hive_kernel.types.holding import literal
from hive_kernel.types.model import BIGINT, FLOAT, MAX_PRECISION, STRING, DecimalType, HiveType
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import shared

_MONTHS_IN = {"MM": 1, "MON": 1, "MONTH": 1, "Q": 3, "QUARTER": 3, "YY": 12, "YYYY": 12, "YEAR": 12}
_ANY_DECIMAL = DecimalType(MAX_PRECISION, 18)
_EXACT_POWERS, _MOST_PLACES = 22, 1100  # of ten in a double; after its point


@generic(
    "trunc",
    usage="trunc(date, unit) or trunc(x[, places])",
    example=("trunc('2021-08-12', 'Q')", "2021-07-01"),
    errors=BY_SIGNATURE,
)
def trunc(x: Argument, unit: Argument | None = None) -> Bound:
    """The first day of a date's 'MM', 'Q' or 'YEAR', or NULL for another unit. A number without its later places."""
    if x.type.is_numeric:
        return _of_number(x, unit)
    require(is_dated(x.type), "a date or a number", x)
    if unit is None or not unit.type.is_text:
        raise ArgumentError("a unit such as 'MM'", unit)
    bound = bind_parameters(_first_day, [A_DATE, fixed(TEXT)], STRING, x, unit)
    if unit.is_constant and unit.value not in (*_MONTHS_IN, None):
        return replace(bound, warning=f"trunc gives NULL for '{unit.value}'. Its units are {', '.join(_MONTHS_IN)}.")
    return bound


def _first_day(date: pl.Expr, unit: str) -> pl.Expr:
    return times.date_text(calendar.first_of(date, _MONTHS_IN[unit])) if unit in _MONTHS_IN else literal(None, STRING)


def _of_number(x: Argument, places: Argument | None) -> Bound:
    if places:
        require(places.type.is_numeric, "an integer", places)
        if places.is_constant:
            require(
                not places.type.is_floating and places.value is not None and places.value % 1 == 0, "an integer", places
            )
        else:
            require(places.type.is_integer, "an integer", places, WRONG_TYPE)
    result = _ANY_DECIMAL if isinstance(x.type, DecimalType) else x.type

    def build(number: pl.Expr, count: int = 0) -> pl.Expr:
        kept = max(-_MOST_PLACES, min(int(count), _MOST_PLACES))
        return _cut_floating(number, x.type, kept) if x.type.is_floating else _cut_exact(number, x.type, kept)

    as_given = Parameter("a number", lambda _: True, None)
    takes = [as_given, fixed(replace(as_given, type=places.type if places else None))]
    return bind_parameters(build, takes, result, *filter(None, (x, places)))


def _cut_exact(number: pl.Expr, given: HiveType, places: int) -> pl.Expr:
    if given.is_integer and places >= 0:
        return number
    dropped, digits = as_decimal(given).scale - places, decimals.unscaled(number)
    kept = digits.truncdiv(_power(dropped)) if dropped >= 0 else digits * pl.lit(10**-dropped % 2**64, pl.Int128)
    cut = integers.narrow(kept, BIGINT).cast(pl.Int128) * _power(-places)
    if given.is_integer:
        return integers.narrow(cut, given)
    return decimals.rescale(cut, DecimalType(MAX_PRECISION, max(0, min(places, MAX_PRECISION))), _ANY_DECIMAL)


def _power(exponent: int) -> pl.Expr:
    return pl.lit(10 ** max(0, min(exponent, MAX_PRECISION)), pl.Int128)


def _cut_floating(number: pl.Expr, given: HiveType, places: int) -> pl.Expr:
    """By its binary value: the double 0.3 lies just below 0.3, and is cut to 0.2."""

    def exactly(value: float) -> float:
        step = Fraction(10) ** -places
        kept = math.trunc(Fraction(repr(value) if given == FLOAT else value) / step)
        return float(((kept + 2**63) % 2**64 - 2**63) * step)

    number = shared(number.cast(pl.Float64))
    power = pl.lit(10.0 ** min(abs(places), _EXACT_POWERS))
    shifted = shared(number * power if places >= 0 else floats.divide(number, power))
    whole = shared(pl.when(shifted < 0).then(shifted.ceil()).otherwise(shifted.floor()))
    # Rounding can mislead only by landing on a whole number.
    is_certain = shared(
        ((whole != shifted) | ((places == 0) & (whole.abs() < 2.0**63))) & (abs(places) <= _EXACT_POWERS)
    )
    cut = floats.divide(whole, power) if places >= 0 else whole * power
    doubtful = per_distinct(exactly, pl.Float64(), pl.when(~is_certain & number.is_finite()).then(number))
    return pl.when(is_certain).then(pl.when(cut == 0).then(0.0).otherwise(cut)).otherwise(pl.coalesce(doubtful, number))
