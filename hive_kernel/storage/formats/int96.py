"""Parquet's INT96 timestamps: the nanosecond of the day in eight bytes, then the Julian day in four.

pyarrow and Polars make 64 bits of them, which hold either the nanoseconds or the year 9999. But a column of 12-byte
values is stored in the very same way, so we read and write that, and change its type in the file's footer.
"""

from __future__ import annotations

import io
import os
from collections.abc import Collection
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from hive_kernel.storage.formats import thrift
from hive_kernel.storage.formats.arrow_columns import divided
from hive_kernel.types.times import NANOS_PER_DAY

BYTES = pa.binary(12)
MAGIC = b"PAR1"
_PARTS = np.dtype([("nanos", "<i8"), ("day", "<i4")])
_JULIAN_DAY_OF_1970 = 2_440_588
_INT96, _FIXED_LENGTH = 3, 7
# Field numbers in parquet.thrift
_SCHEMA, _ROW_GROUPS, _KEY_VALUES = 2, 4, 5  # of FileMetaData
_TYPE, _TYPE_LENGTH = 1, 2  # of SchemaElement; the first also of ColumnMetaData
_COLUMNS, _COLUMN_METADATA = 1, 3  # of RowGroup and of ColumnChunk


def decoded(array: pa.Array) -> pl.Series:
    """Nanoseconds since 1970."""
    parts = np.frombuffer(array.buffers()[1] or b"", _PARTS, array.offset + len(array))[array.offset :]
    is_null = array.is_null().to_numpy(zero_copy_only=False)
    days = pl.Series(pa.array(parts["day"] - _JULIAN_DAY_OF_1970, mask=is_null)).cast(pl.Int128)
    return days * pl.Series([NANOS_PER_DAY], dtype=pl.Int128) + pl.Series(parts["nanos"].copy()).cast(pl.Int128)


def encoded(nanos: pl.Series) -> pa.Array:
    parts, (days, of_day) = np.empty(len(nanos), _PARTS), divided(nanos.fill_null(0), NANOS_PER_DAY)
    parts["nanos"] = of_day.to_numpy()
    parts["day"] = (days + _JULIAN_DAY_OF_1970).cast(pl.Int32).to_numpy()
    validity = pa.py_buffer(np.packbits(nanos.is_not_null().to_numpy(), bitorder="little"))
    return pa.Array.from_buffers(BYTES, len(nanos), [validity, pa.py_buffer(parts.tobytes())])


def metadata_as_bytes(path: Path, leaves: Collection[int]) -> pq.FileMetaData:
    """A footer by which these leaf columns hold 12-byte values."""
    with path.open("rb") as file:
        footer = _read_footer(file)
    _retype(footer, leaves, _FIXED_LENGTH)
    footer.pop(_KEY_VALUES, None)  # an Arrow schema there would still say timestamp
    return pq.read_metadata(io.BytesIO(MAGIC + _tail(footer)))


def declare(path: Path, leaves: Collection[int]) -> None:
    """Say in the file's footer that these leaf columns of 12-byte values are timestamps."""
    with path.open("r+b") as file:
        footer = _read_footer(file)
        _retype(footer, leaves, _INT96)
        file.write(_tail(footer))
        file.truncate()


def _read_footer(file: BinaryIO) -> thrift.Struct:
    """Leaves the file at the footer's start."""
    file.seek(-8, os.SEEK_END)
    length = int.from_bytes(file.read(4), "little")
    start = file.seek(-8 - length, os.SEEK_END)
    footer = thrift.decode(file.read(length))
    file.seek(start)
    return footer


def _tail(footer: thrift.Struct) -> bytes:
    data = thrift.encode(footer)
    return data + len(data).to_bytes(4, "little") + MAGIC


def _retype(footer: thrift.Struct, leaves: Collection[int], physical_type: int) -> None:
    elements = [element for element in thrift.items(footer, _SCHEMA)[1:] if _TYPE in element]
    for leaf in leaves:
        elements[leaf][_TYPE] = thrift.integer(physical_type)
        elements[leaf].pop(_TYPE_LENGTH, None)
        if physical_type == _FIXED_LENGTH:
            elements[leaf][_TYPE_LENGTH] = thrift.integer(BYTES.byte_width)
        for group in thrift.items(footer, _ROW_GROUPS):
            thrift.items(group, _COLUMNS)[leaf][_COLUMN_METADATA].value[_TYPE] = thrift.integer(physical_type)
