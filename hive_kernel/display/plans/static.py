"""A plan as its diagram, with Hive's text beside it."""

from __future__ import annotations

from html import escape
from itertools import groupby

from hive_kernel.display import markup
from hive_kernel.display.plans.diagram import advice_flag, diagram_for_cell, is_only_text
from hive_kernel.errors import HiveError
from hive_kernel.explain.advice import Advice
from hive_kernel.explain.meaning.records import PlanOperator
from hive_kernel.explain.plan import Plan

_MOST_OPEN = 100  # operators; more than in the viewer, since an image cannot be expanded


def plan_bundle(plan: Plan) -> dict[str, str]:
    return {"text/html": markup.output(plan_html(plan)), "text/plain": plan_text(plan)}


def plan_text(plan: Plan) -> str:
    advice = () if is_only_text(plan) else plan.advice
    return "\n".join([plan.to_text(), *(f"Advice: {each}" for each in advice)])


def plan_html(plan: Plan) -> str:
    text = f"<details open><summary>Hive's text</summary><pre>{escape(plan.to_text())}</pre></details>"
    try:
        diagram = diagram_for_cell(plan)
    except HiveError as error:
        return markup.warning(error.message) + text.replace("<details open>", "<details>", 1)
    both = f'<div class="hive-plan">{diagram.to_image(diagram.collapsed_beyond(_MOST_OPEN))}{text}</div>'
    return "".join(
        [
            markup.style("advice.css"),
            markup.style("static-plan.css"),
            *map(advice_html, plan.advice),
            _operators(plan),
            both,
        ]
    )


def advice_html(advice: Advice) -> str:
    place = f'<b class="hive-place">▲ {escape(advice.operator.stage)} {escape(advice.operator.name)}</b>'
    tone = "hive-advice hive-hint" if advice_flag(advice).tone == "hint" else "hive-advice"
    fix = _code(advice.fix) if advice.fix.endswith(";") else escape(advice.fix)
    return f'<div class="{tone}">{place} {escape(advice.message)} <b>Fix:</b> {fix}</div>'


def _operators(plan: Plan) -> str:
    rows = []
    for _, (stage, *operators) in groupby(plan.operators, lambda each: each.stage):
        rows.append(f'<dt class="hive-stage">{escape(f"{stage.stage} {stage.name}")}</dt>')
        rows.append(f'<dd class="hive-stage">{escape(stage.explanation)}</dd>')
        rows += [f"<dt>{escape(each.name)}</dt><dd>{_operator(each)}</dd>" for each in operators]
    return f'<details class="hive-meaning"><summary>What each operator does</summary><dl>{"".join(rows)}</dl></details>'


def _operator(operator: PlanOperator) -> str:
    names = [f"{name} = {real}" for name, real in operator.makes.items() if name.startswith(("_col", "KEY.", "VALUE."))]
    facts = {"from": [operator.sql] if operator.sql else [], "makes": names}
    notes = (
        f'<div class="hive-note">{word} {" ".join(map(_code, each))}</div>' for word, each in facts.items() if each
    )
    return escape(operator.explanation) + "".join(notes)


def _code(text: str) -> str:
    return f"<code>{escape(text)}</code>"
