"""One shuffle in place of two, where the first can already deliver the rows as the second would."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace

from hive_kernel.mapreduce.shuffles import GroupByPhase
from hive_kernel.mapreduce.tracing_back import Chain, on_top_of, traced_all
from hive_kernel.operators.expressions import ColumnRef, Constant, Expression, SortKey
from hive_kernel.operators.nodes import Filter, GroupBy, Join, Operator, ReduceSink, Select
from hive_kernel.operators.walking import Sinks, consumers, rebuild
from hive_kernel.settings import Settings


def merge_shuffles(sinks: Sinks, settings: Settings) -> Sinks:
    readers, shared = consumers(sinks), set[Operator]()

    def merge(node: Operator, original: Operator) -> Operator:
        if len(node.inputs) == 1 and isinstance(sink := node.input, ReduceSink):
            if isinstance(node, Select):
                node = _before_select(node, sink, shared, settings) or node
            elif isinstance(node, GroupByPhase) and not settings.enabled("hive.groupby.skewindata"):
                node = _before_grouping(node, sink, shared, settings) or node
        if len(readers[original]) > 1:
            shared.add(node)
        return node

    return rebuild(sinks, merge)


def _chain_to_shuffle(start: Operator, shared: Set[Operator]) -> list[Operator]:
    """From an operator back to the nearest ReduceSink or Join, if nothing between them spoils the order."""
    chain = [start]
    while chain[-1] not in shared and isinstance(chain[-1], Select | Filter | GroupByPhase):
        chain.append(chain[-1].input)
    return chain if isinstance(chain[-1], ReduceSink | Join) and chain[-1] not in shared else []


def _before_select(select: Select, sink: ReduceSink, shared: Set[Operator], settings: Settings) -> Operator | None:
    if not (chain := _chain_to_shuffle(sink.input, shared)):
        return None
    if overriding := _in_place_of_earlier(sink, chain):
        return replace(select, inputs=(overriding,))
    if not (merged := _merged(sink, chain, settings)):
        return None
    passing = Select((on_top_of(chain[:-1], merged),), sink.emitted, origin=sink.origin, spans=sink.spans)
    return replace(select, inputs=(passing,))


def _in_place_of_earlier(sink: ReduceSink, chain: Chain) -> ReduceSink | None:
    """A sort that is only sorted again is not needed at all."""
    earlier = chain[-1]
    if not (
        isinstance(earlier, ReduceSink)
        and sink.keys
        and earlier.keys
        and all(isinstance(node, Select) for node in chain[:-1])
    ):
        return None
    keys, partition_by, values = (
        traced_all(each, chain) or []
        for each in ([key.value for key in sink.keys], sink.partition_by, [*sink.values.values()])
    )
    return replace(
        sink,
        inputs=earlier.inputs,
        keys=tuple(key._replace(value=value) for key, value in zip(sink.keys, keys, strict=True)),
        partition_by=tuple(partition_by),
        values=dict(zip(sink.values, values, strict=True)),
    )


def _before_grouping(
    phase: GroupByPhase, sink: ReduceSink, shared: Set[Operator], settings: Settings
) -> Operator | None:
    """Rows that arrive grouped need neither the mappers' phase nor the shuffle."""
    whole = phase.origin
    if (
        not isinstance(whole, GroupBy)
        or whole.sets
        or whole.key_filter
        or sum(each.distinct for each in whole.aggregates) > 1
    ):
        return None
    mapped = [sink.input] if phase.mode == "mergepartial" else []
    chain = _chain_to_shuffle((mapped[0] if mapped else sink).input, shared)
    if not (chain and (merged := _merged(sink, [*mapped, *chain], settings))):
        return None
    rows = on_top_of(chain[:-1], merged)
    return replace(phase, inputs=(rows,), mode="complete", keys=whole.keys, aggregates=whole.aggregates)


def _merged(sink: ReduceSink, chain: Chain, settings: Settings) -> Operator | None:
    """The chain's shuffle, changed to do the work of the later one too."""
    earlier, fewest = chain[-1], settings.number("hive.optimize.reducededuplication.min.reducer")
    if isinstance(earlier, Join):
        may_move = settings.enabled("hive.auto.convert.join") or settings.enabled(
            "hive.auto.convert.join.noconditionaltask"
        )
        return earlier if not may_move and _sorts_for(earlier, sink, chain) else None
    assert isinstance(earlier, ReduceSink)
    if sink.reducers and (sink.reducers != earlier.reducers if earlier.reducers else sink.reducers < fewest):
        return None
    keys = _agreeing([key.value for key in sink.keys], [key.value for key in earlier.keys], chain)
    partition_by = _agreeing(sink.partition_by, earlier.partition_by, chain)
    if keys is None or partition_by is None:
        return None
    sorting = (
        *(SortKey(value, *key[1:]) for key, value in zip(sink.keys, keys, strict=True)),
        *earlier.keys[len(keys) :],
    )
    is_coarser = partition_by and (not earlier.partition_by or len(partition_by) < len(earlier.partition_by))
    return replace(
        earlier,
        keys=sorting,
        partition_by=tuple(partition_by) if is_coarser else earlier.partition_by,
        reducers=earlier.reducers or sink.reducers,
        spans=(*earlier.spans, *sink.spans),
    )


def _sorts_for(join: Join, sink: ReduceSink, chain: Chain) -> bool:
    """Hive relies only on a single key of the first input, in ascending order."""
    keys = [key.value for key in sink.keys if not key.descending and key.nulls_first]
    if len(sink.keys) != 1 or list(sink.partition_by) != keys or any(step.kind.keeps_right for step in join.steps):
        return False
    first: dict[Expression, Expression] = {
        ColumnRef(column.type, name): column for name, (at, column) in join.outputs.items() if at == 0
    }
    return [first.get(key) for key in traced_all(keys, chain) or ()] == list(join.keys[0]) != []


def _agreeing(later: Sequence[Expression], earlier: Sequence[Expression], chain: Chain) -> list[Expression] | None:
    """The later keys as the earlier shuffle sees them, if one list begins with the other."""
    keys = traced_all(later, chain)
    if keys is None or any(isinstance(key, Constant) for key in (*later, *earlier)):
        return None
    return keys if all(a == b for a, b in zip(keys, earlier, strict=False)) else None
