"""The ipywidget that carries a part to the browser, and its questions back."""

from __future__ import annotations

import anywidget
from traitlets import Dict, Unicode

from hive_kernel.display import assets
from hive_kernel.display.part import Download, Json, Part
from hive_kernel.errors import HiveError


class PartWidget(anywidget.AnyWidget):
    _esm = Unicode().tag(sync=True)
    _css = Unicode().tag(sync=True)
    _anywidget_id = Unicode().tag(sync=True)
    state = Dict().tag(sync=True)
    copy = Unicode(help="The mark of the static output that it stands in for").tag(sync=True)

    def __init__(self, part: Part, copy: str) -> None:
        scripts = "widget.js", part.script
        super().__init__(
            _esm=f"const [{{widget}}, {{mount}}] = await {assets.loading(*scripts)}; export default widget(mount);",
            _css=assets.style("style.css") + assets.styles_of(*scripts),
            _anywidget_id=f"hive-kernel {part.script}",  # widgets that share it share one style sheet
            state=part.state(),
            copy=copy,
        )
        self._questions = part.questions()
        self.on_msg(self._answer)

    def _answer(self, _widget: object, message: Json, _buffers: object) -> None:
        try:
            answer = self._questions[message["question"]](**message["values"])
        except HiveError as error:
            self.send({"id": message["id"], "error": error.message})
        else:
            if isinstance(answer, Download):
                self.send({"id": message["id"], "file": answer.name}, [answer.content])
            else:
                self.send({"id": message["id"], "answer": answer})
