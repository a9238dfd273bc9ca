"""CREATE VIEW and ALTER VIEW … AS."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import replace

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.queries import analyze_query
from hive_kernel.analyzer.sinks import columns_of
from hive_kernel.analyzer.sources import DUMMY_TABLE
from hive_kernel.analyzer.views import view_query
from hive_kernel.catalog.model import Column, Table, View
from hive_kernel.catalog.names import check_name
from hive_kernel.commands.defining.table_definitions import distinct_columns
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError, Span, execution_error, unsupported
from hive_kernel.results import Result
from hive_kernel.syntax.definition_nodes import CreateView
from hive_kernel.syntax.tokens import quoted


def create(state: State, statement: CreateView) -> Result:
    name = statement.view
    with state.committing() as change:
        old = holder_of_name(change.context, statement)
        if old and statement.if_not_exists:
            return Result(note=f"{old.full_name} already exists")
        if old and not old.view:
            raise HiveError(f"{old.name} is a table, not a view.", name.span)
        if old and not statement.replaces:
            raise execution_error(f"The view {old.name} already exists. CREATE OR REPLACE VIEW replaces it.", name.span)
        view = old or Table(change.namespace.database_of(name).name, name.name, created=int(time.time()))
        view = defined_view(change.context, view, statement)
        if old and old.partition_keys != view.partition_keys and change.catalog.partitions(old):
            raise HiveError(
                f"{old.name} has partitions, so it must stay partitioned on the same columns.", name.span, 10217
            )
        given = {"comment": statement.comment} if statement.comment else {}
        change.catalog.put_table(view.touched().with_properties({**given, **statement.properties}))
    return Result(note=f"{'Replaced' if old else 'Created'} the view {view.full_name}")


def holder_of_name(context: Context, statement: CreateView) -> Table | None:
    """The table or view that has the name already, once it is known that the statement may be tried."""
    name = statement.view
    check_name(name.name, name.span)
    if statement.replaces and statement.if_not_exists:
        raise HiveError("OR REPLACE and IF NOT EXISTS contradict each other.", name.span)
    old = context.namespace.find_table(name)
    if statement.must_exist and not old:
        raise HiveError(f"There is no view {name.name}. CREATE VIEW makes one.", name.span, 10216)
    if old and not old.view and statement.replaces:
        raise HiveError(f"{old.name} is a table, not a view.", name.span, 10218)
    return old


def defined_view(context: Context, view: Table, statement: CreateView) -> Table:
    respellings = {alias: quoted(alias.text) for alias in statement.aliases if not alias.text.startswith("`")}
    inside = replace(context, views=(view,), respellings=respellings)
    rows = analyze_query(inside, statement.query)
    if statement.columns and len(statement.columns) != len(rows.scope.columns):
        raise HiveError(
            f"The view names {len(statement.columns)} columns, but selects {len(rows.scope.columns)}.",
            statement.view.span,
        )
    columns = columns_of(rows, statement.text)
    bases = [each.table for each in context.inputs if not each.through[1:] and each.table is not DUMMY_TABLE]
    for base in bases:
        if base.is_temporary:
            raise HiveError(f"A view outlives the session, so it cannot read the temporary table {base.name}.")
    text = _respelt(statement.text, respellings)
    names = _checked_names(replace(context, views=(view,)), text, columns, statement.text)
    if statement.columns:
        named = distinct_columns(statement.columns)
        columns = [replace(new, type=column.type) for new, column in zip(named, columns, strict=True)]
        items = ", ".join(f"{quoted(old)} AS {quoted(new.name)}" for old, new in zip(names, named, strict=True))
        text = f"SELECT {items} FROM ({text}) {quoted(view.full_name)}"
    keys = [key.name for key in statement.partition_keys]
    split = len(columns) - len(keys)
    if keys != [column.name for column in columns[split:]] or split < 1:
        raise HiveError("PARTITIONED ON takes the last columns of the view, and not all.", statement.view.span, 10093)
    definition = View(statement.text.text, text, tuple(dict.fromkeys(base.full_name for base in bases)))
    return replace(view, columns=tuple(columns[:split]), partition_keys=tuple(columns[split:]), view=definition)


def _respelt(whole: Span, respellings: Mapping[Span, str]) -> str:
    source, at, parts = whole.source.text, whole.start, []
    for span in sorted(respellings, key=lambda span: span.start):
        if span.source == whole.source and at <= span.start < whole.end:
            parts += [source[at : span.start], respellings[span]]
            at = span.end
    return "".join([*parts, source[at : whole.end]])


def _checked_names(context: Context, text: str, columns: list[Column], span: Span) -> list[str]:
    """Of the columns of the expanded text, which must still mean what the query did."""
    try:
        again = analyze_query(context, view_query(text)).scope.columns
    except HiveError as error:
        raise unsupported(f"A view whose names cannot be spelt out ({error.message})", span) from None
    assert [column.value.type for column in again] == [column.type for column in columns]
    return [column.name for column in again]
