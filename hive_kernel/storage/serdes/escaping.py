"""ESCAPED BY: a character after which a delimiter is only text."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

_LINE_ENDS = {"\n": "n", "\r": "r"}
_STAND_INS = 0x10FF00  # private characters, one for each byte


class Escaping:
    def __init__(self, escape: str, separators: Sequence[str], covers_line_ends: bool) -> None:
        self._escape = escape
        self._special = [escape, *separators, *(_LINE_ENDS if covers_line_ends else ())]
        self._hidden = {each: escape + chr(_STAND_INS + ord(each)) for each in (escape, *separators)}

    def hide(self, line: pl.Expr) -> pl.Expr:
        """Swap each escaped delimiter for a stand-in, so that a plain split passes over it."""
        return line.str.replace_many({self._escape + each: hidden for each, hidden in self._hidden.items()})

    def reveal(self, text: pl.Expr) -> pl.Expr:
        """Undo `hide`."""
        return text.str.replace_many({hidden: self._escape + each for each, hidden in self._hidden.items()})

    def unescape(self, text: pl.Expr) -> pl.Expr:
        """Of a hidden text. An escape at its very end stays."""
        escape = self._escape
        meanings = {hidden: each for each, hidden in self._hidden.items()}
        meanings |= {escape + letter: end for end, letter in _LINE_ENDS.items()} | {escape: ""}
        last = pl.when(text.str.ends_with(escape)).then(pl.lit(escape)).otherwise(pl.lit(""))
        return text.str.replace_many(meanings, leftmost=True) + last

    def escape(self, text: pl.Expr) -> pl.Expr:
        return text.str.replace_many({each: self._escape + _LINE_ENDS.get(each, each) for each in self._special})
