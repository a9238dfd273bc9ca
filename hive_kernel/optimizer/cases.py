"""The CASE expressions that come to something shorter."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.operators.calls import FALSE, call
from hive_kernel.operators.expressions import Call, Constant, Expression, is_call
from hive_kernel.types.model import BOOLEAN


def without_case(expression: Expression, *, in_filter: bool) -> Expression | None:
    if is_call(expression, "="):
        for case, other in (expression.arguments, expression.arguments[::-1]):
            if isinstance(case, Call) and is_call(case, "when", "case") and isinstance(other, Constant):
                compared = _compared_in_each_branch(replace(case, span=expression.span), other)
                return compared and (_of_one_branch(compared, in_filter) or compared)
    return _of_one_branch(expression, in_filter) if is_call(expression, "when", "case") else None


def _compared_in_each_branch(case: Call, other: Constant) -> Call | None:
    def compared(result: Expression) -> Expression:
        equality = call("=", result, other)
        return Constant(BOOLEAN, equality.value) if equality.is_constant else equality

    first, last = 1 + is_call(case, "case"), len(case.arguments) - 1
    results = {*range(first, last, 2), last}
    if any(case.arguments[at].type != case.type for at in results):  # it would no longer be converted
        return None
    arguments = [compared(each) if at in results else each for at, each in enumerate(case.arguments)]
    return call(case.function.name, *arguments, span=case.span)


def _of_one_branch(case: Expression, in_filter: bool) -> Expression | None:
    tested = 1 + is_call(case, "case")
    if len(case.arguments) > tested + 2:
        return None
    condition = call("=", *case.arguments[:2]) if is_call(case, "case") else case.arguments[0]
    then, otherwise, *_ = *case.arguments[tested:], Constant(case.type, None)
    if isinstance(condition, Constant):
        return then if condition.value else otherwise
    if not (isinstance(then, Constant) and isinstance(otherwise, Constant)):
        return None
    if then == otherwise:
        return then
    if then.value is True and otherwise.value is None and in_filter:
        return replace(condition, span=case.span)
    if {type(then.value), type(otherwise.value)} != {bool}:
        return None
    holds = call("nvl", condition, FALSE, span=case.span)
    return holds if then.value else call("not", holds, span=case.span)
