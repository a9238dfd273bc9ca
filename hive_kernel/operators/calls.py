"""Making a typed call of a function, and taking conditions apart and putting them together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import polars as pl

from hive_kernel.errors import HiveError, Span
from hive_kernel.functions import FUNCTIONS
from hive_kernel.functions.binding import AnyBound, ArgumentError, Bound, BoundAggregate
from hive_kernel.functions.registry import Function
from hive_kernel.operators.expressions import Aggregate, Call, Constant, Expression, is_call
from hive_kernel.types.model import BOOLEAN, DecimalType, depth

TRUE, FALSE = Constant(BOOLEAN, True), Constant(BOOLEAN, False)
_DEEPEST_TYPE = 128  # printing a value takes the cube of its depth


def bind(function: Function, name: str, arguments: Sequence[Expression], span: Span | None) -> AnyBound:
    if len(arguments) not in function.argument_counts:
        count = f"{len(arguments)} argument{'s' * (len(arguments) != 1)}"
        raise HiveError(f"{name} cannot take {count}. Usage: {function.usage}", span, function.errors.wrong_count)
    try:
        return function.bind(*arguments)
    except ArgumentError as error:
        culprit = error.argument if isinstance(error.argument, Expression) else None
        message = f"{function.usage} needs {error.expected}{f' here, not {culprit.type}' if culprit else ''}."
        code = (
            function.errors.wrong_nested
            if culprit and not culprit.type.is_primitive
            else function.errors.wrong_primitive
        )
        raise HiveError(message, (culprit and culprit.span) or span, error.code or code) from None


def call(name: str, *arguments: Expression, span: Span | None = None) -> Call:
    return call_of(FUNCTIONS[name], name, arguments, span)


def call_of(function: Function, name: str, arguments: Sequence[Expression], span: Span | None) -> Call:
    bound = bind(function, name, arguments, span)
    assert isinstance(bound, Bound)
    if not bound.type.is_primitive and depth(bound.type) > _DEEPEST_TYPE:
        raise HiveError(f"Arrays, maps and structs can be built {_DEEPEST_TYPE} levels deep.", span)
    return Call(bound.type, function, bound, name, arguments=tuple(arguments), span=span)


def key_equality(name: str, left: Expression, right: Expression, span: Span | None) -> Call:
    """= or <=> between the keys of a join, where alone nested values can be compared."""
    if left.type.is_primitive or right.type.is_primitive:
        return call(name, left, right, span=span)
    if left.type != right.type:
        raise HiveError(f"Cannot join a key of type {left.type} with one of type {right.type}.", span)
    bound = Bound(BOOLEAN, pl.Expr.eq_missing if name == "<=>" else pl.Expr.eq)
    return Call(BOOLEAN, FUNCTIONS[name], bound, name, arguments=(left, right), span=span)


def aggregate(name: str, *arguments: Expression, distinct: bool = False, span: Span | None = None) -> Aggregate:
    bound = bind(FUNCTIONS[name], name, arguments, span)
    assert isinstance(bound, BoundAggregate)
    return Aggregate(bound.type, FUNCTIONS[name], bound, distinct, arguments=arguments, span=span)


def is_decimal_arithmetic(expression: Expression) -> bool:
    return isinstance(expression.type, DecimalType) and is_call(expression, "+", "-", "*", "/", "%")


def flattened(name: str, operands: Iterable[Expression]) -> list[Expression]:
    """The operands of nested ANDs or ORs."""
    return [part for each in operands for part in (flattened(name, each.arguments) if is_call(each, name) else [each])]


def conjuncts(condition: Expression) -> list[Expression]:
    return flattened("and", condition.arguments) if is_call(condition, "and") else [condition]


def conjunction(conditions: Iterable[Expression]) -> Expression:
    parts = flattened("and", conditions)
    return call("and", *parts) if len(parts) > 1 else parts[0] if parts else TRUE


def is_unpadded(value: Expression) -> bool:
    """Until it is stored, a constant decimal gains no zeros, and upper(char) no spaces."""
    if value.is_constant:
        return isinstance(value.type, DecimalType)
    return isinstance(value, Call) and value.bound.is_unpadded and value.type.name == "char"
