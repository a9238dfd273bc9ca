"""Finding the stages, vertices and operators in a tree of lines. `dataflow.nodes` links the operators across them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from hive_kernel.explain.tree import DEPENDENCIES, STAGE_PLANS, Line
from hive_kernel.immutable import immutable

IS_ROOT = " is a root stage"
# What a line of STAGE DEPENDENCIES may say, as JSON and as text.
RELATIONS = {
    "DEPENDENT STAGES": " depends on stages: ",
    "BACKUP STAGE": " has a backup stage: ",
    "CONDITIONAL CHILD TASKS": " , consists of ",
}
_STAGE = re.compile(r"Stage-\d+")
_ROWS = re.compile(r"Num rows: (\d{1,30})(?:/(\d{1,30}))? Data size: (-?\d{1,30})")
_EDGE = re.compile(r"(\w[\w ]*) \(([^(),]+)(?:, \d+)?\)")
_MERGES = ("Union", "Mux Operator", "Lateral View Join Operator")
_SIDES = {
    "Map Operator Tree": "Map",
    "Reduce Operator Tree": "Reduce",
    "Alias -> Map Local Operator Tree": "Local",
    "Processor Tree": "Fetch",
}


@immutable(eq=False)
class Vertex:
    """Operators that run in one task. In MapReduce it is a side of a stage: Map, Reduce, Local or Fetch."""

    name: str  # in Tez and Spark, such as Map 1 or Reducer 2
    roots: list[Line]
    line: Line  # which holds attributes such as Execution mode
    edges: Sequence[tuple[str, str]] = ()  # in Tez and Spark: each vertex that it reads, and the kind of edge
    union: str = ""  # the Tez union that it is part of


@immutable
class Stage:
    name: str
    work: Line  # such as Map Reduce, Tez, or Fetch Operator
    depends_on: list[str]
    backup: list[str]
    options: list[str]  # the stages between which a conditional stage chooses

    @cached_property
    def vertices(self) -> list[Vertex]:
        """Empty if the stage has no operators."""
        if not (vertices := self.work.find("Vertices")):
            sides: dict[str, list[Line]] = {}
            for side, root in _roots(self.work):
                sides.setdefault(side, []).append(root)
            return [Vertex(side, roots, self.work) for side, roots in sides.items()]
        edges = dict(map(edges_into, (self.work.find("Edges") or Line("")).children))
        return [
            Vertex(
                line.name,
                [root for _, root in _roots(line)],
                line,
                [(source, kind) for source, kind in edges.get(line.name, ()) if kind != "CONTAINS"],
                next((union for union, kind in edges.get(line.name, ()) if kind == "CONTAINS"), ""),
            )
            for line in vertices.children
        ]


def stages(sections: Sequence[Line]) -> list[Stage]:
    by_title = {section.text.strip(): section.children for section in sections}
    dependencies = {line.text.partition(" ")[0]: line.text for line in by_title.get(DEPENDENCIES, ())}
    return [
        Stage(
            line.value,
            line.children[0] if line.children else Line(""),
            *(listed(dependencies.get(line.value, ""), phrase) for phrase in RELATIONS.values()),
        )
        for line in by_title.get(STAGE_PLANS, ())
    ]


def listed(dependency: str, phrase: str) -> list[str]:
    found = re.search(rf"{phrase.lstrip(' ,')}((?:(?:, ?)?{_STAGE.pattern})+)", dependency)
    return _STAGE.findall(found[1]) if found else []


def edges_into(line: Line) -> tuple[str, list[tuple[str, str]]]:
    """Reads `Reducer 2 <- Map 1 (SIMPLE_EDGE), Map 3 (BROADCAST_EDGE)`."""
    vertex, _, sources = line.text.partition(" <- ")
    return vertex, [(found[1], found[2]) for found in map(_EDGE.match, re.split(r"(?<=\)), ", sources)) if found]


def _roots(work: Line) -> Iterator[tuple[str, Line]]:
    for child in work.children:
        if (side := _SIDES.get(child.name)) == "Local":
            yield from ((side, scan) for alias in child.children for scan in operators_under(alias))
        elif side:
            yield from ((side, root) for root in operators_under(child))
        elif child.name in ("Local Work", "Map Reduce Local Work", "Merge File Operator"):
            yield from _roots(child)


def operators_under(line: Line) -> list[Line]:
    """Hive prints an operator's readers beside its attributes. Only attributes have a colon."""
    return [child for child in line.children if ":" not in child.text and child.text]


def attributes_of(operator: Line) -> list[Line]:
    return [child for child in operator.children if ":" in child.text]


def by_input(join: Line, name: str) -> list[str]:
    """An attribute with a numbered line for each input, such as a join's keys."""
    return [side.text.partition(" ")[2].strip() for side in (join.find(name) or Line("")).children]


def flow(roots: Sequence[Line]) -> list[tuple[Line, list[Line]]]:
    """Each operator once, with its readers. Hive prints one that has several inputs, and all after it, under each."""
    found: list[tuple[Line, list[Line]]] = []
    shared: dict[tuple[str, ...], Line] = {}

    def visit(operator: Line, view_joins: dict[tuple[str, ...], Line]) -> Line:
        if operator.operator_id or operator.name in _MERGES:
            seen = view_joins if operator.name == "Lateral View Join Operator" else shared
            if (printed := (operator.operator_id, *operator.lines())) in seen:
                return seen[printed]
            seen[printed] = operator
        found.append((operator, readers := []))
        readers += [visit(reader, view_joins) for reader in operators_under(operator)]
        return operator

    for root in roots:
        visit(root, {})
    return found


def estimate(operator: Line) -> tuple[int, int] | None:
    """Rows and bytes."""
    found = _ROWS.match(operator.get("Statistics"))
    return (int(found[1]), int(found[3])) if found else None


def actual_rows(operator: Line) -> int | None:
    """What EXPLAIN ANALYZE counted."""
    found = _ROWS.match(operator.get("Statistics"))
    return int(found[2]) if found and found[2] else None


def cut_at_commas(text: str) -> list[str]:
    """Only those outside brackets and quotes."""
    items, start, depth = [], 0, 0
    for token in re.finditer(r"'[^']*'|, |[][()]", text):
        depth += (token[0] in "([") - (token[0] in ")]")
        if token[0] == ", " and depth == 0:
            items.append(text[start : token.start()])
            start = token.end()
    return [*items, text[start:]]
