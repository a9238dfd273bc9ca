"""How many rows Hive expects to pass a filter, when it has no statistics on the columns."""

from __future__ import annotations

from hive_kernel.functions.comparisons import ORDERINGS
from hive_kernel.operators.expressions import Constant, Expression, is_call


def passing_rows(condition: Expression, rows: int) -> int:
    if isinstance(condition, Constant):
        return 0 if condition.value is False else rows
    if is_call(condition, "and", "or", "not", "in", "between"):
        return _of_compound(condition, rows) if rows > 1 else 1
    if is_call(condition, "<>", "isnotnull"):
        return rows
    return rows // 3 if is_call(condition, *ORDERINGS) else rows // 2


def _of_compound(condition: Expression, rows: int) -> int:
    operands = condition.arguments
    if is_call(condition, "and"):
        passing = rows
        for operand in operands:
            passing = passing_rows(operand, max(passing, 1))
        return passing
    if is_call(condition, "or"):
        passing = 0
        for operand in operands:
            passing += passing_rows(operand, rows) if passing < rows else 0
        return passing
    if is_call(condition, "not"):
        return rows - passing_rows(operands[0], rows) if operands[0].arguments else rows // 2
    if is_call(condition, "between"):
        return max(rows // 3, 1) // 3
    is_plain = not operands[0].arguments and all(isinstance(operand, Constant) for operand in operands[1:])
    return (rows + is_plain) // 2  # a plain IN rounds up
