"""The clauses that say what a table holds and how it is stored."""

from __future__ import annotations

from hive_kernel.errors import HiveError, parse_error
from hive_kernel.syntax import definition_nodes as nodes
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.expressions import parse_expression
from hive_kernel.syntax.nodes import Call, Literal, Name, Node, TypedString
from hive_kernel.syntax.tokens import Kind
from hive_kernel.syntax.type_names import parse_type
from hive_kernel.types.model import STRING

_DELIMITERS = {
    "FIELDS TERMINATED BY": "field.delim",
    "ESCAPED BY": "escape.delim",
    "COLLECTION ITEMS TERMINATED BY": "colelction.delim",  # Hive 2's spelling
    "MAP KEYS TERMINATED BY": "mapkey.delim",
    "LINES TERMINATED BY": "line.delim",
    "NULL DEFINED AS": "serialization.null.format",
}
_COMPARISONS = ("=", "==", "<>", "!=", "<=", ">=", "<", ">")


def parse_name(cursor: Cursor, what: str = "a column name") -> Name:
    return Name(cursor.peek().span, cursor.name(what))


def parse_names(cursor: Cursor) -> tuple[Name, ...]:
    return cursor.parenthesized(lambda: parse_name(cursor))


def parse_path(cursor: Cursor) -> Literal:
    return Literal(cursor.peek().span, STRING, cursor.string("a path in quotes"))


def parse_location(cursor: Cursor) -> Literal | None:
    return parse_path(cursor) if cursor.take("LOCATION") else None


def parse_column(cursor: Cursor) -> nodes.ColumnDefinition:
    first = cursor.peek()
    name, column_type, comment = cursor.name("a column name"), parse_type(cursor), parse_comment(cursor)
    return nodes.ColumnDefinition(cursor.since(first), name, column_type, comment)


def parse_columns(cursor: Cursor) -> tuple[nodes.ColumnDefinition, ...]:
    return cursor.parenthesized(lambda: parse_column(cursor))


def parse_comment(cursor: Cursor) -> str | None:
    if not cursor.take("COMMENT"):
        return None
    text = cursor.string()
    while cursor.peek().kind == Kind.STRING:  # so 'it''s' is its
        text += cursor.string()
    return text


def parse_properties(cursor: Cursor) -> dict[str, str]:
    def pair() -> tuple[str, str]:
        name = cursor.string("a property name in quotes")
        cursor.expect("=")
        return name, cursor.string("a property value in quotes")

    return {} if cursor.take("( )") else dict(cursor.parenthesized(pair))


def parse_row_format(cursor: Cursor) -> nodes.RowFormat | None:
    first = cursor.peek()
    if not cursor.take("ROW FORMAT"):
        return None
    if cursor.expect("DELIMITED", "SERDE") == "SERDE":
        return parse_serde(cursor)
    properties = {}
    for phrase, name in _DELIMITERS.items():
        if cursor.take(phrase):
            span, properties[name] = cursor.peek().span, cursor.string()
            if name == "line.delim" and properties[name] not in ("\n", "10"):
                raise HiveError("LINES TERMINATED BY takes only the newline, '\\n'.", span, 10089)
    return nodes.RowFormat(cursor.since(first), None, properties)


def parse_serde(cursor: Cursor) -> nodes.RowFormat:
    first, serde = cursor.peek(), cursor.string("the SerDe's class in quotes")
    properties = parse_properties(cursor) if cursor.take("WITH SERDEPROPERTIES") else {}
    return nodes.RowFormat(cursor.since(first), serde, properties)


def parse_stored_as(cursor: Cursor) -> nodes.FileFormat | None:
    cursor.refuse("STORED BY ICEBERG", "STORED BY", "WRITE ORDERED BY", "WRITE LOCALLY ORDERED BY")
    return parse_file_format(cursor) if cursor.take("STORED AS") else None


def parse_file_format(cursor: Cursor) -> nodes.FileFormat:
    first = cursor.peek()
    if first.value == "JSONFILE":
        cursor.is_from("4.0", "JSONFILE")
    if not cursor.take("INPUTFORMAT"):
        return nodes.FileFormat(first.span, cursor.name("a file format such as ORC"))
    input_format = cursor.string()
    cursor.expect("OUTPUTFORMAT")
    output_format, serde = cursor.string(), cursor.string() if cursor.take("SERDE") else None
    cursor.refuse("INPUTDRIVER")
    return nodes.FileFormat(cursor.since(first), None, input_format, output_format, serde)


def parse_clustered_by(cursor: Cursor) -> nodes.ClusteredBy | None:
    def sort_column() -> tuple[Name, bool]:
        return parse_name(cursor), cursor.take("ASC", "DESC") == "DESC"

    first = cursor.peek()
    if not cursor.take("CLUSTERED BY"):
        return None
    columns, order = parse_names(cursor), cursor.parenthesized(sort_column) if cursor.take("SORTED BY") else ()
    count = parse_bucket_count(cursor)
    return nodes.ClusteredBy(cursor.since(first), count, columns, order)


def parse_bucket_count(cursor: Cursor) -> int:
    cursor.expect("INTO")
    count = cursor.integer("a number of buckets")
    cursor.expect("BUCKETS")
    return count


def parse_skewed_by(cursor: Cursor) -> nodes.SkewedBy | None:
    def value() -> str:
        return cursor.string() if cursor.peek().kind == Kind.STRING else _constant(cursor).span.text

    first = cursor.peek()
    if not cursor.take("SKEWED BY"):
        return None
    columns = parse_names(cursor)
    cursor.expect("ON")
    values = cursor.parenthesized(lambda: cursor.parenthesized(value) if cursor.sees("(") else (value(),))
    cursor.refuse("STORED AS DIRECTORIES")
    return nodes.SkewedBy(cursor.since(first), columns, values)


def parse_partition(cursor: Cursor) -> nodes.PartitionSpec | None:
    return expect_partition(cursor) if cursor.sees("PARTITION (") else None


def expect_partition(cursor: Cursor, *, compares: bool = False) -> nodes.PartitionSpec:
    def item() -> nodes.PartitionItem:
        opening, key = cursor.peek(), cursor.name("a partition column")
        operator = cursor.expect(*_COMPARISONS) if compares else cursor.take("=", "==")
        value = _constant(cursor) if operator else None
        return nodes.PartitionItem(cursor.since(opening), key, operator or "=", value)

    first = cursor.peek()
    cursor.expect("PARTITION")
    items = cursor.parenthesized(item)
    return nodes.PartitionSpec(cursor.since(first), items)


def _constant(cursor: Cursor) -> Node:
    value = parse_expression(cursor)
    is_now = isinstance(value, Call) and value.name in ("current_date", "current_timestamp")
    if not (is_now or isinstance(value, Literal | TypedString)) or value.span.text.startswith("-"):
        raise parse_error("Only a constant can stand here, such as '2024-05-01', 7 or '-7'.", value.span)
    return value
