"""Functions that make rows."""

from __future__ import annotations

from hive_kernel.functions.binding import Argument, ArgumentError, BoundTable
from hive_kernel.functions.registry import generic
from hive_kernel.types.holding import entry_key, entry_value, make_struct
from hive_kernel.types.model import ArrayType, MapType
from hive_kernel.types.staging import each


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
