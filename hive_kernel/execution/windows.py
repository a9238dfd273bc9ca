"""A PTF's functions. Its rows arrive sorted, so a partition, a run of ties and a frame are each two positions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import polars as pl

from hive_kernel.execution.frame_aggregates import aggregated
from hive_kernel.execution.frames import compute
from hive_kernel.execution.keys import with_copied_maps
from hive_kernel.execution.window_frames import PLACE, framed
from hive_kernel.functions.binding import BoundAggregate, BoundWindow
from hive_kernel.operators.expressions import ColumnRef, Expression, Window, converted, frame_name, rewrite
from hive_kernel.operators.nodes import PTF, numbered
from hive_kernel.types.holding import polars_type

_STREAMED_ROWS = 25_000  # hive.join.cache.size
_STREAMING_AGGREGATES = ("sum", "avg", "min", "max", "first_value", "last_value")


def with_windows(node: PTF, source: pl.LazyFrame) -> pl.LazyFrame:
    windows = list(node.functions.values())
    source = with_copied_maps(source, node.input.columns)
    rows = _SortedRows(source.collect(), windows[0], is_streamed=all(map(_can_stream, windows)))
    return rows.columns.with_columns(
        rows.computed(w).alias(frame_name(name)) for name, w in node.functions.items()
    ).lazy()


def _can_stream(window: Window) -> bool:
    """Whether Hive computes it as the rows arrive, which shows in a sliding sum. It does so for all or for none."""
    frame = window.frame
    if isinstance(window.bound, BoundWindow) and not window.bound.has_frame:
        return window.function.name not in ("percent_rank", "cume_dist", "ntile")
    if frame.is_range or frame.end is None:
        return False
    if frame.start is None:
        return window.function.name in _STREAMING_AGGREGATES and not window.distinct
    return frame.end - frame.start < _STREAMED_ROWS


class _SortedRows:
    def __init__(self, columns: pl.DataFrame, sorting: Window, is_streamed: bool) -> None:
        self.columns, self._is_streamed = columns, is_streamed
        self._keys = self._values([*sorting.partition_by, *(key.value for key in sorting.order_by)])
        self._first_sort_key = self._keys[len(sorting.partition_by)]
        partitions = _runs("partition", self._keys[: len(sorting.partition_by)])
        self._places = pl.DataFrame({"row": pl.int_range(columns.height, eager=True), **partitions})

    @cached_property
    def _places_with_peers(self) -> pl.DataFrame:
        return self._places.with_columns(**_runs("peers", self._keys))

    def computed(self, window: Window) -> pl.Series:
        if self.columns.is_empty():
            return pl.Series(dtype=polars_type(window.type))
        values = self._values(converted(window.operands, window.bound.takes))
        if isinstance(window.bound, BoundWindow) and not window.bound.has_frame:
            places = self._places_with_peers if window.bound.ranks else self._places
        else:
            by_peers = window.frame.is_range and not window.frame.is_whole
            places = framed(self._places_with_peers if by_peers else self._places, window, self._first_sort_key)
        rows = places.with_columns(values)
        operands = [pl.col(value.name) for value in values]
        if isinstance(window.bound, BoundAggregate):
            return aggregated(window, window.bound, rows, operands, self._is_streamed)
        return rows.select(window.bound.build(PLACE, *operands).cast(polars_type(window.type))).to_series()

    def _values(self, expressions: Sequence[Expression]) -> list[pl.Series]:
        nested: dict[str, pl.Series] = {}

        def as_column(part: Expression) -> Expression | None:
            if not isinstance(part, Window):
                return None
            nested[frame_name(name := f"nested {len(nested)}")] = self.computed(part)
            return ColumnRef(part.type, name)

        values = numbered([rewrite(each, as_column) for each in expressions])
        return compute(self.columns.with_columns(**nested).lazy(), values).collect().get_columns()[: len(values)]


def _runs(name: str, keys: Sequence[pl.Series]) -> dict[str, pl.Series]:
    """Where each row's run of equal keys starts and ends."""
    is_first = pl.any_horizontal(pl.all().ne_missing(pl.all().shift())) | (pl.int_range(pl.len()) == 0)
    starts_run = pl.DataFrame(keys).select(is_first).to_series()
    starts, run = starts_run.arg_true().cast(pl.Int64), starts_run.cum_sum() - 1
    return {f"{name} start": starts.gather(run), f"{name} end": starts.shift(-1, fill_value=len(run)).gather(run)}
