"""CREATE, DROP and TRUNCATE of tables and views, and MSCK."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import given_values, matching_parts, one_partition
from hive_kernel.catalog.model import Table
from hive_kernel.commands.defining import tables, views
from hive_kernel.commands.defining.table_definitions import default_format, defined_table
from hive_kernel.commands.explaining.outlines.model import (
    Access,
    Entity,
    Outline,
    of_database,
    of_parts,
    of_paths,
    of_table,
)
from hive_kernel.commands.explaining.outlines.reading import entities_read
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce import operator_text as text
from hive_kernel.mapreduce.creation import as_written, catalog_task, column_list, creation, pairs, qualified
from hive_kernel.operators.walking import Sinks
from hive_kernel.storage.formats.declared import declared_storage
from hive_kernel.syntax.definition_nodes import CreateTable, CreateView, DropTable
from hive_kernel.syntax.nodes import TableName
from hive_kernel.syntax.statement_nodes import CheckTable, Truncate


def create(context: Context, statement: CreateTable, sinks: Sinks = ()) -> Outline:
    """Hive learns only when it runs that the name is taken, or that LIKE names nothing."""
    operation, name = "CREATETABLE_AS_SELECT" if statement.query else "CREATETABLE", statement.table
    if statement.if_not_exists and context.namespace.find_table(name):
        return Outline(operation, is_needless=True)
    if statement.like:
        storage = declared_storage(None, statement.file_format, default_format(context, statement))
        table = Table(context.namespace.database_of(name).name, name.name, storage=storage)
    else:
        table = defined_table(context, statement)
    inputs = [*of_paths(context, statement.location), *entities_read(context, sinks)]
    return Outline(
        operation,
        inputs,
        _created(name, table, "exclusive" if statement.query else "unlocked"),
        creation(statement, table),
    )


def create_view(context: Context, statement: CreateView) -> Outline:
    views.holder_of_name(context, statement)
    name = statement.view
    view = views.defined_view(context, Table(context.namespace.database_of(name).name, name.name), statement)
    assert view.view
    attributes: text.Attributes = {
        "comment": statement.comment,
        "if not exists": "true" if statement.if_not_exists else None,
        "is alter view as select": "true" if statement.must_exist else None,
        "or replace": str(statement.replaces).lower(),
        "partition columns": column_list(view.partition_keys),
        "columns": column_list(view.columns),
        "table properties": pairs("table properties:", statement.properties),
        "expanded text": view.view.expanded,
        "name": qualified(name, view.database),
        "original text": view.view.original,
        "rewrite enabled": "false",
    }
    return Outline(
        "CREATEVIEW",
        entities_read(context),
        _created(name, view, "unlocked"),
        catalog_task("Create View", "Create View", attributes),
    )


def drop(context: Context, statement: DropTable) -> Outline:
    table, task = context.namespace.find_table(statement.table), dropping(as_written(statement.table))
    operation = "DROPVIEW" if statement.is_view else "DROPTABLE"
    if table is None:
        return Outline(operation, task=task)
    return Outline(operation, [of_table(table)], [of_table(table, "exclusive")], task)


def dropping(name: str) -> Line:
    return catalog_task("Drop Table", "Drop Table", {"table": name})


def truncate(context: Context, statement: Truncate) -> Outline:
    table, spec = tables.table_to_truncate(context, statement), statement.partition
    values = given_values(context, table, spec)
    names_one = spec and all(values.get(key.name) for key in table.partition_keys)
    parts = [one_partition(context, table, spec)] if spec and names_one else matching_parts(context, table, spec)
    attributes = {"spec": pairs("Partition Spec:", values), "TableName": as_written(statement.table)}
    task = catalog_task("Truncate Table", "Truncate Table or Partition", attributes)
    return Outline("TRUNCATETABLE", (), of_parts(table, parts, "exclusive"), task)


def check(context: Context, statement: CheckTable) -> Outline:
    return Outline("MSCK", (), [of_table(context.namespace.table(statement.table))])


def _created(name: TableName, table: Table, access: Access) -> list[Entity]:
    in_its_own_case = qualified(name, table.database).replace(".", "@")
    return [of_database(table.database), replace(of_table(table, access), name=in_its_own_case)]
