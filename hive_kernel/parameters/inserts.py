"""The rows of an INSERT … VALUES that has parameters.

Hive passes VALUES through a text file, which cannot hold every value. Rows that it would spoil go through `stack`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hive_kernel.errors import HiveError, Source
from hive_kernel.parameters.filling import Blanks, Edit, edited, tokens_of

_SPOILT_AS_TEXT = re.compile(r"\\[nr]|\\u0001|'\\\\N'|unhex\(")
_NUMBER = re.compile(r"-?\s*\d+(\.\d*)?(e[+-]?\d+)?", re.I)
_TRUTHS = {"TRUE": "'TRUE'", "FALSE": "''"}  # only the empty string casts to false


class Rows:
    def __init__(self, head: Source, has_typed_values: bool) -> None:
        self._head, self._has_typed_values = head, has_typed_values
        self._texts: list[str] = []
        self._fit_values = True

    def add(self, text: str, start: int, edits: Sequence[Edit]) -> None:
        self._texts.append(edited(text, edits, start))
        self._fit_values &= not any(_SPOILT_AS_TEXT.search(each.text) for each in edits)

    def statement(self) -> Source:
        body = ",".join(self._texts)
        if self._fit_values or self._has_typed_values:
            return replace(self._head, text=f"{self._head.text}VALUES{body}")
        rows = list(_cells(Source(body)))
        if len({len(row) for row in rows}) != 1:
            raise HiveError("The rows of VALUES must all have the same number of values.")
        cells = ", ".join(_as_text(cell) for row in rows for cell in row)
        return replace(self._head, text=f"{self._head.text}SELECT * FROM (SELECT stack({len(rows)}, {cells})) given")


def _cells(body: Source) -> Iterator[list[str]]:
    blanks = Blanks(body, tokens_of(body))
    row: list[str] = []
    start, expected = 0, "("
    for token, word, depth in zip(blanks.tokens, blanks.words, blanks.depths, strict=False):
        if expected:
            if word != expected:
                raise HiveError(f"VALUES takes rows in parentheses, and {token.span.text} stands outside one.")
            start, expected = token.span.end, "(" * (word == ",")
        elif (word, depth) in ((",", 1), (")", 0)):
            row.append(body.text[start : token.span.start].strip())
            start = token.span.end
            if not depth:
                yield row
                row, expected = [], ","
    if expected != ",":
        raise HiveError("The last row of VALUES is not complete.")


def _as_text(cell: str) -> str:
    """As in VALUES, which casts strings to the columns' types."""
    return f"'{''.join(cell.split())}'" if _NUMBER.fullmatch(cell) else _TRUTHS.get(cell.upper(), cell)
