"""The lines of text files as Hadoop finds them: after a byte-order mark, and ended by LF, CRLF or a lone CR."""

from __future__ import annotations

import os
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import polars as pl

from hive_kernel.on_demand import np
from hive_kernel.storage.compression import UNCOMPRESSED, codec_by_suffix, reading
from hive_kernel.storage.fields import Cutting, fields_in, line_count
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.formats.interface import FILE_NUMBER
from hive_kernel.storage.records import LINE, streamed_texts
from hive_kernel.storage.streaming import made_ahead, streamed

_FIRST_BYTES, _GROWTH = 1 << 17, 1.5  # of a batch, so that little is read for a LIMIT
_MOST_BYTES, _FEW_FIELDS = 1 << 22, 3  # Polars may hold twenty batches. Those of few fields can be twice as big.
_Batch = list[tuple[int, bytes]]  # whole lines, each piece after its file's number


class Margins(NamedTuple):
    """How many lines of each file are no rows."""

    header: int
    footer: int


def contents(path: Path, size: Callable[[], int] = lambda: _FIRST_BYTES) -> Iterator[bytes]:
    """Decompressed, piece by piece. `size` says about how big the next should be, if the file is plain."""
    with reading(path) as source:
        codec = codec_by_suffix(path)
        yield from _plain_pieces(source, size) if codec == UNCOMPRESSED else codec.decompress(source)


def lines_of(files: Sequence[DataFile], margins: Margins, charset: str) -> pl.LazyFrame:
    """LINE and FILE_NUMBER."""

    def texts() -> Iterator[tuple[int, list[bytes]]]:
        for batch in _batches(files, margins, _MOST_BYTES):
            yield from ((number, [lines[:-1]]) for number, lines in batch)

    pieces = streamed_texts(texts, charset, files)
    return pieces.with_columns(pl.col(LINE).str.split("\n")).explode(LINE)


def fields_of(files: Sequence[DataFile], margins: Margins, charset: str, cutting: Cutting) -> pl.LazyFrame:
    """The wanted fields and FILE_NUMBER. Polars would map a whole file into memory, so it gets batches."""

    def frame(batch: _Batch) -> pl.DataFrame:
        numbers, pieces = zip(*batch, strict=True)
        if cutting.wanted:
            lines = b"".join(pieces)
            fields = fields_in(lines if charset == "utf-8" else lines.decode(charset, "replace").encode(), cutting)
            if numbers[0] == numbers[-1]:
                return fields.with_columns(pl.lit(numbers[0], pl.UInt32).alias(FILE_NUMBER))
        of_each_line = pl.Series(FILE_NUMBER, np.repeat(np.array(numbers, np.uint32), list(map(line_count, pieces))))
        return fields.with_columns(of_each_line) if cutting.wanted else of_each_line.to_frame()

    _keep_freed_blocks()
    most_bytes = _MOST_BYTES * (2 if len(cutting.wanted) <= _FEW_FIELDS else 1)
    schema = pl.Schema({**cutting.dtypes, FILE_NUMBER: pl.UInt32()})
    return streamed(lambda: made_ahead(frame, _batches(files, margins, most_bytes)), schema)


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


@cache
def _keep_freed_blocks() -> None:
    """Once glibc has freed so large a block it keeps that much for reuse, and batches cost no page faults."""
    bytes(31 << 20)


def _batches(files: Sequence[DataFile], margins: Margins, most_bytes: int) -> Iterator[_Batch]:
    """Small files share one."""
    batch, size, aim = _Batch(), 0, _FIRST_BYTES

    def next_size() -> int:
        return aim

    for number, file in enumerate(files):
        for lines in _within(margins, _whole_lines(contents(file.path, next_size))):
            batch.append((number, lines))
            if (size := size + len(lines)) >= aim // 2:
                yield batch
                batch, size, aim = [], 0, min(int(aim * _GROWTH), most_bytes)
    if batch:
        yield batch


def _plain_pieces(source: BinaryIO, next_size: Callable[[], int]) -> Iterator[bytes]:
    """Each runs on to the end of a line if that is near, which saves copying it."""
    left = os.fstat(source.fileno()).st_size
    while left > 0:
        start, size = source.tell(), min(next_size(), left)
        source.seek(start + size)
        size += len(source.readline(_FIRST_BYTES))
        source.seek(start)
        yield source.read(size)
        left -= size


def _cut_at_line_ends(pieces: Iterable[bytes]) -> Iterator[bytes]:
    held: list[bytes] = []
    for piece in pieces:
        if end := 1 + (piece.rfind(b"\n") if b"\n" in piece else piece.rfind(b"\r", 0, -1)):  # never inside a CRLF
            yield b"".join([*held, piece[:end]])
            held = []
        if end < len(piece):
            held.append(piece[end:])
    if held:
        yield b"".join(held)


def _whole_lines(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Pieces in which each line ends in LF."""
    for at, piece in enumerate(_cut_at_line_ends(pieces)):
        lines = piece if at else piece.removeprefix(BOM_UTF8)
        if b"\r" in lines:
            lines = _without_returns(lines)
        if lines:
            yield lines if lines.endswith(b"\n") else lines + b"\n"


def _without_returns(lines: bytes) -> bytes:
    """Python replaces one byte much faster than two."""
    data = np.frombuffer(lines, np.uint8)
    if (data.take(np.flatnonzero(data == ord("\r")) + 1, mode="clip") == ord("\n")).all():
        return lines.replace(b"\r", b"")
    return lines.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _within(margins: Margins, pieces: Iterable[bytes]) -> Iterator[bytes]:
    header, held = margins.header, b""  # the last lines so far may be the footer
    for piece in pieces:
        if not (header or margins.footer):
            yield piece
            continue
        *skipped, lines = (held + piece).split(b"\n", header)
        header -= len(skipped)
        kept, *footer = lines.rsplit(b"\n", margins.footer + 1)
        end = len(kept) + 1 if len(footer) > margins.footer else 0
        held = lines[end:]
        if end:
            yield lines[:end]
