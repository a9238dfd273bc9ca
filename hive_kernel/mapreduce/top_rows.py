"""The shuffles to which mappers need send only their first rows, because a LIMIT or a filter on a rank follows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from hive_kernel.mapreduce.shuffles import GroupByPhase
from hive_kernel.mapreduce.tracing_back import traced_all
from hive_kernel.operators.calls import conjuncts
from hive_kernel.operators.expressions import ColumnRef, Constant, Expression, Window, is_call
from hive_kernel.operators.nodes import PTF, Filter, Limit, Operator, ReduceSink, Select
from hive_kernel.operators.walking import Sinks, consumers, inputs_first, rebuild
from hive_kernel.settings import Settings
from hive_kernel.types.model import INT

Readers = Mapping[Operator, list[Operator]]
_RANKS = ("rank", "dense_rank")


def mark_top_rows(sinks: Sinks, settings: Settings) -> Sinks:
    if settings.number("hive.limit.pushdown.memory.usage") <= 0:
        return sinks
    readers, marked = consumers(sinks), dict[Operator, ReduceSink]()
    for sink in reversed(inputs_first(sinks)):
        if isinstance(sink, ReduceSink) and (found := _marked(sink, readers, marked)):
            marked[sink] = found
    return rebuild(sinks, lambda node, old: replace(marked[old], inputs=node.inputs) if old in marked else node)


def _marked(sink: ReduceSink, readers: Readers, marked: Mapping[Operator, ReduceSink]) -> ReduceSink | None:
    chain: list[Operator] = [sink]
    while len(readers[chain[0]]) == 1 and _keeps_first_rows(following := readers[chain[0]][0]):
        chain.insert(0, following)
    if len(readers[chain[0]]) != 1:
        return None
    end = readers[chain[0]][0]
    if isinstance(end, PTF):
        limit = _rank_limit(end, readers) if len(chain) == 2 else None
        return replace(sink, top=limit) if limit else None
    if not (isinstance(end, Limit) or end in marked) or _groupings_after(sink, readers) > 1:
        return None
    if isinstance(end, Limit):
        return replace(sink, top=end.offset + end.count)
    # The next shuffle keeps only its first rows. If it sorts by our keys, those are our first too.
    later, own = marked[end], [key.value for key in sink.keys]
    keys = traced_all([key.value for key in later.keys], chain)
    is_prefix = keys is not None and keys == own[: len(keys)] and bool(keys) == bool(own)
    follows_grouping = len(chain) == 2 and isinstance(chain[0], GroupByPhase) and len(chain[0].keys) == len(own) > 0
    if not (is_prefix or (follows_grouping and traced_all([k.value for k in later.keys[: len(own)]], chain) == own)):
        return None
    turned = [key._replace(value=value) for key, value in zip(later.keys, own, strict=False)]
    return replace(sink, keys=(*turned, *sink.keys[len(turned) :]), top=later.top)


def _keeps_first_rows(node: Operator) -> bool:
    return isinstance(node, Select) or (isinstance(node, GroupByPhase) and node.mode in ("complete", "mergepartial"))


def _groupings_after(node: Operator, readers: Readers) -> int:
    seen, waiting = set[Operator](), [node]
    while waiting:
        waiting += [reader for reader in readers[waiting.pop()] if reader not in seen]
        seen.update(waiting)
    return sum(isinstance(each, GroupByPhase) for each in seen)


def _rank_limit(ptf: PTF, readers: Readers) -> int | None:
    following = readers[ptf][0]
    if not (isinstance(following, Filter) and all(map(_needs_no_later_rows, ptf.functions.values()))):
        return None
    ranks = [name for name, window in ptf.functions.items() if window.function.name in _RANKS]
    return min(filter(None, (_bound(condition, ranks) for condition in conjuncts(following.predicate))), default=None)


def _needs_no_later_rows(window: Window) -> bool:
    frame = window.frame
    return window.function.name in (*_RANKS, "lead") or not (frame.is_range or frame.end is None or frame.end > 0)


def _bound(condition: Expression, ranks: list[str]) -> int | None:
    if is_call(condition, "<", "<="):
        rank, limit = condition.arguments
        if isinstance(rank, ColumnRef) and rank.name in ranks and isinstance(limit, Constant) and limit.type == INT:
            return None if limit.value is None else int(limit.value) + is_call(condition, "<=")
    return None
