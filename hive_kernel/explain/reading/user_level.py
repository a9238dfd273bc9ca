"""Reading Tez's user-level layout, which starts at the result and nests each operator's inputs beneath it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from hive_kernel.explain import conventions, structure
from hive_kernel.explain.reading import from_json, user_attributes
from hive_kernel.explain.reading.limits import check_tree
from hive_kernel.explain.reading.user_outline import Entry, outline
from hive_kernel.explain.tree import DEPENDENCIES, STAGE_PLANS, Line


@dataclass
class _Stage:
    work: Line = field(default_factory=lambda: Line("Tez"))
    depends_on: list[str] = field(default_factory=list)
    options: str = ""
    vertices: dict[str, Line] = field(default_factory=dict)
    operators: dict[tuple[str, str], Line] = field(default_factory=dict)  # by vertex and id


def read(lines: Sequence[str]) -> list[Line]:
    entries, edges, text = outline(lines)
    stages: dict[str, _Stage] = {}
    for entry in entries:
        if entry.kind == "stage":
            _read_stage(entry, stages)
    options = ", ".join(stage.options for stage in stages.values()).split(", ")
    dependencies, plans = [], []
    for name, stage in stages.items():
        waits = [] if name in options else list(dict.fromkeys(stage.depends_on))
        root = {} if waits or name in options else {"ROOT STAGE": "TRUE"}
        relations = root | {"DEPENDENT STAGES": ", ".join(waits), "CONDITIONAL CHILD TASKS": stage.options}
        dependencies.append(from_json.dependency(name, relations))
        plans.append(Line(f"Stage: {name}", [_with_operators(stage, edges)]))
    check_tree(plans)
    for plan in plans:
        conventions.set_indents(plan)
    return [Line(DEPENDENCIES, dependencies, printed_as=text), Line(STAGE_PLANS, plans)]


def _read_stage(entry: Entry, stages: dict[str, _Stage]) -> None:
    """A stage is added after those that it depends on."""
    stage = _Stage(options=", ".join(re.findall(r"Stage-\d+", entry.rest)))
    works = [each for each in entry.inputs if each.kind == "work"]
    if works:
        stage.work = user_attributes.work(works[0])
    vertex = ""
    for each in entry.inputs + [each for work in works for each in work.inputs]:
        if each.kind == "stage":
            stage.depends_on.append(each.name)
            _read_stage(each, stages)
        elif each.kind == "vertex":
            vertex = _add_vertex(each, stage)
        elif each.kind == "operator":
            _read_operator(each, vertex, stage)
    if not entry.is_repeated:
        stages.setdefault(entry.name, stage)


def _add_vertex(entry: Entry, stage: _Stage) -> str:
    mode = entry.rest.strip()
    stage.vertices.setdefault(entry.name, Line(f"{entry.name} ", [Line(f"Execution mode: {mode}")] if mode else []))
    return entry.name


def _read_operator(entry: Entry, vertex: str, stage: _Stage) -> Line:
    operator = stage.operators.get((vertex, entry.label)) or user_attributes.operator(entry)
    stage.operators[vertex, entry.label] = operator
    senders: dict[str, str] = {}
    for each in entry.inputs:
        if each.kind == "operator":
            source = _read_operator(each, vertex, stage)
            if not any(reader is operator for reader in source.children):
                source.children.append(operator)
        elif each.kind == "vertex":
            senders |= _read_sender(each, vertex, stage)
    user_attributes.add_input_vertices(operator, entry, senders)
    return operator


def _read_sender(entry: Entry, receiver: str, stage: _Stage) -> dict[str, str]:
    """The vertex that each sink stands for, by the sink's id. A union stands for those of all its members."""
    vertex, sinks = _add_vertex(entry, stage), dict[str, str]()
    for each in entry.inputs:
        if each.kind == "vertex":
            sinks |= dict.fromkeys(_read_sender(each, receiver, stage), vertex)
        elif each.kind == "operator" and (sink := _read_operator(each, vertex, stage)).name == "Reduce Output Operator":
            sinks[each.label] = vertex
            if not (receivers := sink.find("outputname")):
                sink.children.insert(0, Line(f"outputname: {receiver}"))
            elif receiver not in receivers.value.split(", "):
                receivers.text += f", {receiver}"
    return sinks


def _with_operators(stage: _Stage, edges: Sequence[Line]) -> Line:
    read = {id(reader) for operator in stage.operators.values() for reader in operator.children}
    roots: dict[str, list[Line]] = {}
    for (vertex, _), operator in stage.operators.items():
        if id(operator) not in read:
            roots.setdefault(vertex, []).append(operator)
    if "" in roots:
        stage.work.children.append(Line("Processor Tree:", roots[""]))
    for name, line in stage.vertices.items():
        if name in roots:
            line.children.append(
                Line(f"{'Reduce' if name.startswith('Reducer') else 'Map'} Operator Tree:", roots[name])
            )
        elif name.startswith("Union"):
            line.children.append(Line(f"Vertex: {name}"))
    own = [edge for edge in edges if structure.edges_into(edge)[0] in stage.vertices]
    vertices = [stage.vertices[name] for name in sorted(stage.vertices)]
    stage.work.children += [Line(title, lines) for title, lines in (("Edges:", own), ("Vertices:", vertices)) if lines]
    return stage.work
