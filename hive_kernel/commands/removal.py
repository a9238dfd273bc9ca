"""Which files a DROP, a TRUNCATE or an OVERWRITE takes away: those in the table's own folders, and no others."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from hive_kernel.catalog.model import Partition, Stored, Table
from hive_kernel.commands.change import Change
from hive_kernel.errors import execution_error
from hive_kernel.storage.files import data_files
from hive_kernel.storage.folders import nested_files, partition_folders
from hive_kernel.storage.locations import check_removable, location_of, treasure_in


def empty(change: Change, folder: Path) -> None:
    if not folder.is_dir():
        return
    check_removable(change.root, folder)
    if nested := nested_files(folder):
        raise execution_error(
            f"{folder} holds the folder {nested[0].path.relative_to(folder).parts[0]}, which this statement will not"
            " remove. Move it away, or remove it with dfs -rm -r."
        )
    _remove_files(change, folder)


def discard_table(change: Change, table: Table) -> None:
    """From the catalog, and unless it is external from the disk."""
    partitions = change.catalog.partitions(table)
    change.catalog.drop_table(table)
    if _owns_files(table):
        folder, used = change.folder(table), change.catalog.locations()
        unlisted = [location_of(change.root, each) for each in partition_folders(folder, table.partition_keys)]
        locations = [*(each.location for each in partitions), *(each for each in unlisted if each not in used)]
        has_own_files = not table.partition_keys or table.location == change.namespace.home_of(table)
        _discard(change, table, dict.fromkeys([*locations, *[table.location] * has_own_files]))
        if table.location not in used:
            change.files.remove_if_empty(folder)


def discard_partitions(change: Change, table: Table, partitions: list[Partition]) -> None:
    for partition in partitions:
        change.catalog.drop_partition(table, partition)
    if _owns_files(table):
        _discard(change, table, [partition.location for partition in partitions])


def remove_empty_parents(change: Change, table: Stored, folder: Path) -> None:
    """Up to the table's folder."""
    for parent in folder.parents:
        if change.folder(table) in parent.parents:
            change.files.remove_if_empty(parent)


def _owns_files(table: Table) -> bool:
    return table.kind == "MANAGED_TABLE" and table.rows is None


def _discard(change: Change, table: Table, locations: Iterable[str]) -> None:
    used, home = change.catalog.locations(), change.root / change.namespace.home_of(table)
    for location in locations:
        folder = change.root / location
        if treasure := treasure_in(change.root, folder):
            change.context.warn(f"The files in {folder} stay, because it holds {treasure}.")
        elif location in used and not folder.is_relative_to(home) and data_files(folder):
            change.context.warn(f"The files in {folder} stay, because {used[location]} reads them too.")
        elif folder.is_dir():
            _remove_files(change, folder)
            change.files.remove_if_empty(folder)
            remove_empty_parents(change, table, folder)


def _remove_files(change: Change, folder: Path) -> None:
    """With what Hadoop leaves beside them."""
    for path in (*(file.path for file in data_files(folder)), folder / "_SUCCESS", *folder.glob(".*.crc")):
        change.files.remove(path)
