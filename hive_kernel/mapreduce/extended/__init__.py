"""EXPLAIN EXTENDED: the folders, formats and table properties behind a plan."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce import operator_text as text
from hive_kernel.mapreduce.annotating import java, operator_lines, put, stage_works
from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.extended import files, writing
from hive_kernel.mapreduce.extended.files import Source
from hive_kernel.mapreduce.extended.operators import extend_operator
from hive_kernel.mapreduce.graph import Fetch, Job, LocalWork, MapInput, TableWork
from hive_kernel.operators.nodes import FileSink, Join, Operator, TableScan
from hive_kernel.storage.locations import SCRATCH
from hive_kernel.syntax.nodes import SplitSample

Reading = tuple[str, Source]  # an alias, and a folder that is read under it
_STRIPES = "org.apache.hadoop.hive.ql.io.orc.OrcFileStripeMergeInputFormat"
_AFTER_PATHS = ("Reduce Vectorization", "Reduce Operator Tree")


def extend(sections: Sequence[Line], compiled: Compiled) -> None:
    extender, works = _Extender(compiled), stage_works(sections)
    for stage, line in works:
        extender.extend_stage(stage.work, line)
    for stage, line in works:  # only now are all the files between jobs known
        if isinstance(stage.work, Job):
            extender.add_inputs(stage.work, line)


class _Extender:
    def __init__(self, compiled: Compiled) -> None:
        self._compiled = compiled
        self._outputs: dict[Operator, Source] = {}  # of the operators whose rows a later job reads

    def extend_stage(self, work: object, line: Line) -> None:
        match work:
            case Job():
                self._extend_trees([line.find("Map Operator Tree"), line.find("Reduce Operator Tree")], work)
            case LocalWork(job=job):
                tables, trees = line.children
                scans = {f"{each.alias} ": each.first for each in job.hashed}
                for alias in tables.children:
                    _describe_partitions(alias.children[0], scans[alias.text], with_file_names=True)
                self._extend_trees(trees.children, job)
            case Fetch(scan=scan):
                _describe_partitions(line, scan, with_file_names=False)
                self._extend_trees([line.find("Processor Tree")], None)
            case TableWork():
                self._extend_table_work(work, line)

    def add_inputs(self, job: Job, line: Line) -> None:
        put(line, {"samples": self._samples(job)}, *_AFTER_PATHS)
        _add_paths(line, self._readings(job.inputs), self._readings(job.hashed))
        if job.reducer:
            put(line, {"Needs Tagging": java(isinstance(job.reducer, Join))}, *_AFTER_PATHS)

    def _extend_trees(self, trees: Iterable[Line | None], job: Job | None) -> None:
        for parent, line in [pair for tree in trees for pair in operator_lines(tree)]:
            if line.text != "File Output Operator":
                extend_operator(line, job, self._compiled)
            elif isinstance(line.subject, FileSink):
                writing.extend_sink(line, line.subject, self._compiled)
            elif isinstance(writer := parent.subject, Operator):
                path = f"file:{SCRATCH}/-mr-{10002 + len(self._outputs)}"
                written = files.between_jobs(writer.columns)
                output = self._outputs.setdefault(writer, Source(path, written, written))
                writing.extend_output(line, written, output.path)

    def _extend_table_work(self, work: TableWork, line: Line) -> None:
        folders = writing.staging(work.target, self._compiled)
        if work.step == "statistics":
            put(line, {"Stats Aggregation Key Prefix": f"{folders.ready}/"})
        elif line.text == "Merge File Operator":
            stripes = folders.files._replace(storage=replace(folders.files.storage, input_format=_STRIPES))
            _add_paths(line, [(folders.written, Source(folders.written, stripes, folders.files))])
        elif work.step == "merge":
            for scan, output in list(operator_lines(line.find("Map Operator Tree")))[1:]:
                put(scan, {"GatherStats": "false"})
                writing.extend_output(output, files.written_to(work.target), folders.ready)
            _add_paths(line, [(folders.written, Source(folders.written, folders.files, folders.files))])
        elif work.step != "create":
            writing.extend_move(line, work, self._compiled)

    def _samples(self, job: Job) -> Line | None:
        lines = []
        for each in job.inputs:
            sample = each.first.sample if isinstance(each.first, TableScan) else None
            if isinstance(sample, SplitSample) and sample.unit != "rows":
                attributes = {
                    "percentage": str(float(sample.amount)) if sample.unit == "percent" else None,
                    "seed number": self._compiled.settings["hive.sample.seednumber"],
                    "total length": str(int(sample.amount)) if sample.unit == "bytes" else None,
                }
                lines.append(text.line(f"{each.alias} ", attributes, indent=4))
        return Line("Split Sample:", lines) if lines else None

    def _readings(self, inputs: Iterable[MapInput]) -> list[Reading]:
        found: list[Reading] = []
        for alias, first, writer in inputs:
            if isinstance(first, TableScan):
                found += [(alias, source) for source in files.sources(first)]
            elif writer:  # only a join's inputs have an alias other than their path
                joins = any(isinstance(reader, Join) for reader in self._compiled.readers[first])
                output = self._outputs[writer]
                found.append((alias if joins else output.path, output))
        return found


def _describe_partitions(fetch: Line, scan: Operator | None, *, with_file_names: bool) -> None:
    if isinstance(scan, TableScan) and scan.table.partition_keys and scan.folders:
        partitions = [each.line(with_file_name=with_file_names) for each in files.sources(scan)]
        put(fetch, {"partitions": Line("Partition Description:", partitions, indent=4)}, "Processor Tree")


def _add_paths(job: Line, streamed: Sequence[Reading], hashed: Sequence[Reading] = ()) -> None:
    aliases: dict[str, list[str]] = defaultdict(list)
    for alias, source in streamed:
        aliases[source.path].append(alias)
    sources = {source.path: source for _, source in [*streamed, *hashed]}

    def by_alias(title: str) -> Line:
        return Line(title, [Line(f"{path} [{', '.join(aliases[path])}]") for path in sorted(aliases)])

    is_job = job.text == "Map Reduce"
    partitions = [Line(f"{path} ", [sources[path].line(with_file_name=is_job)]) for path in sorted(sources)]
    maps = [by_alias("Path -> Alias:"), Line("Path -> Partition:", partitions)]
    put(job, {each.text: each for each in maps if each.children}, "input format", *_AFTER_PATHS)
    put(job, {"truncated": by_alias("Truncated Path -> Alias:") if aliases else None}, *_AFTER_PATHS)
