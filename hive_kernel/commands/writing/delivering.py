"""Putting staged files into a table, a partition or a directory."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from hive_kernel.catalog.definitions import AnyStored
from hive_kernel.catalog.model import Buckets, Partition, Stored, Table
from hive_kernel.catalog.partitions import new_partition, partition_name
from hive_kernel.commands import statistics
from hive_kernel.commands.change import Change
from hive_kernel.commands.writing import removal
from hive_kernel.errors import HiveError, execution_error
from hive_kernel.operators.nodes import Target
from hive_kernel.storage.files import DataFile, data_files
from hive_kernel.storage.folders import nested_files
from hive_kernel.storage.formats.interface import Extent
from hive_kernel.storage.locations import check_spelling

_OUTPUT_NAME = re.compile(r"[0-9]{6}_[0-9]+(_copy_[0-9]+)?(\.\w+)?")


class Batch(NamedTuple):
    """The new files of one folder."""

    values: tuple[str, ...]  # of the partition
    files: Sequence[Path]
    extent: Extent | None  # if they were counted


def deliver(change: Change, target: Target, batches: Sequence[Batch]) -> bool:
    """False if IF NOT EXISTS finds the partition."""
    if not change.context.settings.enabled("hive.stats.autogather"):
        batches = [batch._replace(extent=None) for batch in batches]
    if target.kind == "table":
        table, values = _as_it_is_now(change, target.table), target.static_values
        if target.if_not_exists and values and change.catalog.partition(table, partition_name(table, values)):
            return False
        for batch in batches:
            _into_table(change, table, batch, target.overwrite)
    elif target.kind == "new table":
        _into_new_table(change, target.table, batches)
    else:
        _into_directory(change, target.table, batches[0])
    return True


def _as_it_is_now(change: Change, planned: Table) -> Table:
    def shape(table: Table) -> object:
        return table.all_columns, table.storage, table.buckets, table.bucket_hash, table.kind, table.constraints

    table = change.catalog.table(planned.database, planned.name)
    if table is None or shape(table) != shape(planned):
        raise execution_error(f"{planned.full_name} was dropped or changed while the statement ran.")
    return table


def _into_table(change: Change, table: Table, batch: Batch, overwrite: bool) -> None:
    part: Stored = table
    if table.partition_keys:
        known = change.catalog.partition(table, partition_name(table, batch.values))
        part = _rewritten(change, table, known, overwrite) if known else new_partition(table, batch.values)
        check_spelling(change.folder(part), change.folder(table))
    folder = change.folder(part)
    kept = () if overwrite else [file for file in data_files(folder) if not change.files.removes(file.path)]
    if arrivals := change.files.arrivals[folder]:  # of another target of the same statement
        if overwrite:
            raise execution_error(f"Two targets of this INSERT write to {folder}, and one would overwrite the other.")
        kept = [*kept, *(DataFile(folder / name, path.stat().st_size) for name, path in arrivals.items())]
    if kept and table.properties.get("immutable", "").lower() == "true":
        raise HiveError(f"{table.name} is immutable and has rows, so it takes only an OVERWRITE.", code=10256)
    if overwrite:
        removal.empty(change, folder)
    sizes = _move_in(change, folder, batch.files, kept)
    part = part if kept else replace(part, has_unbucketed_files=False)
    change.catalog.put(table, statistics.after_write(part, batch.extent, sizes, is_all=not kept))


def _rewritten(change: Change, table: Table, partition: Partition, overwrite: bool) -> Partition:
    """As in Hive, a partition takes the table's format when it is written, but keeps its columns."""
    properties = {**partition.storage.serde_properties, **table.storage.serde_properties}
    rewritten = replace(partition, storage=replace(table.storage, serde_properties=properties))
    before, after = table.layout_of(partition), table.layout_of(rewritten)
    is_same = (before.storage.input_format, before.storage.serde, before.properties) == (
        after.storage.input_format,
        after.storage.serde,
        after.properties,
    )
    if not (overwrite or is_same) and data_files(change.folder(partition)):
        raise execution_error(
            f"The files of the partition {partition.name} have an earlier format of {table.name}, and new ones beside"
            " them would make them unreadable. Rewrite the partition with INSERT OVERWRITE first."
        )
    if [column.type for column in partition.columns] != [column.type for column in table.columns]:
        change.context.warn(
            f"The partition {partition.name} keeps the columns that {table.name} had before, so newer ones may read as"
            " NULL. Drop the partition and write it again, or alter the columns with CASCADE."
        )
    return rebucketed(rewritten, table.buckets, change.folder(partition))


def rebucketed(part: AnyStored, buckets: Buckets, folder: Path) -> AnyStored:
    are_outdated = (buckets.count, buckets.columns) != (part.buckets.count, part.buckets.columns) and data_files(folder)
    return replace(part, buckets=buckets, has_unbucketed_files=part.has_unbucketed_files or bool(are_outdated))


def _into_new_table(change: Change, table: Table, batches: Sequence[Batch]) -> None:
    if not change.catalog.database(table.database) or change.namespace.rival_of(table):
        raise execution_error(f"{table.full_name} was made, or its database dropped, while the statement ran.")
    folder = change.folder(table)
    if data_files(folder) or (table.partition_keys and nested_files(folder)):
        raise execution_error(f"{folder} holds files already. Remove them with dfs -rm, or give another LOCATION.")
    if table.partition_keys:
        change.files.make_folder(folder)
        change.catalog.put_table(table.touched())
        for batch in batches:
            _into_table(change, table, batch, overwrite=True)
    else:
        sizes = _move_in(change, folder, batches[0].files, ())
        change.catalog.put_table(statistics.after_write(table, batches[0].extent, sizes, is_all=True))


def _into_directory(change: Change, directory: Table, batch: Batch) -> None:
    """Outside the warehouse, Hive would delete whatever the folder holds."""
    folder = change.folder(directory)
    foreign = [file.path.name for file in data_files(folder) if not _OUTPUT_NAME.fullmatch(file.path.name)]
    if foreign and not folder.is_relative_to(change.root):
        raise execution_error(f"{folder} holds {foreign[0]}, which no INSERT wrote. Name a new or an empty folder.")
    removal.empty(change, folder)
    _move_in(change, folder, batch.files, ())


def _move_in(change: Change, folder: Path, files: Sequence[Path], kept: Sequence[DataFile]) -> list[int]:
    """Gives the sizes of all the files that the folder will have."""
    taken = {file.path.name for file in kept}
    for path in files:
        stem, dot, suffix = path.name.partition(".")
        name = next(n for at in count() if (n := f"{stem}_copy_{at}{dot}{suffix}" if at else path.name) not in taken)
        taken.add(name)
        change.files.move(path, folder / name)
    return [*(file.size for file in kept), *(path.stat().st_size for path in files)]
