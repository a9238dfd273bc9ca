"""Make one operator of two Selects in a row, or of two Filters."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from hive_kernel.operators.calls import conjunction, conjuncts
from hive_kernel.operators.expressions import ColumnRef, Constant, substitute, walk
from hive_kernel.operators.nodes import Filter, Operator, Select
from hive_kernel.operators.walking import Sinks, consumers, rebuild
from hive_kernel.settings import Settings


def merge_neighbours(sinks: Sinks, _: Settings) -> Sinks:
    readers = consumers(sinks)

    def merge(node: Operator, original: Operator) -> Operator:
        if len(node.inputs) != 1 or len(readers[original.input]) > 1:
            return node
        source = node.input
        if isinstance(node, Select) and isinstance(source, Select) and not _would_compute_twice(node, source):
            values = {name: substitute(value, source.values) for name, value in node.values.items()}
            return replace(node, inputs=source.inputs, values=values, pruned={}, spans=node.spans or source.spans)
        if isinstance(node, Filter) and isinstance(source, Filter):
            both = conjunction(dict.fromkeys([*conjuncts(node.predicate), *conjuncts(source.predicate)]))
            return replace(source, predicate=both) if both.is_deterministic else node
        return node

    return rebuild(sinks, merge)


def _would_compute_twice(select: Select, source: Select) -> bool:
    uses = Counter(part.name for value in select.values.values() for part in walk(value) if isinstance(part, ColumnRef))
    return any(count > 1 and not isinstance(source.values[name], ColumnRef | Constant) for name, count in uses.items())
