"""The grammar of a whole query: WITH, set operations, and the clauses that apply to all its rows."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.errors import HiveError, Span, parse_error
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.expressions import QUERY_LEVELS, descend, parse_expression
from hive_kernel.syntax.nodes import (
    UNNAMED,
    CommonTable,
    From,
    Limit,
    Query,
    SelectItem,
    SetOperation,
    Star,
    SubquerySource,
)
from hive_kernel.syntax.ordering import parse_sorting
from hive_kernel.syntax.selects import parse_select
from hive_kernel.syntax.sources import parse_from

_SET_OPERATORS = {"UNION": "UNION", "INTERSECT": "INTERSECT", "EXCEPT": "EXCEPT", "MINUS": "EXCEPT"}


def parse_nested_query(cursor: Cursor) -> Query:
    """With its parentheses."""
    cursor.expect("(")
    descend(cursor, QUERY_LEVELS)
    query = parse_whole_query(cursor)
    cursor.depth -= QUERY_LEVELS
    cursor.expect(")")
    return query


def parse_whole_query(cursor: Cursor) -> Query:
    common_tables = parse_with(cursor)
    return with_common_tables(parse_query(cursor), common_tables)


def parse_with(cursor: Cursor) -> tuple[CommonTable, ...]:
    def common_table() -> CommonTable:
        span, name = cursor.peek().span, cursor.name("a name for the query")
        columns = cursor.parenthesized(cursor.name) if cursor.sees("(") else ()
        if columns:
            cursor.is_from("4.0", "A list of columns in WITH")
        cursor.expect("AS")
        return CommonTable(span, name, columns, parse_nested_query(cursor))

    if cursor.sees("WITH RECURSIVE") and not cursor.sees("AS", ahead=2):
        raise HiveError("Hive has no recursive queries.", cursor.peek(1).span)
    return cursor.separated(common_table) if cursor.take("WITH") else ()


def with_common_tables(query: Query, common_tables: tuple[CommonTable, ...]) -> Query:
    return replace(query, common_tables=common_tables + query.common_tables)


def parse_leading_from(cursor: Cursor) -> From | None:
    return parse_from(cursor, parse_nested_query) if cursor.take("FROM") else None


def parse_query(cursor: Cursor, source: From | None = None) -> Query:
    """`source` is given if its FROM has been read."""
    first, depth = cursor.peek(), cursor.depth
    source = source or parse_leading_from(cursor)
    query, previous = _operand(cursor, source), None
    while (word := cursor.peek()).value in _SET_OPERATORS and cursor.take(word.value):
        operator, keeps_duplicates = _SET_OPERATORS[word.value], cursor.take("ALL", "DISTINCT") == "ALL"
        if previous and operator == "INTERSECT" != previous.operator:
            cursor.warnings.append("Hive applies set operators from left to right. Standard SQL does INTERSECT first.")
        if previous and operator == "UNION" == previous.operator and keeps_duplicates and previous.keeps_duplicates:
            operands = previous.queries
        else:
            descend(cursor, QUERY_LEVELS)
            operands = (query,)
        if cursor.sees("FROM") != bool(source):
            raise parse_error(f"FROM must come first on both sides of {word.value}, or on neither.", cursor.peek().span)
        operand = _operand(cursor, parse_leading_from(cursor))
        previous = SetOperation(word.span, operator, keeps_duplicates, (*operands, operand))
        query = _all_of(previous, cursor.since(first))
    cursor.depth = depth
    query = _with_ending(cursor, query)
    if cursor.peek().value in _SET_OPERATORS and cursor.sees(cursor.peek().value):
        message = f"Before {cursor.peek().value}, a query with ORDER BY or LIMIT needs parentheses around it."
        raise parse_error(message, cursor.peek().span)
    return query


def _operand(cursor: Cursor, source: From | None) -> Query:
    if source is None and cursor.sees("("):
        if cursor.sees("( FROM"):
            raise parse_error("In these parentheses, SELECT must come before FROM.", cursor.peek(1).span)
        return parse_nested_query(cursor)
    query = parse_select(cursor, parse_nested_query, source)
    return _with_ending(cursor, query) if source else query  # each FROM-first operand has its own ORDER BY


def _all_of(rows: Query | SetOperation, span: Span) -> Query:
    return Query(span, (SelectItem(span, Star(span, None), ()),), From(span, SubquerySource(span, rows, UNNAMED)))


def _with_ending(cursor: Cursor, query: Query) -> Query:
    sorting, limit = parse_sorting(cursor, lambda: parse_expression(cursor)), _limit(cursor)
    if not (limit or any(sorting)):
        return query
    is_sorted = query.order_by or query.distribute_by or query.sort_by
    if query.limit or (is_sorted and any(sorting)):
        query = _all_of(query, query.span)
    elif is_sorted:
        return replace(query, limit=limit)
    return replace(query, **sorting._asdict(), limit=limit)


def _limit(cursor: Cursor) -> Limit | None:
    first = cursor.peek()
    if not cursor.take("LIMIT"):
        return None
    count, offset = cursor.integer("a number of rows"), 0
    if cursor.take(","):
        count, offset = cursor.integer("a number of rows"), count
    elif cursor.take("OFFSET"):
        offset = cursor.integer("a number of rows")
    if max(count, offset) >= 2**31:
        raise HiveError(f"LIMIT takes numbers up to {2**31 - 1}.", cursor.since(first))
    return Limit(cursor.since(first), count, offset)
