"""A long OR of equalities on one column becomes an IN."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.operators.calls import call
from hive_kernel.operators.expressions import ColumnRef, Constant, Expression, is_call, rewrite
from hive_kernel.operators.nodes import Filter, Operator
from hive_kernel.operators.walking import Sinks, rebuild
from hive_kernel.settings import Settings


def gather_equalities(sinks: Sinks, settings: Settings) -> Sinks:
    fewest = settings.number("hive.optimize.point.lookup.min")

    def as_list(condition: Expression) -> Expression | None:
        if not (is_call(condition, "or") and len(condition.arguments) >= fewest):
            return None
        pairs = [_column_and_value(each) for each in condition.arguments]
        columns = {pair and pair[0] for pair in pairs}
        if len(columns) != 1 or not (column := columns.pop()):
            return None
        return call("in", column, *(pair[1] for pair in pairs if pair), span=condition.span)

    def gather(node: Operator, _: Operator) -> Operator:
        return replace(node, predicate=rewrite(node.predicate, as_list)) if isinstance(node, Filter) else node

    return rebuild(sinks, gather)


def _column_and_value(condition: Expression) -> tuple[ColumnRef, Constant] | None:
    """IN compares floats in another way than = does."""
    for column, value in (condition.arguments, condition.arguments[::-1]) if is_call(condition, "=") else ():
        if isinstance(column, ColumnRef) and isinstance(value, Constant) and column.type == value.type:
            return None if column.type.is_floating else (column, value)
    return None
