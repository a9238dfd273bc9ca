"""The first rows of a result, under their names and types. This is the copy that a notebook saves."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape

from hive_kernel.display import markup
from hive_kernel.display.grid.columns import Texts, columns_of, cut_texts, mappers_note
from hive_kernel.errors import display_width
from hive_kernel.explain.meaning.wording import counted, cut
from hive_kernel.results import Result

_MOST_ROWS, _FEWEST_ROWS, _MOST_COLUMNS, _MOST_CELLS = 500, 3, 200, 2000
_MOST_CHARACTERS = 30_000  # of all values, with the padding that plain text gives them
_LONGEST_VALUE, _LONGEST_HEADING = 1000, 128
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LAYOUT = re.compile(r"^ +\S|\S  +\S|[\t\n]")


class Grid:
    def __init__(self, result: Result) -> None:
        every, total = columns_of(result), result._rows.height
        self._columns = every[:_MOST_COLUMNS]
        self._names = [cut(column.name, _LONGEST_HEADING) for column in self._columns]
        height = min(_MOST_ROWS, _MOST_CELLS // len(self._columns))
        heads = [column.holding(column.values.head(height)) for column in self._columns]
        rows = [list(row) for row in zip(*cut_texts(heads, _LONGEST_VALUE), strict=True)]
        longest = _LONGEST_VALUE
        while len(fitting := _fitting(rows)) < min(_FEWEST_ROWS, total):
            longest //= 2
            rows = [[text and cut(text, longest) for text in row] for row in rows]
        self._rows = fitting
        omissions = "".join(
            [
                f", of which the first {len(fitting)} are shown" * (total > len(fitting)),
                f"; {len(every):,} columns, of which the first {_MOST_COLUMNS} are shown" * (every != self._columns),
                f"; values are cut at {longest:,} characters"
                * any(len(text or "") > longest for row in fitting for text in row),
            ]
        )
        self.is_cut, self.count = bool(omissions), counted(total, "row") + omissions + mappers_note(result)

    def to_html(self) -> str:
        return self.table() + markup.note(self.count)

    def table(self) -> str:
        aligned = [' class="hive-number"' * column.type.is_numeric for column in self._columns]
        laid_out = [has_layout([row[at] for row in self._rows]) for at in range(len(self._columns))]
        types = (escape(cut(str(column.type), _LONGEST_HEADING)) for column in self._columns)
        head = "".join(
            f'<th{align}>{escape(name)}<div class="hive-type">{hive_type}</div></th>'
            for align, name, hive_type in zip(aligned, self._names, types, strict=True)
        )
        body = "".join(f"<tr>{''.join(map(_cell, aligned, laid_out, row))}</tr>" for row in self._rows)
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        grid = f'<div class="hive-grid" tabindex="0">{table}</div>'
        return markup.style("table.css") + grid

    def to_text(self) -> str:
        rows = [self._names, *(["NULL" if text is None else text for text in row] for row in self._rows)]
        widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
        lines = (
            "  ".join(text + " " * (width - display_width(text)) for text, width in zip(row, widths, strict=True))
            for row in rows
        )
        return "\n".join([*map(str.rstrip, lines), self.count])


def has_layout(texts: Texts) -> bool:
    """Whether white space means something in a column, as in SHOW CREATE TABLE."""
    return any(text and _LAYOUT.search(text) for text in texts)


def _fitting(rows: Sequence[Texts]) -> Sequence[Texts]:
    widths = [0] * len(rows[0]) if rows else []
    for count, row in enumerate(rows):
        widths = [max(width, len(text or "")) for width, text in zip(widths, row, strict=True)]
        if sum(widths) * (count + 1) > _MOST_CHARACTERS:
            return rows[:count]
    return rows


def _cell(align: str, is_laid_out: bool, text: str | None) -> str:
    """The tags are those that show a difference where style sheets are stripped."""
    if text is None:
        content = '<i class="hive-null">NULL</i>'
    elif text == "NULL":
        content = "<q>NULL</q>"
    elif is_laid_out:  # HTML drops a newline just after <pre>
        content = f'<pre style="margin:0;text-align:left">\n{_visible(text)}</pre>'
    else:
        content = _visible(text)
    return f"<td{align}>{content}</td>"


def _visible(text: str) -> str:
    """A browser draws nothing for a control character, such as Hive's \\001."""
    return _CONTROL.sub(lambda it: f'<span class="hive-control">\\{ord(it[0]):03o}</span>', escape(text, quote=False))
