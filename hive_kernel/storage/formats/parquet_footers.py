"""What a Parquet file says about itself.

pyarrow's metadata of a column chunk aborts the process if it is damaged, so chunks are read from the Thrift here.
"""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from hive_kernel.storage.formats import columnar, thrift

MAGIC = b"PAR1"
_CODECS = ("UNCOMPRESSED", "SNAPPY", "GZIP", "LZO", "BROTLI", "LZ4", "ZSTD", "LZ4_RAW")
_MAP, _MAP_ENTRY, _LIST = map(thrift.integer, (1, 2, 3))  # converted types
# Field numbers in parquet.thrift
SCHEMA, _ALL_ROWS, ROW_GROUPS, _KEY_VALUES = 2, 3, 4, 5  # of FileMetaData
_REPETITION, _CONVERTED_TYPE, _LOGICAL_TYPE = 3, 6, 10  # of SchemaElement
_COLUMNS, _BYTES, _ROWS, _START, _COMPRESSED_BYTES = 1, 2, 3, 5, 6  # of RowGroup
_COLUMN_METADATA = 3  # of ColumnChunk
_CODEC, _SIZE, _DATA_OFFSET, _DICTIONARY_OFFSET = 4, 7, 9, 11  # of ColumnMetaData
_REPEATED = thrift.integer(2)


class Footer(NamedTuple):
    metadata: pq.FileMetaData
    has_optional_keys: bool  # then `metadata` has lists of pairs for maps


class RowGroup(NamedTuple):
    rows: int
    start: int
    codecs: list[str]  # of each primitive column
    sizes: list[int]


def footer_of(path: Path) -> Footer:
    with columnar.reading(path, "Parquet"), pa.OSFile(str(path)) as file:
        reader = pq.ParquetReader()
        try:
            reader.open(file)
            footer = Footer(reader.metadata, False)
        except pa.ArrowInvalid as error:
            if "Map keys must be" not in str(error):
                raise
            footer = Footer(pq.read_metadata(as_file(editable(path, maps_as_lists=True))), True)
        columnar.check_rows(footer.metadata.num_rows, group_sizes(footer.metadata))
        return footer


def group_sizes(metadata: pq.FileMetaData) -> list[int]:
    return [metadata.row_group(at).num_rows for at in range(metadata.num_row_groups)]


def row_groups(path: Path) -> list[RowGroup]:
    def described(group: thrift.Struct) -> RowGroup:
        chunks = chunks_of(group)
        if len(chunks) != metadata.num_columns:
            raise ValueError(f"a row group has {len(chunks)} columns, and not {metadata.num_columns}")
        start = thrift.natural(chunks[0], _DICTIONARY_OFFSET) or thrift.natural(chunks[0], _DATA_OFFSET)
        codecs = [_CODECS[thrift.natural(chunk, _CODEC)] for chunk in chunks]
        return RowGroup(thrift.natural(group, _ROWS), start, codecs, [thrift.natural(chunk, _SIZE) for chunk in chunks])

    metadata = footer_of(path).metadata
    with columnar.reading(path, "Parquet"):
        groups = list(map(described, thrift.items(editable(path, maps_as_lists=False), ROW_GROUPS)))
        columnar.check_rows(metadata.num_rows, [group.rows for group in groups])
        return groups


def chunks_of(group: thrift.Struct) -> list[thrift.Struct]:
    return [chunk[_COLUMN_METADATA].value for chunk in thrift.items(group, _COLUMNS)]


def move(group: thrift.Struct, distance: int) -> None:
    thrift.increase(group, _START, distance)
    for chunk in chunks_of(group):
        for offset in chunk.keys() & {_DATA_OFFSET, _DICTIONARY_OFFSET}:
            thrift.increase(chunk, offset, distance)


def joined(parts: Sequence[thrift.Struct]) -> thrift.Struct:
    """One row group of several that have the same rows, and lie end to end."""
    group = dict(parts[0])
    for part in parts[1:]:
        thrift.extend(group, _COLUMNS, thrift.items(part, _COLUMNS))
        for size in (_BYTES, _COMPRESSED_BYTES):
            thrift.increase(group, size, thrift.natural(part, size))
    return group


def add(footer: thrift.Struct, groups: list[thrift.Struct]) -> int:
    """Returns the number of their rows."""
    thrift.extend(footer, ROW_GROUPS, groups)
    thrift.increase(footer, _ALL_ROWS, rows := sum(thrift.natural(group, _ROWS) for group in groups))
    return rows


def editable(path: Path, *, maps_as_lists: bool) -> thrift.Struct:
    """Older writers made a map's keys optional. Polars and pyarrow refuse that, but take the same bytes as a list."""
    with path.open("rb") as file:
        footer = read(file)
    footer.pop(_KEY_VALUES, None)  # an Arrow schema there would overrule the changes
    for element in thrift.items(footer, SCHEMA) if maps_as_lists else ():
        if element.get(_CONVERTED_TYPE) in (_MAP, _MAP_ENTRY):
            element.pop(_LOGICAL_TYPE, None)
            del element[_CONVERTED_TYPE]
            if element.get(_REPETITION) != _REPEATED:
                element[_CONVERTED_TYPE] = _LIST
    return footer


def read(file: BinaryIO) -> thrift.Struct:
    """Leaves the file at the footer's start."""
    file.seek(-8, os.SEEK_END)
    length = int.from_bytes(file.read(4), "little")
    start = file.seek(-8 - length, os.SEEK_END)
    footer = thrift.decode(file.read(length))
    file.seek(start)
    return footer


def tail(footer: thrift.Struct) -> bytes:
    data = thrift.encode(footer)
    return data + len(data).to_bytes(4, "little") + MAGIC


def as_file(footer: thrift.Struct) -> io.BytesIO:
    """Without the rows."""
    return io.BytesIO(MAGIC + tail(footer))
