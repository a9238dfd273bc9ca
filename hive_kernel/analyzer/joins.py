"""Building the operators of a FROM clause with joins."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.correlation import is_correlated
from hive_kernel.analyzer.expressions import Binder
from hive_kernel.analyzer.join_conditions import Link, adopt_as_key, merged, placed_name
from hive_kernel.analyzer.scope import Relation, Scope, Visible
from hive_kernel.analyzer.strictness import check_cross_product
from hive_kernel.analyzer.using import join_using
from hive_kernel.errors import HiveError, later_than_2_3
from hive_kernel.operators.calls import call, conjunction, conjuncts
from hive_kernel.operators.expressions import ColumnRef, Expression, Widened, cast_to, column_names, substitute, walk
from hive_kernel.operators.nodes import (
    Filter,
    GroupBy,
    Join,
    JoinSource,
    JoinStep,
    Operator,
    Select,
    TableScan,
    internal_name,
    numbered,
    shuffle_names,
)
from hive_kernel.syntax import nodes as syntax
from hive_kernel.syntax.nodes import JoinKind
from hive_kernel.types.conversion import comparison_type
from hive_kernel.types.model import VOID, HiveType


class JoinInput(NamedTuple):
    operator: Operator
    columns: dict[str, Expression]  # by placed name

    @staticmethod
    def of(operator: Operator, position: int) -> JoinInput:
        return JoinInput(operator, {placed_name(position, column.name): column for column in operator.columns})

    def localize(self, expression: Expression) -> Expression:
        return substitute(expression, self.columns)

    def filtered(self, conditions: Sequence[Expression]) -> JoinInput:
        operator = self.operator
        for condition in conditions:
            operator = Filter((operator,), self.localize(condition))
        return self._replace(operator=operator)


def placed_columns(operator: Operator, position: int) -> dict[str, Expression]:
    return {column.name: ColumnRef(column.type, placed_name(position, column.name)) for column in operator.columns}


def join_sources(
    context: Context,
    sources: Sequence[Relation],
    clauses: Sequence[syntax.JoinClause],
    where: syntax.Node | None,
    outer: Binder | None,
) -> Relation:
    links, visible = _links(context, sources, clauses)
    binder = Binder(context, Scope(visible), outer=outer)
    for equality in map(binder.bind, equalities(where)):  # FROM a, b WHERE a.x = b.x is no cross product
        if not is_correlated(equality):
            adopt_as_key(links, equality)
    inputs = [JoinInput.of(source.operator, at) for at, source in enumerate(sources)]
    left = inputs[0]
    for group in merged(links):
        left = join_inputs(context, [left, *(inputs[link.right] for link in group)], group)
    return Relation(left.operator, Scope(column.holding(left.localize(column.value)) for column in visible))


def equalities(condition: syntax.Node | None) -> list[syntax.Node]:
    """Those that every row must meet, and that hold no subquery."""
    if not isinstance(condition, syntax.Call):
        return []
    if condition.name in ("and", "&&"):
        return [equality for each in condition.arguments for equality in equalities(each)]
    has_subquery = any(isinstance(part, syntax.Subquery) for part in syntax.parts_of(condition))
    return [condition] if condition.name in ("=", "==", "<=>") and not has_subquery else []


def _links(
    context: Context, sources: Sequence[Relation], clauses: Sequence[syntax.JoinClause]
) -> tuple[list[Link], list[Visible]]:
    def placed(at: int) -> list[Visible]:
        names = placed_columns(sources[at].operator, at)
        return [column.holding(substitute(column.value, names)) for column in sources[at].scope.columns]

    links: list[Link] = []
    visible = placed(0)
    for at, clause in enumerate(clauses, 1):
        links.append(link := Link(clause.kind, at, clause.span))
        if clause.condition:
            scope = Scope([*visible, *placed(at)], of_join_condition=True)
            binder = Binder(context, scope, join_keys=equalities(clause.condition))
            for condition in conjuncts(binder.condition(clause.condition, "ON")):
                if not adopt_as_key(links, condition):
                    link.add(condition)
            if clause.kind == JoinKind.SEMI and link.on_both:
                context.warn(later_than_2_3("A LEFT SEMI JOIN on more than equalities", "3.0"))
        if clause.using:
            visible = join_using(context, link, clause.using, visible, placed(at))
        elif not clause.kind.hides_right:
            visible += placed(at)
    return links, visible


def join_inputs(context: Context, inputs: list[JoinInput], links: list[Link]) -> JoinInput:
    steps, afterwards = [], []
    for position, link in enumerate(links, 1):
        filters = []
        if link.kind.keeps_left:
            filters += [(link.left_input, condition) for condition in link.on_left]
        else:
            for condition in link.on_left:
                owners = [at for at, each in enumerate(inputs) if set(column_names(condition)) <= each.columns.keys()]
                if owners:
                    inputs[owners[0]] = inputs[owners[0]].filtered([condition])
                else:
                    afterwards.append(condition)
        if link.kind.keeps_right:
            filters += [(position, condition) for condition in link.on_right]
        else:
            inputs[position] = inputs[position].filtered(link.on_right)
        if link.kind.hides_right:
            inputs[position] = _distinct_for_semi_join(inputs[position], link)
        afterwards += link.on_both if link.kind == JoinKind.INNER else []
        local = tuple((at, inputs[at].localize(condition)) for at, condition in filters)
        steps.append(
            JoinStep(link.kind, link.left_input, position, local, (), link.matches, link.warning, link.is_not_in)
        )

    if not links[0].keys:
        check_cross_product(context, links[0].span)
    keys = _keys(inputs, links)
    null_safe = tuple(key.null_safe for key in links[0].keys)
    operators = [each.operator for each in inputs]
    if not any(link.kind.is_outer for link in links):
        operators = [_without_null_keys(*pair, null_safe) for pair in zip(operators, keys, strict=True)]

    outputs: dict[str, JoinSource] = {}
    columns: dict[str, Expression] = {}
    for at, each in enumerate(inputs):
        if at and links[at - 1].kind.hides_right and not links[at - 1].on_both:
            continue
        for placed, column in each.columns.items():
            assert isinstance(column, ColumnRef)
            columns[placed] = ColumnRef(column.type, name := internal_name(len(outputs)))
            outputs[name] = JoinSource(at, column)
    for at, link in enumerate(links):
        if link.kind != JoinKind.INNER:
            steps[at] = replace(steps[at], residual=tuple(substitute(each, columns) for each in link.on_both))
    shuffled = tuple(shuffle_names(operator, key) for operator, key in zip(operators, keys, strict=True))
    spans = tuple(link.span for link in links)
    join = Join(tuple(operators), keys, null_safe, tuple(steps), outputs, shuffled, context.block, spans=spans)
    return JoinInput(join, columns).filtered(afterwards)


def _keys(inputs: Sequence[JoinInput], links: Sequence[Link]) -> tuple[tuple[Expression, ...], ...]:
    """Each input's keys, cast to the type in which they meet."""
    written = [[key.left for key in links[0].keys], *([key.right for key in link.keys] for link in links)]
    types = []
    for matched in zip(*written, strict=True):
        common = VOID
        for key in matched:
            met = comparison_type(common, key.type)
            if met is None:
                raise HiveError(f"Cannot join a key of type {common} with one of type {key.type}.", key.span)
            common = met
        types.append(common)
    return tuple(
        tuple(_as_key(each.localize(key), common) for key, common in zip(keys, types, strict=True))
        for each, keys in zip(inputs, written, strict=True)
    )


def _as_key(value: Expression, common: HiveType) -> Expression:
    is_widened = value.type != common and value.type.name == common.name
    return Widened(common, arguments=(value,), span=value.span) if is_widened else cast_to(value, common)


def _distinct_for_semi_join(right: JoinInput, link: Link) -> JoinInput:
    """Hive selects a column once for each mention, and then reads only its last copy."""
    conditions = (*(key.right for key in link.keys), *link.on_right, *link.on_both)
    used = [
        part.name
        for each in conditions
        for part in walk(each)
        if isinstance(part, ColumnRef) and part.name in right.columns
    ]
    select = Select((right.operator,), numbered(right.columns[name] for name in used), spans=(link.span,))
    last = dict(zip(used, select.columns, strict=True))
    distinct = GroupBy((select,), tuple(last[name] for name in used), is_map_only=True, spans=(link.span,))
    return JoinInput(distinct, dict(zip(used, distinct.columns, strict=True)))


def _without_null_keys(source: Operator, keys: Sequence[Expression], null_safe: Sequence[bool]) -> Operator:
    """They can match nothing, so Hive does not shuffle them. It trusts a partition key, and a filtered column."""
    tested = column_names(source.predicate) if isinstance(source, Filter) else []
    scan = source.input if isinstance(source, Filter) else source
    tested += [key.name for key in scan.table.partition_keys] if isinstance(scan, TableScan) else []
    tests = [
        call("isnotnull", key)
        for key, is_safe in zip(keys, null_safe, strict=True)
        if not is_safe and key.is_deterministic and not (isinstance(key, ColumnRef) and key.name in tested)
    ]
    if not tests:
        return source
    if isinstance(source, Filter):
        return replace(source, predicate=conjunction([source.predicate, *tests]))
    return Filter((source,), conjunction(tests))
