"""Remove a Select that passes on exactly what it gets."""

from __future__ import annotations

from hive_kernel.operators.nodes import PTF, Filter, GroupBy, LateralView, Operator, Select, Union
from hive_kernel.operators.walking import Sinks, rebuild
from hive_kernel.settings import Settings


def remove_identities(sinks: Sinks, _: Settings) -> Sinks:
    return rebuild(sinks, lambda node, _: node.input if _is_identity(node) else node)


def _is_identity(node: Operator) -> bool:
    if not (isinstance(node, Select) and node.columns == tuple(node.values.values()) == node.input.columns):
        return False
    source = node.input
    if isinstance(node.origin, LateralView):
        return False  # a branch of its fork
    if isinstance(source.input if isinstance(source, Filter) else source, PTF):
        return False
    if isinstance(source, Union):
        return not source.is_pruned  # Hive leaves it all its columns
    # To Hive, grouping__id differs from a plain column of the same name.
    grouping = source.origin or source
    return not (isinstance(grouping, GroupBy) and grouping.sets and len(source.columns) == len(grouping.columns))
