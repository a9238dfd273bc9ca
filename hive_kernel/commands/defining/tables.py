"""CREATE, DROP and TRUNCATE TABLE."""

from __future__ import annotations

import uuid
from dataclasses import replace

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import NOT_FOUND, matching_parts
from hive_kernel.analyzer.sinks import to_new_table
from hive_kernel.catalog.model import Table
from hive_kernel.commands import statistics
from hive_kernel.commands.defining.table_definitions import defined_table
from hive_kernel.commands.state import State
from hive_kernel.commands.writing import inserting, removal
from hive_kernel.errors import HiveError, execution_error
from hive_kernel.results import Result
from hive_kernel.storage.files import data_files
from hive_kernel.storage.fit import file_warnings
from hive_kernel.storage.formats.interface import Extent
from hive_kernel.storage.locations import location_of
from hive_kernel.syntax.definition_nodes import CreateTable, DropTable
from hive_kernel.syntax.statement_nodes import Truncate


def create(state: State, statement: CreateTable) -> Result:
    scratch = state.scratch / uuid.uuid4().hex if statement.is_temporary and not statement.location else None

    def new_table(context: Context) -> Table | None:
        table = defined_table(context, statement)
        if not (rival := context.namespace.rival_of(table)):
            return replace(table, location=location_of(state.warehouse.root, scratch)) if scratch else table
        if statement.if_not_exists:
            return None
        kind = "view" if rival.view else "table"
        message = f"The {kind} {table.name} already exists. DROP {kind.upper()} {table.name} would remove it."
        raise execution_error(message, statement.table.span)

    exists = Result(note=f"The table {statement.table.name} already exists")
    if statement.query:
        with state.reading() as namespace:
            planned = new_table(state.context(namespace))
        return inserting.write(state, lambda context: to_new_table(context, statement, planned)) if planned else exists
    with state.committing() as change:
        if not (table := new_table(change.context)):
            return exists
        folder = change.folder(table)
        change.files.make_folder(folder)
        removal.adopt(change, table, folder, (statement.location or statement.table).span)
        table = table.touched()
        if not table.partition_keys:
            files = data_files(folder)
            table = statistics.as_found(table, files)
            state.warnings += file_warnings(table, table, files)
        change.catalog.put_table(table.with_properties(statement.properties))  # which may give statistics
    return Result(note=f"Created the table {table.full_name}")


def drop(state: State, statement: DropTable) -> Result:
    with state.committing() as change:
        may_miss = state.settings.lets_drop_miss(statement.if_exists)
        table = change.namespace.find_table(statement.table)
        if table is None and not may_miss:
            raise HiveError(f"There is no {statement.table.span.text} to drop.", statement.table.span, 10001)
        if table is None or (statement.if_exists and statement.is_view != bool(table.view)):
            return Result()
        kind = "view" if table.view else "table"
        if statement.is_view != bool(table.view):
            raise execution_error(f"{table.name} is a {kind}. Use DROP {kind.upper()}.", statement.table.span)
        removal.discard_table(change, table)
        if table.is_purged:
            change.context.warn(
                f"For external.table.purge, Hive 3 would also delete {change.folder(table)}. Here its files stay, and a"
                " new table in that place will have their rows. TRUNCATE before the DROP removes them."
            )
    return Result(note=f"Dropped the {kind} {table.full_name}{', and left its files' * table.is_external}")


def truncate(state: State, statement: Truncate) -> Result:
    with state.committing() as change:
        table, spec = table_to_truncate(change.context, statement), statement.partition
        parts = matching_parts(change.context, table, spec)
        if spec and not parts:
            raise HiveError(f"{table.name} has no such partition.", spec.span, NOT_FOUND)
        for part in parts:
            removal.empty(change, change.folder(part))
            change.catalog.put(table, statistics.counted(part, Extent(0, 0), []))
    return Result(note=f"Truncated {table.full_name}")


def table_to_truncate(context: Context, statement: Truncate) -> Table:
    table, span = context.namespace.table(statement.table), statement.table.span
    if not (table.kind == "MANAGED_TABLE" or table.is_purged) or table.rows is not None:
        raise HiveError(f"TRUNCATE takes only a managed table, and {table.name} is none.", span, 10146)
    if statement.partition and not table.partition_keys:
        raise HiveError(f"{table.name} is not a partitioned table.", statement.partition.span, 10148)
    return table
