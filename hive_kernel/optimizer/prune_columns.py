"""Drop the columns that nothing reads. A pruned Select lists the rest in the order in which its reader asks."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from hive_kernel.operators.expressions import column_names
from hive_kernel.operators.nodes import (
    PTF,
    Filter,
    Forward,
    GroupBy,
    Join,
    LateralView,
    Limit,
    Operator,
    ReduceSink,
    Select,
    TableScan,
    Union,
)
from hive_kernel.operators.walking import Sinks, behind_scripts, inputs_first, rebuild
from hive_kernel.settings import Settings


def prune_columns(sinks: Sinks, settings: Settings) -> Sinks:
    needed: dict[Operator, dict[str, None]] = defaultdict(dict)
    unseen = behind_scripts(sinks)  # Hive's rule starts at the scans, and stops at a script
    for node in reversed(inputs_first(sinks)):
        if node in unseen:
            needed[node] = dict.fromkeys(column.name for column in node.columns)
        for source, names in zip(node.inputs, _read_by(node, needed[node], settings), strict=True):
            needed[source] |= dict.fromkeys(names)
    return rebuild(sinks, lambda node, original: node if original in unseen else _pruned(node, needed[original]))


def _read_by(node: Operator, needed: dict[str, None], settings: Settings) -> list[list[str]]:
    """What the node needs from each input. A shuffle asks in alphabetical order."""
    match node:
        case Select():
            return [column_names(*(value for name, value in node.values.items() if name in needed))]
        case Filter():
            kept = {*needed, *column_names(node.predicate)}
            return [[column.name for column in node.columns if column.name in kept]]
        case Limit() | Forward():
            return [[column.name for column in node.columns if column.name in needed]]
        case GroupBy():
            names = column_names(*node.keys, *(each for each in node.aggregates if each.distinct), *node.aggregates)
            return [names if node.is_map_only or settings.enabled("hive.map.aggr") else sorted(names)]
        case ReduceSink():
            values = [value for name, value in node.values.items() if name in needed]
            return [sorted(column_names(*(key.value for key in node.keys), *node.partition_by, *values))]
        case LateralView():
            return [column_names(*(node.passed[name] for name in needed if name in node.passed), *node.arguments)]
        case PTF():
            kept = {*needed, *column_names(*node.functions.values())}
            return [[column.name for column in node.input.columns if column.name in kept]]
        case Union():
            return [[column.name for column in node.columns if column.name in needed]] * len(node.inputs)
        case Join():
            return [sorted(_pruned_join(node, needed).reads(at)) for at in range(len(node.inputs))]
    return [[column.name for column in source.columns] for source in node.inputs]


def _pruned(node: Operator, needed: dict[str, None]) -> Operator:
    match node:
        case TableScan():
            return replace(node, needed=tuple(column.name for column in node.schema if column.name in needed))
        case Select() if len(needed) < len(node.values):
            pruned = {name: value for name, value in node.values.items() if name not in needed}
            return replace(node, values={name: node.values[name] for name in needed}, pruned=pruned)
        case Filter():
            return _pruned_filter(node, frozenset([*needed, *column_names(node.predicate)]))
        case ReduceSink():
            return replace(node, values={name: value for name, value in node.values.items() if name in needed})
        case LateralView():
            return replace(node, passed={name: node.passed[name] for name in needed if name in node.passed})
        case Union() if len(needed) < len(node.schema):
            return replace(
                node, schema=tuple(column for column in node.schema if column.name in needed), is_pruned=True
            )
        case Join():
            return _pruned_join(node, needed)
    return node


def _pruned_filter(node: Filter, needed: frozenset[str]) -> Filter:
    source = node.input
    if isinstance(source, GroupBy) and len(needed) < len(source.columns):  # a GroupBy cannot drop columns itself
        source = Select((source,), {column.name: column for column in source.columns if column.name in needed})
    return Filter((source,), node.predicate, needed)


def _pruned_join(join: Join, needed: dict[str, None]) -> Join:
    kept = {*needed, *column_names(*(condition for step in join.steps for condition in step.residual))}
    return replace(join, outputs={name: source for name, source in join.outputs.items() if name in kept})
