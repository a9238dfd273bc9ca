"""RENAME TO and EXCHANGE PARTITION. A managed table's folder follows its name."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path, PurePosixPath

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import NOT_FOUND, all_values, matching_partitions
from hive_kernel.catalog.model import Partition, Table
from hive_kernel.catalog.names import check_name
from hive_kernel.catalog.partitions import new_partition, partition_name
from hive_kernel.commands.change import Change
from hive_kernel.commands.writing.removal import remove_empty_parents
from hive_kernel.errors import HiveError, execution_error
from hive_kernel.storage.files import data_files
from hive_kernel.storage.folders import nested_files
from hive_kernel.storage.locations import check_removable
from hive_kernel.syntax.definition_nodes import ExchangePartition, PartitionSpec, RenameTable


def table(change: Change, old: Table, wanted: RenameTable) -> None:
    check_name(wanted.to.name, wanted.to.span)
    namespace, partitions = change.namespace, change.catalog.partitions(old)
    new = replace(old, database=namespace.database_of(wanted.to).name, name=wanted.to.name)
    if namespace.rival_of(new):
        raise execution_error(f"{new.full_name} already exists.", wanted.to.span)
    change.catalog.drop_table(old)
    if old.kind == "MANAGED_TABLE" and not old.is_temporary and old.location == namespace.home_of(old):
        new = replace(new, location=namespace.home_of(new))
        _move(change, old.location, new.location)
    change.catalog.put_table(new)
    for each in partitions:
        location = PurePosixPath(each.location)
        if location.is_relative_to(old.location):
            location = new.location / location.relative_to(old.location)
        change.catalog.put(new, replace(each, location=str(location)))


def partition(change: Change, owner: Table, old: PartitionSpec, new: PartitionSpec) -> None:
    name = partition_name(owner, all_values(change.context, owner, old))
    if not (found := change.catalog.partition(owner, name)):
        raise execution_error(f"{owner.name} has no partition {name}.", old.span)
    _transfer(change, owner, found, owner, all_values(change.context, owner, new), moves=not owner.is_external)


def exchange(change: Change, target: Table, wanted: ExchangePartition) -> None:
    source, partitions = to_exchange(change.context, target, wanted)
    for each in partitions:
        moved = each if source.bucket_hash == target.bucket_hash else replace(each, has_unbucketed_files=True)
        _transfer(change, source, moved, target, each.values, moves=True)


def to_exchange(context: Context, target: Table, wanted: ExchangePartition) -> tuple[Table, list[Partition]]:
    source = context.namespace.table(wanted.source)
    shapes = {tuple((column.name, column.type) for column in each.all_columns) for each in (source, target)}
    if len(shapes) > 1 or len(source.columns) != len(target.columns) or source.view:
        raise HiveError(f"{source.name} and {target.name} need the same columns and keys.", wanted.source.span, 10235)
    spec, keys = wanted.partition, [key.name for key in source.partition_keys]
    partitions = matching_partitions(context, source, spec)
    if {item.key for item in spec.items} != set(keys[: len(spec.items)]):
        raise HiveError(f"The keys that are named must come first in ({', '.join(keys)}).", spec.span, 10234)
    if not partitions:
        raise HiveError(f"{source.name} has no such partition.", spec.span, NOT_FOUND)
    if taken := matching_partitions(context, target, spec):
        raise HiveError(f"{target.name} already has the partition {taken[0].name}.", spec.span, 10118)
    return source, partitions


def _transfer(
    change: Change, source: Table, old: Partition, target: Table, values: tuple[str, ...], *, moves: bool
) -> None:
    place = new_partition(target, values, None if moves else old.location)
    if change.catalog.partition(target, place.name):
        raise execution_error(f"{target.name} already has the partition {place.name}.")
    change.catalog.drop_partition(source, old)
    _move(change, old.location, place.location)
    remove_empty_parents(change, source, change.folder(old))
    change.catalog.put(target, replace(old, name=place.name, values=values, location=place.location))


def _move(change: Change, old: str, new: str) -> None:
    source, target = change.root / old, change.root / new
    if source == target:
        return
    check_removable(change.root, source, deep=True)
    if target.is_file() or data_files(target) or nested_files(target):
        raise execution_error(f"{target} holds files already. Move them, or remove them with dfs -rm -r.")
    for location, user in change.catalog.locations().items():
        if (change.root / location).is_relative_to(source):
            change.context.warn(f"{user} reads {change.root / location}, whose files have now moved to {target}.")
    if source.exists():
        _merge(change, source, target)


def _merge(change: Change, source: Path, target: Path) -> None:
    """A dropped table leaves its folder if that holds something hidden, such as .DS_Store."""
    if not target.exists():
        change.files.move(source, target)
    elif source.is_dir():
        for path in source.iterdir():
            _merge(change, path, target / path.name)
        change.files.remove_if_empty(source)
