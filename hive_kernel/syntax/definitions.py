"""The grammar of CREATE and DROP."""

from __future__ import annotations

from hive_kernel.errors import Span
from hive_kernel.syntax import definition_nodes as nodes
from hive_kernel.syntax import table_clauses as clauses
from hive_kernel.syntax.constraints import parse_constrained_column, parse_elements
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.expressions import parse_expression
from hive_kernel.syntax.nodes import Literal, Name, Node, Query, TableName
from hive_kernel.syntax.queries import parse_whole_query
from hive_kernel.syntax.sources import parse_table_name
from hive_kernel.syntax.tokens import Kind, Token
from hive_kernel.types.model import VOID

OTHER_OBJECTS = ("MATERIALIZED VIEW", "INDEX", "CONNECTOR", "SCHEDULED QUERY")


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
    comment, location = clauses.parse_comment(cursor), _database_folder(cursor)
    properties = clauses.parse_properties(cursor) if cursor.take("WITH DBPROPERTIES") else {}
    return nodes.CreateDatabase(cursor.since(first), name, if_not_exists, comment, location, properties)


def _database_folder(cursor: Cursor) -> Literal | None:
    location = clauses.parse_location(cursor)
    if not cursor.take("MANAGEDLOCATION"):
        return location
    cursor.is_from("4.0", "MANAGEDLOCATION")
    managed = clauses.parse_path(cursor)
    if location and location != managed:
        cursor.warnings.append("A database has one folder here, so its managed tables go to its LOCATION too.")
    return location or managed


def _table(cursor: Cursor, first: Token) -> nodes.CreateTable:
    is_temporary, kind = bool(cursor.take("TEMPORARY")), cursor.take("EXTERNAL", "TRANSACTIONAL", "MANAGED")
    if kind and kind != "EXTERNAL":
        cursor.is_from("4.0", f"CREATE {kind} TABLE")
    cursor.expect("TABLE")
    constraints: list[nodes.ConstraintDefinition] = []
    return nodes.CreateTable(  # the arguments are read in the order of Hive's clauses
        is_temporary=is_temporary,
        is_external=kind == "EXTERNAL",
        is_transactional=kind == "TRANSACTIONAL",
        if_not_exists=bool(cursor.take("IF NOT EXISTS")),
        table=parse_table_name(cursor),
        like=(like := _model(cursor)),
        columns=parse_elements(cursor, constraints) if not like and cursor.sees("(") else (),
        comment=None if like else clauses.parse_comment(cursor),
        selected_keys=(selected := () if like else _selected_keys(cursor)),
        partition_keys=_keys(cursor, constraints) if not (like or selected) and cursor.take("PARTITIONED BY") else (),
        constraints=tuple(constraints),
        clustered_by=None if like else clauses.parse_clustered_by(cursor),
        skewed_by=None if like else clauses.parse_skewed_by(cursor),
        row_format=clauses.parse_row_format(cursor),
        file_format=clauses.parse_stored_as(cursor),
        location=clauses.parse_location(cursor),
        properties=clauses.parse_properties(cursor) if cursor.take("TBLPROPERTIES") else {},
        query=parse_whole_query(cursor) if not like and cursor.take("AS") else None,
        span=cursor.since(first),
    )


def _model(cursor: Cursor) -> TableName | None:
    if not cursor.take("LIKE"):
        return None
    if cursor.peek(2).kind == Kind.STRING and cursor.sees_name(ahead=1) and cursor.peek(1).value != "LOCATION":
        cursor.refuse_after("CREATE TABLE … LIKE", "FILE")
    return parse_table_name(cursor)


def _selected_keys(cursor: Cursor) -> tuple[Name, ...]:
    """Names without types."""
    cursor.refuse("PARTITIONED BY SPEC")
    if not (cursor.sees("PARTITIONED BY (") and cursor.peek(4).value in (",", ")")):
        return ()
    cursor.expect("PARTITIONED BY")
    cursor.is_from("4.0", "PARTITIONED BY with AS")
    return clauses.parse_names(cursor)


def _keys(cursor: Cursor, constraints: list[nodes.ConstraintDefinition]) -> tuple[nodes.ColumnDefinition, ...]:
    return cursor.parenthesized(lambda: parse_constrained_column(cursor, constraints))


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
        cursor.refuse("FOR REPLICATION", "FOR METADATA REPLICATION")
        return nodes.DropTable(cursor.since(first), table, kind == "VIEW", if_exists)
    name, cascade = parse_database_name(cursor), cursor.take("CASCADE", "RESTRICT") == "CASCADE"
    return nodes.DropDatabase(cursor.since(first), name, if_exists, cascade)


def parse_database_name(cursor: Cursor) -> Name:
    return clauses.parse_name(cursor, "a database name")
