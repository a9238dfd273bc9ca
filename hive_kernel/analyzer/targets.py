"""The table, partition or directory that an INSERT names."""

from __future__ import annotations

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import given_values, require_keys
from hive_kernel.catalog.model import Table
from hive_kernel.catalog.partitions import partition_name
from hive_kernel.errors import HiveError, Span
from hive_kernel.operators.nodes import Target
from hive_kernel.storage.formats.declared import declared_storage
from hive_kernel.storage.formats.textfile import MARGINS
from hive_kernel.storage.locations import check_removable, location_of, resolve
from hive_kernel.syntax.statement_nodes import IntoDirectory, IntoTable


def check_has_files(table: Table, span: Span) -> None:
    if table.view:
        raise HiveError(f"{table.name} is a view, and holds no rows of its own.", span, 10090)
    if table.rows is not None:
        raise HiveError(f"{table.name} is a registered frame. CREATE TABLE … AS SELECT makes a table of it.", span)


def table_target(context: Context, into: IntoTable) -> Target:
    table, span = context.table(into.table), (into.partition or into.table).span
    check_has_files(table, into.table.span)
    if table.is_external and not context.settings.enabled("hive.insert.into.external.tables"):
        raise HiveError(f"{table.name} is external, and hive.insert.into.external.tables=false.", span, 10071)
    keys, values = [key.name for key in table.partition_keys], given_values(context, table, into.partition)
    if keys and not values:
        raise HiveError(f"{table.name} is partitioned, so the INSERT needs PARTITION ({', '.join(keys)}).", span)
    require_keys(table, values, span)
    static = tuple(value for key in keys if (value := values[key]))
    if dynamic := [key for key, value in values.items() if not value]:
        _check_dynamic(context, into, keys, dynamic)
    if skipped := [name for name in MARGINS if table.layout.properties.get(name, "0").strip() != "0"]:
        context.warn(
            f"INSERT writes no header or footer, so {skipped[0]} will hide some of the new rows of {table.name}."
        )
    return Target(table, "table", into.overwrite, static, into.if_not_exists)


def _check_dynamic(context: Context, into: IntoTable, keys: list[str], dynamic: list[str]) -> None:
    settings, span = context.settings, (into.partition or into).span
    if not settings.enabled("hive.exec.dynamic.partition"):
        raise HiveError(f"{dynamic[0]} needs a value, unless you SET hive.exec.dynamic.partition=true.", span)
    if len(dynamic) == len(keys) and settings["hive.exec.dynamic.partition.mode"].lower() == "strict":
        advice = "SET hive.exec.dynamic.partition.mode=nonstrict"
        raise HiveError(f"In strict mode, {keys[0]} needs a value. To take it from the rows, {advice}.", span, 10096)
    last = keys[-len(dynamic) :]
    if set(dynamic) != set(last):
        raise HiveError(f"The keys that have values must come first in ({', '.join(keys)}).", span, 10094)
    if into.if_not_exists:
        raise HiveError("IF NOT EXISTS needs a value for each partition column.", span, 10127)
    if dynamic != last and not into.columns:
        context.warn(f"The last columns fill ({', '.join(last)}) in that order, whatever the order in PARTITION.")


def directory_target(context: Context, into: IntoDirectory) -> Target:
    root = context.warehouse.root
    folder = resolve(root, into.path.value, into.path.span)
    check_removable(root, folder, into.path.span)
    storage = declared_storage(into.row_format, into.file_format, "TEXTFILE")
    table = Table("", into.path.value, location=location_of(root, folder), storage=storage)
    return Target(table, "local directory" if into.is_local else "directory")


def check_distinct(targets: list[Target], span: Span) -> None:
    """The last must not write where another does."""
    table, values = targets[-1].table, targets[-1].static_values
    for other in targets[:-1] if len(values) == len(table.partition_keys) else ():
        if other.table.location == table.location and other.static_values == values:
            place = partition_name(table, values) if values else table.name
            raise HiveError(f"Two targets of this INSERT write to {place}.", span, 10087)
