"""The grammar of SELECT."""

from __future__ import annotations

from hive_kernel.errors import HiveError, unsupported
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.expressions import descend, parse_expression, parse_star_or_expression
from hive_kernel.syntax.nodes import (
    Call,
    From,
    JoinClause,
    JoinKind,
    Limit,
    Node,
    Ordering,
    Query,
    SelectItem,
    Star,
    SubquerySource,
    TableName,
    TableSource,
)
from hive_kernel.syntax.tokens import Kind

_JOINS = {
    ",": JoinKind.INNER,
    "JOIN": JoinKind.INNER,
    "INNER JOIN": JoinKind.INNER,
    "CROSS JOIN": JoinKind.INNER,
    "LEFT JOIN": JoinKind.LEFT,
    "LEFT OUTER JOIN": JoinKind.LEFT,
    "LEFT SEMI JOIN": JoinKind.SEMI,
    "RIGHT JOIN": JoinKind.RIGHT,
    "RIGHT OUTER JOIN": JoinKind.RIGHT,
    "FULL JOIN": JoinKind.FULL,
    "FULL OUTER JOIN": JoinKind.FULL,
}


def parse_query(cursor: Cursor) -> Query:
    first = cursor.peek()
    cursor.refuse("WITH")
    if cursor.sees("FROM"):
        raise unsupported("A query that starts with FROM", first.span)
    cursor.expect("SELECT")
    cursor.refuse("TRANSFORM")
    distinct = cursor.take("DISTINCT", "ALL") == "DISTINCT"
    items = cursor.separated(lambda: _select_item(cursor))
    source = _from(cursor) if cursor.take("FROM") else None
    where = parse_expression(cursor) if cursor.take("WHERE") else None
    group_by = _group_by(cursor) if cursor.take("GROUP BY") else ()
    having = parse_expression(cursor) if cursor.take("HAVING") else None
    cursor.refuse("WINDOW", "UNION", "INTERSECT", "EXCEPT", "MINUS")
    order_by, distribute_by, sort_by = _sorting(cursor)
    limit = _limit(cursor)
    return Query(
        cursor.since(first), items, distinct, source, where, group_by, having, order_by, distribute_by, sort_by, limit
    )


def parse_table_name(cursor: Cursor) -> TableName:
    first = cursor.peek()
    parts = [cursor.name("a table name")]
    if cursor.take("."):
        parts.append(cursor.name("a table name"))
    *database, name = ".".join(parts).split(".", 1)  # SHOW CREATE TABLE writes `db.table`
    return TableName(cursor.since(first), database[0] if database else None, name)


def _select_item(cursor: Cursor) -> SelectItem:
    first, value = cursor.peek(), parse_star_or_expression(cursor)
    aliases: tuple[str, ...] = ()
    if cursor.sees("AS (") and cursor.take("AS"):
        aliases = cursor.parenthesized(cursor.name)
    elif not isinstance(value, Star) and (alias := _alias(cursor)):
        aliases = (alias,)
    return SelectItem(cursor.since(first), value, aliases)


def _alias(cursor: Cursor) -> str | None:
    if cursor.take("AS"):
        return cursor.name("an alias")
    # SORT, DISTRIBUTE, CLUSTER and LIMIT are not reserved.
    starts_clause = cursor.peek().value in ("SORT", "DISTRIBUTE", "CLUSTER") and cursor.sees("BY", ahead=1)
    starts_limit = cursor.sees("LIMIT") and (cursor.peek(1).kind == Kind.NUMBER or cursor.sees_name(ahead=1))
    if starts_clause or starts_limit or not cursor.sees_name():
        return None
    cursor.could_also_be("FROM", "WHERE", "GROUP", "HAVING", "ORDER", "SORT", "DISTRIBUTE", "LIMIT", "JOIN", "LEFT")
    return cursor.name()


def _from(cursor: Cursor) -> From:
    first, source = cursor.peek(), _source(cursor)
    joins: list[JoinClause] = []
    while True:
        keyword = cursor.peek()
        phrase = cursor.take(*_JOINS)
        if phrase is None:
            return From(cursor.since(first), source, tuple(joins))
        joined = _source(cursor)
        cursor.refuse("USING")
        condition = parse_expression(cursor) if phrase != "," and cursor.take("ON") else None
        joins.append(JoinClause(cursor.since(keyword), _JOINS[phrase], joined, condition))


def _source(cursor: Cursor) -> TableSource | SubquerySource:
    first = cursor.peek()
    source: TableSource | SubquerySource
    if cursor.take("("):
        descend(cursor)
        query = parse_query(cursor)
        cursor.depth -= 1
        cursor.expect(")")
        alias = _alias(cursor)
        if alias is None:
            raise cursor.error("an alias, which Hive requires after a subquery")
        source = SubquerySource(cursor.since(first), query, alias)
    else:
        table = parse_table_name(cursor)
        cursor.refuse("TABLESAMPLE")
        alias = _alias(cursor)
        source = TableSource(cursor.since(first), table, alias or table.name)
    cursor.refuse("LATERAL VIEW")
    return source


def _group_by(cursor: Cursor) -> tuple[Node, ...]:
    cursor.refuse("ROLLUP", "CUBE")
    keys = cursor.separated(lambda: parse_expression(cursor))
    cursor.refuse("WITH ROLLUP", "WITH CUBE", "GROUPING SETS")
    return keys


def _sorting(cursor: Cursor) -> tuple[tuple[Ordering, ...], tuple[Node, ...], tuple[Ordering, ...]]:
    first = cursor.peek()
    order_by = cursor.separated(lambda: _ordering(cursor)) if cursor.take("ORDER BY") else ()
    cluster_by = _expression_list(cursor) if cursor.take("CLUSTER BY") else ()
    distribute_by = _expression_list(cursor) if cursor.take("DISTRIBUTE BY") else ()
    sort_by = cursor.separated(lambda: _ordering(cursor)) if cursor.take("SORT BY") else ()
    if (order_by and (cluster_by or distribute_by or sort_by)) or (cluster_by and (distribute_by or sort_by)):
        message = "Of ORDER BY, CLUSTER BY, DISTRIBUTE BY and SORT BY, only the last two can be used together."
        raise HiveError(message, cursor.since(first))
    return order_by, distribute_by or cluster_by, sort_by or tuple(Ordering(key.span, key) for key in cluster_by)


def _expression_list(cursor: Cursor) -> tuple[Node, ...]:
    """With or without parentheses around it."""
    values = cursor.separated(lambda: parse_expression(cursor))
    only = values[0]
    return only.arguments if len(values) == 1 and isinstance(only, Call) and only.name_span.text == "(" else values


def _ordering(cursor: Cursor) -> Ordering:
    first, value = cursor.peek(), parse_expression(cursor)
    descending = cursor.take("ASC", "DESC") == "DESC"
    nulls = cursor.take("NULLS FIRST", "NULLS LAST")
    return Ordering(cursor.since(first), value, descending, nulls == "NULLS FIRST" if nulls else not descending)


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
