"""Nested values, which a server sends as loose JSON: keys may be numbers, and NaN is a bare word."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

import polars as pl

from hive_kernel.types.holding import entry_key, entry_value, make_entry, make_struct, polars_type, struct_field
from hive_kernel.types.model import BINARY, STRING, ArrayType, HiveType, MapType, StructType, UnionType
from hive_kernel.types.rowwise import map_distinct
from hive_kernel.types.staging import each

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|(?P<bare>[-+\d]+ \d\d:\d\d:[\d.]+|[^\[\]{}",:]+)|(?P<mark>[{}:])', re.S)
_AS_IN_A_LIST = {"{": "[", "}": "]", ":": ","}


def has_leaf(hive_type: HiveType, is_wanted: Callable[[HiveType], bool]) -> bool:
    match hive_type:
        case ArrayType(element=element):
            return has_leaf(element, is_wanted)
        case MapType(key=key, value=value):
            return has_leaf(key, is_wanted) or has_leaf(value, is_wanted)
        case StructType(types=types) | UnionType(types=types):
            return any(has_leaf(inner, is_wanted) for inner in types)
    return is_wanted(hive_type)


def taken_apart(texts: pl.Series, hive_type: HiveType) -> pl.Series:
    """In the shape of the type, with text for each leaf."""
    if has_leaf(hive_type, BINARY.__eq__):
        raise ValueError("the server sends the bytes inside it without quotes, so that their ends are not certain")
    try:
        return map_distinct(lambda text: _shaped(_lists(text), hive_type), polars_type(_of_texts(hive_type)), texts)
    except (ValueError, TypeError, IndexError):
        raise ValueError("its text has another shape") from None


def with_leaves(value: pl.Expr, hive_type: HiveType, leaf: Callable[[pl.Expr, HiveType], pl.Expr]) -> pl.Expr:
    match hive_type:
        case ArrayType(element=element):
            return each(value, lambda item: with_leaves(item, element, leaf))
        case MapType(key=key, value=mapped):
            parts = (entry_key, key), (entry_value, mapped)
            return each(value, lambda entry: make_entry(*(with_leaves(of(entry), kind, leaf) for of, kind in parts)))
        case StructType(types=types):
            fields = (with_leaves(struct_field(value, at), inner, leaf) for at, inner in enumerate(types))
            return pl.when(value.is_not_null()).then(make_struct(fields))
        case UnionType():
            return with_leaves(value, hive_type.as_struct, leaf)
    return leaf(value, hive_type)


def _of_texts(hive_type: HiveType) -> HiveType:
    match hive_type:
        case ArrayType(element=element):
            return ArrayType(_of_texts(element))
        case MapType(key=key, value=value):
            return MapType(_of_texts(key), _of_texts(value))
        case StructType(names=names, types=types):
            return StructType(names, tuple(map(_of_texts, types)))
        case UnionType():
            return _of_texts(hive_type.as_struct)
    return STRING


def _lists(text: str) -> Any:
    """Whatever is in braces becomes a list of keys and values in turn."""

    def as_json(token: re.Match[str]) -> str:
        if token["bare"] and token[0] != "null":
            return json.dumps(token[0])
        return _AS_IN_A_LIST.get(token[0], token[0])

    return json.loads(_TOKEN.sub(as_json, text), strict=False)


def _shaped(parsed: Any, hive_type: HiveType) -> Any:
    if parsed is None or (hive_type.is_primitive and isinstance(parsed, str)):
        return parsed
    match hive_type, parsed:
        case ArrayType(element=element), list():
            return [_shaped(item, element) for item in parsed]
        case MapType(key=key, value=value), list():
            pairs = zip(parsed[::2], parsed[1::2], strict=True)
            return [{"key": _shaped(one, key), "value": _shaped(other, value)} for one, other in pairs]
        case StructType(types=types), list():
            fields = enumerate(zip(parsed[1::2], types, strict=True))
            return {f"f{at}": _shaped(*field) for at, field in fields}
        case UnionType(types=types), [tag, value]:
            return {"f0": tag, f"f{int(tag) + 1}": _shaped(value, types[int(tag)])}
    raise ValueError
