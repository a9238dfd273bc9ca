"""What a table's constraints ask of new rows: DEFAULT fills a column, and NOT NULL and CHECK can stop the statement."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.expressions import Binder
from hive_kernel.analyzer.scope import Scope, Visible
from hive_kernel.catalog.model import Column, Constraint, Table
from hive_kernel.errors import HiveError, Source
from hive_kernel.functions import FUNCTIONS
from hive_kernel.operators.expressions import ColumnRef, Expression, cast_to
from hive_kernel.operators.nodes import Check
from hive_kernel.syntax.constraints import INVALID_CONSTRAINT
from hive_kernel.syntax.cursor import Cursor, quoted_if_needed
from hive_kernel.syntax.expressions import parse_expression
from hive_kernel.syntax.nodes import Node
from hive_kernel.types.casts import can_cast


def checks_of(context: Context, table: Table) -> tuple[Check, ...]:
    checks = []
    for each in table.constraints:
        if each.is_enabled and each.kind in ("NOT NULL", "CHECK"):
            text = each.text or f"{quoted_if_needed(each.columns[0])} IS NOT NULL"
            message = f"A row breaks the constraint {each.name} of {table.name}: {text}. Nothing was written."
            checks.append(Check(bound_check(context, table, _parsed(text)), message))
    return tuple(checks)


def written_default(table: Table, column: Column) -> Node | None:
    for each in table.constraints:
        if each.is_enabled and (each.kind, each.columns) == ("DEFAULT", (column.name,)):
            return _parsed(each.text)
    return None


def default_of(context: Context, table: Table, column: Column) -> Expression | None:
    node = written_default(table, column)
    return cast_to(bound_default(context, column, node), column.type) if node else None


def check_still_holds(context: Context, table: Table, constraint: Constraint) -> None:
    """After a change to the columns."""
    columns = {column.name: column for column in table.all_columns}
    advice = f"The constraint {constraint.name} does not fit the new columns. Drop it first."
    if not columns.keys() >= set(constraint.columns):
        raise HiveError(advice)
    try:
        if constraint.kind == "CHECK":
            bound_check(context, table, _parsed(constraint.text))
        elif constraint.kind == "DEFAULT":
            bound_default(context, columns[constraint.columns[0]], _parsed(constraint.text))
    except HiveError as error:
        raise HiveError(f"{advice} {error.message}") from None


def bound_check(context: Context, table: Table, node: Node) -> Expression:
    """Over the table's own names for its columns."""
    columns = [Visible(None, column.name, ColumnRef(column.type, column.name)) for column in table.columns]
    return _binder(context, columns).condition(node, "CHECK")


def bound_default(context: Context, column: Column, node: Node) -> Expression:
    value = _binder(context, []).bind(node)
    if not can_cast(value.type, column.type):
        message = f"The DEFAULT of {column.name} must be {column.type}, not {value.type}."
        raise HiveError(message, node.span, INVALID_CONSTRAINT)
    return value


def _binder(context: Context, columns: list[Visible]) -> Binder:
    """A constraint outlives the session, so it cannot call a macro."""
    return Binder(replace(context, functions=FUNCTIONS), Scope(columns))


def _parsed(text: str) -> Node:
    return parse_expression(Cursor(Source(text)))
