"""A call that an operator has several times is computed once. Polars cannot tell that ours are the same."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import polars as pl

from hive_kernel.operators.expressions import Call, Cast, ColumnRef, Expression, frame_name, rewrite, with_arguments
from hive_kernel.types.staging import stage_as


def built_together(values: Sequence[Expression]) -> list[pl.Expr]:
    """Inside a staging."""
    repeated, columns = _repeated(values), dict[Expression, ColumnRef]()

    def as_column(part: Expression) -> Expression | None:
        if part in repeated and part not in columns:
            computed = with_arguments(part, [rewrite(argument, as_column) for argument in part.arguments]).to_polars()
            columns[part] = ColumnRef(part.type, f"REPEATED {len(columns)}")
            stage_as(frame_name(columns[part].name), computed)
        return columns.get(part)

    return [(rewrite(value, as_column) if repeated else value).to_polars() for value in values]


def _repeated(values: Sequence[Expression]) -> set[Expression]:
    """Only those that every row reaches: in a branch, a call may fail for the rows that do not take it."""
    counts, unconditional = Counter[Expression](), set[Expression]()
    pending = [(value, True) for value in values]
    while pending:
        part, is_reached = pending.pop()
        if not part.arguments or part.is_constant:
            continue
        is_new = not counts[part] or (is_reached and part not in unconditional)
        counts[part] += 1
        if is_reached and part.is_deterministic and isinstance(part, Call | Cast):
            unconditional.add(part)
        if is_new or not part.is_deterministic:
            branches = isinstance(part, Call) and part.bound.reaches is not None
            pending += [(argument, is_reached and not (branches and at)) for at, argument in enumerate(part.arguments)]
    return {part for part in unconditional if counts[part] > 1}
