"""EXPLAIN AUTHORIZATION. There are no privileges here, so it never lists failures."""

from __future__ import annotations

from hive_kernel.commands.explaining.dependency import json_result
from hive_kernel.commands.explaining.outlines import outline_of
from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.results import Result, explain_result
from hive_kernel.syntax.variables import user_name


def authorization(subject: Subject) -> Result:
    outline = outline_of(subject)
    entities = {"INPUTS": [each.name for each in outline.inputs], "OUTPUTS": [each.name for each in outline.outputs]}
    facts = {"CURRENT_USER": user_name(), "OPERATION": outline.operation}
    if "FORMATTED" in subject.forms:
        return json_result({**entities, **facts})
    sections = entities | {title: [fact] for title, fact in facts.items()}
    lines = [line for title, names in sections.items() for line in (f"{title}: ", *(f"  {name}" for name in names))]
    return explain_result(lines)
