"""Lines held with one character for each byte, for a table whose delimiters or values need not be valid UTF-8."""

from __future__ import annotations

from contextlib import suppress

import polars as pl

from hive_kernel.types.batches import per_batch

CHARSET = "latin-1"
_HEX = {chr(code): f"{code:02x}" for code in range(256)}


def to_binary(held: pl.Expr) -> pl.Expr:
    return held.str.replace_many(_HEX).str.decode("hex")


def to_text(held: pl.Expr) -> pl.Expr:
    return per_batch(texts_of, pl.String(), to_binary(held))


def from_text(text: pl.Expr) -> pl.Expr:
    return text.str.encode("hex").str.replace_many(list(_HEX.values()), list(_HEX))


def texts_of(values: pl.Series, charset: str = "utf-8") -> pl.Series:
    """Polars decodes only valid UTF-8."""
    if charset == "utf-8":
        with suppress(pl.exceptions.ComputeError):
            return values.cast(pl.String)
    texts = [None if value is None else value.decode(charset, "replace") for value in values.to_list()]
    return pl.Series(texts, dtype=pl.String)
