"""Real names for a pasted plan, as far as its text settles them. It does not say where a join's columns come from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from hive_kernel.explain import structure
from hive_kernel.explain.dataflow import Node
from hive_kernel.explain.meaning import printed
from hive_kernel.explain.meaning.insight import Insight, Names
from hive_kernel.explain.meaning.wording import MOST_LENGTH, either
from hive_kernel.explain.tree import Line

_PASS_ON = ("Filter Operator", "Limit", "File Output Operator", "TableScan", "PTF Operator", "Lateral View Forward")
_VALUE = re.compile(r"VALUE\._col(\d{1,9})")


def traced(node: Node, made_by: Mapping[Node, Names]) -> Insight:
    if keys := structure.by_input(node.line, "keys"):
        return Insight(dict(_join_keys(node, keys, made_by)))
    arriving = [made_by.get(each, {}) if _is_certain(each, node) else {} for each in node.inputs] or [{}]
    given = {name: either(each[name] for each in arriving) for name in arriving[0] if all(name in e for e in arriving)}
    line, outputs = node.line, printed.split(node.line.get("outputColumnNames"))
    if node.name == "Select Operator" and line.get("expressions"):
        return Insight(given, _named(outputs, _real(line.get("expressions"), given)))
    if node.name == "Group By Operator":
        return Insight(given, _groups(node, outputs, given))
    if node.name == "Reduce Output Operator":
        return Insight(given, _shuffled(node, given))
    return Insight(given, given if node.name in (*_PASS_ON, "Union", "Top N Key Operator") else {})


def _is_certain(source: Node, target: Node) -> bool:
    """Whether the text leaves no doubt that the one feeds the other."""
    if source.transport == "pipe" or (source.transport == "shuffle" and not source.edge):
        return True
    if source.transport == "file" and len(target.stage.vertices[0].roots) > 1:
        return False
    return sum(line.name == source.name for root in source.vertex.roots for line in root.walk()) == 1


def _join_keys(join: Node, keys: list[str], made_by: Mapping[Node, Names]) -> Iterable[tuple[str, str]]:
    sent = {side.text.partition(" ")[0] for side in (join.line.find("input vertices") or Line("")).children}
    unsent = [at for at in range(len(keys)) if str(at) not in sent]  # on Tez, the big table of a map join
    for source in join.inputs:
        own = source.line.get("key expressions")
        places = unsent if source.transport == "pipe" else [at for at, key in enumerate(keys) if own and key == own]
        if len(places) == 1 and len(join.inputs) == len(keys) and _is_certain(source, join):
            yield from ((f"{places[0]} {name}", real) for name, real in made_by.get(source, {}).items())


def _real(expressions: str, given: Names) -> list[str | None]:
    def real(expression: str) -> str | None:
        if any(printed.INTERNAL.fullmatch(name) and name not in given for name in printed.names_in(expression)):
            return None
        return found if len(found := printed.renamed(expression, given)) <= MOST_LENGTH else None

    return list(map(real, printed.split(expressions)))


def _named(names: list[str], values: list[str | None]) -> Names:
    pairs = zip(names, values, strict=True) if len(names) == len(values) else ()
    return {name: value for name, value in pairs if value}


def _groups(node: Node, outputs: list[str], given: Names) -> Names:
    line, aggregates = node.line, _real(node.line.get("aggregations"), given)
    if line.get("mode") not in ("hash", "complete", "partial1"):  # sum(VALUE._col0) goes on with the mappers' sum
        merged = [re.fullmatch(rf"\w+\(({_VALUE.pattern})\)", each) for each in printed.split(line.get("aggregations"))]
        aggregates = [given.get(each[1]) if each else None for each in merged]
    keys = _real(line.get("keys"), given)
    return _named(outputs, [*(keys[:-1] if line.get("pruneGroupingSetId") == "true" else keys), *aggregates])


def _shuffled(sink: Node, given: Names) -> Names:
    """Values keep their numbers when others are pruned, so only the reducer's text shows which they have."""
    keys, values = (_real(sink.line.get(f"{part} expressions"), given) for part in ("key", "value"))
    if any(structure.by_input(reader.line, "keys") for reader in sink.readers):
        return given
    read = " ".join(line.text for reader in sink.readers for line in structure.attributes_of(reader.line))
    prefix = "KEY._col" if any(reader.name == "Group By Operator" for reader in sink.readers) else "KEY.reducesinkkey"
    numbers = sorted(set(map(int, _VALUE.findall(read))))
    return {
        **_named([f"{prefix}{at}" for at in range(len(keys))], keys),
        **_named([f"VALUE._col{at}" for at in numbers], values),
    }
