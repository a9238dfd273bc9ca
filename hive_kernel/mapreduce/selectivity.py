"""How many rows Hive expects to pass a filter."""

from __future__ import annotations

from collections.abc import Set

from hive_kernel.functions.comparisons import ORDERINGS
from hive_kernel.immutable import immutable
from hive_kernel.mapreduce.column_statistics import Known
from hive_kernel.operators.expressions import ColumnRef, Constant, Expression, is_call


def passing_rows(condition: Expression, rows: int, known: Known, unread: Set[str]) -> int:
    """`unread` are the columns that a scan does not find in its files, such as partition keys."""
    return _Guess(known, unread).passing(condition, rows) if rows > 1 else 1


@immutable
class _Guess:
    known: Known
    unread: Set[str]

    def passing(self, condition: Expression, rows: int) -> int:
        if isinstance(condition, Constant):
            return 0 if condition.value is False else rows
        if is_call(condition, "and", "or", "not", "in", "between"):
            return self._of_compound(condition, rows) if rows > 1 else 1
        columns = [each.name for each in condition.arguments if isinstance(each, ColumnRef)]
        column = self.known.get(columns[0]) if columns else None
        constants = [each for each in condition.arguments if isinstance(each, Constant)]
        if is_call(condition, "=", "<=>") and columns and constants:
            if columns[0] in self.unread:
                return rows
            if column and column.distinct:
                return int(rows / column.distinct + 0.5)
        if is_call(condition, "isnull") and column:
            return column.nulls
        if is_call(condition, "<>", "isnotnull"):
            return rows
        if is_call(condition, *ORDERINGS):
            return 0 if columns and constants and constants[0].value is None else rows // 3
        return rows // 2

    def _of_compound(self, condition: Expression, rows: int) -> int:
        operands = condition.arguments
        if is_call(condition, "and"):
            passing = rows
            for operand in operands:
                passing = self.passing(operand, max(passing, 1))
            return passing
        if is_call(condition, "or"):
            passing = 0
            for operand in operands:
                passing += self.passing(operand, rows) if passing < rows else 0
            return passing
        if is_call(condition, "not"):
            return rows - self.passing(operands[0], rows) if operands[0].arguments else rows // 2
        if is_call(condition, "between"):
            return max(rows // 3, 1) // 3
        columns = operands[0].arguments if is_call(operands[0], "struct") else operands[:1]
        are_plain = all(isinstance(each, ColumnRef) and each.name not in self.unread for each in columns)
        if are_plain and all(operand.is_constant for operand in operands[1:]):
            known = self.known.get(operands[0].name) if isinstance(operands[0], ColumnRef) else None
            share = min(len(set(operands[1:])) / known.distinct, 1) if known and known.distinct else 0.5 ** len(columns)
            return int(rows * share + 0.5)
        return rows // 2
