"""Better messages for a name that exists, but cannot be seen from where it stands."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from hive_kernel.analyzer.correlation import INVALID_SUBQUERY
from hive_kernel.analyzer.expressions import Binder
from hive_kernel.analyzer.scope import UnknownNameError
from hive_kernel.errors import HiveError
from hive_kernel.syntax import nodes as syntax


@contextmanager
def aliases_of(query: syntax.Query) -> Iterator[None]:
    try:
        yield
    except UnknownNameError as error:
        name = error.name
        others = [item.value for item in query.items if name.name not in item.aliases]
        is_alias = len(others) < len(query.items)
        if is_alias and any(name is part for part in syntax.parts_of(*others, *query.group_by, query.where or query)):
            advice = "Only HAVING and the sorting clauses see an alias: repeat its expression, or use a subquery."
            raise HiveError(f"Invalid column reference {name.name}. {advice}", name.span, error.code) from None
        joins = query.source.joins if query.source else ()
        if any(join.kind == syntax.JoinKind.SEMI and join.source.alias == name.name for join in joins):
            message = (
                f"Only its own ON sees {name.name}, the right side of a LEFT SEMI JOIN. For its columns, use JOIN."
            )
            raise HiveError(message, name.span, error.code) from None
        raise


@contextmanager
def outside(subquery: syntax.Subquery, outer: Binder) -> Iterator[None]:
    try:
        yield
    except UnknownNameError as error:
        if not outer.knows(error.name.name):
            raise
        message = f"{error.name.name} belongs to the outer query, which a subquery can name only in its own WHERE."
        raise HiveError(
            message, error.name.span, INVALID_SUBQUERY if subquery.kind == "exists" else error.code
        ) from None
