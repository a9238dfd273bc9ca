"""Cutting the DAG into jobs. A job has one shuffle, so the next one begins a new job."""

from __future__ import annotations

from hive_kernel.mapreduce.graph import Fetch, Job, MapInput, Stage, StageGraph, Step, TableWork
from hive_kernel.mapreduce.lateral_views import LateralViewJoin
from hive_kernel.operators.nodes import FileSink, Join, Operator, ReduceSink, TableScan, Union
from hive_kernel.operators.walking import Sinks, consumers, inputs_first
from hive_kernel.settings import Settings


def cut_into_stages(sinks: Sinks, settings: Settings) -> StageGraph:
    return _Cutter(sinks, settings).graph


def _job(stage: Stage) -> Job:
    assert isinstance(stage.work, Job)
    return stage.work


class _Cutter:
    """Follows the rows from each scan in turn, as far as a reducer that an earlier scan has reached."""

    def __init__(self, sinks: Sinks, settings: Settings) -> None:
        self.graph = StageGraph()
        self._settings = settings
        self._readers = consumers(sinks)
        self._stage_of_reducer: dict[Operator, Stage] = {}
        self._stage_of_sink: dict[FileSink, Stage] = {}
        self._endings = {
            sink: self.graph.new(TableWork("load", sink.target) if sink.target else Fetch(sink.limit)) for sink in sinks
        }
        for scan in sorted((node for node in inputs_first(sinks) if isinstance(node, TableScan)), key=lambda s: s.rank):
            stage = self.graph.new(Job([MapInput(":".join(scan.aliases), scan)]))
            self._follow(scan, stage)

    def _follow(self, node: Operator, stage: Stage) -> None:
        if isinstance(node, FileSink):
            self._finish(node, stage)
        elif isinstance(node, ReduceSink):
            self._shuffle(node, stage)
        else:
            for reader in self._readers[node]:
                if isinstance(reader, LateralViewJoin) and node is not reader.input:
                    continue  # its other input has led there
                self._follow(reader, self._before_union(reader, stage) if isinstance(reader, Union) else stage)

    def _before_union(self, union: Union, stage: Stage) -> Stage:
        """Only mappers can run a Union, so a reducer's rows go through a file."""
        if _job(stage).reducer is None:
            return stage
        _job(stage).ends_before.add(union)
        self._note_root(stage)
        return stage.then(self.graph.new(Job([MapInput("$INTNAME", union)])))

    def _absorb(self, known: Stage, stage: Stage) -> None:
        """Give the mappers of `stage` to a job that has been planned already."""
        _job(known).inputs += _job(stage).inputs
        self.graph.put_in_place_of(stage, known)

    def _shuffle(self, sink: ReduceSink, stage: Stage) -> None:
        job, reducer = _job(stage), self._readers[sink][0]
        known = self._stage_of_reducer.get(reducer)
        if job.reducer is None and known:
            self._absorb(known, stage)
            return
        following = stage
        if job.reducer is not None:
            following = stage.then(known or self.graph.new(Job()))
            job.ends_before.add(sink)
            _job(following).inputs.append(MapInput(_intermediate_alias(_job(following), reducer), sink))
            if following in self.graph.roots:
                self.graph.roots.remove(following)
        self._note_root(stage)
        if not known:
            _job(following).reducer = reducer
            self._stage_of_reducer[reducer] = following
            self._follow(reducer, following)

    def _note_root(self, stage: Stage) -> None:
        if not stage.parents and stage not in self.graph.roots:
            self.graph.roots.append(stage)

    def _finish(self, sink: FileSink, stage: Stage) -> None:
        if known := self._stage_of_sink.get(sink):  # through another input of a Union
            self._absorb(known, stage)
            return
        self._stage_of_sink[sink] = stage
        self._note_root(stage)
        ending = self._endings[sink]
        if (target := sink.target) is None:
            self.graph.fetch = ending
            return

        def step(name: Step) -> Stage:
            return self.graph.new(TableWork(name, target))

        kind, merges = target.kind, "hive.merge.mapredfiles" if _job(stage).reducer else "hive.merge.mapfiles"
        gathers = kind in ("table", "new table") and self._settings.enabled("hive.stats.autogather")
        statistics = step("statistics") if gathers else None
        if kind == "local directory" or target.table.buckets.count > 0 or not self._settings.enabled(merges):
            stage.then(ending)
        else:  # Mappers may leave many small files. Hive then merges them, moves them, or does some of each.
            merge, move, merge_some, move_the_rest = step("merge"), step("move"), step("merge"), step("move")
            stage.then(self.graph.new(None)).options = [move, merge, merge_some]
            for last in (move, merge, merge_some.then(move_the_rest)):
                last.then(ending)
        ending = ending.then(step("create")) if kind == "new table" else ending
        if statistics:
            ending.then(statistics)


def _intermediate_alias(job: Job, reducer: Operator) -> str:
    alias = ":".join([*(reducer.block if isinstance(reducer, Join) else ()), "$INTNAME"])
    earlier = sum(each.alias.startswith(alias) for each in job.inputs)
    return f"{alias}{earlier or ''}"
