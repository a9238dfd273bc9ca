"""Values as the Hive CLI prints them."""

from __future__ import annotations

import json

import polars as pl

from hive_kernel.types.casts import to_string
from hive_kernel.types.holding import entry_key, entry_value, struct_field, union_field, union_tag
from hive_kernel.types.model import (
    BOOLEAN,
    ArrayType,
    BoundedText,
    DecimalType,
    HiveType,
    MapType,
    StructType,
    UnionType,
)
from hive_kernel.types.staging import each, shared

_JSON_ESCAPES = {character: json.dumps(character)[1:-1] for character in [*map(chr, range(0x20)), '"', "\\"]}


def printed(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """NULL stays NULL. A nested value is JSON, in Hive's loose sense."""
    match hive_type:
        case ArrayType(element=element):
            return _enclosed("[", each(value, lambda item: _json(item, element)).list.join(","), "]")
        case MapType(key=key, value=mapped):
            entries = each(value, lambda entry: _json(entry_key(entry), key) + ":" + _json(entry_value(entry), mapped))
            return _enclosed("{", entries.list.join(","), "}")
        case StructType(names=names, types=types):
            value = shared(value)
            fields = [pl.lit(f'"{names[at]}":') + _json(struct_field(value, at), types[at]) for at in range(len(names))]
            return pl.when(value.is_not_null()).then(_enclosed("{", pl.concat_str(fields, separator=","), "}"))
        case UnionType(types=types):
            value = shared(value)
            tag = union_tag(value)
            texts = [pl.when(tag == at).then(_json(union_field(value, at), types[at])) for at in range(len(types))]
            return pl.format("{{{}:{}}}", tag, pl.coalesce(texts))
        case BoundedText(name="char", length=length):
            return value.str.pad_end(length)
        case DecimalType():
            return value.cast(pl.String)  # padded with zeros to its scale
    return value.cast(pl.String) if hive_type == BOOLEAN else to_string(value, hive_type)


def _json(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    text = to_string(value, hive_type) if isinstance(hive_type, DecimalType) else printed(value, hive_type)
    if hive_type.is_text or hive_type.is_temporal:
        text = quoted(text)
    return text.fill_null("null")


def quoted(text: pl.Expr) -> pl.Expr:
    """As a string of JSON."""
    return _enclosed('"', text.str.replace_many(_JSON_ESCAPES), '"')


def _enclosed(opening: str, text: pl.Expr, closing: str) -> pl.Expr:
    return pl.concat_str(pl.lit(opening), text, pl.lit(closing))
