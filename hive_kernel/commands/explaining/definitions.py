"""The stages of a statement that has no query."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from hive_kernel.analyzer import sources
from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import matching_parts
from hive_kernel.commands.explaining.outlines import outline_of
from hive_kernel.commands.explaining.outlines.model import Outline
from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.commands.writing.loading import load_target
from hive_kernel.explain.tree import DEPENDENCIES, STAGE_PLANS, Line
from hive_kernel.mapreduce.annotating import stage_works
from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.creation import as_written
from hive_kernel.mapreduce.describing import describe
from hive_kernel.mapreduce.extended import extend
from hive_kernel.mapreduce.graph import Job, MapInput, StageGraph, TableWork
from hive_kernel.operators.nodes import TableScan, Target
from hive_kernel.operators.walking import Sinks
from hive_kernel.storage.formats import format_name
from hive_kernel.syntax.statement_nodes import AnalyzeTable, LoadData

_COUNTED_IN_FOOTERS = ("ORC", "PARQUET")


def definition_sections(subject: Subject) -> list[Line]:
    outline, context, is_extended = outline_of(subject), subject.context, "EXTENDED" in subject.forms
    match statement := subject.statement:
        case LoadData():
            return _loading(context, statement, outline.inputs[0].name, is_extended)
        case AnalyzeTable():
            return _analysis(context, statement, is_extended)
    return _in_catalog(outline)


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


def _loading(context: Context, statement: LoadData, source: str, is_extended: bool) -> list[Line]:
    """The last stages of an INSERT, with the user's files in place of a job's."""
    graph, target = StageGraph(), load_target(context, statement)
    graph.roots.append(move := graph.new(TableWork("load", target)))
    if context.settings.enabled("hive.stats.autogather"):
        move.then(graph.new(TableWork("statistics", target)))
    sections = describe(stages := Compiled((), graph, context.settings))
    if is_extended:
        extend(sections, stages)
        for stage, work in stage_works(sections):
            for line in work.walk():
                line.text = f"source: {source}" if line.name == "source" else line.text
            work.children = work.children if stage is move else []
    return sections


def _analysis(context: Context, statement: AnalyzeTable, is_extended: bool) -> list[Line]:
    """A scan that feeds no operator. Hive estimates it from all partitions, whichever are named."""
    graph, table, alias = StageGraph(), context.namespace.table(statement.table), as_written(statement.table).lower()
    scan = cast(TableScan, sources.scan(context, table, alias).operator)
    scan = replace(scan, needed=tuple(key.name for key in table.partition_keys))
    job, has_footers = Job([MapInput(alias, scan)]), format_name(table.storage) in _COUNTED_IN_FOOTERS
    scanning, counting = graph.new(job), graph.new(TableWork("statistics", Target(table)))
    if statement.scan and not has_footers:
        scanning.then(counting)
    graph.roots.append(scanning if scanning.children else counting)
    sections = describe(stages := Compiled(cast(Sinks, (scan,)), graph, context.settings))
    if is_extended:
        named = matching_parts(context, table, statement.partition)
        folders = tuple(folder for folder in scan.folders if folder.part in named)
        job.inputs = [MapInput(alias, replace(scan, folders=folders))]
        extend(sections, stages)
        _add_prefixes(sections, f"{table.full_name}/", has_footers)
    return sections


def _add_prefixes(sections: list[Line], prefix: str, has_footers: bool) -> None:
    """Under which the mappers publish their counts. Those of an INSERT name its staging folder."""
    for line in [line for section in sections for line in section.walk()]:
        if line.text == "Stats-Aggr Operator":
            line.children = [] if has_footers else [Line(f"Stats Aggregation Key Prefix: {prefix}")]
        elif line.text == "TableScan":
            line.children[-1:] = [Line(f"Statistics Aggregation Key Prefix: {prefix}"), Line("GatherStats: true")]
