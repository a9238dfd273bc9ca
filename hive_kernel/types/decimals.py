"""Hive's decimals: halves round away from zero, and a value that does not fit is NULL.

Polars rounds halves to even and raises on overflow, so the work is done on the unscaled 128-bit integers.
"""

from __future__ import annotations

import decimal
from collections.abc import Callable
from typing import Any, cast

import polars as pl

from hive_kernel.types import integers
from hive_kernel.types.batches import per_batch
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import MAX_PRECISION, DecimalType
from hive_kernel.types.rowwise import map_distinct, per_distinct
from hive_kernel.types.staging import shared

_LEAST_REDUCED_SCALE = 6
_SCIENTIFIC = "^[+-]?[0-9][0-9.]*[eE][+-]?0*[0-9]{1,2}$"  # Hive takes no exponent above 99
_WIDE = decimal.Context(prec=4 * MAX_PRECISION, rounding=decimal.ROUND_HALF_UP, traps=[])

# From two unscaled operands, the numerator and denominator of the unscaled result. Takes ints or expressions.
Ratio = Callable[[Any, Any], tuple[Any, Any]]


def bounded(precision: int, scale: int) -> DecimalType:
    """Past 38 digits Hive gives up fractional digits, down to six."""
    if precision <= MAX_PRECISION:
        return DecimalType(max(precision, 1), scale)
    return DecimalType(MAX_PRECISION, max(MAX_PRECISION - (precision - scale), min(scale, _LEAST_REDUCED_SCALE)))


def narrowest_type(value: decimal.Decimal) -> DecimalType:
    """Trailing zeros do not count: 1.50 is a decimal(2,1)."""
    whole, _, fraction = f"{value.copy_abs():f}".partition(".")
    scale = len(fraction.rstrip("0"))
    return DecimalType(max(1, len(whole.lstrip("0")) + scale), scale)


def fit(value: decimal.Decimal, target: DecimalType) -> decimal.Decimal | None:
    rounded = value.quantize(decimal.Decimal(1).scaleb(-target.scale), context=_WIDE)
    return rounded if rounded.is_finite() and rounded.copy_abs() < 10 ** (target.precision - target.scale) else None


def unscaled(number: pl.Expr) -> pl.Expr:
    """The digits of a decimal or an integer."""
    return number.to_physical().cast(pl.Int128)


def from_unscaled(digits: pl.Expr, target: DecimalType, *, may_overflow: bool = True) -> pl.Expr:
    if may_overflow:
        digits = shared(digits)
        digits = pl.when(digits.abs() < _integer(10**target.precision)).then(digits)
    return digits.reinterpret(dtype=polars_type(target))


def rescale(number: pl.Expr, source: DecimalType, target: DecimalType) -> pl.Expr:
    digits, added = unscaled(number), target.scale - source.scale
    if added < 0:
        return from_unscaled(divide_half_up(digits, _integer(10**-added)), target)
    if source.precision + added > target.precision:
        digits = shared(digits)
        digits = pl.when(digits.abs() < _integer(10 ** (target.precision - added))).then(digits)
    return from_unscaled(digits * _integer(10**added) if added else digits, target, may_overflow=False)


def divide_half_up(numerator: pl.Expr, denominator: pl.Expr) -> pl.Expr:
    """Of integers. NULL for a denominator of zero."""
    numerator, denominator = shared(numerator), shared(denominator)
    size = denominator.abs()
    return (numerator.abs() + size // 2) // size * numerator.sign() * denominator.sign()


def round_digits(number: pl.Expr, count: int, rounding: str) -> pl.Expr:
    """The unscaled number, with its last `count` digits rounded away to zeros."""
    if count <= 0:
        return unscaled(number)
    digits, step = unscaled(number), _integer(10 ** min(count, MAX_PRECISION))
    steps = divide_half_up(digits, step)
    if rounding == decimal.ROUND_HALF_EVEN:
        steps = shared(steps)
        steps = pl.when((digits % step == step // 2) & (steps % 2 == 1)).then(steps - digits.sign()).otherwise(steps)
    return steps * step * int(count <= MAX_PRECISION)


def calculate(
    left: pl.Expr, right: pl.Expr, ratio: Ratio, digits_needed: int, target: DecimalType, product_scale: int = 0
) -> pl.Expr:
    """The rounded value of `ratio`, whose terms have at most `digits_needed` digits.

    For a product, `product_scale` is the numerator's: Hive gives NULL unless 38 digits hold the product exactly.
    """

    def in_128_bits(a: pl.Expr, b: pl.Expr) -> pl.Expr:
        numerator, denominator = ratio(a, b)
        if product_scale > MAX_PRECISION:
            numerator = pl.when(numerator % _integer(10 ** (product_scale - MAX_PRECISION)) == 0).then(numerator)
        if isinstance(denominator, int):
            return numerator if denominator == 1 else divide_half_up(numerator, _integer(denominator))
        return divide_half_up(numerator, denominator)

    def in_python(a: int, b: int) -> int | None:
        numerator, denominator = ratio(a, b)
        excess = max(product_scale, len(str(abs(numerator)))) - MAX_PRECISION
        if not denominator or (product_scale and excess > 0 and numerator % 10**excess):
            return None
        size = _rounded_in_steps(abs(numerator), abs(denominator), target.scale)
        return None if size >= 10**MAX_PRECISION else size if (numerator < 0) == (denominator < 0) else -size

    def by_size(a: pl.Series, b: pl.Series) -> pl.Series:
        """Types that allow more than 128 bits seldom hold such values."""
        largest_a, largest_b = (cast(int, column.abs().max() or 1) for column in (a, b))
        terms = (*ratio(largest_a, largest_b), *ratio(largest_a, -largest_b))
        largest = max(map(abs, terms))
        if largest >= 10**MAX_PRECISION:
            digits = pl.lit(map_distinct(in_python, pl.Int128(), a, b))
        else:
            digits = in_128_bits(pl.col("a"), pl.col("b"))
        result = from_unscaled(digits, target, may_overflow=largest >= 10**target.precision)
        return pl.DataFrame({"a": a, "b": b}).select(result).to_series()

    if digits_needed <= MAX_PRECISION:
        digits = in_128_bits(unscaled(left), unscaled(right))
        return from_unscaled(digits, target, may_overflow=digits_needed > target.precision)
    return per_batch(by_size, polars_type(target), unscaled(left), unscaled(right))


def _rounded_in_steps(numerator: int, denominator: int, scale: int) -> int:
    """Hive rounds to 38 places, then to 38 digits, and only then to the type's scale."""
    spare = MAX_PRECISION - scale
    digits: int = (numerator * 10**spare + denominator // 2) // denominator
    first = min(spare, max(0, len(str(digits)) - MAX_PRECISION))
    for dropped in (first, spare - first):
        digits = (digits + 10**dropped // 2) // 10**dropped
    return digits


def order(left: pl.Expr, x: DecimalType, right: pl.Expr, y: DecimalType) -> pl.Expr:
    """Below, at or above zero as left is to right. It is exact even if no one type holds both."""
    a, b, scale = shared(unscaled(left)), shared(unscaled(right)), max(x.scale, y.scale)
    a_unit, b_unit = _integer(10**x.scale), _integer(10**y.scale)
    a_whole, b_whole = shared(a // a_unit), shared(b // b_unit)
    fractions = a % a_unit * _integer(10 ** (scale - x.scale)) - b % b_unit * _integer(10 ** (scale - y.scale))
    return pl.when(a_whole == b_whole).then(fractions).otherwise((a_whole > b_whole).cast(pl.Int128) * 2 - 1)


def remainder(left: pl.Expr, x: DecimalType, right: pl.Expr, y: DecimalType, target: DecimalType) -> pl.Expr:
    """With the sign of the dividend. NULL for a divisor of zero."""
    common = DecimalType(max(x.precision - x.scale, y.precision - y.scale) + target.scale, target.scale)
    if common.precision > MAX_PRECISION:
        return per_distinct(lambda a, b: fit(_WIDE.remainder(a, b), target), polars_type(target), left, right)
    digits = integers.remainder(unscaled(rescale(left, x, common)), unscaled(rescale(right, y, common)))
    return from_unscaled(digits, target, may_overflow=False)


def parse(text: pl.Expr, target: DecimalType) -> pl.Expr:
    text, dtype = shared(text), polars_type(target)
    has_exponent = shared(text.str.contains("[0-9.][eE]"))
    # A last digit far to the right turns a tie, which Polars would round to even, into no tie.
    untied = (
        pl.when(text.str.contains(r"[0-9]\.|\.[0-9]")).then(text + ("0" * (target.scale + 1) + "1")).otherwise(text)
    )
    scientific = per_distinct(
        lambda value: fit(_WIDE.create_decimal(value), target),
        dtype,
        pl.when(text.str.contains(_SCIENTIFIC)).then(text),
    )
    return pl.when(has_exponent).then(scientific).otherwise(untied.cast(dtype, strict=False))


def to_text(number: pl.Expr, source: DecimalType) -> pl.Expr:
    """Without trailing zeros, as a cast to string gives it."""
    text = number.cast(pl.String)
    return text.str.strip_chars_end("0").str.strip_suffix(".") if source.scale else text


def whole_part(number: pl.Expr, source: DecimalType) -> pl.Expr:
    return unscaled(number).truncdiv(_integer(10**source.scale))


def _integer(value: int) -> pl.Expr:
    return pl.lit(value, pl.Int128)
