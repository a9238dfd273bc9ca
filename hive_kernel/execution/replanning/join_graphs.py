"""A chain of joins and filters as a list of inputs and a list of conditions, which can be put together in any order."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import polars as pl

from hive_kernel.execution.keys import as_bytes
from hive_kernel.immutable import immutable
from hive_kernel.operators.calls import conjuncts, key_equality
from hive_kernel.operators.expressions import Call, Expression, column_names, converted, is_call, substitute
from hive_kernel.operators.nodes import Filter, Join, JoinStep, Operator, Select
from hive_kernel.operators.walking import expressions_of, is_deterministic
from hive_kernel.syntax.nodes import JoinKind
from hive_kernel.types.model import BIGINT

INNER = JoinStep(JoinKind.INNER, 0, 1)


class Keys(NamedTuple):
    left: Expression
    right: Expression
    null_safe: bool = False


@immutable(eq=False)
class Member:
    """An input. One that is not inner-joined keeps its own keys, and every row of the others passes it."""

    rows: Operator  # no other member has columns of these names
    step: JoinStep = INNER
    keys: tuple[Keys, ...] = ()

    @property
    def is_inner(self) -> bool:
        return self.step.kind == JoinKind.INNER

    @cached_property
    def names(self) -> set[str]:
        return {column.name for column in self.rows.columns}

    def has(self, value: Expression) -> bool:
        return self.names.issuperset(column_names(value))

    @cached_property
    def reads(self) -> set[str]:
        """Of the other members."""
        return set(column_names(*expressions_of([self.keys, self.step]))) - self.names


@dataclass
class JoinGraph:
    members: list[Member] = field(default_factory=list)
    conditions: list[Expression] = field(default_factory=list)
    outputs: dict[str, Expression] = field(default_factory=dict)

    def required_keys(self) -> list[Keys]:
        """Those that match in each row of the result."""
        of_semi_joins = [keys for each in self.members if each.step.kind == JoinKind.SEMI for keys in each.keys]
        return [*filter(None, map(keys_in, self.conditions)), *of_semi_joins]


@immutable
class _Bytes(Expression):
    """A floating key, which a shuffle compares otherwise than = does."""

    def _build(self) -> pl.Expr:
        return as_bytes(self.arguments[0].to_polars(), self.arguments[0].type)


def graph_of(node: Operator, shared: Container[Operator]) -> JoinGraph | None:
    """It takes in only the left input of each join, so that a subquery on the right is run as it is written."""
    chain = [node]
    while _can_move(chain[-1]) and (len(chain) == 1 or chain[-1] not in shared):
        chain.append(chain[-1].input)
    chain.pop()
    while chain and isinstance(chain[-1], Filter):
        chain.pop()
    if not chain:
        return None
    graph = JoinGraph()
    for link in reversed(chain):
        if isinstance(link, Filter):
            graph.conditions += conjuncts(substitute(link.predicate, graph.outputs))
            graph.outputs = {c.name: graph.outputs[c.name] for c in link.columns if c.name in graph.outputs}
        else:
            assert isinstance(link, Join)
            _add_join(graph, link)
    return graph


def keys_in(condition: Expression) -> Keys | None:
    """The two sides of an equality, if a join on them would keep the same rows."""
    keys = sides_of(condition)
    return None if keys is None or keys.left.type.is_floating else keys


def sides_of(condition: Expression) -> Keys | None:
    if isinstance(condition, Call) and is_call(condition, "=", "<=>"):
        left, right = converted(condition.arguments, condition.bound.takes)
        if left.type == right.type and column_names(left) and column_names(right):
            return Keys(left, right, is_call(condition, "<=>"))
    return None


def as_condition(keys: Keys) -> Expression:
    left, right = (_Bytes(BIGINT, arguments=(key,)) if key.type.is_floating else key for key in (keys.left, keys.right))
    return key_equality("<=>" if keys.null_safe else "=", left, right, None)


def _can_move(node: Operator) -> bool:
    if isinstance(node, Join):
        padded = {step.right for step in node.steps if step.kind != JoinKind.INNER}  # whose keys may be out of sight
        is_plain = not any(step.kind.keeps_right or step.left in padded for step in node.steps)
        return is_plain and is_deterministic([node.keys, node.steps])
    return isinstance(node, Filter) and node.predicate.is_deterministic


def _add_join(graph: JoinGraph, join: Join) -> None:
    if not graph.members:
        graph.members.append(Member(rows := _renamed(join, 0, 0)))
        graph.outputs = dict(zip(join.reads(0), rows.columns, strict=True))
    renamed = {step.right: _renamed(join, step.right, at) for at, step in enumerate(join.steps, len(graph.members))}
    columns = {0: graph.outputs} | {
        at: dict(zip(join.reads(at), rows.columns, strict=True)) for at, rows in renamed.items()
    }
    outputs = {
        name: columns[at][column.name] for name, (at, column) in join.outputs.items() if column.name in columns[at]
    }
    for step in join.steps:
        left, right = ([substitute(key, columns[at]) for key in join.keys[at]] for at in (step.left, step.right))
        keys = tuple(map(Keys, left, right, join.null_safe))
        filters = [(int(at == step.right), substitute(condition, columns[at])) for at, condition in step.filters]
        residual = [substitute(condition, outputs) for condition in step.residual]
        if step.kind == JoinKind.INNER:
            graph.members.append(Member(renamed[step.right]))
            graph.conditions += [*map(as_condition, keys), *(condition for _, condition in filters), *residual]
        else:
            own = replace(step, left=0, right=1, filters=tuple(filters), residual=tuple(residual))
            graph.members.append(Member(renamed[step.right], own, keys))
    hidden = {step.right for step in join.steps if step.kind.hides_right}
    graph.outputs = {name: column for name, column in outputs.items() if join.outputs[name].input not in hidden}


def _renamed(join: Join, at: int, number: int) -> Select:
    columns = {column.name: column for column in join.inputs[at].columns}
    return Select((join.inputs[at],), {f"{number} {name}": columns[name] for name in join.reads(at)})
