"""LazySimpleSerDe: a row as one line of text, with a separator for each level of nesting."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import polars as pl

from hive_kernel.errors import HiveError
from hive_kernel.types import decimals, times
from hive_kernel.types.casts import cast
from hive_kernel.types.holding import (
    entry_key,
    entry_value,
    make_entry,
    make_struct,
    make_union,
    struct_field,
    union_field,
    union_tag,
)
from hive_kernel.types.model import (
    BINARY,
    BOOLEAN,
    DATE,
    INT,
    STRING,
    TIMESTAMP,
    ArrayType,
    DecimalType,
    HiveType,
    MapType,
    StructType,
    UnionType,
)
from hive_kernel.types.printing import printed
from hive_kernel.types.staging import each, shared

_NAMED_SEPARATORS = ("field.delim", "colelction.delim", "mapkey.delim")
_DEFAULT_SEPARATORS = [*range(1, 9), 11, *range(14, 27), *range(28, 32)]  # the control characters with no other use


class DelimitedSerDe:
    def __init__(self, properties: Mapping[str, str]) -> None:
        self._separators = [chr(code) for code in _DEFAULT_SEPARATORS]
        for level, name in enumerate(_NAMED_SEPARATORS):
            if properties.get(name):
                self._separators[level] = separator_character(properties[name])
        self._null = properties.get("serialization.null.format", r"\N")

    def decode(self, line: pl.Expr, types: Mapping[int, HiveType], level: int = 0) -> list[pl.Expr]:
        """The fields at these positions. One that is missing or malformed is NULL."""
        fields = shared(line.str.split_exact(self._separator(level), max(types, default=0)))
        return [self._decode(fields.struct.field(f"field_{at}"), type_, level + 1) for at, type_ in types.items()]

    def encode(self, values: Sequence[pl.Expr], types: Sequence[HiveType], level: int = 0) -> pl.Expr:
        fields = [self._encode(value, type_, level + 1) for value, type_ in zip(values, types, strict=True)]
        return pl.concat_str(fields, separator=self._separator(level))

    def _separator(self, level: int) -> str:
        if level >= len(self._separators):
            raise HiveError(f"A text table holds at most {len(self._separators)} levels of nesting.")
        return self._separators[level]

    def _decode(self, text: pl.Expr, hive_type: HiveType, level: int) -> pl.Expr:
        text = shared(pl.when(text != self._null).then(text))
        if isinstance(hive_type, ArrayType):
            return each(self._items(text, level), lambda item: self._decode(item, hive_type.element, level + 1))
        if isinstance(hive_type, MapType):
            entries = each(self._items(text, level), lambda entry: self._decode_entry(entry, hive_type, level + 1))
            key = entry_key(pl.element())
            return entries.list.filter(key.is_not_null() & key.is_first_distinct())
        if isinstance(hive_type, StructType):
            fields = self.decode(text, dict(enumerate(hive_type.types)), level)
            return pl.when(text.is_not_null()).then(make_struct(fields))
        if isinstance(hive_type, UnionType):
            pair = shared(text.str.splitn(self._separator(level), 2))
            values = (self._decode(pair.struct.field("field_1"), type_, level + 1) for type_ in hive_type.types)
            return make_union(shared(cast(pair.struct.field("field_0"), STRING, INT)), values)
        return _decode_primitive(text, hive_type)

    def _items(self, text: pl.Expr, level: int) -> pl.Expr:
        return (
            pl.when(text == "").then(pl.lit([], pl.List(pl.String))).otherwise(text.str.split(self._separator(level)))
        )

    def _decode_entry(self, text: pl.Expr, map_type: MapType, level: int) -> pl.Expr:
        pair = text.str.splitn(self._separator(level), 2)
        key, value = pair.struct.field("field_0"), pair.struct.field("field_1")
        return make_entry(self._decode(key, map_type.key, level + 1), self._decode(value, map_type.value, level + 1))

    def _encode(self, value: pl.Expr, hive_type: HiveType, level: int) -> pl.Expr:
        if isinstance(hive_type, ArrayType):
            items = each(value, lambda item: self._encode(item, hive_type.element, level + 1))
            text = items.list.join(self._separator(level))
        elif isinstance(hive_type, MapType):
            types = (hive_type.key, hive_type.value)
            entries = each(value, lambda entry: self.encode((entry_key(entry), entry_value(entry)), types, level + 1))
            text = entries.list.join(self._separator(level))
        elif isinstance(hive_type, StructType):
            fields = [struct_field(value, at) for at in range(len(hive_type.types))]
            text = pl.when(value.is_not_null()).then(self.encode(fields, hive_type.types, level))
        elif isinstance(hive_type, UnionType):
            tag = union_tag(value)
            text = pl.coalesce(
                pl.when(tag == at).then(self.encode((tag, union_field(value, at)), (INT, type_), level))
                for at, type_ in enumerate(hive_type.types)
            )
        else:
            text = value.bin.encode("base64") if hive_type == BINARY else printed(value, hive_type)
        return text.fill_null(self._null)


def separator_character(written: str) -> str:
    """Hive takes a number for a character's code, and otherwise uses only the first character."""
    return chr(int(written)) if re.fullmatch(r"[0-9]{1,3}", written) and int(written) < 128 else written[0]


def _decode_primitive(text: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """Stricter than a cast."""
    if hive_type == BOOLEAN:
        return text.str.to_lowercase().replace_strict({"true": True, "false": False}, default=None)
    if hive_type == DATE:
        return times.parse_date(text)
    if hive_type == TIMESTAMP:
        return times.parse_timestamp(text, as_cast=False)
    if hive_type == BINARY:
        return pl.coalesce(text.str.decode("base64", strict=False), text.cast(pl.Binary))
    return decimals.parse(text, hive_type) if isinstance(hive_type, DecimalType) else cast(text, STRING, hive_type)
