"""What becomes of a nested value in the text file through which a job hands its rows to the client."""

from __future__ import annotations

import polars as pl

from hive_kernel.types.batches import always_staged
from hive_kernel.types.holding import entry_key, entry_value, make_entry, make_struct, polars_type, struct_field
from hive_kernel.types.model import ArrayType, HiveType, MapType, StructType, depth
from hive_kernel.types.staging import each, shared


def read_back(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """With no separator in its text, [NULL] and a struct of one NULL read as NULL, and [''] as []."""
    if depth(hive_type) < 2:
        return _read_back(value, hive_type)
    return always_staged(lambda same: _read_back(same, hive_type), polars_type(hive_type), value)


def _read_back(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    match hive_type:
        case ArrayType(element=element):
            items = shared(each(value, lambda item: read_back(item, element)))
            only, has_several = items.list.first(), items.list.len() != 1
            kept = pl.when(has_several | ~_is_blank(only, element)).then(items).otherwise(items.list.head(0))
            return pl.when(has_several | only.is_not_null()).then(kept)
        case MapType(value=mapped) if not mapped.is_primitive:
            return each(value, lambda entry: make_entry(entry_key(entry), read_back(entry_value(entry), mapped)))
        case StructType(types=types):
            value = shared(value)
            fields = [shared(read_back(struct_field(value, at), field)) for at, field in enumerate(types)]
            return pl.when((value if fields[1:] else fields[0]).is_not_null()).then(make_struct(fields))
    return value


def _is_blank(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    if isinstance(hive_type, ArrayType | MapType):
        return value.list.len() == 0
    return value == "" if hive_type.name in ("string", "varchar") else pl.lit(False)
