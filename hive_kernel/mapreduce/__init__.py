"""From the operator DAG to the stages in which Hive would run it on MapReduce."""

from __future__ import annotations

from hive_kernel.explain.plan import Plan
from hive_kernel.mapreduce.describing import describe
from hive_kernel.mapreduce.estimates import estimate
from hive_kernel.mapreduce.fetching import plan_without_job
from hive_kernel.mapreduce.graph import Job, StageGraph
from hive_kernel.mapreduce.map_joins import convert_joins
from hive_kernel.mapreduce.shuffles import add_shuffles
from hive_kernel.mapreduce.stages import cut_into_stages
from hive_kernel.operators.nodes import TableScan
from hive_kernel.operators.walking import Sinks
from hive_kernel.settings import Settings
from hive_kernel.storage.splits import job_splits


def plan_of(sinks: Sinks, settings: Settings) -> Plan:
    graph, sinks = _stages(sinks, settings)
    return Plan(describe(graph, sinks, estimate(sinks), settings))


def mappers_of(sinks: Sinks, settings: Settings) -> int:
    """Those that read tables. The small side of a map join has none."""
    jobs = [stage.work for stage in _stages(sinks, settings)[0].in_order() if isinstance(stage.work, Job)]
    scans = {each.first for job in jobs for each in job.inputs if isinstance(each.first, TableScan)}
    return sum(len(job_splits(scan.folders, scan.sample, settings)) or 1 for scan in scans)


def _stages(sinks: Sinks, settings: Settings) -> tuple[StageGraph, Sinks]:
    graph = plan_without_job(sinks, settings)
    sinks = add_shuffles(sinks, settings)
    if graph is None:
        graph = cut_into_stages(sinks, settings)
        convert_joins(graph, settings)
    return graph, sinks
