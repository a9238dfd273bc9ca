"""Powers, logarithms, signs and random numbers."""

from __future__ import annotations

import math
from dataclasses import replace

import polars as pl

from hive_kernel.functions.binding import WRONG_ARGUMENTS, Argument, Bound, require
from hive_kernel.functions.numbers import java_random
from hive_kernel.functions.numbers.arithmetic import numeric_type, remainder
from hive_kernel.functions.parameters import NUMBER, Parameter, check
from hive_kernel.functions.registry import (
    BY_CAUSE,
    BY_COUNT,
    BY_NESTING,
    BY_SIGNATURE,
    BY_TYPE,
    generic,
    infix,
    named,
    scalar,
)
from hive_kernel.on_demand import np
from hive_kernel.types import decimals, floats
from hive_kernel.types.batches import failing_where, per_batch
from hive_kernel.types.conversion import as_decimal, common_type, converts_implicitly
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import BIGINT, DOUBLE, INT, MAX_PRECISION, SMALLINT, STRING, TINYINT, VOID, DecimalType
from hive_kernel.types.staging import shared

_NUMBER_ONLY = Parameter("a number", lambda given: given.is_numeric, DOUBLE)


@generic("abs", example=("abs(-7)", "7"), errors=BY_COUNT)
def absolute(x: Argument) -> Bound:
    """x without its sign."""
    require(x.type.is_numeric or x.type == STRING, "a number", x)
    number = numeric_type(x)
    result = DOUBLE if number.is_floating else INT if number.is_integer and number != BIGINT else number
    return Bound(result, pl.Expr.abs, [result], uses_arguments_once=True)


@generic("sign", example=("sign(-7)", "-1.0"), errors=BY_SIGNATURE)
def sign(x: Argument) -> Bound:
    """-1, 0 or 1, as x is below, at or above zero. It is an int for a decimal, and otherwise a double."""
    if isinstance(numeric_type(x), DecimalType) or x.type == VOID:
        return Bound(INT, lambda value: decimals.unscaled(value).sign().cast(pl.Int32), uses_arguments_once=True)
    return Bound(DOUBLE, lambda value: value.sign().fill_nan(-1).cast(pl.Int8).cast(pl.Float64), [DOUBLE])


@generic(
    "pmod", example=("pmod(-7, 3)", "2"), spell=infix("pmod"), errors=BY_NESTING._replace(wrong_count=WRONG_ARGUMENTS)
)
def pmod(a: Argument, b: Argument) -> Bound:
    """The remainder of a divided by b, with the sign of b. NULL if b is zero."""
    modulo = remainder(a, b)
    if not isinstance(modulo.type, DecimalType):
        wide = polars_type(INT if modulo.type in (TINYINT, SMALLINT) else modulo.type)

        def twice(i: pl.Expr, j: pl.Expr) -> pl.Expr:
            """Hive adds b whatever the sign, so the sum can overflow or lose digits."""
            return modulo.build(shared(modulo.build(i, j).cast(wide) + j), j).cast(polars_type(modulo.type))

        return replace(modulo, build=twice)
    x, y = map(as_decimal, modulo.takes)
    scale = max(x.scale, y.scale)
    result = DecimalType(min(max(x.precision - x.scale, y.precision - y.scale) + scale, MAX_PRECISION), scale)

    def build(i: pl.Expr, j: pl.Expr) -> pl.Expr:
        rest = shared(decimals.unscaled(decimals.remainder(i, x, j, y, result)))
        is_opposite = rest.sign() * decimals.unscaled(j).sign() < 0
        divisor = decimals.unscaled(decimals.rescale(j, y, result))
        return decimals.from_unscaled(pl.when(is_opposite).then(rest + divisor).otherwise(rest), result)

    return Bound(result, build, modulo.takes)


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
    # For an exponent of 0.5 Polars takes the square root, which differs at -Infinity and -0.0.
    is_unsigned = (exponent == 0.5) & (base.is_infinite() | (base == 0))
    raised = pl.when(is_unsigned).then(base.abs()).otherwise(base.pow(exponent))
    return pl.when(undefined & base.is_not_null()).then(float("nan")).otherwise(raised)


@scalar("sqrt", takes=[DOUBLE], returns=DOUBLE, example=("sqrt(16)", "4.0"))
def sqrt(x: pl.Expr) -> pl.Expr:
    """The square root of x, or NULL if x is negative."""
    return pl.when(x >= 0).then(x.sqrt())  # Polars would give NaN


@scalar("cbrt", takes=[_NUMBER_ONLY], returns=DOUBLE, example=("cbrt(27)", "3.0"), errors=BY_CAUSE)
def cbrt(x: pl.Expr) -> pl.Expr:
    """The cube root of x."""
    return x.cbrt()


@scalar("exp", takes=[DOUBLE], returns=DOUBLE, example=("exp(0)", "1.0"))
def exp(x: pl.Expr) -> pl.Expr:
    """e raised to the power x."""
    return x.exp()


@scalar("ln", takes=[DOUBLE], returns=DOUBLE, example=("ln(1)", "0.0"))
def ln(x: pl.Expr) -> pl.Expr:
    """The natural logarithm of x, or NULL unless x is above zero."""
    return pl.when(x > 0).then(x.log())


@scalar("log", takes=[DOUBLE], returns=DOUBLE, usage="log([base, ]x)", example=("log(2, 8)", "3.0"))
def log(first: pl.Expr, second: pl.Expr | None = None) -> pl.Expr:
    """The logarithm of x, by default the natural one. NULL unless x is above zero and the base above one."""
    return ln(first) if second is None else floats.divide(ln(second), pl.when(first > 1).then(first.log()))


@scalar("log2", takes=[DOUBLE], returns=DOUBLE, example=("log2(8)", "3.0"))
def log2(x: pl.Expr) -> pl.Expr:
    """The logarithm of x to base 2, or NULL unless x is above zero."""
    return log(pl.lit(2.0), x)


@scalar("log10", takes=[DOUBLE], returns=DOUBLE, example=("log10(1000)", "3.0"))
def log10(x: pl.Expr) -> pl.Expr:
    """The logarithm of x to base 10, or NULL unless x is above zero."""
    # Polars' own gives 2.9999999999999996 for a thousand.
    logarithm = per_batch(lambda batch: pl.Series(np.log10(batch.to_numpy())), pl.Float64(), pl.when(x > 0).then(x))
    return pl.when(x > 0).then(logarithm)


@scalar("e", takes=[], returns=DOUBLE, example=("e()", "2.718281828459045"))
def e() -> pl.Expr:
    """The base of natural logarithms."""
    return pl.lit(math.e)


@scalar("factorial", takes=[INT], returns=BIGINT, example=("factorial(5)", "120"), errors=BY_CAUSE)
def factorial(n: pl.Expr) -> pl.Expr:
    """The product of the numbers from 1 to n. NULL if n is negative or above 20."""
    return n.replace_strict({k: math.factorial(k) for k in range(21)}, default=None, return_dtype=pl.Int64)


@generic("width_bucket", example=("width_bucket(35, 0, 100, 10)", "4"), since="3.0")
def width_bucket(x: Argument, start: Argument, end: Argument, count: Argument) -> Bound:
    """Which of `count` equal parts of the range holds x. It is 0 before the start, and count + 1 from the end on."""
    for number in (x, start, end, count):
        check(_NUMBER_ONLY, number)
    common = common_type([INT, x.type, start.type, end.type])
    assert common

    def build(value: pl.Expr, low: pl.Expr, high: pl.Expr, parts: pl.Expr) -> pl.Expr:
        if not common.is_floating:
            value, low, high = map(decimals.unscaled, (value, low, high))
        is_known = pl.all_horizontal(each.is_not_null() for each in (value, low, high, parts))
        wrong = pl.when(is_known & ((parts <= 0) | (low == high))).then(parts)
        message = "width_bucket needs a count above 0, and two different ends."
        parts = shared(failing_where(parts, wrong, pl.Int32(), message))
        share = (value - low).abs() * parts.cast(polars_type(common) if common.is_floating else pl.Int128)
        inside = floats.divide(share, (high - low).abs()) if common.is_floating else share // (high - low).abs()
        is_rising = high > low
        return pl.when(is_known).then(
            pl.when(value.cast(pl.Float64).is_nan() | pl.when(is_rising).then(value < low).otherwise(value > low))
            .then(0)
            .when(pl.when(is_rising).then(value >= high).otherwise(value <= high))
            .then(parts + 1)
            .otherwise((inside + 1).cast(pl.Int32, strict=False))
        )

    return Bound(INT, build, [common, common, common, INT])


@generic("rand", example=("rand(100)", "0.7220096548596434"), deterministic=False, errors=BY_SIGNATURE)
def rand(seed: Argument | None = None) -> Bound:
    """A random number from 0 up to 1. The same seed gives the same sequence down the rows."""
    if seed:
        require(converts_implicitly(seed.type, BIGINT), "an integer", seed)

    def numbers(seeds: pl.Series) -> pl.Series:
        first = seeds.head(1).sum() or 0  # Hive reads the seed once
        return pl.Series(java_random.doubles(int(first), len(seeds)))

    def numbers_at(rows: pl.Series) -> pl.Series:
        if seed is None or rows.null_count() == len(rows):
            return pl.Series(np.random.default_rng().random(len(rows)))
        first, last = rows.drop_nulls().gather([0, -1])
        return pl.Series(java_random.doubles(seed.value or 0, last - first + 1, skip=first)).gather(rows - first)

    def build(given: pl.Expr | None = None) -> pl.Expr:
        rows = pl.int_range(pl.len(), dtype=pl.Int64)
        if seed and not (seed.is_constant and seed.type.is_integer):
            return (rows * 0 + given).map_batches(numbers, pl.Float64)
        return rows.map_batches(numbers_at, pl.Float64, is_elementwise=True)  # so that the rows stream

    return Bound(DOUBLE, build, [BIGINT] if seed else [])
