"""The grammar of CREATE and DROP."""

from __future__ import annotations

from hive_kernel.errors import Span
from hive_kernel.syntax import definition_nodes as nodes
from hive_kernel.syntax import table_clauses as clauses
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.expressions import parse_expression
from hive_kernel.syntax.nodes import Name, Node, Query
from hive_kernel.syntax.queries import parse_whole_query
from hive_kernel.syntax.sources import parse_table_name
from hive_kernel.syntax.tokens import Token
from hive_kernel.types.model import VOID

OTHER_OBJECTS = ("MATERIALIZED VIEW", "INDEX")


def parse_create(cursor: Cursor) -> Node:
    first = cursor.advance()
    if cursor.take("TEMPORARY MACRO"):
        macro = cursor.name("a name for the macro")
        parameters = () if cursor.take("( )") else clauses.parse_columns(cursor)
        body = parse_expression(cursor)
        return nodes.CreateMacro(cursor.since(first), macro, parameters, body)
    cursor.refuse_after("CREATE", *OTHER_OBJECTS)
    if view := cursor.take("VIEW", "OR REPLACE VIEW"):
        return _view(cursor, first, replaces=view != "VIEW")
    if not cursor.take("DATABASE", "SCHEMA"):
        return _table(cursor, first)
    if_not_exists, name = bool(cursor.take("IF NOT EXISTS")), parse_database_name(cursor)
    comment, location = clauses.parse_comment(cursor), clauses.parse_location(cursor)
    properties = clauses.parse_properties(cursor) if cursor.take("WITH DBPROPERTIES") else {}
    return nodes.CreateDatabase(cursor.since(first), name, if_not_exists, comment, location, properties)


def _table(cursor: Cursor, first: Token) -> nodes.CreateTable:
    is_temporary, is_external = bool(cursor.take("TEMPORARY")), bool(cursor.take("EXTERNAL"))
    cursor.expect("TABLE")
    return nodes.CreateTable(  # the arguments are read in the order of Hive's clauses
        is_temporary=is_temporary,
        is_external=is_external,
        if_not_exists=bool(cursor.take("IF NOT EXISTS")),
        table=parse_table_name(cursor),
        like=(like := parse_table_name(cursor) if cursor.take("LIKE") else None),
        columns=clauses.parse_columns(cursor) if not like and cursor.sees("(") else (),
        comment=None if like else clauses.parse_comment(cursor),
        partition_keys=clauses.parse_columns(cursor) if not like and cursor.take("PARTITIONED BY") else (),
        clustered_by=None if like else clauses.parse_clustered_by(cursor),
        skewed_by=None if like else clauses.parse_skewed_by(cursor),
        row_format=clauses.parse_row_format(cursor),
        file_format=clauses.parse_stored_as(cursor),
        location=clauses.parse_location(cursor),
        properties=clauses.parse_properties(cursor) if cursor.take("TBLPROPERTIES") else {},
        query=parse_whole_query(cursor) if not like and cursor.take("AS") else None,
        span=cursor.since(first),
    )


def _view(cursor: Cursor, first: Token, replaces: bool) -> nodes.CreateView:
    def column() -> nodes.ColumnDefinition:
        name = clauses.parse_name(cursor)
        return nodes.ColumnDefinition(name.span, name.name, VOID, clauses.parse_comment(cursor))

    if_not_exists, view = bool(cursor.take("IF NOT EXISTS")), parse_table_name(cursor)
    columns, comment = cursor.parenthesized(column) if cursor.sees("(") else (), clauses.parse_comment(cursor)
    keys = clauses.parse_names(cursor) if cursor.take("PARTITIONED ON") else ()
    properties = clauses.parse_properties(cursor) if cursor.take("TBLPROPERTIES") else {}
    cursor.expect("AS")
    query, text = parse_view_query(cursor)
    return nodes.CreateView(
        cursor.since(first),
        view=view,
        query=query,
        text=text,
        aliases=tuple(cursor.aliases),
        replaces=replaces,
        if_not_exists=if_not_exists,
        columns=columns,
        comment=comment,
        partition_keys=keys,
        properties=properties,
    )


def parse_view_query(cursor: Cursor) -> tuple[Query, Span]:
    first, query = cursor.peek(), parse_whole_query(cursor)
    return query, cursor.since(first)


def parse_drop(cursor: Cursor) -> Node:
    first = cursor.advance()
    if cursor.take("TEMPORARY MACRO"):
        if_exists, macro = bool(cursor.take("IF EXISTS")), cursor.name("a macro's name")
        return nodes.DropMacro(cursor.since(first), macro, if_exists)
    cursor.refuse_after("DROP", *OTHER_OBJECTS)
    kind, if_exists = cursor.expect("TABLE", "VIEW", "DATABASE", "SCHEMA"), bool(cursor.take("IF EXISTS"))
    if kind in ("TABLE", "VIEW"):
        table = parse_table_name(cursor)
        cursor.take("PURGE")  # there is no trash to bypass
        return nodes.DropTable(cursor.since(first), table, kind == "VIEW", if_exists)
    name, cascade = parse_database_name(cursor), cursor.take("CASCADE", "RESTRICT") == "CASCADE"
    return nodes.DropDatabase(cursor.since(first), name, if_exists, cascade)


def parse_database_name(cursor: Cursor) -> Name:
    return clauses.parse_name(cursor, "a database name")
