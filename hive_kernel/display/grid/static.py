"""The first rows of a result, under their names and types."""

from __future__ import annotations

from html import escape

from hive_kernel.display import assets, markup
from hive_kernel.errors import display_width
from hive_kernel.results import Result

MOST_ROWS, MOST_CHARACTERS = 500, 1000


class Grid:
    def __init__(self, result: Result) -> None:
        self._columns = result._columns
        self._rows = [[_cut(text) for text in row] for row in result._texts(MOST_ROWS).iter_rows()]
        total = result._rows.height
        self._count = f"{total:,} row{'s' * (total != 1)}" + (
            f", of which the first {MOST_ROWS} are shown" * (total > MOST_ROWS)
        )
        self._count += f"; number of mappers: {result.mappers}" * bool(result.mappers)

    def to_html(self) -> str:
        aligned = [' class="hive-number"' * hive_type.is_numeric for _, hive_type in self._columns]
        head = "".join(
            f'<th{align}>{escape(name)}<div class="hive-type">{escape(str(hive_type))}</div></th>'
            for align, (name, hive_type) in zip(aligned, self._columns, strict=True)
        )
        body = "".join(f"<tr>{''.join(map(_cell, aligned, row))}</tr>" for row in self._rows)
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        grid = f'<div class="hive-grid" tabindex="0">{table}</div>'
        return f"<style>{assets.style('table.css')}</style>{grid}{markup.note(self._count)}"

    def to_text(self) -> str:
        rows = [
            [name for name, _ in self._columns],
            *(["NULL" if text is None else text for text in row] for row in self._rows),
        ]
        widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
        lines = (
            "  ".join(text + " " * (width - display_width(text)) for text, width in zip(row, widths, strict=True))
            for row in rows
        )
        return "\n".join([*map(str.rstrip, lines), self._count])


def _cut(text: str | None) -> str | None:
    return f"{text[:MOST_CHARACTERS]}…" if text and len(text) > MOST_CHARACTERS else text


def _cell(align: str, text: str | None) -> str:
    content = '<span class="hive-null">NULL</span>' if text is None else escape(text)
    return f"<td{align}>{content}</td>"
