"""The grammar of constraints, beside a column or on their own."""

from __future__ import annotations

from hive_kernel.errors import HiveError
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.definition_nodes import ColumnDefinition, ConstraintDefinition
from hive_kernel.syntax.expressions import parse_expression
from hive_kernel.syntax.nodes import Name
from hive_kernel.syntax.sources import parse_table_name
from hive_kernel.syntax.table_clauses import parse_comment, parse_name, parse_names
from hive_kernel.syntax.type_names import parse_type

INVALID_FOREIGN_KEY, INVALID_CONSTRAINT = 10325, 10326
_KEYS = ("PRIMARY KEY", "FOREIGN KEY", "UNIQUE")  # which Hive cannot enforce
_OF_TABLE = (*_KEYS, "CHECK")
_OF_COLUMN = ("NOT NULL", "DEFAULT", "CHECK", "PRIMARY KEY", "UNIQUE", "REFERENCES")


def parse_elements(cursor: Cursor, constraints: list[ConstraintDefinition]) -> tuple[ColumnDefinition, ...]:
    """The list in CREATE TABLE. Adds to `constraints`."""

    def element() -> ColumnDefinition | None:
        if any(map(cursor.sees, ("CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY", "UNIQUE (", "CHECK ("))):
            constraints.append(parse_constraint(cursor))
            return None
        return parse_constrained_column(cursor, constraints)

    return tuple(filter(None, cursor.parenthesized(element)))


def parse_constrained_column(cursor: Cursor, constraints: list[ConstraintDefinition]) -> ColumnDefinition:
    """Adds to `constraints`."""
    first, name, column_type = cursor.peek(), parse_name(cursor), parse_type(cursor)
    own = []
    while any(map(cursor.sees, ("CONSTRAINT", *_OF_COLUMN))):
        own.append(parse_constraint(cursor, name))
    if own[1:]:
        cursor.warnings.append(
            "Hive takes only one constraint beside a column. For a cluster, add the others by ALTER."
        )
    constraints += own
    comment = parse_comment(cursor)
    return ColumnDefinition(cursor.since(first), name.name, column_type, comment)


def parse_constraint(cursor: Cursor, column: Name | None = None) -> ConstraintDefinition:
    first = cursor.peek()
    name = cursor.name("a name for the constraint") if cursor.take("CONSTRAINT") else None
    word = cursor.expect(*(_OF_COLUMN if column else _OF_TABLE))
    kind = "FOREIGN KEY" if word == "REFERENCES" else word
    if column or kind not in ("PRIMARY KEY", "FOREIGN KEY"):
        cursor.is_from("3.0", f"{word} beside a column" if column else f"A {word} constraint")
    columns = (column,) if column else parse_names(cursor) if kind in _KEYS else ()
    if word == "FOREIGN KEY":
        cursor.expect("REFERENCES")
    parent = (parse_table_name(cursor), parse_names(cursor)) if kind == "FOREIGN KEY" else None
    if kind == "CHECK":
        cursor.expect("(")
    start, value = cursor.peek(), parse_expression(cursor) if kind in ("CHECK", "DEFAULT") else None
    text = cursor.since(start).on_one_line if value else ""
    if kind == "CHECK":
        cursor.expect(")")
    is_enabled = cursor.take("ENABLE", "ENFORCED", "DISABLE", "NOT ENFORCED") not in ("DISABLE", "NOT ENFORCED")
    validates = cursor.take("VALIDATE", "NOVALIDATE") == "VALIDATE"
    cursor.take("RELY", "NORELY")  # only the cost-based optimizer asks
    span, code = cursor.since(first), INVALID_FOREIGN_KEY if parent else INVALID_CONSTRAINT
    if is_enabled and kind in _KEYS:
        raise HiveError(f"Hive cannot enforce {kind}. Write DISABLE NOVALIDATE after it.", span, code)
    if validates:
        raise HiveError("Hive cannot validate the rows that a table has. Write NOVALIDATE.", span, code)
    return ConstraintDefinition(span, kind, name, columns, value, text, parent, is_enabled)
