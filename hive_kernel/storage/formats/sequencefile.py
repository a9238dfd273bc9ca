"""STORED AS SEQUENCEFILE. Each value is a line for the SerDe; Hive writes empty keys and reads none."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

import polars as pl

from hive_kernel.catalog.model import Column, Layout
from hive_kernel.errors import HiveError, unsupported
from hive_kernel.settings import Settings
from hive_kernel.storage import records, sequences
from hive_kernel.storage.compression import UNCOMPRESSED, output_codec, reading
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.formats.interface import Block, Extent
from hive_kernel.storage.formats.textfile import MARGINS
from hive_kernel.storage.serdes import serde_of

_RECORD_COST = 100  # a record takes about as long as so many bytes


def columns(layout: Layout) -> tuple[Column, ...]:
    for name in MARGINS:
        if layout.properties.get(name, "0") != "0":  # Hive skips the rows in a fetch, and keeps them in a job
            raise unsupported(f"The property {name} of a SEQUENCEFILE table")
    return serde_of(layout).columns


def recognizes(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(sequences.MAGIC)) == sequences.MAGIC


def checked_sizes(file: DataFile) -> Iterable[int]:
    return (sum(map(len, batch.values)) + _RECORD_COST * len(batch.values) for batch in _batches(file))


def scan(layout: Layout, files: Sequence[DataFile], wanted: Mapping[str, int], settings: Settings) -> pl.LazyFrame:
    return records.decoded(serde_of(layout, settings), _lines(layout, files), files, wanted)


def is_splittable(layout: Layout, file: DataFile) -> bool:
    return True


def row_offsets(layout: Layout, file: DataFile) -> pl.Series:
    return pl.Series([offset for batch in _batches(file) for offset in batch.offsets], dtype=pl.Int64)


def write(layout: Layout, rows: pl.LazyFrame, path: Path, settings: Settings) -> tuple[Path, Extent]:
    serde, codec = serde_of(layout), output_codec(settings)
    kind = "NONE" if codec == UNCOMPRESSED else settings["mapreduce.output.fileoutputformat.compress.type"]
    if kind not in ("NONE", "RECORD", "BLOCK"):
        raise HiveError(f"The type of a SequenceFile's compression is NONE, RECORD or BLOCK, not '{kind}'.")
    header = sequences.Header.new(UNCOMPRESSED if kind == "NONE" else codec, has_blocks=kind == "BLOCK")

    def write_lines(batches: Iterator[pl.Series]) -> None:
        lines = chain.from_iterable(batch.to_list() for batch in batches)
        with path.open("wb") as file:
            file.writelines(sequences.write(header, (line.encode(serde.charset, "replace") for line in lines)))

    return path, records.written(serde, rows, write_lines)


def measure(layout: Layout, files: Sequence[DataFile]) -> Extent:
    return Extent(*records.extent_of(serde_of(layout), _lines(layout, files)).collect().row(0))


def blocks(layout: Layout, file: DataFile) -> list[Block]:
    compression = UNCOMPRESSED.name
    if file.size:
        with reading(file.path) as source:
            header = sequences.read_header(source)
        if header.codec != UNCOMPRESSED:
            compression = f"{header.codec.name} ({'BLOCK' if header.has_blocks else 'RECORD'})"
    return [records.whole_file(serde_of(layout), _lines(layout, [file]), compression)]


def _batches(file: DataFile) -> Iterator[sequences.Batch]:
    if file.size:
        with reading(file.path) as source:
            yield from sequences.read(source)


def _lines(layout: Layout, files: Sequence[DataFile]) -> pl.LazyFrame:
    def values() -> Iterator[tuple[int, list[bytes]]]:
        return ((number, batch.values) for number, file in enumerate(files) for batch in _batches(file))

    return records.streamed_texts(values, serde_of(layout).charset, files)
