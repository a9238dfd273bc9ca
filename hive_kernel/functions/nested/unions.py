"""Making and opening values of a UNIONTYPE."""

from __future__ import annotations

import polars as pl

from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.functions.registry import BY_SIGNATURE, generic, named
from hive_kernel.types.batches import failing_where
from hive_kernel.types.holding import (
    entry_key,
    entry_value,
    make_entry,
    make_struct,
    make_union,
    polars_type,
    struct_field,
    union_field,
)
from hive_kernel.types.model import INT, ArrayType, HiveType, MapType, StructType, UnionType
from hive_kernel.types.staging import each, shared


@generic("create_union", example=("create_union(1, 7, 'a')", '{1:"a"}'), spell=named("create_union", ","))
def create_union(tag: Argument, first: Argument, *others: Argument) -> Bound:
    """A union of the values' types that holds the value at the tag, counted from 0."""
    require(tag.type == INT, "an int", tag)
    result = UnionType(tuple(value.type for value in (first, *others)))

    def build(at: pl.Expr, *values: pl.Expr) -> pl.Expr:
        union = shared(make_union(at, values))
        wrong = pl.when(union.is_null()).then(at.cast(pl.String).fill_null("NULL"))
        wanted = f"create_union needs a tag from 0 to {len(others)}"
        return failing_where(union, wrong, polars_type(result), wanted + ", not {}.")

    return Bound(result, build)


@generic(
    "extract_union",
    example=("extract_union(create_union(1, 7, 'a'))", '{"tag_0":null,"tag_1":"a"}'),
    spell=named("extract_union", ","),
    errors=BY_SIGNATURE,
)
def extract_union(union: Argument, tag: Argument | None = None) -> Bound:
    """The union's value if it has this tag, or else NULL. Without a tag, each union within becomes a struct."""
    if tag is None:
        opened = _opened_type(union.type)
        require(opened != union.type, "a value that holds a union", union)
        return Bound(opened, lambda value: _opened(value, union.type))
    require(isinstance(union.type, UnionType), "a union", union)
    assert isinstance(union.type, UnionType)
    tags = range(len(union.type.types))
    require(tag.type == INT and tag.is_constant and tag.value in tags, f"a constant from 0 to {tags[-1]}", tag)
    return Bound(union.type.types[tag.value], lambda value, _: union_field(value, tag.value))


def _opened_type(given: HiveType) -> HiveType:
    match given:
        case ArrayType():
            return ArrayType(_opened_type(given.element))
        case MapType():
            return MapType(given.key, _opened_type(given.value))
        case StructType():
            return StructType(given.names, tuple(map(_opened_type, given.types)))
        case UnionType():
            return _opened_type(StructType(given.as_struct.names[1:], given.types))
    return given


def _opened(value: pl.Expr, given: HiveType) -> pl.Expr:
    match given:
        case ArrayType():
            return each(value, lambda item: _opened(item, given.element))
        case MapType():
            return each(value, lambda entry: make_entry(entry_key(entry), _opened(entry_value(entry), given.value)))
        case StructType() | UnionType():
            value, field = shared(value), union_field if isinstance(given, UnionType) else struct_field
            fields = (_opened(field(value, at), type_) for at, type_ in enumerate(given.types))
            return pl.when(value.is_not_null()).then(make_struct(fields))
    return value
