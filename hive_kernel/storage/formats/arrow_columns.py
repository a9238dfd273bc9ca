"""Columns between the way we hold them and the Arrow arrays that pyarrow reads from files and writes to them."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from hive_kernel.functions.nested.java_maps import LOAD_FACTOR, spread
from hive_kernel.storage.serdes.bytewise import texts_of
from hive_kernel.types import calendar, times
from hive_kernel.types.batches import computed
from hive_kernel.types.hashing import hash_code
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import BINARY, DATE, TIMESTAMP, ArrayType, HiveType, MapType, StructType, UnionType


class Decoding(NamedTuple):
    """What is particular to a format's arrays."""

    nanos: Callable[[pa.Array], pl.Series]  # of timestamps, since 1970
    has_hash_maps: bool = False  # whether Hive reads a map into a HashMap, which has an order of its own


class UnfitError(Exception):
    """Arrow cannot hold a value. The message says what it is."""


def divided(nanos: pl.Series, unit: int) -> tuple[pl.Series, pl.Series]:
    """The whole units, which are NULL beyond 64 bits, and the rest."""
    narrow = nanos.cast(pl.Int64, strict=False)
    count = pl.lit(narrow if narrow.null_count() == nanos.null_count() else nanos)  # Int128 divides slowly
    whole, rest = pl.select(whole=count // unit, rest=count % unit).cast(pl.Int64, strict=False)
    return whole, rest


def entries_of(hive_type: MapType) -> StructType:
    return StructType(("key", "value"), (hive_type.key, hive_type.value))


def from_arrow(array: pa.Array, hive_type: HiveType, decoding: Decoding) -> pl.Series:
    """Dates stay the day numbers that files hold."""
    if hive_type == TIMESTAMP:
        return held_times(decoding.nanos(array))
    return pl.Series(_plain(array, hive_type, decoding)).cast(polars_type(hive_type))


def _plain(array: pa.Array, hive_type: HiveType, decoding: Decoding) -> pa.Array:
    """In the shape in which we hold it, without Arrow's maps and unions."""
    if isinstance(hive_type, ArrayType | MapType):
        item = hive_type.element if isinstance(hive_type, ArrayType) else entries_of(hive_type)
        items = _plain(array.values, item, decoding)
        if isinstance(hive_type, MapType):
            items = pa.StructArray.from_arrays(items.flatten(), ["key", "value"])
            if decoding.has_hash_maps and (hive_type.key.is_text or hive_type.key.is_integer):
                items = items.take(_hash_order(array, pl.Series(items.field(0)), hive_type.key))
        return pa.LargeListArray.from_arrays(array.offsets.cast(pa.int64()), items, mask=array.is_null())
    if isinstance(hive_type, StructType | UnionType):
        fields = [_plain(array.field(at), type_, decoding) for at, type_ in enumerate(hive_type.types)]
        if isinstance(hive_type, StructType):
            is_null = array.is_null()
        else:
            # Arrow has no NULL union. pyarrow makes it a NULL first alternative, and only then fills the second.
            tags = array.type_codes
            is_null = pc.and_(pc.equal(tags, 0), fields[1].is_valid()) if len(fields) > 1 else None
            fields = [tags, *(pc.if_else(pc.equal(tags, tag), field, None) for tag, field in enumerate(fields))]
        return pa.StructArray.from_arrays(fields, [f"f{at}" for at in range(len(fields))], mask=is_null)
    if hive_type == TIMESTAMP:
        return held_times(decoding.nanos(array)).cast(pl.Decimal(38, 0)).to_arrow()  # Arrow has no Int128
    if hive_type.is_text and not pa.types.is_null(array.type):
        text = _valid_text(array)
        return pc.utf8_rtrim(text, " ") if hive_type.name == "char" else text
    return array


def _hash_order(maps: pa.Array, keys: pl.Series, key_type: HiveType) -> pa.Array:
    """Hive fills one HashMap again and again, so it keeps the most buckets that it has needed since a NULL."""
    offsets = maps.offsets.to_numpy()
    sizes, places = np.diff(offsets), np.arange(len(keys))
    floors = np.cumsum(maps.is_null().to_numpy(zero_copy_only=False)) * 64  # above the bits of every earlier map
    bits = (
        np.maximum.accumulate(np.ceil(np.log2(np.maximum(sizes, 1) / LOAD_FACTOR)).astype(np.int64) + floors) - floors
    )
    codes = computed(keys, lambda key: hash_code(key, BINARY)) if key_type.is_text else keys.fill_null(0)
    unsigned = codes.to_numpy()[offsets[0] : offsets[-1]].astype(np.uint32)
    buckets = spread(unsigned) & np.repeat(2**bits - 1, sizes)
    ranks = np.repeat(np.cumsum(2**bits) - 2**bits, sizes) + buckets
    places[offsets[0] : offsets[-1]] = offsets[0] + np.argsort(ranks, kind="stable")
    return pa.array(places)


def _valid_text(array: pa.Array) -> pa.Array:
    """Hive and pyarrow take any bytes for a string, and Polars relies on UTF-8."""
    data = array.cast(pa.large_binary())
    try:
        return data.cast(pa.large_string())
    except pa.ArrowInvalid:
        return texts_of(pl.Series(data)).to_arrow(compat_level=pl.CompatLevel.oldest())


def held_times(nanos: pl.Series) -> pl.Series:
    return computed(nanos, times.from_count) if _is_julian(nanos, times.NANOS_PER_DAY) else nanos


def counted(column: pl.Series, hive_type: HiveType) -> pl.Series:
    """Dates and timestamps as files hold them: the true days or nanoseconds since 1970."""
    if hive_type == DATE and _is_julian(column.to_physical(), 1):
        return computed(column, calendar.day_number).cast(pl.Int32).cast(pl.Date)
    if hive_type == TIMESTAMP and _is_julian(column, times.NANOS_PER_DAY):
        return computed(column, times.to_count)
    return column


def _is_julian(counts: pl.Series, per_day: int) -> bool:
    first = counts.min()
    return isinstance(first, int) and first < calendar.REFORM * per_day


def to_arrow(column: pl.Series, hive_type: HiveType, timestamps: Callable[[pl.Series], pa.Array]) -> pa.Array:
    """`timestamps` makes a format's array from nanoseconds since 1970."""
    if isinstance(hive_type, ArrayType | MapType):
        item = hive_type.element if isinstance(hive_type, ArrayType) else entries_of(hive_type)
        items = to_arrow(column.explode(empty_as_null=False, keep_nulls=False), item, timestamps)
        offsets = np.concatenate([[0], column.list.len().fill_null(0).to_numpy().cumsum()])
        if isinstance(hive_type, ArrayType):
            return pa.LargeListArray.from_arrays(pa.array(offsets, pa.int64()), items, mask=_nulls(column))
        keys, values = items.field(0), items.field(1)  # `flatten` would abort the process at a union
        if keys.null_count:
            raise UnfitError("a map with a NULL key")
        return pa.MapArray.from_arrays(pa.array(offsets, pa.int32()), keys, values, mask=_nulls(column))
    if isinstance(hive_type, StructType | UnionType):
        struct = hive_type.as_struct if isinstance(hive_type, UnionType) else hive_type
        fields = [to_arrow(*pair, timestamps) for pair in zip(column.struct.unnest(), struct.types, strict=True)]
        if isinstance(hive_type, StructType):
            return pa.StructArray.from_arrays(fields, struct.names, mask=_nulls(column))
        if column.has_nulls():
            raise UnfitError("a NULL union")
        return pa.UnionArray.from_sparse(fields[0], fields[1:])
    column = counted(column, hive_type)
    return (
        timestamps(column)
        if hive_type == TIMESTAMP
        else column.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())
    )


def _nulls(column: pl.Series) -> pa.Array:
    return column.is_null().rechunk().to_arrow()
