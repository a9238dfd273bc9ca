"""The rewrites that Hive would make and we do not, so that EXPLAIN can say where its plan is not Hive's."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from hive_kernel.operators.nodes import FileSink, Filter, GroupBy, Join, Operator, TableScan, Union
from hive_kernel.operators.walking import Sinks, inputs_first, scans_of
from hive_kernel.settings import Settings


def _is_a(kind: type[Operator]) -> Callable[[Operator], bool]:
    return lambda node: isinstance(node, kind)


def _sorted_scans(node: Operator) -> list[TableScan]:
    return [scan for scan in scans_of([node]) if scan.table.buckets.order]


def _joins_sorted_tables(node: Operator) -> bool:
    return isinstance(node, Join) and all(map(_sorted_scans, node.inputs))


def _has_dynamic_partitions(node: Operator) -> bool:
    target = node.target if isinstance(node, FileSink) else None
    return target is not None and len(target.static_values) < len(target.table.partition_keys)


# Each setting, the value that turns the rewrite on, and an operator that it could change.
_SETTINGS: tuple[tuple[str, str, Callable[[Operator], bool]], ...] = (
    ("hive.execution.engine", "tez", _is_a(FileSink)),
    ("hive.execution.engine", "spark", _is_a(FileSink)),
    ("hive.cbo.enable", "true", _is_a(FileSink)),
    ("hive.stats.fetch.column.stats", "true", _is_a(FileSink)),
    ("hive.optimize.skewjoin", "true", _is_a(Join)),
    ("hive.optimize.skewjoin.compiletime", "true", _is_a(Join)),
    ("hive.optimize.correlation", "true", _is_a(Join)),
    ("hive.ignore.mapjoin.hint", "false", _is_a(Join)),
    ("hive.auto.convert.sortmerge.join", "true", _joins_sorted_tables),
    ("hive.optimize.sort.dynamic.partition", "true", _has_dynamic_partitions),
    ("hive.optimize.index.filter", "true", _is_a(Filter)),
    ("hive.optimize.union.remove", "true", _is_a(Union)),
    ("hive.fetch.task.aggr", "true", _is_a(GroupBy)),
)


def omissions(sinks: Sinks, settings: Settings) -> Iterator[str]:
    operators = inputs_first(sinks)
    for name, value, applies_to in _SETTINGS:
        if settings.configuration.get(name, "").lower() == value and any(map(applies_to, operators)):
            yield f"This plan ignores {name}={value}, under which Hive's may differ."
    for sink in sinks:
        if sink.target and any(scan.table.buckets == sink.target.table.buckets for scan in _sorted_scans(sink)):
            yield "Between tables with the same sorted buckets, Hive may copy without the shuffle that this plan shows."
        if sink.target and sink.target.if_not_exists:
            yield "If the partition exists, Hive runs none of these stages."
