"""EXPLAIN ANALYZE."""

from __future__ import annotations

import re

from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce.graph import Job, Stage, StageGraph
from hive_kernel.operators.nodes import Operator, ReduceSink


def with_counts(sections: list[Line], subject: Subject) -> list[Line]:
    """Hive shows no counts for a fetch or for local work, nor in or after a conditional stage."""
    context, graph = subject.context, subject.compiled.graph
    jobs = {stage for stage in graph.in_order() if isinstance(stage.work, Job)}
    if not jobs:
        context.warn(
            "Hive counts rows only in jobs, and this query needs none. For counts, SET hive.fetch.task.conversion=none"
            " and hive.compute.query.using.stats=false."
        )
        return sections
    counted = jobs & _unconditional(graph)
    if counted != jobs:
        context.warn(
            "Hive shows no counts in or after a conditional stage. For them all, SET hive.auto.convert.join=false."
        )
    counts = subject.counts
    for stage in (line for section in sections for line in section.children if line.subject in counted):
        for line in stage.walk():
            if isinstance(node := line.subject, Operator) and (statistics := line.find("Statistics")):
                statistics.text = re.sub(r"Num rows: \d+", rf"\g<0>/{counts.rows[node]}", statistics.text)
                line.heaviest_key = counts.heaviest_key(node) if isinstance(node, ReduceSink) else None
    return sections


def _unconditional(graph: StageGraph) -> set[Stage]:
    """The stages that some path from a root reaches without passing through a conditional one."""
    found, pending = set(), list(graph.roots)
    while pending:
        if (stage := pending.pop()) not in found:
            found.add(stage)
            pending += stage.children
    return found
