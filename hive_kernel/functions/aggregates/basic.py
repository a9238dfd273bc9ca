"""Functions of a group of rows. They skip NULLs, and all but count give NULL if no value is left."""

from __future__ import annotations

from collections.abc import Callable

import polars as pl

from hive_kernel.functions.binding import Argument, BoundAggregate, require
from hive_kernel.functions.nested.java_maps import as_sent, has_map
from hive_kernel.functions.numbers.arithmetic import decimal_operand, numeric_type
from hive_kernel.functions.registry import generic
from hive_kernel.types import decimals, floats
from hive_kernel.types.casts import cast
from hive_kernel.types.holding import make_struct, struct_field
from hive_kernel.types.model import (
    BIGINT,
    DOUBLE,
    MAX_PRECISION,
    TIMESTAMP,
    VOID,
    ArrayType,
    DecimalType,
    HiveType,
    StructType,
)
from hive_kernel.types.staging import each

_SUM_DIGITS = 10  # added to a decimal's precision


def summed_type(x: Argument) -> HiveType:
    require(x.type != VOID, "a number", x)
    return DOUBLE if x.type == TIMESTAMP else numeric_type(x)


def _sum_type(number: DecimalType) -> DecimalType:
    return DecimalType(min(number.precision + _SUM_DIGITS, MAX_PRECISION), number.scale)


def _decimal_parts(value: pl.Expr, number: DecimalType) -> list[pl.Expr]:
    """The count and the sum. Where 128 bits could wrap around, the sum of the upper 64 tells whether they did."""
    total = decimals.unscaled(value).sum()
    if number.precision + _SUM_DIGITS > MAX_PRECISION:
        total = pl.when((decimals.unscaled(value) // pl.lit(2**64, pl.Int128)).sum().abs() < 7 * 2**60).then(total)
    return [value.count(), total]


@generic("count", kind="aggregate", usage="count(* | [DISTINCT] x, ...)", example=("count(*)", "1"))
def count(*values: Argument) -> BoundAggregate:
    """The number of rows, or of those in which no argument is NULL."""

    def reduce(*columns: pl.Expr) -> list[pl.Expr]:
        if len(columns) > 1:
            return [pl.all_horizontal(column.is_not_null() for column in columns).sum()]
        return [columns[0].count() if columns else pl.len()]

    def reduce_distinct(*columns: pl.Expr) -> list[pl.Expr]:
        whole = pl.all_horizontal(column.is_not_null() for column in columns)
        value = pl.when(whole).then(make_struct(columns)) if len(columns) > 1 else columns[0]
        return [value.n_unique() - (value.count() < value.len())]

    is_flat = all(value.type.is_primitive for value in values)
    return BoundAggregate(
        BIGINT, reduce, lambda rows: rows.cast(pl.Int64), reduce_distinct=reduce_distinct if is_flat else None
    )


@generic("sum", kind="aggregate", example=("sum(2)", "2"))
def sum_(x: Argument) -> BoundAggregate:
    """The total of the values."""
    number = summed_type(x)
    if isinstance(number, DecimalType):
        term = decimal_operand(x)
        exact = _sum_type(term)
        return BoundAggregate(
            exact,
            lambda value: _decimal_parts(value, term),
            lambda rows, total: decimals.from_unscaled(pl.when(rows > 0).then(total), exact),
            [term],
        )
    result = BIGINT if number.is_integer else DOUBLE
    taken = x.type if x.type.is_text else result  # text is counted before its cast, so what is no number adds zero
    return BoundAggregate(
        result,
        lambda value: [value.count(), cast(value, taken, result).sum()],
        lambda rows, total: pl.when(rows > 0).then(total),
        [taken],
    )


@generic("avg", kind="aggregate", example=("avg(2)", "2.0"))
def avg(x: Argument) -> BoundAggregate:
    """The mean of the values."""
    number = summed_type(x)
    if not isinstance(number, DecimalType):
        return BoundAggregate(
            DOUBLE,
            lambda value: [value.count(), value.sum()],
            lambda rows, total: floats.divide(total, rows.cast(pl.Float64)),
            [DOUBLE],
            StructType(("count", "sum", "input"), (BIGINT, DOUBLE, x.type)),
        )
    added = min(4, MAX_PRECISION - number.precision)
    result, exact = DecimalType(number.precision + added, number.scale + added), _sum_type(number)
    return BoundAggregate(
        result,
        lambda value: _decimal_parts(value, number),
        lambda rows, total: decimals.calculate(
            total, rows, lambda a, b: (a * 10**added, b), exact.precision + added, result
        ),
        partial_type=StructType(("count", "sum", "input"), (BIGINT, exact, x.type)),
    )


def _extreme(x: Argument, of_primitives: Callable[[pl.Expr], pl.Expr], descending: bool) -> BoundAggregate:
    require(not has_map(x.type), "a value that can be ordered", x)
    if x.type.is_primitive:
        return BoundAggregate(x.type, lambda value: [of_primitives(value)])

    def reduce(value: pl.Expr) -> list[pl.Expr]:
        # A NULL inside a value loses both ways: it is the least for max, and the greatest for min.
        return [value.sort().last() if descending else value.sort_by(_nulls_last(value, x.type)).first()]

    return BoundAggregate(x.type, reduce)


def _nulls_last(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """A key to sort by. Polars' own option does not reach inside a value."""
    parts = [value]
    if isinstance(hive_type, ArrayType):
        parts = [each(value, lambda item: _nulls_last(item, hive_type.element))]
    elif isinstance(hive_type, StructType):
        parts = [_nulls_last(struct_field(value, at), field) for at, field in enumerate(hive_type.types)]
    return make_struct([value.is_null(), *parts])


@generic("min", kind="aggregate", example=("min(2)", "2"))
def min_(x: Argument) -> BoundAggregate:
    """The least value."""
    return _extreme(x, pl.Expr.min, descending=False)


@generic("max", kind="aggregate", example=("max(2)", "2"))
def max_(x: Argument) -> BoundAggregate:
    """The greatest value. NaN is greater than any number."""
    return _extreme(x, pl.Expr.nan_max if x.type.is_floating else pl.Expr.max, descending=True)


def _collected(x: Argument, choose: Callable[[pl.Expr], pl.Expr]) -> BoundAggregate:
    require(x.type.name != "uniontype", "a value that is no union", x)
    return BoundAggregate(
        ArrayType(x.type), lambda value: [choose(as_sent(value, x.type).drop_nulls()).implode()], follows_order=True
    )


@generic("collect_list", kind="aggregate", example=("collect_list(2)", "[2]"))
def collect_list(x: Argument) -> BoundAggregate:
    """An array of the values, in the order in which the rows arrive. It is empty if all are NULL."""
    return _collected(x, lambda values: values)


@generic("collect_set", kind="aggregate", example=("collect_set(2)", "[2]"))
def collect_set(x: Argument) -> BoundAggregate:
    """An array of the distinct values, in the order in which each first arrives. It is empty if all are NULL."""
    return _collected(x, lambda values: values.unique(maintain_order=True))
