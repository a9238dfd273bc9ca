"""The kernel's half of the plan viewer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from hive_kernel.display import markup
from hive_kernel.display.grid.static import Grid
from hive_kernel.display.part import Download, Json, Part, Question
from hive_kernel.display.plans.diagram import Diagram
from hive_kernel.display.plans.static import advice_html
from hive_kernel.errors import HiveError, execution_error
from hive_kernel.explain import labels, structure
from hive_kernel.explain.layout import to_svg
from hive_kernel.explain.meaning.records import PlanOperator
from hive_kernel.explain.meaning.steps import Step
from hive_kernel.explain.tree import Line
from hive_kernel.interrupts.stopping import interrupted_after

MOST_OPERATORS, _SECONDS_FOR_ROWS = 2000, 5
_LONGEST_VALUE = 2000  # characters of an attribute; Hive's text has the rest


class LivePlan(Part):
    script = "plan.js"

    def __init__(self, diagram: Diagram) -> None:
        self._diagram, self._plan = diagram, diagram.plan

    def state(self) -> Json:
        plan, diagram = self._plan, self._diagram
        if len(diagram.steps) > MOST_OPERATORS:
            raise execution_error(f"The plan is too large to explore: it has over {MOST_OPERATORS:,} operators.")
        sources = [*dict.fromkeys(text for operator in plan.operators for text, _, _ in operator.spans)]
        places = {id(operator): at for at, operator in enumerate(plan.operators)}
        return {
            "text": plan.to_text(),
            "sources": sources,
            "operators": [self._operator(*each, sources) for each in zip(plan.operators, diagram.lines, strict=True)],
            "advice": [{"at": places[id(each.operator)], "html": advice_html(each)} for each in plan.advice],
            "collapsible": diagram.collapsible,
            "drawing": self.drawing(diagram.collapsed_at_first),
        }

    def questions(self) -> Mapping[str, Question]:
        return {"draw": self._draw, "rows": self._rows, "export": self._export}

    def drawing(self, collapsed: Sequence[str]) -> Json:
        """Or why there is none, where the viewer has no other to keep."""
        try:
            return self._draw(collapsed)
        except HiveError as error:
            return {"collapsed": collapsed, "html": markup.warning(error.message)}

    def _draw(self, collapsed: Sequence[str], real_names: bool = True) -> Json:
        return {"collapsed": collapsed, "html": self._diagram.to_html(collapsed, real_names)}

    def _operator(self, operator: PlanOperator, line: Line, sources: Sequence[str]) -> Json:
        step, renamed = self._diagram.steps.get(id(line)), self._diagram.renamed.get(id(line), line)
        return {
            "stage": operator.stage,
            "isStage": step is None,
            "title": labels.title(line),
            "summary": "; ".join(labels.node_details(step.node, renamed) if step else ())[:_LONGEST_VALUE],
            "explanation": operator.explanation,
            "flags": [flag.text for flag in self._diagram.flags.get(id(line), ())],
            "attributes": [_attribute(each) for each in structure.attributes_of(renamed) if step or each.value],
            "reads": [*operator.reads.items()],
            "makes": [*operator.makes.items()],
            # As text, since JavaScript's numbers lose the last digits of a bigint.
            "estimated": None if operator.estimated_rows is None else str(operator.estimated_rows),
            "actual": None if operator.actual_rows is None else str(operator.actual_rows),
            "size": labels.size(step.node.estimate[1]) if step and step.node.estimate else "",
            "spans": [(sources.index(text), start, end) for text, start, end in operator.spans],
            "lines": (operator.lines.start, operator.lines.stop),
            "hasRows": bool(self._plan._first_rows and step and self._source_of_rows(step)),
        }

    def _source_of_rows(self, step: Step) -> Step | None:
        """The file between two jobs is no operator of ours, and has the rows of the one before."""
        while not step.subject and step.inputs:
            step = step.inputs[0]
        return step if step.subject else None

    def _rows(self, at: int) -> Json:
        step = self._source_of_rows(self._diagram.steps[id(self._diagram.lines[at])])
        assert step and step.subject and self._plan._first_rows
        try:
            with interrupted_after(_SECONDS_FOR_ROWS):
                result = self._plan._first_rows(step.subject)
        except KeyboardInterrupt:
            raise execution_error(f"Stopped: the rows get {_SECONDS_FOR_ROWS} seconds at most.") from None
        if not result.schema:
            return {"html": markup.note("They have no columns, because nothing after this reads one.")}
        grid = Grid(result)
        notes = ["No rows." * result._rows.is_empty(), grid.count * grid.is_cut, result._note]
        return {"html": grid.table() + "".join(map(markup.note, notes))}

    def _export(self, kind: str, collapsed: Sequence[str], real_names: bool) -> Download:
        if kind == "html":
            return Download("plan.html", self._plan.to_html().encode())
        dot = self._diagram.to_dot(collapsed, real_names=real_names)
        return Download(f"plan.{kind}", (to_svg(dot) if kind == "svg" else dot).encode())


def _attribute(attribute: Line) -> tuple[str, str]:
    inner = [text for child in attribute.children for text in child.lines()]
    return attribute.name, labels.untyped("\n".join(filter(None, [attribute.value, *inner])))[:_LONGEST_VALUE]
