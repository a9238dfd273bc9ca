"""EXPLAIN DEPENDENCY."""

from __future__ import annotations

import json

from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.operators.nodes import TableScan
from hive_kernel.operators.walking import inputs_first
from hive_kernel.results import Result, text_result


def dependencies(subject: Subject) -> Result:
    sinks, context = subject.sinks, subject.context
    tables: dict[str, dict[str, str]] = {}
    parents: dict[str, dict[str, None]] = {}
    for _, table, through in sorted(context.inputs, key=lambda each: each.order):
        name = f"{table.database}@{table.name}"
        tables.setdefault(name, {"tablename": name, "tabletype": table.kind})
        if through:
            parents.setdefault(name, {})[f"{through[0].database}@{through[0].name}"] = None
            tables[name]["tableParents"] = f"[{', '.join(parents[name])}]"
    partitions = {
        f"{scan.table.database}@{scan.table.name}@{folder.partition.name}": f"{scan.table.database}@{scan.table.name}"
        for scan in inputs_first(sinks)
        if isinstance(scan, TableScan) and scan.table.partition_keys
        for folder in scan.folders
    }
    listed = [
        {"partitionName": name} | ({"partitionParents": tables[table]["tableParents"]} if table in parents else {})
        for name, table in partitions.items()
    ]
    found = {"input_tables": [*tables.values()], "input_partitions": listed}
    return text_result(["Explain"], [[json.dumps(found, separators=(",", ":"), ensure_ascii=False)]])
