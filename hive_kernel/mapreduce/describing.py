"""The stages' lines in EXPLAIN."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from hive_kernel.errors import HiveError
from hive_kernel.explain.tree import DEPENDENCIES, STAGE_PLANS, Line
from hive_kernel.immutable import immutable
from hive_kernel.mapreduce import operator_text as text
from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.graph import Fetch, Job, LocalWork, MapInput, Stage, TableWork
from hive_kernel.mapreduce.nested_columns import pruned_paths
from hive_kernel.mapreduce.table_work import table_work
from hive_kernel.mapreduce.vectorization import is_vectorized
from hive_kernel.operators.nodes import FileSink, Join, Operator, ReduceSink, TableScan

_MOST_OPERATORS = 100_000


def describe(compiled: Compiled) -> list[Line]:
    """The line of each stage and each operator has that as its subject."""
    graph = compiled.graph
    stages = graph.in_order()
    dependencies = [_dependencies(stage, stage.parents, stage in graph.roots) for stage in stages]
    if graph.fetch:
        dependencies.append(
            _dependencies(graph.fetch, [stage for stage in stages if not (stage.children or stage.options)], True)
        )
        stages.append(graph.fetch)
    printer = _Printer(compiled)
    if sum(map(printer.size_of, stages)) > _MOST_OPERATORS:
        raise HiveError(
            f"This plan would list over {_MOST_OPERATORS:,} operators. Hive's layout repeats all that follows a"
            " UNION ALL or a LATERAL VIEW under each of its branches."
        )
    plans = [Line(f"Stage: {stage.name}", [printer.work(stage)], subject=stage) for stage in stages]
    return [Line(DEPENDENCIES, dependencies), Line(STAGE_PLANS, plans)]


def _dependencies(stage: Stage, parents: list[Stage], is_root: bool) -> Line:
    def names(stages: list[Stage]) -> str:
        return ", ".join(each.name for each in stages)

    waits = f" depends on stages: {names(parents)}" if parents else " is a root stage" if is_root else ""
    backup = f" has a backup stage: {stage.backup.name}" if stage.backup else ""
    options = f" , consists of {names(stage.options)}" if stage.options else ""
    return Line(stage.name + waits + backup + options)


@immutable
class _Printer:
    compiled: Compiled

    def size_of(self, stage: Stage) -> int:
        """How many operators it lists."""
        job = stage.job

        @cache
        def size(node: Operator) -> int:
            _, readers = self._printed_as(node, job)
            return 1 + sum(1 if job and reader in job.ends_before else size(reader) for reader in readers)

        match stage.work:
            case Job(inputs=inputs, reducer=reducer):
                return sum(size(each.first) for each in inputs) + (size(reducer) if reducer else 0)
            case LocalWork(job=Job(hashed=hashed)):
                return sum(size(each.first) for each in hashed)
            case Fetch(scan=TableScan() as scan):
                return size(scan)
        return 0

    def work(self, stage: Stage) -> Line:
        match stage.work:
            case Job() as job:
                return self._job(job)
            case LocalWork(job=job):
                hashed = sorted(job.hashed, key=lambda each: each.alias)
                fetches = [Line(f"{each.alias} ", [text.line("Fetch Operator", {"limit": "-1"})]) for each in hashed]
                trees = [Line(f"{each.alias} ", [self._input(each, job)]) for each in hashed]
                return Line(
                    "Map Reduce Local Work",
                    [Line("Alias -> Map Local Tables:", fetches), Line("Alias -> Map Local Operator Tree:", trees)],
                )
            case Fetch(limit=limit, scan=scan):
                tree = Line("Processor Tree:", [self._tree(scan, None) if scan else Line("ListSink")])
                return text.line("Fetch Operator", {"limit": str(-1 if limit is None else limit), "tree": tree})
            case TableWork() as work:
                return table_work(work, self.compiled.settings)
        return Line("Conditional Operator")

    def _job(self, job: Job) -> Line:
        sides: text.Attributes = {
            "map": Line("Map Operator Tree:", [self._input(each, job) for each in job.inputs], indent=4),
            "Execution mode": "vectorized" if is_vectorized(job, self.compiled) else None,
            "local": Line("Local Work:", [Line("Map Reduce Local Work")]) if job.hashed else None,
            "reduce": Line("Reduce Operator Tree:", [self._tree(job.reducer, job)]) if job.reducer else None,
        }
        return text.line("Map Reduce", sides)

    def _input(self, source: MapInput, job: Job) -> Line:
        tree = self._tree(source.first, job)
        return tree if isinstance(source.first, TableScan) else Line("TableScan", [tree])

    def _printed_as(self, node: Operator, job: Job | None) -> tuple[Operator, list[Operator]]:
        """The operator, and those beneath it. A map join stands in place of the shuffle of its big input."""
        readers = self.compiled.readers
        if not isinstance(node, ReduceSink):
            return node, readers[node]
        join = readers[node][0]
        is_big = job and isinstance(join, Join) and join in job.map_joins and join.inputs[job.map_joins[join]] is node
        return (join, readers[join]) if is_big else (node, [])

    def _tree(self, first: Operator, job: Job | None) -> Line:
        """The operator, and those that read it in the same job."""
        readers, estimates, settings = self.compiled.readers, self.compiled.estimates, self.compiled.settings
        node, beneath = self._printed_as(first, job)
        if isinstance(node, FileSink) and job is None:
            return Line("ListSink", subject=node)
        join = readers[node][0] if isinstance(node, ReduceSink) else None
        if job and isinstance(join, Join) and join in job.map_joins:
            return replace(text.hash_table_sink(join), subject=node)
        if isinstance(node, Join) and node is not first:
            line = text.join_line(node, str(estimates[node]), in_mappers=True)
        else:
            line = text.operator_line(node, str(estimates[node]), settings)
        if isinstance(node, TableScan) and (paths := pruned_paths(node, readers)):
            line.children.insert(1, Line(f"Pruned Column Paths: {', '.join(paths)}"))
        line.subject = node
        for reader in beneath:
            line.children.append(
                text.intermediate_output(settings) if job and reader in job.ends_before else self._tree(reader, job)
            )
        return line
