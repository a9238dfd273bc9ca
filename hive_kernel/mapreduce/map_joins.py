"""Turning a join in the reducer into one in the mappers, where all its inputs but one fit in memory."""

from __future__ import annotations

from collections.abc import Iterable

from hive_kernel.mapreduce.graph import Job, LocalWork, MapInput, Stage, StageGraph
from hive_kernel.mapreduce.lateral_views import LateralViewJoin
from hive_kernel.operators.nodes import Join, Operator
from hive_kernel.settings import Settings
from hive_kernel.syntax.nodes import JoinKind


def convert_joins(graph: StageGraph, settings: Settings) -> None:
    if not settings.enabled("hive.auto.convert.join"):
        return
    for stage in graph.last_first():
        if isinstance(stage.work, Job) and isinstance(stage.work.reducer, Join):
            _convert(graph, stage, stage.work, stage.work.reducer, settings)
    choosers = {option: stage for stage in graph.in_order() for option in stage.options}
    for stage in graph.last_first():
        if isinstance(stage.work, Job) and stage.work.hashed:
            _add_local_work(graph, stage, stage.work, choosers.get(stage))


def _convert(graph: StageGraph, stage: Stage, job: Job, join: Join, settings: Settings) -> None:
    feeding = [_inputs_feeding(job, sink) for sink in join.inputs]
    limit = settings.number("hive.auto.convert.join.noconditionaltask.size")

    def others(at: int) -> list[MapInput]:
        return [each for each in job.inputs if each not in feeding[at]]

    def as_map_join(big: int) -> Stage:
        return graph.new(Job(feeding[big], None, set(job.ends_before), {join: big}, others(big)))

    candidates = _streamable(join)
    certain = [at for at in candidates if _size(others(at)) <= limit]
    if certain and settings.enabled("hive.auto.convert.join.noconditionaltask"):
        converted = as_map_join(max(reversed(certain), key=lambda at: _size(feeding[at])))
        graph.put_in_place_of(stage, converted)
        for child in list(stage.children):
            stage.detach(child)
            converted.then(child)
        _merge_into_next_job(graph, converted, limit)
        return

    # The sizes are known only when the query runs, so Hive plans each choice, and the reduce join as a backup.
    def is_hopeless(at: int) -> bool:
        known_others = sum(each.size or 0 for each in others(at))
        return 0 < _size(feeding[at]) < float("inf") and known_others > settings.number(
            "hive.mapjoin.smalltable.filesize"
        )

    if choices := [as_map_join(at) for at in candidates if not is_hopeless(at)]:
        conditional = graph.new(None)
        conditional.options = [*choices, stage]
        graph.put_in_place_of(stage, conditional)
        for choice in choices:
            choice.backup = stage
            for child in stage.children:
                choice.then(child)


def _size(inputs: Iterable[MapInput]) -> float:
    return sum(float("inf") if each.size is None else each.size for each in inputs)


def _inputs_feeding(job: Job, node: Operator) -> list[MapInput]:
    own = [each for each in job.inputs if each.first is node]
    inputs = node.inputs[:1] if isinstance(node, LateralViewJoin) else node.inputs
    sources = [source for source in inputs if all(each.writer is not source for each in own)]
    reached = {*own, *(each for source in sources for each in _inputs_feeding(job, source))}
    return [each for each in job.inputs if each in reached]


def _streamable(join: Join) -> list[int]:
    """The inputs that may be the big one. An input whose unmatched rows come out cannot be a hash table."""
    candidates, is_open = [0], True
    for step in join.steps:
        if step.kind == JoinKind.FULL:
            return []
        if step.kind == JoinKind.RIGHT:
            candidates, is_open = [step.right], True
        elif step.kind != JoinKind.INNER:
            is_open = False
        elif is_open:
            candidates.append(step.right)
    return candidates


def _merge_into_next_job(graph: StageGraph, stage: Stage, limit: float) -> None:
    """A map join needs no reducer, so it can run in the mappers of the job that reads it."""
    job = stage.work
    assert isinstance(job, Job)
    if len(stage.children) != 1 or len(job.inputs) != 1 or not isinstance(following := stage.children[0].work, Job):
        return
    reading = [each for each in following.inputs if each.writer and job.inputs[0] in _inputs_feeding(job, each.writer)]
    if len(reading) != 1 or _size([*job.hashed, *following.hashed]) > limit:
        return
    following.inputs = [*(each for each in following.inputs if each not in reading), *job.inputs]
    following.hashed += job.hashed
    following.map_joins |= job.map_joins
    child = stage.children[0]
    stage.detach(child)
    graph.put_in_place_of(stage, child)


def _add_local_work(graph: StageGraph, stage: Stage, job: Job, conditional: Stage | None) -> None:
    local = graph.new(LocalWork(job))
    local.backup, stage.backup = stage.backup, None
    if conditional:
        conditional.options = [local if option is stage else option for option in conditional.options]
    graph.put_in_place_of(stage, local)
    local.then(stage)
