"""A WHERE that drops the very rows that an outer join was written to keep."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from hive_kernel.errors import HiveError
from hive_kernel.explain.advice.survey import Finding, Survey
from hive_kernel.explain.meaning.steps import Step
from hive_kernel.functions.comparisons import ORDERINGS
from hive_kernel.operators.calls import conjuncts
from hive_kernel.operators.expressions import Cast, Constant, Expression, Field, column_names, is_call, substitute
from hive_kernel.operators.nodes import Filter, Join, Select
from hive_kernel.syntax.nodes import JoinKind

_NULL_WITH_ANY_NULL = ("=", "<>", *ORDERINGS, "+", "-", "*", "/", "%", "not", "like", "rlike", "concat", "datediff")
Padding = Mapping[str, Expression]  # the columns that are NULL in a row that found no match


def outer_join_undone(step: Step, survey: Survey) -> Finding | None:
    if not isinstance(join := step.subject, Join) or len(step.inputs) != len(join.inputs):
        return None
    for kind, padded in _padded_inputs(join):
        nulls = {name: Constant(c.type, None) for name, (at, c) in join.outputs.items() if at in padded}
        for condition in _dropping(step, nulls):
            tables = " or ".join(filter(None, (survey.tables(step.inputs[at]) for at in padded))) or "the other side"
            return _finding(kind, condition, tables)
    return None


def _padded_inputs(join: Join) -> Iterator[tuple[JoinKind, range]]:
    """Those that are NULL together. The joins that we make for subqueries are not the user's."""
    for link in join.steps:
        if link.matches == "all" and not link.kind.hides_right:
            if link.kind.keeps_left:
                yield link.kind, range(link.right, link.right + 1)
            if link.kind.keeps_right:
                yield link.kind, range(link.right)


def _dropping(join: Step, padding: Padding) -> Iterator[Expression]:
    """The user's conditions after the join that such a row cannot meet."""
    for step in join.onwards("Filter Operator", "Select Operator"):
        if isinstance(node := step.subject, Select):
            values = {name: substitute(value, padding) for name, value in node.values.items() if _reads(value, padding)}
            padding = {name: Constant(value.type, None) for name, value in values.items() if _is_null(value)}
        elif isinstance(node, Filter):
            written = (each for each in conjuncts(node.predicate) if each.span and _reads(each, padding))
            yield from (each for each in written if _is_never_true(substitute(each, padding)))


def _reads(value: Expression, padding: Padding) -> bool:
    return not padding.keys().isdisjoint(column_names(value))


def _is_never_true(condition: Expression) -> bool:
    if is_call(condition, "and", "or"):
        return (any if is_call(condition, "and") else all)(map(_is_never_true, condition.arguments))
    return _is_null(condition) or _value(condition) is False


def _is_null(value: Expression) -> bool:
    if isinstance(value, Constant):
        return value.constant is None
    if isinstance(value, Cast | Field) or is_call(value, *_NULL_WITH_ANY_NULL):
        return any(map(_is_null, value.arguments))
    if is_call(value, "between"):
        return _is_null(value.arguments[-3]) or all(map(_is_null, value.arguments[-2:]))
    return _is_null(value.arguments[0]) if is_call(value, "in") else _value(value) is None


def _value(value: Expression) -> object:
    """The expression itself, where that is not known."""
    try:
        return value.value if value.is_constant and value.type.is_primitive else value
    except HiveError:
        return value


def _finding(kind: JoinKind, condition: Expression, tables: str) -> Finding:
    assert condition.span
    written = condition.span.on_one_line
    message = f"{written} drops the rows that have no match in {tables}, which the {kind.name} JOIN was to keep."
    if kind == JoinKind.FULL:
        return Finding(message, f"Filter {tables} in a subquery before the join, or write the join that you mean.")
    if is_call(condition, "isnotnull"):
        return Finding(message, f"If only the rows that match in {tables} are wanted, write an inner JOIN.")
    return Finding(message, f"To keep them, move {written} into the ON of that join. If not, write an inner JOIN.")
