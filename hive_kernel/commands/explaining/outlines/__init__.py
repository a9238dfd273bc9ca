"""For each kind of statement: its operation, what it reads and writes, and its task in the catalog.

An outline makes the checks that Hive makes while it compiles, and changes nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from hive_kernel.analyzer.context import Context
from hive_kernel.commands.explaining.outlines import altering, databases, rows, tables
from hive_kernel.commands.explaining.outlines.inquiries import inquiry
from hive_kernel.commands.explaining.outlines.model import Outline
from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.syntax import definition_nodes as definitions
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.syntax.nodes import Node

_CHANGES: dict[type[Node], Callable[[Context, Any], Outline]] = {
    definitions.CreateView: tables.create_view,
    definitions.DropTable: tables.drop,
    definitions.AlterTable: altering.alter,
    nodes.Truncate: tables.truncate,
    nodes.CheckTable: tables.check,
    nodes.LoadData: rows.load,
    nodes.AnalyzeTable: rows.analyze,
    definitions.CreateDatabase: databases.create,
    definitions.AlterDatabase: databases.alter,
    definitions.DropDatabase: databases.drop,
    nodes.Use: databases.use,
    definitions.CreateMacro: databases.create_macro,
    definitions.DropMacro: databases.drop_macro,
}


def outline_of(subject: Subject) -> Outline:
    context, statement = subject.context, subject.statement
    if isinstance(statement, definitions.CreateTable):
        return tables.create(context, statement, subject.sinks)
    if subject.sinks:
        return rows.query(context, subject.sinks)
    if change := _CHANGES.get(type(statement)):
        return change(context, statement)
    return inquiry(context, statement, subject.forms)
