"""Why a join runs in the mappers or in a reducer, with the setting that decided."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.explain.labels import size
from hive_kernel.explain.meaning.wording import listed
from hive_kernel.mapreduce.graph import Job, MapInput, Stage
from hive_kernel.operators.nodes import Join, Operator, TableScan
from hive_kernel.operators.walking import inputs_first, scans_of
from hive_kernel.settings import Settings
from hive_kernel.syntax.nodes import JoinKind

_CONVERTS = "hive.auto.convert.join"
_DECIDES_EARLY = "hive.auto.convert.join.noconditionaltask"
_CERTAIN_SIZE = "hive.auto.convert.join.noconditionaltask.size"
_SMALL_SIZE = "hive.mapjoin.smalltable.filesize"


def join_reason(join: Join, job: Job, conditional: Stage | None, settings: Settings) -> str:
    """`conditional` is the stage of which the job is one choice."""
    if join in job.map_joins:
        hashed = inputs_first(each for at, each in enumerate(join.inputs) if at != job.map_joins[join])
        small = [each for each in job.hashed if each.first in hashed]
        if conditional and any(_reducer(option) is join for option in conditional.options):
            fits = f"{listed(map(_called, small))} within {_limit(_SMALL_SIZE, settings)}"
            return f"A map join that runs only if {conditional.name} finds {fits}."
        if sum(each.size or 0 for each in small) <= settings.number(_CERTAIN_SIZE):
            return f"A map join: {_sizes(small)}, within {_limit(_CERTAIN_SIZE, settings)}."
        return ""
    if not settings.enabled(_CONVERTS):
        return f"A reduce join, because {_CONVERTS}=false."
    if any(step.kind == JoinKind.FULL for step in join.steps):
        return (
            "A reduce join: a full outer join keeps the unmatched rows of both sides, so neither can be a hash table."
        )
    if conditional:
        return f"A reduce join, which runs if {conditional.name} finds no side within {_limit(_SMALL_SIZE, settings)}."
    known = [each for each in job.inputs if each.size is not None]
    sides = "the sides that could be hash tables are"
    if any(step.kind.is_outer or step.kind.hides_right for step in join.steps):
        sides = "the side whose rows are kept cannot be a hash table, and the rest is"
    return f"A reduce join: {_sizes(known)}; {sides} over {_limit(_SMALL_SIZE, settings)}."


def choice_reason(conditional: Stage, settings: Settings) -> str:
    """Why Hive did not choose while it compiled."""
    backup = conditional.options[-1].work
    if not isinstance(backup, Job):
        return ""
    if not settings.enabled(_DECIDES_EARLY):
        return f"Hive does not choose beforehand, because {_DECIDES_EARLY}=false."
    for unknown in (each for each in backup.inputs if each.size is None):
        what = "an earlier stage's output" if unknown.writer else f"{_called(unknown)}, of which no partition is read"
        return f"Hive cannot choose beforehand, because it does not know the size of {what}."
    sizes, limit = _sizes(backup.inputs), _limit(_CERTAIN_SIZE, settings)
    return f"Hive does not choose beforehand: {sizes}, and what it could hold in memory is over {limit}."


def _reducer(stage: Stage) -> Operator | None:
    return stage.job.reducer if stage.job else None


def _called(source: MapInput) -> str:
    tables = listed(scan.table.name for scan in scans_of([source.first]))
    return tables if isinstance(source.first, TableScan) else f"what an earlier stage makes of {tables}"


def _sizes(sources: Sequence[MapInput]) -> str:
    return listed(f"{_called(each)} is {size(each.size or 0)}" for each in sources)


def _limit(setting: str, settings: Settings) -> str:
    return f"{setting}={settings[setting]}"
