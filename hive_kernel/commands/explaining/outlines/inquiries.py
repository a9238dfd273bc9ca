"""SHOW and DESCRIBE. Each writes a file, which a second stage fetches."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import given_values, one_partition
from hive_kernel.commands.explaining.outlines.model import Entity, Outline, of_database, of_table
from hive_kernel.errors import unsupported
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce import operator_text as text
from hive_kernel.mapreduce.creation import SCRATCH, as_written, catalog_task, pairs
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.syntax.nodes import Node


def inquiry(context: Context, statement: Node, is_extended: bool) -> Outline:
    namespace, file = context.namespace, {"result file": f"{SCRATCH}/-local-10000" if is_extended else None}
    attributes: text.Attributes
    match statement:
        case nodes.ShowDatabases(pattern=pattern):
            task = catalog_task("Show Databases", "Show Databases", {"pattern": pattern, **file})
            return _fetched("SHOWDATABASES", (), task)
        case nodes.ShowFunctions(pattern=pattern):
            task = catalog_task("Show Function", "Show Functions", {"pattern": pattern, **file})
            return _fetched("SHOWFUNCTIONS", (), task)
        case nodes.DescribeFunction():
            name = statement.span.text[-len(statement.name) :]  # in its own case, unless it is in quotes
            attributes = {"name": name if name.lower() == statement.name else statement.name, **file}
            return _fetched("DESCFUNCTION", (), catalog_task("Show Function", "Describe Function", attributes))
        case nodes.ShowTables(database=given, only_views=only_views):
            database = namespace.database(given).name if given else namespace.current
            attributes = {"database name": as_written(given) if given else database, "pattern": statement.pattern}
            attributes = {**attributes, **file, "type": Line("type:") if only_views else None}
            task = catalog_task("Show Table", "Show Tables", attributes)
            return (
                _fetched("SHOWVIEWS", (), task) if only_views else _fetched("SHOWTABLES", [of_database(database)], task)
            )
        case nodes.DescribeDatabase():
            return _fetched("DESCDATABASE", [of_database(namespace.database(statement.name).name)])
        case nodes.ShowProperties():
            namespace.table(statement.table)
            return _fetched("SHOW_TBLPROPERTIES", ())
        case nodes.ShowCreateTable():
            attributes = {**file, "table name": as_written(statement.table)}
            task = catalog_task("Show Create Table", "Show Create Table", attributes)
            return _fetched("SHOW_CREATETABLE", [of_table(namespace.table(statement.table))], task)
        case nodes.ShowColumns():
            table, name = namespace.table(statement.table), as_written(statement.table)
            name = f"{table.database}.{name}" if statement.table.database and "." not in name else name
            return _fetched(
                "SHOWCOLUMNS", [of_table(table)], catalog_task("Show Columns", None, {**file, "table name": name})
            )
        case nodes.ShowPartitions():
            table = namespace.table(statement.table)
            spec = pairs("partSpec:", given_values(context, table, statement.partition))
            attributes = {"spec": spec, **file, "table": as_written(statement.table)}
            task = catalog_task("Show Partitions", "Show Partitions", attributes)
            return _fetched("SHOWPARTITIONS", [of_table(table)], task)
        case nodes.DescribeTable():
            table = namespace.table(statement.table)
            if statement.partition:
                one_partition(context, table, statement.partition)
            spec = pairs("partition:", given_values(context, table, statement.partition))
            attributes = {"spec": spec, **file, "table": as_written(statement.table)}
            return _fetched(
                "DESCTABLE", [of_table(table)], catalog_task("Describe Table", "Describe Table", attributes)
            )
    raise unsupported("EXPLAIN of SHOW FILES, which Hive does not have,", statement.span)


def _fetched(operation: str, inputs: Sequence[Entity], task: Line | None = None) -> Outline:
    return Outline(operation, inputs, task=task, fetches=True)
