"""A view in FROM. Its stored text is planned afresh, like a subquery in its place."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.repeats import use_of_name
from hive_kernel.analyzer.scope import Relation, Scope, Visible
from hive_kernel.catalog.model import Table
from hive_kernel.errors import HiveError, Source, Span
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.nodes import Query
from hive_kernel.syntax.queries import parse_whole_query

MOST_DEPTH = 200


class ViewError(HiveError):
    """It already names the view that is at fault."""


@lru_cache(MOST_DEPTH)
def view_query(text: str) -> Query:
    return parse_whole_query(Cursor(Source(text)))


def view_rows(context: Context, view: Table, use: Span, analyze: Callable[[Context, Query], Relation]) -> Relation:
    assert view.view
    _check_nesting(context, view, use)
    text = view.view.expanded
    inside = replace(context, views=(*context.views, view), definitions={}, expanding=(), respellings=None)
    try:
        rows = use_of_name(context, view.full_name, lambda: analyze(inside, view_query(text)))
    except ViewError as error:
        raise ViewError(error.message, use, kind=error._kind) from None
    except HiveError as error:
        if error._kind == "Unsupported":
            raise ViewError(f"{error.message} The view {view.full_name} needs it.", use, kind=error._kind) from None
        bases = ", ".join(view.view.bases) or "the functions that it calls"
        remedy = f"ALTER VIEW {view.name} AS … defines it anew."
        raise ViewError(f"The view {view.full_name} no longer fits {bases}: {error.message} {remedy}", use) from None
    pairs = list(zip(view.all_columns, rows.scope.columns, strict=True))
    for column, now in pairs:
        if column.type != now.value.type:
            context.warn(
                f"{view.full_name}.{column.name} was {column.type} when the view was made, and is {now.value.type}"
                f" since {', '.join(view.view.bases)} changed."
            )
    return Relation(rows.operator, Scope(Visible(None, column.name, now.value) for column, now in pairs))


def _check_nesting(context: Context, view: Table, use: Span) -> None:
    names = [each.full_name for each in context.views]
    if view.full_name in names:
        raise ViewError(f"A view cannot read itself: {' -> '.join([*names, view.full_name])}.", use)
    if len(names) >= MOST_DEPTH:
        raise ViewError(f"Views can be stacked {MOST_DEPTH} deep.", use)
