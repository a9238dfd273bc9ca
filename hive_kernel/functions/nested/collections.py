"""Building arrays, maps and structs, and looking inside them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter

import polars as pl

from hive_kernel.functions.binding import WRONG_ARGUMENTS, WRONG_COUNT, Argument, ArgumentError, Bound, require, unify
from hive_kernel.functions.nested.java_maps import converting
from hive_kernel.functions.registry import generic, named, template
from hive_kernel.types.conversion import converts_implicitly
from hive_kernel.types.holding import entry_key, entry_value, literal, make_entry, make_struct
from hive_kernel.types.model import INT, STRING, VOID, ArrayType, HiveType, MapType, StructType
from hive_kernel.types.staging import each, shared


def _item_type(items: Sequence[Argument]) -> HiveType:
    common = unify(items)
    return STRING if common == VOID else common


@generic("array", example=("array(1, 2)", "[1,2]"), spell=named("array", ","))
def array(*items: Argument) -> Bound:
    """An array of the arguments."""
    result = ArrayType(_item_type(items))
    build = pl.list if items else lambda: literal([], result)
    return converting(Bound(result, build, [result.element] * len(items), True), items)


@generic(
    "map",
    usage="map(key, value, ...)",
    example=("map('a', 1, 'b', 2)", '{"a":1,"b":2}'),
    spell=lambda _, parts: f"map({','.join(map(':'.join, zip(parts[::2], parts[1::2], strict=True)))})",
)
def map_(*parts: Argument) -> Bound:
    """A map of each key to the value after it. Of equal keys, the last value counts."""
    require(len(parts) % 2 == 0, "a value after each key", code=WRONG_COUNT)
    keys = parts[::2]
    for key in keys:
        require(key.type.is_primitive, "a primitive key", key)
    result = MapType(_item_type(keys), _item_type(parts[1::2]))
    are_distinct = len({key.value for key in keys if key.is_constant and key.type == result.key}) == len(keys)

    def build(*values: pl.Expr) -> pl.Expr:
        if not values:
            return literal([], result)
        entries = pl.list([make_entry(*pair) for pair in zip(values[::2], values[1::2], strict=True)])
        return entries if are_distinct else without_repeated_keys(entries)

    return converting(Bound(result, build, [result.key, result.value] * len(keys), uses_arguments_once=True), parts)


def without_repeated_keys(entries: pl.Expr) -> pl.Expr:
    """A key keeps its first place and its last value."""
    entries, key, value = shared(entries), entry_key(pl.element()), entry_value(pl.element())
    repeats_a_key = each(entries, entry_key).list.n_unique() < entries.list.len()  # seldom, and mending it is slow
    mended = make_entry(key, value.last().over(key)).filter(key.is_first_distinct())
    return pl.coalesce(pl.when(repeats_a_key).then(entries).list.eval(mended), entries)


@generic("struct", example=("struct('a', 1)", '{"col1":"a","col2":1}'), spell=named("struct", ","))
def struct(first: Argument, *others: Argument) -> Bound:
    """A struct whose fields are named col1, col2 and so on."""
    types = tuple(field.type for field in (first, *others))
    names = tuple(f"col{at + 1}" for at in range(len(types)))
    return Bound(StructType(names, types), lambda *fields: make_struct(fields), uses_arguments_once=True)


@generic(
    "named_struct",
    usage="named_struct(name, value, ...)",
    example=("named_struct('x', 1, 'y', 2)", '{"x":1,"y":2}'),
    spell=named("named_struct", ","),
)
def named_struct(name: Argument, value: Argument, *others: Argument) -> Bound:
    """A struct with a field for each name and the value after it."""
    parts = (name, value, *others)
    require(len(parts) % 2 == 0, "a value after each name", code=WRONG_COUNT)
    for label in parts[::2]:
        is_name = label.type.is_text or label.type.is_integer
        require(is_name and label.is_constant and label.value is not None, "a constant string", label)
    result = StructType(
        tuple(str(label.value).lower() for label in parts[::2]), tuple(field.type for field in parts[1::2])
    )
    require(len(set(result.names)) == len(result.names), "a different name for each field", code=WRONG_ARGUMENTS)
    return Bound(result, lambda *fields: make_struct(fields[1::2]), uses_arguments_once=True)


@generic("index", usage="collection[key]", example=("array(10, 20)[1]", "20"), spell=template("{}[{}]"))
def index(collection: Argument, key: Argument) -> Bound:
    """The item of an array, counted from 0, or the value of a map's key. NULL if there is none."""
    if isinstance(collection.type, ArrayType):
        require(converts_implicitly(key.type, INT), "an int as the position", key, 10031)
        return Bound(
            collection.type.element,
            lambda items, at: items.list.get(pl.when(at >= 0).then(at), null_on_oob=True),
            [collection.type, INT],
        )
    if not isinstance(collection.type, MapType):
        raise ArgumentError("an array or a map", collection, 10033)
    require(converts_implicitly(key.type, collection.type.key), f"a key of type {collection.type.key}", key, 10032)
    return Bound(
        collection.type.value,
        lambda entries, wanted: entry_value(entries.list.filter(entry_key(pl.element()) == wanted).list.first()),
        [collection.type, collection.type.key],
    )


@generic("size", example=("size(array(1, 2))", "2"))
def size(collection: Argument) -> Bound:
    """The number of items in an array or a map, and -1 if it is NULL."""
    if collection.type == VOID:
        return Bound(INT, lambda _: literal(-1, INT))
    require(isinstance(collection.type, ArrayType | MapType), "an array or a map", collection)
    return Bound(INT, lambda items: items.list.len().cast(pl.Int32).fill_null(-1), uses_arguments_once=True)


def _map_parts(map_: Argument, part: Callable[[pl.Expr], pl.Expr], part_type: Callable[[MapType], HiveType]) -> Bound:
    if not isinstance(map_.type, MapType):
        raise ArgumentError("a map", map_)
    result = ArrayType(part_type(map_.type))
    return Bound(result, lambda entries: each(entries, part).fill_null(literal([], result)), uses_arguments_once=True)


@generic("map_keys", example=("map_keys(map('a', 1, 'b', 2))", '["a","b"]'))
def map_keys(map_: Argument) -> Bound:
    """An array of the keys. It is empty if the map is NULL."""
    return _map_parts(map_, entry_key, attrgetter("key"))


@generic("map_values", example=("map_values(map('a', 1, 'b', 2))", "[1,2]"))
def map_values(map_: Argument) -> Bound:
    """An array of the values, in the order of map_keys. It is empty if the map is NULL."""
    return _map_parts(map_, entry_value, attrgetter("value"))
