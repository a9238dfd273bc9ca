"""ALTER TABLE and ALTER VIEW."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import NOT_FOUND, matching_partitions, one_partition
from hive_kernel.catalog.model import ACCURATE, Buckets, Stored, Table
from hive_kernel.commands import compaction, statistics
from hive_kernel.commands.change import Change, location_in
from hive_kernel.commands.defining import constraints, partitions, renaming, transactional
from hive_kernel.commands.defining.altering_columns import with_changed_columns, with_changed_key
from hive_kernel.commands.defining.table_definitions import buckets_of, checked_bucket_count, skew_of
from hive_kernel.commands.state import State
from hive_kernel.commands.writing.delivering import rebucketed
from hive_kernel.commands.writing.removal import adopt
from hive_kernel.errors import HiveError
from hive_kernel.results import Result
from hive_kernel.storage.files import data_files
from hive_kernel.storage.formats import format_name
from hive_kernel.storage.formats.declared import as_its_serde_reports, with_file_format
from hive_kernel.syntax import definition_nodes as nodes
from hive_kernel.syntax.nodes import Node

# The changes that do more than rewrite a definition.
_ACTIONS: dict[type[Node], Callable[[Change, Table, Any], None]] = {
    nodes.RenameTable: renaming.table,
    nodes.ExchangePartition: renaming.exchange,
    nodes.AddPartitions: partitions.add,
    nodes.DropPartitions: partitions.drop,
}
_FOR_MANY_PARTITIONS = (nodes.AddColumns, nodes.ChangeColumn, nodes.UpdateStatistics, nodes.RowFormat, nodes.FileFormat)


def alter(state: State, statement: nodes.AlterTable) -> Result:
    with state.committing() as change:
        table, wanted, spec = table_to_alter(change.context, statement), statement.change, statement.partition
        if isinstance(wanted, nodes.Compact):
            return compaction.compact(change.context, table, statement)
        if type(wanted) in _ACTIONS:
            _ACTIONS[type(wanted)](change, table, wanted)
        elif spec and isinstance(wanted, nodes.RenamePartition):
            renaming.partition(change, table, spec, wanted.to)
        else:
            for part in affected_parts(change.context, table, statement):
                altered = _altered(change, table, part, wanted)
                if not table.view:
                    altered = as_its_serde_reports(altered if isinstance(altered, Table) else table, altered)
                change.catalog.put(table, altered.touched())
    return Result(note=f"Altered {table.full_name}")


def table_to_alter(context: Context, statement: nodes.AlterTable) -> Table:
    table, span = context.namespace.table(statement.table), statement.table.span
    if table.view and not statement.is_view:
        raise HiveError(f"{table.name} is a view. Use ALTER VIEW.", span, 10131)
    if statement.is_view and not table.view:
        raise HiveError(f"{table.name} is a table. Use ALTER TABLE.", span, 10132)
    if table.rows is not None and not isinstance(statement.change, nodes.UpdateStatistics):
        raise HiveError(f"{table.name} is a registered frame. To change it, register another.", span)
    return table


def affected_parts(context: Context, table: Table, statement: nodes.AlterTable) -> Sequence[Stored]:
    if not (spec := statement.partition):
        return [table]
    is_partial = sum(bool(item.value) for item in spec.items) < len(table.partition_keys)
    if not (is_partial and isinstance(statement.change, _FOR_MANY_PARTITIONS)):
        return [one_partition(context, table, spec)]
    if found := matching_partitions(context, table, spec):
        return found
    raise HiveError(f"{table.name} has no such partition. SHOW PARTITIONS lists them.", spec.span, NOT_FOUND)


def _altered(change: Change, table: Table, part: Stored, wanted: Node) -> Stored:
    match wanted:
        case nodes.AddColumns() | nodes.ChangeColumn():
            changed = with_changed_columns(change, table, part, wanted)
            if isinstance(changed, Table):
                return constraints.following_columns(change.context, changed, wanted)
            if isinstance(wanted, nodes.ChangeColumn) and wanted.constraints:
                raise HiveError("A constraint belongs to the table, not to a partition.", wanted.constraints[0].span)
            return changed
        case nodes.ConstraintDefinition():
            return constraints.with_constraints(change.context, table, [wanted])
        case nodes.DropConstraint():
            return constraints.without_constraint(table, wanted.name)
        case nodes.ChangePartitionKey():
            return with_changed_key(change, table, wanted.key)
        case nodes.SetProperties():
            check_unset(table, wanted)
            changed = part.with_properties(wanted.properties)
            return _with_new_properties(change, table, changed) if isinstance(changed, Table) else changed
        case nodes.UpdateStatistics():
            return statistics.updated(part, wanted.statistics)
        case nodes.RowFormat():
            properties = {**part.storage.serde_properties, **wanted.properties}
            storage = replace(part.storage, serde=wanted.serde or part.storage.serde, serde_properties=properties)
            return replace(part, storage=storage)
        case nodes.FileFormat():
            storage = with_file_format(part.storage, wanted)
            if part is table and format_name(part.storage) == "ORC" != format_name(storage):
                raise HiveError("An ORC table cannot take another format. Make a new one with CREATE TABLE … AS.")
            if storage.input_format != part.storage.input_format and data_files(change.folder(part)):
                change.context.warn("SET FILEFORMAT converts no file. To convert them, use CREATE TABLE … AS.")
            return replace(part, storage=storage)
        case nodes.SetLocation():
            moved = replace(part, location=location_in(change.context, wanted.location))
            adopt(change, table, change.folder(moved), wanted.location.span)
            return moved.with_properties({ACCURATE: None})
        case nodes.SkewedBy():
            return replace(table, skew=skew_of(wanted, table.columns))
        case nodes.Unset(what="SKEWED"):
            return replace(table, skew=None)
    return rebucketed(part, new_buckets(part, wanted), change.folder(part))


def _with_new_properties(change: Change, old: Table, new: Table) -> Table:
    transactional.warn_of_change(change.context, old, new)
    constraints.check_none_enforced_if_external(new)
    if old.bucket_hash == new.bucket_hash:
        return new
    for partition in change.catalog.partitions(old):
        change.catalog.put(old, replace(partition, has_unbucketed_files=True))
    return replace(new, has_unbucketed_files=True)


def check_unset(table: Table, wanted: nodes.SetProperties) -> None:
    for name, value in wanted.properties.items():
        if value is None and name not in table.properties and not wanted.if_exists:
            raise HiveError(f"{table.name} has no property {name}. Add IF EXISTS to allow that.", code=10215)


def new_buckets(part: Stored, wanted: Node) -> Buckets:
    match wanted:
        case nodes.ClusteredBy():
            return buckets_of(wanted, part.columns)
        case nodes.SetBucketCount() if part.buckets.columns:
            return replace(part.buckets, count=checked_bucket_count(wanted.count))
        case nodes.SetBucketCount():
            raise HiveError("A number of buckets needs CLUSTERED BY (…) before it.", wanted.span, 10145)
        case nodes.Unset(what="SORTED"):
            return replace(part.buckets, order=())
    return Buckets()
