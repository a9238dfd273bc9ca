"""Sending an output to the notebook: first a static copy, which is saved, then the widget that stands in for it."""

from __future__ import annotations

import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from IPython.core.getipython import get_ipython
from IPython.display import display
from traitlets import Bool
from traitlets.config import Configurable

from hive_kernel.display import markup
from hive_kernel.display.part import Part
from hive_kernel.display.result import lead_html, result_bundle
from hive_kernel.errors import HiveError
from hive_kernel.results import Result

if TYPE_CHECKING:
    from hive_kernel.display.widget import PartWidget
    from hive_kernel.explain.comparison import Comparison
    from hive_kernel.explain.plan import Plan

Bundle = dict[str, str]


class _Shown(NamedTuple):
    copy: str  # the id of the static output
    widget: PartWidget | None


class DisplayOptions(Configurable):
    diagram = Bool(True, help="Whether a query's diagram stands beside its rows, or is folded away.").tag(config=True)
    interactive = Bool(
        None, allow_none=True, help="Whether outputs are widgets. None: unless a program runs the notebook."
    ).tag(config=True)


def show_result(result: Result) -> None:
    static = result_bundle(result)
    lead = lead_html(result)
    if result.comparison:
        show(static, partial(_live_comparison, result.comparison), lead=lead)
    elif result._is_plan and result.plan:
        show(static, partial(_live_plan, result.plan), lead=lead + markup.note(result._note))
    elif result.schema:
        has_plan, is_folded = result._make_plan is not None, not _options().diagram
        shown = show(static, partial(_live_rows, result, is_folded), lead=lead, size=int(result._rows.estimated_size()))
        if has_plan and not is_folded and _kernel():
            _after_the_cell(partial(_add_diagram, static, shown, result))
    else:
        show(static, None)


def show_plan(plan: Plan) -> None:
    show(plan._repr_mimebundle_(), partial(_live_plan, plan))


def show_comparison(comparison: Comparison) -> None:
    show(comparison._repr_mimebundle_(), partial(_live_comparison, comparison))


def show(static: Bundle, make_part: Callable[[], Part] | None, *, lead: str = "", size: int = 0) -> _Shown:
    """`lead` is HTML above the part, and `size` the bytes that the part keeps."""
    copy = uuid.uuid4().hex
    display(_marked(static, copy), raw=True, display_id=copy)
    if make_part and _is_interactive():
        from hive_kernel.display.widget import show_widget

        with suppress(HiveError):  # what is too large for a widget keeps its static copy
            return _Shown(copy, show_widget(make_part(), copy, lead, size))
    return _Shown(copy, None)


def _marked(static: Bundle, copy: str) -> Bundle:
    return static | {"text/html": f'<div data-hive-copy="{copy}">{static["text/html"]}</div>'}


def _live_plan(plan: Plan) -> Part:
    from hive_kernel.display.plans.diagram import diagram_for_cell
    from hive_kernel.display.plans.live import LivePlan

    return LivePlan(diagram_for_cell(plan))


def _live_comparison(comparison: Comparison) -> Part:
    from hive_kernel.display.plans.comparison import LiveComparison

    return LiveComparison(comparison)


def _live_rows(result: Result, is_folded: bool) -> Part:
    from hive_kernel.display.grid.live import LiveGrid
    from hive_kernel.display.query import LiveQuery

    return LiveQuery(result, is_folded) if result._make_plan else LiveGrid(result)


def _add_diagram(static: Bundle, shown: _Shown, result: Result) -> None:
    from hive_kernel.display.query import beside_diagram

    if shown.widget:
        shown.widget.answer_ahead("plan")
    both = static | {"text/html": beside_diagram(static["text/html"], result)}
    display(_marked(both, shown.copy), raw=True, display_id=shown.copy, update=True)


def _after_the_cell(action: Callable[[], None]) -> None:
    """So that no statement's rows wait for an earlier one's diagram."""
    events = _kernel().shell.events

    def once() -> None:
        events.unregister("post_execute", once)
        with suppress(KeyboardInterrupt):  # the cell has succeeded, and its widget can still ask
            action()

    events.register("post_execute", once)


def _kernel() -> Any:
    return getattr(get_ipython(), "kernel", None)


def _options() -> DisplayOptions:
    configured = getattr(get_ipython(), "configurables", ())
    return next((each for each in configured if isinstance(each, DisplayOptions)), DisplayOptions())


def _is_interactive() -> bool:
    """nbconvert and papermill take no input. They would save each widget, and fetch its scripts from the network."""
    chosen = _options().interactive
    return bool(_kernel() and (_kernel()._allow_stdin if chosen is None else chosen))
