"""The table of rows in a failed assertion, with carets under the values that differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hive_kernel.errors import display_width
from hive_kernel.testing.cells import Row, are_alike, shown
from hive_kernel.testing.given_rows import Columns

_WIDEST = 60  # characters of a value


class Report:
    def __init__(self, columns: Columns, tolerance: float) -> None:
        self._columns, self._tolerance = columns, tolerance
        self._rows = [["", *(name for name, _ in columns)]]

    def add(self, label: str, row: Row) -> None:
        self._rows.append([label, *map(_clipped, self._texts(row))])

    def add_pair(self, place: str, expected: Row, actual: Row) -> None:
        above, below, marks = [f"expected{place}"], [f"actual{place}"], [""]
        for a, b, *texts in zip(expected, actual, self._texts(expected), self._texts(actual), strict=True):
            is_same = are_alike(a, b, self._tolerance)
            parting = next((at for at, (x, y) in enumerate(zip(*texts, strict=False)) if x != y), min(map(len, texts)))
            start = 0 if is_same or parting < _WIDEST - 10 else parting - _WIDEST // 2
            above.append(_clipped(texts[0], start))
            below.append(_clipped(texts[1], start))
            marks.append("" if is_same else "^" * max(display_width(above[-1]), display_width(below[-1])))
        self._rows += [above, below, marks]

    def lines(self) -> Iterator[str]:
        widths = [max(map(display_width, column)) for column in zip(*self._rows, strict=True)]
        for row in self._rows:
            cells = (text + " " * (width - display_width(text)) for text, width in zip(row, widths, strict=True))
            yield "  ".join(cells).rstrip()

    def _texts(self, row: Row) -> Sequence[str]:
        return [shown(value, hive_type) for value, (_, hive_type) in zip(row, self._columns, strict=True)]


def _clipped(text: str, start: int = 0) -> str:
    return "…" * bool(start) + text[start : start + _WIDEST] + "…" * (len(text) > start + _WIDEST)
