"""Databases, and the macros that Hive counts as changes to the default one."""

from __future__ import annotations

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.macros import macro
from hive_kernel.catalog.model import DEFAULT_DATABASE
from hive_kernel.commands.explaining.outlines.model import Outline, of_database, of_paths, of_table
from hive_kernel.syntax import definition_nodes as nodes
from hive_kernel.syntax.statement_nodes import Use


def create(context: Context, statement: nodes.CreateDatabase) -> Outline:
    outputs = [*of_paths(context, statement.location), of_database(statement.name.name, "unlocked")]
    return Outline("CREATEDATABASE", (), outputs)


def alter(context: Context, statement: nodes.AlterDatabase) -> Outline:
    return Outline("ALTERDATABASE", (), [of_database(context.namespace.database(statement.name).name, "unlocked")])


def drop(context: Context, statement: nodes.DropDatabase) -> Outline:
    catalog = context.namespace.catalog
    if statement.if_exists and not catalog.database(statement.name.name):
        return Outline("DROPDATABASE", is_needless=True)
    name = context.namespace.database(statement.name).name
    tables = [catalog.table(name, each) for each in catalog.table_names(name) if statement.cascade]
    outputs = [*(of_table(table, "unlocked") for table in tables if table), of_database(name, "exclusive")]
    return Outline("DROPDATABASE", [of_database(name)], outputs)


def use(context: Context, statement: Use) -> Outline:
    return Outline("SWITCHDATABASE", [of_database(context.namespace.database(statement.name).name, "unlocked")])


def create_macro(context: Context, statement: nodes.CreateMacro) -> Outline:
    macro(context, statement)
    return Outline("CREATEMACRO", (), [of_database(DEFAULT_DATABASE, "unlocked")])


def drop_macro(context: Context, statement: nodes.DropMacro) -> Outline:
    return Outline("DROPMACRO", (), [of_database(DEFAULT_DATABASE, "unlocked")])
