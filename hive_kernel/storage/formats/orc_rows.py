"""ORC through pyorc, a row at a time, for the values that pyarrow cannot hold."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import pyorc

from hive_kernel.catalog.model import Layout
from hive_kernel.errors import unsupported
from hive_kernel.storage.formats.arrow_columns import counted, entries_of
from hive_kernel.storage.formats.columnar import spooled
from hive_kernel.storage.streaming import batches_to_write
from hive_kernel.types.batches import computed
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import (
    BINARY,
    DATE,
    TIMESTAMP,
    ArrayType,
    DecimalType,
    HiveType,
    MapType,
    StructType,
    UnionType,
)
from hive_kernel.types.times import NANOS_PER_SECOND, from_utc

BUFFER_SIZE = 256 * 1024  # Hive's
DICTIONARY_THRESHOLD = 0.5  # distinct strings per row; at Hive's 0.8, a write can take four times as long


class _Nanos:
    @staticmethod
    def from_orc(seconds: int, nanos: int, _zone: object) -> int:
        return seconds * NANOS_PER_SECOND + nanos

    @staticmethod
    def to_orc(nanos: int, _zone: object) -> tuple[int, int]:
        return divmod(nanos, NANOS_PER_SECOND)


class _Days:
    from_orc = to_orc = int


class _Decimals:
    from_orc = Decimal

    @staticmethod
    def to_orc(_precision: int, _scale: int, unscaled: int) -> int:
        return unscaled


CONVERTERS: Any = {pyorc.TypeKind.TIMESTAMP: _Nanos, pyorc.TypeKind.DATE: _Days, pyorc.TypeKind.DECIMAL: _Decimals}


def as_array(values: Sequence[Any], hive_type: HiveType, zone: str) -> pa.Array:
    """What pyorc read. A map becomes a list of entries, and an instant the zone's wall clock, as a decimal."""
    is_null = pa.array([value is None for value in values], pa.bool_())
    if isinstance(hive_type, ArrayType | MapType):
        item = hive_type.element if isinstance(hive_type, ArrayType) else entries_of(hive_type)
        items, offsets = list[Any](), [0]
        for value in values:
            items += value.items() if isinstance(value, dict) else value or ()
            offsets.append(len(items))
        return pa.LargeListArray.from_arrays(offsets, as_array(items, item, zone), mask=is_null)
    if isinstance(hive_type, StructType):
        fields = [as_array([it and it[at] for it in values], type_, zone) for at, type_ in enumerate(hive_type.types)]
        return pa.StructArray.from_arrays(fields, hive_type.names, mask=is_null)
    if hive_type == TIMESTAMP:
        shown = computed(pl.Series(values, dtype=pl.Int128), lambda instant: from_utc(instant, zone))
        return shown.cast(pl.Decimal(38, 0)).to_arrow()
    return pa.array(values, pl.Series(dtype=polars_type(hive_type)).to_arrow(compat_level=pl.CompatLevel.oldest()).type)


def write(layout: Layout, rows: pl.LazyFrame, path: Path, codec: str, stripe_size: int) -> None:
    schema = pyorc.Struct(**{column.name: _orc_type(column.type) for column in layout.columns})
    batching = {}
    if "uniontype<" in str(schema):
        whole = rows.collect()
        rows, batching = whole.lazy(), _in_one_batch(whole.to_struct())
    with (
        spooled(path) as (spool, drain),
        pyorc.Writer(
            spool,
            schema,
            stripe_size=stripe_size,
            compression=pyorc.CompressionKind.__members__.get(codec.upper(), pyorc.CompressionKind.NONE),
            compression_block_size=BUFFER_SIZE,
            dict_key_size_threshold=DICTIONARY_THRESHOLD,
            converters=CONVERTERS,
            **batching,
        ) as writer,
        batches_to_write(rows) as batches,
    ):
        for batch in batches:
            columns = [_values(values, column.type) for values, column in zip(batch, layout.columns, strict=True)]
            writer.writerows(zip(*columns, strict=True))
            drain()


def _in_one_batch(column: pl.Series) -> dict[str, Any]:
    """For each NULL union, ORC's library adds a stray value to the first alternative at the end of the batch.

    A later batch, or part of the index, would take those for its own. Nor does a batch of unions grow when it is full.
    """

    def most_values(values: pl.Series) -> int:
        if values.dtype == pl.Struct:
            return max(map(most_values, values.struct.unnest()))
        return most_values(values.explode(empty_as_null=True)) if values.dtype == pl.List else len(values)

    return {"batch_size": most_values(column) + 1, "row_index_stride": 0}


def _orc_type(hive_type: HiveType) -> Any:
    match hive_type:
        case ArrayType():
            return pyorc.Array(_orc_type(hive_type.element))
        case MapType():
            return pyorc.Map(_orc_type(hive_type.key), _orc_type(hive_type.value))
        case StructType():
            return pyorc.Struct(**dict(zip(hive_type.names, map(_orc_type, hive_type.types), strict=True)))
        case UnionType():
            return pyorc.Union(*map(_orc_type, hive_type.types))
    return pyorc.TypeDescription.from_string(str(hive_type))


def _values(column: pl.Series, hive_type: HiveType) -> list[Any]:
    if isinstance(hive_type, ArrayType | MapType):
        item, collect = (hive_type.element, list) if isinstance(hive_type, ArrayType) else (entries_of(hive_type), dict)
        items = iter(_values(column.explode(empty_as_null=False, keep_nulls=False), item))
        return [None if length is None else collect(islice(items, length)) for length in column.list.len()]
    if isinstance(hive_type, StructType):
        fields = [_values(*pair) for pair in zip(column.struct.unnest(), hive_type.types, strict=True)]
        return [
            None if is_null else row for is_null, row in zip(column.is_null(), zip(*fields, strict=True), strict=True)
        ]
    if isinstance(hive_type, UnionType):
        return _union_values(column, hive_type)
    is_number = hive_type == DATE or isinstance(hive_type, DecimalType)
    column = counted(column, hive_type)
    return (column.to_physical() if is_number else column).to_list()


def _union_values(column: pl.Series, hive_type: UnionType) -> list[Any]:
    """pyorc takes no tag, but gives a value to the first alternative that accepts it. So we see where each lands."""
    first = hive_type.types[0]
    if column.has_nulls() and (first.is_text or first == BINARY or not first.is_primitive):
        # Its stray value would be read through a pointer that was never set.
        raise unsupported(f"Writing to ORC a NULL of {hive_type}, whose first alternative has no fixed length,")
    unions = _values(column, hive_type.as_struct)
    values = [union and union[union[0] + 1] for union in unions]
    tags = Counter(union[0] for union in unions if union)
    trial, schema = io.BytesIO(), pyorc.Struct(union=_orc_type(hive_type))
    with suppress(TypeError, ValueError, AttributeError):
        with pyorc.Writer(trial, schema, converters=CONVERTERS, **_in_one_batch(column)) as writer:
            writer.writerows((value,) for value in values if value is not None)
        reader: Any = pyorc.Reader(trial, converters=CONVERTERS)
        landed = (reader[it.column_id].statistics["number_of_values"] for it in reader.schema["union"].cont_types)
        if Counter(dict(enumerate(landed))) == tags:
            return values
    raise unsupported(
        f"Writing these values of {hive_type} to an ORC file that also has a NULL union, a NULL map key, "
        "or a timestamp with a fraction before 1970 or with nanoseconds after 2262,"
    )
