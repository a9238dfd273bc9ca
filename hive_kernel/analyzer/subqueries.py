"""Turning IN, EXISTS and scalar subqueries into joins.

One that a row must pass is a semi join. Any other is a left join that keeps one match, which an expression then reads.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from hive_kernel.analyzer.context import NULL_CHECKS, Context
from hive_kernel.analyzer.correlation import Subquery, subqueries_in
from hive_kernel.analyzer.join_conditions import Link
from hive_kernel.analyzer.joins import JoinInput, join_inputs, placed_columns
from hive_kernel.analyzer.repeats import use_of_rows
from hive_kernel.analyzer.rows import Rows
from hive_kernel.analyzer.slips import NOT_IN_NULL
from hive_kernel.errors import unsupported
from hive_kernel.operators.calls import FALSE, TRUE, aggregate, call, conjunction, conjuncts, key_equality
from hive_kernel.operators.expressions import (
    Constant,
    Expression,
    Window,
    column_names,
    is_call,
    rewrite,
    substitute,
    walk,
)
from hive_kernel.operators.nodes import Filter, GroupBy, Matches, Operator, Select, numbered
from hive_kernel.syntax.nodes import JoinKind
from hive_kernel.types.model import BIGINT, BOOLEAN

_UNKNOWN = Constant(BOOLEAN, None)
Test = Callable[[Expression], Expression]  # of the subquery's value


def keep_where(context: Context, rows: Rows, condition: Expression) -> None:
    if not subqueries_in([condition]):
        rows.keep(condition)
        return
    joiner, others = _Joiner(context, rows.operator), []
    for each in conjuncts(condition):
        if isinstance(each, Subquery) and _is_semi_join(each):
            joiner.keep_matched(rows.local(each))
        elif _is_plain_not_in(each):
            joiner.keep_unmatched(rows.local(each).arguments[0])
            others.append(each)
        else:
            joiner.answer(rows.local(each))
            others.append(each)
    rows.extend(joiner.operator, joiner.local)
    if others:
        rows.keep(conjunction(others))


def add_subqueries(context: Context, rows: Rows, expressions: Sequence[Expression]) -> None:
    if subqueries := subqueries_in(expressions):
        joiner = _Joiner(context, rows.operator)
        for subquery in subqueries:
            if any(isinstance(part, Window) for part in walk(subquery)):
                raise unsupported("A window function before IN and a subquery", subquery.span)
            joiner.answer(rows.local(subquery))
        rows.extend(joiner.operator, joiner.local)


def _is_semi_join(subquery: Subquery) -> bool:
    fallback = subquery.correlation.on_no_rows
    return subquery.node.kind != "scalar" and (fallback is None or (fallback.is_constant and fallback.value is None))


def _is_plain_not_in(condition: Expression) -> bool:
    subquery = condition.arguments[0] if is_call(condition, "not") else None
    if not (isinstance(subquery, Subquery) and subquery.node.kind == "in") or subquery.correlation.conditions:
        return False
    operand, value = subquery.arguments[-1], subquery.rows.columns[0]
    keeps_its_value = value.type.is_text or not operand.type.is_text  # as a key, 'a' beside numbers would be NULL
    return keeps_its_value and bool(column_names(operand)) and not subqueries_in([operand])


class _Joiner:
    """Joins subqueries to an operator, as if they were further sources of a FROM clause."""

    def __init__(self, context: Context, operator: Operator) -> None:
        self._context, self._placed = context, placed_columns(operator, 0)
        self._joined, self._sources = JoinInput.of(operator, 0), 1
        self._answers: dict[Expression, Expression] = {}

    @property
    def operator(self) -> Operator:
        return self._joined.operator

    def local(self, expression: Expression) -> Expression:
        """Subqueries that have not been joined stay."""
        return self._joined.localize(self._in_place(expression))

    def answer(self, expression: Expression) -> None:
        negated = {part.arguments[0] for part in walk(expression) if is_call(part, "not")}
        for subquery in reversed(subqueries_in([expression])):
            if subquery not in self._answers:
                self._answers[subquery] = self._answer(subquery, is_negated=subquery in negated)

    def keep_matched(self, subquery: Expression) -> None:
        assert isinstance(subquery, Subquery)
        for argument in subquery.arguments:
            self.answer(argument)
        test = self._equal_to_operand(subquery) if subquery.node.kind == "in" else None
        rows = use_of_rows(self._context, subquery.rows)
        self._join(subquery, rows, Link(JoinKind.SEMI, self._sources, subquery.node.span), test)

    def keep_unmatched(self, subquery: Expression) -> None:
        """For NOT IN. A first join drops every row if the subquery has a NULL, and a second looks for the value."""
        assert isinstance(subquery, Subquery)
        rows = use_of_rows(self._context, subquery.rows)
        again = use_of_rows(self._context, subquery.rows, (*self._context.rank, NULL_CHECKS))
        nulls = Filter((again,), call("isnull", again.columns[0]))
        counted = GroupBy((Select.star(nulls),), (), (aggregate("count"),), spans=(subquery.node.span,))
        check = Link(JoinKind.SEMI, self._sources, subquery.node.span, warning=NOT_IN_NULL)
        self._join(subquery, counted, check, lambda count: call("=", count, Constant(BIGINT, 0)))
        link = Link(JoinKind.LEFT, self._sources, subquery.node.span, matches="first", is_not_in=True)
        [value] = self._join(subquery, rows, link, self._equal_to_operand(subquery))
        self._answers[subquery] = call("isnotnull", value)

    def _in_place(self, expression: Expression) -> Expression:
        def replacement(part: Expression) -> Expression | None:
            if isinstance(part, Subquery):
                return self._answers.get(part)
            return None if part.arguments else substitute(part, self._placed)

        return rewrite(expression, replacement)

    def _equal_to_operand(self, subquery: Subquery) -> Test:
        operand = self._in_place(subquery.arguments[-1])
        return lambda value: self._context.noted(key_equality("=", operand, value, subquery.span))

    def _answer(self, subquery: Subquery, *, is_negated: bool) -> Expression:
        kind, fallback = subquery.node.kind, subquery.correlation.on_no_rows
        if kind == "exists":
            return self._look_up(subquery)[0]
        if kind == "scalar" or fallback is not None:
            is_found, value = self._look_up(subquery, matches="only")
            if fallback is not None:
                value = call("if", is_found, value, fallback)
            return value if kind == "scalar" else self._equal_to_operand(subquery)(value)
        # Without an equal value, IN is unknown if a NULL on either side has something to be compared with.
        has_equal, _ = self._look_up(subquery, self._equal_to_operand(subquery))
        has_null, _ = self._look_up(subquery, lambda v: call("isnull", v), NOT_IN_NULL if is_negated else None)
        has_any, _ = self._look_up(subquery)
        is_unknown = call("or", has_null, call("and", has_any, call("isnull", self._in_place(subquery.arguments[-1]))))
        return call("when", has_equal, TRUE, is_unknown, _UNKNOWN, FALSE)

    def _look_up(
        self, subquery: Subquery, test: Test | None = None, warning: str | None = None, matches: Matches = "first"
    ) -> tuple[Expression, Expression]:
        """Whether a row of the subquery matches, and its value."""
        marks_by_key = subquery.node.kind == "exists" and subquery.correlation.ends_with_key
        marked = use_of_rows(self._context, subquery.rows)
        if not marks_by_key:
            self._context.plan_caveats.append("Hive joins this subquery in another way. This plan shows our joins.")
            marked = Select((marked,), numbered([*marked.columns, TRUE]))
        link = Link(JoinKind.LEFT, self._sources, subquery.node.span, matches=matches, warning=warning)
        value, *_, marker = self._join(subquery, marked, link, test)
        marker = link.keys[-1].right if marks_by_key else marker
        return call("isnotnull", marker), value

    def _join(self, subquery: Subquery, rows: Operator, link: Link, test: Test | None) -> list[Expression]:
        columns = list(placed_columns(rows, link.right).values())
        first_carried = len(subquery.rows.columns) - len(subquery.correlation.carried)
        named = {f"outer {at}": self._in_place(value) for at, value in enumerate(subquery.arguments)}
        named |= {f"carried {at}": column for at, column in enumerate(columns[first_carried:])}
        if test:
            link.add(test(columns[0]))
        for condition in subquery.correlation.conditions:
            link.add(substitute(condition, named))
        self._joined = join_inputs(self._context, [self._joined, JoinInput.of(rows, link.right)], [link])
        self._sources += 1
        return columns
