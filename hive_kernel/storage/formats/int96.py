"""Parquet's INT96 timestamps: the nanosecond of the day in eight bytes, then the Julian day in four.

pyarrow and Polars make 64 bits of them, which hold either the nanoseconds or the year 9999. But a column of 12-byte
values is stored in the very same way, so we read and write that, and change its type in the file's footer.
"""

from __future__ import annotations

from collections.abc import Collection
from io import BytesIO
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from hive_kernel.storage.formats import parquet_footers, thrift
from hive_kernel.storage.formats.arrow_columns import divided
from hive_kernel.types.times import NANOS_PER_DAY

BYTES = pa.binary(12)
_PARTS = np.dtype([("nanos", "<i8"), ("day", "<i4")])
_JULIAN_DAY_OF_1970 = 2_440_588
_INT96, _FIXED_LENGTH = 3, 7
_TYPE, _TYPE_LENGTH = 1, 2  # fields of SchemaElement in parquet.thrift; the first also of ColumnMetaData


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
    return pa.Array.from_buffers(BYTES, len(nanos), [validity, pa.py_buffer(parts.view(np.uint8))])


def disguised_footer(path: Path, leaves: Collection[int], *, maps_as_lists: bool) -> BytesIO:
    """It says that these leaf columns hold 12-byte values."""
    footer = parquet_footers.editable(path, maps_as_lists=maps_as_lists)
    _retype(footer, leaves, _FIXED_LENGTH)
    return parquet_footers.as_file(footer)


def declare(footer: thrift.Struct, leaves: Collection[int]) -> None:
    """Make the footer say that these leaf columns of 12-byte values are timestamps."""
    _retype(footer, leaves, _INT96)


def _retype(footer: thrift.Struct, leaves: Collection[int], physical_type: int) -> None:
    elements = [element for element in thrift.items(footer, parquet_footers.SCHEMA)[1:] if _TYPE in element]
    groups = list(map(parquet_footers.chunks_of, thrift.items(footer, parquet_footers.ROW_GROUPS)))
    for leaf in leaves:
        elements[leaf][_TYPE] = thrift.integer(physical_type)
        elements[leaf].pop(_TYPE_LENGTH, None)
        if physical_type == _FIXED_LENGTH:
            elements[leaf][_TYPE_LENGTH] = thrift.integer(BYTES.byte_width)
        for chunks in groups:
            chunks[leaf][_TYPE] = thrift.integer(physical_type)
