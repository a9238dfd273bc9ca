"""The digits that Java 8 prints for a float or a double. They are nearly always the fewest that identify it."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction

import polars as pl

from hive_kernel.types.decimals import divide_half_up
from hive_kernel.types.model import DOUBLE, FLOAT, HiveType
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import shared

_FRACTION_BITS, _LEAST_EXPONENT = {FLOAT: 23, DOUBLE: 52}, {FLOAT: -126, DOUBLE: -1022}
_LONG = 2**63


def digits(number: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """As text that may have an exponent."""
    number, bits = shared(number), _FRACTION_BITS[hive_type]
    size = shared(number.abs())
    is_power_of_two = size.reinterpret(dtype=pl.Int32 if hive_type == FLOAT else pl.Int64) % 2**bits == 0
    is_tiny = (size > 0) & (size < 1e-3) & (is_power_of_two | (size < 2.0 ** _LEAST_EXPONENT[hive_type]))
    is_huge = (size >= float(_LONG)) & size.is_finite() & (is_power_of_two | (size < 1e27))
    odd = per_distinct(
        lambda value: f"{one_by_one(value, hive_type):e}", pl.String(), pl.when(is_tiny | is_huge).then(number)
    )
    return pl.coalesce(_of_whole(number, bits), odd, number.cast(pl.String))


def _of_whole(number: pl.Expr, fraction_bits: int) -> pl.Expr:
    """Java keeps more digits of a whole number that a long holds: 1.23456792E8 for a float."""
    whole = shared(pl.when((number == number.floor()) & (number.abs() < float(_LONG))).then(number).cast(pl.Int64))
    spare_bits = 61 - whole.abs().bitwise_leading_zeros().cast(pl.Int32) - fraction_bits
    step = shared(pl.lit(10, pl.Int128).pow((spare_bits.clip(0) * math.log10(2)).cast(pl.UInt32)))
    return (divide_half_up(whole.cast(pl.Int128), step) * step).cast(pl.String)


def one_by_one(number: float, hive_type: HiveType) -> Decimal:
    """Steele and White's method: stop once the digits so far, or one more in their last place, are near enough.

    Java takes at least two steps from an estimate of the logarithm, halves the margin at a power of two, and works in
    longs where it expects them to do.
    """
    fraction, exponent = math.frexp(abs(number))
    gap = Fraction(2) ** (max(exponent - 1, _LEAST_EXPONENT[hive_type]) - _FRACTION_BITS[hive_type])
    first = power = math.floor(
        math.log10(1.5) + (2 * fraction - 1.5) / 1.5 / math.log(10) + (exponent - 1) * math.log10(2)
    )
    scaled, leeway = (
        each / Fraction(10) ** power for each in (Fraction(abs(number)), gap / (4 if fraction == 0.5 else 2))
    )
    unit = math.lcm(scaled.denominator, leeway.denominator)
    rest, margin, in_longs = int(scaled * unit), int(leeway * unit), 10 * unit < _LONG
    kept, may_stay, may_rise = 0, False, False
    while power > first - 2 or not (may_stay or may_rise):
        digit, rest = divmod(rest, unit)
        kept, rest, margin, power = kept * 10 + digit, rest * 10, margin * 10, power - 1
        may_stay = rest < margin
        may_rise = 10 * unit < rest + margin < _LONG if in_longs else 10 * unit <= rest + margin
        if in_longs and margin >= _LONG:
            may_stay = may_rise = True
    is_nearer_above = rest > 5 * unit or (rest == 5 * unit and kept % 2 == 1)
    kept += may_rise and (is_nearer_above or not may_stay)
    return Decimal(f"{'-' * (number < 0)}{kept}e{power + 1}")
