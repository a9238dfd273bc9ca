"""A plan in the layout of EXPLAIN FORMATTED."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.explain import structure
from hive_kernel.explain.tree import Line

_OPERATOR_TREES = ("Map Operator Tree", "Reduce Operator Tree", "Processor Tree")


def to_document(sections: Sequence[Line]) -> dict[str, object]:
    stages = structure.stages(sections)
    options = {name for stage in stages for name in stage.options}

    def dependencies(stage: structure.Stage) -> dict[str, str]:
        lists = {
            "DEPENDENT STAGES": stage.depends_on,
            "BACKUP STAGE": stage.backup,
            "CONDITIONAL CHILD TASKS": stage.options,
        }
        root = {} if stage.depends_on or stage.name in options else {"ROOT STAGE": "TRUE"}
        return root | {title: ", ".join(names) for title, names in lists.items() if names}

    return {
        "STAGE DEPENDENCIES": {stage.name: dependencies(stage) for stage in stages},
        "STAGE PLANS": {stage.name: _attributes([stage.work]) for stage in stages},
    }


def _attributes(lines: Sequence[Line]) -> dict[str, object]:
    return dict(map(_attribute, lines))


def _attribute(line: Line) -> tuple[str, object]:
    if line.name in _OPERATOR_TREES:
        operators = [_operator(child) for child in line.children]
        return f"{line.name}:", operators if line.name == "Map Operator Tree" or len(operators) != 1 else operators[0]
    if line.name == "Alias -> Map Local Operator Tree":
        return line.text, {alias.text.strip(): _operator(scan) for alias in line.children for scan in alias.children}
    if line.name == "condition map":
        return line.text, [{"": child.text} for child in line.children]
    if line.children and line.name in ("keys", "filter predicates"):
        return line.text, {tag: text for tag, _, text in (child.text.partition(" ") for child in line.children)}
    if line.children or ": " not in line.text:
        return line.text.strip(), _attributes(line.children)
    return f"{line.name}:", line.value.split(", ") if line.name == "outputColumnNames" else line.value


def _operator(line: Line) -> dict[str, object]:
    body = _attributes(structure.attributes_of(line))
    if readers := [_operator(reader) for reader in structure.operators_under(line)]:
        body["children"] = readers if len(readers) > 1 else readers[0]
    return {line.text: body}
