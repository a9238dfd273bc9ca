"""The public `PlanOperator`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hive_kernel.explain import structure
from hive_kernel.explain.meaning import printed
from hive_kernel.explain.meaning.insight import Insight, Names, Planner
from hive_kernel.explain.meaning.sentences import action
from hive_kernel.explain.meaning.stage_sentences import stage_action
from hive_kernel.explain.meaning.steps import Step
from hive_kernel.explain.tree import Line

_OPERATOR_ID = re.compile(r" \[([A-Z]+_\d+)\]")
_NAMING = (
    "Union",
    *(f"{name} Operator" for name in ("Select", "Group By", "Reduce Output", "PTF", "UDTF", "Transform")),
)


@dataclass(frozen=True, kw_only=True)
class PlanOperator:
    """One operator of a plan, or a stage as a whole. Get them from `Plan.operators`."""

    stage: str
    name: str
    explanation: str
    sql: str = ""
    spans: tuple[tuple[str, int, int], ...] = field(default=(), repr=False)  # a text, and a slice of it
    reads: Mapping[str, str] = field(default_factory=dict, hash=False)
    makes: Mapping[str, str] = field(default_factory=dict, hash=False)
    estimated_rows: int | None = None
    actual_rows: int | None = None
    lines: range = field(default=range(0), repr=False)  # of Hive's text, counted from 0


def records(
    sections: Sequence[Line], text: str, steps: Sequence[Step], planner: Planner | None
) -> dict[int | str, PlanOperator]:
    """In the order of the text: a stage's by its name, and an operator's by the identity of its line."""
    numbers = _line_numbers(sections, text)

    def record(stage: str, line: Line, does: str, insight: Insight, step: Step | None = None) -> PlanOperator:
        own = [line, *(each for attribute in structure.attributes_of(line) for each in attribute.walk())]
        found = [at for each in (own if step else line.walk()) for at in numbers.get(id(each), ())]
        estimate = step and step.node.estimate
        return PlanOperator(
            stage=stage,
            name=line.name,
            explanation=" ".join(filter(None, [insight.action or does, insight.reason])),
            sql=" … ".join(span.text for span in insight.spans),
            spans=tuple((span.source.text, span.start, span.end) for span in insight.spans),
            reads=_renamed(step.reads()) if step else {},
            makes=_makes(step) if step else {},
            estimated_rows=estimate[0] if estimate else None,
            actual_rows=step.node.actual_rows if step else None,
            lines=range(min(found), max(found) + 1) if found else range(0),
        )

    made = {id(s.line): record(s.node.stage.name, s.line, action(s), s.insight, s) for s in steps}
    ordered: dict[int | str, PlanOperator] = {}
    for stage in structure.stages(sections):
        insight = planner.of_stage(stage.name) if planner else Insight()
        ordered[stage.name] = record(stage.name, stage.work, stage_action(stage), insight)
        ordered |= {id(line): made[id(line)] for line in stage.work.walk() if id(line) in made}
    return ordered


def _makes(step: Step) -> Names:
    made = step.insight.made
    if names := printed.split(step.line.get("outputColumnNames")):
        made = {name: made[name] for name in names if name in made}
    elif step.name == "Reduce Output Operator":
        made = {name: real for name, real in made.items() if name.startswith(("KEY.", "VALUE."))}
    elif step.name not in _NAMING:
        return {}
    return _renamed(made)


def _renamed(names: Names) -> Names:
    """Without the columns that go by their own names."""
    return {name: real for name, real in names.items() if name != real}


def _line_numbers(sections: Sequence[Line], text: str) -> dict[int, range]:
    """The text has blank lines too, and a constant may hold a line break."""
    rows = [row.strip() for row in text.split("\n")]
    lines = [line for section in sections for line in section.walk()]
    if any(section.printed_as for section in sections):  # a user-level plan, whose order is not the tree's
        first_row = {found[1]: at for at, row in [*enumerate(rows)][::-1] if (found := _OPERATOR_ID.search(row))}
        starts = {id(line): first_row[line.operator_id] for line in lines if line.operator_id in first_row}
        return {line: range(start, start + 1) for line, start in starts.items()}
    numbers, at = {}, 0
    for line in lines:
        first, *more = line.text.split("\n")
        try:
            start = rows.index(first.strip(), at)
        except ValueError:
            continue
        numbers[id(line)] = range(start, at := start + 1 + len(more))
    return numbers
