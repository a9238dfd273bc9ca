"""A plan as one HTML file."""

from __future__ import annotations

from hive_kernel.display import assets
from hive_kernel.display.plans.diagram import Diagram
from hive_kernel.display.plans.live import LivePlan
from hive_kernel.display.plans.static import plan_html
from hive_kernel.explain.plan import Plan

_MOST_STAGES = 30
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline' blob:"


def page(plan: Plan) -> str:
    """It has no kernel to ask, so it carries the layouts that a reader is most likely to want, and no rows."""
    diagram = Diagram(plan)
    live, stages = LivePlan(diagram), diagram.collapsible
    choices: list[list[str]] = [[], stages]
    if len(stages) <= _MOST_STAGES:
        choices += [[other for other in stages if other != stage] for stage in stages]
        choices += [] if diagram.collapsed_at_first else [[stage] for stage in stages]
    drawings = [live.drawing(choice) for choice in dict.fromkeys(map(tuple, choices))]
    arguments = assets.as_script([live.state(), drawings])
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}"><title>Hive plan</title>
<style>{assets.style("style.css")}{assets.styles_of("plan-page.js")}</style></head>
<body><main class="hive-output hive-page">{plan_html(plan)}</main>
<script type="module">(await {assets.loading("plan-page.js")})[0].open(...{arguments})</script></body></html>
"""
