"""The stages of a statement that has no query."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from hive_kernel.analyzer import sources
from hive_kernel.analyzer.context import Context
from hive_kernel.commands.explaining.outlines import outline_of
from hive_kernel.commands.explaining.outlines.model import Outline
from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.commands.loading import load_target
from hive_kernel.errors import unsupported
from hive_kernel.explain.tree import DEPENDENCIES, STAGE_PLANS, Line
from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.creation import as_written
from hive_kernel.mapreduce.describing import describe
from hive_kernel.mapreduce.graph import Job, MapInput, StageGraph, TableWork
from hive_kernel.operators.nodes import TableScan, Target
from hive_kernel.operators.walking import Sinks
from hive_kernel.storage.formats import format_name
from hive_kernel.syntax.statement_nodes import AnalyzeTable, LoadData

_COUNTED_IN_FOOTERS = ("ORC", "PARQUET")


def definition_sections(subject: Subject) -> list[Line]:
    outline, context = outline_of(subject), subject.context
    match statement := subject.statement:
        case LoadData():
            stages = _loading(context, statement)
        case AnalyzeTable():
            stages = _analysis(context, statement)
        case _:
            return _in_catalog(outline)
    if "EXTENDED" in subject.forms:
        raise unsupported("EXPLAIN EXTENDED of this statement", statement.span)
    return describe(stages)


def _in_catalog(outline: Outline) -> list[Line]:
    dependencies, stages = [], []
    if not outline.is_needless:
        dependencies.append(Line("Stage-0 is a root stage"))
        stages.append(Line("Stage: Stage-0", [outline.task] if outline.task else []))
    if outline.fetches:
        fetch = Line("Fetch Operator", [Line("limit: -1"), Line("Processor Tree:", [Line("ListSink")])])
        dependencies.append(Line("Stage-1 depends on stages: Stage-0"))
        stages.append(Line("Stage: Stage-1", [fetch]))
    return [Line(DEPENDENCIES, dependencies), Line(STAGE_PLANS, stages)]


def _loading(context: Context, statement: LoadData) -> Compiled:
    graph, target = StageGraph(), load_target(context, statement)
    graph.roots.append(move := graph.new(TableWork("load", target)))
    if context.settings.enabled("hive.stats.autogather"):
        move.then(graph.new(TableWork("statistics", target)))
    return Compiled((), graph, context.settings.snapshot())


def _analysis(context: Context, statement: AnalyzeTable) -> Compiled:
    """The scan feeds no operator. Its estimate is of all partitions, whichever are named."""
    graph, table, alias = StageGraph(), context.namespace.table(statement.table), as_written(statement.table).lower()
    scan = cast(TableScan, sources.scan(context, table, alias).operator)
    scan = replace(scan, needed=tuple(key.name for key in table.partition_keys))
    job, counting = graph.new(Job([MapInput(alias, scan)])), graph.new(TableWork("statistics", Target(table)))
    if statement.scan and format_name(table.storage) not in _COUNTED_IN_FOOTERS:
        job.then(counting)
    graph.roots.append(job if job.children else counting)
    return Compiled(cast(Sinks, (scan,)), graph, context.settings.snapshot())
