"""The grammar of one SELECT, up to its ORDER BY."""

from __future__ import annotations

import re
from dataclasses import replace

from hive_kernel.errors import HiveError, parse_error
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.expressions import parse_expression, parse_star_or_expression
from hive_kernel.syntax.nodes import From, GroupingSets, Hint, Node, Query, SelectItem, Star, Window
from hive_kernel.syntax.ordering import unwrapped
from hive_kernel.syntax.sources import NestedQuery, parse_alias, parse_from, parse_lateral_views
from hive_kernel.syntax.tokens import Kind, Token
from hive_kernel.syntax.transforms import parse_transform
from hive_kernel.syntax.windows import parse_window

_HINT = re.compile(r"\s*(mapjoin|streamtable)\s*(?:\(([\w\s,`]+)\))?\s*(?:,|$)", re.I)


def parse_select(cursor: Cursor, nested_query: NestedQuery, source: From | None = None) -> Query:
    """`source` is given if FROM came first."""
    first = cursor.peek()
    is_script = cursor.sees("MAP") or cursor.sees("REDUCE")
    if not is_script:
        cursor.expect("SELECT")
    hints = _hints(cursor.advance()) if cursor.peek().kind == Kind.HINT else ()
    quantifier, transform = None if is_script else cursor.take("DISTINCT", "ALL"), None
    distinct = quantifier == "DISTINCT"
    if is_script or (not quantifier and cursor.sees("TRANSFORM")):
        items, transform = parse_transform(cursor)
    else:
        items = cursor.separated(lambda: _select_item(cursor))
    if distinct and (hints or items[1:]) and (stars := [item for item in items if isinstance(item.value, Star)]):
        raise HiveError("After DISTINCT, Hive 2.3 takes * only by itself. List the columns.", stars[0].span)
    if source:
        source = replace(source, lateral_views=source.lateral_views + parse_lateral_views(cursor))
    elif cursor.take("FROM"):
        source = parse_from(cursor, nested_query)
    where = parse_expression(cursor) if cursor.take("WHERE") else None
    group_by, sets = _group_by(cursor) if cursor.take("GROUP BY") else ((), None)
    having = parse_expression(cursor) if cursor.take("HAVING") else None
    windows = cursor.separated(lambda: _named_window(cursor)) if cursor.take("WINDOW") else ()
    qualify = None
    if cursor.take("QUALIFY"):
        cursor.is_from("4.0", "QUALIFY")
        qualify = parse_expression(cursor)
    clauses = where, group_by, sets, having, windows, qualify
    return Query(cursor.since(first), items, source, distinct, hints, *clauses, transform=transform)


def _hints(token: Token) -> tuple[Hint, ...]:
    if _HINT.sub("", token.value) or not token.value:
        raise HiveError("Hive 2.3 has two hints: MAPJOIN(alias, …) and STREAMTABLE(alias).", token.span)
    found = _HINT.findall(token.value)
    return tuple(Hint(token.span, name.upper(), tuple(re.findall(r"\w+", tables.lower()))) for name, tables in found)


def _select_item(cursor: Cursor) -> SelectItem:
    first, value = cursor.peek(), parse_star_or_expression(cursor)
    aliases: tuple[str, ...] = ()
    if cursor.sees("AS (") and cursor.take("AS"):
        aliases = cursor.parenthesized(cursor.name)
    elif not isinstance(value, Star) and (alias := parse_alias(cursor)):
        aliases = (alias,)
    return SelectItem(cursor.since(first), value, aliases)


def _group_by(cursor: Cursor) -> tuple[tuple[Node, ...], GroupingSets | None]:
    first = cursor.peek()
    if cursor.take("( )"):
        return (), None
    if shorthand := cursor.take("ROLLUP", "CUBE"):
        keys = cursor.parenthesized(lambda: parse_expression(cursor))
        return keys, GroupingSets(first.span, "CUBE" if shorthand == "CUBE" else "ROLLUP")
    if cursor.sees("GROUPING SETS"):
        raise parse_error("Hive needs all the keys first: GROUP BY a, b GROUPING SETS (a, b).", first.span)
    keys = cursor.separated(lambda: parse_expression(cursor))
    first = cursor.peek()
    if shorthand := cursor.take("WITH ROLLUP", "WITH CUBE"):
        return keys, GroupingSets(cursor.since(first), "CUBE" if shorthand == "WITH CUBE" else "ROLLUP")
    if not cursor.take("GROUPING SETS"):
        return keys, None
    sets = cursor.parenthesized(lambda: _grouping_set(cursor))
    return keys, GroupingSets(cursor.since(first), "GROUPING SETS", sets)


def _grouping_set(cursor: Cursor) -> tuple[Node, ...]:
    return () if cursor.take("( )") else unwrapped((parse_expression(cursor),))


def _named_window(cursor: Cursor) -> tuple[str, Window]:
    name = cursor.name("a name for the window")
    cursor.expect("AS")
    return name, parse_window(cursor, lambda: parse_expression(cursor))
