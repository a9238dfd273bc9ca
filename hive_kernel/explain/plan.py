"""The public `Plan`."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from hive_kernel.explain import structure, tree
from hive_kernel.explain.advice import Advice, findings
from hive_kernel.explain.as_json import to_document
from hive_kernel.explain.meaning.insight import Planner
from hive_kernel.explain.meaning.records import PlanOperator, records
from hive_kernel.explain.meaning.steps import Step, steps

if TYPE_CHECKING:
    from hive_kernel.explain.comparison import Comparison
    from hive_kernel.operators.nodes import Operator
    from hive_kernel.results import Result


class Plan:
    """A Hive plan. Get one from `Result.plan` or `Plan.parse`."""

    def __init__(
        self,
        sections: Sequence[tree.Line],
        planner: Planner | None = None,
        first_rows: Callable[[Operator], Result] | None = None,
    ) -> None:
        self._sections = sections
        self._planner = planner
        self._first_rows = first_rows

    @classmethod
    def parse(cls, text: str) -> Plan:
        """Read what EXPLAIN printed, as text or JSON."""
        from hive_kernel.explain.reading import read_plan

        return cls(read_plan(text))

    @cached_property
    def operators(self) -> tuple[PlanOperator, ...]:
        """Each stage and then its operators, in the order of the text."""
        return tuple(self._records.values())

    @cached_property
    def advice(self) -> tuple[Advice, ...]:
        """What would be slow or wrong on a cluster, each with its fix. A good query has none."""
        return tuple(
            Advice(kind, message, fix, self._records[id(step.line)])
            for kind, step, (message, fix) in findings(self._steps, self._planner)
        )

    def to_text(self) -> str:
        """As EXPLAIN prints it."""
        return "\n".join(tree.to_lines(self._sections))

    def to_json(self) -> str:
        """In the layout of EXPLAIN FORMATTED."""
        return json.dumps(to_document(self._sections), ensure_ascii=False)

    def to_dot(self) -> str:
        """The diagram, in Graphviz's language."""
        from hive_kernel.explain.drawing import to_dot

        return to_dot(self._sections)

    def to_svg(self) -> str:
        """The diagram, laid out."""
        from hive_kernel.explain.layout import to_svg

        return to_svg(self.to_dot())

    def to_html(self) -> str:
        """A page with the interactive diagram, which needs no other file and no network."""
        from hive_kernel.display.plans.page import page

        return page(self)

    def compare(self, other: Plan) -> Comparison:
        """Which stages and operators differ, and the bytes that each plan shuffles."""
        from hive_kernel.explain.comparison import Comparison

        return Comparison(self, other)

    @cached_property
    def _steps(self) -> list[Step]:
        return steps(self._sections, self._planner)

    @cached_property
    def _records(self) -> dict[int | str, PlanOperator]:
        return records(self._sections, self.to_text(), self._steps, self._planner)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Plan of {', '.join(stage.name for stage in structure.stages(self._sections))}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from hive_kernel.display.plans.static import plan_bundle

        return plan_bundle(self)

    def _ipython_display_(self) -> None:
        from hive_kernel.display.showing import show_plan

        show_plan(self)
