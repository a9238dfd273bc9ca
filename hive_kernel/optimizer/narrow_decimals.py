"""Hive sizes decimal arithmetic again when it runs, by the digits of each operand that has turned out constant."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from hive_kernel.operators.calls import call_of, is_decimal_arithmetic
from hive_kernel.operators.expressions import Call, Constant, Expression, Widened, substitute, with_arguments


def narrow_decimals(expression: Expression, constants: Mapping[str, Constant]) -> Expression:
    """Of the same type, but `amount / n` has six places, not thirteen, where n is known to be 7."""
    narrow = _narrowed(expression, constants) if constants else expression
    return narrow if narrow.type == expression.type else Widened(expression.type, arguments=(narrow,), span=narrow.span)


def _narrowed(expression: Expression, constants: Mapping[str, Constant]) -> Expression:
    if not (isinstance(expression, Call) and is_decimal_arithmetic(expression)):
        return with_arguments(expression, [narrow_decimals(each, constants) for each in expression.arguments])
    operands = [_narrowed(each, constants) for each in expression.arguments]
    known = [substitute(each, constants) for each in operands]
    if tuple(known) == expression.arguments:
        return expression
    return replace(call_of(expression.function, expression.name, known, expression.span), arguments=tuple(operands))
