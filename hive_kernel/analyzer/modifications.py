"""UPDATE, DELETE and MERGE as queries for the rows that change, much as Hive rewrites them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from hive_kernel.analyzer import sources
from hive_kernel.analyzer.buckets import check_clustering
from hive_kernel.analyzer.constraints import checks_of, written_default
from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.queries import analyze_branches
from hive_kernel.analyzer.repeats import in_full_if_needed
from hive_kernel.analyzer.scope import Relation
from hive_kernel.analyzer.sinks import assigned, filled_columns, sink_into
from hive_kernel.catalog.model import Column, Table
from hive_kernel.catalog.names import column_called
from hive_kernel.errors import HiveError, Span
from hive_kernel.operators.expressions import Field
from hive_kernel.operators.nodes import (
    FILE_NAME,
    ROW_ID,
    VIRTUAL_COLUMNS,
    FileSink,
    Select,
    TableScan,
    Target,
    numbered,
)
from hive_kernel.operators.walking import Sinks
from hive_kernel.storage.folders import Folder
from hive_kernel.storage.formats import format_name
from hive_kernel.syntax import nodes as syntax
from hive_kernel.syntax.statement_nodes import Assignment, Default, Modify, WhenNotMatched
from hive_kernel.types.model import BIGINT, VOID

# What the rows of each sink are. All but the inserted ones end with their PLACE.
Role = Literal["updated", "deleted", "inserted", "matched", "undecided"]
PLACE = FILE, ROW = "FILE", "ROW"  # no column has capitals in its name


def table_to_modify(context: Context, statement: Modify) -> Table:
    table, span, verb = context.namespace.table(statement.target.table), statement.target.span, statement.verb
    if table.view:
        raise HiveError(f"{table.name} is a view, and {verb} needs a table.", span, 10402)
    if table.is_insert_only:
        raise HiveError(f"{table.name} is insert-only, so it takes no {verb}. Use INSERT OVERWRITE.", span, 10414)
    if not table.is_transactional or table.is_external or format_name(table.storage) != "ORC":
        message = (
            f"{verb} needs a managed table that is STORED AS ORC with TBLPROPERTIES ('transactional'='true'), and"
            f" {table.name} is none. For any other, use INSERT OVERWRITE."
        )
        raise HiveError(message, span, 10297)
    if table.buckets.order:
        raise HiveError(f"{table.name} is SORTED BY, so it takes no {verb}.", span, 10298)
    for name in {column.name for column in table.all_columns} & {column.name.lower() for column in VIRTUAL_COLUMNS}:
        raise HiveError(f"The column {name} has the name of a virtual one. Rename it.", span, 10328)
    check_clustering(table, span)
    return table


def to_changes(context: Context, table: Table, statement: Modify) -> dict[Role, FileSink]:
    source, queries = _queries(context, table, statement)

    def sink(context: Context, role: Role, rows: Relation) -> FileSink:
        if role == "inserted" and (clause := statement.unmatched):
            return sink_into(context, rows, Target(table, overwrite=False), clause.span, clause.columns)
        if role == "updated":
            return _updates(rows, Target(table, checks=checks_of(context, table)), queries[role])
        return FileSink((rows.operator,), PLACE)

    @in_full_if_needed
    def sinks(context: Context) -> Sinks:
        branches = analyze_branches(context, source, [*queries.values()])
        return tuple(sink(context, *pair) for pair in zip(queries, branches, strict=True))

    return dict(zip(queries, sinks(context), strict=True))


def to_old_rows(context: Context, folder: Folder) -> tuple[FileSink, FileSink]:
    """A sink of the folder's rows with their PLACE, and one that writes rows back."""
    table, names = folder.table, tuple(column.name for column in folder.table.columns)
    scan = sources.scan(context, replace(table, partition_keys=()), table.name).operator
    assert isinstance(scan, TableScan)
    scan = replace(scan, folders=(folder,), needed=(*names, FILE_NAME.name, ROW_ID.name))
    own = {column.name: column for column in scan.columns[: len(names)]}
    placed = {**own, FILE: FILE_NAME, ROW: Field(BIGINT, "rowid", 2, arguments=(ROW_ID,))}
    target = Target(table, static_values=folder.partition.values if table.partition_keys else ())
    return FileSink((Select((scan,), placed),), (*placed,)), FileSink((Select((scan,), own),), names, target)


def _queries(context: Context, table: Table, statement: Modify) -> tuple[syntax.From, dict[Role, syntax.Query]]:
    span, source = statement.target.span, syntax.From(statement.span, statement.target)
    file = _column(statement, FILE_NAME.name.lower())
    place = [file, syntax.Dot(span, _column(statement, ROW_ID.name.lower()), syntax.Name(span, "rowid"))]
    queries: dict[Role, syntax.Query] = {}
    matches: list[syntax.Node | None] = []

    def add(role: Role, values: Iterable[syntax.Node], *conditions: syntax.Node | None) -> None:
        items = tuple(syntax.SelectItem(each.span, each, (f"value {at}",)) for at, each in enumerate(values))
        _refuse_many_rows(context, items)
        tests = [each for each in conditions if each]
        where = _call("and", span, *tests) if tests[1:] else tests[0] if tests else None
        queries[role] = syntax.Query(statement.span, items, source, where=where)

    if statement.source:
        kind = syntax.JoinKind.RIGHT if statement.unmatched else syntax.JoinKind.INNER
        source = replace(
            source, joins=(syntax.JoinClause(statement.source.span, kind, statement.source, statement.on),)
        )
        matches.append(_call("isnotnull", span, file))
        if statement.matched:
            add("matched", place, *matches)
    earlier = None
    for clause in statement.matched:
        values = _new_values(table, statement, clause.assignments) if clause.assignments else []
        otherwise = earlier and _call("not", earlier.span, earlier)
        add("updated" if values else "deleted", [*values, *place], *matches, clause.condition, otherwise)
        if earlier:
            add("undecided", place, *matches, clause.condition, _call("isnull", span, earlier))
        earlier = clause.condition
    if unmatched := statement.unmatched:
        add("inserted", _inserted_values(table, unmatched), _call("isnull", span, file), unmatched.condition)
    return source, queries


def _new_values(table: Table, statement: Modify, assignments: Sequence[Assignment]) -> list[syntax.Node]:
    """Of two assignments to one column, Hive takes the later."""
    columns = {column.name: column for column in table.columns}
    values = {name: _column(statement, name) for name in columns}
    for name, value in assignments:
        advice = "DELETE the rows, and INSERT them anew."
        if any(key.name == name.name for key in table.partition_keys):
            raise HiveError(f"{name.name} is a partition column, and cannot be updated. {advice}", name.span, 10292)
        if name.name in table.buckets.columns:
            raise HiveError(f"{name.name} chooses a row's bucket, and cannot be updated. {advice}", name.span, 10302)
        values[name.name] = _or_default(table, column_called(name, columns, table, 10408), value)
    return list(values.values())


def _inserted_values(table: Table, clause: WhenNotMatched) -> list[syntax.Node]:
    columns = filled_columns(Target(table), clause.columns, len(clause.values), clause.span)
    return [_or_default(table, *pair) for pair in zip(columns, clause.values, strict=True)]


def _or_default(table: Table, column: Column, value: syntax.Node) -> syntax.Node:
    if not isinstance(value, Default):
        return value
    return written_default(table, column) or syntax.Literal(value.span, VOID, None)


def _refuse_many_rows(context: Context, items: Iterable[syntax.SelectItem]) -> None:
    for part in syntax.parts_of(*(item.value for item in items)):
        function = context.functions.get(part.name) if isinstance(part, syntax.Call) and not part.over else None
        if function and function.kind in ("aggregate", "table"):
            raise HiveError(f"{function.name} cannot give a column its value. Put it in a subquery.", part.span, 10128)


def _updates(rows: Relation, target: Target, query: syntax.Query) -> FileSink:
    columns, values = target.table.columns, [column.value for column in rows.scope.columns]
    converted = list(map(assigned, values, columns, (item.span for item in query.items)))
    selected = Select((rows.operator,), numbered([*converted, *values[len(columns) :]]))
    return FileSink((selected,), (*(column.name for column in columns), *PLACE), target)


def _column(statement: Modify, name: str) -> syntax.Node:
    span = statement.target.span
    return syntax.Dot(span, syntax.Name(span, statement.target.alias), syntax.Name(span, name))


def _call(name: str, span: Span, *arguments: syntax.Node) -> syntax.Call:
    return syntax.Call(span, name, arguments, span)
