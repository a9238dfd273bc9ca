"""SHOW and DESCRIBE. Each writes a file, which a second stage fetches."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import given_values, one_partition
from hive_kernel.commands.explaining.outlines.model import Outline, of_database, of_table
from hive_kernel.errors import unsupported
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce import operator_text as text
from hive_kernel.mapreduce.creation import as_written, catalog_task, pairs
from hive_kernel.storage.locations import SCRATCH
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.syntax.nodes import Node

_OfOneTable = (
    nodes.ShowProperties | nodes.ShowCreateTable | nodes.ShowColumns | nodes.ShowPartitions | nodes.DescribeTable
)


def inquiry(context: Context, statement: Node, forms: frozenset[str]) -> Outline:
    file = {"result file": f"file:{SCRATCH}/-local-10000" if "EXTENDED" in forms else None}
    match statement:
        case nodes.ShowDatabases(pattern=pattern):
            task = catalog_task("Show Databases", "Show Databases", {"pattern": pattern, **file})
            outline = Outline("SHOWDATABASES", task=task)
        case nodes.ShowFunctions(pattern=pattern):
            task = catalog_task("Show Function", "Show Functions", {"pattern": pattern, **file})
            outline = Outline("SHOWFUNCTIONS", task=task)
        case nodes.DescribeFunction():
            written = statement.span.text[-len(statement.name) :]  # in its own case, unless it is in quotes
            name = written if written.lower() == statement.name else statement.name
            task = catalog_task("Show Function", "Describe Function", {"name": name, **file})
            outline = Outline("DESCFUNCTION", task=task)
        case nodes.DescribeDatabase():
            outline = Outline("DESCDATABASE", [of_database(context.namespace.database(statement.name).name)])
        case nodes.ShowTables():
            shows_type = statement.only_views and "FORMATTED" not in forms
            outline = _of_tables(context, statement, {**file, "type": Line("type:") if shows_type else None})
        case _ if isinstance(statement, _OfOneTable):
            outline = _of_one_table(context, statement, file)
        case nodes.ShowActivity():
            raise unsupported(f"EXPLAIN SHOW {statement.subject}", statement.span)
        case _:
            raise unsupported("EXPLAIN SHOW FILES", statement.span)
    return replace(outline, fetches=True)


def _of_tables(context: Context, statement: nodes.ShowTables, ending: text.Attributes) -> Outline:
    given = statement.database
    database = context.namespace.database(given).name if given else context.namespace.current
    attributes = {"database name": as_written(given) if given else database, "pattern": statement.pattern, **ending}
    task = catalog_task("Show Table", "Show Tables", attributes)
    if statement.only_views:
        return Outline("SHOWVIEWS", task=task)
    return Outline("SHOWTABLES", [of_database(database)], task=task)


def _of_one_table(context: Context, statement: _OfOneTable, file: text.Attributes) -> Outline:
    table, name = context.namespace.table(statement.table), as_written(statement.table)
    match statement:
        case nodes.ShowProperties():
            return Outline("SHOW_TBLPROPERTIES")
        case nodes.ShowCreateTable():
            operation = "SHOW_CREATETABLE"
            task = catalog_task("Show Create Table", "Show Create Table", {**file, "table name": name})
        case nodes.ShowColumns():
            name = f"{table.database}.{name}" if statement.table.database and "." not in name else name
            operation, task = "SHOWCOLUMNS", catalog_task("Show Columns", None, {**file, "table name": name})
        case nodes.ShowPartitions():
            operation, spec = "SHOWPARTITIONS", pairs("partSpec:", given_values(context, table, statement.partition))
            task = catalog_task("Show Partitions", "Show Partitions", {"spec": spec, **file, "table": name})
        case nodes.DescribeTable():
            if statement.partition:
                one_partition(context, table, statement.partition)
            operation, spec = "DESCTABLE", pairs("partition:", given_values(context, table, statement.partition))
            task = catalog_task("Describe Table", "Describe Table", {"spec": spec, **file, "table": name})
    return Outline(operation, [of_table(table)], task=task)
