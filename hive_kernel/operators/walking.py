"""Walking and rewriting the DAG. A plan is a tuple of sinks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from typing import TypeVar, cast

from hive_kernel.operators.expressions import Expression
from hive_kernel.operators.nodes import FileSink, Filter, JoinStep, Operator, Reuse, TableScan, Transform

Sinks = tuple[FileSink, ...]
AnyOperator = TypeVar("AnyOperator", bound=Operator)


def inputs_first(sinks: Iterable[Operator]) -> list[Operator]:
    """Each operator once, after all its inputs."""
    seen: dict[Operator, None] = {}

    def visit(node: Operator) -> None:
        if node not in seen:
            for each in node.inputs:
                visit(each)
            seen[node] = None

    for sink in sinks:
        visit(sink)
    return list(seen)


def scans_of(sinks: Iterable[Operator]) -> list[TableScan]:
    return [node for node in inputs_first(sinks) if isinstance(node, TableScan)]


def reuses_in(sinks: Iterable[Operator]) -> list[Reuse]:
    return [node for node in inputs_first(sinks) if isinstance(node, Reuse)]


def behind_scripts(sinks: Iterable[Operator]) -> set[Operator]:
    """Each Transform, and the operators whose rows all come through one."""
    found = set[Operator]()
    for node in inputs_first(sinks):
        if isinstance(node, Transform) or (node.inputs and found.issuperset(node.inputs)):
            found.add(node)
    return found


def consumers(sinks: Iterable[Operator]) -> dict[Operator, list[Operator]]:
    """The operators that read each one. Hive calls them its children, and lists the Filters among them last."""
    found = defaultdict(list)
    for node in sorted(inputs_first(sinks), key=lambda node: isinstance(node, Filter)):
        for each in node.inputs:
            found[each].append(node)
    return found


def expressions_of(holder: object) -> Iterator[Expression]:
    """Those that decide an operator's rows. DISTRIBUTE BY only places them."""
    pending = [holder]
    while pending:
        match part := pending.pop():
            case Expression():
                yield part
            case tuple() | list():
                pending += reversed(part)
            case Operator() | JoinStep():
                skipped = ("inputs", "origin", "folders", "partition_by")
                pending.append([getattr(part, each.name) for each in fields(part) if each.name not in skipped])
            case Mapping():
                pending.append(list(part.values()))


def is_deterministic(holder: object) -> bool:
    return all(each.is_deterministic for each in expressions_of(holder))


def with_inputs(node: AnyOperator, inputs: Sequence[Operator]) -> AnyOperator:
    return node if tuple(inputs) == node.inputs else replace(node, inputs=tuple(inputs))


def rebuild(sinks: Sinks, change: Callable[[Operator, Operator], Operator]) -> Sinks:
    """Replace each operator, inputs first. `change` gets it with its new inputs, and as it was."""
    rebuilt: dict[Operator, Operator] = {}
    for node in inputs_first(sinks):
        inputs = tuple(map(rebuilt.__getitem__, node.inputs))
        rebuilt[node] = change(node if inputs == node.inputs else replace(node, inputs=inputs), node)
    return tuple(cast(FileSink, rebuilt[sink]) for sink in sinks)


def copied(node: Operator, rank: tuple[int, ...] = ()) -> Operator:
    """The same operators afresh, for a plan that reads the same rows again. `rank` goes before that of each scan."""
    if isinstance(node, TableScan):
        return replace(node, rank=(*rank, *node.rank))
    return replace(node, inputs=tuple(copied(each, rank) for each in node.inputs))
