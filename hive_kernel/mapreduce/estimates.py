"""The rows and bytes that Hive expects from each operator."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from math import ceil, prod
from typing import Literal

from hive_kernel.immutable import immutable
from hive_kernel.mapreduce import widths
from hive_kernel.mapreduce.column_statistics import ColumnStatistics, Known, combined, of_values, size_of
from hive_kernel.mapreduce.selectivity import passing_rows
from hive_kernel.mapreduce.shuffles import FINAL_MODES, GroupByPhase
from hive_kernel.operators.calls import conjuncts
from hive_kernel.operators.expressions import Expression
from hive_kernel.operators.nodes import (
    Filter,
    Join,
    Limit,
    Operator,
    ReduceSink,
    Select,
    TableScan,
    Transform,
    numbered,
)
from hive_kernel.operators.walking import Sinks, consumers, inputs_first, scans_of
from hive_kernel.optimizer.fold_constants import established_by

_JOIN_FACTOR = 1.100000023841858  # Hive holds 1.1 as a float, which shows in the last digits
_LARGEST = 2**63 - 1
_BYTES_PER_TASK = 256_000_000
State = Literal["NONE", "PARTIAL", "COMPLETE"]


@immutable
class Estimate:
    rows: int
    size: int
    # Hive calls column statistics complete when a scan reads no column, and then sizes rows by their types.
    column_state: State = "NONE"
    columns: Known = field(default_factory=dict)
    lacks_counts: bool = False  # of some of the partitions

    @property
    def basic_state(self) -> State:
        if self.rows and self.size and not self.lacks_counts:
            return "COMPLETE"
        return "PARTIAL" if self.rows or self.size else "NONE"

    @property
    def sizes_by_type(self) -> bool:
        return self.column_state != "NONE" and self.basic_state == "COMPLETE"

    def scaled_to(self, rows: int) -> Estimate:
        if self.sizes_by_type:
            return self.resized(rows)
        rows = max(rows, 1)
        return replace(self, rows=rows, size=int(rows / self.rows * self.size) if self.rows else 0, lacks_counts=False)

    def resized(self, rows: int, *, keeps_values: bool = False) -> Estimate:
        rows = max(rows, 1)
        ratio = rows / max(self.rows, 1)
        columns = {name: each.scaled(ratio, keeps_values=keeps_values) for name, each in self.columns.items()}
        return Estimate(rows, size_of(rows, columns), self.column_state, columns)

    def of(self, values: Mapping[str, Expression]) -> Estimate:
        return replace(self, columns=of_values(values, self.rows, self.columns))

    def __str__(self) -> str:
        return (
            f"Num rows: {min(self.rows, _LARGEST)} Data size: {min(self.size, _LARGEST)} "
            f"Basic stats: {self.basic_state} Column stats: {self.column_state}"
        )


def estimate(sinks: Sinks) -> dict[Operator, Estimate]:
    found: dict[Operator, Estimate] = {}
    readers = consumers(sinks)
    for node in inputs_first(sinks):
        given = [found[source] for source in node.inputs]
        match node:
            case TableScan():
                found[node] = _scan(node, readers[node])
            case Join():
                found[node] = _join(node, given)
            case GroupByPhase():
                found[node] = _group(node, given[0], found)
            case Filter() | Select() | ReduceSink() | Limit():
                found[node] = _step(node, given[0])
            case Transform():
                found[node] = replace(_together(given), columns={})
            case _:
                found[node] = _together(given)
    return found


def _scan(node: TableScan, readers: Sequence[Operator]) -> Estimate:
    keys = {key.name for key in node.table.partition_keys}
    stored = [column for column in node.schema[: len(node.table.columns)] if column.name in node.needed]
    conditions = [each for reader in readers if isinstance(reader, Filter) for each in conjuncts(reader.predicate)]
    constants = {name: value for each in conditions for name, value in established_by(each).items()}
    row_width = sum(widths.stored_width(column.type, constants.get(column.name)) for column in stored)
    parts = node.parts
    sizes = [part.statistic("rawDataSize") for part in parts]
    sizes = sizes if any(sizes) else [part.statistic("totalSize") for part in parts]
    sizes = sizes if any(sizes) or not node.folders else [sum(f.size for f in each.files) for each in node.folders]
    counts = [part.statistic("numRows") for part in parts]
    if row_width:  # whichever is missing follows from the other
        counts = [count or size // row_width for count, size in zip(counts, sizes, strict=True)]
    if row_width and keys:
        sizes = [size or count * row_width for count, size in zip(counts, sizes, strict=True)]
    rows = sum(counts) or (sum(sizes) // row_width if row_width else 0)
    state: State = "NONE" if keys or stored else "COMPLETE"
    return Estimate(max(rows, 1), sum(sizes), state, lacks_counts=bool(keys) and not all(counts))


def _step(node: Filter | Select | ReduceSink | Limit, given: Estimate) -> Estimate:
    match node:
        case Filter():
            scan = node.input if isinstance(node.input, TableScan) else None
            unread = {column.name for column in scan.schema[len(scan.table.columns) :]} if scan else set()
            rows = passing_rows(node.predicate, given.rows, given.columns, unread) if given.size else 1
            return given.scaled_to(rows) if rows <= given.rows else given
        case Select() if given.sizes_by_type:
            selected = given.of({**node.values, **node.pruned})
            return selected if node.is_star else replace(selected, size=size_of(given.rows, selected.columns))
        case ReduceSink() if given.sizes_by_type:
            return given.of(node.emitted)
        case Limit() if node.count <= given.rows:
            size = given.size // max(given.rows, 1) * node.count
            cut = replace(given, rows=node.count, size=size, lacks_counts=False)
            return given.resized(node.count) if given.sizes_by_type else cut
    return given


def _together(given: Sequence[Estimate]) -> Estimate:
    """For a Union, and for any other operator that has no rule of its own."""
    state: State = "NONE"
    for each in given:
        is_mixed = "PARTIAL" in (state, each.column_state) or (state, each.column_state) == ("COMPLETE", "NONE")
        state = "PARTIAL" if is_mixed else each.column_state
    columns = combined(each.columns for each in given)
    return Estimate(sum(each.rows for each in given), sum(each.size for each in given), state, columns)


def _group(node: GroupByPhase, given: Estimate, found: Mapping[Operator, Estimate]) -> Estimate:
    is_final = node.mode in FINAL_MODES
    if given.sizes_by_type:
        grouped = given.of(numbered(node.keys))
        groups = prod(each.distinct + bool(each.nulls) for each in grouped.columns.values()) or given.rows // 2
        if is_final:
            rows = min(given.rows, groups * _copies_before(node))
        elif node.mode == "hash":
            scans = scans_of([node])
            tasks = ceil((given if scans[1:] else found[scans[0]]).size / _BYTES_PER_TASK)
            rows = min(given.rows * node.copies // 2, groups * tasks * node.copies)
        else:
            rows = given.rows * node.copies
        grouped = grouped.resized(rows, keeps_values=True)
    else:
        grouped = given.scaled_to(given.rows // 2 if is_final else given.rows * node.copies)
    if not node.aggregates:
        return grouped
    # Columns of earlier operators linger under their names, and count towards a global aggregate's size.
    results = node.columns[-len(node.aggregates) :]
    own = {column.name: ColumnStatistics(widths.memory_width(column.type), grouped.rows) for column in results}
    grouped = replace(grouped, columns=combined([grouped.columns, own]))
    if not node.keys:
        return grouped.resized(1)
    return grouped if grouped.column_state == "NONE" else grouped.resized(grouped.rows)


def _copies_before(node: GroupByPhase) -> int:
    earlier = node.input.input if isinstance(node.input, ReduceSink) else None
    return earlier.copies if isinstance(earlier, GroupByPhase) else 1


def _join(node: Join, given: Sequence[Estimate]) -> Estimate:
    if all(each.sizes_by_type for each in given):
        return _join_by_types(node, given)
    if node.null_safe:  # it has keys
        largest, others = max(given, key=lambda each: each.rows), len(given) - 1
        return Estimate(int(largest.rows * others * _JOIN_FACTOR), int(largest.size * others * _JOIN_FACTOR))
    rows = size = 1
    for each in given:
        rows, size = rows * each.rows, size * each.rows + each.size * rows
    return Estimate(rows, size)


def _join_by_types(node: Join, given: Sequence[Estimate]) -> Estimate:
    rows = prod(each.rows for each in given)
    for at in range(len(node.null_safe)):
        keys = [each.columns.get(f"KEY.reducesinkkey{at}") for each in given]
        rows //= max(max((key.distinct for key in keys if key), default=2), 1)
    columns, unknown = {}, 0
    for name, (at, column) in node.outputs.items():
        if known := given[at].columns.get(node.shuffled_as[at][column.name]):
            columns[name] = known.scaled(rows / given[at].rows, keeps_values=False)._replace(nulls=0)
        else:
            unknown += widths.stored_width(column.type)
    rows = max(rows, 1)
    return Estimate(rows, size_of(rows, columns) + rows * unknown, _together(given).column_state, columns)
