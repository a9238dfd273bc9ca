"""The queries that Hive answers without a job."""

from __future__ import annotations

from hive_kernel.catalog.model import ACCURATE
from hive_kernel.mapreduce.graph import Fetch
from hive_kernel.operators.expressions import Cast, ColumnRef, Constant, Expression
from hive_kernel.operators.nodes import UDTF, FileSink, Filter, GroupBy, LateralView, Limit, Operator, Select, TableScan
from hive_kernel.operators.walking import Sinks, inputs_first
from hive_kernel.settings import Settings


def plan_without_job(sinks: Sinks, settings: Settings) -> Fetch | None:
    sink = sinks[0]
    scan, *steps, _ = inputs_first(sinks)
    assert isinstance(scan, TableScan)
    if sink.target is not None:
        return None
    if sink.limit == 0:
        return Fetch(0)
    if (
        settings.enabled("hive.compute.query.using.stats")
        and settings.enabled("hive.map.aggr")
        and _counts_known_rows(scan, steps)
    ):
        return Fetch(1)
    return Fetch(sink.limit, scan) if _is_fetchable(scan, steps, sink, settings) else None


def _counts_known_rows(scan: TableScan, steps: list[Operator]) -> bool:
    groupings = [step for step in steps if not isinstance(step, Select)]
    if len(groupings) != 1 or not isinstance(grouping := groupings[0], GroupBy) or grouping.keys or scan.needed:
        return False
    are_counts = all(each.function.name in ("count", "sum") and not each.distinct for each in grouping.aggregates)
    after = steps[steps.index(grouping) + 1 :]
    is_plain = all(_is_plain(value) for step in after if isinstance(step, Select) for value in step.values.values())
    parts = [folder.part for folder in scan.folders]
    are_known = all(ACCURATE in part.properties for part in parts)
    return are_counts and is_plain and are_known and bool(parts) and not (scan.sample or scan.table.is_external)


def _is_fetchable(scan: TableScan, steps: list[Operator], sink: FileSink, settings: Settings) -> bool:
    mode = settings["hive.fetch.task.conversion"].lower()
    only_picks = [isinstance(step, Select) and all(map(_is_plain, step.values.values())) for step in steps]
    if mode == "minimal":
        return not scan.sample and all(
            picks or isinstance(step, Limit) for picks, step in zip(only_picks, steps, strict=True)
        )
    if mode == "none" or not all(map(_needs_no_shuffle, steps)):
        return False
    stops_early = sink.limit is not None and not any(isinstance(step, Filter) for step in steps)
    threshold = settings.number("hive.fetch.task.conversion.threshold")
    return stops_early or any(only_picks[:1]) or threshold < 0 or scan.bytes_on_disk <= threshold


def _needs_no_shuffle(step: Operator) -> bool:
    is_grouped_already = isinstance(step, GroupBy) and step.presorted == "whole"
    return is_grouped_already or isinstance(step, Select | Filter | Limit | UDTF | LateralView)


def _is_plain(value: Expression) -> bool:
    if isinstance(value, Cast) and value.type.name in ("binary", "char", "varchar", "date", "decimal"):
        return _is_plain(value.arguments[0])
    return isinstance(value, ColumnRef | Constant)
