"""The two JsonSerDes: a row is an object, on a line of its own. A line that does not fit stops the query."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from hive_kernel.catalog.model import Layout
from hive_kernel.errors import HiveError, execution_error, unsupported
from hive_kernel.storage.serdes.interface import FROM_DESERIALIZER, SerDe
from hive_kernel.storage.serdes.java_values import value_of
from hive_kernel.storage.serdes.json_shapes import texts_in
from hive_kernel.storage.serdes.timestamp_formats import TimestampFormats
from hive_kernel.types.batches import computed, failing_where, per_batch
from hive_kernel.types.casts import to_string
from hive_kernel.types.holding import entry_key, entry_value, make_entry, make_struct, polars_type, struct_field
from hive_kernel.types.model import (
    BINARY,
    TIMESTAMP,
    ArrayType,
    DecimalType,
    HiveType,
    MapType,
    StructType,
    UnionType,
)
from hive_kernel.types.printing import printed, quoted
from hive_kernel.types.staging import each, shared


class JsonSerDe(SerDe):
    """HCatalog's."""

    _takes_binary = False

    def __init__(self, layout: Layout, configuration: Mapping[str, str]) -> None:
        self.columns = tuple(replace(column, comment=FROM_DESERIALIZER) for column in layout.columns)
        self._timestamps = TimestampFormats(layout.properties)
        for column in self.columns:
            self._check(column.type)

    def decode(self, line: pl.Expr, types: Mapping[int, HiveType], origin: pl.Expr | None = None) -> list[pl.Expr]:
        texts = shared(texts_in(line, [column.name for column in self.columns], types, origin))
        return [self._column(struct_field(texts, at), type_, origin) for at, type_ in enumerate(types.values())]

    def encode(self, values: Sequence[pl.Expr], types: Sequence[HiveType]) -> pl.Expr:
        return _object([column.name for column in self.columns], values, types)

    def checked(self, lines: pl.LazyFrame, line: pl.Expr, origin: pl.Expr) -> pl.LazyFrame:
        first = self.columns[0]
        return lines.filter(texts_in(line, [first.name], {0: first.type}, origin).is_not_null())

    def field_sizes(self, line: pl.Expr) -> list[pl.Expr]:
        return []

    def _check(self, hive_type: HiveType) -> None:
        if isinstance(hive_type, UnionType) or (hive_type == BINARY and not self._takes_binary):
            raise unsupported(f"The type {hive_type} with this JsonSerDe")
        match hive_type:
            case ArrayType(element=element):
                self._check(element)
            case MapType(key=key, value=value):
                self._check(key)
                self._check(value)
            case StructType(types=types):
                for field in types:
                    self._check(field)

    def _column(self, texts: pl.Expr, hive_type: HiveType, origin: pl.Expr | None) -> pl.Expr:
        """A value inside a list cannot see its row's origin, so a batch that fails is decoded again, file by file."""

        def decoded(batch: pl.Series) -> pl.Series:
            return computed(batch, lambda same: self._decode(same, hive_type))

        def naming_the_file(batch: pl.Series, origins: pl.Series) -> pl.Series:
            try:
                return decoded(batch)
            except HiveError:
                for path in origins.unique(maintain_order=True):
                    try:
                        decoded(batch.filter(origins == path))
                    except HiveError as error:
                        raise execution_error(f"{error.message} It is in {path}.") from None
                raise

        if origin is None or hive_type.is_text:
            return self._decode(texts, hive_type)
        return per_batch(naming_the_file, polars_type(hive_type), texts, origin)

    def _decode(self, texts: pl.Expr, hive_type: HiveType) -> pl.Expr:
        match hive_type:
            case ArrayType(element=element):
                return each(texts, lambda item: self._decode(item, element))
            case MapType(key=key, value=value):
                return each(
                    texts,
                    lambda entry: make_entry(
                        self._decode(entry_key(entry), key), self._decode(entry_value(entry), value)
                    ),
                )
            case StructType(types=types):
                fields = (self._decode(struct_field(texts, at), field) for at, field in enumerate(types))
                return pl.when(texts.is_not_null()).then(make_struct(fields))
        result = shared(self._timestamps.parse(texts) if hive_type == TIMESTAMP else value_of(texts, hive_type))
        if not (hive_type.is_temporal or hive_type.is_integer or hive_type.is_floating):
            return result
        message = f"JsonSerDe cannot read '{{}}' as {hive_type}."
        return failing_where(result, pl.when(result.is_null()).then(texts), polars_type(hive_type), message)


class Hive3JsonSerDe(JsonSerDe):
    """It also takes binary, as text."""

    _takes_binary = True


def _object(names: Sequence[str], values: Sequence[pl.Expr], types: Sequence[HiveType]) -> pl.Expr:
    members = [f'"{name}":' + _json(value, type_) for name, value, type_ in zip(names, values, types, strict=True)]
    return "{" + pl.concat_str(members, separator=",") + "}"


def _json(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    match hive_type:
        case ArrayType(element=element):
            text = "[" + each(value, lambda item: _json(item, element)).list.join(",") + "]"
        case MapType(key=key, value=mapped):
            entries = each(value, lambda entry: _key(entry_key(entry), key) + ":" + _json(entry_value(entry), mapped))
            text = "{" + entries.list.join(",") + "}"
        case StructType(names=names, types=types):
            value = shared(value)
            fields = [struct_field(value, at) for at in range(len(types))]
            text = pl.when(value.is_not_null()).then(_object([name.lower() for name in names], fields, types))
        case DecimalType():
            text = to_string(value, hive_type)
        case _:
            text = printed(value, hive_type)
            if hive_type == TIMESTAMP:  # Java's toString always has a fraction
                text = text.str.replace(":[0-9]+$", "${0}.0")
            if hive_type.is_text or hive_type.is_temporal or hive_type == BINARY:
                text = quoted(text)
    return text.fill_null("null")


def _key(key: pl.Expr, key_type: HiveType) -> pl.Expr:
    return _json(key, key_type).str.replace('^[^"].*', '"${0}"')
