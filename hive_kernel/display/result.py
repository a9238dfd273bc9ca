"""What a statement shows: its rows, its plan, or a line on what it did, after any warnings."""

from __future__ import annotations

from hive_kernel.display import markup
from hive_kernel.display.grid.static import Grid
from hive_kernel.results import Result

_MOST_LOG_LINES = 200


def has_something_to_show(result: Result) -> bool:
    return bool(result.schema or result.warnings or result._note)


def lead_html(result: Result) -> str:
    """The warnings, and the end of a server's log, folded."""
    warnings, log = "".join(map(markup.warning, result.warnings)), markup.log_lines(result.log[-_MOST_LOG_LINES:])
    return warnings + f'<details class="hive-note"><summary>Server log</summary>{log}</details>' * bool(log)


def result_bundle(result: Result) -> dict[str, str]:
    if result.comparison:
        from hive_kernel.display.plans.comparison import comparison_html

        html, text = comparison_html(result.comparison), str(result.comparison)
    elif result._is_plan and result.plan:
        from hive_kernel.display.plans.static import plan_html, plan_text

        html = markup.note(result._note) + plan_html(result.plan)
        text = "\n".join(filter(None, [result._note, plan_text(result.plan)]))
    elif result.schema:
        grid = Grid(result)
        html, text = grid.to_html(), grid.to_text()
    else:
        html, text = markup.note(result._note), result._note
    return {
        "text/html": markup.output(lead_html(result), html),
        "text/plain": "".join(f"Warning: {warning}\n" for warning in result.warnings) + text,
    }
