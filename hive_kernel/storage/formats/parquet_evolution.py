"""From the type that a Parquet file stores to the type that its table declares."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from hive_kernel.catalog.model import Column
from hive_kernel.functions.nested.collections import without_repeated_keys
from hive_kernel.storage.formats.evolution import Evolution, by_name, by_position
from hive_kernel.storage.serdes.bytewise import texts_of
from hive_kernel.types import calendar, casts, times
from hive_kernel.types.batches import always_staged, failing_where, per_batch
from hive_kernel.types.holding import make_entry, polars_type, struct_field
from hive_kernel.types.model import (
    BIGINT,
    BINARY,
    DATE,
    DOUBLE,
    FLOAT,
    INTEGER_BITS,
    STRING,
    TIMESTAMP,
    ArrayType,
    DecimalType,
    HiveType,
    MapType,
    StructType,
)
from hive_kernel.types.staging import each


class Habits(NamedTuple):
    """What is to know about the files' values, besides their types."""

    is_by_position: bool
    has_julian_dates: bool
    zone: str  # in which to show timestamps that are stored in UTC


class MayOverflowError(Exception):
    """The files must be scanned one by one, so that a value that does not fit is blamed on the right one."""


class ParquetEvolution(Evolution):
    def __init__(
        self, paths: Sequence[Path], column: Column, stored: HiveType, habits: Habits, is_unsigned: bool
    ) -> None:
        super().__init__(paths[0], column, stored)
        self._is_alone, self._habits, self._is_unsigned = len(paths) == 1, habits, is_unsigned

    def _evolved(self, value: pl.Expr, source: HiveType, target: HiveType, around: Sequence[HiveType]) -> pl.Expr:
        """Hive holds a map as a list of pairs, so it reads such a list as a map."""
        match source, target:
            case ArrayType(element=StructType(types=(key, mapped))), MapType() if key.is_primitive:
                entries = each(value, lambda pair: make_entry(struct_field(pair, 0), struct_field(pair, 1)))
                value, source = without_repeated_keys(entries), MapType(key, mapped)
        return super()._evolved(value, source, target, around)

    def fields(self, source: StructType, target: StructType, around: Sequence[HiveType]) -> list[int | None]:
        """Hive looks for names only until it enters a map, or an array of anything but structs."""
        stops = (
            isinstance(it, MapType) or (isinstance(it, ArrayType) and it.element.name != "struct") for it in around
        )
        if self._habits.is_by_position or any(stops):
            return by_position(source.names, target.names)
        return by_name(source.names, target.names, str.lower)

    def is_absent(self, source: HiveType, target: HiveType, around: Sequence[HiveType]) -> bool:
        """Only primitive columns are stored, so only they can tell that what holds them is not NULL."""
        inside = (*around, target)
        if isinstance(source, StructType) and isinstance(target, StructType):
            pairs = zip(self.fields(source, target, around), target.types, strict=True)
            return all(at is None or self.is_absent(source.types[at], to, inside) for at, to in pairs)
        if isinstance(source, ArrayType) and isinstance(target, ArrayType):
            return self.is_absent(source.element, target.element, inside)
        return False

    def primitive(self, value: pl.Expr, source: HiveType, target: HiveType) -> pl.Expr:
        dtype, zone = polars_type(target), self._habits.zone
        if source == target == DATE and self._habits.has_julian_dates:
            return calendar.from_day_number(value.cast(pl.Int64))
        if source == target == TIMESTAMP and zone != "UTC":
            return always_staged(lambda utc: times.from_count(times.from_utc(times.to_count(utc), zone)), dtype, value)
        if source == target or (source.is_text and target.is_text) or (source, target) == (FLOAT, DOUBLE):
            return casts.cast(value, source, target)
        if (source, target) == (BINARY, STRING):
            return per_batch(texts_of, dtype, value)
        is_integer = source.is_integer or self._is_unsigned
        if is_integer and (target.is_floating or INTEGER_BITS.get(target, 0) > INTEGER_BITS.get(source, 64)):
            return value.cast(dtype)
        if is_integer and target.is_integer and (source != BIGINT or self._is_unsigned):  # all three are INT32
            return self._checked(value.cast(dtype, strict=False), value, target)
        if isinstance(source, DecimalType) and isinstance(target, DecimalType):
            gained_digits = (target.precision - target.scale) - (source.precision - source.scale)
            always_fits = gained_digits >= (target.scale < source.scale)  # rounding may carry
            rescaled = casts.cast(value, source, target)
            return rescaled if always_fits else self._checked(rescaled, value, target)
        raise self.refusal() if (source, target) == (TIMESTAMP, BIGINT) else self.mismatch()

    def _checked(self, narrowed: pl.Expr, value: pl.Expr, target: HiveType) -> pl.Expr:
        """Hive would wrap an integer around, and garble a decimal."""
        if not self._is_alone:
            raise MayOverflowError
        message = self.mismatch().message.replace("{", "{{").replace("}", "}}") + " The value {} does not fit."
        return failing_where(narrowed, pl.when(narrowed.is_null()).then(value), polars_type(target), message)
