"""What in a plan would be slow or wrong on a cluster. Each check looks at one operator."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from hive_kernel.explain import structure
from hive_kernel.explain.advice.joins import cross_product, join_key_types
from hive_kernel.explain.advice.measured import estimate_off, skewed_key
from hive_kernel.explain.advice.outer_joins import outer_join_undone
from hive_kernel.explain.advice.reducers import count_distinct_one_reducer, order_by_one_reducer
from hive_kernel.explain.advice.scans import missing_statistics, no_partition_pruned
from hive_kernel.explain.advice.survey import Finding, Survey
from hive_kernel.explain.meaning.insight import Planner
from hive_kernel.explain.meaning.records import PlanOperator
from hive_kernel.explain.meaning.steps import Step

# By their public kinds. Those that can change the answer come first.
CHECKS: dict[str, Callable[[Step, Survey], Finding | None]] = {
    "outer_join_undone": outer_join_undone,
    "join_key_types": join_key_types,
    "cross_product": cross_product,
    "no_partition_pruned": no_partition_pruned,
    "order_by_one_reducer": order_by_one_reducer,
    "count_distinct_one_reducer": count_distinct_one_reducer,
    "skewed_key": skewed_key,
    "missing_statistics": missing_statistics,
    "estimate_off": estimate_off,
}


@dataclass(frozen=True)
class Advice:
    """Get it from `Plan.advice`. A fix that ends in a semicolon is a statement."""

    kind: str
    message: str
    fix: str
    operator: PlanOperator

    def __str__(self) -> str:
        return f"{self.message}\n  Fix: {self.fix}"


def findings(steps: Sequence[Step], planner: Planner | None) -> Iterator[tuple[str, Step, Finding]]:
    """Each once, though the choices of a conditional stage repeat their operators."""
    survey = Survey(steps, planner.settings if planner else None)
    for kind, check in CHECKS.items():
        seen: set[object] = set()
        for step in steps:
            if (finding := check(step, survey)) and not seen & (marks := {finding.message, _original(step)}):
                seen |= marks
                yield kind, step, finding


def _original(step: Step) -> object:
    """The same for each copy of an operator. A pasted join is known by its keys and columns."""
    if step.subject or not step.is_join:
        return step.subject or step
    return tuple(structure.by_input(step.line, "keys")), step.line.get("outputColumnNames"), step.node.estimate
