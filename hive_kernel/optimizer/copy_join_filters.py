"""A filter on one input's join keys also holds for the keys that they must equal."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.functions.comparisons import ORDERINGS
from hive_kernel.operators.calls import conjunction, conjuncts
from hive_kernel.operators.expressions import ColumnRef, Expression, column_names, is_call, rewrite
from hive_kernel.operators.nodes import Filter, Join, Operator
from hive_kernel.operators.walking import Sinks, rebuild
from hive_kernel.settings import Settings


def copy_join_filters(sinks: Sinks, _: Settings) -> Sinks:
    return rebuild(sinks, lambda node, _: _with_copies(node) if isinstance(node, Join) else node)


def _with_copies(join: Join) -> Join:
    copies: list[list[Expression]] = [[] for _ in join.inputs]
    for at, source in enumerate(join.inputs):
        for target in _reached_from(join, at):
            if isinstance(source, Filter) and (copy := on_other_keys(source.predicate, join, at, target)):
                copies[target] += conjuncts(copy)
    return replace(join, inputs=tuple(map(_filtered, join.inputs, copies)))


def on_other_keys(predicate: Expression, join: Join, source: int, target: int) -> Expression | None:
    """A predicate on input `source` as one on input `target`, if it reads nothing but the keys."""
    if any(step.is_not_in for step in join.steps) and not _drops_null(predicate, join.keys[source][0]):
        return None  # a NULL key must still see whether the subquery has any rows
    partners = {
        key: other for key, other in zip(join.keys[source], join.keys[target], strict=True) if not key.is_constant
    }
    masked = rewrite(predicate, lambda part: ColumnRef(part.type, "") if part in partners else None)
    return rewrite(predicate, partners.get) if predicate.is_deterministic and column_names(masked) == [""] else None


def _drops_null(predicate: Expression, key: Expression) -> bool:
    tests = [each for each in conjuncts(predicate) if is_call(each, "=", "<>", "in", "like", "isnotnull", *ORDERINGS)]
    return any(test.arguments[0] == key for test in tests)


def _reached_from(join: Join, start: int) -> list[int]:
    """The inputs whose rows matter only where they match a row of input `start`."""
    if len(join.steps) > 1 and any(join.null_safe) and any(step.kind.is_outer for step in join.steps):
        return []  # the NULLs that pad a row could match
    links = [(step.left, step.right) for step in join.steps if not step.kind.keeps_right]
    links += [(step.right, step.left) for step in join.steps if not step.kind.keeps_left]
    reached = [start]
    for at in reached:
        reached += [target for source, target in links if source == at and target not in reached]
    return sorted(reached[1:])


def _filtered(source: Operator, copies: list[Expression]) -> Operator:
    own = conjuncts(source.predicate) if isinstance(source, Filter) else []
    if set(copies) <= set(own):
        return source
    return Filter(source.inputs if own else (source,), conjunction(dict.fromkeys([*copies, *own])))
