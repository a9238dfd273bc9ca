"""Reading a column of an ORC or Parquet file as the type that its table gives it now."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

import polars as pl

from hive_kernel.catalog.model import Column
from hive_kernel.errors import HiveError, execution_error, unsupported
from hive_kernel.types import holding
from hive_kernel.types.model import ArrayType, HiveType, MapType, StructType, UnionType
from hive_kernel.types.staging import each


class Evolution(ABC):
    """The walk through nested types. A format adds how it finds a field, and which conversions it has."""

    def __init__(self, path: Path, column: Column, stored: HiveType) -> None:
        self.path, self.column, self.stored = path, column, stored

    def applied_to(self, value: pl.Expr) -> pl.Expr:
        return self._evolved(value, self.stored, self.column.type, ())

    @abstractmethod
    def primitive(self, value: pl.Expr, source: HiveType, target: HiveType) -> pl.Expr:
        """The same object, if nothing changes."""

    @abstractmethod
    def fields(self, source: StructType, target: StructType, around: Sequence[HiveType]) -> list[int | None]:
        """Where each of the target's fields is in the source. `around` are the types that hold the target."""

    def is_absent(self, source: HiveType, target: HiveType, around: Sequence[HiveType]) -> bool:
        """Whether the whole value is NULL, because the file has none of its parts."""
        return False

    def mismatch(self) -> HiveError:
        return mismatch(self.path, self.column, self.stored)

    def refusal(self) -> HiveError:
        return unsupported(
            f"Reading the {self.stored} in {self.path} as the {self.column.type} column {self.column.name}"
        )

    def _evolved(self, value: pl.Expr, source: HiveType, target: HiveType, around: Sequence[HiveType]) -> pl.Expr:
        def part(value: pl.Expr, source: HiveType, to: HiveType) -> pl.Expr:
            return self._evolved(value, source, to, (*around, target))

        if self.is_absent(source, target, around):
            return _null_beside(value, target)
        match source, target:
            case ArrayType(element=old), ArrayType(element=new):
                return _each_changed(value, lambda item: part(item, old, new))
            case MapType() as old_map, MapType() as new_map:

                def entry(pair: pl.Expr) -> pl.Expr:
                    key, mapped = holding.entry_key(pair), holding.entry_value(pair)
                    new_key, new_value = part(key, old_map.key, new_map.key), part(mapped, old_map.value, new_map.value)
                    return pair if new_key is key and new_value is mapped else holding.make_entry(new_key, new_value)

                return _each_changed(value, entry)
            case StructType() as old_struct, StructType() as new_struct:
                places = self.fields(old_struct, new_struct, around)
            case UnionType() as old_union, UnionType() as new_union if len(old_union.types) == len(new_union.types):
                old_struct, new_struct = old_union.as_struct, new_union.as_struct
                places = by_position(old_struct.names, new_struct.names)
            case _ if source.is_primitive and target.is_primitive:
                return self.primitive(value, source, target)
            case _:
                raise self.mismatch()
        before = [holding.struct_field(value, at) for at in range(len(old_struct.types))]
        after = [
            _null_beside(value, to) if at is None else part(before[at], old_struct.types[at], to)
            for at, to in zip(places, new_struct.types, strict=True)
        ]
        is_same = list(map(id, before)) == list(map(id, after))
        return value if is_same else pl.when(value.is_not_null()).then(holding.make_struct(after))


def mismatch(path: Path, column: Column, stored: object) -> HiveError:
    return execution_error(f"The column {column.name} is {column.type}, but {path} holds it as {stored}.")


def by_position(stored: Sequence[str], wanted: Sequence[str]) -> list[int | None]:
    return [at if at < len(stored) else None for at in range(len(wanted))]


def by_name(stored: Sequence[str], wanted: Sequence[str], fold: Callable[[str], str]) -> list[int | None]:
    """The first name that is the same, once both are folded."""
    places = {fold(name): at for at, name in reversed(list(enumerate(stored)))}
    return [places.get(fold(name)) for name in wanted]


def _null_beside(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """As many NULLs as there are values. Inside a list, a literal would be one item."""
    return pl.when(value.is_null()).then(holding.literal(None, hive_type))


def _each_changed(items: pl.Expr, change: Callable[[pl.Expr], pl.Expr]) -> pl.Expr:
    changed = []

    def noting(item: pl.Expr) -> pl.Expr:
        changed.append((result := change(item)) is not item)
        return result

    result = each(items, noting)
    return result if any(changed) else items
