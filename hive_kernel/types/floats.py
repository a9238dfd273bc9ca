"""Java's float and double: reading, printing, dividing and rounding."""

from __future__ import annotations

import decimal

import polars as pl

from hive_kernel.on_demand import np
from hive_kernel.types.batches import per_batch, with_shortcut
from hive_kernel.types.blanks import BLANKS
from hive_kernel.types.float_digits import digits
from hive_kernel.types.model import HiveType
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import shared

_JAVA_NUMBER = rf"^{BLANKS}([+-]?(?:NaN|Infinity)|[+-]?[0-9.]+(?:[eE][+-]?[0-9]+)?)[dDfF]?{BLANKS}$"
_HEXADECIMAL = rf"^{BLANKS}([+-]?)0[xX]([0-9a-fA-F]*)\.?([0-9a-fA-F]*)[pP]([+-]?[0-9]+)[dDfF]?{BLANKS}$"
_EXACT_DIGITS = 15


def parse(text: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """Java takes spaces around the number and a suffix such as `d`, but not `inf` or `nan`."""
    text = shared(text)
    plain = shared(text.cast(dtype, strict=False))
    is_plain = shared(plain.is_finite().fill_null(False))
    odd = shared(pl.when(~is_plain).then(text))
    other = pl.coalesce(odd.str.extract(_JAVA_NUMBER).cast(dtype, strict=False), _hexadecimal(odd).cast(dtype))
    return pl.when(is_plain).then(plain).otherwise(other)


def _hexadecimal(text: pl.Expr) -> pl.Expr:
    groups = shared(text.str.extract_groups(_HEXADECIMAL))
    sign, whole, fraction, power = (groups.struct.field(group) for group in "1234")
    significand = (whole + fraction).str.to_integer(base=16, dtype=pl.Int128, strict=False).cast(pl.Float64)
    size = significand * 2.0 ** (power.cast(pl.Float64) - 4 * fraction.str.len_bytes())
    return size * (sign + "1").cast(pl.Float64)


def to_text(number: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """Java writes 1.0E7 from ten million up and below a thousandth."""
    return with_shortcut(_plain_texts, lambda others: _any_text(others, hive_type), pl.String(), number)


def _plain_texts(numbers: pl.Series) -> pl.Series:
    size = pl.first().abs()
    is_plain = size.is_between(1e-3, 1e7, closed="left") | (size == 0)
    return numbers.to_frame().select(pl.when(is_plain).then(pl.first()).cast(pl.String)).to_series()


def _any_text(number: pl.Expr, hive_type: HiveType) -> pl.Expr:
    size = shared(number.abs())
    is_scientific = shared(((size >= 1e7) | (size < 1e-3)) & (size != 0) & size.is_finite())
    return (
        pl.when(is_scientific)
        .then(_scientific(digits(shared(pl.when(is_scientific).then(number)), hive_type)))
        .when(number.is_infinite())
        .then(pl.when(number > 0).then(pl.lit("Infinity")).otherwise(pl.lit("-Infinity")))
        .otherwise(number.cast(pl.String))
    )


def _scientific(shortest: pl.Expr) -> pl.Expr:
    parts = shared(shortest.str.extract_groups(r"^(-?)([0-9]+)\.?([0-9]*)(?:e\+?(-?[0-9]+))?$"))
    sign, whole, fraction, power = (parts.struct.field(group) for group in "1234")
    figures = shared((whole + fraction).str.strip_chars_start("0"))
    exponent = figures.str.len_bytes().cast(pl.Int32) - fraction.str.len_bytes() + power.cast(pl.Int32).fill_null(0) - 1
    rest = figures.str.slice(1).str.strip_chars_end("0").str.pad_end(1, "0")
    return pl.concat_str(sign, figures.str.head(1), pl.lit("."), rest, pl.lit("E"), exponent)


def divide(dividend: pl.Expr, divisor: pl.Expr) -> pl.Expr:
    """NULL for a divisor of zero."""
    dividend, divisor = shared(dividend), shared(divisor)
    # Polars multiplies by the reciprocal of a constant, which is inexact. Adding a column of zeros prevents that.
    return dividend / (pl.when(divisor != 0).then(divisor) + dividend.is_null().cast(pl.Float64))


def remainder(dividend: pl.Expr, divisor: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """Exact, with the sign of the dividend. NULL for a divisor of zero."""

    def fmod(left: pl.Series, right: pl.Series) -> pl.Series:
        with np.errstate(invalid="ignore"):
            return pl.Series(np.fmod(left.to_numpy(), right.to_numpy()), dtype=dtype)

    dividend, divisor = shared(dividend), shared(divisor)
    return pl.when(dividend.is_not_null() & (divisor != 0)).then(per_batch(fmod, dtype, dividend, divisor))


def round_to(number: pl.Expr, places: int, rounding: str = decimal.ROUND_HALF_UP) -> pl.Expr:
    """Round a double as it prints: 1.005 goes up to 1.01, although the double lies just below 1.005."""

    def shifted(value: pl.Expr, left: int) -> pl.Expr:
        power = pl.lit(10.0 ** min(abs(left), _EXACT_DIGITS))
        return value * power if left >= 0 else divide(value, power)

    def through_text(value: float) -> float:
        step = decimal.Decimal(1).scaleb(-max(-400, min(places, 400)))
        return float(decimal.Decimal(repr(value)).quantize(step, rounding, decimal.Context(prec=999))) + 0.0

    number = shared(number)
    size = shared(number.abs())
    below = shared(shifted(size, places).floor())
    tie = shared(shifted(below + 0.5, -places))
    tie_goes_up = pl.lit(True) if rounding == decimal.ROUND_HALF_UP else below % 2 == 1
    rounded = shared(shifted(below + ((size > tie) | ((size == tie) & tie_goes_up)).cast(pl.Float64), -places))
    is_exact = shared((below < 10.0 ** (_EXACT_DIGITS - 1)) & (abs(places) <= _EXACT_DIGITS))
    long_numbers = pl.when(~is_exact & number.is_finite()).then(number)
    return (
        pl.when(is_exact)
        .then(pl.when((number < 0) & (rounded != 0)).then(-rounded).otherwise(rounded))
        .otherwise(pl.coalesce(per_distinct(through_text, pl.Float64(), long_numbers), number))
    )
