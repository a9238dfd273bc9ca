"""Maps in Java: the order in which a HashMap gives back its keys, where that shows in an answer, and comparing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import polars as pl

from hive_kernel.functions.binding import Argument, Bound
from hive_kernel.on_demand import NDArray, np
from hive_kernel.types.hashing import hash_code
from hive_kernel.types.holding import entry_key, entry_value, make_entry, make_struct, struct_field
from hive_kernel.types.model import BINARY, ArrayType, HiveType, MapType, StructType, UnionType
from hive_kernel.types.staging import each

FEWEST_BUCKETS, LOAD_FACTOR = 16, 0.75
_Code = TypeVar("_Code", int, pl.Expr, "NDArray[np.uint32]")


def spread(code: _Code) -> _Code:
    """Of an unsigned code. Its low bits are the bucket, in which keys stay in the order in which they came."""
    return code ^ code // 2**16


def _key_hash(key: pl.Expr, key_type: HiveType) -> pl.Expr:
    """Hadoop's: of an integer its low bits, and of a text that of its bytes."""
    code = hash_code(key, BINARY) if key_type.is_text else key.fill_null(0)
    return spread(code.cast(pl.Int64) % 2**32)


def has_map(hive_type: HiveType) -> bool:
    return "map<" in str(hive_type)


def _each_map(value: pl.Expr, hive_type: HiveType, change: Callable[[pl.Expr, MapType], pl.Expr]) -> pl.Expr:
    """The value, with every map in it changed, at any depth."""
    if not has_map(hive_type) or isinstance(hive_type, UnionType):
        return value
    if isinstance(hive_type, ArrayType):
        return each(value, lambda item: _each_map(item, hive_type.element, change))
    if isinstance(hive_type, StructType):
        fields = (_each_map(struct_field(value, at), field, change) for at, field in enumerate(hive_type.types))
        return pl.when(value.is_not_null()).then(make_struct(fields))
    assert isinstance(hive_type, MapType)
    inner = hive_type.value
    entries = each(value, lambda entry: make_entry(entry_key(entry), _each_map(entry_value(entry), inner, change)))
    return change(entries, hive_type)


def _in_hash_order(entries: pl.Expr, map_type: MapType) -> pl.Expr:
    if not (map_type.key.is_text or map_type.key.is_integer):
        return entries
    # The hashes are found for the whole column, and only the sort runs map by map.
    buckets = (2 ** (pl.len() / LOAD_FACTOR).clip(FEWEST_BUCKETS).log(2).round(9).ceil()).cast(pl.Int64)
    hashed = each(entries, lambda entry: make_entry(_key_hash(entry_key(entry), map_type.key), entry))
    return each(hashed, lambda pair: entry_value(pair).sort_by(entry_key(pair) % buckets, maintain_order=True))


def as_sent(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """As a mapper sends a copy of it: each map in hash order, and without its NULL key."""
    has_key = entry_key(pl.element()).is_not_null()
    return _each_map(value, hive_type, lambda entries, map_type: _in_hash_order(entries.list.filter(has_key), map_type))


def _is_stored(value: Argument) -> bool:
    if value.is_constant or not value.arguments:
        return True
    return not isinstance(value.type, MapType) and any(
        _is_stored(part) for part in value.arguments if has_map(part.type)
    )


def converting(bound: Bound, arguments: Sequence[Argument]) -> Bound:
    """For a function that hands on its arguments: it copies a stored or constant map, but not one just computed."""

    def build(*values: pl.Expr) -> pl.Expr:
        given = zip(values, bound.takes, map(_is_stored, arguments), strict=True)
        return bound.build(*(_each_map(value, to, _in_hash_order) if copied else value for value, to, copied in given))

    return replace(bound, build=build) if has_map(bound.type) else bound


def comparable(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """A key to sort by, in which maps compare by size and then by their entries in the order of the keys."""

    def key(entries: pl.Expr, _: MapType) -> pl.Expr:
        return pl.when(entries.is_not_null()).then(make_struct([entries.list.len(), entries.list.sort()]))

    return _each_map(value, hive_type, key)
