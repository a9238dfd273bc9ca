"""LazySimpleSerDe: a row as one line of text, with a separator for each level of nesting."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import partial

import polars as pl

from hive_kernel.catalog.model import Layout
from hive_kernel.errors import HiveError, unsupported
from hive_kernel.functions.binary.encodings import unbase64
from hive_kernel.storage.fields import Cutting, Integer
from hive_kernel.storage.serdes import bytewise, usual_forms
from hive_kernel.storage.serdes.escaping import Escaping
from hive_kernel.storage.serdes.interface import SerDe
from hive_kernel.storage.serdes.separators import (
    MORE_LEVELS,
    is_on,
    levels_of,
    separator_character,
    separators_of,
)
from hive_kernel.storage.serdes.timestamp_formats import TimestampFormats
from hive_kernel.types import charsets, decimals, times
from hive_kernel.types.batches import always_staged
from hive_kernel.types.casts import cast
from hive_kernel.types.holding import (
    entry_key,
    entry_value,
    make_entry,
    make_struct,
    make_union,
    polars_type,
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
    depth,
)
from hive_kernel.types.printing import printed
from hive_kernel.types.staging import each, shared

_SHORTEST_TIMESTAMP = 8


class DelimitedSerDe(SerDe):
    def __init__(self, layout: Layout, configuration: Mapping[str, str]) -> None:
        properties, self.columns = layout.properties, layout.columns
        self._separators = separators_of(properties)
        for column in self.columns:
            if levels_of(column.type) >= len(self._separators):
                raise HiveError(
                    f"The column {column.name} nests too deeply for {len(self._separators)} separators. "
                    f"The SerDe property {' or '.join(MORE_LEVELS)} allows more."
                )
        self._escaping, escape = None, ""
        if "escape.delim" in properties:
            escape = separator_character(properties["escape.delim"] or "\\")
            if escape in self._separators:
                raise unsupported("An escape character that is also a delimiter")
            self._escaping = Escaping(escape, self._separators, is_on(properties, "serialization.escape.crlf"))
        self._null = properties.get("serialization.null.format", r"\N")
        self.charset = _charset(properties.get("serialization.encoding", "UTF-8"))
        splits_bytes = not "".join([escape, *self._separators]).isascii()
        if splits_bytes and self.charset != "utf-8":
            raise unsupported("A delimiter beyond ASCII together with serialization.encoding")
        has_binary = any(re.search(r"\bbinary\b", str(column.type)) for column in self.columns)
        self._is_bytewise = splits_bytes or (has_binary and self.charset == "utf-8")
        if self._is_bytewise:
            self.charset, self._null = bytewise.CHARSET, self._null.encode().decode(bytewise.CHARSET)
        self._last_takes_rest = is_on(properties, "serialization.last.column.takes.rest")
        self._timestamps = TimestampFormats(properties)
        self._booleans = {"true": True, "false": False}
        if is_on(configuration, "hive.lazysimple.extended_boolean_literal"):
            self._booleans |= {"t": True, "1": True, "f": False, "0": False}

    def decode(self, line: pl.Expr, types: Mapping[int, HiveType], origin: pl.Expr | None = None) -> list[pl.Expr]:
        """A field that is missing or malformed is NULL."""
        fields = self._columns_in(line, max(types, default=0))
        return [self._decode(fields[at], hive_type, 1) for at, hive_type in types.items()]

    def cutting(self, wanted: Mapping[str, int]) -> Cutting | None:
        """None unless every separator in a line ends a field."""
        separator, takes_rest = self._separators[0], self._last_takes_rest and len(self.columns) - 1 in wanted.values()
        if self._escaping or takes_rest or not separator.isascii() or separator in "\r\n":
            return None
        return Cutting(separator, self._null, wanted)

    def integers(self, wanted: Mapping[str, int]) -> dict[str, Integer]:
        types = {name: self.columns[at].type for name, at in wanted.items()}
        return {
            name: Integer(polars_type(each), partial(self.decode_field, at=wanted[name]))
            for name, each in types.items()
            if each.is_integer
        }

    def decode_field(self, text: pl.Expr, at: int) -> pl.Expr:
        """Of one that was cut as `cutting` says."""
        hive_type = self.columns[at].type
        return self._decode_primitive(text, hive_type) if hive_type.is_primitive else self._decode(text, hive_type, 1)

    def encode(self, values: Sequence[pl.Expr], types: Sequence[HiveType]) -> pl.Expr:
        return self._joined(values, types, 0)

    def encode_field(self, value: pl.Expr, at: int) -> pl.Expr:
        """For Polars' CSV writer, which prints NULL and some types as Hive does."""
        hive_type = self.columns[at].type
        is_alike = hive_type.is_integer or hive_type == BOOLEAN or isinstance(hive_type, DecimalType)
        return value if is_alike else self._text(value, hive_type, 1)

    def raw_size(self, line: pl.Expr) -> pl.Expr:
        return self._size(line)

    def field_sizes(self, line: pl.Expr) -> list[pl.Expr]:
        fields = self._columns_in(line, len(self.columns) - 1)
        return [self._size(self._escaping.reveal(field) if self._escaping else field) for field in fields]

    def _size(self, text: pl.Expr) -> pl.Expr:
        return text.str.len_chars() if self._is_bytewise else text.str.len_bytes()

    def _columns_in(self, line: pl.Expr, last: int) -> list[pl.Expr]:
        return self._fields(self._escaping.hide(line) if self._escaping else line, last, len(self.columns), 0)

    def _fields(self, text: pl.Expr, last: int, count: int, level: int) -> list[pl.Expr]:
        """Up to the one at `last`, of `count`."""
        separator, takes_rest = self._separators[level], self._last_takes_rest and last == count - 1
        fields = shared(text.str.splitn(separator, count) if takes_rest else text.str.split_exact(separator, last))
        return [fields.struct.field(f"field_{at}") for at in range(last + 1)]

    def _joined(self, values: Sequence[pl.Expr], types: Sequence[HiveType], level: int) -> pl.Expr:
        fields = [self._encode(value, type_, level + 1) for value, type_ in zip(values, types, strict=True)]
        return pl.concat_str(fields, separator=self._separators[level])

    def _decode(self, text: pl.Expr, hive_type: HiveType, level: int) -> pl.Expr:
        if depth(hive_type) < 2:
            return self._decode_value(text, hive_type, level)
        # Each level uses its text several times, which inside a list would multiply with every level.
        return always_staged(lambda same: self._decode_value(same, hive_type, level), polars_type(hive_type), text)

    def _decode_value(self, text: pl.Expr, hive_type: HiveType, level: int) -> pl.Expr:
        text = shared(pl.when(text != self._null).then(text))
        if isinstance(hive_type, ArrayType):
            return each(self._items(text, level), lambda item: self._decode(item, hive_type.element, level + 1))
        if isinstance(hive_type, MapType):
            entries = each(self._items(text, level), lambda entry: self._decode_entry(entry, hive_type, level + 1))
            key = entry_key(pl.element())
            return entries.list.filter(key.is_not_null() & key.is_first_distinct())
        if isinstance(hive_type, StructType):
            texts = self._fields(text, len(hive_type.types) - 1, len(hive_type.types), level)
            fields = [self._decode(texts[at], type_, level + 1) for at, type_ in enumerate(hive_type.types)]
            return pl.when(text.is_not_null()).then(make_struct(fields))
        if isinstance(hive_type, UnionType):
            pair = shared(text.str.splitn(self._separators[level], 2))
            values = (self._decode(pair.struct.field("field_1"), type_, level + 1) for type_ in hive_type.types)
            return make_union(shared(cast(pair.struct.field("field_0"), STRING, INT)), values)
        return self._decode_primitive(text, hive_type)

    def _decode_primitive(self, text: pl.Expr, hive_type: HiveType) -> pl.Expr:
        """Stricter than a cast. Only texts are unescaped."""
        if hive_type == BINARY:
            return self._decode_binary(shared(self._escaping.reveal(text)) if self._escaping else text)
        if hive_type.is_text:
            text = self._escaping.unescape(text) if self._escaping else text
            return cast(bytewise.to_text(text) if self._is_bytewise else text, STRING, hive_type)
        if hive_type.is_interval or (hive_type == TIMESTAMP and self._timestamps.has_patterns):
            return self._parse(text, hive_type)
        return usual_forms.parsed(text, hive_type, lambda odd: self._parse(odd, hive_type))

    def _parse(self, text: pl.Expr, hive_type: HiveType) -> pl.Expr:
        if hive_type == BOOLEAN:
            return text.str.to_lowercase().replace_strict(self._booleans, default=None)
        if hive_type == DATE:
            return times.parse_date(text)
        if hive_type == TIMESTAMP:
            return self._timestamps.parse(pl.when(text.str.len_bytes() >= _SHORTEST_TIMESTAMP).then(text))
        if isinstance(hive_type, DecimalType):
            return decimals.parse(text, hive_type)
        return cast(text, STRING, hive_type)

    def _decode_binary(self, text: pl.Expr) -> pl.Expr:
        """Whatever could be base 64 is taken for it, unless nothing would be left."""
        data = shared(unbase64(pl.when(text.str.contains(r"^[A-Za-z0-9+/=_ \t\r\n-]*$")).then(text)))
        as_it_is = bytewise.to_binary(text) if self._is_bytewise else text.cast(pl.Binary)
        return pl.when(data.bin.size() > 0).then(data).otherwise(as_it_is)

    def _items(self, text: pl.Expr, level: int) -> pl.Expr:
        return (
            pl.when(text == "").then(pl.lit([], pl.List(pl.String))).otherwise(text.str.split(self._separators[level]))
        )

    def _decode_entry(self, text: pl.Expr, map_type: MapType, level: int) -> pl.Expr:
        pair = text.str.splitn(self._separators[level], 2)
        key, value = pair.struct.field("field_0"), pair.struct.field("field_1")
        return make_entry(self._decode(key, map_type.key, level + 1), self._decode(value, map_type.value, level + 1))

    def _encode(self, value: pl.Expr, hive_type: HiveType, level: int) -> pl.Expr:
        return self._text(value, hive_type, level).fill_null(self._null)

    def _text(self, value: pl.Expr, hive_type: HiveType, level: int) -> pl.Expr:
        if isinstance(hive_type, ArrayType):
            items = each(value, lambda item: self._encode(item, hive_type.element, level + 1))
            text = items.list.join(self._separators[level])
        elif isinstance(hive_type, MapType):
            types = (hive_type.key, hive_type.value)
            entries = each(value, lambda entry: self._joined((entry_key(entry), entry_value(entry)), types, level + 1))
            text = entries.list.join(self._separators[level])
        elif isinstance(hive_type, StructType):
            fields = [struct_field(value, at) for at in range(len(hive_type.types))]
            text = pl.when(value.is_not_null()).then(self._joined(fields, hive_type.types, level))
        elif isinstance(hive_type, UnionType):
            tag = union_tag(value)
            text = pl.coalesce(
                pl.when(tag == at).then(self._joined((tag, union_field(value, at)), (INT, type_), level))
                for at, type_ in enumerate(hive_type.types)
            )
        elif hive_type.is_text:
            text = bytewise.from_text(printed(value, hive_type)) if self._is_bytewise else printed(value, hive_type)
            text = self._escaping.escape(text) if self._escaping else text
        else:
            text = value.bin.encode("base64") if hive_type == BINARY else printed(value, hive_type)
        return text


def _charset(name: str) -> str:
    codec = charsets.codec_of(name)
    if "\n".encode(codec) != b"\n":  # Hadoop looks for the ends of lines before it decodes them
        raise unsupported(f"The serialization.encoding {name}")
    return codec
