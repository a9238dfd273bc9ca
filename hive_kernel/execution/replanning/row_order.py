"""Where the order of rows cannot show, although they reach the result."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace

from hive_kernel.immutable import immutable
from hive_kernel.operators.expressions import ColumnRef, SortKey
from hive_kernel.operators.nodes import Columns, Filter, GroupBy, Operator, ReduceSink, Select
from hive_kernel.operators.walking import is_deterministic


@immutable(eq=False)
class AnyOrder(Operator):
    """Its input's rows, which may come as they will."""


def as_one_sort(node: ReduceSink, shared: Container[Operator]) -> ReduceSink:
    """Groups come in the order of their keys. Under an ORDER BY, those keys need only break its ties."""
    groups = _with_group_keys(node.input, shared) if node.keys and is_deterministic(node) else None
    if groups is None:
        return node
    rows, keys = groups
    sorted_by = {key.value for key in node.keys}
    ties = [SortKey(key) for key in keys if key not in sorted_by]
    return replace(node, inputs=(AnyOrder((rows,)),), keys=(*node.keys, *ties))


def _with_group_keys(node: Operator, shared: Container[Operator]) -> tuple[Operator, Columns] | None:
    """The operator, which now passes on the keys of the groups that its rows are, and the columns that hold them."""
    if node in shared:
        return None
    if isinstance(node, GroupBy):
        return None if node.is_map_only else (node, node.columns[: len(node.keys)])
    if not isinstance(node, Select | Filter) or not (groups := _with_group_keys(node.input, shared)):
        return None
    rows, keys = groups
    if isinstance(node, Filter):
        return replace(node, inputs=(rows,), needed=None), keys
    names = {value: name for name, value in node.values.items()}
    passed = {names.get(key, f"tie {key.name}"): key for key in keys}
    select = replace(node, inputs=(rows,), values={**node.values, **passed})
    return select, tuple(ColumnRef(key.type, name) for name, key in passed.items())
