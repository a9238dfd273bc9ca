"""The real column or expression behind each internal name."""

from __future__ import annotations

from collections.abc import Mapping

from hive_kernel.explain.meaning.insight import Names
from hive_kernel.explain.meaning.typed import real
from hive_kernel.explain.meaning.wording import clipped, either
from hive_kernel.mapreduce.lateral_views import LateralViewJoin
from hive_kernel.mapreduce.shuffles import GroupByPhase
from hive_kernel.operators.expressions import ColumnRef, Expression
from hive_kernel.operators.nodes import (
    PTF,
    UDTF,
    GroupBy,
    Join,
    LateralView,
    Operator,
    ReduceSink,
    Select,
    TableScan,
    Transform,
    Union,
    internal_name,
)
from hive_kernel.operators.walking import Sinks, consumers, inputs_first
from hive_kernel.syntax.cursor import quoted_if_needed


class Lineage:
    def __init__(self, sinks: Sinks) -> None:
        nodes = inputs_first(sinks)
        self._qualifies = any(isinstance(node, Join | Union) for node in nodes)
        self.readers = consumers(sinks)
        self.made: dict[Operator, Names] = {}
        for node in nodes:
            self.made[node] = self._columns(node)

    def given(self, node: Operator) -> Names:
        """A join's are told apart as Hive prints them, by the number of the input: `1 _col0`."""
        if isinstance(node, GroupByPhase):
            return {**self.made[node.input], **self._distinct_values(node)}
        if not isinstance(node, Join):
            return self.made[node.input] if node.inputs else {}
        return {
            f"{at} {name}": real
            for at, sink in enumerate(node.inputs)
            for name, real in (*self.made[sink.input].items(), *self.made[sink].items())
        }

    def _columns(self, node: Operator) -> Names:
        given = self.made[node.input] if node.inputs else {}
        names = [column.name for column in node.columns]
        match node:
            case TableScan():
                qualifier = f"{quoted_if_needed(node.aliases[-1])}." * self._qualifies
                own = {column.name for column in node.table.all_columns}
                return {name: qualifier + (quoted_if_needed(name) if name in own else name) for name in names}
            case Select():
                return _traced(node.values, given)
            case ReduceSink():
                return _traced(node.emitted, given)
            case PTF():
                return {**_traced(node.functions, given), **given}
            case GroupByPhase():
                return {internal_name(at): each for at, each in enumerate(self._groups(node))}
            case Join():
                return {name: self.made[node.inputs[at].input][c.name] for name, (at, c) in node.outputs.items()}
            case Union():
                return {name: either(self.made[each].get(name, name) for each in node.inputs) for name in names}
            case UDTF():
                made = clipped(f"{node.name}({', '.join(given.values())})")
                return {name: f"{made}.{name}" if names[1:] else made for name in names}
            case Transform():
                return dict(zip(names, map(quoted_if_needed, node.names), strict=True))
            case LateralViewJoin(origin=LateralView() as view):
                passed, generated = _traced(view.passed, given), self.made[node.inputs[1]].values()
                return dict(zip(names, [*passed.values(), *generated], strict=True))
        return {name: given.get(name, name) for name in names}

    def _groups(self, phase: GroupByPhase) -> list[str]:
        given = self.given(phase)
        keys = [real(key, given) for key in phase.keys]
        if isinstance(phase.origin, GroupBy) and phase.origin.sets and len(keys) >= len(phase.origin.keys):
            keys[len(phase.origin.keys) - 1] = "grouping__id"
        return keys + [
            real(each.arguments[0] if phase.merges and not each.distinct else each, given) for each in phase.aggregates
        ]

    def _distinct_values(self, phase: GroupByPhase) -> Names:
        """They arrive under names of their own, such as KEY._col1:0._col0."""
        if not isinstance(phase.origin, GroupBy):
            return {}
        source: Operator = phase
        while source.origin is phase.origin:
            source = source.input
        return {
            arrived.name: real(written, self.made[source])
            for own, original in zip(phase.aggregates, phase.origin.aggregates, strict=False)
            if own.distinct
            for arrived, written in zip(own.arguments, original.arguments, strict=True)
            if isinstance(arrived, ColumnRef)
        }


def _traced(values: Mapping[str, Expression], given: Names) -> Names:
    return {name: real(value, given) for name, value in values.items()}
