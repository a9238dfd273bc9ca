"""Subqueries as expressions, and lifting the conditions that mention the outer query out of their WHERE."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from hive_kernel.analyzer.grouping import aggregates_in
from hive_kernel.errors import HiveError, unsupported
from hive_kernel.immutable import immutable
from hive_kernel.operators.calls import key_equality
from hive_kernel.operators.expressions import (
    Aggregate,
    Call,
    ColumnRef,
    Constant,
    Expression,
    cast_to,
    is_call,
    rewrite,
    walk,
)
from hive_kernel.operators.nodes import Operator
from hive_kernel.syntax import nodes as syntax
from hive_kernel.types.conversion import comparison_type

INVALID_SUBQUERY, UNSUPPORTED_SUBQUERY = 10250, 10249
_ON_NO_ROWS = {"count": 0, "regr_count": 0, "collect_list": [], "collect_set": []}  # any other aggregate is NULL


@immutable
class Outer(Expression):
    """A value of the query around this one."""

    outside: Expression

    @cached_property
    def is_constant(self) -> bool:
        return False


@dataclass
class Correlation:
    """The lifted conditions. They name the outer query's values `outer 0`…, and the subquery's `carried 0`…."""

    kind: str | None = None  # of the subquery
    conditions: list[Expression] = field(default_factory=list)
    outside: list[Expression] = field(default_factory=list)
    carried: list[Expression] = field(default_factory=list)  # the subquery must give these after its own columns
    inequality: Expression | None = None  # a condition that grouping by the carried values would get wrong
    on_no_rows: Expression | None = None  # what a subquery that always gives one row gives where none matches

    def lift(self, conditions: Sequence[Expression]) -> list[Expression]:
        """Returns those that stay."""
        for condition in filter(is_correlated, conditions):
            if subqueries_in([condition]):
                raise unsupported("A condition with both a subquery and a column of the outer query", condition.span)
            equality = _as_equality(condition)
            if equality is None and any(isinstance(part, ColumnRef) for part in walk(condition)):
                self.inequality = condition
            self.conditions.append(rewrite(equality or condition, self._placeholder))
        return [condition for condition in conditions if not is_correlated(condition)]

    @property
    def ends_with_key(self) -> bool:
        """Whether the last condition equates a value of each query, and so becomes the join's last key."""
        if not (self.conditions and is_call(self.conditions[-1], "=")):
            return False
        outer, inner = self.conditions[-1].arguments
        carried = [ColumnRef(value.type, f"carried {at}") for at, value in enumerate(self.carried)]
        return inner in carried and not any(part in carried for part in walk(outer))

    def note_grouping(self, values: Sequence[Expression], *, has_keys: bool, is_filtered: bool) -> None:
        """The carried values become further keys. With an inequality, that splits the groups that a row would see."""
        if self.inequality and not has_keys:
            message = "A subquery that aggregates can be tied to the outer query only by equalities."
            raise HiveError(message, self.inequality.span, INVALID_SUBQUERY)
        if self.inequality and (
            is_filtered or self.kind == "scalar" or (self.kind == "in" and aggregates_in(values[:1]))
        ):
            raise unsupported("An inequality between these groups and the outer query", self.inequality.span)
        if self.conditions and not has_keys:
            self.on_no_rows = rewrite(values[0], _aggregate_of_nothing)

    def _placeholder(self, part: Expression) -> Expression | None:
        if isinstance(part, Outer):
            return _numbered("outer", self.outside, part.outside)
        return None if is_correlated(part) or part.is_constant else _numbered("carried", self.carried, part)


@immutable
class Subquery(Expression):
    """Its arguments are the correlation's outer values, and then the operand of IN."""

    node: syntax.Subquery
    rows: Operator = field(compare=False, repr=False)
    correlation: Correlation = field(compare=False, repr=False)

    @cached_property
    def is_constant(self) -> bool:
        return False


def is_correlated(expression: Expression) -> bool:
    return any(isinstance(part, Outer) for part in walk(expression))


def subqueries_in(expressions: Sequence[Expression]) -> list[Subquery]:
    return [part for each in expressions for part in walk(each) if isinstance(part, Subquery)]


def _numbered(prefix: str, values: list[Expression], value: Expression) -> ColumnRef:
    if value not in values:
        values.append(value)
    return ColumnRef(value.type, f"{prefix} {values.index(value)}")


def _as_equality(condition: Expression) -> Expression | None:
    """With the inner side in the type in which it is compared, so that '1' and '01' fall in one group."""
    if isinstance(condition, Call) and is_call(condition, "=", "<=>"):
        for inner, outer in (condition.arguments, condition.arguments[::-1]):
            if not is_correlated(inner) and not any(isinstance(part, ColumnRef) for part in walk(outer)):
                compared = cast_to(inner, comparison_type(inner.type, outer.type) or inner.type)
                return key_equality(condition.name, outer, compared, condition.span)
    return None


def _aggregate_of_nothing(part: Expression) -> Expression | None:
    return Constant(part.type, _ON_NO_ROWS.get(part.function.name)) if isinstance(part, Aggregate) else None
