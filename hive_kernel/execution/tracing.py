"""Running a statement one operator at a time, keeping each one's rows and the task that made each row."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import polars as pl

from hive_kernel.execution.lowering import Lowering
from hive_kernel.execution.scans import scan_each_split
from hive_kernel.operators.expressions import ColumnRef, frame_name
from hive_kernel.operators.nodes import (
    UDTF,
    Filter,
    Join,
    JoinSource,
    LateralView,
    Limit,
    Operator,
    Select,
    TableScan,
    Union,
)
from hive_kernel.operators.walking import Sinks
from hive_kernel.settings import Settings
from hive_kernel.types.model import INT

TASK = ColumnRef(INT, "TASK")  # no column of a table has capitals
TASK_COLUMN = frame_name(TASK.name)


class Flow(NamedTuple):
    """An operator's rows, each with the number of its mapper or reducer."""

    rows: pl.DataFrame
    tasks: frozenset[int]  # with those that made no row


def trace(
    sinks: Sinks, settings: Settings, warnings: list[str], map_joins: Mapping[Operator, int], *, in_job: bool
) -> dict[Operator, Flow]:
    """`map_joins` has the position of each one's big input, in whose mappers it runs. A shuffle has one reducer."""
    tracing = _Tracing(sinks, settings, warnings, map_joins, in_job)
    for sink in sinks:
        tracing.rows(sink.input, ordered=True)
    return tracing.flows


def in_task(rows: pl.LazyFrame, task: int) -> pl.LazyFrame:
    return rows.with_columns(pl.lit(task, pl.Int32).alias(TASK_COLUMN))


def place_in_task() -> pl.Expr:
    return pl.int_range(pl.len()).over(TASK_COLUMN)


class _Tracing(Lowering):
    _may_skip_rows = False

    def __init__(
        self, sinks: Sinks, settings: Settings, warnings: list[str], map_joins: Mapping[Operator, int], in_job: bool
    ) -> None:
        super().__init__(sinks, settings, warnings, in_job)
        self.flows: dict[Operator, Flow] = {}
        self._map_joins = map_joins
        self._task_of: dict[Hashable, int] = defaultdict(count().__next__)

    def rows(self, node: Operator, ordered: bool) -> pl.LazyFrame:
        if node not in self.flows:
            self.flows[node] = self._flow(node, ordered or len(self._readers[node]) > 1)
        return self.flows[node].rows.lazy()

    def _flow(self, node: Operator, ordered: bool) -> Flow:
        if isinstance(node, TableScan) and self._in_job:
            splits = {self._task_of[start]: rows for start, rows in scan_each_split(node, self._settings).items()}
            is_empty = node.table.rows is None and not any(folder.files for folder in node.folders)
            rows = pl.concat(in_task(rows, task) for task, rows in splits.items())
            return Flow(rows.collect(), frozenset(() if is_empty else splits))
        if isinstance(node, Limit) and not node.is_final:
            rows = self.rows(node.input, ordered=True).filter(place_in_task() < node.offset + node.count)
        elif carrier := self._passing_task_on(node):
            rows = self._lowered(carrier, ordered)
        else:
            reducer = self._task_of[node]
            return Flow(in_task(self._lowered(node, ordered), reducer).collect(), frozenset([reducer]))
        sources = [node.inputs[self._map_joins[node]]] if node in self._map_joins else node.inputs
        return Flow(rows.collect(), frozenset(task for source in sources for task in self.flows[source].tasks))

    def _passing_task_on(self, node: Operator) -> Operator | None:
        """The operator with one more column, unless its rows come from a reducer of its own."""
        passed = {TASK.name: TASK}
        match node:
            case Filter() | Limit():
                return node
            case Select():
                return replace(node, values={**node.values, **passed})
            case Union():
                return replace(node, schema=(*node.schema, TASK))
            case LateralView():
                return replace(node, passed={**node.passed, **passed})
            case UDTF():
                return LateralView(node.inputs, node.name, node.bound, node.input.columns, passed, node.columns, False)
            case Join() if node in self._map_joins:
                return replace(node, outputs={**node.outputs, TASK.name: JoinSource(self._map_joins[node], TASK)})
        return None
