"""Whether Hive runs a job's mappers on batches of rows, and why not. On MapReduce, reducers never do."""

from __future__ import annotations

from typing import NamedTuple

from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.graph import Job
from hive_kernel.mapreduce.vectorization.inputs import Reading, reading
from hive_kernel.mapreduce.vectorization.obstacles import emits_rows, obstacle
from hive_kernel.operators.nodes import Operator, ReduceSink

ENABLED = "hive.vectorized.execution.enabled"


class Verdict(NamedTuple):
    reading: Reading
    obstacle: str | None
    operators: list[Operator]  # those that work on batches; none unless the job is vectorized


def is_vectorized(job: Job, compiled: Compiled) -> bool:
    return compiled.settings.enabled(ENABLED) and bool(verdict(job, compiled).operators)


def verdict(job: Job, compiled: Compiled) -> Verdict:
    found = reading(job, compiled.settings)
    if found.unmet:
        return Verdict(found, None, [])
    operators, reasons = list[Operator](), list[str]()

    def visit(node: Operator) -> None:
        if isinstance(node, ReduceSink) and (join := compiled.readers[node][0]) in job.map_joins:
            node = join
        operators.append(node)
        if reason := obstacle(node, job, compiled.settings):
            reasons.append(reason)
        elif not (isinstance(node, ReduceSink) or emits_rows(node)):
            for reader in compiled.readers[node]:
                if reader not in job.ends_before:
                    visit(reader)

    visit(job.inputs[0].first)
    return Verdict(found, reasons[-1], []) if reasons else Verdict(found, None, operators)
