"""Where a statement's rows go: to the user, or into files."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from hive_kernel.analyzer import common_tables, sources
from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.queries import analyze_branches, analyze_query
from hive_kernel.analyzer.repeats import in_full_if_needed
from hive_kernel.analyzer.scope import Relation
from hive_kernel.analyzer.sorting import shuffle
from hive_kernel.analyzer.targets import check_distinct, directory_target, table_target
from hive_kernel.catalog.model import Column, Table
from hive_kernel.errors import HiveError, Span, did_you_mean, unsupported
from hive_kernel.operators.expressions import Constant, Expression, SortKey, cast_to
from hive_kernel.operators.nodes import FileSink, Select, Target, internal_name, numbered
from hive_kernel.operators.walking import Sinks
from hive_kernel.storage.formats.declared import as_its_serde_reports
from hive_kernel.syntax.definition_nodes import CreateTable
from hive_kernel.syntax.nodes import Name, Query
from hive_kernel.syntax.statement_nodes import Insert, IntoTable, Values
from hive_kernel.types.casts import can_cast
from hive_kernel.types.model import STRING, VOID


@in_full_if_needed
def to_user(context: Context, query: Query) -> Sinks:
    rows = analyze_query(context, query, is_fetched=True)
    qualifies = context.settings.enabled("hive.resultset.use.unique.column.names")
    names = tuple(f"{c.qualifier}.{c.name}" if qualifies and c.qualifier else c.name for c in rows.scope.columns)
    return (FileSink((rows.operator,), names, limit=query.limit.count if query.limit else None),)


@in_full_if_needed
def to_targets(context: Context, insert: Insert) -> Sinks:
    context, targets, sinks = common_tables.defining(context, insert.common_tables), [], []
    for into, _ in insert.targets:
        targets.append(table_target(context, into) if isinstance(into, IntoTable) else directory_target(context, into))
        check_distinct(targets, into.span)
    for (into, _), target, rows in zip(insert.targets, targets, _rows(context, insert), strict=True):
        if isinstance(into, IntoTable):
            sinks.append(_sink(rows, target, into.table.span, into.columns))
        else:
            types = [column.value.type for column in rows.scope.columns]
            columns = [Column(internal_name(at), STRING if each == VOID else each) for at, each in enumerate(types)]
            sinks.append(_sink(rows, _with_columns(target, columns), into.span))
    return tuple(sinks)


@in_full_if_needed
def to_new_table(context: Context, creation: CreateTable, table: Table) -> Sinks:
    query = creation.query
    assert query
    rows = analyze_query(context, query)
    columns = columns_of(rows, query.span)
    for column in columns:
        if column.type == VOID:
            raise HiveError(f"{column.name} is always NULL, so it has no type. CAST gives it one.", query.span, 10305)
        if column.type.is_interval:
            raise unsupported(f"A table column of the type {column.type}", query.span)
    return (_sink(rows, _with_columns(Target(table, "new table", creation=creation), columns), query.span),)


def columns_of(rows: Relation, span: Span) -> list[Column]:
    """For a table or a view that is made from these rows."""
    columns: dict[str, Column] = {}
    for column in rows.scope.columns:
        if column.name in columns:
            raise HiveError(f"Duplicate column name: {column.name}. Give each an alias of its own.", span, 10036)
        columns[column.name] = Column(column.name, column.value.type)
    return list(columns.values())


def _rows(context: Context, insert: Insert) -> Iterable[Relation]:
    first = insert.targets[0][1]
    if isinstance(first, Values):
        return [sources.values_table(context, first)]
    if insert.source and insert.targets[1:]:
        return analyze_branches(context, insert.source, [q for _, q in insert.targets if isinstance(q, Query)])
    return [analyze_query(context, first)]


def _with_columns(target: Target, columns: Iterable[Column]) -> Target:
    table = replace(target.table, columns=tuple(columns))
    return replace(target, table=as_its_serde_reports(table, table))


def _sink(rows: Relation, target: Target, span: Span, listed: Sequence[Name] = ()) -> FileSink:
    table = target.table
    dynamic = table.partition_keys[len(target.static_values) :]
    filled = _filled_columns(table.name, [*table.columns, *dynamic], listed)
    given = [column.value for column in rows.scope.columns if not column.is_virtual]
    if len(given) != len(filled):
        keys = f", ending with {', '.join(key.name for key in dynamic)}" * bool(dynamic and not listed)
        raise HiveError(
            f"{table.name} takes {len(filled)} columns here{keys}, but the rows have {len(given)}.", span, 10044
        )
    values: dict[str, Expression] = {column.name: Constant(column.type, None) for column in (*table.columns, *dynamic)}
    for column, value in zip(filled, given, strict=True):
        if column in dynamic and value.type.is_primitive:  # Hive names the folder after the value as it comes
            values[column.name] = value
        elif can_cast(value.type, column.type):
            values[column.name] = cast_to(value, column.type)
        else:
            message = f"Cannot put {value.type} in the column {column.name}, which is {column.type}."
            raise HiveError(message, span, None if column.type.is_primitive else 10044)
    converted = Select((rows.operator,), numbered(values.values()))
    if table.buckets.count > 0:
        named = dict(zip(values, converted.columns, strict=True))
        if missing := {*table.buckets.columns, *dict(table.buckets.order)} - set(named):
            raise HiveError(
                f"{table.name} is clustered by {min(missing)}, which is no longer one of its columns.", span
            )
        order = [SortKey(named[name], descends, not descends) for name, descends in table.buckets.order]
        converted = shuffle(
            converted, order, [named[name] for name in table.buckets.columns], (span,), table.buckets.count
        )
    return FileSink((converted,), tuple(values), target, spans=(span,))


def _filled_columns(table: str, columns: list[Column], listed: Sequence[Name]) -> list[Column]:
    by_name = {column.name: column for column in columns}
    for at, name in enumerate(listed):
        if name.name not in by_name:
            raise HiveError(f"{table} has no column {name.name}.{did_you_mean(name.name, by_name)}", name.span)
        if name in listed[:at]:
            raise HiveError(f"The column {name.name} is named twice.", name.span)
    return [by_name[name.name] for name in listed] or columns
