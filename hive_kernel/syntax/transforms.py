"""The grammar of TRANSFORM, MAP and REDUCE."""

from __future__ import annotations

from hive_kernel.errors import parse_error
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.expressions import parse_star_or_expression
from hive_kernel.syntax.nodes import ScriptColumn, ScriptFormat, SelectItem, Transform
from hive_kernel.syntax.table_clauses import parse_comment, parse_row_format
from hive_kernel.syntax.tokens import Kind
from hive_kernel.syntax.type_names import PLAIN_TYPES, parse_type
from hive_kernel.types.model import STRING

_TYPE_WORDS = (*PLAIN_TYPES, "DECIMAL", "DEC", "NUMERIC", "VARCHAR", "CHAR", "ARRAY", "MAP", "STRUCT", "UNIONTYPE")


def parse_transform(cursor: Cursor) -> tuple[tuple[SelectItem, ...], Transform]:
    """The values that the script gets, and all else about it."""

    def item() -> SelectItem:
        opening, value = cursor.peek(), parse_star_or_expression(cursor)
        return SelectItem(cursor.since(opening), value, ())

    first = cursor.peek()
    is_enclosed = cursor.expect("TRANSFORM", "MAP", "REDUCE") == "TRANSFORM"
    items = cursor.parenthesized(item) if is_enclosed else cursor.separated(item)
    sent_as, writer = _format(cursor), _java_class(cursor, "RECORDWRITER")
    cursor.expect("USING")
    written = cursor.peek().span
    cursor.string("a command in quotes")
    columns = _columns(cursor) if cursor.take("AS") else ()
    read_as, reader = _format(cursor), _java_class(cursor, "RECORDREADER")
    command = written.text[1:-1].replace("\\;", ";")  # Hive leaves its other backslashes as they are
    return items, Transform(cursor.since(first), command, written, columns, sent_as, writer, read_as, reader)


def _format(cursor: Cursor) -> ScriptFormat | None:
    rows = parse_row_format(cursor)
    return ScriptFormat(rows.span, rows.serde, tuple(rows.properties.items())) if rows else None


def _java_class(cursor: Cursor, keyword: str) -> str | None:
    return cursor.string("a Java class in quotes") if cursor.take(keyword) else None


def _columns(cursor: Cursor) -> tuple[ScriptColumn, ...]:
    def column() -> ScriptColumn:
        first, name = cursor.peek(), cursor.name("a column name")
        if not (cursor.peek().kind == Kind.WORD and cursor.peek().value in _TYPE_WORDS):
            return ScriptColumn(first.span, name, STRING, False)
        column_type = parse_type(cursor)
        parse_comment(cursor)
        return ScriptColumn(cursor.since(first), name, column_type, True)

    columns = cursor.parenthesized(column) if cursor.sees("(") else cursor.separated(column)
    for odd in (each for each in columns if each.is_typed != columns[0].is_typed):
        raise parse_error("Give a type to each of the script's columns, or to none.", odd.span)
    return columns
