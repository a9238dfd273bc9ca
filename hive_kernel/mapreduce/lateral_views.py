"""Hive runs a LATERAL VIEW as a fork: one branch keeps the row, one makes rows from it, and they join again."""

from __future__ import annotations

from dataclasses import dataclass, replace

from hive_kernel.operators.expressions import ColumnRef
from hive_kernel.operators.nodes import UDTF, Columns, LateralView, Operator, Select, numbered
from hive_kernel.operators.walking import AnyOperator


@dataclass(frozen=True, eq=False)
class LateralViewForward(Operator):
    pass


@dataclass(frozen=True, eq=False)
class LateralViewJoin(Operator):
    schema: Columns

    @property
    def columns(self) -> Columns:
        return self.schema


def forked(view: LateralView, origin: Operator) -> LateralViewJoin:
    def stamped(node: AnyOperator) -> AnyOperator:
        return replace(node, origin=origin, spans=origin.spans)

    forward = stamped(LateralViewForward(view.inputs))
    kept = Select((forward,), {c.name: c for c in view.passed.values() if isinstance(c, ColumnRef)}, is_star=True)
    made = UDTF((stamped(Select((forward,), numbered(view.arguments))),), view.name, view.bound, view.is_outer)
    return stamped(LateralViewJoin((stamped(kept), stamped(made)), view.columns))
