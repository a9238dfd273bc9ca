"""Less work for the subqueries that a query joins."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hive_kernel.execution.replanning.join_graphs import JoinGraph, Keys, Member
from hive_kernel.execution.replanning.join_order import join_of
from hive_kernel.operators.calls import conjuncts
from hive_kernel.operators.expressions import ColumnRef, Constant, Expression, column_names, is_call, substitute
from hive_kernel.operators.nodes import Filter, GroupBy, JoinStep, Operator, Select, TableScan, numbered
from hive_kernel.operators.walking import expressions_of, inputs_first, is_deterministic, scans_of, with_inputs
from hive_kernel.syntax.nodes import JoinKind

_SEMI = JoinStep(JoinKind.SEMI, 0, 1)
_LEAST_RATIO = 2  # of the bytes that are grouped to those of the table that narrows them


class _Place(NamedTuple):
    node: Operator
    value: Expression  # of the operator's own columns, or a constant


def with_cheaper_subqueries(graph: JoinGraph, shared: Container[Operator]) -> JoinGraph:
    for at, member in enumerate(graph.members):
        if member.step.kind == JoinKind.LEFT:
            graph.members[at] = _as_anti_join(member, graph) or _without_counting(member)
    graph.members = [_narrowed(member, graph, shared) for member in graph.members]
    return graph


def _as_anti_join(member: Member, graph: JoinGraph) -> Member | None:
    """A left join of which only the rows without a match are wanted. The graph gets NULLs for its columns."""
    if member.step.matches == "only" or member.step.warning or any(each.reads & member.names for each in graph.members):
        return None
    wanted = [
        each for each in graph.conditions if is_call(each, "isnull") and _is_in_any_match(each.arguments[0], member)
    ]
    if not wanted:
        return None
    nulls = {column.name: Constant(column.type, None) for column in member.rows.columns}
    graph.conditions = [substitute(each, nulls) for each in graph.conditions if each not in wanted]
    graph.outputs = {name: substitute(value, nulls) for name, value in graph.outputs.items()}
    return replace(member, step=replace(member.step, kind=JoinKind.ANTI, matches="all"))


def _is_in_any_match(value: Expression, member: Member) -> bool:
    if value not in member.rows.columns:
        return False
    source = _way_down(member.rows, value)[-1].value
    is_key = any(keys.right == value and not keys.null_safe for keys in member.keys)
    return is_key or (source.is_constant and source.value is not None)


def _without_counting(member: Member) -> Member:
    """A row has one match at most among groups that are joined by all their keys."""
    node = member.rows
    while isinstance(node, Select | Filter):
        node = node.input
    if not isinstance(node, GroupBy) or node.is_map_only or node.sets:
        return member
    matched = {
        place.value for keys in member.keys for place in _way_down(member.rows, keys.right) if place.node is node
    }
    is_unique = matched >= set(node.columns[: len(node.keys)])
    return replace(member, step=replace(member.step, matches="all")) if is_unique else member


def _narrowed(member: Member, graph: JoinGraph, shared: Container[Operator]) -> Member:
    """Of groups, only those need be made whose key a smaller, filtered table has."""
    if member.step.is_not_in or member.step.warning or not any(map(_is_grouping, inputs_first([member.rows]))):
        return member
    for own, others in _partners(member, graph):
        way = _way_down(member.rows, own, shared)
        while len(way) > 1 and isinstance(way[-2].node, Filter):
            way.pop()
        if isinstance(way[-1].value, ColumnRef) and any(_is_grouping(place.node) for place in way[:-1]):
            for source in (each.rows for each in graph.members if _is_filtered_table(each.rows)):
                columns = [column for column in source.columns if column in others]
                if columns and _LEAST_RATIO * _size(source) < _size(member.rows):
                    return replace(member, rows=_with_semi_join(way, Select((source,), {"wanted key": columns[0]})))
    return member


def _with_semi_join(way: Sequence[_Place], wanted: Operator) -> Operator:
    *above, (last, key) = way
    reader = above[-1].node
    read = column_names(*expressions_of(reader.values if isinstance(reader, Select) else reader))
    passed = tuple(column for column in last.columns if column.name in read)
    rows = join_of(last, Member(wanted, _SEMI, (Keys(key, wanted.columns[0]),)), passed)
    for place in reversed(above):
        rows = with_inputs(place.node, [rows])
    return rows


def _partners(member: Member, graph: JoinGraph) -> Iterator[tuple[Expression, set[Expression]]]:
    """Each of its keys, with the values that it must equal in a row that matters."""
    pairs = [{keys.left, keys.right} for keys in (*graph.required_keys(), *member.keys) if not keys.null_safe]
    for key in member.rows.columns if member.is_inner else [keys.right for keys in member.keys if not keys.null_safe]:
        equal: set[Expression] = {key}
        while more := {value for pair in pairs if pair & equal for value in pair} - equal:
            equal |= more
        if len(equal) > 1 and key.type.is_primitive and not key.type.is_floating:  # the group of -0.0 has 0.0 too
            yield key, equal


def _way_down(node: Operator, value: Expression, shared: Container[Operator] = ()) -> list[_Place]:
    """A column at each operator that it passes unchanged, with no effect on the rows of other values."""
    way = [_Place(node, value)]
    while isinstance(value, ColumnRef) and node not in shared and is_deterministic(node):
        if isinstance(node, Select):
            below = node.values.get(value.name)
        elif isinstance(node, GroupBy) and not node.sets:
            below = numbered(node.keys).get(value.name)
        else:
            below = value if isinstance(node, Filter) else None
        if below is None or not (isinstance(below, ColumnRef) or below.is_constant):
            break
        way.append(_Place(node := node.input, value := below))
    return way


def _is_grouping(node: Operator) -> bool:
    return isinstance(node, GroupBy) and not node.is_map_only


def _is_filtered_table(node: Operator) -> bool:
    tests = []
    while isinstance(node, Select | Filter | GroupBy) and not _is_grouping(node):
        tests += conjuncts(node.predicate) if isinstance(node, Filter) else []
        node = node.input
    return isinstance(node, TableScan) and not all(is_call(test, "isnotnull") for test in tests)


def _size(node: Operator) -> int:
    return sum(scan.bytes_on_disk for scan in scans_of([node]))
