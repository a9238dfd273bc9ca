"""The ipywidget that carries a part to the browser, and its questions back."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

import anywidget
from IPython.display import display
from traitlets import Dict, Unicode

from hive_kernel.display import assets
from hive_kernel.display.part import Download, Json, Part
from hive_kernel.errors import HiveError
from hive_kernel.interrupts.threads import outlasting_interrupts

_MOST_WIDGETS, _MOST_BYTES = 200, 2**30


class PartWidget(anywidget.AnyWidget):
    _esm = Unicode().tag(sync=True)
    _css = Unicode().tag(sync=True)
    _anywidget_id = Unicode().tag(sync=True)
    state = Dict().tag(sync=True)
    answers = Dict(help="To questions that the script has yet to ask").tag(sync=True)
    lead = Unicode(help="HTML above the part").tag(sync=True)
    copy = Unicode(help="The mark of the static output that it stands in for").tag(sync=True)

    def __init__(self, part: Part, copy: str, lead: str) -> None:
        scripts = "widget.js", part.script
        super().__init__(
            _esm=f"const [{{widget}}, {{mount}}] = await {assets.loading(*scripts)}; export default widget(mount);",
            _css=assets.style("style.css") + assets.styles_of(*scripts),
            _anywidget_id=f"hive-kernel {part.script}",  # widgets that share it share one style sheet
            state=part.state(),
            copy=copy,
            lead=lead,
        )
        self._questions = part.questions()
        self.on_msg(self._answer)

    def close(self) -> None:
        self._questions = {}  # ipywidgets' own cycles would keep the rows until the next collection
        self.layout.close()
        super().close()

    def answer_ahead(self, question: str) -> None:
        """A script's own question would wait behind every cell that is queued to run."""
        if question in self._questions:
            with suppress(HiveError):  # the script will ask, and learn why
                self.answers = {question: self._questions[question]()}

    def _answer(self, _widget: object, message: Json, _buffers: object) -> None:
        reply, buffers = dict[str, object](error="The kernel failed to answer. Its log has the cause."), []
        try:
            answer = outlasting_interrupts(lambda: self._questions[message["question"]](**message["values"]))
            if isinstance(answer, Download):
                reply, buffers = {"file": answer.name}, [answer.content]
            else:
                reply = {"answer": answer}
        except HiveError as error:
            reply = {"error": error.message}
        except KeyboardInterrupt:
            reply = {"error": "Interrupted."}
        finally:
            self.send({"id": message["id"], **reply}, buffers)


class _Open(NamedTuple):
    widget: PartWidget
    size: int
    cell: str | None
    request: str | None


_open: list[_Open] = []  # the oldest first


def show_widget(part: Part, copy: str, lead: str, size: int) -> PartWidget:
    widget = PartWidget(part, copy, lead)
    view = {"version_major": 2, "version_minor": 1, "model_id": widget.model_id}
    display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)
    request = widget.comm.kernel.get_parent()
    _open.append(_Open(widget, size, request.get("metadata", {}).get("cellId"), request.get("msg_id")))
    _close_old_widgets()
    return widget


def _close_old_widgets() -> None:
    """A widget keeps its rows until it is closed. Its static copy then shows again."""
    newest, kept = _open[-1], _open[-1].size
    for age, each in enumerate(_open[-2::-1], 1):
        is_replaced = each.cell and each.cell == newest.cell and each.request != newest.request
        if is_replaced or age >= _MOST_WIDGETS or (kept + each.size > _MOST_BYTES and each.size > _MOST_BYTES / 1000):
            _open.remove(each)
            each.widget.close()
        else:
            kept += each.size
