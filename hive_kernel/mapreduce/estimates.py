"""The rows and bytes that Hive expects from each operator."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from hive_kernel.mapreduce import widths
from hive_kernel.mapreduce.lateral_views import LateralViewJoin
from hive_kernel.mapreduce.selectivity import passing_rows
from hive_kernel.mapreduce.shuffles import FINAL_MODES, GroupByPhase
from hive_kernel.operators.expressions import ColumnRef, Expression
from hive_kernel.operators.nodes import Filter, Join, Limit, Operator, ReduceSink, Select, TableScan, Union
from hive_kernel.operators.walking import Sinks, inputs_first

_JOIN_FACTOR = float(np.float32(1.1))  # Hive holds it as a float, which shows in the last digits
_LARGEST = 2**63 - 1
_EMPTY_ROW = 8


@dataclass(frozen=True)
class Estimate:
    rows: int
    size: int
    # Hive calls column statistics complete when a scan reads no column, and then sizes rows by their types.
    has_column_statistics: bool = False
    widths: Mapping[str, int] = field(default_factory=dict)

    @property
    def sizes_by_type(self) -> bool:
        return self.has_column_statistics and self.size > 0

    def scaled_to(self, rows: int) -> Estimate:
        rows = max(rows, 1)
        if self.sizes_by_type:
            return self.resized(rows)
        return replace(self, rows=rows, size=int(rows / self.rows * self.size) if self.rows else 0)

    def resized(self, rows: int) -> Estimate:
        return replace(self, rows=rows, size=rows * (sum(self.widths.values()) if self.widths else _EMPTY_ROW))

    def __str__(self) -> str:
        basic = "COMPLETE" if self.rows and self.size else "PARTIAL" if self.rows or self.size else "NONE"
        return (
            f"Num rows: {min(self.rows, _LARGEST)} Data size: {min(self.size, _LARGEST)} Basic stats: {basic} "
            f"Column stats: {'COMPLETE' if self.has_column_statistics else 'NONE'}"
        )


def estimate(sinks: Sinks) -> dict[Operator, Estimate]:
    found: dict[Operator, Estimate] = {}
    for node in inputs_first(sinks):
        given = [found[source] for source in node.inputs]
        match node:
            case TableScan():
                found[node] = _scan(node)
            case Join():
                found[node] = _join(node, given)
            case Union() | LateralViewJoin():
                found[node] = replace(
                    given[0], rows=sum(each.rows for each in given), size=sum(each.size for each in given)
                )
            case _:
                found[node] = _step(node, given[0])
    return found


def _scan(node: TableScan) -> Estimate:
    def total(statistic: str) -> int:
        return sum(part.statistic(statistic) for part in [folder.part for folder in node.folders] or [node.table])

    keys = {key.name for key in node.table.partition_keys}
    size = total("rawDataSize") or total("totalSize") or node.bytes_on_disk
    stored = [column for column in node.schema if column.name in node.needed and column.name not in keys]
    row_width = sum(widths.stored_width(column.type) for column in stored)
    rows = total("numRows") or (size // row_width if row_width else 0)
    return Estimate(max(rows, 1), size, has_column_statistics=not node.needed)


def _step(node: Operator, given: Estimate) -> Estimate:
    match node:
        case Filter():
            rows = passing_rows(node.predicate, given.rows) if given.rows > 1 and given.size else 1
            return given.scaled_to(rows) if rows <= given.rows else given
        case Select() if given.sizes_by_type:
            selected = replace(given, widths=_widths(node.values, given))
            return selected if node.is_star else selected.resized(given.rows)
        case ReduceSink() if given.sizes_by_type:
            return replace(given, widths=_widths(node.emitted, given))
        case Limit() if node.count <= given.rows:
            cut = replace(given, rows=node.count, size=given.size // max(given.rows, 1) * node.count)
            return given.scaled_to(node.count) if given.sizes_by_type else cut
        case GroupByPhase():
            return _group(node, given)
    return given


def _widths(values: Mapping[str, Expression], given: Estimate) -> dict[str, int]:
    found = {
        name: given.widths.get(value.name) if isinstance(value, ColumnRef) else widths.value_width(value)
        for name, value in values.items()
    }
    return {name: width for name, width in found.items() if width is not None}


def _group(node: GroupByPhase, given: Estimate) -> Estimate:
    columns = node.columns
    if given.sizes_by_type:  # then every key is a constant
        keys = {column.name: key for column, key in zip(columns, node.keys, strict=False)}
        grouped = replace(given, widths=_widths(keys, given)).resized(1)
    else:
        grouped = given.scaled_to(given.rows // 2 if node.mode in FINAL_MODES else given.rows * node.copies)
    if not node.aggregates:
        return grouped
    # Widths from earlier operators linger under their names, and count towards a global aggregate's size.
    results = {
        c.name: max(widths.memory_width(c.type), grouped.widths.get(c.name, 0)) for c in columns[len(node.keys) :]
    }
    grouped = replace(grouped, widths={**grouped.widths, **results})
    if not node.keys:
        return grouped.resized(1)
    return grouped.resized(grouped.rows) if grouped.has_column_statistics else grouped


def _join(node: Join, given: Sequence[Estimate]) -> Estimate:
    if node.null_safe:  # it has keys
        largest, others = max(given, key=lambda each: each.rows), len(given) - 1
        return Estimate(int(largest.rows * others * _JOIN_FACTOR), int(largest.size * others * _JOIN_FACTOR))
    rows = size = 1
    for each in given:
        rows, size = rows * each.rows, size * each.rows + each.size * rows
    return Estimate(rows, size)
