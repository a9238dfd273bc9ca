"""The grammar of SHOW and DESCRIBE."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.errors import HiveError, parse_error, unsupported
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.definitions import parse_database_name
from hive_kernel.syntax.nodes import Name, Node
from hive_kernel.syntax.script_nodes import ShowTableStatus
from hive_kernel.syntax.sources import parse_table_name
from hive_kernel.syntax.table_clauses import parse_name, parse_partition
from hive_kernel.syntax.tokens import Kind

_SUBJECTS = ("TABLES", "VIEWS", "DATABASES", "SCHEMAS", "COLUMNS", "PARTITIONS", "TBLPROPERTIES", "FUNCTIONS")
_OTHER_SUBJECTS = (
    *("CREATE DATABASE", "MATERIALIZED VIEWS", "CONF", "LOCKS", "INDEX", "INDEXES"),
    *("FORMATTED INDEX", "FORMATTED INDEXES"),
    *("GRANT", "ROLE", "ROLES", "PRINCIPALS", "CURRENT ROLES"),
)


def parse_show(cursor: Cursor) -> Node:
    first = cursor.advance()
    cursor.refuse_after("SHOW", *_OTHER_SUBJECTS)
    subject = cursor.expect(*_SUBJECTS, "CREATE TABLE", "FILES IN", "TABLE EXTENDED", "COMPACTIONS", "TRANSACTIONS")
    if subject in ("COMPACTIONS", "TRANSACTIONS"):
        if cursor.peek().kind != Kind.END:
            raise unsupported(f"A filter after SHOW {subject}", cursor.peek().span)
        return nodes.ShowActivity(cursor.since(first), subject)
    if subject == "TABLE EXTENDED":
        database, _ = _database(cursor), cursor.expect("LIKE")
        wanted, partition = _given_pattern(cursor), parse_partition(cursor)
        return ShowTableStatus(cursor.since(first), "SHOW TABLE EXTENDED", database, wanted, partition)
    if subject in ("PARTITIONS", "FILES IN"):
        table, partition = parse_table_name(cursor), parse_partition(cursor)
        kind = nodes.ShowPartitions if subject == "PARTITIONS" else nodes.ShowFiles
        return kind(cursor.since(first), table, partition)
    if subject == "CREATE TABLE":
        table = parse_table_name(cursor)
        return nodes.ShowCreateTable(cursor.since(first), table)
    if subject in ("TABLES", "VIEWS"):
        database, pattern = _database(cursor), _pattern(cursor)
        return nodes.ShowTables(cursor.since(first), database, pattern, subject == "VIEWS")
    if subject == "COLUMNS":
        cursor.expect("FROM", "IN")
        table, database = parse_table_name(cursor), _database(cursor)
        if database and table.database:
            raise HiveError("The database is named twice.", database.span)
        return nodes.ShowColumns(cursor.since(first), replace(table, database=database.name) if database else table)
    if subject == "TBLPROPERTIES":
        table, name = parse_table_name(cursor), None
        if cursor.take("("):
            name = cursor.string()
            cursor.expect(")")
        return nodes.ShowProperties(cursor.since(first), table, name)
    pattern = _pattern(cursor)
    return (nodes.ShowFunctions if subject == "FUNCTIONS" else nodes.ShowDatabases)(cursor.since(first), pattern)


def parse_describe(cursor: Cursor) -> Node:
    first = cursor.advance()
    if cursor.take("DATABASE", "SCHEMA"):
        extended, name = bool(cursor.take("EXTENDED")), parse_database_name(cursor)
        return nodes.DescribeDatabase(cursor.since(first), name, extended)
    if cursor.take("FUNCTION"):
        extended = bool(cursor.take("EXTENDED"))
        if cursor.peek().kind == Kind.END:
            raise cursor.error("a function name")
        function = cursor.advance().value.lower()
        function += f".{cursor.name()}" if cursor.take(".") else ""
        return nodes.DescribeFunction(cursor.since(first), function, extended)
    form = cursor.take("FORMATTED", "EXTENDED")
    if cursor.peek().span.text.upper() == "TABLE" and cursor.sees_name(ahead=1):
        raise parse_error("DESCRIBE takes the name alone. Leave out TABLE.", cursor.peek().span)
    table, partition, column = parse_table_name(cursor), parse_partition(cursor), list[Name]()
    while cursor.sees_name() if not column else cursor.take("."):
        if cursor.peek().span.text in ("$elem$", "$key$", "$value$"):
            token = cursor.advance()
            column.append(Name(token.span, token.span.text))
        else:
            column.append(parse_name(cursor, "a column or field name"))
    return nodes.DescribeTable(cursor.since(first), table, form, partition, tuple(column))


def _database(cursor: Cursor) -> Name | None:
    return parse_database_name(cursor) if cursor.take("FROM", "IN") else None


def _pattern(cursor: Cursor) -> str | None:
    if not cursor.take("LIKE") and cursor.peek().kind == Kind.END:
        return None
    return _given_pattern(cursor)


def _given_pattern(cursor: Cursor) -> str:
    if not cursor.sees_name():
        return cursor.string("a pattern in quotes")
    return cursor.name() + (f".{cursor.name()}" if cursor.take(".") else "")
