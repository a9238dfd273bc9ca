"""Java's integers."""

from __future__ import annotations

import polars as pl

from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import BIGINT, INT, INTEGER_BITS, HiveType
from hive_kernel.types.staging import shared

WIDE_DIGITS = {chr(ord("０") + digit): str(digit) for digit in range(10)}  # which Java's own parsers take


def parse(text: pl.Expr, target: HiveType) -> pl.Expr:
    """Hive drops a fraction, and takes neither spaces nor an exponent."""
    text, dtype = shared(text), polars_type(target)
    plain = shared(text.cast(dtype, strict=False))
    whole_part = pl.when(plain.is_null()).then(text).str.replace(r"^([+-]?)([0-9]*)\.[0-9]*$", "${1}0${2}")
    return pl.coalesce(plain, pl.when(text.str.contains("[0-9]")).then(whole_part.cast(dtype, strict=False)))


def narrow(integer: pl.Expr, target: HiveType) -> pl.Expr:
    """Keep the low bits."""
    return integer.cast(polars_type(target), wrap_numerical=True)


def from_floating(number: pl.Expr, target: HiveType) -> pl.Expr:
    """Java saturates at the ends of int or long, and gives 0 for NaN; smaller types then keep the low bits."""
    limit = 2 ** (INTEGER_BITS[BIGINT if target == BIGINT else INT] - 1)
    whole = number.cast(pl.Float64).fill_nan(0).clip(-float(limit), float(limit)).cast(pl.Int128)
    return narrow(whole.clip(-limit, limit - 1), target)


def remainder(dividend: pl.Expr, divisor: pl.Expr) -> pl.Expr:
    """With the sign of the dividend; Polars' % has that of the divisor. NULL for a divisor of zero."""
    dividend, divisor = shared(dividend), shared(divisor)
    floored = shared(dividend % divisor)
    return pl.when((floored != 0) & ((dividend < 0) != (divisor < 0))).then(floored - divisor).otherwise(floored)
