"""The select list: its values and their names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.expressions import Binder
from hive_kernel.analyzer.grouping import aggregates_in
from hive_kernel.analyzer.scope import UNKNOWN_COLUMN, Visible
from hive_kernel.analyzer.sorting import takes_positions
from hive_kernel.analyzer.windowing import last_window_names
from hive_kernel.errors import HiveError, unsupported
from hive_kernel.functions.text.java_regex import translate
from hive_kernel.operators.expressions import Cast, ColumnRef, Expression, Window
from hive_kernel.syntax import nodes as syntax
from hive_kernel.types.model import INT


def bind_items(binder: Binder, query: syntax.Query) -> list[Visible]:
    columns: list[Visible] = []
    unnamed: list[int] = []
    for position, item in enumerate(query.items, bool(query.hints)):  # Hive counts the hints as an item
        if isinstance(item.value, syntax.Star):
            columns += binder.expand(item.value)
        elif len(item.aliases) > 1:
            raise HiveError("Only a table function such as explode takes several aliases.", item.span, 10084)
        elif matching := _matching_columns(binder, item):
            binder.context.respell(item.span, *(column.full_name for column in matching))
            columns += matching
        else:
            qualifier, name = _written_name(binder, item)
            unnamed += [len(columns)] * (name is None)
            columns.append(Visible(qualifier, name or f"_c{position}", binder.bind(item.value)))
    values = [column.value for column in columns]
    windows = {} if query.distinct else last_window_names(values)
    keeps_own_names = not (query.distinct or query.group_by or aggregates_in(values) or windows)
    for at in unnamed:
        inherited = _inherited_name(values[at], windows, keeps_own_names)
        if inherited and all(column.name != inherited for column in columns[:at]):
            columns[at] = replace(columns[at], name=inherited)
        elif binder.context.respellings is not None:  # in a view, each * before it will be spelt out
            columns[at] = replace(columns[at], name=f"_c{at + bool(query.hints)}")
    return columns


def written_keys(context: Context, query: syntax.Query) -> list[syntax.Node]:
    """Those of GROUP BY, where a position stands for its item."""
    items = [item.value for item in query.items]
    if not takes_positions(context, "group") or any(isinstance(item, syntax.Star) for item in items):
        return list(query.group_by)
    at = dict(enumerate(items, 1))
    return [at.get(k.value, k) if isinstance(k, syntax.Literal) and k.type == INT else k for k in query.group_by]


def with_aliases_of_having(binder: Binder, query: syntax.Query) -> Binder:
    """Hive names the aggregates and keys for HAVING, and the select list then sees those names too."""
    if not (query.having and binder.allows_aggregates):
        return binder
    keys = [key.member if isinstance(key, syntax.Dot) else key for key in binder.group_keys]
    taken = {key.name for key in keys if isinstance(key, syntax.Name)}
    named = (item for item in query.items if item.aliases and item.aliases[0] not in taken)
    grouped = (item for item in named if item.value in binder.group_keys or binder.is_aggregate(item.value))
    return replace(binder, aliases={**binder.aliases, **{i.aliases[0]: binder.bind(i.value) for i in grouped}})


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


def _inherited_name(value: Expression, windows: dict[Window, str], keeps_own_names: bool) -> str | None:
    """A column of the operator below shows its internal name, even through a cast, unless that is like _col3."""
    column = value.arguments[0] if isinstance(value, Cast) else value
    if isinstance(column, Window):
        return windows.get(column)
    is_own = keeps_own_names and isinstance(column, ColumnRef) and not column.name.startswith("_c")
    return column.name if is_own and isinstance(column, ColumnRef) else None


def _matching_columns(binder: Binder, item: syntax.SelectItem) -> Sequence[Visible]:
    """Where backticks do not quote names, they enclose a regular expression."""
    node, qualifier = item.value, None
    if isinstance(node, syntax.Dot) and isinstance(node.base, syntax.Name):
        qualifier, node = node.base.name, node.member
    is_pattern = isinstance(node, syntax.Name) and not node.name.replace("_", "a").isalnum() and not item.aliases
    if not is_pattern or binder.context.settings["hive.support.quoted.identifiers"].lower() != "none":
        return ()
    pattern = translate(f"(?i){node.span.text[1:-1]}").python
    if pattern is None:
        raise unsupported(f"The regular expression {node.span.text}", node.span)
    columns = [each for each in binder.scope.expand(syntax.Star(node.span, qualifier)) if pattern.fullmatch(each.name)]
    if not columns:
        raise HiveError(f"No column's name matches {node.span.text}.", node.span, UNKNOWN_COLUMN)
    return columns
