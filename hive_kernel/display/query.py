"""A query's rows, with its diagram beside them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING

from hive_kernel.display import markup
from hive_kernel.display.grid.live import LiveGrid
from hive_kernel.display.part import Json, Part, Question
from hive_kernel.errors import HiveError, execution_error
from hive_kernel.results import Result

if TYPE_CHECKING:
    from hive_kernel.display.plans.diagram import Diagram


class LiveQuery(Part):
    """Nothing of the plan is computed until it is asked for, which is after the rows have been sent."""

    script = "query.js"

    def __init__(self, result: Result, is_folded: bool) -> None:
        self._result, self._is_folded, self._grid = result, is_folded, LiveGrid(result)

    def state(self) -> Json:
        return {"grid": self._grid.state(), "isFolded": self._is_folded}

    def questions(self) -> Mapping[str, Question]:
        grid = {f"grid {name}": each for name, each in self._grid.questions().items()}
        plan: Mapping[str, Question] = {
            "plan": cache(lambda: self._plan.state()),
            "plan question": lambda name, values: self._plan.questions()[name](**values),
        }
        return {**grid, **plan}

    @cached_property
    def _plan(self) -> Part:
        from hive_kernel.display.plans.live import LivePlan

        return LivePlan(_diagram(self._result))


def beside_diagram(rows_html: str, result: Result) -> str:
    try:
        diagram = _diagram(result)
        drawn = diagram.to_image(diagram.collapsed_at_first)
    except HiveError as error:
        drawn = markup.note(f"No diagram: {error.message}")
    rows = f'<div style="max-width:100%">{rows_html}</div>'
    folding = f'<details open style="max-width:100%"><summary>Diagram</summary>{drawn}</details>'
    return markup.output(f'<div style="display:flex;flex-wrap:wrap;gap:4px 32px">{rows}{folding}</div>')


def _diagram(result: Result) -> Diagram:
    from hive_kernel.display.plans.diagram import diagram_for_cell

    if result._is_plan_costly:
        raise execution_error("Hive's plan repeats a large part of this query for each use. EXPLAIN makes that plan.")
    assert result.plan
    return diagram_for_cell(result.plan)
