"""What TEXTFILE and SEQUENCEFILE share: a file is a series of texts, and a SerDe makes a row of each."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence

import polars as pl

from hive_kernel.activity import current_activity
from hive_kernel.storage.compression import PIECE_BYTES
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.formats.interface import FILE_NUMBER, Block, Extent
from hive_kernel.storage.serdes.bytewise import texts_of
from hive_kernel.storage.serdes.interface import SerDe
from hive_kernel.storage.streaming import batches_to_write, mapped, streamed
from hive_kernel.types.staging import project

LINE = "line"
_STREAMED_FROM = 1 << 22  # bytes of files
_SCHEMA = pl.Schema({LINE: pl.String(), FILE_NUMBER: pl.UInt32()})
_MOST_STREAMS = 128  # Polars gives each a thread from the start, and stalls when its 512 are taken


def takes_stream(files: Sequence[DataFile]) -> bool:
    """Whether the files get one of the statement's streams. Others are read in one go."""
    activity = current_activity()
    is_streamed = sum(file.size for file in files) >= _STREAMED_FROM and activity.streams < _MOST_STREAMS
    activity.streams += is_streamed
    return is_streamed


def streamed_texts(
    read: Callable[[], Iterable[tuple[int, list[bytes]]]], charset: str, files: Sequence[DataFile]
) -> pl.LazyFrame:
    """LINE and FILE_NUMBER, from what `read` yields once the query runs. Small files share a batch."""

    def frame(texts: list[bytes], numbers: list[int]) -> pl.DataFrame:
        lines = texts_of(pl.Series(texts, dtype=pl.Binary), charset)
        return pl.DataFrame({LINE: lines, FILE_NUMBER: pl.Series(numbers, dtype=pl.UInt32)})

    def batches() -> Generator[pl.DataFrame]:
        texts, numbers, size = list[bytes](), list[int](), 0
        for number, more in read():
            texts += more
            numbers += [number] * len(more)
            size += len(more) + sum(map(len, more))
            if size >= PIECE_BYTES // 2:
                yield frame(texts, numbers)
                texts, numbers, size = [], [], 0
        yield frame(texts, numbers)

    if not takes_stream(files):
        return mapped(pl.LazyFrame({"start": [True]}), lambda _: pl.concat(batches()), _SCHEMA)
    return streamed(batches, _SCHEMA)


def decoded(serde: SerDe, lines: pl.LazyFrame, files: Sequence[DataFile], wanted: Mapping[str, int]) -> pl.LazyFrame:
    paths = {number: str(file.path) for number, file in enumerate(files)}
    origin = pl.col(FILE_NUMBER).replace_strict(paths, default=None, return_dtype=pl.String)
    if not wanted:
        return serde.checked(lines, pl.col(LINE), origin).select(FILE_NUMBER)

    def columns() -> dict[str, pl.Expr]:
        types = {at: serde.columns[at].type for at in wanted.values()}
        values = dict(zip(types, serde.decode(pl.col(LINE), types, origin), strict=True))
        return {FILE_NUMBER: pl.col(FILE_NUMBER), **{name: values[at] for name, at in wanted.items()}}

    return project(lines, columns)


def encoded(serde: SerDe, rows: pl.LazyFrame) -> pl.LazyFrame:
    values, types = [pl.col(name) for name in rows.collect_schema()], [column.type for column in serde.columns]
    return project(rows, lambda: {LINE: serde.encode(values, types)})


def extent_of(serde: SerDe, lines: pl.LazyFrame) -> pl.LazyFrame:
    """One row, with the fields of an Extent."""
    return lines.select(pl.len(), serde.raw_size(pl.col(LINE)).cast(pl.Int64).sum())


def written(serde: SerDe, rows: pl.LazyFrame, write: Callable[[Iterator[pl.Series]], None]) -> Extent:
    """Hand `write` the rows' lines, batch by batch, and count them."""
    extents = []

    def counted(batches: Iterator[pl.DataFrame]) -> Iterator[pl.Series]:
        for batch in batches:
            extents.append(Extent(*extent_of(serde, batch.lazy()).collect().row(0)))
            yield batch.to_series()

    with batches_to_write(encoded(serde, rows)) as batches:
        write(counted(batches))
    return Extent.total(extents)


def whole_file(serde: SerDe, lines: pl.LazyFrame, compression: str) -> Block:
    sizes = project(lines, lambda: {str(at): size for at, size in enumerate(serde.field_sizes(pl.col(LINE)))})
    rows, *totals = sizes.select(pl.len(), pl.exclude("row").cast(pl.Int64).sum()).collect().row(0)
    return Block("file", compression, rows, dict(zip((column.name for column in serde.columns), totals, strict=False)))
