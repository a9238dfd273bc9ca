"""Which operator feeds which, across shuffles, broadcasts and stages, whatever the plan's engine and layout.

Hive's text leaves most of these links out, so they are found from keys, estimates and order.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from hive_kernel.explain import structure
from hive_kernel.explain.structure import Stage, Vertex
from hive_kernel.explain.tree import Line

Transport = Literal["pipe", "shuffle", "broadcast", "file"]
_BROADCASTS = ("BROADCAST_EDGE", "CUSTOM_EDGE")  # a custom edge takes each bucket to the mappers that join it


@dataclass(eq=False)
class Node:
    """An operator, once however often the text repeats it."""

    line: Line
    stage: Stage
    vertex: Vertex
    inputs: list[Node] = field(default_factory=list, repr=False)  # a join's are in the order of its keys
    readers: list[Node] = field(default_factory=list, repr=False)
    transport: Transport = "pipe"  # how its rows reach its readers
    edge: str = ""  # in Tez and Spark, Hive's name for that, such as SIMPLE_EDGE

    @property
    def name(self) -> str:
        return self.line.name

    @property
    def estimate(self) -> tuple[int, int] | None:
        """Rows and bytes. A sink without its own has its input's."""
        return structure.estimate(self._counted)

    @property
    def actual_rows(self) -> int | None:
        return structure.actual_rows(self._counted)

    @property
    def _counted(self) -> Line:
        passes_on = self.transport != "pipe" and self.inputs and not self.line.find("Statistics")
        return self.inputs[0].line if passes_on else self.line


def nodes(sections: Sequence[Line]) -> list[Node]:
    """Every operator, in the order of the text."""
    stages = {stage.name: stage for stage in structure.stages(sections)}
    found = {
        name: [node for vertex in stage.vertices for node in _piped(stage, vertex)] for name, stage in stages.items()
    }
    choosers: dict[str, list[str]] = {}
    for stage in stages.values():
        for chosen in stage.options + stage.backup:
            choosers.setdefault(chosen, []).append(stage.name)
    for name, stage in stages.items():
        own = found[name]
        earlier = [node for each in _writers(stage, stages, choosers) for node in found[each]]
        if stage.work.find("Vertices"):
            _link_vertices(stage, own)
        elif reducers := [node for node in own if node.vertex.name == "Reduce"]:
            for sink in _named(own, "Reduce Output Operator"):
                if sink.vertex.name == "Map":
                    _link(sink, reducers[0], "shuffle")
        _link_hash_tables(own, [node for each in (name, *stage.depends_on) for node in found.get(each, ())])
        _link_files(own, earlier)
    everything = [node for own in found.values() for node in own]
    for join in everything:
        _order_inputs(join)
    return everything


def _piped(stage: Stage, vertex: Vertex) -> list[Node]:
    flow = structure.flow(vertex.roots)
    made = {id(line): Node(line, stage, vertex) for line, _ in flow}
    for line, readers in flow:
        for reader in readers:
            _link(made[id(line)], made[id(reader)], "pipe")
    return list(made.values())


def _link(source: Node, target: Node, transport: Transport, edge: str = "") -> None:
    source.transport, source.edge = transport, edge
    source.readers.append(target)
    target.inputs.append(source)


def _named(among: Sequence[Node], ending: str) -> list[Node]:
    return [node for node in among if node.name.endswith(ending)]


def _link_vertices(stage: Stage, own: Sequence[Node]) -> None:
    """A vertex may have several sinks, so the edges whose keys tell which is theirs choose first."""
    within: dict[str, list[Node]] = {}
    members: dict[str, list[str]] = {}
    for node in own:
        within.setdefault(node.vertex.name, []).append(node)
    for vertex in stage.vertices:
        members.setdefault(vertex.union, []).append(vertex.name)
    wanted = []
    for vertex in stage.vertices:
        for at, (source, kind) in enumerate(vertex.edges):
            if operators := within.get(vertex.name):
                joins = [each for each in operators if source in structure.by_input(each.line, "input vertices")]
                reduced = vertex.line.find("Reduce Operator Tree")
                first = next((each for each in operators if reduced and each.line in reduced.children), operators[0])
                repeat = sum(earlier == source for earlier, _ in vertex.edges[:at])
                target = joins[repeat % len(joins)] if joins else first
                for member in members.get(source, [source]):
                    wanted.append((_named(within.get(member, ()), "Reduce Output Operator"), target, kind))
    wanted.sort(key=lambda each: -max((_suits(sink, each[1]) for sink in each[0]), default=0))
    for sinks, target, kind in wanted:
        if sinks:
            sink = max(sinks, key=lambda each: (_is_sent_to(each, target), not each.readers, _suits(each, target)))
            _link(sink, target, "broadcast" if kind in _BROADCASTS else "shuffle", kind)


def _is_sent_to(sink: Node, target: Node) -> bool:
    """Only JSON and the user-level layout say so."""
    return target.vertex.name in sink.line.get("outputname").split(", ")


def _suits(sink: Node, target: Node) -> int:
    keys, own_keys = _keys(sink), target.line.get("keys")
    if joined := structure.by_input(target.line, "keys"):
        same_keys = keys in joined
    else:
        same_keys = re.findall(r"\(type: \w+", keys) == re.findall(r"\(type: \w+", own_keys)
    same_phase = target.name == "Group By Operator" and any(each.name == target.name for each in sink.inputs)
    return 2 * same_keys + bool(joined or same_phase)


def _keys(sink: Node) -> str:
    return sink.line.get("key expressions") or sink.line.get("Map-reduce partition columns")


def _link_hash_tables(own: Sequence[Node], local: Sequence[Node]) -> None:
    joins = {
        join: (structure.by_input(join.line, "input vertices"), structure.by_input(join.line, "keys"))
        for join in _named(own, "Map Join Operator")
    }
    for sink in _named(local, "HashTable Sink Operator") if joins else ():
        keys = structure.by_input(sink.line, "keys")
        ranks = {
            join: (sink.vertex.name in vertices, own_keys == keys, len(join.inputs) < len(keys))
            for join, (vertices, own_keys) in joins.items()
            if join.vertex is not sink.vertex
        }
        if ranks and any(ranks[best := max(ranks, key=ranks.__getitem__)][:2]):
            _link(sink, best, "broadcast")


def _writers(stage: Stage, stages: dict[str, Stage], choosers: dict[str, list[str]]) -> Iterator[str]:
    """The nearest earlier stages that write files. The others pass on what came before them."""
    seen, waiting = {stage.name}, [stage]
    for later in waiting:
        for name in later.depends_on + choosers.get(later.name, []):
            if name in stages and name not in seen:
                seen.add(name)
                writes = any(vertex.name != "Local" for vertex in stages[name].vertices)
                if writes and name in later.depends_on:
                    yield name
                else:
                    waiting.append(stages[name])


def _link_files(own: Sequence[Node], earlier: Sequence[Node]) -> None:
    """A scan without an alias or an estimate reads what an earlier stage wrote."""
    scans = [scan for scan in _named(own, "TableScan") if not (scan.line.get("alias") or scan.estimate)]
    outputs = _named(earlier, "File Output Operator")
    outputs = [each for each in outputs if not each.line.find("Statistics")] or outputs
    sizes = {output: {structure.estimate(each.line) for each in output.inputs} for output in outputs}
    sizes |= {scan: {structure.estimate(each.line) for each in scan.readers} for scan in scans}
    taken: set[Node] = set()

    def suits(output: Node, scan: Node) -> tuple[bool, ...]:
        return not sizes[output].isdisjoint(sizes[scan]), output not in taken, not output.readers

    # The options of a conditional stage all write the same file.
    one_file = len(scans) == 1 and len(outputs) == len({each.stage.name for each in outputs})
    for scan in sorted(scans if outputs else (), key=lambda scan: not any(suits(each, scan)[0] for each in outputs)):
        for output in outputs if one_file else [max(outputs, key=lambda output: suits(output, scan))]:
            _link(output, scan, "file")
            taken.add(output)


def _order_inputs(join: Node) -> None:
    keys = structure.by_input(join.line, "keys")
    if len(keys) != len(join.inputs) or len(keys) < 2:
        return
    sent = {
        side.text.partition(" ")[2]: side.text.partition(" ")[0]
        for side in (join.line.find("input vertices") or Line("")).children
    }
    placed: dict[int, Node] = {}
    for source in join.inputs:
        tag = source.line.get("tag") or sent.get(source.vertex.name, "")
        own = _keys(source)
        if source.name.endswith("HashTable Sink Operator") or source.transport == "pipe":
            names = set(re.findall(r"\w+", source.inputs[0].line.get("outputColumnNames"))) if source.inputs else set()
            fitting = [at for at, key in enumerate(keys) if source.transport != "pipe" and key.split(" ")[0] in names]
        else:
            fitting = [at for at, key in enumerate(keys) if key == own]
        tagged = [at for at in range(len(keys)) if str(at) == tag]
        if len(places := tagged or fitting) == 1:
            placed.setdefault(places[0], source)
    rest = iter([source for source in join.inputs if source not in placed.values()])
    join.inputs = [placed.get(at) or next(rest, join.inputs[at]) for at in range(len(keys))]
