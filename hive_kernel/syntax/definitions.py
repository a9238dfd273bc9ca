"""The grammar of CREATE, DROP and ALTER."""

from __future__ import annotations

from hive_kernel.errors import HiveError
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.expressions import parse_expression
from hive_kernel.syntax.nodes import Name, Node
from hive_kernel.syntax.sources import parse_table_name
from hive_kernel.syntax.type_names import parse_type

_OTHER_OBJECTS = ("VIEW", "OR REPLACE VIEW", "MATERIALIZED VIEW", "FUNCTION", "INDEX", "ROLE")
_TEMPORARY_OBJECTS = ("TEMPORARY TABLE", "TEMPORARY FUNCTION")
_DELIMITERS = {
    "FIELDS TERMINATED BY": "field.delim",
    "ESCAPED BY": "escape.delim",
    "COLLECTION ITEMS TERMINATED BY": "colelction.delim",  # Hive 2's spelling
    "MAP KEYS TERMINATED BY": "mapkey.delim",
    "LINES TERMINATED BY": "line.delim",
    "NULL DEFINED AS": "serialization.null.format",
}


def parse_create(cursor: Cursor) -> Node:
    first = cursor.advance()
    if cursor.take("TEMPORARY MACRO"):
        macro = cursor.name("a name for the macro")
        parameters = () if cursor.take("( )") else cursor.parenthesized(lambda: _column(cursor))
        body = parse_expression(cursor)
        return nodes.CreateMacro(cursor.since(first), macro, parameters, body)
    cursor.refuse_after("CREATE", "EXTERNAL TABLE", *_TEMPORARY_OBJECTS, *_OTHER_OBJECTS)
    is_table = cursor.expect("TABLE", "DATABASE", "SCHEMA") == "TABLE"
    if_not_exists = bool(cursor.take("IF NOT EXISTS"))
    if not is_table:
        name, comment = parse_database_name(cursor), _comment(cursor)
        cursor.refuse("LOCATION")
        properties = _properties(cursor) if cursor.take("WITH DBPROPERTIES") else {}
        return nodes.CreateDatabase(cursor.since(first), name, if_not_exists, comment, properties)
    table = parse_table_name(cursor)
    columns = cursor.parenthesized(lambda: _column(cursor)) if cursor.sees("(") else ()
    comment = _comment(cursor)
    cursor.refuse("PARTITIONED BY", "CLUSTERED BY", "SKEWED BY")
    serde = cursor.string() if cursor.take("ROW FORMAT SERDE") else None
    serde_properties = _delimiters(cursor) if cursor.take("ROW FORMAT DELIMITED") else {}
    if serde and cursor.take("WITH SERDEPROPERTIES"):
        serde_properties = _properties(cursor)
    stored_as = "TEXTFILE"
    if cursor.take("STORED AS"):
        cursor.refuse_after("STORED AS", "RCFILE", "AVRO", "INPUTFORMAT")
        stored_as = cursor.expect("TEXTFILE", "SEQUENCEFILE", "ORC", "PARQUET")
    cursor.refuse("STORED BY", "LOCATION")
    properties = _properties(cursor) if cursor.take("TBLPROPERTIES") else {}
    cursor.refuse_after("CREATE TABLE …", "LIKE", "AS")
    return nodes.CreateTable(
        cursor.since(first), table, if_not_exists, columns, comment, serde_properties, properties, serde, stored_as
    )


def parse_drop(cursor: Cursor) -> Node:
    first = cursor.advance()
    if cursor.take("TEMPORARY MACRO"):
        cursor.take("IF EXISTS")  # Hive does not mind a missing one anyway
        macro = cursor.name("a macro's name")
        return nodes.DropMacro(cursor.since(first), macro)
    cursor.refuse_after("DROP", *_TEMPORARY_OBJECTS, *_OTHER_OBJECTS)
    is_table = cursor.expect("TABLE", "DATABASE", "SCHEMA") == "TABLE"
    if_exists = bool(cursor.take("IF EXISTS"))
    if is_table:
        table = parse_table_name(cursor)
        cursor.take("PURGE")  # there is no trash to bypass
        return nodes.DropTable(cursor.since(first), table)
    name, cascade = parse_database_name(cursor), cursor.take("CASCADE", "RESTRICT") == "CASCADE"
    return nodes.DropDatabase(cursor.since(first), name, if_exists, cascade)


def parse_alter(cursor: Cursor) -> Node:
    first = cursor.advance()
    cursor.refuse_after("ALTER", "DATABASE", "SCHEMA", *_OTHER_OBJECTS)
    cursor.expect("TABLE")
    table = parse_table_name(cursor)
    cursor.refuse_after(
        "ALTER TABLE …",
        *("RENAME", "ADD", "DROP", "CHANGE", "REPLACE", "SET", "UNSET", "PARTITION", "CLUSTERED", "CONCATENATE"),
        "UPDATE STATISTICS FOR",
    )
    cursor.expect("UPDATE STATISTICS SET")
    statistics = _properties(cursor)
    return nodes.UpdateStatistics(cursor.since(first), table, statistics)


def parse_database_name(cursor: Cursor) -> Name:
    return Name(cursor.peek().span, cursor.name("a database name"))


def _column(cursor: Cursor) -> nodes.ColumnDefinition:
    first = cursor.peek()
    cursor.refuse("PRIMARY KEY", "FOREIGN KEY", "CONSTRAINT")
    name, column_type, comment = cursor.name("a column name"), parse_type(cursor), _comment(cursor)
    return nodes.ColumnDefinition(cursor.since(first), name, column_type, comment)


def _comment(cursor: Cursor) -> str | None:
    return cursor.string() if cursor.take("COMMENT") else None


def _delimiters(cursor: Cursor) -> dict[str, str]:
    properties = {}
    for phrase, name in _DELIMITERS.items():
        if cursor.take(phrase):
            span, properties[name] = cursor.peek().span, cursor.string()
            if name == "line.delim" and properties[name] not in ("\n", "10"):
                raise HiveError("LINES TERMINATED BY takes only the newline, '\\n'.", span, 10089)
    return properties


def _properties(cursor: Cursor) -> dict[str, str]:
    def pair() -> tuple[str, str]:
        name = cursor.string("a property name in quotes")
        cursor.expect("=")
        return name, cursor.string("a property value in quotes")

    return dict(cursor.parenthesized(pair))
