"""Tables, subqueries and their columns, as far as a draft tells. A type is worked out only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from hive_kernel.catalog.model import Column, Table
from hive_kernel.immutable import immutable
from hive_kernel.types.model import ArrayType, HiveType, StructType


@immutable(eq=False)
class Field:
    name: str
    find_type: Callable[[], HiveType | None]
    comment: str | None = None
    origin: str = ""  # such as "A column of default.sales"

    @cached_property
    def type(self) -> HiveType | None:
        return self.find_type()


@immutable
class Relation:
    name: str
    fields: Sequence[Field]
    kind: str = "subquery"
    table: Table | None = None  # if the catalog has it


def field_of(column: Column, origin: str) -> Field:
    return Field(column.name, lambda: column.type, column.comment, origin)


def relation_of(table: Table, kind: str = "") -> Relation:
    """`kind` is given for what is not in the catalog."""
    name = table.name if kind else table.full_name
    fields = [
        *(field_of(column, f"A column of {name}") for column in table.columns),
        *(field_of(key, f"A partition key of {name}") for key in table.partition_keys),
    ]
    return Relation(table.name, fields, kind or ("view" if table.view else "table"), table)


def members_of(hive_type: HiveType | None) -> list[Field]:
    """What can follow a dot. A field of an array of structs is an array."""
    is_array = isinstance(hive_type, ArrayType)
    struct = hive_type.element if isinstance(hive_type, ArrayType) else hive_type
    pairs = zip(struct.names, struct.types, strict=True) if isinstance(struct, StructType) else ()
    return [field_of(Column(name, ArrayType(each) if is_array else each), "A struct's field") for name, each in pairs]
