"""A plan as its diagram, with Hive's text beside it."""

from __future__ import annotations

from html import escape

from hive_kernel.display import markup
from hive_kernel.errors import HiveError
from hive_kernel.explain.plan import Plan


def plan_bundle(plan: Plan) -> dict[str, str]:
    return {"text/html": markup.output(plan_html(plan)), "text/plain": plan.to_text()}


def plan_html(plan: Plan) -> str:
    try:
        diagram = plan.to_svg()
    except HiveError as error:
        diagram = markup.warning(error.message)
    text = f"<details open><summary>Hive's text</summary><pre>{escape(plan.to_text())}</pre></details>"
    return f'<div class="hive-plan">{diagram}{text}</div>'
