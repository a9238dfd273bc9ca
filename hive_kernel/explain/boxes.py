"""Graphviz's labels, in which a user's text stays text."""

from __future__ import annotations

import html
import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import graphviz

from hive_kernel.errors import display_width
from hive_kernel.explain import palette, structure
from hive_kernel.explain.meaning.wording import clipped
from hive_kernel.explain.tree import Line

_CODE_FONT = "Menlo,Consolas,DejaVu Sans Mono,monospace"
_WRAP, _MOST_LINES, _MOST_DETAILS = 30, 3, 6
_CHARACTER_WIDTH = 6.1  # points, at size 10 in a monospaced font
_WRAPPER = textwrap.TextWrapper(_WRAP, max_lines=_MOST_LINES, placeholder=" …")
_WRAPPER.wordsep_re = re.compile(r"(\s+|(?<=[,(]))")  # Hive puts no space after the commas of a call


class Flag(NamedTuple):
    """A few words pinned to a box."""

    text: str
    tone: str  # one of palette.TONES


def box_label(title: str, details: Sequence[str], flags: Sequence[Flag]) -> str:
    """A mode, or an only detail, shares the title's line if it fits."""
    details = [*details[: _MOST_DETAILS - 1], "…"] if len(details) > _MOST_DETAILS else list(details)
    name = f'<font point-size="11" color="{palette.INK}"><b>{escaped(title)}</b></font>'
    last = details[-1] if len(details) == 1 or (details and details[-1].startswith("mode: ")) else ""
    if last and last.isascii() and len(title + last) <= _WRAP:
        name += _code(f" {details.pop()}")
    rows = [f"<td>{name}</td>"]
    for detail in details:
        for line in _WRAPPER.wrap(detail[:500]):
            # Without a Chinese font, Graphviz would measure Chinese text at half its width.
            rows.append(f'<td width="{round(display_width(line) * _CHARACTER_WIDTH)}">{_code(line)}</td>')
    rows += [
        f'<td><font point-size="10" color="{palette.TONES[flag.tone][0]}">{escaped(flag.text)}</font></td>'
        for flag in flags
    ]
    cells = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<<table border="0" cellspacing="0" cellpadding="1">{cells}</table>>'


def _code(text: str) -> str:
    return f'<font face="{_CODE_FONT}" point-size="10" color="{palette.MUTED}">{escaped(text)}</font>'


def edge_label(texts: Sequence[str], indent: int = 2) -> str:
    lines = [clipped(text, 40) for text in texts if text]
    return "<" + "".join(f'{" " * indent}{escaped(line)}<br align="left"/>' for line in lines) + ">" if lines else ""


def tooltip(line: Line) -> str:
    attributes = [text for each in structure.attributes_of(line) for text in each.lines()]
    text = "\\n".join(graphviz.escape(_printable(text[:500])) for text in attributes[:20] or [line.name])
    return str(graphviz.nohtml(html.escape(text, quote=False)))


def _printable(text: str) -> str:
    """XML allows no control characters."""
    return re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", text)


def escaped(text: str) -> str:
    """Graphviz expands \\N and the like even in an HTML label."""
    return html.escape(_printable(text[:500])).replace("\\", "\\\\") or " "
