"""What a condition on several tables implies: keys to join them by and, for an OR, a filter of each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hive_kernel.execution.replanning.join_graphs import Keys, Member, as_condition, keys_in, sides_of
from hive_kernel.functions.comparisons import COMPARISONS
from hive_kernel.operators.calls import call, conjunction, conjuncts, flattened
from hive_kernel.operators.expressions import Call, Constant, Expression, cast_to, column_names, is_call, walk
from hive_kernel.types.model import MAX_PRECISION, DecimalType

_NEVER_FAILING = (*COMPARISONS, "in", "between", "like", "isnull", "isnotnull", "and", "or", "not")


def with_implied_conditions(conditions: Sequence[Expression], members: Sequence[Member]) -> list[Expression]:
    indirect = [each for each in conditions if is_call(each, "or") or (_equated(each) and not keys_in(each))]
    across = [each for each in indirect if not any(member.has(each) for member in members)]
    return [*(new for each in across for new in _implied(each, members)), *conditions]


def _implied(condition: Expression, members: Sequence[Member]) -> Iterator[Expression]:
    branches = [conjuncts(branch) for branch in flattened("or", [condition])]
    equalities = [{frozenset(keys[:2]) for part in parts if (keys := _equated(part))} for parts in branches]
    for part in branches[0]:
        if (keys := _equated(part)) and all(frozenset(keys[:2]) in each for each in equalities):
            yield as_condition(Keys(_with_one_zero(keys.left), _with_one_zero(keys.right)))
    read = set(column_names(condition))
    for member in members:
        if member.is_inner and read & member.names:
            own = [[part for part in parts if _can_go_first(part, member)] for parts in branches]
            common = [part for part in own[0] if all(part in parts for parts in own)]
            rest = [[part for part in parts if part not in common] for parts in own]
            yield from common
            if all(rest):
                yield call("or", *map(conjunction, rest))


def _equated(condition: Expression) -> Keys | None:
    if not is_call(condition, "="):
        return None
    scales = [each.type.scale for each in condition.arguments if isinstance(each.type, DecimalType)]
    if (keys := sides_of(condition)) or len(scales) < 2:
        return keys
    coarser = DecimalType(MAX_PRECISION, min(scales))  # where no type holds both, equal ones still round alike
    return Keys(cast_to(condition.arguments[0], coarser), cast_to(condition.arguments[1], coarser))


def _with_one_zero(key: Expression) -> Expression:
    """To =, -0.0 is 0.0; to a join it is not."""
    zero = Constant(key.type, 0.0)
    return call("if", call("=", key, zero), zero, key) if key.type.is_floating else key


def _can_go_first(condition: Expression, member: Member) -> bool:
    """It will see rows that the rest of its branch would have kept from it."""
    calls = (part for part in walk(condition) if isinstance(part, Call))
    return member.has(condition) and all(is_call(each, *_NEVER_FAILING) for each in calls)
