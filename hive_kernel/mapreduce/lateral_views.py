"""Hive runs a LATERAL VIEW as a fork: one branch keeps the row, one makes rows from it, and they join again."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.immutable import immutable
from hive_kernel.operators.calls import conjunction, conjuncts
from hive_kernel.operators.expressions import ColumnRef, Expression, column_names, substitute
from hive_kernel.operators.nodes import UDTF, Columns, Filter, LateralView, Operator, Select, numbered
from hive_kernel.operators.walking import AnyOperator


@immutable(eq=False)
class LateralViewForward(Operator):
    pass


@immutable(eq=False)
class LateralViewJoin(Operator):
    schema: Columns

    @property
    def columns(self) -> Columns:
        return self.schema

    @property
    def condition(self) -> Expression | None:
        """The filter in the function's branch, on this operator's own columns."""
        if not isinstance(branch := self.inputs[1], Filter):
            return None
        names = [column.name for column in branch.columns]
        return substitute(branch.predicate, dict(zip(names, self.columns[-len(names) :], strict=True)))


def filtered_after_function(node: Filter, view: LateralViewJoin, origin: Operator) -> Operator:
    """Conditions on nothing but the rows that the function makes go into its branch."""
    kept, function = view.inputs
    made = dict(zip((column.name for column in view.columns[len(kept.columns) :]), function.columns, strict=True))
    early = [each for each in conjuncts(node.predicate) if made.keys() >= set(column_names(each)) != set()]
    if not early or not node.predicate.is_deterministic:
        return node
    branch = Filter((function,), substitute(conjunction(early), made), origin=origin)
    view = replace(view, inputs=(kept, branch))
    late = [each for each in conjuncts(node.predicate) if each not in early]
    return replace(node, inputs=(view,), predicate=conjunction(late)) if late else view


def forked(view: LateralView, origin: Operator) -> LateralViewJoin:
    def stamped(node: AnyOperator) -> AnyOperator:
        return replace(node, origin=origin, spans=origin.spans)

    forward = stamped(LateralViewForward(view.inputs))
    kept = Select((forward,), {c.name: c for c in view.passed.values() if isinstance(c, ColumnRef)}, is_star=True)
    made = UDTF((stamped(Select((forward,), numbered(view.arguments))),), view.name, view.bound, view.is_outer)
    return stamped(LateralViewJoin((stamped(kept), stamped(made)), view.columns))
