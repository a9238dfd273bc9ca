"""Searching, sorting and combining arrays."""

from __future__ import annotations

from collections.abc import Callable

import polars as pl

from hive_kernel.errors import unsupported
from hive_kernel.functions.binding import WRONG_ARGUMENTS, Argument, ArgumentError, Bound, require
from hive_kernel.functions.nested.java_maps import comparable, has_map
from hive_kernel.functions.registry import BY_TYPE, generic
from hive_kernel.types.casts import to_string
from hive_kernel.types.holding import struct_field
from hive_kernel.types.model import BOOLEAN, INT, STRING, ArrayType, HiveType, StructType
from hive_kernel.types.printing import printed
from hive_kernel.types.staging import each


def _element_of(array: Argument) -> HiveType:
    if not isinstance(array.type, ArrayType):
        raise ArgumentError("an array", array)
    return array.type.element


def _is_alike(one: HiveType, other: HiveType) -> bool:
    """Nothing is converted to suit an array, not even an int to a bigint. Only the names of fields may differ."""
    if isinstance(one, StructType) and isinstance(other, StructType):
        return len(one.types) == len(other.types) and all(map(_is_alike, one.types, other.types))
    if isinstance(one, ArrayType) and isinstance(other, ArrayType):
        return _is_alike(one.element, other.element)
    return one == other


def _require_item(array: Argument, value: Argument) -> None:
    require(_is_alike(_element_of(array), value.type), f"a value of exactly the type {_element_of(array)}", value)


@generic("array_contains", example=("array_contains(array(1, 2), 2)", "true"), errors=BY_TYPE)
def array_contains(array: Argument, value: Argument) -> Bound:
    """Whether an item equals the value, which must have the items' type. False, not NULL, if either is NULL."""
    _require_item(array, value)
    require(not has_map(value.type), "values that can be compared, which maps cannot", code=WRONG_ARGUMENTS)
    return Bound(BOOLEAN, lambda items, wanted: items.list.contains(wanted, nulls_equal=False).fill_null(False))


@generic("sort_array", example=("sort_array(array(2, null, 1))", "[null,1,2]"))
def sort_array(array: Argument) -> Bound:
    """The items in ascending order, NULL first."""
    element = _element_of(array)
    require(element.name != "uniontype", "an array of values that can be ordered", array)
    if not has_map(element):
        return Bound(array.type, lambda items: items.list.sort(), uses_arguments_once=True)
    return Bound(array.type, lambda items: each(items, lambda item: item.sort_by(comparable(item, element))))


@generic(
    "sort_array_by",
    usage="sort_array_by(structs, field, ...[, 'ASC' | 'DESC'])",
    example=("sort_array_by(array(struct(1), struct(2)), 'col1', 'DESC')", '[{"col1":2},{"col1":1}]'),
)
def sort_array_by(structs: Argument, field: Argument, *others: Argument) -> Bound:
    """The structs in the order of the named fields. NULL is least, and ties keep their order."""
    if not isinstance(struct := _element_of(structs), StructType):
        raise ArgumentError("an array of structs", structs)
    for name in (field, *others):
        require(name.type.is_text, "the name of a field", name)
        if not name.is_constant:
            raise unsupported("sort_array_by with a field name that is not a constant")
    names = [str(name.value).lower() for name in (field, *others)]
    descending = bool(others) and names[-1].strip() in ("asc", "desc") and names.pop().strip() == "desc"
    for unknown in (name for name in names if name not in struct.names):
        raise ArgumentError(f"a field of {struct}, not {unknown}")
    keys = [comparable(struct_field(pl.element(), at), struct.types[at]) for at in map(struct.names.index, names)]
    in_order = pl.element().sort_by(keys, descending=descending, nulls_last=descending, maintain_order=True)
    return Bound(structs.type, lambda items, *_: items.list.eval(in_order), uses_arguments_once=True)


def _end(array: Argument, position: int) -> Bound:
    require(_element_of(array).is_primitive, "an array of primitive values", array)
    return Bound(
        _element_of(array), lambda items: items.list.drop_nulls().list.sort().list.get(position, null_on_oob=True)
    )


@generic("array_min", example=("array_min(array(2, null, 1))", "1"), since="4.0")
def array_min(array: Argument) -> Bound:
    """The least item that is not NULL."""
    return _end(array, 0)


@generic("array_max", example=("array_max(array(2, null, 1))", "2"), since="4.0")
def array_max(array: Argument) -> Bound:
    """The greatest item that is not NULL."""
    return _end(array, -1)


def _distinct(items: pl.Expr) -> pl.Expr:
    return items.list.unique(maintain_order=True)


@generic("array_distinct", example=("array_distinct(array(2, 1, 2))", "[2,1]"), since="4.0")
def array_distinct(array: Argument) -> Bound:
    """The first of each set of equal items."""
    _element_of(array)
    return Bound(array.type, _distinct)


@generic("array_compact", example=("array_compact(array(2, null))", "[2]"), since="4.1")
def array_compact(array: Argument) -> Bound:
    """The items that are not NULL."""
    _element_of(array)
    return Bound(array.type, lambda items: items.list.drop_nulls())


@generic("array_join", example=("array_join(array(1, null, 2), '-')", "1-2"), since="4.0")
def array_join(array: Argument, separator: Argument, for_null: Argument | None = None) -> Bound:
    """The items as text, with the separator between them. NULL items are left out unless for_null is given.

    An empty array gives NULL.
    """
    element, texts = _element_of(array), [separator, *([for_null] if for_null else [])]
    if not element.is_primitive:
        raise unsupported("array_join of nested values")
    for text in texts:
        require(text.type.is_primitive, "a string", text)
    spell = to_string if element.is_numeric else printed

    def build(items: pl.Expr, between: pl.Expr, *filler: pl.Expr) -> pl.Expr:
        words = each(items, lambda item: pl.coalesce(spell(item, element), *filler))
        return pl.when(items.list.len() > 0).then(words.list.join(between))

    return Bound(STRING, build, [array.type, *[STRING] * len(texts)])


@generic("array_slice", example=("array_slice(array(1, 2, 3), 1, 2)", "[2,3]"), since="4.0")
def array_slice(array: Argument, start: Argument, length: Argument) -> Bound:
    """So many items from the start, which is counted from 0. Empty if the array does not have them all."""
    _element_of(array)
    for number in (start, length):
        require(number.type == INT, "an int", number)

    def build(items: pl.Expr, first: pl.Expr, count: pl.Expr) -> pl.Expr:
        fits = first.cast(pl.Int64) + count <= items.list.len()
        sliced = items.list.slice(first.fill_null(0), pl.when(fits).then(count.clip(0)).otherwise(0))
        return pl.when((first >= 0) & (count >= 0)).then(sliced)

    return Bound(array.type, build)


def _of_two(a: Argument, b: Argument, combine: Callable[[pl.Expr, pl.Expr], pl.Expr]) -> Bound:
    require(_is_alike(_element_of(a), _element_of(b)), f"exactly {a.type}", b)
    return Bound(a.type, lambda x, y: pl.when(y.is_not_null()).then(_distinct(combine(x, y))))


@generic("array_union", example=("array_union(array(1, 2), array(2, 3))", "[1,2,3]"), since="4.0")
def array_union(a: Argument, b: Argument) -> Bound:
    """The distinct items of a and then of b."""
    return _of_two(a, b, pl.concat_list)


@generic("array_intersect", example=("array_intersect(array(1, 2), array(2, 3))", "[2]"), since="4.0")
def array_intersect(a: Argument, b: Argument) -> Bound:
    """The distinct items of a that b has too."""
    return _of_two(a, b, lambda x, y: x.list.filter(pl.element().is_in(y, nulls_equal=True)))


@generic("array_except", example=("array_except(array(1, 2), array(2, 3))", "[1]"), since="4.0")
def array_except(a: Argument, b: Argument) -> Bound:
    """The distinct items of a that b lacks."""
    return _of_two(a, b, lambda x, y: x.list.filter(~pl.element().is_in(y, nulls_equal=True)))


@generic("array_remove", example=("array_remove(array(1, 2, 1), 1)", "[2]"), since="4.0")
def array_remove(array: Argument, value: Argument) -> Bound:
    """The items that differ from the value. NULL if the value is NULL, unless the array is empty."""
    _require_item(array, value)

    def build(items: pl.Expr, unwanted: pl.Expr) -> pl.Expr:
        kept = items.list.filter(pl.element().ne_missing(unwanted))
        return pl.when(unwanted.is_not_null() | (items.list.len() == 0)).then(kept)

    return Bound(array.type, build)


@generic("array_position", example=("array_position(array('a', 'b'), 'b')", "2"), since="4.1")
def array_position(array: Argument, value: Argument) -> Bound:
    """The place of the first item that equals the value, counted from 1. It is 0 if there is none."""
    _require_item(array, value)

    def build(items: pl.Expr, wanted: pl.Expr) -> pl.Expr:
        place = items.list.eval((pl.element() == wanted).arg_true()).list.first().cast(pl.Int32) + 1
        return pl.when(items.is_not_null() & wanted.is_not_null()).then(place.fill_null(0))

    return Bound(INT, build)


@generic("array_append", example=("array_append(array(1), 2)", "[1,2]"), since="4.1")
def array_append(array: Argument, value: Argument) -> Bound:
    """The array with the value at its end. An empty array stays empty, as in Hive 4.1."""
    _require_item(array, value)
    return Bound(
        array.type,
        lambda items, last: pl.when(items.list.len() > 0).then(pl.concat_list(items, pl.list([last]))).otherwise(items),
    )
