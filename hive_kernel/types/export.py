"""From the way we hold a column to the way that a user of Polars expects it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from hive_kernel.errors import execution_error
from hive_kernel.types import intervals
from hive_kernel.types.model import (
    INTERVAL_DAY_TIME,
    INTERVAL_YEAR_MONTH,
    TIMESTAMP,
    VOID,
    ArrayType,
    HiveType,
    MapType,
    StructType,
    UnionType,
)


def exported(column: pl.Series, hive_type: HiveType, *, truncate: bool = False) -> pl.Series:
    """With `truncate`, times are cut to the microseconds that Python's datetime and timedelta hold."""
    if hive_type == VOID:
        return pl.Series(column.name, dtype=pl.Null).clear(len(column))
    if hive_type in (TIMESTAMP, INTERVAL_DAY_TIME):
        return _times(column, pl.Datetime if hive_type == TIMESTAMP else pl.Duration, truncate)
    if hive_type == INTERVAL_YEAR_MONTH:  # no data frame type counts months
        return column.to_frame().select(intervals.to_text(pl.first(), hive_type)).to_series().alias(column.name)
    if isinstance(hive_type, UnionType):
        return exported(column, hive_type.as_struct, truncate=truncate)
    if isinstance(hive_type, StructType):
        fields = zip(hive_type.names, column.struct.unnest(), hive_type.types, strict=True)
        struct = pl.DataFrame([exported(field.alias(name), type_, truncate=truncate) for name, field, type_ in fields])
        return pl.select(pl.when(column.is_not_null()).then(struct.to_struct())).to_series().alias(column.name)
    if isinstance(hive_type, ArrayType):
        return _exported_items(column, hive_type.element, truncate)
    if isinstance(hive_type, MapType):
        entries = _exported_items(column, StructType(("key", "value"), (hive_type.key, hive_type.value)), truncate)
        has_null_key = entries.explode().drop_nulls().struct.field("key").has_nulls()
        return entries if has_null_key or hive_type.key == VOID else entries.list.to_map()  # pl.Map rejects NULL keys
    return column


@contextmanager
def within_pythons_years(what: str) -> Iterator[None]:
    """Around the making of Python's values from a column. Its dates end at the year 9999."""
    try:
        yield
    except (ValueError, OverflowError) as error:
        raise execution_error(f"Python cannot hold {what} ({error}): cast it to string.") from None


def _exported_items(column: pl.Series, element: HiveType, truncate: bool) -> pl.Series:
    if element.is_primitive and element not in (VOID, TIMESTAMP) and not element.is_interval:
        return column
    items = exported(column.explode(keep_nulls=False), element, truncate=truncate)
    lengths = column.list.len()
    rows = lengths.to_frame("length").with_row_index()
    owners = rows.select(pl.col("index").repeat_by("length").explode(keep_nulls=False))
    lists = owners.with_columns(item=items).group_by("index").agg("item")
    joined = rows.join(lists, on="index", how="left", maintain_order="left")
    return joined.select(pl.when(pl.col("length") == 0).then([]).otherwise("item").alias(column.name)).to_series()


def _times(nanos: pl.Series, dtype: type[pl.Datetime | pl.Duration], truncate: bool) -> pl.Series:
    parts = {"micros": (pl.first() // 1000).cast(pl.Int64), "has rest": pl.first() % 1000 != 0}
    micros, has_rest = nanos.to_frame().lazy().select(**parts).collect()  # a lazy frame uses every core
    if truncate or not has_rest.any():
        return micros.cast(dtype("us")).alias(nanos.name)
    narrow = nanos.cast(pl.Int64, strict=False)
    if narrow.null_count() > nanos.null_count():
        reach = "the years 1677 to 2262" if dtype is pl.Datetime else "292 years"
        raise execution_error(
            f"The values in {nanos.name} have nanoseconds and reach outside {reach}. "
            "No data frame type holds both: cast the column to string in the query."
        )
    return narrow.cast(dtype("ns"))
