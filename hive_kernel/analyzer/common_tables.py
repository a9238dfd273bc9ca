"""WITH. As in Hive, each use of a name is planned afresh, like a subquery in its place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from hive_kernel.analyzer.context import Context, Definition
from hive_kernel.errors import HiveError
from hive_kernel.syntax.nodes import CommonTable, TableName


def defining(context: Context, tables: Sequence[CommonTable]) -> Context:
    """Each sees all the others, later ones too."""
    if not tables:
        return context
    visible, named = dict(context.definitions), dict[str, CommonTable]()
    for table in tables:
        if named.setdefault(table.name, table) is not table:
            raise HiveError(f"WITH defines {table.name} twice.", table.span, 10008)
        visible[table.name] = Definition(table, visible)
    return replace(context, definitions=visible)


def look_up(context: Context, name: TableName) -> tuple[CommonTable, Context] | None:
    """The query of that name, and the context in which to analyze it."""
    if name.database or name.name not in context.definitions:
        return None
    table, visible = context.definitions[name.name]
    if any(table is each for each in context.expanding):
        advice = f"For a table of that name, write {context.namespace.current}.{table.name}."
        raise HiveError(f"{table.name} refers to itself, and Hive has no recursive queries. {advice}", name.span)
    return table, replace(context, definitions=visible, expanding=(*context.expanding, table))
