"""Following a value upstream, through operators that have one input."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from hive_kernel.mapreduce.shuffles import GroupByPhase
from hive_kernel.operators.expressions import Expression, column_names, substitute
from hive_kernel.operators.nodes import Operator, ReduceSink, Select, numbered

Chain = Sequence[Operator]  # each reads the one after it


def traced(value: Expression, chain: Chain) -> Expression | None:
    """A value over the first operator's columns, as one over what the last reads. An aggregate cannot be traced."""
    for node in chain:
        if (sources := _sources(node)) is not None:
            if not sources.keys() >= set(column_names(value)):
                return None
            value = substitute(value, sources)
    return value


def traced_all(values: Sequence[Expression], chain: Chain) -> list[Expression] | None:
    found = [each for value in values if (each := traced(value, chain))]
    return found if len(found) == len(values) else None


def on_top_of(chain: Chain, source: Operator) -> Operator:
    """The chain again, with its last operator reading `source`."""
    for node in reversed(chain):
        source = replace(node, inputs=(source,))
    return source


def _sources(node: Operator) -> Mapping[str, Expression] | None:
    match node:
        case Select():
            return node.values
        case ReduceSink():
            return node.emitted
        case GroupByPhase():
            return numbered(node.keys)
    return None
