"""The grammar of the client's commands, of functions in Java, and of privileges."""

from __future__ import annotations

import re
from collections.abc import Callable

from hive_kernel.errors import Span, parse_error
from hive_kernel.syntax import script_nodes as nodes
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.nodes import Node, TableName
from hive_kernel.syntax.script import begins_statement
from hive_kernel.syntax.sources import parse_table_name
from hive_kernel.syntax.tokens import Kind

_RESOURCES = re.compile(r"(add|list|delete)\s+(jar|file|archive)s?(?:\s+(.*))?", re.I | re.S)


def client_command(whole: Span) -> Node | None:
    """These take words, and not tokens."""
    if found := _RESOURCES.fullmatch(whole.text):
        words, paths = f"{found[1]} {found[2]}".upper(), tuple((found[3] or "").split())
        if words.startswith("ADD") and not paths:
            raise parse_error(f"{words} needs a path.", whole)
        for word in re.finditer(r"\n\s*(\w+)(?!\S)", whole.text):  # nothing would say that it is no path
            if begins_statement(word[1]):
                raise parse_error(f"{words} needs a ; before the next statement.", Span(whole.source, *word.span(1)))
        return nodes.Resources(whole, words, paths)
    if re.match(r"(?:add|list)\b", whole.text, re.I):
        raise parse_error("Expected JAR, FILE or ARCHIVE as the second word.", whole)
    if found := re.fullmatch(r"source\s+(.+)", whole.text, re.I | re.S):
        return nodes.SourceFile(whole, "SOURCE", found[1])
    if found := re.match(r"set\s+role\s+[^=\s]+\s*", whole.text, re.I):
        if found.end() < whole.end:
            raise parse_error("SET ROLE takes one name.", Span(whole.source, found.end(), whole.end))
        return nodes.AccessControl(whole, "SET ROLE")
    return nodes.Exit(whole, "EXIT") if whole.text.lower() in ("exit", "quit") else None


def _create_function(cursor: Cursor) -> Node:
    first = cursor.advance()
    is_temporary = cursor.expect("FUNCTION", "TEMPORARY FUNCTION") != "FUNCTION"
    function = _function_name(cursor, is_temporary)
    cursor.expect("AS")
    java_class = cursor.string("a Java class in quotes")
    if cursor.take("USING"):
        cursor.separated(lambda: (cursor.expect("JAR", "FILE", "ARCHIVE"), cursor.string("a path in quotes")))
    return nodes.CreateFunction(cursor.since(first), "CREATE FUNCTION", function, is_temporary, java_class)


def _drop_function(cursor: Cursor) -> Node:
    first = cursor.advance()
    is_temporary = cursor.expect("FUNCTION", "TEMPORARY FUNCTION") != "FUNCTION"
    if_exists, function = bool(cursor.take("IF EXISTS")), _function_name(cursor, is_temporary)
    return nodes.DropFunction(cursor.since(first), "DROP FUNCTION", function, is_temporary, if_exists)


def _function_name(cursor: Cursor, is_temporary: bool) -> TableName:
    if not cursor.sees_name():
        raise cursor.error("a name for the function", wanted_name=True)
    name = parse_table_name(cursor)
    if is_temporary and name.database:
        raise parse_error("A temporary function belongs to no database.", name.span)
    return name


def _reload(cursor: Cursor) -> Node:
    first = cursor.advance()
    cursor.take("FUNCTIONS", "FUNCTION")
    return nodes.ReloadFunctions(cursor.since(first), "RELOAD")


def _privileges(cursor: Cursor) -> Node:
    """Nothing reads what is granted, or to whom."""
    first = cursor.advance()
    word = "TO" if first.value == "GRANT" else "FROM"
    while not cursor.take(word):
        if cursor.advance().kind == Kind.END:
            raise cursor.error(word)
    cursor.separated(lambda: (cursor.expect("USER", "GROUP", "ROLE"), cursor.name()))
    cursor.take("WITH GRANT OPTION", "WITH ADMIN OPTION")
    return nodes.AccessControl(cursor.since(first), first.value)


def _role(cursor: Cursor) -> Node:
    first, words = cursor.peek(), cursor.expect("CREATE ROLE", "DROP ROLE")
    cursor.name("a role's name")
    return nodes.AccessControl(cursor.since(first), words)


PARSERS: dict[str, Callable[[Cursor], Node]] = {
    **dict.fromkeys(["CREATE FUNCTION", "CREATE TEMPORARY FUNCTION"], _create_function),
    **dict.fromkeys(["DROP FUNCTION", "DROP TEMPORARY FUNCTION"], _drop_function),
    **dict.fromkeys(["CREATE ROLE", "DROP ROLE"], _role),
    **dict.fromkeys(["GRANT", "REVOKE"], _privileges),
    "RELOAD": _reload,
}
