"""A lazy frame for each operator. Its columns are named by `frame_name`, and there may be more than the operator's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import polars as pl

from hive_kernel.execution.frames import compute, keep
from hive_kernel.execution.grouping import group
from hive_kernel.execution.joins import join
from hive_kernel.execution.keys import sortable, with_copied_maps
from hive_kernel.execution.limits import Portion, enough_rows, scan_feeding
from hive_kernel.execution.replanning import replanned
from hive_kernel.execution.replanning.row_order import AnyOrder
from hive_kernel.execution.scans import filtered_scan, scan
from hive_kernel.execution.sorting import in_order, sorted_by
from hive_kernel.execution.transforms import through_script
from hive_kernel.execution.unions import first_rows
from hive_kernel.execution.windows import with_windows
from hive_kernel.functions.binding import BoundTable
from hive_kernel.operators.expressions import Expression, converted, frame_name
from hive_kernel.operators.nodes import (
    PTF,
    UDTF,
    Columns,
    Filter,
    Forward,
    GroupBy,
    Join,
    LateralView,
    Limit,
    Operator,
    ReduceSink,
    Select,
    TableScan,
    Transform,
    Union,
    numbered,
)
from hive_kernel.operators.walking import Sinks, consumers, is_deterministic
from hive_kernel.settings import Settings
from hive_kernel.types.holding import struct_field
from hive_kernel.types.staging import project, shared

_LONGEST_CHAIN = 32  # operators; Polars takes the cube of their number to push filters down
_MOST_SHARED_BYTES = 1 << 27


def rows_of(sinks: Sinks, settings: Settings, warnings: list[str], *, in_job: bool = True) -> list[pl.LazyFrame]:
    """For each sink, exactly its columns, in order. Adds to `warnings`."""
    lowering = Lowering(quicker := replanned(sinks), settings, warnings, in_job)
    frames = [lowering.rows(sink.input, ordered=True) for sink in quicker]
    return [rows.select(frame_name(c.name) for c in sink.columns) for rows, sink in zip(frames, sinks, strict=True)]


class Lowering:
    _may_skip_rows = True  # in a scan, if the filter or the limit after it would drop them

    def __init__(self, sinks: Sinks, settings: Settings, warnings: list[str], in_job: bool) -> None:
        self._readers, self._settings, self._warnings, self._in_job = consumers(sinks), settings, warnings, in_job
        self._shared: dict[Operator, pl.LazyFrame] = {}
        self._portion: Portion = {}
        self._has_several_sinks = len(sinks) > 1
        self._depth = 0

    def rows(self, node: Operator, ordered: bool) -> pl.LazyFrame:
        """`ordered` says that the order of the rows can show in the result, so it must not vary from run to run."""
        if len(self._readers[node]) < 2 or isinstance(node, TableScan) or self._is_read_again(node):
            self._depth += 1
            rows = self._lowered(node, ordered)
            self._depth -= 1
            return rows if (self._depth + 1) % _LONGEST_CHAIN else _past_which_no_filter_moves(rows)
        if node not in self._shared:  # all the targets of an INSERT must see the same rows, random ones too
            self._shared[node] = self._lowered(node, ordered=True).collect().lazy()
        return self._shared[node]

    def _lowered(self, node: Operator, ordered: bool) -> pl.LazyFrame:
        is_random = not is_deterministic(node)  # the order of its input decides which row draws which number
        ordered = ordered or is_random
        match node:
            case TableScan():
                return scan(node, self._settings, in_job=self._in_job, only=self._portion.get(node))
            case Filter(input=TableScan() as table) if self._may_skip_rows:
                only = self._portion.get(table)
                return filtered_scan(table, node.predicate, self._settings, in_job=self._in_job, only=only)
            case Filter():
                return keep(self.rows(node.input, ordered), node.predicate)
            case Select():
                return compute(self.rows(node.input, ordered), node.values)
            case GroupBy():
                rows = self.rows(node.input, is_random or any(each.bound.follows_order for each in node.aggregates))
                rows = compute(rows, numbered(node.keys)) if node.is_map_only else group(node, rows, ordered)
                return keep(rows, node.key_filter) if node.key_filter else rows
            case Join():
                return self._join(node, ordered)
            case ReduceSink():
                rows = compute(self.rows(node.input, ordered), node.emitted)
                return _sorted(node, rows, self._feeds_windows(node)) if ordered and node.keys else rows
            case Forward():
                return self.rows(node.input, ordered)
            case AnyOrder():
                return self.rows(node.input, ordered=False)
            case Limit():
                rows = self._start_of_input(node)
                return rows.slice(node.offset, node.count) if node.is_final else rows.head(node.offset + node.count)
            case Union():
                if (first := first_rows(node, self._readers, lambda each: self.rows(each, True))) is not None:
                    return first
                values = {column.name: column for column in node.columns}
                return pl.concat([compute(self.rows(each, ordered), values) for each in node.inputs])
            case PTF():
                return with_windows(node, self.rows(node.input, ordered=True))
            case Transform():
                return through_script(node, self.rows(node.input, ordered=True), self._settings, self._warnings)
            case LateralView():
                rows = self.rows(node.input, ordered)
                return _made(rows, node.bound, node.arguments, node.made, node.passed, is_outer=node.is_outer)
        assert isinstance(node, UDTF)
        return _made(self.rows(node.input, ordered), node.bound, node.input.columns, node.columns, {}, is_outer=False)

    def _start_of_input(self, node: Limit) -> pl.LazyFrame:
        def rows_in(portion: Portion) -> pl.LazyFrame:
            self._portion = portion
            rows = self.rows(node.input, ordered=True)
            self._portion = {}
            return rows

        enough = enough_rows(node, self._readers, rows_in) if self._may_skip_rows else None
        return rows_in({}) if enough is None else enough

    def _is_read_again(self, node: Operator) -> bool:
        """By each target of an INSERT, because its rows may be too many to hold."""
        source = self._has_several_sinks and scan_feeding(node, self._readers)
        return bool(source and source.bytes_on_disk > _MOST_SHARED_BYTES)

    def _feeds_windows(self, node: Operator) -> bool:
        readers = self._readers[node]
        return any(isinstance(r, PTF) or (isinstance(r, Select) and self._feeds_windows(r)) for r in readers)

    def _join(self, node: Join, ordered: bool) -> pl.LazyFrame:
        sources = [self.rows(source, ordered) for source in node.inputs]
        for step in node.steps:
            if step.warning and step.warning not in self._warnings:
                sources[step.right] = (rows := sources[step.right].collect()).lazy()
                self._warnings += [step.warning] * (bool(rows.height) != step.kind.hides_right)
        return join(node, sources, ordered)


def _past_which_no_filter_moves(rows: pl.LazyFrame) -> pl.LazyFrame:
    """`cache` would do, but Polars can panic over several."""
    return rows.map_batches(lambda batch: batch, predicate_pushdown=False, projection_pushdown=False, streamable=True)


def _sorted(node: ReduceSink, rows: pl.LazyFrame, at_once: bool) -> pl.LazyFrame:
    columns = node.columns[: len(node.keys)]
    values = [sortable(column.to_polars(), key) for column, key in zip(columns, node.keys, strict=True)]
    rows = in_order(rows.collect(), values, node.keys).lazy() if at_once else sorted_by(rows, values, node.keys)
    return with_copied_maps(rows, columns)


def _made(
    source: pl.LazyFrame,
    bound: BoundTable,
    arguments: Sequence[Expression],
    columns: Columns,
    passed: Mapping[str, Expression],
    *,
    is_outer: bool,
) -> pl.LazyFrame:
    """The rows of a table function, each beside the values passed from its source row."""

    def lists() -> dict[str, pl.Expr]:
        made = bound.build(*(shared(argument.to_polars()) for argument in converted(arguments, bound.takes)))
        return {"made": made, **{frame_name(name): value.to_polars() for name, value in passed.items()}}

    fields = {frame_name(column.name): struct_field(pl.col("made"), at) for at, column in enumerate(columns)}
    rows = project(source, lists).explode("made", empty_as_null=is_outer, keep_nulls=is_outer)
    return rows.select(*map(frame_name, passed), **fields)
