"""The lines of text files as Hadoop finds them: after a byte-order mark, and ended by LF, CRLF or a lone CR."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from hive_kernel.storage.compression import PIECE_BYTES, UNCOMPRESSED, codec_by_suffix, reading
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.formats.interface import FILE_NUMBER
from hive_kernel.storage.records import LINE, streamed_texts

_BIG_FILE = 1 << 20  # from here on, a scan of its own pays for itself
_COMPRESSION_MARKS = (b"x\x01", b"x^", b"x\x9c", b"x\xda", b"\x1f\x8b", b"(\xb5")  # Polars acts on these


class Margins(NamedTuple):
    """How many lines of each file are no rows."""

    header: int
    footer: int


def contents(path: Path) -> Iterator[bytes]:
    """Decompressed, piece by piece."""
    with reading(path) as source:
        yield from codec_by_suffix(path).decompress(source)


def lines_of(files: Sequence[DataFile], margins: Margins, charset: str) -> pl.LazyFrame:
    """LINE and FILE_NUMBER. Polars reads the big plain files itself, and each run of others is one source."""

    def suits_polars(numbered: tuple[int, DataFile]) -> bool:
        return charset == "utf-8" and not margins.footer and _is_big_and_plain(numbered[1])

    def texts(run: list[tuple[int, DataFile]]) -> Iterator[tuple[int, list[bytes]]]:
        for number, file in run:
            for lines in _within(margins, _whole_lines(file.path)):
                yield number, [lines[:-1]]

    frames = []
    for is_suited, group in groupby(enumerate(files), suits_polars):
        run = list(group)
        if is_suited:
            frames += [_scanned(file.path, number).slice(margins.header) for number, file in run]
        else:
            frames.append(_split(streamed_texts(partial(texts, run), charset, sum(file.size for _, file in run)), "\n"))
    return pl.concat(frames) if frames else pl.LazyFrame(schema={LINE: pl.String, FILE_NUMBER: pl.UInt32})


def line_starts(path: Path, margins: Margins) -> pl.Series:
    """In the decompressed bytes."""
    starts, offset = [np.zeros(0, np.int64)], 0
    for piece in _cut_at_line_ends(contents(path)):
        data = np.frombuffer(piece, np.uint8)
        before, at = data[:-1], data[1:]
        follows_line_end = (before == ord("\n")) | ((before == ord("\r")) & (at != ord("\n")))
        if offset or piece != BOM_UTF8:
            starts.append(offset + np.flatnonzero(np.concatenate([[True], follows_line_end])))
        offset += len(piece)
    return pl.Series(np.concatenate(starts)[margins.header : -margins.footer or None], dtype=pl.Int64)


def _is_big_and_plain(file: DataFile) -> bool:
    if codec_by_suffix(file.path) != UNCOMPRESSED or file.size < _BIG_FILE:
        return False
    with file.path.open("rb") as source:
        return not source.read(2).startswith(_COMPRESSION_MARKS)


def _scanned(path: Path, number: int) -> pl.LazyFrame:
    lines = pl.scan_csv(
        path,
        schema={LINE: pl.String},
        has_header=False,
        separator="\n",
        quote_char=None,
        empty_string_is_null=False,
        encoding="utf8-lossy",
        glob=False,
    )
    return _split(lines.with_columns(pl.lit(number, pl.UInt32).alias(FILE_NUMBER)), "\r")


def _split(texts: pl.LazyFrame, line_end: str) -> pl.LazyFrame:
    return texts.with_columns(pl.col(LINE).str.split(line_end)).explode(LINE)


def _cut_at_line_ends(pieces: Iterable[bytes]) -> Iterator[bytes]:
    held: list[bytes] = []
    for piece in pieces:
        for start in range(0, len(piece), PIECE_BYTES):
            part = piece[start : start + PIECE_BYTES]
            if end := 1 + (part.rfind(b"\n") if b"\n" in part else part.rfind(b"\r", 0, -1)):  # never inside a CRLF
                yield b"".join([*held, part[:end]])
                held = []
            held.append(part[end:])
    if rest := b"".join(held):
        yield rest


def _whole_lines(path: Path) -> Iterator[bytes]:
    """Pieces in which each line ends in LF."""
    for at, piece in enumerate(_cut_at_line_ends(contents(path))):
        lines = piece if at else piece.removeprefix(BOM_UTF8)
        if b"\r" in lines:
            lines = lines.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if lines:
            yield lines if lines.endswith(b"\n") else lines + b"\n"


def _within(margins: Margins, pieces: Iterable[bytes]) -> Iterator[bytes]:
    header, held = margins.header, b""  # the last lines so far may be the footer
    for piece in pieces:
        *skipped, lines = (held + piece).split(b"\n", header)
        header -= len(skipped)
        kept, *footer = lines.rsplit(b"\n", margins.footer + 1)
        end = len(kept) + 1 if len(footer) > margins.footer else 0
        held = lines[end:]
        if end:
            yield lines[:end]
