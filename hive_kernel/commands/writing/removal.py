"""Which files a DROP, a TRUNCATE or an OVERWRITE takes away: those in the table's own folders, and no others."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from hive_kernel.catalog.model import Partition, Stored, Table
from hive_kernel.commands.change import Change
from hive_kernel.errors import Span, execution_error
from hive_kernel.storage.files import data_files
from hive_kernel.storage.folders import nested_files, partition_folders
from hive_kernel.storage.locations import check_removable, treasure_in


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


def adopt(change: Change, table: Table, folder: Path, span: Span) -> None:
    """A managed table comes to own the files in a folder that it is given."""
    if not _owns_files(table):
        return
    check_removable(change.root, folder, span, advice="an EXTERNAL table")
    if files := data_files(folder):
        change.context.warn(
            f"{folder} already holds files, such as {files[0].path.name}, and DROP TABLE will delete them. To keep"
            f" them: ALTER TABLE {table.full_name} SET TBLPROPERTIES ('EXTERNAL'='TRUE')"
        )


def discard_table(change: Change, table: Table) -> None:
    """From the catalog, and unless it is external from the disk."""
    folder, folders = change.folder(table), [change.folder(part) for part in change.catalog.parts(table)]
    change.catalog.drop_table(table)
    if _owns_files(table):
        if table.partition_keys and table.location == change.namespace.home_of(table):
            folders += [*partition_folders(folder, table.partition_keys), folder]  # also what was never registered
        _discard(change, table, dict.fromkeys(folders))
        change.files.remove_if_empty(folder)


def discard_partitions(change: Change, table: Table, partitions: list[Partition]) -> None:
    for partition in partitions:
        change.catalog.drop_partition(table, partition)
    if _owns_files(table):
        _discard(change, table, map(change.folder, partitions))


def remove_empty_parents(change: Change, table: Stored, folder: Path) -> None:
    """Up to the table's folder."""
    for parent in folder.parents:
        if change.folder(table) in parent.parents:
            change.files.remove_if_empty(parent)


def _owns_files(table: Table) -> bool:
    return table.kind == "MANAGED_TABLE" and table.rows is None


def _discard(change: Change, table: Table, folders: Iterable[Path]) -> None:
    users = {(change.root / location).resolve(): name for location, name in change.catalog.locations().items()}
    for folder in folders:
        if treasure := treasure_in(change.root, folder):
            change.context.warn(f"The files in {folder} stay, because it holds {treasure}.")
        elif user := users.get(folder.resolve()):
            if data_files(folder):
                change.context.warn(f"The files in {folder} stay, because {user} reads them too.")
        elif folder.is_dir():
            _remove_files(change, folder)
            change.files.remove_if_empty(folder)
            remove_empty_parents(change, table, folder)


def _remove_files(change: Change, folder: Path) -> None:
    """With what Hadoop leaves beside them."""
    for path in (*(file.path for file in data_files(folder)), folder / "_SUCCESS", *folder.glob(".*.crc")):
        change.files.remove(path)
