"""Why a plan has a stage, or has no job at all."""

from __future__ import annotations

from hive_kernel.explain.labels import size
from hive_kernel.explain.meaning.insight import Insight
from hive_kernel.explain.meaning.wording import listed
from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.graph import Fetch, Job, Stage, TableWork
from hive_kernel.mapreduce.meaning.joins import choice_reason
from hive_kernel.mapreduce.meaning.operators import shuffle_purpose
from hive_kernel.operators.nodes import Join, ReduceSink, TableScan, Union
from hive_kernel.operators.walking import scans_of

_CONVERSION = "hive.fetch.task.conversion"


def stage_insight(stage: Stage, compiled: Compiled) -> Insight:
    match stage.work:
        case Job() as job:
            return Insight(reason=_job(job, compiled))
        case Fetch() as fetch if not compiled.graph.roots:
            return _without_job(fetch, compiled)
        case TableWork() as work:
            return _table_work(work)._replace(
                spans=tuple(span for sink in compiled.sinks if sink.target is work.target for span in sink.spans)
            )
        case None if any(isinstance(option.work, TableWork) for option in stage.options):
            return Insight(reason=f"It merges the files if they are small, because {_merging(stage)}=true.")
        case None:
            return Insight(reason=choice_reason(stage, compiled.settings))
    return Insight()


def _job(job: Job, compiled: Compiled) -> str:
    earlier = [each.first for each in (*job.inputs, *job.hashed) if not isinstance(each.first, TableScan)]
    if any(isinstance(first, Union) for first in earlier):
        return "It is a further job because only mappers can run a Union, and its rows come from an earlier job."
    if earlier and job.reducer and isinstance(sink := job.reducer.input, ReduceSink):
        purpose = shuffle_purpose(sink, compiled)
        return f"It is a further job because a job has only one shuffle, and {purpose} needs its own."
    if compiled.sinks[0].target or any(isinstance(node, ReduceSink | Join | Union) for node in compiled.readers):
        return ""
    mode, threshold = compiled.settings[_CONVERSION].lower(), compiled.settings.number(f"{_CONVERSION}.threshold")
    if mode != "more":
        return f"The client does not read the table itself, because {_CONVERSION}={mode}."
    read = sum(each.size or 0 for each in job.inputs)
    over = f"{size(read)} is over {_CONVERSION}.threshold={threshold:.0f}"
    return f"The client does not read the table itself, because {over}." if read > threshold >= 0 else ""


def _without_job(fetch: Fetch, compiled: Compiled) -> Insight:
    if fetch.scan:
        mode = compiled.settings[_CONVERSION].lower()
        return Insight(reason=f"No job runs, because nothing needs a shuffle and {_CONVERSION}={mode}.")
    if fetch.limit == 0:
        return Insight(action="Returns no rows.", reason="No job runs, because of LIMIT 0.")
    tables = listed(scan.table.name for scan in scans_of(compiled.sinks))
    return Insight(
        action=f"Answers from the statistics of {tables}, without reading its rows.",
        reason="No job runs, because they are up to date and hive.compute.query.using.stats=true.",
    )


def _table_work(work: TableWork) -> Insight:
    name = work.target.table.full_name if work.target.table.database else work.target.table.name
    match work.step:
        case "statistics":
            action = f"Stores in the catalog how many rows and bytes were written to {name}."
            return Insight(action=action, reason="It runs because hive.stats.autogather=true.")
        case "merge":
            return Insight(action=f"Merges the small files that were written for {name}, in a job of mappers.")
        case "move":
            return Insight(action=f"Moves the files for {name} that need no merging to where the last move finds them.")
    return Insight()


def _merging(conditional: Stage) -> str:
    has_reducer = any(isinstance(parent.work, Job) and parent.work.reducer for parent in conditional.parents)
    return "hive.merge.mapredfiles" if has_reducer else "hive.merge.mapfiles"
