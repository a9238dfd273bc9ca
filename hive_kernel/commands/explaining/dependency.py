"""EXPLAIN DEPENDENCY."""

from __future__ import annotations

import json

from hive_kernel.commands.explaining.outlines import outline_of
from hive_kernel.commands.explaining.outlines.model import Entity
from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.results import Result, explain_result


def dependencies(subject: Subject) -> Result:
    inputs = outline_of(subject).inputs
    tables = [
        {"tablename": each.name, "tabletype": each.table.kind} | _parents("tableParents", each)
        for each in inputs
        if each.table and not each.partition
    ]
    partitions = [
        {"partitionName": each.name} | _parents("partitionParents", each) for each in inputs if each.partition
    ]
    return json_result({"input_tables": tables, "input_partitions": partitions})


def json_result(document: object) -> Result:
    return explain_result([json.dumps(document, separators=(",", ":"), ensure_ascii=False)])


def _parents(title: str, entity: Entity) -> dict[str, str]:
    return {title: f"[{', '.join(entity.parents)}]"} if entity.parents else {}
