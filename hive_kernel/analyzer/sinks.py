"""Where a statement's rows go: to the user, or into a table."""

from __future__ import annotations

from hive_kernel.analyzer import sources
from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.queries import analyze_query
from hive_kernel.analyzer.scope import Relation
from hive_kernel.catalog.model import Column, Table
from hive_kernel.errors import HiveError, did_you_mean
from hive_kernel.operators.expressions import Constant, Expression, cast_to
from hive_kernel.operators.nodes import FileSink, Select, numbered
from hive_kernel.operators.walking import Sinks
from hive_kernel.syntax.nodes import Query
from hive_kernel.syntax.statement_nodes import Insert, Values
from hive_kernel.types.casts import can_cast


def analyze(context: Context, statement: Query | Insert) -> Sinks:
    if isinstance(statement, Insert):
        return (_insert(context, statement),)
    rows = analyze_query(context, statement, is_fetched=True)
    qualifies = context.settings.enabled("hive.resultset.use.unique.column.names")
    names = tuple(f"{c.qualifier}.{c.name}" if qualifies and c.qualifier else c.name for c in rows.scope.columns)
    return (FileSink((rows.operator,), names, limit=statement.limit.count if statement.limit else None),)


def _insert(context: Context, insert: Insert) -> FileSink:
    table = context.namespace.table(insert.table)
    rows: Relation
    if isinstance(insert.rows, Values):
        rows = sources.values_table(context, insert.rows)
    else:
        rows = analyze_query(context, insert.rows)
    targets = _target_columns(table, insert)
    given = [column.value for column in rows.scope.columns if not column.is_virtual]
    if len(given) != len(targets):
        message = f"{table.name} takes {len(targets)} columns here, but the rows have {len(given)}."
        raise HiveError(message, insert.table.span, 10044)
    values: dict[str, Expression] = {column.name: Constant(column.type, None) for column in table.columns}
    for column, value in zip(targets, given, strict=True):
        if not can_cast(value.type, column.type):
            message = f"Cannot put {value.type} in the column {column.name}, which is {column.type}."
            raise HiveError(message, insert.table.span, None if column.type.is_primitive else 10044)
        values[column.name] = cast_to(value, column.type)
    converted = Select((rows.operator,), numbered(values.values()))
    return FileSink((converted,), tuple(values), table, insert.overwrite)


def _target_columns(table: Table, insert: Insert) -> list[Column]:
    by_name = {column.name: column for column in table.columns}
    for at, name in enumerate(insert.columns):
        if name.name not in by_name:
            raise HiveError(f"{table.name} has no column {name.name}.{did_you_mean(name.name, by_name)}", name.span)
        if name in insert.columns[:at]:
            raise HiveError(f"The column {name.name} is named twice.", name.span)
    return [by_name[name.name] for name in insert.columns] or list(table.columns)
