"""Why the plan has an operator."""

from __future__ import annotations

import re
from typing import cast

from hive_kernel.explain.meaning.wording import listed
from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.meaning.lineage import Lineage
from hive_kernel.mapreduce.meaning.sources import bucket_sample, join_behind
from hive_kernel.mapreduce.shuffles import GroupByPhase
from hive_kernel.operators.calls import conjuncts
from hive_kernel.operators.expressions import column_names
from hive_kernel.operators.nodes import (
    PTF,
    FileSink,
    Filter,
    Forward,
    GroupBy,
    Join,
    Limit,
    Operator,
    ReduceSink,
)
from hive_kernel.settings import Settings

_MOST_SETS = "hive.new.job.grouping.set.cardinality"
_CLAUSE = re.compile(r"(order|sort|distribute|cluster)\s+by\s", re.I)


def operator_reason(node: Operator, lineage: Lineage, compiled: Compiled) -> str:
    match node:
        case Filter():
            return _filter(node, lineage)
        case GroupByPhase():
            return _phase(node, compiled.settings)
        case ReduceSink():
            return _shuffle(node, compiled)
        case Limit(is_final=False):
            return "Each task does so for itself, and a later job cuts their rows down to one set."
        case FileSink(target=target) if target and target.kind != "table":
            return f"They are for the {target.kind} {target.table.name}, where a later stage moves them."
    return ""


def _filter(node: Filter, lineage: Lineage) -> str:
    if bucket_sample(node):
        return "The hash is how TABLESAMPLE picks its bucket."
    added = [each.arguments[0] for each in conjuncts(node.predicate) if join_behind(each, node, lineage)]
    keys = listed(lineage.given(node)[name] for name in column_names(*added))
    return f"Hive adds the test of {keys} itself, because a NULL key matches nothing in the join." if keys else ""


def _phase(phase: GroupByPhase, settings: Settings) -> str:
    whole = cast(GroupBy, phase.origin)
    if whole.is_map_only:
        return "The semi join needs each key only once."
    if whole.is_reduce_only:
        return "It shares its shuffle with other targets, because hive.multigroupby.singlereducer=true."
    if whole.presorted == "whole":
        return "The table is sorted by its keys, so it needs no shuffle, because hive.map.groupby.sorted=true."
    if phase.mode == "hash":
        return "It runs before the shuffle to make that smaller, because hive.map.aggr=true."
    if phase.mode == "mergepartial":
        return "It finishes the hash aggregation that hive.map.aggr=true puts before the shuffle."
    if phase.mode == "complete" and isinstance(phase.input, ReduceSink):
        return "Every row is shuffled, because hive.map.aggr=false."
    if phase.mode == "complete":
        return "An earlier shuffle has grouped its rows already, and hive.optimize.reducededuplication=true uses that."
    if len(whole.sets) > settings.number(_MOST_SETS):
        return f"There are two jobs, because {len(whole.sets):,} grouping sets are more than {_MOST_SETS}."
    if not settings.enabled("hive.groupby.skewindata"):
        return ""
    if phase.mode == "final":
        return "The mode is final because hive.groupby.skewindata=true."
    return "A second job finishes the work, because hive.groupby.skewindata=true spreads it over the reducers."


def shuffle_purpose(sink: ReduceSink, compiled: Compiled) -> str:
    reader = compiled.readers[sink][0]
    after = (reader, *compiled.readers[reader])
    if isinstance(reader, Join):
        return "the join"
    if isinstance(reader, Forward):
        return "the aggregations of several targets"
    if isinstance(reader, GroupByPhase):
        steps = {"final": "the last step of ", "partials": "the first step of ", "partial1": "the first step of "}
        return f"{steps.get(reader.mode, '')}the aggregation"
    if any(isinstance(each, PTF) for each in after):
        return "a window without PARTITION BY" if all(key.is_constant for key in sink.partition_by) else "a window"
    if isinstance(sink.input, Limit) and not sink.input.is_final:
        return "a LIMIT over all the tasks' rows"
    if any(isinstance(each, FileSink) and each.target and each.spans == sink.spans for each in after):
        return "the table's buckets"
    clauses = listed(" ".join(span.text.upper().split()[:2]) for span in sink.spans if _CLAUSE.match(span.text))
    return clauses or "the sorting"


def _shuffle(sink: ReduceSink, compiled: Compiled) -> str:
    alone = ", which has one reducer" * (sink.reducers == 1)
    top = "" if sink.top is None else "; each mapper sends only its first rows, as no more are wanted"
    return f"It is the shuffle for {shuffle_purpose(sink, compiled)}{alone}{top}."
