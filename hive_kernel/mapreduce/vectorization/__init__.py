"""Whether Hive runs a job's mappers on batches of rows."""

from __future__ import annotations

from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.graph import Job
from hive_kernel.operators.nodes import UDTF, Operator, ReduceSink, TableScan


def is_vectorized(job: Job, compiled: Compiled) -> bool:
    def vectorizes(node: Operator) -> bool:
        if isinstance(node, ReduceSink | UDTF):
            return isinstance(node, ReduceSink)
        read = [column for column in node.columns if column.name in node.needed] if isinstance(node, TableScan) else []
        return all(column.type.is_primitive for column in read) and all(map(vectorizes, compiled.readers[node]))

    is_on = compiled.settings.enabled("hive.vectorized.execution.enabled")
    return is_on and all(vectorizes(each.first) for each in job.inputs)
