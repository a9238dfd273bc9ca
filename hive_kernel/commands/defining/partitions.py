"""ADD PARTITION, DROP PARTITION and MSCK."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import reduce
from itertools import islice

import polars as pl

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import NOT_FOUND, all_values, constant_of, key_of
from hive_kernel.catalog.model import Partition, Table
from hive_kernel.catalog.partitions import new_partition, partition_name
from hive_kernel.commands import statistics
from hive_kernel.commands.change import Change, location_in
from hive_kernel.commands.state import State
from hive_kernel.commands.writing import removal
from hive_kernel.errors import HiveError, execution_error
from hive_kernel.operators.calls import call
from hive_kernel.operators.expressions import ColumnRef, Expression, cast_to
from hive_kernel.optimizer.prune_partitions import passing
from hive_kernel.results import Result, text_result
from hive_kernel.storage.files import data_files
from hive_kernel.storage.fit import SAMPLED_PARTITIONS, file_warnings
from hive_kernel.storage.folders import nested_files, partition_folders
from hive_kernel.storage.locations import check_spelling, location_of
from hive_kernel.syntax.definition_nodes import AddPartitions, DropPartitions, PartitionItem, PartitionSpec
from hive_kernel.syntax.statement_nodes import CheckTable
from hive_kernel.types.casts import can_cast


def add(change: Change, table: Table, wanted: AddPartitions) -> None:
    default = change.context.settings["hive.exec.default.partition.name"]
    for at, (spec, written) in enumerate(wanted.partitions):
        location = "" if table.view else location_in(change.context, written) if written else None
        partition = new_partition(table, all_values(change.context, table, spec), location)
        if any(default in value for value in partition.values):
            raise HiveError(f"{default} is kept for the rows whose key is NULL.", spec.span, 10111)
        if change.catalog.partition(table, partition.name):
            if wanted.if_not_exists:
                continue
            raise execution_error(f"{table.name} already has the partition {partition.name}.", spec.span)
        if written or change.folder(table) != change.root / change.namespace.home_of(table):
            removal.adopt(change, table, change.folder(partition), (written or spec).span)
        _register(change, table, partition, at)


def _register(change: Change, table: Table, partition: Partition, at: int) -> None:
    if not table.view:
        folder = change.folder(partition)
        check_spelling(folder, change.folder(table))
        change.files.make_folder(folder)
        files = data_files(folder)
        partition = statistics.as_found(partition, files)
        if at < SAMPLED_PARTITIONS:
            change.context.warnings.extend(file_warnings(table, partition, files))
    change.catalog.put(table, partition)


def drop(change: Change, table: Table, wanted: DropPartitions) -> None:
    for spec in () if change.context.settings.lets_drop_miss(wanted.if_exists) else wanted.partitions:
        if not partitions_to_drop(change.context, table, [spec]):
            raise HiveError(f"{table.name} has no such partition to drop.", spec.span, NOT_FOUND)
    removal.discard_partitions(change, table, partitions_to_drop(change.context, table, wanted.partitions))


def partitions_to_drop(context: Context, table: Table, specs: Sequence[PartitionSpec]) -> list[Partition]:
    """All the comparisons are computed together, since a program may name thousands of partitions."""
    partitions, items = context.namespace.catalog.partitions(table), [item for spec in specs for item in spec.items]
    tests = [_test(context, table, partitions, item) for item in items]
    computed = iter(passing(table, partitions, [each for each in tests if isinstance(each, Expression)]))
    answers = (next(computed) if isinstance(each, Expression) else each for each in tests)
    met = [reduce(operator.and_, islice(answers, len(spec.items))) for spec in specs]
    return [partitions[at] for at in dict.fromkeys(at for each in met for at in each.arg_true())]


def _test(
    context: Context, table: Table, partitions: Sequence[Partition], item: PartitionItem
) -> Expression | pl.Series:
    """A condition on the key or, for the default partition, which is known by its name, the answers."""
    key, value = key_of(table, item), constant_of(context, item)
    if value.value == context.settings["hive.exec.default.partition.name"]:
        if item.operator not in ("=", "==", "<>", "!="):
            raise HiveError("The default partition has no place in an order. Compare it with = or <>.", item.span)
        at = table.partition_keys.index(key)
        is_default = pl.Series([each.values[at] == value.value for each in partitions], dtype=pl.Boolean)
        return is_default if item.operator in ("=", "==") else ~is_default
    if not can_cast(value.type, key.type):
        raise HiveError(f"This is no value for {key.name}, which is {key.type}.", item.span)
    return call(item.operator, ColumnRef(key.type, key.name), cast_to(value, key.type))


def check(state: State, statement: CheckTable) -> Result:
    with state.committing() as change:
        table = change.namespace.table(statement.table)
        known = [] if table.view else change.catalog.partitions(table)
        new = [] if table.view else _unlisted(change, table, known)
        lost = [each for each in known if not change.folder(each).is_dir()]
        lines = [
            "\t".join([title, *(f"{table.name}:{each.name}" for each in found)])
            for title, found in (("Partitions not in metastore:", new), ("Partitions missing from filesystem:", lost))
            if found
        ]
        for at, partition in enumerate(new if statement.adds else ()):
            if at == 0 and table.location != change.namespace.home_of(table):
                removal.adopt(change, table, change.folder(partition), statement.table.span)
            _register(change, table, partition, at)
            lines.append(f"Repair: Added partition to metastore {table.name}:{partition.name}")
        for partition in lost if statement.drops else ():
            change.catalog.drop_partition(table, partition)
            lines.append(f"Repair: Dropped partition from metastore {table.full_name}:{partition.name}")
    return text_result(["result"], [[line] for line in lines]) if lines else Result(note="Nothing to repair")


def _unlisted(change: Change, table: Table, known: Sequence[Partition]) -> list[Partition]:
    top = change.folder(table)
    found = partition_folders(top, table.partition_keys)
    folders, names = {change.folder(each) for each in known}, {each.name for each in known}
    readable = {*found, *folders}
    strays = [f.path for f in nested_files(top) if table.partition_keys and readable.isdisjoint(f.path.parents)]
    if strays:
        pattern = "/".join(f"{key.name}=…" for key in table.partition_keys)
        message = f"{strays[0].parent} is not named as a partition, {pattern}."
        if change.context.settings["hive.msck.path.validation"].lower() == "throw":
            raise execution_error(f"{message} To pass it over, SET hive.msck.path.validation=skip.")
        change.context.warn(message)
    return [
        new_partition(table, values, location_of(change.root, folder))
        for folder, values in found.items()
        if folder not in folders and partition_name(table, values) not in names
    ]
