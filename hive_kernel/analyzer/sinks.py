"""Where a statement's rows go: to the user, or into files."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from hive_kernel.analyzer import common_tables, sources
from hive_kernel.analyzer.buckets import check_clustering, warn_of_hash
from hive_kernel.analyzer.constraints import checks_of, default_of
from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import check_key_type
from hive_kernel.analyzer.queries import analyze_branches, analyze_query
from hive_kernel.analyzer.repeats import in_full_if_needed
from hive_kernel.analyzer.scope import Relation, Scope
from hive_kernel.analyzer.sorting import shuffle
from hive_kernel.analyzer.targets import check_distinct, directory_target, table_target
from hive_kernel.catalog.model import Column, Table
from hive_kernel.catalog.names import column_called
from hive_kernel.errors import HiveError, Span, did_you_mean, unsupported
from hive_kernel.operators.calls import call
from hive_kernel.operators.expressions import Constant, Expression, SortKey, cast_to
from hive_kernel.operators.nodes import FileSink, Operator, Select, Target, Transform, internal_name, numbered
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
    for (into, _), target, rows in zip(insert.targets, targets, _rows(context, insert, targets[0]), strict=True):
        if isinstance(into, IntoTable):
            sinks.append(sink_into(context, rows, target, into.table.span, into.columns))
        else:
            types = [column.value.type for column in rows.scope.columns]
            columns = [Column(internal_name(at), STRING if each == VOID else each) for at, each in enumerate(types)]
            sinks.append(sink_into(context, rows, _with_columns(target, columns), into.span))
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
    keys = _selected_keys(creation, columns)
    if keys:
        context.plan_caveats.append("Hive 2.3 makes no partitions with AS. This plan is ours.")
    target = Target(replace(table, partition_keys=keys), "new table", creation=creation)
    names = [Name(query.span, column.name) for column in columns] if keys else []
    return (sink_into(context, rows, _with_columns(target, (c for c in columns if c not in keys)), query.span, names),)


def _selected_keys(creation: CreateTable, columns: Sequence[Column]) -> tuple[Column, ...]:
    left, keys = {column.name: column for column in columns}, []
    for name in creation.selected_keys:
        if name.name not in left:
            raise HiveError(f"The query has no further column {name.name}.{did_you_mean(name.name, left)}", name.span)
        keys.append(key := left.pop(name.name))
        check_key_type(key.type, name.span)
        if not left:
            raise HiveError("A table needs a column beside its partition columns.", name.span, 10043)
    return tuple(keys)


def columns_of(rows: Relation, span: Span) -> list[Column]:
    """For a table or a view that is made from these rows."""
    columns: dict[str, Column] = {}
    for column in rows.scope.columns:
        if column.name in columns:
            raise HiveError(f"Duplicate column name: {column.name}. Give each an alias of its own.", span, 10036)
        columns[column.name] = Column(column.name, column.value.type)
    return list(columns.values())


def _rows(context: Context, insert: Insert, target: Target) -> Iterable[Relation]:
    into, first = insert.targets[0]
    if isinstance(first, Values) and first.defaults and isinstance(into, IntoTable):
        return [_with_defaults(context, first, target, into)]
    if isinstance(first, Values):
        return [sources.values_table(context, first)]
    if insert.source and insert.targets[1:]:
        return analyze_branches(context, insert.source, [q for _, q in insert.targets if isinstance(q, Query)])
    return [analyze_query(context, first)]


def _with_defaults(context: Context, values: Values, target: Target, into: IntoTable) -> Relation:
    """Each column that has a DEFAULT gains another, which is not NULL where the keyword stood."""
    filled = filled_columns(target, into.columns, len(values.rows[0]), into.table.span)
    defaults = {at: value for at, column in enumerate(filled) if (value := default_of(context, target.table, column))}
    marked = [
        (*row, *("" if (n, at) in values.defaults else None for at in defaults)) for n, row in enumerate(values.rows)
    ]
    operator, scope = sources.values_table(context, replace(values, rows=tuple(marked)))
    columns = list(scope.columns[: len(filled)])
    for (at, default), mark in zip(defaults.items(), scope.columns[len(filled) :], strict=False):
        given = assigned(columns[at].value, filled[at], values.span)
        columns[at] = replace(columns[at], value=call("if", call("isnull", mark.value), given, default))
    return Relation(operator, Scope(columns))


def _with_columns(target: Target, columns: Iterable[Column]) -> Target:
    table = replace(target.table, columns=tuple(columns))
    return replace(target, table=as_its_serde_reports(table, table))


def sink_into(context: Context, rows: Relation, target: Target, span: Span, listed: Sequence[Name] = ()) -> FileSink:
    table = target.table
    dynamic = table.partition_keys[len(target.static_values) :]
    given = [column.value for column in rows.scope.columns if not column.is_virtual]
    filled = dict(zip(filled_columns(target, listed, len(given), span), given, strict=True))
    values: dict[str, Expression] = {}
    for column in (*table.columns, *dynamic):
        value = filled.get(column) or default_of(context, table, column) or Constant(column.type, None)
        if value.type == VOID and not column.type.is_primitive:
            advice = "For a cluster, name the other columns after the table, and leave this one out."
            context.warn(f"Hive 2.3 refuses a bare NULL for {column.name}, which is {column.type}. {advice}")
        is_as_it_comes = column in dynamic and value.type.is_primitive  # Hive names the folder after it
        values[column.name] = value if is_as_it_comes else assigned(value, column, span)
    if checks := checks_of(context, table):
        context.plan_caveats.append(f"Hive 3 adds a Filter for the constraints of {table.name}. This plan has none.")
    converted: Operator = Select((rows.operator,), numbered(values.values()))
    if isinstance(rows.operator, Transform) and rows.operator.columns == tuple(values.values()):
        converted = rows.operator
    if table.buckets.count > 0:
        named = dict(zip(values, converted.columns, strict=True))
        check_clustering(table, span)
        keys = [named[name] for name in table.buckets.columns]
        warn_of_hash(context, table, keys, is_sample=False)
        order = [SortKey(named[name], descends, not descends) for name, descends in table.buckets.order]
        converted = shuffle(converted, order, keys, (span,), table.buckets.count)
    return FileSink((converted,), tuple(values), replace(target, checks=checks), spans=(span,))


def assigned(value: Expression, column: Column, span: Span) -> Expression:
    if not can_cast(value.type, column.type):
        message = f"Cannot put {value.type} in the column {column.name}, which is {column.type}."
        raise HiveError(message, span, None if column.type.is_primitive else 10044)
    return cast_to(value, column.type)


def filled_columns(target: Target, listed: Sequence[Name], count: int, span: Span) -> list[Column]:
    """Those into which rows of that many values go."""
    table, dynamic = target.table.name, target.table.partition_keys[len(target.static_values) :]
    columns = [*target.table.columns, *dynamic]
    by_name = {column.name: column for column in columns}
    filled = [] if listed else columns
    for at, name in enumerate(listed):
        filled.append(column_called(name, by_name, target.table))
        if name in listed[:at]:
            raise HiveError(f"The column {name.name} is named twice.", name.span)
    if count != len(filled):
        keys = f", ending with {', '.join(key.name for key in dynamic)}" * bool(dynamic and not listed)
        raise HiveError(f"{table} takes {len(filled)} columns here{keys}, but the rows have {count}.", span, 10044)
    return filled
