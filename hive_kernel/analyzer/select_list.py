"""The select list: its values and their names."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.analyzer.expressions import Binder
from hive_kernel.analyzer.scope import Visible
from hive_kernel.errors import HiveError
from hive_kernel.functions import FUNCTIONS
from hive_kernel.functions.binding import BoundTable
from hive_kernel.operators.calls import bind
from hive_kernel.operators.expressions import Cast, ColumnRef, Expression
from hive_kernel.syntax import nodes as syntax


def bind_items(binder: Binder, items: Sequence[syntax.SelectItem], *, is_grouped: bool) -> list[Visible]:
    columns: list[Visible] = []
    for position, item in enumerate(items):
        if isinstance(item.value, syntax.Star):
            columns += binder.scope.expand(item.value)
        elif len(item.aliases) > 1:
            raise HiveError("Only a table function such as explode takes several aliases.", item.span, 10084)
        else:
            value = binder.bind(item.value)
            qualifier, name = _written_name(binder, item)
            if not name and not is_grouped:
                name = _inherited_name(value, columns)
            columns.append(Visible(qualifier, name or f"_c{position}", value))
    return columns


def _written_name(binder: Binder, item: syntax.SelectItem) -> tuple[str | None, str | None]:
    match item.value:
        case _ if item.aliases:
            return None, item.aliases[0]
        case syntax.Name(name=name):
            return None, name
        case syntax.Dot(base=syntax.Name(name=qualifier), member=member) if qualifier in binder.scope.qualifiers:
            return qualifier, member.name
        case syntax.Dot(member=member):
            return None, member.name
    return None, None


def _inherited_name(value: Expression, earlier: Sequence[Visible]) -> str | None:
    """A cast of a table's own column keeps the column's name, if that is still free."""
    column = value.arguments[0] if isinstance(value, Cast) else value
    if not isinstance(column, ColumnRef) or column.name.startswith("_c"):
        return None
    return None if any(each.name == column.name for each in earlier) else column.name


def table_function_of(items: Sequence[syntax.SelectItem]) -> syntax.Call | None:
    first = items[0].value
    if not (isinstance(first, syntax.Call) and first.name in FUNCTIONS and FUNCTIONS[first.name].kind == "table"):
        return None
    if len(items) > 1:
        raise HiveError(f"{first.name} makes rows, so it must stand alone in the select list.", items[1].span)
    return first


def bind_table_function(
    binder: Binder, node: syntax.Call, aliases: Sequence[str]
) -> tuple[BoundTable, list[Expression], list[Visible]]:
    """The function, its arguments, and the columns that it makes."""
    arguments = binder.arguments(node.arguments)
    bound = bind(node.name, arguments, node.span)
    assert isinstance(bound, BoundTable)
    if aliases and len(aliases) != len(bound.names):
        raise HiveError(
            f"{node.name} makes {len(bound.names)} columns here, so it needs as many aliases.", node.span, 10083
        )
    columns = zip(aliases or bound.names, bound.types, bound.names, strict=True)
    return bound, arguments, [Visible(None, alias, ColumnRef(hive_type, name)) for alias, hive_type, name in columns]
