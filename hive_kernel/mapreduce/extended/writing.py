"""What EXTENDED adds to File Output Operators, and to the stages that move their files."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from hive_kernel.catalog.partitions import partition_name
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce.annotating import java, put
from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.extended import files
from hive_kernel.mapreduce.extended.files import Files
from hive_kernel.mapreduce.graph import TableWork
from hive_kernel.operators.nodes import FileSink, Target
from hive_kernel.storage.locations import SCRATCH

_QUERY_FOLDER = f"file:{SCRATCH}/-mr-10000"


class Staging(NamedTuple):
    """The folders in which a target's files wait. Hive's names also hold the time and a random number."""

    written: str  # by the job
    ready: str  # to be moved in, after any merge
    files: Files


def staging(target: Target, compiled: Compiled) -> Staging:
    written = files.written_to(target)
    if target.kind == "local directory":
        return Staging(_QUERY_FOLDER, _QUERY_FOLDER, written)
    folder = f"{files.path_of(target.table)}/{_static_partition(target)}.hive-staging"
    merges = any(stage.work == TableWork("move", target) for stage in compiled.graph.in_order())
    if merges and len(target.static_values) == len(target.table.partition_keys):
        written.properties.pop("partition_columns", None)  # a merge takes one partition for a table
    return Staging(f"{folder}/-ext-{10002 if merges else 10000}", f"{folder}/-ext-10000", written)


def extend_sink(line: Line, sink: FileSink, compiled: Compiled) -> None:
    if (target := sink.target) is None:
        folder = f"{_QUERY_FOLDER}/.hive-staging/-ext-10001"
        extend_output(line, files.for_the_client(sink.columns), folder)
        put(line, {"Stats Publishing Key Prefix": f"{folder}/"}, "table")
        return
    folders = staging(target, compiled)
    gathers = target.kind in ("table", "new table") and compiled.settings.enabled("hive.stats.autogather")
    extend_output(line, folders.files, folders.written, compiled.sinks.index(sink) + 1, gathers=gathers)
    put(line, {"Static Partition Specification": _static_partition(target) or None}, "Statistics")
    put(line, {"Stats Publishing Key Prefix": f"{folders.ready}/"}, "table")


def extend_output(line: Line, written: Files, folder: str, number: int = 0, *, gathers: bool = False) -> None:
    put(line, {"GlobalTableId": str(number), "directory": folder, "NumFilesPerFileSink": "1"}, "Statistics", "table")
    _add_properties(line, written)
    put(line, {"TotalFiles": "1", "GatherStats": java(gathers), "MultiFileSpray": "false"})


def extend_move(line: Line, work: TableWork, compiled: Compiled) -> None:
    folders = staging(work.target, compiled)
    for moved in line.children:
        put(moved, {"source": folders.written if work.step == "move" else folders.ready}, "destination", "table")
        _add_properties(moved, folders.files)


def _add_properties(line: Line, written: Files) -> None:
    if table := line.find("table"):
        put(table, {"properties": written.property_lines()}, "serde")


def _static_partition(target: Target) -> str:
    fixed = replace(target.table, partition_keys=target.table.partition_keys[: len(target.static_values)])
    return f"{partition_name(fixed, target.static_values)}/" if target.static_values else ""
