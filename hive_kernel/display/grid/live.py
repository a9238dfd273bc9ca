"""The kernel's half of the interactive grid."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

from hive_kernel.display.grid import charts, exports, summaries
from hive_kernel.display.grid.columns import Column, columns_of, cut_texts, mappers_note
from hive_kernel.display.grid.static import has_layout
from hive_kernel.display.grid.view import View
from hive_kernel.display.part import Download, Json, Part, Question
from hive_kernel.explain.meaning.wording import cut
from hive_kernel.results import Result

_PAGE_SIZES, _COLUMNS_AT_ONCE = (10, 25, 100), 40
_LONGEST_IN_CELL, _LONGEST_OPENED, _LONGEST_TYPE = 300, 200_000, 2000


class LiveGrid(Part):
    """Each question names its view, `{sort, filters, search}`, so that no answer depends on an earlier one."""

    script = "grid.js"

    def __init__(self, result: Result) -> None:
        self._result = result
        self._columns = columns_of(result)
        self._latest = "{}", View(self._columns)

    def state(self) -> Json:
        total = self._result._rows.height
        size = _PAGE_SIZES[-1] if total <= _PAGE_SIZES[-1] else _PAGE_SIZES[0]  # a DESCRIBE is not cut into pages
        page = self._page({}, 0, size, range(len(self._columns))[:_COLUMNS_AT_ONCE])
        laid_out = {at for at, texts in zip(page["columns"], page["texts"], strict=True) if has_layout(texts)}
        return {
            "columns": [_heading(column, at in laid_out) for at, column in enumerate(self._columns)],
            "total": total,
            "mappers": mappers_note(self._result),
            "page": page,
            "pageSizes": _PAGE_SIZES,
            "columnsAtOnce": _COLUMNS_AT_ONCE,
        }

    def questions(self) -> Mapping[str, Question]:
        return {
            "page": self._page,
            "value": self._value,
            "copy": self._copy,
            "summary": self._summary,
            "chart": self._chart,
            "export": self._export,
        }

    def _view(self, view: Json) -> View:
        key, latest = json.dumps({name: each for name, each in view.items() if each}), self._latest
        if latest[0] != key:
            latest = self._latest = key, View(self._columns, **view)
        return latest[1]

    def _page(self, view: Json, start: int, size: int, columns: Sequence[int]) -> Json:
        rows = self._view(view)
        start = max(0, min(start, rows.height - 1)) // size * size
        return {
            "start": start,
            "size": size,
            "columns": list(columns),
            "texts": cut_texts([rows.column(at, start, size) for at in columns], _LONGEST_IN_CELL),
            "height": rows.height,
            "meanings": list(rows.meanings.items()),
            "problems": list(rows.problems.items()),
        }

    def _value(self, view: Json, row: int, column: int) -> Json:
        cell = self._view(view).column(column, row, 1)
        if (text := cell.texts().item()) is None:
            return {"text": None}
        is_binary = cell.type.name == "binary"
        return {
            "text": cut(text, _LONGEST_OPENED),
            "length": len(cell.values.item() if is_binary else text),
            "hex": cut(cell.values.item()[:_LONGEST_OPENED].hex(" "), _LONGEST_OPENED) if is_binary else None,
            "isCut": len(text) > _LONGEST_OPENED,
        }

    def _copy(self, view: Json, start: int, size: int, columns: Sequence[int]) -> Json:
        rows = self._view(view)
        return {"text": exports.to_clipboard([rows.column(at, start, size) for at in columns])}

    def _summary(self, view: Json, column: int) -> Json:
        return summaries.summary(self._view(view).column(column))

    def _chart(self, view: Json, kind: str, x: int, y: int | None, measure: str) -> Json:
        rows = self._view(view)
        return charts.chart(kind, rows.column(x), None if y is None else rows.column(y), measure)

    def _export(self, view: Json, suffix: str) -> Download:
        rows, write = self._view(view), {"csv": exports.to_csv, "parquet": exports.to_parquet}[suffix]
        return Download(f"result.{suffix}", write([rows.column(at) for at in range(len(self._columns))]))


def _heading(column: Column, is_laid_out: bool) -> Json:
    kinds = {
        "number": column.type.is_numeric,
        "time": column.type.is_temporal,
        "nested": not column.type.is_primitive,
        "text": column.type.is_text or column.type.name == "binary",
        "boolean": column.type.name == "boolean",
    }
    kind = next((kind for kind, fits in kinds.items() if fits), "other")
    return {"name": column.name, "type": cut(str(column.type), _LONGEST_TYPE), "kind": kind, "isLaidOut": is_laid_out}
