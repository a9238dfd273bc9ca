"""Rows as a file, or as text for the clipboard."""

from __future__ import annotations

import codecs
from collections.abc import Sequence
from io import BytesIO

import polars as pl

from hive_kernel.display.grid.columns import Column, as_result, text_batches, texts_of
from hive_kernel.errors import HiveError

_MOST_BYTES = 250 * 2**20  # a file travels as one message, which the server and the browser each hold whole
_FORMULA = r"^(\s*[-=+@－＝＋＠]|[\t\r])"
_NUMERAL = r"^[-+][0-9]+(\.[0-9]+)?$"


def to_csv(columns: Sequence[Column]) -> bytes:
    """NULL is an empty field, and the empty string is two quotes."""
    file = BytesIO()
    file.write(codecs.BOM_UTF8)  # without it, Excel takes Chinese for the system's code page
    names = pl.DataFrame({str(at): [column.name] for at, column in enumerate(columns)})
    names.select(_as_text(pl.all())).write_csv(file, include_header=False, line_terminator="\r\n")
    for texts in text_batches(columns):
        _for_spreadsheet(columns, texts).write_csv(file, include_header=False, line_terminator="\r\n")
        _check_size(file)
    return file.getvalue()


def to_parquet(columns: Sequence[Column]) -> bytes:
    file = BytesIO()
    as_result(columns).to_polars().write_parquet(file)
    _check_size(file)
    return file.getvalue()


def to_clipboard(columns: Sequence[Column]) -> str:
    """One column of text, such as a CREATE TABLE, is not quoted unless a value has a tab or a line break."""
    if len(columns) == len(columns[0].values) == 1:
        return str(columns[0].texts().fill_null("NULL").item())
    text = pl.all().fill_null("NULL")
    quoted = pl.lit('"') + text.str.replace_all('"', '""', literal=True) + pl.lit('"')
    fields = _for_spreadsheet(columns, texts_of(columns)).select(
        pl.when(text.str.contains(r'^"|[\t\r\n]')).then(quoted).otherwise(text).name.keep()
    )
    return "\n".join(map("\t".join, fields.iter_rows()))


def _for_spreadsheet(columns: Sequence[Column], texts: pl.DataFrame) -> pl.DataFrame:
    return texts.with_columns(_as_text(pl.nth(at)) for at, column in enumerate(columns) if not column.type.is_numeric)


def _as_text(text: pl.Expr) -> pl.Expr:
    """A spreadsheet runs what starts like a formula, unless an apostrophe comes first."""
    is_formula = text.str.contains(_FORMULA) & ~text.str.contains(_NUMERAL)
    return pl.when(is_formula).then(pl.lit("'") + text).otherwise(text).name.keep()


def _check_size(file: BytesIO) -> None:
    if file.getbuffer().nbytes > _MOST_BYTES:
        raise HiveError(
            f"The file would be over {_MOST_BYTES >> 20} MB, which is too much for a browser. "
            "Filter the rows, or write them with INSERT OVERWRITE LOCAL DIRECTORY."
        )
