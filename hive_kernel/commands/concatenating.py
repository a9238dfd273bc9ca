"""ALTER TABLE … CONCATENATE."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.analyzer.partition_specs import one_partition
from hive_kernel.commands import batches, removal, statistics
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError
from hive_kernel.results import Result
from hive_kernel.storage.folders import Folder
from hive_kernel.storage.formats import format_name, format_of
from hive_kernel.syntax.definition_nodes import AlterTable


def concatenate(state: State, statement: AlterTable) -> Result:
    with state.warehouse.staging() as staging, state.committing() as change:
        table, spec = change.namespace.table(statement.table), statement.partition
        if table.partition_keys and not spec:
            raise HiveError(f"{table.name} is partitioned, so CONCATENATE needs a PARTITION.", statement.table.span)
        folder = Folder(
            change.root, table, one_partition(change.context, table, spec) if spec else table, state.settings
        )
        layout = folder.layout
        if format_name(layout.storage) != "ORC" or folder.part.buckets.count > 0 or table.is_external:
            raise HiveError("CONCATENATE takes a managed ORC table without buckets.", statement.table.span)
        wanted = {str(at): at for at in range(len(layout.columns))}
        rows = format_of(layout.storage).scan(layout, folder.files, wanted, state.settings).select(list(wanted))
        _, [path], extent = batches.written(replace(table, storage=layout.storage), (), [rows], staging, state.settings)
        removal.empty(change, folder.path)
        change.files.move(path, folder.path / path.name)
        change.catalog.put(table, statistics.after_write(folder.part, extent, [path.stat().st_size], is_all=True))
    return Result(note=f"Made one file of {len(folder.files)}")
