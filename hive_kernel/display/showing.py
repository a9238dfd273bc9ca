"""Sending an output to the notebook: first a static copy, which is saved, then the widget that stands in for it."""

from __future__ import annotations

import uuid
from collections.abc import Callable

from IPython.core.getipython import get_ipython
from IPython.display import display
from traitlets import Bool
from traitlets.config import Configurable

from hive_kernel.display.part import Part
from hive_kernel.display.result import result_bundle
from hive_kernel.results import Result


class DisplayOptions(Configurable):
    diagram = Bool(True, help="Whether a query's diagram stands beside its rows, or is folded away.").tag(config=True)
    interactive = Bool(
        None, allow_none=True, help="Whether outputs are widgets. None: unless a program runs the notebook."
    ).tag(config=True)


def show_result(result: Result) -> None:
    from hive_kernel.display.grid.live import LiveGrid

    is_grid = result.schema and not (result._is_plan or result.comparison)
    show(result_bundle(result), (lambda: LiveGrid(result)) if is_grid else None)


def show(static: dict[str, str], make_part: Callable[[], Part] | None) -> None:
    copy = uuid.uuid4().hex
    display(static | {"text/html": f'<div data-hive-copy="{copy}">{static["text/html"]}</div>'}, raw=True)
    if make_part and _is_interactive():
        from hive_kernel.display.widget import PartWidget

        widget = PartWidget(make_part(), copy)
        view = {"version_major": 2, "version_minor": 1, "model_id": widget.model_id}
        display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)


def _options() -> DisplayOptions:
    configured = getattr(get_ipython(), "configurables", ())
    return next((each for each in configured if isinstance(each, DisplayOptions)), DisplayOptions())


def _is_interactive() -> bool:
    """nbconvert and papermill take no input. They would save each widget, and fetch its scripts from the network."""
    chosen = _options().interactive
    return getattr(getattr(get_ipython(), "kernel", None), "_allow_stdin", False) if chosen is None else chosen
