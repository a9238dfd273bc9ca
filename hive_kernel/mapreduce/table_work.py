"""The lines of the stages that follow a job that writes."""

from __future__ import annotations

from itertools import zip_longest

from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce import operator_text as text
from hive_kernel.mapreduce.creation import creation
from hive_kernel.mapreduce.graph import TableWork
from hive_kernel.settings import Settings
from hive_kernel.storage.formats import FORMATS
from hive_kernel.storage.locations import cluster_path


def table_work(work: TableWork, settings: Settings) -> Line:
    target, table = work.target, work.target.table
    if work.step == "statistics":
        return Line("Stats-Aggr Operator")
    if work.step == "create" and target.creation:
        return creation(target.creation, table)
    if work.step == "merge" and table.storage.input_format == FORMATS["ORC"].input_format:
        tree = Line("Map Operator Tree:", [Line("ORC File Merge Operator")], indent=4)
        return text.line(
            "Merge File Operator", {"tree": tree, "merge level": "stripe", "input format": table.storage.input_format}
        )
    if work.step == "merge":
        tree = Line("TableScan", [text.file_output(table, None, settings)])
        return Line("Map Reduce", [Line("Map Operator Tree:", [tree], indent=4)])
    if work.step == "move" or target.kind != "table":
        staged = "/.hive-staging/-ext-10000" * (work.step == "move")
        destination = f"file:{cluster_path(table.location)}{staged}" if staged or table.database else table.name
        files = {"hdfs directory": str(target.kind != "local directory").lower(), "destination": destination}
        return Line("Move Operator", [text.line("files:", files, indent=4)])
    keys = zip_longest((key.name for key in table.partition_keys), target.static_values, fillvalue="")
    loading: text.Attributes = {
        "partition": Line("partition:", [Line(" ".join(pair)) for pair in sorted(keys)])
        if table.partition_keys
        else None,
        "replace": str(target.overwrite).lower(),
        "table": text.table_line(table),
    }
    return Line("Move Operator", [text.line("tables:", loading, indent=4)])
