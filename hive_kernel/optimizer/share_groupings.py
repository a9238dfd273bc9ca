"""The targets of one INSERT that group by the same keys share one shuffle, and aggregate only after it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from hive_kernel.operators.calls import call, flattened
from hive_kernel.operators.expressions import ColumnRef, Expression, SortKey, rewrite, walk
from hive_kernel.operators.nodes import Filter, Forward, GroupBy, Operator, ReduceSink, Select, internal_name
from hive_kernel.operators.walking import Sinks, consumers, rebuild
from hive_kernel.settings import Settings


class _Branch(NamedTuple):
    where: Filter | None
    grouping: GroupBy


def share_groupings(sinks: Sinks, settings: Settings) -> Sinks:
    if len(sinks) < 2 or settings.enabled("hive.groupby.skewindata"):
        return sinks
    readers = consumers(sinks)
    alike: dict[object, list[_Branch]] = defaultdict(list)
    for source in [node for node in readers if len(readers[node]) > 1]:
        for branch in filter(None, (_branch(reader, readers) for reader in readers[source])):
            alike[source, frozenset(branch.grouping.keys), frozenset(branch.grouping.distinct_values)].append(branch)
    group_of = {branch.grouping: (group, branch) for group in alike.values() if group[1:] for branch in group}
    forwards: dict[GroupBy, Forward] = {}

    def share(node: Operator, original: Operator) -> Operator:
        if not (isinstance(original, GroupBy) and original in group_of):
            return node
        group, branch = group_of[original]
        if group[0].grouping not in forwards:
            rows = node.input.input
            forwards[group[0].grouping] = _shuffled(rows.input if branch.where else rows, group)
        return _after(forwards[group[0].grouping], branch)

    return rebuild(sinks, share)


def _branch(first: Operator, readers: Mapping[Operator, list[Operator]]) -> _Branch | None:
    where = first if isinstance(first, Filter) and first.predicate.is_deterministic else None
    everything = readers[first][0] if where else first
    if not (isinstance(everything, Select) and everything.is_star and everything.columns == everything.input.columns):
        return None
    grouping = readers[everything][0]
    if not isinstance(grouping, GroupBy) or grouping.sets:
        return None
    is_repeatable = all(each.is_deterministic for each in (*grouping.keys, *grouping.aggregates))
    return _Branch(where, grouping) if is_repeatable else None


def _shuffled(source: Operator, group: Sequence[_Branch]) -> Forward:
    first = group[0].grouping
    keys = list(dict.fromkeys([*first.keys, *first.distinct_values]))
    values: dict[Expression, None] = {}
    for where, grouping in group:
        values |= dict.fromkeys(value for each in grouping.aggregates for value in each.arguments if value not in keys)
        if where:
            masked = rewrite(where.predicate, lambda part: ColumnRef(part.type, "") if part in keys else None)
            values |= dict.fromkeys(part for part in walk(masked) if isinstance(part, ColumnRef) and part.name)
    conditions = list(dict.fromkeys(where.predicate for where, _ in group if where))
    if all(where for where, _ in group):
        source = Filter((source,), call("or", *flattened("or", conditions[::-1])) if conditions[1:] else conditions[0])
    everything = Select.star(source)
    sent = {f"VALUE.{internal_name(at)}": value for at, value in enumerate(values) if not value.is_constant}
    spans = tuple(span for _, grouping in group for span in grouping.spans)
    sorting, reducers = tuple(map(SortKey, keys)), None if first.keys else 1
    sink = ReduceSink((everything,), sorting, first.keys, sent, "KEY._col", reducers, spans=spans)
    return Forward((sink,), spans=spans)


def _after(forward: Forward, branch: _Branch) -> GroupBy:
    sink = forward.input
    assert isinstance(sink, ReduceSink)
    arrived = {value: ColumnRef(value.type, name) for name, value in sink.emitted.items() if not value.is_constant}
    rows = Filter((forward,), rewrite(branch.where.predicate, arrived.get)) if branch.where else forward
    grouping = branch.grouping
    aggregates = [replace(a, arguments=tuple(arrived.get(v, v) for v in a.arguments)) for a in grouping.aggregates]
    keys = tuple(arrived.get(key, key) for key in grouping.keys)
    return replace(grouping, inputs=(rows,), keys=keys, aggregates=tuple(aggregates), is_reduce_only=True)
