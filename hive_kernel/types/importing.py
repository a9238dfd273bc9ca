"""From the way that a data frame holds a column to the way we do: the inverse of `export`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any, cast

import polars as pl

from hive_kernel.errors import HiveError
from hive_kernel.on_demand import pa
from hive_kernel.types import model, times
from hive_kernel.types.batches import always_staged
from hive_kernel.types.holding import entry_key, entry_value, make_entry, make_struct, polars_type
from hive_kernel.types.model import STRING, TIMESTAMP, ArrayType, DecimalType, HiveType, MapType, StructType
from hive_kernel.types.staging import each, project

_PRIMITIVES: dict[type[pl.DataType], HiveType] = {
    pl.Boolean: model.BOOLEAN,
    pl.Int8: model.TINYINT,
    pl.Int16: model.SMALLINT,
    pl.Int32: model.INT,
    pl.Int64: model.BIGINT,
    pl.Int128: DecimalType(38, 0),
    pl.UInt8: model.SMALLINT,
    pl.UInt16: model.INT,
    pl.UInt32: model.BIGINT,
    pl.UInt64: DecimalType(20, 0),
    pl.UInt128: DecimalType(38, 0),
    pl.Float16: model.FLOAT,
    pl.Float32: model.FLOAT,
    pl.Float64: model.DOUBLE,
    pl.String: STRING,
    pl.Categorical: STRING,
    pl.Enum: STRING,
    pl.Null: STRING,
    pl.Binary: model.BINARY,
    pl.Date: model.DATE,
    pl.Datetime: TIMESTAMP,
}
NANOS_PER_UNIT = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def is_frame(value: object) -> bool:
    """Not a stream, which a query would use up."""
    kinds = [pl.DataFrame, pl.LazyFrame]
    kinds += [pa.Table, pa.RecordBatch] if "pyarrow" in sys.modules else []
    kinds += [pandas.DataFrame] if (pandas := sys.modules.get("pandas")) else []
    return issubclass(type(value), tuple(kinds))  # isinstance would wake a lazy proxy


def imported(frame: object) -> tuple[list[tuple[str, HiveType]], pl.LazyFrame]:
    """A frame's names and types, and its rows in columns named "0", "1" and so on."""
    names, rows = _in_polars(frame)
    if not names:
        raise HiveError("The frame has no columns, and a table needs one.")
    dtypes, columns = rows.collect_schema().dtypes(), []
    for name, dtype in zip(names, dtypes, strict=True):
        if (hive_type := hive_type_of(dtype)) is None:
            raise HiveError(f"The column {name} is of the type {dtype}, which no Hive table can hold. Cast or drop it.")
        columns.append((name, hive_type))
    return columns, project(rows, lambda: {str(at): held(pl.col(str(at)), dtype) for at, dtype in enumerate(dtypes)})


def hive_type_of(dtype: Any) -> HiveType | None:
    if isinstance(dtype, pl.Decimal):
        return DecimalType(dtype.precision, dtype.scale)
    if isinstance(dtype, pl.List | pl.Array):
        element = hive_type_of(dtype.inner)
        return ArrayType(element) if element else None
    if isinstance(dtype, pl.Map):
        key, value = hive_type_of(dtype.key), hive_type_of(dtype.value)
        return MapType(key, value) if key and key.is_primitive and value else None
    if isinstance(dtype, pl.Struct):
        types = tuple(filter(None, (hive_type_of(field.dtype) for field in dtype.fields)))
        return (
            StructType(tuple(field.name for field in dtype.fields), types)
            if 0 < len(types) == len(dtype.fields)
            else None
        )
    return _PRIMITIVES.get(dtype.base_type())


def held(value: pl.Expr, dtype: Any) -> pl.Expr:
    """A value of a type for which `hive_type_of` has an answer."""
    target = polars_type(cast(HiveType, hive_type_of(dtype)))
    if dtype == target:
        return value
    if isinstance(dtype, pl.Array):
        return held(value.arr.to_list(), pl.List(dtype.inner))
    if isinstance(dtype, pl.List):
        return each(value, lambda item: held(item, dtype.inner))
    if isinstance(dtype, pl.Map):
        entries = value.map.entries()
        if target == pl.List(pl.Struct({"key": dtype.key, "value": dtype.value})):
            return entries
        return each(entries, lambda it: make_entry(held(entry_key(it), dtype.key), held(entry_value(it), dtype.value)))
    if isinstance(dtype, pl.Struct):
        renamed = value.struct.rename_fields([str(at) for at in range(len(dtype.fields))])  # ^a$ would be a pattern
        fields = (held(renamed.struct.field(str(at)), field.dtype) for at, field in enumerate(dtype.fields))
        return pl.when(value.is_not_null()).then(make_struct(fields))
    if isinstance(dtype, pl.Datetime):
        nanos = value.to_physical().cast(pl.Int128) * NANOS_PER_UNIT[dtype.time_unit]
        zone = times.clock().zone if dtype.time_zone else "UTC"
        return nanos if zone == "UTC" else always_staged(lambda utc: times.from_utc(utc, zone), target, nanos)
    return value.cast(target)


def _in_polars(frame: Any) -> tuple[list[str], pl.LazyFrame]:
    """The columns are numbered, because their names may repeat, or look like patterns to Polars."""
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        try:
            names = frame.collect_schema().names()
        except pl.exceptions.PolarsError as error:
            raise HiveError(f"Polars cannot compute the frame: {str(error).splitlines()[0]}") from error
        return names, frame.lazy().rename({name: str(at) for at, name in enumerate(names)})
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(frame, pandas.DataFrame):
        frame = frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame  # as after a groupby
        # Arrow would share numpy's memory, and a later edit of the frame would change a result.
        return _from_columns([str(name) for name in frame.columns], [column.copy() for _, column in frame.items()])
    try:
        table = pa.RecordBatchReader.from_stream(frame).read_all()
    except (TypeError, pa.ArrowException) as error:
        raise HiveError(
            f"A Polars, pandas or Arrow table is needed, and this {type(frame).__name__} is none."
        ) from error
    return _from_columns(table.column_names, table.columns)


def _from_columns(names: list[str], columns: Sequence[Any]) -> tuple[list[str], pl.LazyFrame]:
    converted = {}
    for at, (name, column) in enumerate(zip(names, columns, strict=True)):
        try:
            array = column if isinstance(column, pa.ChunkedArray) else pa.array(column, from_pandas=True)
            if _is_alien(array.type):
                raise TypeError(f"it is of the type {array.type}")
            if pa.types.is_date64(array.type):  # Polars would make timestamps of it
                array = array.cast(pa.date32())
            elif pa.types.is_timestamp(array.type) and array.type.tz:  # Polars rejects a zone such as +05:30
                array = array.cast(pa.timestamp(array.type.unit, "UTC"))
            converted[str(at)] = pl.Series(array)
        except (TypeError, ValueError, OverflowError, pa.ArrowException, pl.exceptions.PolarsError) as error:
            raise HiveError(f"No Hive table can hold the column {name}: {error.args[0]}. Cast or drop it.") from error
    return names, pl.LazyFrame(converted)


def _is_alien(type_: pa.DataType) -> bool:
    """Whether Polars would panic at it, or take it for the numbers in which it is stored."""
    kinds = (pa.types.is_union, pa.types.is_decimal256, pa.types.is_interval, pa.types.is_run_end_encoded)
    if isinstance(type_, pa.BaseExtensionType | pa.ListViewType | pa.LargeListViewType) or any(k(type_) for k in kinds):
        return True
    return any(_is_alien(type_.field(at).type) for at in range(type_.num_fields))
