"""A GROUP BY on the columns that a table's files are sorted by meets each group in one piece."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.catalog.model import Buckets
from hive_kernel.operators.expressions import ColumnRef, Constant, substitute
from hive_kernel.operators.nodes import Filter, GroupBy, Operator, Select, TableScan
from hive_kernel.operators.walking import Sinks, rebuild
from hive_kernel.settings import Settings


def use_sorted_files(sinks: Sinks, settings: Settings) -> Sinks:
    def mark(node: Operator, _: Operator) -> Operator:
        if not isinstance(node, GroupBy) or node.is_map_only or node.sets or not (found := _keys_in_table(node)):
            return node
        scan, keys = found
        layouts = {folder.part.buckets for folder in scan.folders}
        if not layouts or any(keys != [name for name, _ in each.order[: len(keys)]] for each in layouts):
            return node
        is_in_one_file = len(scan.folders) == 1 and _buckets_by(layouts.pop(), keys)
        is_plain = not (node.key_filter or any(each.distinct for each in node.aggregates))
        is_whole = is_in_one_file and is_plain and settings.enabled("hive.map.groupby.sorted")
        return replace(node, presorted="whole" if is_whole else "in each file")

    return rebuild(sinks, mark)


def _keys_in_table(grouping: GroupBy) -> tuple[TableScan, list[str]] | None:
    keys = [*grouping.keys, *grouping.distinct_values]
    node = grouping.input
    while isinstance(node, Filter | Select):
        keys = [substitute(key, node.values) for key in keys] if isinstance(node, Select) else keys
        node = node.input
    names = [key.name for key in keys if isinstance(key, ColumnRef)]
    is_plain = all(isinstance(key, ColumnRef | Constant) for key in keys)
    return (node, list(dict.fromkeys(names))) if isinstance(node, TableScan) and names and is_plain else None


def _buckets_by(buckets: Buckets, keys: list[str]) -> bool:
    return bool(buckets.columns) and set(buckets.columns) <= set(keys)
