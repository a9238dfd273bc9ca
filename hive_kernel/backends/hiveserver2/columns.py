"""From the columns that Thrift carries to the way we hold them. All but booleans and numbers come as text."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import polars as pl
import pyarrow as pa
from impala_thrift_gen.TCLIService.ttypes import TTypeId

from hive_kernel.backends.hiveserver2 import nested
from hive_kernel.backends.hiveserver2.failures import Refusal
from hive_kernel.errors import HiveError
from hive_kernel.storage.serdes.bytewise import texts_of
from hive_kernel.syntax.tokens import quoted
from hive_kernel.syntax.type_names import type_from_text
from hive_kernel.types.batches import computed
from hive_kernel.types.casts import cast
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import BINARY, BOOLEAN, STRING, VOID, HiveType

_CARRIERS = {
    "boolVal": pl.Boolean,
    "byteVal": pl.Int8,
    "i16Val": pl.Int16,
    "i32Val": pl.Int32,
    "i64Val": pl.Int64,
    "doubleVal": pl.Float64,
    "stringVal": pl.String,
    "binaryVal": pl.Binary,
}
_RENAMED = {"null": "void", "union": "uniontype"}
_FIELD_NAME = re.compile(r"(?<=[<,])[^<>,:()`]+(?=:)")
_OF_SPARK = re.compile(r"(?:(?<=timestamp)_ntz| collate \w+)(?=[,>]|$)")  # they change no value
_QUALIFIERS = ("precision", "scale", "characterMaximumLength")
# Hive 3 has days that the calendar of Hive 2, which is ours, lacks.
_FOREIGN_DAY = r'(?:^|["\[{,:])(?:(?:0000|-[0-9]+|\+?[0-9]{5,})-[0-9]{2}-[0-9]{2}|1582-10-(?:0[5-9]|1[0-4]))'


class Heading(NamedTuple):
    name: str
    type: str  # of a nested column, the protocol tells only the outermost word

    @property
    def is_nested(self) -> bool:
        return self.type in ("array", "map", "struct", "uniontype")


def heading_of(column: Any) -> Heading:
    entry = column.typeDesc.types[0].primitiveEntry
    name = TTypeId._VALUES_TO_NAMES.get(entry.type, "unknown").removesuffix("_TYPE").lower()
    given = entry.typeQualifiers.qualifiers if entry.typeQualifiers else {}
    sizes = ",".join(str(given[each].i32Value) for each in _QUALIFIERS if each in given)
    return Heading(column.columnName, _RENAMED.get(name, name) + (f"({sizes})" if sizes else ""))


def server_type(text: str) -> HiveType:
    """A server quotes no field's name, not even a reserved word."""
    return type_from_text(_OF_SPARK.sub("", _FIELD_NAME.sub(lambda name: quoted(name[0]), text)))


def batch_of(row_set: Any) -> pl.DataFrame:
    if row_set and (row_set.binaryColumns or row_set.rows):
        raise Refusal(
            "The rows came in a form that hive-kernel cannot read. It needs Hive 0.13 or later, and"
            " hive.server2.thrift.resultset.serialize.in.tasks=false."
        )
    return pl.DataFrame({str(at): _carried(each) for at, each in enumerate((row_set and row_set.columns) or ())})


def _carried(column: Any) -> pl.Series:
    """The mask of NULLs may leave out its last zeros."""
    carried, dtype = next((found, dtype) for name, dtype in _CARRIERS.items() if (found := getattr(column, name)))
    values = pl.Series(carried.values, dtype=dtype)
    mask = pa.py_buffer(carried.nulls.ljust(len(values) // 8 + 1, b"\0"))
    return values.set(pl.Series(pa.Array.from_buffers(pa.bool_(), len(values), [None, mask])), None)


def held(sent: pl.Series, heading: Heading, warnings: list[str], *, escapes: bool = True) -> tuple[HiveType, pl.Series]:
    """What we cannot hold exactly stays the server's text, with a warning."""
    try:
        hive_type = _type_of(heading)
        if not (escapes or hive_type.is_primitive) and nested.has_leaf(hive_type, lambda leaf: leaf.is_text):
            raise ValueError("the server does not escape the quotes in its strings. Select to_json of it, or its parts")
        return hive_type, _converted(sent, hive_type).alias(sent.name)
    except ValueError as reason:
        warnings.append(f"The column {heading.name} is the server's text and no {heading.type}, as {reason}.")
        return STRING, texts_of(sent) if sent.dtype == pl.Binary else sent.cast(pl.String)


def _type_of(heading: Heading) -> HiveType:
    if heading.is_nested:
        raise ValueError("the server has not told what is inside it")
    try:
        return STRING if heading.type in ("char", "varchar") else server_type(heading.type)
    except HiveError:
        raise ValueError("hive-kernel lacks that type") from None


def _converted(sent: pl.Series, hive_type: HiveType) -> pl.Series:
    if hive_type == VOID or sent.null_count() == len(sent):
        return pl.Series(dtype=polars_type(hive_type)).clear(len(sent))
    if sent.dtype != pl.String or hive_type in (STRING, BINARY):
        return sent.cast(polars_type(hive_type))
    if nested.has_leaf(hive_type, lambda leaf: leaf.is_temporal) and sent.str.contains(_FOREIGN_DAY).any():
        raise ValueError("it has a day that the calendar of Hive 2.3 lacks")
    texts = sent if hive_type.is_primitive else nested.taken_apart(sent, hive_type)
    values = computed(texts, lambda text: nested.with_leaves(text, hive_type, _from_text))
    if values.null_count() > sent.null_count():
        raise ValueError(f"{sent.filter(values.is_null()).drop_nulls()[0]!r} cannot be read")
    return values


def _from_text(text: pl.Expr, hive_type: HiveType) -> pl.Expr:
    return text == "true" if hive_type in (BOOLEAN, VOID) else cast(text, STRING, hive_type)
