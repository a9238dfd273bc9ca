"""STORED AS ORC."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.orc

from hive_kernel.catalog.model import Column, Layout
from hive_kernel.errors import HiveError
from hive_kernel.settings import Settings
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.formats import columnar, orc_footers, orc_reading, orc_rows
from hive_kernel.storage.formats.ahead import zipped_ahead
from hive_kernel.storage.formats.arrow_columns import UnfitError, divided, to_arrow
from hive_kernel.storage.formats.interface import Block, Extent, Range
from hive_kernel.storage.formats.orc_footers import opened
from hive_kernel.storage.records import takes_stream
from hive_kernel.storage.streaming import batches_to_write
from hive_kernel.types.importing import NANOS_PER_UNIT
from hive_kernel.types.times import NANOS_PER_SECOND

_CODECS = {"ZLIB": "zlib", "NONE": "uncompressed", "SNAPPY": "snappy", "LZ4": "lz4", "ZSTD": "zstd", "LZO": None}
_STRIPE_SIZE = 64 * 2**20


def columns(layout: Layout) -> tuple[Column, ...]:
    return layout.columns


def recognizes(path: Path) -> bool:
    with suppress(HiveError), opened(path):
        return True
    return False


def checked_sizes(file: DataFile) -> Iterable[int]:
    """ORC has no checksums, and its library can end the process at damage."""
    return ()


def scan(layout: Layout, files: Sequence[DataFile], wanted: Mapping[str, int], settings: Settings) -> pl.LazyFrame:
    return scan_within(layout, files, wanted, (), settings)


def scan_within(
    layout: Layout, files: Sequence[DataFile], wanted: Mapping[str, int], ranges: Sequence[Range], settings: Settings
) -> pl.LazyFrame:
    takes_stream(files)  # so that the strings that pass a filter let go of their batches
    return columnar.joined(list(orc_reading.frames(layout, files, wanted, ranges, settings)), layout, wanted)


def is_splittable(layout: Layout, file: DataFile) -> bool:
    return True


def row_offsets(layout: Layout, file: DataFile) -> pl.Series:
    if not file.size:
        return columnar.block_starts([])
    with opened(file.path) as reader:
        return columnar.block_starts([(stripe.bytes_offset, len(stripe)) for stripe in reader.iter_stripes()])


def write(layout: Layout, rows: pl.LazyFrame, path: Path, settings: Settings) -> tuple[Path, Extent]:
    codec = columnar.codec_option(layout, settings, _CODECS, "orc.compress", "hive.exec.orc.default.compress")
    size = columnar.size_option(layout, settings, _STRIPE_SIZE, "orc.stripe.size", "hive.exec.orc.default.stripe.size")
    # The values decide which writer can hold them all, so one that meets its limit gives way to the next.
    try:
        try:
            _write_columns(layout, rows, path, codec, size, "us")
        except _TooFineError:
            _write_columns(layout, rows, path, codec, size, "ns")
    except UnfitError:
        orc_rows.write(layout, rows, path, codec, size)
    with opened(path) as reader:
        extent = Extent(len(reader), orc_footers.raw_bytes(reader, path, per_container=0))
    if not extent.rows:
        path.write_bytes(b"")  # as Hive does
        return path, Extent(0, 0)
    return path, extent


def measure(layout: Layout, files: Sequence[DataFile]) -> Extent:
    rows = raw_bytes = 0
    for file in files:
        if file.size:
            with opened(file.path) as reader:
                rows += len(reader)
                raw_bytes += orc_footers.raw_bytes(reader, file.path, per_container=4)
    return Extent(rows, raw_bytes)


def blocks(layout: Layout, file: DataFile) -> list[Block]:
    if not file.size:
        return []
    with opened(file.path) as reader:
        places = orc_reading.places(layout, list(reader.schema.fields), Settings({}, {}))
        found = []
        for number, (rows, sizes) in enumerate(orc_footers.stripes(reader, file.path)):
            named = {it.name: 0 if at is None else sizes[at] for it, at in zip(layout.columns, places, strict=True)}
            found.append(Block(f"stripe {number}", reader.compression.name, rows, named))
        return found


class _TooFineError(Exception):
    """A timestamp has nanoseconds."""


def _write_columns(layout: Layout, rows: pl.LazyFrame, path: Path, codec: str, stripe_size: int, unit: str) -> None:
    def table(batch: pl.DataFrame) -> pa.Table:
        pairs = zip(layout.columns, batch, strict=True)
        return pa.table({it.name: to_arrow(values, it.type, partial(_timestamps, unit)) for it, values in pairs})

    with (
        columnar.spooled(path) as (spool, drain),
        pyarrow.orc.ORCWriter(
            spool,
            compression=codec,
            stripe_size=stripe_size,
            compression_block_size=orc_rows.BUFFER_SIZE,
            dictionary_key_size_threshold=orc_rows.DICTIONARY_THRESHOLD,
        ) as writer,
        batches_to_write(rows) as batches,
        closing(zipped_ahead([map(table, columnar.in_slices(batches))])) as tables,
    ):
        writer.write(table(rows.clear().collect()))
        for (converted,) in tables:
            writer.write(converted)
            drain()


def _timestamps(unit: str, nanos: pl.Series) -> pa.Array:
    if (divided(nanos.filter(nanos < 0), NANOS_PER_SECOND)[1] != 0).any():
        raise UnfitError("a fraction of a second before 1970")  # pyarrow writes one that Hive rejects
    ticks, rest = divided(nanos, NANOS_PER_UNIT[unit])
    if unit == "us" and (rest != 0).any():
        raise _TooFineError
    if ticks.null_count() > nanos.null_count():
        raise UnfitError("nanoseconds outside the years 1677 to 2262")
    return ticks.rechunk().to_arrow().cast(pa.timestamp(unit))
