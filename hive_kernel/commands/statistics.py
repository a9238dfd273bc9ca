"""A table's statistics: ANALYZE TABLE, UPDATE STATISTICS, and what a write leaves of them."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence

from hive_kernel.catalog.model import Table
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError
from hive_kernel.results import Result
from hive_kernel.storage.files import data_files
from hive_kernel.storage.formats import format_of
from hive_kernel.storage.formats.interface import Extent
from hive_kernel.syntax.statement_nodes import AnalyzeTable, UpdateStatistics

ACCURATE = "COLUMN_STATS_ACCURATE"


def with_files(table: Table, sizes: Sequence[int]) -> Table:
    """With the statistics that need no scan."""
    changes = {"numFiles": len(sizes), "totalSize": sum(sizes), "transient_lastDdlTime": int(time.time())}
    return table.with_properties(changes)


def counted(table: Table, extent: Extent, sizes: Sequence[int]) -> Table:
    changes = {"numRows": extent.rows, "rawDataSize": extent.raw_bytes, ACCURATE: '{"BASIC_STATS":"true"}'}
    return with_files(table, sizes).with_properties(changes)


def analyze(state: State, statement: AnalyzeTable) -> Result:
    with state.committing() as (namespace, commit):
        table = namespace.table(statement.table)
        files = data_files(state.warehouse.root / table.location)
        sizes = [file.size for file in files]
        table = (
            counted(table, format_of(table.storage).measure(table.layout, files), sizes)
            if statement.scan
            else with_files(table, sizes)
        )
        commit.catalog.put_table(table)
    shown = ", ".join(f"{name}={table.statistic(name)}" for name in ("numFiles", "numRows", "totalSize", "rawDataSize"))
    return Result(note=f"Statistics of {table.full_name}: {shown}")


def update(state: State, statement: UpdateStatistics) -> Result:
    for name, value in statement.statistics.items():
        if name not in ("numRows", "rawDataSize"):
            raise HiveError(f"UPDATE STATISTICS sets numRows and rawDataSize, not {name}.")
        if not re.fullmatch(r"-?[0-9]{1,18}", value):
            raise HiveError(f"{name} takes a whole number, not '{value}'.")
    with state.committing() as (namespace, commit):
        table = namespace.table(statement.table)
        commit.catalog.put_table(table.with_properties({**statement.statistics, ACCURATE: None}))
    return Result(note=f"Updated the statistics of {table.full_name}")
