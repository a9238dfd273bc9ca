"""STORED AS PARQUET."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from hive_kernel.catalog.model import Column, Layout
from hive_kernel.errors import execution_error
from hive_kernel.settings import Settings
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.formats import columnar, int96, parquet_footers, parquet_reading
from hive_kernel.storage.formats.ahead import zipped_ahead
from hive_kernel.storage.formats.arrow_columns import UnfitError, to_arrow
from hive_kernel.storage.formats.interface import Block, Extent
from hive_kernel.storage.formats.parquet_encoding import write_groups
from hive_kernel.storage.formats.parquet_footers import footer_of, row_groups
from hive_kernel.storage.streaming import batches_to_write

_CODECS = {
    "UNCOMPRESSED": "none",
    "SNAPPY": "snappy",
    "GZIP": "gzip",
    "ZSTD": "zstd",
    "LZ4_RAW": "lz4",
    "LZ4": None,
    "LZO": None,
    "BROTLI": None,
}
_BLOCK_SIZE = 128 * 2**20
_CHECKED_ROWS = 8192  # at a time
_FEWEST_ROWS = 100  # Hive first looks at a row group's size after so many
_PUNCTUATION = frozenset(" ,;{}()\n\t=")  # of the schema's text, which Hive prints and parses again


def columns(layout: Layout) -> tuple[Column, ...]:
    for column in layout.columns:
        if "uniontype<" in str(column.type):
            raise execution_error(
                f"Parquet has no unions, and the column {column.name} is {column.type}. ORC has them."
            )
    return layout.columns


def recognizes(path: Path) -> bool:
    """Hive takes any file, and fails when it reads it."""
    with path.open("rb") as file:
        head = file.read(4)
        file.seek(-len(head), os.SEEK_END)
        return not head or head == file.read() == parquet_footers.MAGIC


def checked_sizes(file: DataFile) -> Iterable[int]:
    batches = parquet_reading.checked_batches(file.path, footer_of(file.path).metadata, _CHECKED_ROWS)
    return (batch.nbytes for batch in batches)


def scan(layout: Layout, files: Sequence[DataFile], wanted: Mapping[str, int], settings: Settings) -> pl.LazyFrame:
    return columnar.joined(list(parquet_reading.frames(layout, files, wanted, settings)), layout, wanted)


def is_splittable(layout: Layout, file: DataFile) -> bool:
    return True


def row_offsets(layout: Layout, file: DataFile) -> pl.Series:
    return columnar.block_starts([(group.start, group.rows) for group in row_groups(file.path)] if file.size else [])


def write(layout: Layout, rows: pl.LazyFrame, path: Path, settings: Settings) -> tuple[Path, Extent]:
    codec = columnar.codec_option(layout, settings, _CODECS, "parquet.compression")
    block_size = columnar.size_option(layout, settings, _BLOCK_SIZE, "parquet.block.size")
    has_dictionary = columnar.option(layout, settings, "true", "parquet.enable.dictionary").lower() == "true"
    for column in columns(layout):
        if _PUNCTUATION & set(column.name):
            raise execution_error(f"Hive cannot read or write a Parquet column named '{column.name}'. Rename it.")
    empty = _encoded(_table(layout, rows.clear().collect()))
    leaves = list(pq.read_metadata(pa.BufferReader(empty)).schema)  # into which Parquet takes nested columns apart
    timestamps = [at for at, leaf in enumerate(leaves) if leaf.length == 12 and leaf.logical_type.type == "NONE"]
    encoded = partial(
        _encoded,
        compression=codec,
        use_dictionary=has_dictionary,
        write_statistics=[leaf.path for at, leaf in enumerate(leaves) if at not in timestamps],
    )
    footer = parquet_footers.read(pa.BufferReader(empty))
    with (
        path.open("wb") as file,
        batches_to_write(rows) as batches,
        closing(zipped_ahead([_in_row_groups(layout, batches, block_size)])) as groups,
    ):
        count = parquet_footers.add(footer, write_groups(file, (group for (group,) in groups), encoded))
        int96.declare(footer, timestamps)
        file.write(parquet_footers.tail(footer))
    return path, Extent(count, count * len(layout.columns))  # Hive's SerDe counts a byte for each field


def measure(layout: Layout, files: Sequence[DataFile]) -> Extent:
    footers = (footer_of(file.path).metadata for file in files if file.size)
    groups = [footer.row_group(at) for footer in footers for at in range(footer.num_row_groups)]
    return Extent(sum(group.num_rows for group in groups), sum(group.total_byte_size for group in groups))


def blocks(layout: Layout, file: DataFile) -> list[Block]:
    if not file.size:
        return []
    with columnar.reading(file.path, "Parquet"):
        stored, found = footer_of(file.path).metadata.schema.to_arrow_schema(), []
        places = parquet_reading.places(layout, stored.names, Settings({}, {}))
        owners = parquet_reading.leaf_owners(stored)
        for number, group in enumerate(row_groups(file.path)):
            sizes = dict.fromkeys([None, *owners], 0)
            for owner, size in zip(owners, group.sizes, strict=True):
                sizes[owner] += size
            column_bytes = {column.name: sizes[at] for column, at in zip(layout.columns, places, strict=True)}
            found.append(Block(f"row group {number}", ", ".join(dict.fromkeys(group.codecs)), group.rows, column_bytes))
    return found


def _table(layout: Layout, rows: pl.DataFrame) -> pa.Table:
    arrays = {}
    for column, values in zip(layout.columns, rows, strict=True):
        try:
            arrays[column.name] = to_arrow(values, column.type, int96.encoded)
        except UnfitError as error:
            raise execution_error(f"Parquet cannot hold {error}, and the column {column.name} has one.") from None
    return pa.table(arrays)


def _encoded(rows: pa.Table, **options: object) -> pa.Buffer:
    """A file with one row group, or none if there are no rows."""
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        rows.schema,
        version="1.0",
        data_page_version="1.0",
        store_schema=False,
        write_page_checksum=True,
        **options,
    ) as writer:
        if rows:
            writer.write_table(rows, row_group_size=len(rows))
    return sink.getvalue()


def _in_row_groups(layout: Layout, batches: Iterator[pl.DataFrame], block_size: int) -> Iterator[pa.Table]:
    """Of about that many bytes before they are encoded."""
    waiting = None
    for batch in columnar.in_slices(batches):
        table = _table(layout, batch)
        waiting = pa.concat_tables([waiting, table]) if waiting else table
        enough = max(_FEWEST_ROWS, len(waiting) * block_size // max(waiting.nbytes, 1))
        while len(waiting) >= enough:
            yield waiting.slice(0, enough)
            waiting = waiting.slice(enough)
    if waiting:
        yield waiting
