"""The statistics of a table or a partition: ANALYZE TABLE, UPDATE STATISTICS, and what a write leaves of them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from hive_kernel.activity import current_activity
from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import given_values, matching_parts, require_keys
from hive_kernel.catalog.definitions import AnyStored
from hive_kernel.catalog.model import ACCURATE, Stored, Table
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError
from hive_kernel.results import Result
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.folders import Folder
from hive_kernel.storage.formats import format_of
from hive_kernel.storage.formats.interface import Extent
from hive_kernel.syntax.statement_nodes import AnalyzeTable

BASIC = ("numFiles", "numRows", "totalSize", "rawDataSize")


def _with_files(part: AnyStored, sizes: Sequence[int]) -> AnyStored:
    """With the statistics that need no scan."""
    return part.with_properties({"numFiles": len(sizes), "totalSize": sum(sizes)}).touched()


def counted(part: AnyStored, extent: Extent, sizes: Sequence[int]) -> AnyStored:
    changes = {"numRows": extent.rows, "rawDataSize": extent.raw_bytes, ACCURATE: '{"BASIC_STATS":"true"}'}
    return _with_files(part, sizes).with_properties(changes)


def as_found(part: AnyStored, files: Sequence[DataFile]) -> AnyStored:
    """For a new table or partition, whose folder may hold files already."""
    sizes = [file.size for file in files]
    return _with_files(part, sizes) if sizes else counted(part, Extent(0, 0), [])


def after_write(part: AnyStored, added: Extent | None, sizes: Sequence[int], *, is_all: bool) -> AnyStored:
    """`added` is what the new files hold, if it was counted."""
    if added and is_all:
        return counted(part, added, sizes)
    if added and ACCURATE in part.properties:
        total = Extent(part.statistic("numRows") + added.rows, part.statistic("rawDataSize") + added.raw_bytes)
        return counted(part, total, sizes)
    return _with_files(part, sizes).with_properties({ACCURATE: None})  # the old counts stay


def updated(part: AnyStored, statistics: Mapping[str, str]) -> AnyStored:
    for name, value in statistics.items():
        if name not in ("numRows", "rawDataSize"):
            raise HiveError(f"UPDATE STATISTICS sets numRows and rawDataSize, not {name}.")
        if not re.fullmatch(r"-?[0-9]{1,18}", value):
            raise HiveError(f"{name} takes a whole number, not '{value}'.")
    return part.with_properties({**statistics, ACCURATE: None})


def analyze(state: State, statement: AnalyzeTable) -> Result:
    with state.committing() as change:
        table = table_to_analyze(change.context, statement)
        parts = matching_parts(change.context, table, statement.partition)
        parts = [_analyzed(Folder(change.root, table, part, state.settings), statement.scan) for part in parts]
        for part in parts:
            change.catalog.put(table, part)
    shown = ", ".join(f"{name}={sum(part.statistic(name) for part in parts)}" for name in BASIC)
    return Result(note=f"Statistics of {table.full_name}: {shown}")


def table_to_analyze(context: Context, statement: AnalyzeTable) -> Table:
    table, span = context.namespace.table(statement.table), statement.table.span
    if table.view or table.rows is not None:
        raise HiveError(f"{table.name} has no files to analyze.", span, 10091)
    if table.partition_keys and not statement.partition:
        keys = ", ".join(key.name for key in table.partition_keys)
        raise HiveError(f"{table.name} is partitioned: add PARTITION ({keys}).", span, 10115)
    if statement.scan:
        require_keys(table, given_values(context, table, statement.partition), statement.span)
    return table


def _analyzed(folder: Folder, scans: bool) -> Stored:
    sizes = [file.size for file in folder.files]
    if not scans:
        return _with_files(folder.part, sizes)
    current_activity().inputs |= {(file.path, 0): file.size for file in folder.files}
    return counted(folder.part, format_of(folder.layout.storage).measure(folder.layout, folder.files), sizes)
