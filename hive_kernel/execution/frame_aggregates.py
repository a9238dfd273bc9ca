"""An aggregate over each row's frame. Counts, sums and extremes take no longer for wide frames; the others do."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import polars as pl

from hive_kernel.errors import execution_error
from hive_kernel.execution.grouping import reduced_parts
from hive_kernel.execution.window_frames import PLACE
from hive_kernel.functions.binding import BoundAggregate
from hive_kernel.on_demand import np
from hive_kernel.operators.expressions import Window
from hive_kernel.types.model import DOUBLE
from hive_kernel.types.staging import project

_MOST_FRAMED_ROWS = 500_000_000
_ROWS_AT_ONCE = 2_000_000
_START, _END = PLACE.frame


def aggregated(
    window: Window, bound: BoundAggregate, rows: pl.DataFrame, operands: list[pl.Expr], is_streamed: bool
) -> pl.Series:
    name = window.function.name
    if window.frame.is_whole:
        partitions = _reduced(window, bound, rows, operands, PLACE.partition.start)
        return _finished(bound, partitions).gather(rows["partition start"].rle_id())
    if name in ("min", "max"):
        return _extreme(rows, operands[0], np.minimum if name == "min" else np.maximum)
    if name in ("count", "sum", "avg") and not window.distinct:
        return _from_totals(window, bound, rows, operands, is_streamed)
    return _frame_by_frame(window, bound, rows, operands)


def _reduced(
    window: Window, bound: BoundAggregate, rows: pl.DataFrame, operands: list[pl.Expr], key: pl.Expr
) -> pl.DataFrame:
    parts = [part.alias(f"part {at}") for at, part in enumerate(reduced_parts(bound, operands, window.distinct))]
    if key is PLACE.row:  # this engine is quicker with sorted groups, but would add up doubles in another order
        groups = rows.lazy().group_by(key.set_sorted(), maintain_order=True)
        return groups.agg(parts).drop("row").collect(engine="in-memory")
    return rows.lazy().group_by(group=key, maintain_order=True).agg(parts).drop("group").collect()


def _finished(bound: BoundAggregate, parts: pl.DataFrame) -> pl.Series:
    return project(parts.lazy(), lambda: {"value": bound.finish(*map(pl.col, parts.columns))}).collect().to_series()


def _from_totals(
    window: Window, bound: BoundAggregate, rows: pl.DataFrame, operands: list[pl.Expr], is_streamed: bool
) -> pl.Series:
    """Their parts are a count and perhaps a sum, which add up from row to row."""
    counts, *terms = _reduced(window, bound, rows, operands, PLACE.row)
    counts = counts.cast(pl.Int64)
    count = _total(rows, counts)
    if not terms:
        return _finished(bound, count.to_frame())
    if terms[0].dtype.is_float() and window.frame.start is not None and not is_streamed:
        total = pl.Series(_combined(rows, terms[0].to_numpy(), np.add, 0.0))
    else:
        total = _total(rows, terms[0])
    if terms[0].dtype == pl.Int128:  # a sum of doubles tells whether 128 bits wrapped around
        total = pl.select(pl.when(_total(rows, terms[0].cast(pl.Float64)).abs() < 1.5e38).then(total)).to_series()
    slid = _slid_over_nulls(rows, counts, count, is_streamed)
    if window.function.name == "sum":
        count = count + slid
    result = _finished(bound, pl.DataFrame({"count": count, "total": total}))
    return (
        result.set(slid, float("nan"))
        if window.function.name == "avg" and is_streamed and bound.type == DOUBLE
        else result
    )


def _total(rows: pl.DataFrame, terms: pl.Series) -> pl.Series:
    """The running total at the frame's end, less that before its start."""
    if terms.dtype.is_integer():  # exact, so the total may run on through all partitions
        totals = pl.lit(terms.clear(1).fill_null(0).append(terms.fill_null(0).cum_sum()).rechunk())
        return rows.select(totals.gather(_END) - totals.gather(_START)).to_series()
    by_partition = pl.col("term").cum_sum().over(PLACE.partition.start.set_sorted())
    running = rows.with_columns(term=terms).select(by_partition).to_series()

    def before(position: pl.Expr) -> pl.Expr:
        return pl.lit(running).gather(pl.when(position > PLACE.partition.start).then(position - 1)).fill_null(0)

    return rows.select(before(_END) - before(_START)).to_series()


def _slid_over_nulls(rows: pl.DataFrame, counts: pl.Series, count: pl.Series, is_streamed: bool) -> pl.Series:
    """The frames without a value in which Hive, having subtracted what left the frame, holds a zero and not NULL."""
    if is_streamed:
        is_slid = pl.lit(_total(rows.with_columns(PLACE.partition.start.alias("frame start")), counts) > 0) & (
            _START < _END
        )
    else:
        is_updated = (PLACE.row > PLACE.partition.start) & (_START.diff() + _END.diff() < _END - _START)
        is_slid = pl.when(count > 0).then(True).when(~is_updated).then(False).forward_fill()
    return rows.select(is_slid & pl.lit(count == 0)).to_series()


def _extreme(rows: pl.DataFrame, value: pl.Expr, choose: np.ufunc) -> pl.Series:
    """Of any type, by the values' ranks."""
    in_order = rows.select(value.arg_sort()).to_series()
    values = rows.select(value).to_series()
    nothing = rows.height if choose is np.minimum else -1
    ranks = np.where(values.is_null().to_numpy(), nothing, in_order.arg_sort().cast(pl.Int64).to_numpy())
    return values.gather(in_order).gather(pl.Series(_combined(rows, ranks, choose, nothing)).replace(nothing, None))


def _combined(rows: pl.DataFrame, values: np.ndarray, combine: Callable[..., np.ndarray], neutral: float) -> np.ndarray:
    """A frame is a run of 1 row, one of 2, one of 4 and so on, by the bits of its length."""
    position = rows["frame start"].to_numpy().copy()
    lengths, result, width = rows["frame end"].to_numpy() - position, np.full_like(values, neutral), 1
    with np.errstate(invalid="ignore", over="ignore"):
        while width <= lengths.max():
            takes = np.flatnonzero(lengths & width)
            result[takes] = combine(result[takes], values[position[takes]])
            position[takes] += width
            values, width = combine(values[:-width], values[width:]), width * 2
    return result


def _frame_by_frame(
    window: Window, bound: BoundAggregate, rows: pl.DataFrame, operands: Sequence[pl.Expr]
) -> pl.Series:
    numbers = rows.select(pl.struct(_START, _END).rle_id()).to_series()
    frames = (
        rows.filter(numbers.is_first_distinct()).select(_START, _END, size=(_END - _START).cum_sum()).with_row_index()
    )
    if frames["size"][-1] > _MOST_FRAMED_ROWS:
        message = (
            f"{window.function.name} would read more than {_MOST_FRAMED_ROWS:,} rows in these frames. Narrow them."
        )
        raise execution_error(message, window.span)
    values, present = rows.select(operands), [operand.filter(PLACE.row.is_not_null()) for operand in operands]
    results = []
    for _, batch in frames.group_by(pl.col("size") // _ROWS_AT_ONCE, maintain_order=True):
        members = batch.select("index", row=pl.int_ranges(_START, _END)).explode("row", empty_as_null=True)
        members = members.hstack(values[members["row"]])
        results.append(_finished(bound, _reduced(window, bound, members, present, pl.col("index"))))
    return pl.concat(results).gather(numbers)
