"""What our planner can tell about its own plan: real names, each operator's SQL, and why it chose as it did."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from hive_kernel.explain.meaning.insight import Insight, Names
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.graph import Stage
from hive_kernel.mapreduce.meaning.joins import join_reason
from hive_kernel.mapreduce.meaning.lineage import Lineage
from hive_kernel.mapreduce.meaning.operators import operator_reason
from hive_kernel.mapreduce.meaning.scans import scan_action, scan_reason
from hive_kernel.mapreduce.meaning.sources import spans_of
from hive_kernel.mapreduce.meaning.stages import stage_insight
from hive_kernel.operators.nodes import Join, Operator, TableScan


class LocalPlanner:
    def __init__(self, compiled: Compiled) -> None:
        self._compiled, self.settings = compiled, compiled.settings

    def of_stage(self, stage: str) -> Insight:
        return stage_insight(self._stages[stage], self._compiled) if stage in self._stages else Insight()

    def of_operator(self, stage: str, line: Line) -> Insight:
        node, lineage = line.subject, self._lineage
        if not isinstance(node, Operator):
            return Insight()
        if line.name == "HashTable Sink Operator":  # it shows the keys of its join
            join = lineage.readers[node][0]
            return Insight(lineage.given(join), {}, spans_of(join, lineage), reason=self._join_reason(stage, join))
        found = Insight(lineage.given(node), lineage.made[node], spans_of(node, lineage))
        if isinstance(node, TableScan):
            return found._replace(action=scan_action(node), reason=scan_reason(node))
        if isinstance(node, Join):
            return found._replace(reason=self._join_reason(stage, node))
        return found._replace(reason=operator_reason(node, lineage, self._compiled))

    def names_made_by(self, node: Operator) -> Names:
        return self._lineage.made[node]

    def _join_reason(self, name: str, join: Operator) -> str:
        job = self._stages[name].job
        if not (job and isinstance(join, Join)):
            return ""
        return join_reason(join, job, self._conditionals.get(id(job)), self.settings)

    @cached_property
    def _lineage(self) -> Lineage:
        return Lineage(self._compiled.sinks)

    @cached_property
    def _stages(self) -> Mapping[str, Stage]:
        graph = self._compiled.graph
        return {stage.name: stage for stage in (*graph.in_order(), graph.fetch) if stage}

    @cached_property
    def _conditionals(self) -> Mapping[int, Stage]:
        """By the identity of each job that one of them may choose."""
        return {id(option.job): stage for stage in self._stages.values() for option in stage.options if option.job}
