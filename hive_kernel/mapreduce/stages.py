"""Cutting the DAG into jobs. A job has one shuffle, so the next one begins a new job."""

from __future__ import annotations

from hive_kernel.mapreduce.graph import Fetch, Job, MapInput, Stage, StageGraph, Step, TableWork
from hive_kernel.mapreduce.lateral_views import LateralViewJoin
from hive_kernel.operators.nodes import FileSink, Join, Operator, ReduceSink, Union
from hive_kernel.operators.walking import Sinks, consumers, inputs_first, scans_of
from hive_kernel.settings import Settings
from hive_kernel.storage.locations import SCRATCH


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
        self._stage_of_union: dict[Union, Stage] = {}
        self._absorbed: dict[Stage, Stage] = {}
        self._endings = {
            sink: self.graph.new(TableWork("load", sink.target) if sink.target else Fetch(sink.limit)) for sink in sinks
        }
        for scan in sorted(scans_of(sinks), key=lambda s: s.rank):
            stage = self.graph.new(Job([MapInput(":".join(scan.aliases), scan)]))
            self._follow(scan, stage)

    def _follow(self, node: Operator, stage: Stage) -> None:
        if isinstance(node, FileSink):
            self._finish(node, stage)
        elif isinstance(node, ReduceSink):
            self._shuffle(node, stage)
        else:
            for reader in self._readers[node]:
                if isinstance(reader, Union):
                    self._unite(reader, node, self._current(stage))
                elif not isinstance(reader, LateralViewJoin) or node is reader.input:  # one branch leads on
                    self._follow(reader, self._current(stage))

    def _current(self, stage: Stage) -> Stage:
        while stage in self._absorbed:
            stage = self._absorbed[stage]
        return stage

    def _unite(self, union: Union, source: Operator, stage: Stage) -> None:
        """Only mappers can run a Union, so a reducer's rows go through a file."""
        known = self._stage_of_union.get(union)
        united = self._current(known) if known else stage if _needs_no_shuffle(union) else self.graph.new(Job())
        if not _needs_no_shuffle(source):
            _job(stage).ends_before.add(union)
            self._note_root(stage)
            earlier = sum(each.writer is not None for each in _job(united).inputs)
            _job(united).inputs.append(MapInput(f"file:{SCRATCH}/-mr-{10001 + earlier}", union, source))
            self._wait(stage, united)
        elif united is not stage:
            self._absorb(united, stage)
        if not known:
            self._stage_of_union[union] = united
            self._follow(union, united)

    def _wait(self, earlier: Stage, later: Stage) -> None:
        earlier.then(later)
        if later in self.graph.roots:
            self.graph.roots.remove(later)

    def _absorb(self, known: Stage, stage: Stage) -> None:
        """Give the mappers of `stage` to a job that has been planned already."""
        _job(known).inputs += _job(stage).inputs
        self._absorbed[stage] = known
        self.graph.put_in_place_of(stage, known)

    def _shuffle(self, sink: ReduceSink, stage: Stage) -> None:
        job, reducer = _job(stage), self._readers[sink][0]
        known = self._stage_of_reducer.get(reducer)
        if job.reducer is None and known:
            self._absorb(known, stage)
            return
        following = stage
        if job.reducer is not None:
            following = known or self.graph.new(Job())
            self._wait(stage, following)
            job.ends_before.add(sink)
            _job(following).inputs.append(MapInput(_intermediate_alias(_job(following), reducer), sink, sink.input))
        self._note_root(stage)
        if not known:
            _job(following).reducer = reducer
            self._stage_of_reducer[reducer] = following
            self._follow(reducer, following)

    def _note_root(self, stage: Stage) -> None:
        if not stage.parents and stage not in self.graph.roots:
            self.graph.roots.append(stage)

    def _finish(self, sink: FileSink, stage: Stage) -> None:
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
        if statistics:
            ending.then(statistics)


def _needs_no_shuffle(node: Operator) -> bool:
    return not any(isinstance(each, ReduceSink) for each in inputs_first([node]))


def _intermediate_alias(job: Job, reducer: Operator) -> str:
    alias = ":".join([*(reducer.block if isinstance(reducer, Join) else ()), "$INTNAME"])
    earlier = sum(each.alias.startswith(alias) for each in job.inputs)
    return f"{alias}{earlier or ''}"


def add_table_creation(graph: StageGraph) -> None:
    """The last stage to get its number. The new table exists only once its files are in place."""
    for stage in graph.in_order():
        if isinstance(work := stage.work, TableWork) and work.step == "load" and work.target.kind == "new table":
            creation = graph.new(TableWork("create", work.target))
            for statistics in list(stage.children):
                stage.detach(statistics)
                creation.then(statistics)
            stage.then(creation)
