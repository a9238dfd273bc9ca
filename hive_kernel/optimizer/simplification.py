"""Simplifying one expression, given the columns that are known to be constant."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from hive_kernel.errors import Span
from hive_kernel.functions.comparisons import ORDERINGS
from hive_kernel.operators.calls import FALSE, TRUE, call
from hive_kernel.operators.expressions import Call, Cast, ColumnRef, Constant, Expression, is_call, with_arguments
from hive_kernel.optimizer.cases import without_case
from hive_kernel.types.model import BOOLEAN

_OPPOSITES = {"=": "<>", "<": ">=", ">": "<=", "isnull": "isnotnull", "and": "or"}
_OPPOSITES |= {opposite: name for name, opposite in _OPPOSITES.items()}


def simplify(expression: Expression, constants: Mapping[str, Constant], *, in_filter: bool = False) -> Expression:
    """`in_filter` says that NULL and false come to the same."""
    if isinstance(expression, ColumnRef):
        return constants.get(expression.name, expression)
    if isinstance(expression, Constant):
        return expression
    if is_call(expression, "not") and (negated := _negated(expression.arguments[0], expression.span)):
        return simplify(negated, constants, in_filter=in_filter)
    passes_on = in_filter and is_call(expression, "and", "or")
    arguments = [simplify(argument, constants, in_filter=passes_on) for argument in expression.arguments]
    if expression.is_constant and expression.type.is_primitive and _are_constants(arguments):
        return Constant(expression.type, expression.value, span=expression.span)  # which it may know already
    expression = simplify_outermost(with_arguments(expression, arguments))
    shorter = without_case(expression, in_filter=in_filter)
    return shorter if shorter and shorter.type == expression.type else expression


def _negated(condition: Expression, span: Span | None) -> Expression | None:
    """NOT of a condition, with the NOT moved inwards."""
    if is_call(condition, "not") and condition.arguments[0].type == BOOLEAN:
        return condition.arguments[0]
    if not (isinstance(condition, Call) and (opposite := _OPPOSITES.get(condition.function.name))):
        return None
    is_logic = opposite in ("and", "or")
    return call(
        opposite, *(call("not", each, span=span) if is_logic else each for each in condition.arguments), span=span
    )


def simplify_outermost(expression: Expression) -> Expression:
    if expression.is_constant and expression.type.is_primitive and _are_constants(expression.arguments):
        return Constant(expression.type, expression.value, span=expression.span)
    if is_call(expression, "and"):
        return _shortened(expression, neutral=TRUE, decisive=FALSE)
    if is_call(expression, "or"):
        return _shortened(expression, neutral=FALSE, decisive=TRUE)
    return expression


def _are_constants(arguments: Sequence[Expression]) -> bool:
    return all(isinstance(argument, Constant) for argument in arguments)


def _shortened(logic: Expression, neutral: Constant, decisive: Constant) -> Expression:
    if decisive in logic.arguments and logic.is_deterministic:
        return decisive
    kept = [operand for operand in logic.arguments if operand != neutral]
    if len(kept) < 2 and all(operand.type == logic.type for operand in kept):
        return kept[0] if kept else neutral
    assert isinstance(logic, Call)
    return logic if len(kept) in (1, len(logic.arguments)) else call(logic.name, *kept, span=logic.span)


def without_implied_null_tests(conditions: list[Expression]) -> list[Expression]:
    """In a filter, `x > 1` already drops the rows that `x is not null` would."""
    compared = {_compared_column(condition) for condition in conditions if is_call(condition, "=", *ORDERINGS)}
    return [each for each in conditions if not (is_call(each, "isnotnull") and each.arguments[0] in compared)]


def _compared_column(comparison: Expression) -> Expression | None:
    bare = (operand.arguments[0] if isinstance(operand, Cast) else operand for operand in comparison.arguments)
    return next((operand for operand in bare if isinstance(operand, ColumnRef)), None)
