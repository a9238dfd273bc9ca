"""STORED AS TEXTFILE."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from hive_kernel.catalog.model import Column, Layout
from hive_kernel.errors import unsupported
from hive_kernel.settings import Settings
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.formats.interface import FILE_NUMBER, Extent
from hive_kernel.storage.serdes.delimited import DelimitedSerDe
from hive_kernel.types.staging import project

_COMPRESSED_SUFFIXES = (".bz2", ".deflate", ".snappy", ".lz4", ".lzo", ".zst", ".zip")
_ZLIB_MARKS = (b"x\x01", b"x^")
_UNREAD_PROPERTIES = ("skip.header.line.count", "skip.footer.line.count", "escape.delim", "timestamp.formats")


def columns(layout: Layout) -> tuple[Column, ...]:
    for name, value in layout.properties.items():
        if name in _UNREAD_PROPERTIES and value != "0":
            raise unsupported(f"The table property {name}")
    return layout.columns


def recognizes(path: Path) -> bool:
    return True


def scan(layout: Layout, files: Sequence[DataFile], wanted: Mapping[str, int], settings: Settings) -> pl.LazyFrame:
    types = {at: layout.columns[at].type for at in wanted.values()}

    def decoded() -> dict[str, pl.Expr]:
        values = DelimitedSerDe(layout.properties).decode(pl.col("line"), types)
        return {FILE_NUMBER: pl.col(FILE_NUMBER), **dict(zip(wanted, values, strict=True))}

    return project(_lines(files), decoded)


def is_splittable(layout: Layout, file: DataFile) -> bool:
    return file.path.suffix != ".gz"


def row_offsets(layout: Layout, file: DataFile) -> pl.Series:
    """The byte at which each row starts."""
    if file.path.suffix == ".gz":
        raise unsupported(f"BLOCK__OFFSET__INSIDE__FILE of the compressed {file.path.name}")
    data = np.fromfile(file.path, np.uint8)
    before, at = data[:-1], data[1:]
    follows_line_end = (before == ord("\n")) | ((before == ord("\r")) & (at != ord("\n")))
    return pl.Series(np.flatnonzero(np.concatenate([[True], follows_line_end])), dtype=pl.Int64)


def write(layout: Layout, rows: pl.LazyFrame, path: Path, settings: Settings) -> tuple[Path, Extent]:
    values, types = [pl.col(name) for name in rows.collect_schema()], [column.type for column in layout.columns]
    lines = project(rows, lambda: {"line": DelimitedSerDe(layout.properties).encode(values, types)})
    sink = lines.sink_csv(path, include_header=False, quote_style="never", lazy=True)
    _, extent = pl.collect_all([sink, _extent(lines)])
    return path, Extent(*extent.row(0))


def measure(layout: Layout, files: Sequence[DataFile]) -> Extent:
    return Extent(*_extent(_lines(files)).collect().row(0))


def _extent(lines: pl.LazyFrame) -> pl.LazyFrame:
    return lines.select(pl.len(), pl.col("line").str.len_bytes().cast(pl.Int64).sum())


def _lines(files: Sequence[DataFile]) -> pl.LazyFrame:
    frames = [
        _lines_of(file.path).with_columns(pl.lit(at, pl.UInt32).alias(FILE_NUMBER))
        for at, file in enumerate(files)
        if file.size
    ]
    lines = pl.concat(frames) if frames else pl.LazyFrame(schema={"line": pl.String, FILE_NUMBER: pl.UInt32})
    return lines.with_columns(pl.col("line").str.split("\r")).explode("line")  # Hadoop also ends a line at a lone CR


def _lines_of(path: Path) -> pl.LazyFrame:
    if path.suffix in _COMPRESSED_SUFFIXES:
        raise unsupported(f"The compression of {path.name}")
    with path.open("rb") as file:
        # Polars would take this text for compressed data, unless a line stands before it.
        looks_like_zlib = file.read(2) in _ZLIB_MARKS
    return pl.scan_csv(
        b"\n" + path.read_bytes() if looks_like_zlib else path,
        skip_lines=int(looks_like_zlib),
        schema={"line": pl.String},
        has_header=False,
        separator="\n",
        quote_char=None,
        empty_string_is_null=False,
        encoding="utf8-lossy",
        glob=False,
    )
