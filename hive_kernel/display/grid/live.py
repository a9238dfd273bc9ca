"""The kernel's half of the interactive grid."""

from __future__ import annotations

from hive_kernel.display.grid.static import Grid
from hive_kernel.display.part import Json, Part
from hive_kernel.results import Result


class LiveGrid(Part):
    script = "grid.js"

    def __init__(self, result: Result) -> None:
        self._result = result

    def state(self) -> Json:
        return {"html": Grid(self._result).to_html()}
