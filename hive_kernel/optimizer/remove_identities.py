"""Remove a Select that passes on exactly what it gets."""

from __future__ import annotations

from hive_kernel.operators.nodes import Operator, Select
from hive_kernel.operators.walking import Sinks, rebuild
from hive_kernel.settings import Settings


def remove_identities(sinks: Sinks, _: Settings) -> Sinks:
    return rebuild(sinks, lambda node, _: node.input if _is_identity(node) else node)


def _is_identity(node: Operator) -> bool:
    return isinstance(node, Select) and node.columns == tuple(node.values.values()) == node.input.columns
