"""Variance, covariance and the least-squares line. A row counts only if no argument is NULL."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from hive_kernel.functions.aggregates.basic import avg, count, summed_type
from hive_kernel.functions.binding import Argument, BoundAggregate, require
from hive_kernel.functions.registry import generic
from hive_kernel.types.floats import divide
from hive_kernel.types.model import BIGINT, DOUBLE, TIMESTAMP, StructType

_OF_ONE_VALUE = "Of a single value, var_samp and stddev_samp are 0 in Hive 2, and NULL in Hive 3 and later."


def _sent(*names: str) -> StructType:
    return StructType(("count", *names), (BIGINT, *[DOUBLE] * len(names)))


_VARIANCE = _sent("sum", "variance")
_COVARIANCE = _sent("xavg", "yavg", "covar")
_CORRELATION = _sent("xavg", "yavg", "xvar", "yvar", "covar")


def require_numbers(*values: Argument) -> None:
    for value in values:
        require(value.type.is_numeric or value.type == TIMESTAMP, "a number", value)


def _spread(
    x: Argument, *, of_sample: bool, finish: Callable[[pl.Expr], pl.Expr] = lambda same: same
) -> BoundAggregate:
    summed_type(x)
    require(not (of_sample and x.type.name in ("char", "varchar")), "a number or a string", x)
    return BoundAggregate(
        DOUBLE,
        lambda value: [value.count(), value.var(ddof=int(of_sample))],
        lambda rows, variance: pl.when(rows == 1).then(0.0).otherwise(finish(variance)),
        [DOUBLE],
        _VARIANCE,
    )


@generic("var_pop", "variance", kind="aggregate", example=("var_pop(2)", "0.0"))
def var_pop(x: Argument) -> BoundAggregate:
    """The variance of a population: the mean of the squared distances from the mean."""
    return _spread(x, of_sample=False)


@generic("var_samp", kind="aggregate", example=("var_samp(2)", "0.0"), changed=_OF_ONE_VALUE)
def var_samp(x: Argument) -> BoundAggregate:
    """The variance of a sample. Of a single value it is 0, where Hive 3 and later give NULL."""
    return _spread(x, of_sample=True)


@generic("stddev_pop", "stddev", "std", kind="aggregate", example=("stddev_pop(2)", "0.0"))
def stddev_pop(x: Argument) -> BoundAggregate:
    """The standard deviation of a population: the square root of var_pop."""
    return _spread(x, of_sample=False, finish=pl.Expr.sqrt)


@generic("stddev_samp", kind="aggregate", example=("stddev_samp(2)", "0.0"), changed=_OF_ONE_VALUE)
def stddev_samp(x: Argument) -> BoundAggregate:
    """The standard deviation of a sample. Of a single value it is 0, where Hive 3 and later give NULL."""
    return _spread(x, of_sample=True, finish=pl.Expr.sqrt)


class _Pairs(NamedTuple):
    """The count, the means, and the sums of products of the distances from the means."""

    rows: pl.Expr
    x: pl.Expr
    y: pl.Expr
    xx: pl.Expr
    yy: pl.Expr
    xy: pl.Expr


def _of_pairs(y: Argument, x: Argument, sent: StructType, finish: Callable[[_Pairs], pl.Expr]) -> BoundAggregate:
    require_numbers(y, x)

    def reduce(ys: pl.Expr, xs: pl.Expr) -> list[pl.Expr]:
        ys, xs = pl.when(xs.is_not_null()).then(ys), pl.when(ys.is_not_null()).then(xs)
        dx, dy = _from_mean(xs), _from_mean(ys)
        return [xs.count(), xs.mean(), ys.mean(), (dx * dx).sum(), (dy * dy).sum(), (dx * dy).sum()]

    def answer(rows: pl.Expr, x_mean: pl.Expr, y_mean: pl.Expr, *sums: pl.Expr) -> pl.Expr:
        sums = tuple(pl.when(rows > 1).then(total).otherwise(0.0) for total in sums)  # even of one infinite value
        return pl.when(rows > 0).then(finish(_Pairs(rows.cast(pl.Float64), x_mean, y_mean, *sums)))

    return BoundAggregate(DOUBLE, reduce, answer, [DOUBLE, DOUBLE], sent)


def _from_mean(values: pl.Expr) -> pl.Expr:
    shifted = values - values.min()  # so that equal values are exactly at their mean
    return shifted - shifted.mean()


@generic("covar_pop", kind="aggregate", example=("covar_pop(1, 2)", "0.0"))
def covar_pop(x: Argument, y: Argument) -> BoundAggregate:
    """The covariance of a population of pairs."""
    return _of_pairs(x, y, _COVARIANCE, lambda pairs: divide(pairs.xy, pairs.rows))


@generic("covar_samp", kind="aggregate", example=("covar_samp(1, 2)", "NULL"))
def covar_samp(x: Argument, y: Argument) -> BoundAggregate:
    """The covariance of a sample of pairs. NULL for a single pair."""
    return _of_pairs(x, y, _COVARIANCE, lambda pairs: divide(pairs.xy, pairs.rows - 1))


@generic("corr", kind="aggregate", example=("corr(1, 2)", "NULL"))
def corr(y: Argument, x: Argument) -> BoundAggregate:
    """Pearson's coefficient of correlation. NULL if either argument never varies."""
    return _of_pairs(y, x, _CORRELATION, lambda pairs: divide(divide(pairs.xy, pairs.yy.sqrt()), pairs.xx.sqrt()))


@generic("regr_slope", kind="aggregate", example=("regr_slope(1, 2)", "NULL"))
def regr_slope(y: Argument, x: Argument) -> BoundAggregate:
    """The slope of the least-squares line. NULL if x never varies."""
    return _of_pairs(y, x, _CORRELATION, lambda pairs: divide(pairs.xy, pairs.xx))


@generic("regr_intercept", kind="aggregate", example=("regr_intercept(1, 2)", "NULL"))
def regr_intercept(y: Argument, x: Argument) -> BoundAggregate:
    """The height of the least-squares line where x is 0. NULL if x never varies."""
    return _of_pairs(y, x, _CORRELATION, lambda pairs: pairs.y - divide(pairs.xy, pairs.xx) * pairs.x)


@generic("regr_r2", kind="aggregate", example=("regr_r2(1, 2)", "NULL"))
def regr_r2(y: Argument, x: Argument) -> BoundAggregate:
    """The share of y's variance that the least-squares line explains. NULL if x never varies."""

    def finish(pairs: _Pairs) -> pl.Expr:
        return pl.when(pairs.xx != 0).then(divide(divide(pairs.xy * pairs.xy, pairs.xx), pairs.yy).fill_null(1.0))

    return _of_pairs(y, x, _CORRELATION, finish)


@generic("regr_sxx", kind="aggregate", example=("regr_sxx(1, 2)", "0.0"))
def regr_sxx(y: Argument, x: Argument) -> BoundAggregate:
    """The sum of the squared distances of x from its mean."""
    return _of_pairs(y, x, _VARIANCE, lambda pairs: pairs.xx)


@generic("regr_syy", kind="aggregate", example=("regr_syy(1, 2)", "0.0"))
def regr_syy(y: Argument, x: Argument) -> BoundAggregate:
    """The sum of the squared distances of y from its mean."""
    return _of_pairs(y, x, _VARIANCE, lambda pairs: pairs.yy)


@generic("regr_sxy", kind="aggregate", example=("regr_sxy(1, 2)", "0.0"))
def regr_sxy(y: Argument, x: Argument) -> BoundAggregate:
    """The sum of the products of the distances of x and y from their means."""
    return _of_pairs(y, x, _CORRELATION, lambda pairs: pairs.xy)


@generic("regr_count", kind="aggregate", example=("regr_count(1, 2)", "1"))
def regr_count(y: Argument, x: Argument) -> BoundAggregate:
    """The number of rows in which neither argument is NULL."""
    require_numbers(y, x)
    return count(y, x)


def _mean_of(y: Argument, x: Argument, at: int) -> BoundAggregate:
    require_numbers(y, x)
    mean, takes = avg((y, x)[at]), [y.type, x.type]
    takes[at] = mean.takes[0] if mean.takes else takes[at]
    return replace(mean, takes=takes, reduce=lambda *pair: mean.reduce(pair[at].filter(pair[1 - at].is_not_null())))


@generic("regr_avgx", kind="aggregate", example=("regr_avgx(1, 2)", "2.0"))
def regr_avgx(y: Argument, x: Argument) -> BoundAggregate:
    """The mean of x over the rows in which y is not NULL."""
    return _mean_of(y, x, 1)


@generic("regr_avgy", kind="aggregate", example=("regr_avgy(1, 2)", "1.0"))
def regr_avgy(y: Argument, x: Argument) -> BoundAggregate:
    """The mean of y over the rows in which x is not NULL."""
    return _mean_of(y, x, 0)
