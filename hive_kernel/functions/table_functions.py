"""Functions that make rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import polars as pl

from hive_kernel.functions.binding import Argument, ArgumentError, BoundTable, require
from hive_kernel.functions.parameters import bind_parameters, fixed
from hive_kernel.functions.registry import generic
from hive_kernel.functions.text.json import top_member
from hive_kernel.functions.text.urls import parse_url
from hive_kernel.types.holding import entry_key, entry_value, literal, make_struct
from hive_kernel.types.model import INT, STRING, VOID, ArrayType, HiveType, MapType, StructType
from hive_kernel.types.staging import each

_MOST_STACKED_ROWS = 100_000


@generic("explode", kind="table", example=("explode(array('a'))", "a"))
def explode(collection: Argument) -> BoundTable:
    """A row for each item of an array, or for each key and value of a map. NULL gives no row."""
    if isinstance(collection.type, ArrayType):
        return BoundTable(
            ["col"], [collection.type.element], lambda items: each(items, lambda item: make_struct([item]))
        )
    if isinstance(collection.type, MapType):
        return BoundTable(
            ["key", "value"],
            [collection.type.key, collection.type.value],
            lambda entries: each(entries, lambda entry: make_struct([entry_key(entry), entry_value(entry)])),
        )
    raise ArgumentError("an array or a map", collection)


@generic("posexplode", kind="table", example=("posexplode(array('a'))", "0\ta"))
def posexplode(array: Argument) -> BoundTable:
    """A row for each item of an array: its position, counted from 0, and the item. NULL gives no row."""
    if not isinstance(array.type, ArrayType):
        raise ArgumentError("an array", array)
    position = pl.int_range(pl.len(), dtype=pl.Int32)
    return BoundTable(
        ["pos", "val"], [INT, array.type.element], lambda items: each(items, lambda item: make_struct([position, item]))
    )


@generic("inline", kind="table", example=("inline(array(struct('a', 1)))", "a\t1"))
def inline(structs: Argument) -> BoundTable:
    """A row for each struct in an array, with a column for each field. NULL gives no row."""
    if not (isinstance(structs.type, ArrayType) and isinstance(row := structs.type.element, StructType)):
        raise ArgumentError("an array of structs", structs)
    return BoundTable(row.names, row.types, lambda items: items)


@generic("stack", kind="table", example=("stack(1, 'a', 2)", "a\t2"))
def stack(rows: Argument, value: Argument, *others: Argument) -> BoundTable:
    """The values, laid out from left to right in the given number of rows. NULL fills what is left."""
    require(rows.type == INT and rows.is_constant, "a constant int", rows)
    require(0 < (rows.value or 0) <= _MOST_STACKED_ROWS, f"from 1 to {_MOST_STACKED_ROWS} rows")
    values = (value, *others)
    width = -(-len(values) // rows.value)
    types = [_one_type(values[at::width]) for at in range(width)]

    def build(_: pl.Expr, *cells: pl.Expr) -> pl.Expr:
        padded = [*cells, *(literal(None, types[at % width]) for at in range(len(cells), rows.value * width))]
        return pl.list([make_struct(padded[at : at + width]) for at in range(0, len(padded), width)])

    return BoundTable([f"col{at}" for at in range(width)], types, build, [INT, *(types * rows.value)[: len(values)]])


def _one_type(column: Sequence[Argument]) -> HiveType:
    """stack converts nothing, not even an int to a bigint."""
    first = next((cell.type for cell in column if cell.type != VOID), VOID)
    for cell in column:
        require(cell.type in (first, VOID), f"{first}, like the value above it,", cell)
    return first


@generic("json_tuple", kind="table", example=("""json_tuple('{"a":1,"b":[2]}', 'a', 'b')""", "1\t[2]"))
def json_tuple(json_: Argument, key: Argument, *others: Argument) -> BoundTable:
    """One row, with the value of each key of a JSON object. All are NULL if the text is no JSON object."""
    return _row_of_parts(top_member, json_, [key, *others])


@generic(
    "parse_url_tuple", kind="table", example=("parse_url_tuple('http://a.org/?k=v', 'HOST', 'QUERY:k')", "a.org\tv")
)
def parse_url_tuple(url: Argument, part: Argument, *others: Argument) -> BoundTable:
    """One row, with each named part of the URL as parse_url gives it. QUERY:k is the value of the parameter k."""
    return _row_of_parts(lambda text, name: parse_url(text, *name.split(":", 1)), url, [part, *others])


def _row_of_parts(extract: Callable[[pl.Expr, str], pl.Expr], text: Argument, names: Sequence[Argument]) -> BoundTable:
    for argument in (text, *names):
        require(argument.type == STRING, "a string", argument)
    parts = [bind_parameters(extract, [STRING, fixed(STRING)], STRING, text, name) for name in names]

    def build(source: pl.Expr, *wanted: pl.Expr) -> pl.Expr:
        # Hive reads the names once, in the first row that has a text.
        firsts = (
            pl.when(source.is_not_null()).then(pl.list([name])).drop_nulls().first().list.first() for name in wanted
        )
        return pl.list([make_struct(part.build(source, name) for part, name in zip(parts, firsts, strict=True))])

    return BoundTable([f"c{at}" for at in range(len(names))], [STRING] * len(names), build)
