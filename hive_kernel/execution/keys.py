"""Values as the keys of a shuffle, which compares their bytes."""

from __future__ import annotations

import polars as pl

from hive_kernel.functions.nested.java_maps import as_sent, has_map
from hive_kernel.operators.expressions import SortKey, frame_name
from hive_kernel.operators.nodes import Columns
from hive_kernel.types.holding import make_struct, struct_field
from hive_kernel.types.model import ArrayType, HiveType, StructType
from hive_kernel.types.staging import each

_MAGNITUDE = 2**63 - 1


def with_copied_maps(rows: pl.LazyFrame, columns: Columns) -> pl.LazyFrame:
    """A copy of a map has its keys in another order, the same for all maps that are equal."""
    copies = {frame_name(c.name): as_sent(c.to_polars(), c.type) for c in columns if has_map(c.type)}
    return rows.with_columns(**copies) if copies else rows


def as_bytes(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """In which -0.0 comes before 0.0. To Polars they are equal."""
    if not hive_type.is_floating:
        return value
    bits = value.cast(pl.Float64).fill_nan(float("nan")).reinterpret(dtype=pl.Int64)
    return pl.when(bits < 0).then(bits ^ _MAGNITUDE).otherwise(bits)


def sortable(value: pl.Expr, key: SortKey) -> pl.Expr:
    """NULLS FIRST and LAST reach inside a nested value, where Polars always takes NULL for the least."""
    if key.nulls_first == key.descending and not key.value.type.is_primitive:
        return _with_greatest_nulls(value, key.value.type)
    return as_bytes(value, key.value.type)


def _with_greatest_nulls(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    inner = value
    if isinstance(hive_type, ArrayType):
        inner = each(value, lambda item: _with_greatest_nulls(item, hive_type.element))
    elif isinstance(hive_type, StructType):
        inner = make_struct([_with_greatest_nulls(struct_field(value, at), t) for at, t in enumerate(hive_type.types)])
    return make_struct([value.is_null(), inner])
