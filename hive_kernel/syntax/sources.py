"""The grammar of FROM."""

from __future__ import annotations

from collections.abc import Callable

from hive_kernel.errors import HiveError, parse_error, unsupported
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.expressions import descend, parse_call, parse_expression, sees_call
from hive_kernel.syntax.nodes import (
    From,
    JoinClause,
    JoinKind,
    LateralView,
    Name,
    Query,
    SubquerySource,
    TableName,
    TableSource,
)
from hive_kernel.syntax.table_clauses import parse_names
from hive_kernel.syntax.tablesample import parse_sample
from hive_kernel.syntax.tokens import Kind

_JOINS = {
    ",": JoinKind.INNER,
    "JOIN": JoinKind.INNER,
    "INNER JOIN": JoinKind.INNER,
    "CROSS JOIN": JoinKind.INNER,
    "LEFT JOIN": JoinKind.LEFT,
    "LEFT OUTER JOIN": JoinKind.LEFT,
    "LEFT SEMI JOIN": JoinKind.SEMI,
    "LEFT ANTI JOIN": JoinKind.ANTI,
    "RIGHT JOIN": JoinKind.RIGHT,
    "RIGHT OUTER JOIN": JoinKind.RIGHT,
    "FULL JOIN": JoinKind.FULL,
    "FULL OUTER JOIN": JoinKind.FULL,
}
_OPENERS = ("(", "-", "NOT", "CASE", "CAST", "IF", "FLOOR", "DATE", "TIMESTAMP", "EXISTS")  # of an expression
NestedQuery = Callable[[Cursor], Query]


def parse_from(cursor: Cursor, nested_query: NestedQuery) -> From:
    first = cursor.peek()
    cursor.refuse("UNIQUEJOIN")
    if cursor.sees("( VALUES"):
        message = "Hive 2.3 takes VALUES only in an INSERT. For rows in a query, use stack() or UNION ALL."
        raise HiveError(message, cursor.peek(1).span, 10296)
    if cursor.sees("(") and not _sees_subquery(cursor):
        descend(cursor)
        cursor.advance()
        start = parse_from(cursor, nested_query)
        cursor.expect(")")
        cursor.depth -= 1
    else:
        start = From(first.span, parse_source(cursor, nested_query))
    joins, views = list(start.joins), [*start.lateral_views, *parse_lateral_views(cursor)]
    while join := _join(cursor, nested_query):
        joins.append(join)
        views += parse_lateral_views(cursor)
    if joins and views:
        raise HiveError("Hive cannot join a LATERAL VIEW. Put the view in a subquery.", views[0].span, 10085)
    return From(cursor.since(first), start.first, tuple(joins), tuple(views))


def parse_lateral_views(cursor: Cursor) -> tuple[LateralView, ...]:
    views = []
    while (first := cursor.peek()) and cursor.take("LATERAL VIEW"):
        is_outer = bool(cursor.take("OUTER"))
        if not sees_call(cursor):
            raise cursor.error("a table function such as explode(…)")
        function = parse_call(cursor)
        if cursor.sees("AS"):
            raise parse_error(f"The view needs an alias before AS: {function.name}(…) t AS ….", cursor.peek().span)
        alias = cursor.name("an alias for the view")
        columns = cursor.separated(cursor.name) if cursor.take("AS") else ()
        views.append(LateralView(cursor.since(first), function, alias, columns, is_outer))
    return tuple(views)


def parse_table_name(cursor: Cursor) -> TableName:
    first = cursor.peek()
    parts = [cursor.name("a table name")]
    if cursor.take("."):
        parts.append(cursor.name("a table name"))
    *database, name = ".".join(parts).split(".", 1)  # SHOW CREATE TABLE writes `db.table`
    return TableName(cursor.since(first), database[0] if database else None, name)


def parse_alias(cursor: Cursor) -> str | None:
    if not cursor.take("AS"):
        if not cursor.sees_name() or _sees_unreserved_clause(cursor):
            return None
        cursor.could_also_be("FROM", "WHERE", "GROUP", "HAVING", "ORDER", "SORT", "DISTRIBUTE", "LIMIT", "JOIN", "LEFT")
    cursor.aliases.append(cursor.peek().span)
    return cursor.name("an alias")


def _sees_unreserved_clause(cursor: Cursor) -> bool:
    word, has_operand = cursor.peek().value, cursor.peek(1).kind == Kind.NUMBER or cursor.sees_name(ahead=1)
    if word == "QUALIFY":
        return has_operand or cursor.peek(1).kind == Kind.STRING or cursor.peek(1).value in _OPENERS
    return has_operand if word == "LIMIT" else word in ("SORT", "DISTRIBUTE", "CLUSTER") and cursor.sees("BY", ahead=1)


def _sees_subquery(cursor: Cursor) -> bool:
    """Parentheses may also hold joins, whose first source may be a subquery with its alias."""
    opened = 0
    while cursor.peek(opened).value == "(":
        opened += 1
    if cursor.peek(opened).value not in ("SELECT", "WITH", "FROM", "MAP", "REDUCE"):
        return False
    depth, at = opened, opened
    while opened > 1 and cursor.peek(at).kind != Kind.END:
        depth += cursor.sees("(", ahead=at) - cursor.sees(")", ahead=at)
        at += 1
        if depth < opened:
            opened = depth
            if cursor.sees_name(ahead=at) or cursor.sees("AS", ahead=at):
                return False
    return True


def _join(cursor: Cursor, nested_query: NestedQuery) -> JoinClause | None:
    first, phrase = cursor.peek(), cursor.take(*_JOINS)
    if phrase is None:
        return None
    if _JOINS[phrase] == JoinKind.ANTI:
        cursor.warnings.append("Hive 2.3, 3 and 4 all refuse LEFT ANTI JOIN. For a cluster, write NOT EXISTS.")
    source, condition, using = parse_source(cursor, nested_query), None, tuple[Name, ...]()
    if cursor.sees("LATERAL VIEW"):
        return JoinClause(cursor.since(first), _JOINS[phrase], source, None)  # for the caller to refuse
    if phrase != "," and cursor.take("ON"):
        condition = parse_expression(cursor)
    elif phrase != "," and cursor.take("USING"):
        using = parse_names(cursor)
    return JoinClause(cursor.since(first), _JOINS[phrase], source, condition, using)


def parse_source(cursor: Cursor, nested_query: NestedQuery) -> TableSource | SubquerySource:
    first = cursor.peek()
    if cursor.sees("("):
        query, alias = nested_query(cursor), parse_alias(cursor)
        if alias is None:
            raise cursor.error("an alias, which Hive requires after a subquery")
        return SubquerySource(cursor.since(first), query, alias)
    if cursor.sees("( ON", ahead=1):
        raise unsupported(f"The partitioned table function {first.value.lower()}", first.span)
    if cursor.sees_name() and cursor.sees("(", ahead=1):
        if cursor.peek(2).kind == Kind.STRING and cursor.sees("=", ahead=3):
            raise unsupported("A list of properties after a table in FROM", first.span)
        raise parse_error("A function cannot stand in FROM. Use LATERAL VIEW, or select it in a subquery.", first.span)
    table = parse_table_name(cursor)
    sample, alias = parse_sample(cursor), parse_alias(cursor)
    if cursor.sees("TABLESAMPLE"):
        raise parse_error("TABLESAMPLE comes straight after the table's name, before its alias.", cursor.peek().span)
    if alias in ("natural", "semi", "anti"):
        cursor.warnings.append(f"Hive 2.3 takes {alias.upper()} here for an alias of {table.name}, not a kind of join.")
    return TableSource(cursor.since(first), table, alias or table.name, sample)
