"""Percentiles, exact and approximate, and histograms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import polars as pl

from hive_kernel.errors import unsupported
from hive_kernel.functions.aggregates.histograms import BINS, histogram
from hive_kernel.functions.aggregates.moments import require_numbers
from hive_kernel.functions.binding import Argument, BoundAggregate, require
from hive_kernel.functions.registry import generic
from hive_kernel.types.batches import failing_where
from hive_kernel.types.conversion import converts_implicitly
from hive_kernel.types.floats import divide
from hive_kernel.types.holding import struct_field
from hive_kernel.types.model import BIGINT, BOOLEAN, DOUBLE, INT, VOID, ArrayType, HiveType, MapType, StructType
from hive_kernel.types.staging import each, shared

_DOUBLES = ArrayType(DOUBLE)
_DEFAULT_BINS = 10_000


def _fraction_type(p: Argument) -> HiveType:
    return p.type.element if isinstance(p.type, ArrayType) else p.type


def _checked(fraction: pl.Expr) -> pl.Expr:
    culprit = pl.when(~fraction.is_between(0, 1)).then(fraction)
    return failing_where(fraction, culprit, pl.Float64(), "A percentile is a fraction from 0 to 1, not {}.")


def _between(ordered: pl.Expr, position: pl.Expr) -> pl.Expr:
    below, above = position.floor(), position.ceil()
    low, high = (ordered.list.get(at.cast(pl.Int64)) for at in (below, above))
    return pl.when(low == high).then(low).otherwise((above - position) * low + (position - below) * high)


def _next_above(ordered: pl.Expr, position: pl.Expr) -> pl.Expr:
    return ordered.list.get(position.ceil().cast(pl.Int64))


def _exact(
    number: HiveType, p: Argument, pick: Callable[[pl.Expr, pl.Expr], pl.Expr], **also_sent: HiveType
) -> BoundAggregate:
    require(converts_implicitly(_fraction_type(p), DOUBLE) and p.type != VOID, "a fraction or an array of fractions", p)
    result = DOUBLE if p.type.is_primitive else _DOUBLES

    def finish(ordered: pl.Expr, wanted: pl.Expr) -> pl.Expr:
        last = shared(pl.when(ordered.list.len() > 0).then(ordered.list.len() - 1))

        def at(fraction: pl.Expr) -> pl.Expr:
            return pick(ordered, shared(last * _checked(fraction))).cast(pl.Float64)

        return at(wanted) if result == DOUBLE else pl.when(last.is_not_null()).then(each(wanted, at))

    sent = {"counts": MapType(number, BIGINT), "percentiles": _DOUBLES, **also_sent}
    return BoundAggregate(
        result,
        lambda value, wanted: [value.drop_nulls().sort().implode(), wanted.first()],
        finish,
        [number, result],
        StructType(tuple(sent), tuple(sent.values())),
        follows_order=not p.is_constant,
    )


@generic("percentile", kind="aggregate", example=("percentile(2, array(0.5, 0.9))", "[2.0,2.0]"))
def percentile(x: Argument, p: Argument) -> BoundAggregate:
    """The exact percentile of integers, at a fraction from 0 to 1 or at each of an array of them.

    It is interpolated between the two nearest values.
    """
    require(x.type.is_integer or x.type == VOID, "integers (percentile_approx takes other numbers)", x)
    return _exact(BIGINT, p, _between)


def _of_any_number(x: Argument, p: Argument, pick: Callable[[pl.Expr, pl.Expr], pl.Expr]) -> BoundAggregate:
    require(x.type.is_numeric or x.type == VOID, "a number", x)
    return _exact(BIGINT if x.type.is_integer else DOUBLE, p, pick, isascending=BOOLEAN)


@generic("percentile_cont", kind="aggregate", example=("percentile_cont(2.5, 0.5)", "2.5"), since="4.0")
def percentile_cont(x: Argument, p: Argument) -> BoundAggregate:
    """Like percentile, of numbers of any type."""
    return _of_any_number(x, p, _between)


@generic("percentile_disc", kind="aggregate", example=("percentile_disc(2.5, 0.5)", "2.5"), since="4.0")
def percentile_disc(x: Argument, p: Argument) -> BoundAggregate:
    """Like percentile_cont, but between two values it is the greater one."""
    return _of_any_number(x, p, _next_above)


def _quantiles(bins: pl.Expr, fractions: list[float]) -> Iterator[pl.Expr]:
    """Within the bin that reaches a fraction, a straight line is drawn from the centre of the bin before."""
    centres, heights = (shared(each(bins, partial(struct_field, position=at))) for at in (0, 1))
    running, total = shared(each(heights, pl.Expr.cum_sum)), shared(heights.list.sum())
    shares = shared(each(running, lambda so_far: divide(so_far, total)))
    for fraction in fractions:
        at = shared(shares.list.filter(pl.element() < fraction).list.len().cast(pl.Int64))
        centre, before, height = centres.list.get(at), centres.list.get(at - 1), heights.list.get(at)
        step = divide((fraction * total - (running.list.get(at) - height)) * (centre - before), height)
        yield pl.when(at == 0).then(centre).otherwise(before + step)


@generic("percentile_approx", kind="aggregate", example=("percentile_approx(2.5, 0.5)", "2.5"))
def percentile_approx(x: Argument, p: Argument, bins: Argument | None = None) -> BoundAggregate:
    """A percentile read from a histogram of 10,000 bins, or as many as given. p lies strictly between 0 and 1.

    p may be an array. Even of a few values, the answer is not that of percentile.
    """
    require_numbers(x)
    require(_fraction_type(p).is_numeric and not _fraction_type(p).is_integer, "a fraction or an array of them", p)
    require(p.is_constant, "a constant p")
    fractions = [float(given or 0) for given in (p.value if isinstance(p.value, list) else [p.value])]
    require(bool(fractions) and all(0 < fraction < 1 for fraction in fractions), "fractions strictly between 0 and 1")
    if bins:
        require(bins.type.is_integer, "an integer", bins)
        require(bins.is_constant and (bins.value or 0) > 0, "a constant, positive number of bins")

    def finish(values: pl.Expr) -> pl.Expr:
        summary = histogram(values, bins.value if bins else _DEFAULT_BINS)
        answers = list(_quantiles(summary, fractions))
        return answers[0] if p.type.is_primitive else pl.when(summary.is_not_null()).then(pl.list(answers))

    takes = [DOUBLE, p.type, *([bins.type] if bins else [])]
    return BoundAggregate(DOUBLE if p.type.is_primitive else _DOUBLES, _gathered, finish, takes, _DOUBLES, True)


@generic("histogram_numeric", kind="aggregate", example=("histogram_numeric(5, 2)", '[{"x":5.0,"y":1.0}]'))
def histogram_numeric(x: Argument, bins: Argument) -> BoundAggregate:
    """At most so many bins of uneven width, each with its centre x and height y. The order of the rows matters."""
    require_numbers(x)
    require(bins.type == INT, "an int", bins)
    if not bins.is_constant:
        raise unsupported("histogram_numeric with a number of bins that is not a constant")
    require((bins.value or 0) >= 2, "at least 2 bins")
    return BoundAggregate(BINS, _gathered, lambda values: histogram(values, bins.value), [DOUBLE, INT], _DOUBLES, True)


def _gathered(values: pl.Expr, *_: pl.Expr) -> list[pl.Expr]:
    return [values.drop_nulls().implode()]
