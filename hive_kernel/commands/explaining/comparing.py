"""EXPLAIN COMPARE."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.catalog.names import Namespace
from hive_kernel.commands.explaining.plans import planned
from hive_kernel.commands.explaining.same_rows import compare_rows
from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.commands.explaining.what_if import require_read, supposed, supposing
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError
from hive_kernel.explain.comparison import Comparison
from hive_kernel.explain.measures import Run
from hive_kernel.mapreduce import mappers_in
from hive_kernel.operators.nodes import ReduceSink
from hive_kernel.results import Result, explain_result
from hive_kernel.syntax.statement_nodes import Compare, Explain


def compare(state: State, namespace: Namespace, explain: Explain, both: Compare) -> Result:
    subjects, plans, runs, titles = [], [], [], []
    for side in (both.left, both.right):
        suppositions = explain.suppositions + side.suppositions
        alone = replace(side, forms=explain.forms, suppositions=suppositions)
        with supposing(state.context(namespace), alone) as subject:
            if not subject.sinks:
                raise HiveError("COMPARE takes statements that read rows.", side.statement.span)
            require_read(side.suppositions, subject)
            subjects.append(subject)
            plans.append(planned(subject))
            supposes = f" (what if {supposed(suppositions, subject)})" if suppositions else ""
            titles.append(side.statement.span.on_one_line + supposes)
            runs.append(_run(subject))
    require_read(explain.suppositions, *subjects)
    comparison = Comparison(plans[0], plans[1], runs, compare_rows(*subjects), titles)
    result = explain_result(comparison.to_lines())
    result.comparison = comparison
    return result


def _run(subject: Subject) -> Run:
    compiled, counts = subject.compiled, subject.counts
    reducers = {job.reducer for job in compiled.graph.jobs()}
    sinks = [node for node in counts.rows if isinstance(node, ReduceSink) and compiled.readers[node][0] in reducers]
    rows = sum(counts.flows[sink.input].rows.height for sink in subject.sinks)
    return Run(mappers_in(compiled), sum(counts.rows[sink] for sink in sinks), rows)
