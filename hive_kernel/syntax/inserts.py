"""The grammar of INSERT."""

from __future__ import annotations

import re

from hive_kernel.errors import HiveError, parse_error
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.syntax import table_clauses as clauses
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.modifications import parse_value
from hive_kernel.syntax.nodes import Call, From, Literal, Node, Query
from hive_kernel.syntax.queries import parse_leading_from, parse_query, parse_with, with_common_tables
from hive_kernel.syntax.sources import parse_table_name
from hive_kernel.types.model import BOOLEAN, STRING, VOID

_PLAIN_NUMBER = re.compile(r"\d+(\.\d*)?(e[+-]?\d+)?", re.I)


def parse_query_or_insert(cursor: Cursor) -> Node:
    """Both may begin with WITH and FROM."""
    first, common_tables, source = cursor.peek(), parse_with(cursor), parse_leading_from(cursor)
    if common_tables and (verb := next(filter(cursor.sees, ("UPDATE", "DELETE", "MERGE")), None)):
        raise parse_error(f"Hive takes no WITH before {verb}. Make the query a subquery or a view.", first.span)
    if not cursor.sees("INSERT"):
        return with_common_tables(parse_query(cursor, source), common_tables)
    targets = [(_target(cursor), _rows(cursor, source))]
    while source and cursor.sees("INSERT"):
        targets.append((_target(cursor), _rows(cursor, source)))
    return nodes.Insert(cursor.since(first), common_tables, source, tuple(targets))


def _target(cursor: Cursor) -> nodes.IntoTable | nodes.IntoDirectory:
    first = cursor.advance()
    if phrase := cursor.take("OVERWRITE DIRECTORY", "OVERWRITE LOCAL DIRECTORY"):
        path, rows, files = (
            clauses.parse_path(cursor),
            clauses.parse_row_format(cursor),
            clauses.parse_stored_as(cursor),
        )
        return nodes.IntoDirectory(cursor.since(first), path, "LOCAL" in phrase, rows, files)
    overwrite = cursor.expect("INTO TABLE", "INTO", "OVERWRITE") == "OVERWRITE"
    if overwrite:
        cursor.expect("TABLE")
    table, partition = parse_table_name(cursor), clauses.parse_partition(cursor)
    if_not_exists = overwrite and bool(cursor.take("IF NOT EXISTS"))
    has_columns = not overwrite and cursor.sees("(") and cursor.sees_name(ahead=1)
    columns = clauses.parse_names(cursor) if has_columns else ()
    return nodes.IntoTable(cursor.since(first), table, overwrite, partition, if_not_exists, columns)


def _rows(cursor: Cursor, source: From | None) -> Query | nodes.Values:
    if cursor.sees("WITH") or cursor.sees("FROM"):
        raise parse_error(f"In Hive, {cursor.peek().value} comes before INSERT.", cursor.peek().span)
    return _values(cursor) if cursor.sees("VALUES") and not source else parse_query(cursor, source)


def _values(cursor: Cursor) -> nodes.Values:
    widths: list[int] = []
    defaults: set[tuple[int, int]] = set()

    def row() -> tuple[str | None, ...]:
        opening, values = cursor.peek(), cursor.parenthesized(lambda: parse_value(cursor))
        defaults.update((len(widths), at) for at, value in enumerate(values) if isinstance(value, nodes.Default))
        widths.append(len(values))
        if len(values) != widths[0]:
            raise HiveError(f"This row has {len(values)} values, but the first has {widths[0]}.", cursor.since(opening))
        return tuple(map(_value_text, values))

    first, rows = cursor.advance(), cursor.separated(row)
    return nodes.Values(cursor.since(first), rows, frozenset(defaults))


def _value_text(value: Node) -> str | None:
    match value:
        case nodes.Default():
            return None
        case Literal(type=literal_type) if literal_type in (STRING, VOID):
            text: str | None = value.value
            return text
        case Literal(type=literal_type) if literal_type == BOOLEAN:
            return "TRUE" if value.value else ""  # only the empty string casts to false
        case Literal() if _PLAIN_NUMBER.fullmatch(value.span.text):
            return value.span.text
        case Call(name="negative", arguments=[number]) if _PLAIN_NUMBER.fullmatch(number.span.text):
            return f"-{number.span.text}"
    message = "VALUES takes only strings, plain numbers, TRUE, FALSE and NULL. For anything else use INSERT … SELECT."
    raise HiveError(message, value.span, 10293)
