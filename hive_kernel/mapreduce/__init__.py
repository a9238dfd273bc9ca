"""From the operator DAG to the stages in which Hive would run it on MapReduce."""

from __future__ import annotations

from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.mappers import mappers_for
from hive_kernel.operators.nodes import TableScan


def mappers_in(stages: Compiled) -> int:
    """Those that read tables. The small side of a map join has none."""
    scans = {each.first for job in stages.graph.jobs() for each in job.inputs if isinstance(each.first, TableScan)}
    return sum(mappers_for(scan, stages.settings) for scan in scans)
