"""The grammar of UPDATE, DELETE and MERGE."""

from __future__ import annotations

from hive_kernel.errors import HiveError, parse_error
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.expressions import parse_expression
from hive_kernel.syntax.nodes import Name, Node, TableSource
from hive_kernel.syntax.queries import parse_nested_query
from hive_kernel.syntax.sources import parse_alias, parse_source, parse_table_name
from hive_kernel.syntax.table_clauses import parse_name, parse_names
from hive_kernel.syntax.tokens import Kind


def parse_update(cursor: Cursor) -> nodes.Modify:
    first, target = cursor.advance(), _target(cursor, "SET")
    cursor.expect("SET")
    assignments, condition = _assignments(cursor), _condition(cursor, "WHERE")
    span = cursor.since(first)
    return nodes.Modify(span, "UPDATE", target, (nodes.WhenMatched(span, condition, assignments),))


def parse_delete(cursor: Cursor) -> nodes.Modify:
    first = cursor.advance()
    cursor.expect("FROM")
    target, condition = _target(cursor, "WHERE"), _condition(cursor, "WHERE")
    span = cursor.since(first)
    return nodes.Modify(span, "DELETE", target, (nodes.WhenMatched(span, condition, ()),))


def parse_merge(cursor: Cursor) -> nodes.Modify:
    first = cursor.advance()
    if cursor.peek().kind == Kind.HINT:  # which changes no row
        cursor.is_from("4.0", "A hint in MERGE")
        cursor.advance()
    cursor.expect("INTO")
    name = parse_table_name(cursor)
    target = TableSource(name.span, name, parse_alias(cursor) or name.name)
    cursor.expect("USING")
    source = parse_source(cursor, parse_nested_query)
    cursor.expect("ON")
    on, matched = parse_expression(cursor), list[nodes.WhenMatched]()
    while cursor.sees("WHEN MATCHED"):
        matched.append(_when_matched(cursor, matched))
    unmatched = _when_not_matched(cursor) if cursor.sees("WHEN NOT MATCHED") else None
    if not (matched or unmatched):
        raise cursor.error("WHEN MATCHED or WHEN NOT MATCHED")
    if cursor.sees("WHEN MATCHED"):
        raise parse_error("WHEN NOT MATCHED must be the last clause.", cursor.peek().span)
    return nodes.Modify(cursor.since(first), "MERGE", target, tuple(matched), source, on, unmatched)


def parse_value(cursor: Cursor) -> Node:
    """One for a column. A column that is called default needs backticks here."""
    value = parse_expression(cursor)
    if isinstance(value, Name) and value.span.text.upper() == "DEFAULT":
        cursor.is_from("3.0", "DEFAULT as a value")
        return nodes.Default(value.span)
    return value


def _target(cursor: Cursor, next_word: str) -> TableSource:
    name = parse_table_name(cursor)
    if cursor.sees("AS") or (cursor.sees_name() and cursor.sees(next_word, ahead=1)):
        raise parse_error(f"Hive takes no alias here. Qualify the columns with {name.name}.", cursor.peek().span)
    return TableSource(name.span, name, name.name)


def _condition(cursor: Cursor, word: str) -> Node | None:
    return parse_expression(cursor) if cursor.take(word) else None


def _assignments(cursor: Cursor) -> tuple[nodes.Assignment, ...]:
    def assignment() -> nodes.Assignment:
        column = parse_name(cursor)
        if cursor.sees("."):
            raise parse_error("SET takes a bare column name, with no table before it and no field after.", column.span)
        cursor.expect("=", "==")
        return column, parse_value(cursor)

    return cursor.separated(assignment)


def _when_matched(cursor: Cursor, earlier: list[nodes.WhenMatched]) -> nodes.WhenMatched:
    first = cursor.peek()
    cursor.expect("WHEN MATCHED")
    condition = _condition(cursor, "AND")
    cursor.expect("THEN")
    deletes = cursor.expect("UPDATE SET", "DELETE") == "DELETE"
    assignments = () if deletes else _assignments(cursor)
    if any(bool(other.assignments) != deletes for other in earlier):
        verb, code = ("DELETE", 10405) if deletes else ("UPDATE", 10406)
        raise HiveError(f"A MERGE can have only one WHEN MATCHED that ends in {verb}.", cursor.since(first), code)
    if earlier and earlier[0].condition is None:
        raise HiveError("The first of two WHEN MATCHED needs AND and a condition.", earlier[0].span, 10404)
    return nodes.WhenMatched(cursor.since(first), condition, assignments)


def _when_not_matched(cursor: Cursor) -> nodes.WhenNotMatched:
    first = cursor.peek()
    cursor.expect("WHEN NOT MATCHED")
    condition = _condition(cursor, "AND")
    cursor.expect("THEN INSERT")
    columns = parse_names(cursor) if cursor.sees("(") else ()
    if columns:
        cursor.is_from("4.0", "A list of columns in MERGE")
    cursor.expect("VALUES")
    values = cursor.parenthesized(lambda: parse_value(cursor))
    return nodes.WhenNotMatched(cursor.since(first), condition, columns, values)
