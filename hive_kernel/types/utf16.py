"""Java counts a character beyond 16 bits, such as an emoji, as two.

`to_units` writes each half as a private character, so that Polars counts and cuts the text as Java would.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

import polars as pl

from hive_kernel.types.batches import kept_where, with_shortcut
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import shared

BEYOND_16_BITS = "[\U00010000-\U0010ffff]"
_PRIVATE_PLANE = 0xF0000


def to_units(text: pl.Expr) -> pl.Expr:
    def private(character: re.Match[str]) -> str:
        return "".join(chr(_PRIVATE_PLANE + ord(half)) for half in halves(character[0]))

    return _where_needed(text, lambda value: re.sub(BEYOND_16_BITS, private, value))


def from_units(units: pl.Expr) -> pl.Expr:
    """A half that has lost its partner becomes a question mark."""
    return _where_needed(units, lambda value: rejoined("".join(chr(ord(unit) & 0xFFFF) for unit in value)))


def halves(character: str) -> str:
    """Its two surrogates, or itself if 16 bits hold it."""
    high, low = divmod(ord(character) - 0x10000, 0x400)
    return character if high < 0 else chr(0xD800 + high) + chr(0xDC00 + low)


def rejoined(surrogates: str) -> str:
    return (
        surrogates.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass").encode(errors="replace").decode()
    )


def _where_needed(text: pl.Expr, change: Callable[[str], str]) -> pl.Expr:
    def without_emoji(texts: pl.Series) -> pl.Series:
        if texts.str.len_bytes().equals(texts.str.len_chars()):  # far quicker than the search
            return texts
        return kept_where(texts, ~texts.str.contains(BEYOND_16_BITS))

    return shared(with_shortcut(without_emoji, partial(per_distinct, change, pl.String()), pl.String(), text))
