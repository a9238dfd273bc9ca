"""Table functions, in the select list and in LATERAL VIEW."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.correlation import subqueries_in
from hive_kernel.analyzer.expressions import Binder
from hive_kernel.analyzer.function_names import function_called
from hive_kernel.analyzer.grouping import Grouping, aggregates_in
from hive_kernel.analyzer.rows import Rows
from hive_kernel.analyzer.scope import Relation, Scope, Visible
from hive_kernel.analyzer.windowing import add_windows
from hive_kernel.analyzer.windows import NamedWindows
from hive_kernel.errors import HiveError
from hive_kernel.functions.binding import BoundTable
from hive_kernel.operators.calls import bind
from hive_kernel.operators.expressions import ColumnRef, Expression, substitute, walk
from hive_kernel.operators.nodes import UDTF, LateralView, Select, columns_for, internal_name, numbered
from hive_kernel.syntax import nodes as syntax


def table_function_of(context: Context, query: syntax.Query) -> syntax.Call | None:
    """The one that makes the whole select list, if there is one."""
    node = query.items[0].value
    if not (isinstance(node, syntax.Call) and (function := function_called(context, node))):
        return None
    if function.kind != "table" or query.distinct:
        return None
    if len(query.items) > 1:
        message = f"{node.name} makes rows, so it must stand alone in the select list. For more, use LATERAL VIEW."
        raise HiveError(message, query.items[1].span)
    is_clustered = query.distribute_by and query.sort_by and query.sort_by[0].value is query.distribute_by[0]
    for is_present, clause, code in (
        (query.group_by, "GROUP BY", 10077),
        (query.having or query.qualify, "HAVING or QUALIFY", None),
        (is_clustered, "CLUSTER BY", 10079),
        (query.distribute_by, "DISTRIBUTE BY", 10080),
        (query.sort_by, "SORT BY", 10078),
        (query.source and query.source.lateral_views, "LATERAL VIEW", 10082),
    ):
        if is_present:
            raise HiveError(f"{node.name} in the select list cannot go with {clause}. Use a subquery.", node.span, code)
    return node


def selected(context: Context, source: Relation, node: syntax.Call, query: syntax.Query) -> Relation:
    aliases, windows, rows = query.items[0].aliases, NamedWindows(query), Rows(source.operator)
    bound, arguments = bind_table_function(
        Binder(context, source.scope, allows_aggregates=True, windows=windows), node, aliases
    )
    windows.check_used(context)
    if aggregates := aggregates_in(arguments):
        grouping = Grouping(source, [], aggregates)
        rows.extend(grouping.operator, grouping.on_groups)
    add_windows(rows, arguments)
    operator = UDTF(
        (Select((rows.operator,), numbered(map(rows.local, arguments))),), node.name, bound, spans=(node.span,)
    )
    named = zip(aliases or bound.names, operator.columns, strict=True)
    return Relation(operator, Scope(Visible(None, name, column) for name, column in named))


def lateral_view(context: Context, source: Relation, view: syntax.LateralView) -> Relation:
    bound, arguments = bind_table_function(Binder(context, source.scope), view.function, view.columns)
    passed = numbered(source.operator.columns)
    made = tuple(ColumnRef(type_, internal_name(at)) for at, type_ in enumerate(bound.types, len(passed)))
    operator = LateralView(
        (source.operator,), view.function.name, bound, tuple(arguments), passed, made, view.is_outer, spans=(view.span,)
    )
    renamed = {old.name: new for old, new in zip(source.operator.columns, columns_for(passed), strict=True)}
    columns = [replace(column, value=substitute(column.value, renamed)) for column in source.scope.columns]
    columns += [Visible(view.alias, *pair) for pair in zip(view.columns or bound.names, made, strict=True)]
    return Relation(operator, Scope({(c.qualifier, c.name): c for c in columns}.values()))  # the last of a name


def warn_of_subqueries(context: Context, source: Relation, clause: syntax.From, condition: Expression) -> None:
    views = {view.alias for view in clause.lateral_views}
    made = {column.value for column in source.scope.columns if column.qualifier in views}
    if any(part in made for subquery in subqueries_in([condition]) for part in walk(subquery)):
        context.warn("Hive 2.3 cannot tie a subquery to a column of a LATERAL VIEW. Put the view in a subquery too.")


def bind_table_function(
    binder: Binder, node: syntax.Call, aliases: Sequence[str]
) -> tuple[BoundTable, list[Expression]]:
    function = binder.function(node)
    if function.kind != "table":
        raise HiveError(f"LATERAL VIEW needs a function that makes rows, and {node.name} makes none.", node.span)
    if node.over or node.distinct:
        raise HiveError(f"{node.name} takes neither DISTINCT nor OVER.", node.span)
    arguments = binder.arguments(node.arguments)
    bound = bind(function, node.name, arguments, node.span)
    assert isinstance(bound, BoundTable)
    if aliases and len(aliases) != len(bound.names):
        message = f"{node.name} makes {len(bound.names)} columns here, so it needs as many aliases."
        raise HiveError(message, node.span, 10083)
    return bound, arguments
