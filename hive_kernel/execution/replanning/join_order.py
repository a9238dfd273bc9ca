"""The members of a graph, joined in the order written, except that one waits until a key leads to it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hive_kernel.execution.replanning.join_graphs import JoinGraph, Keys, Member, keys_in
from hive_kernel.execution.replanning.row_order import AnyOrder
from hive_kernel.operators.calls import conjunction
from hive_kernel.operators.expressions import Expression, column_names
from hive_kernel.operators.nodes import Columns, Filter, Join, JoinSource, Operator, Select
from hive_kernel.syntax.nodes import JoinKind


class _Condition(NamedTuple):
    test: Expression
    reads: frozenset[str]
    sides: tuple[tuple[Keys, frozenset[str], frozenset[str]], ...]  # of an equality, both ways round

    @staticmethod
    def of(test: Expression) -> _Condition:
        keys = keys_in(test)
        ways = [keys, Keys(keys.right, keys.left, keys.null_safe)] if keys else []
        return _Condition(test, _names(test), tuple((way, _names(way.left), _names(way.right)) for way in ways))


def joined(graph: JoinGraph) -> Operator:
    conditions = [*map(_Condition.of, dict.fromkeys(graph.conditions))]
    waiting = _with_early_semi_joins(graph.members)
    whole = waiting.pop(0)
    while waiting:
        member = _take_ready(waiting, whole, conditions) or _take_island(waiting, whole, conditions)
        whole = _extended(whole, member, conditions)
    return Select((_filtered(whole, conditions),), graph.outputs)


def join_of(left: Operator, right: Member, passed: Columns | None = None) -> Operator:
    """Its columns keep their names. Of the left ones it has those `passed`, or all."""
    passed = left.columns if passed is None else passed
    outputs = {column.name: JoinSource(0, column) for column in passed}
    if not right.step.kind.hides_right or right.step.residual:
        outputs |= {column.name: JoinSource(1, column) for column in right.rows.columns}
    keys = tuple(each.left for each in right.keys), tuple(each.right for each in right.keys)
    rows = AnyOrder((right.rows,)) if right.step.kind.hides_right or right.step.matches == "only" else right.rows
    join = Join((left, rows), keys, tuple(each.null_safe for each in right.keys), (right.step,), outputs, (), ())
    return Select((join,), {c.name: c for c in passed}) if right.step.kind.hides_right and right.step.residual else join


def _with_early_semi_joins(members: Sequence[Member]) -> list[Member]:
    """One on the columns of a single table is a filter of that table."""
    kept: list[Member] = []
    for member in members:
        owners = [at for at, each in enumerate(kept) if each.is_inner and member.reads <= each.names]
        if owners and member.step.kind == JoinKind.SEMI and member.keys and not member.step.residual:
            kept[owners[0]] = replace(kept[owners[0]], rows=join_of(kept[owners[0]].rows, member))
        else:
            kept.append(member)
    return kept


def _take_ready(waiting: list[Member], left: Member, conditions: Sequence[_Condition]) -> Member | None:
    """A subquery that fails on a second match keeps its turn, as the members before it may drop the row."""
    for member in waiting:
        is_free = not member.is_inner and member.step.matches != "only" and member.reads <= left.names
        if is_free or any(_keys(conditions, left, member)):
            waiting.remove(member)
            return member
    return None


def _take_island(waiting: list[Member], left: Member, conditions: list[_Condition]) -> Member:
    """The next member. If nothing ties it to the left, its own joins go before the cross product."""
    island = waiting.pop(0)
    while island.is_inner and not any(each.reads & left.names and each.reads & island.names for each in conditions):
        if (member := _take_ready(waiting, island, conditions)) is None:
            break
        island = _extended(island, member, conditions)
    return island


def _extended(left: Member, right: Member, conditions: list[_Condition]) -> Member:
    """Takes from `conditions` those that it applies."""
    rows = _filtered(left, conditions)
    if right.is_inner:
        own, keys = _filtered(right, conditions), dict(_keys(conditions, left, right))
        conditions[:] = [each for each in conditions if each.test not in keys]
        right = Member(own, keys=tuple(dict.fromkeys(keys.values())))
    return Member(join_of(rows, right))


def _keys(conditions: Sequence[_Condition], left: Member, right: Member) -> Iterator[tuple[Expression, Keys]]:
    for condition in conditions if right.is_inner else ():
        for keys, of_left, of_right in condition.sides:
            if of_right <= right.names and of_left <= left.names:
                yield condition.test, keys


def _filtered(member: Member, conditions: list[_Condition]) -> Operator:
    """Takes from `conditions` those that it applies."""
    tests = [each.test for each in conditions if each.reads <= member.names]
    conditions[:] = [each for each in conditions if not each.reads <= member.names]
    return Filter((member.rows,), conjunction(tests)) if tests else member.rows


def _names(expression: Expression) -> frozenset[str]:
    return frozenset(column_names(expression))
