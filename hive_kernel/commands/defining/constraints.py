"""Giving a table its constraints, and taking them away."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from hive_kernel.analyzer.constraints import bound_check, bound_default, check_still_holds
from hive_kernel.analyzer.context import Context
from hive_kernel.catalog.model import Column, Constraint, Table
from hive_kernel.catalog.names import column_called
from hive_kernel.errors import HiveError, did_you_mean, execution_error
from hive_kernel.syntax.constraints import INVALID_CONSTRAINT, INVALID_FOREIGN_KEY
from hive_kernel.syntax.definition_nodes import AddColumns, ChangeColumn, ConstraintDefinition
from hive_kernel.syntax.nodes import Name

_PREFIXES = {"PRIMARY KEY": "pk", "FOREIGN KEY": "fk", "UNIQUE": "uk", "NOT NULL": "nn", "DEFAULT": "dc", "CHECK": "ch"}


def with_constraints(context: Context, table: Table, definitions: Iterable[ConstraintDefinition]) -> Table:
    """As in Hive, the rows that the table has are not looked at."""
    for definition in definitions:
        table = replace(table, constraints=(*table.constraints, _defined(context, table, definition)))
    return table


def without_constraint(table: Table, name: Name) -> Table:
    names = [each.name for each in table.constraints]
    if name.name not in names:
        raise execution_error(f"{table.name} has no constraint {name.name}.{did_you_mean(name.name, names)}", name.span)
    return replace(table, constraints=tuple(each for each in table.constraints if each.name != name.name))


def check_none_enforced_if_external(table: Table) -> None:
    for each in table.constraints:
        if each.is_enabled and table.is_external:
            message = f"Hive enforces no constraint on an external table. First DROP CONSTRAINT {each.name}."
            raise HiveError(message, code=INVALID_CONSTRAINT)


def following_columns(context: Context, table: Table, wanted: AddColumns | ChangeColumn) -> Table:
    """`table` has its new columns already."""
    renamed = {wanted.old.name: wanted.new.name} if isinstance(wanted, ChangeColumn) else {}
    kept = [replace(each, columns=tuple(renamed.get(n, n) for n in each.columns)) for each in table.constraints]
    for each in kept:
        check_still_holds(context, table, each)
    added = wanted.constraints if isinstance(wanted, ChangeColumn) else ()
    return with_constraints(context, replace(table, constraints=tuple(kept)), added)


def _defined(context: Context, table: Table, definition: ConstraintDefinition) -> Constraint:
    kind, span, taken = definition.kind, definition.span, {each.name for each in table.constraints}
    columns = _columns(table, definition.columns)
    names = tuple(column.name for column in columns)
    if definition.name in taken:
        raise execution_error(f"{table.name} already has a constraint called {definition.name}.", span)
    for each in table.constraints:
        if each.kind == kind and (kind == "PRIMARY KEY" or (kind == "DEFAULT" and each.columns == names)):
            raise execution_error(f"There is a {kind} already, called {each.name}. DROP CONSTRAINT removes it.", span)
    if kind in ("NOT NULL", "DEFAULT", "CHECK") and any(column in table.partition_keys for column in columns):
        raise HiveError(f"A partition column takes no {kind}.", span, INVALID_CONSTRAINT)
    if definition.is_enabled and table.is_external:
        message = f"Hive enforces no constraint on an external table. Write DISABLE after {kind}."
        raise HiveError(message, span, INVALID_CONSTRAINT)
    if definition.value and kind == "CHECK":
        bound_check(context, table, definition.value)
    elif definition.value and (given := bound_default(context, columns[0], definition.value).type) != columns[0].type:
        context.warn(
            f"Hive needs a DEFAULT of the column's own type. For a cluster, CAST {given} to {columns[0].type}."
        )
    name = definition.name or next(n for at in count(1) if (n := f"{_PREFIXES[kind]}_{table.name}_{at}") not in taken)
    return Constraint(
        name, kind, names, definition.is_enabled, definition.text, _referenced(context, table, definition)
    )


def _referenced(context: Context, table: Table, definition: ConstraintDefinition) -> tuple[str, ...]:
    if not definition.parent:
        return ()
    name, columns = definition.parent
    is_itself = (name.database or context.namespace.current, name.name) == (table.database, table.name)
    parent = table if is_itself else context.namespace.table(name)
    if len(columns) != len(definition.columns):
        raise HiveError("A FOREIGN KEY needs as many columns as it REFERENCES.", definition.span, INVALID_FOREIGN_KEY)
    return tuple(f"{parent.full_name}.{column.name}" for column in _columns(parent, columns))


def _columns(table: Table, names: Sequence[Name]) -> list[Column]:
    known = {column.name: column for column in table.all_columns}
    return [column_called(name, known, table, 10002) for name in names]
