"""Lines held with one character for each byte, for a table whose delimiters or values need not be valid UTF-8."""

from __future__ import annotations

import polars as pl

from hive_kernel.types.rowwise import per_batch

CHARSET = "latin-1"
_HEX = {chr(code): f"{code:02x}" for code in range(256)}


def to_binary(held: pl.Expr) -> pl.Expr:
    return held.str.replace_many(_HEX).str.decode("hex")


def to_text(held: pl.Expr) -> pl.Expr:
    def decode(values: pl.Series) -> pl.Series:
        try:
            return values.cast(pl.String)
        except pl.exceptions.ComputeError:  # Polars cannot replace what is not UTF-8
            return pl.Series([value if value is None else value.decode(errors="replace") for value in values])

    return per_batch(decode, pl.String(), to_binary(held))


def from_text(text: pl.Expr) -> pl.Expr:
    return text.str.encode("hex").str.replace_many(list(_HEX.values()), list(_HEX))
