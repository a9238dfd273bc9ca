"""A partition's values as text, as folder names, and as typed columns."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from urllib.parse import unquote

import polars as pl

from hive_kernel.catalog.model import Partition, Table
from hive_kernel.types.casts import cast, to_string
from hive_kernel.types.model import STRING, DecimalType, HiveType
from hive_kernel.types.printing import printed
from hive_kernel.types.staging import project

_ESCAPED = re.compile(r"""[\x00-\x1f"#%'*/:=?\\\x7f{\[\]^]""")


def partition_name(table: Table, values: Sequence[str]) -> str:
    """Also its path inside the table's folder. No value can add a level, since / is escaped."""
    pairs = zip(table.partition_keys, values, strict=True)
    return "/".join(f"{_escaped(key.name)}={_escaped(value)}" for key, value in pairs)


def _escaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: f"%{ord(found[0]):02X}", text)


def value_in_folder_name(key: str, name: str) -> str | None:
    written_key, _, value = name.partition("=")
    return unquote(value, "latin-1") if value and unquote(written_key).lower() == key else None


def new_partition(table: Table, values: Sequence[str], location: str | None = None) -> Partition:
    name = partition_name(table, values)
    return Partition(
        name,
        tuple(values),
        columns=table.columns,
        location=f"{table.location or '.'}/{name}" if location is None else location,
        storage=table.storage,
        buckets=table.buckets,
        created=int(time.time()),
    )


def value_text(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    return (to_string if isinstance(hive_type, DecimalType) else printed)(value, hive_type)


def typed_value(text: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """Unlike a cast, it takes no fraction for an integer. The default partition of a string key is not NULL."""
    return cast(
        pl.when(~text.str.contains(".", literal=True)).then(text) if hive_type.is_integer else text, STRING, hive_type
    )


def typed_values(table: Table, partitions: Sequence[Partition], null_name: str | None = None) -> list[pl.Series]:
    """A column for each key, with a row for each partition."""
    types = {str(at): key.type for at, key in enumerate(table.partition_keys)}
    texts = pl.LazyFrame([each.values for each in partitions], dict.fromkeys(types, pl.String), orient="row")
    texts = texts.select(pl.all().replace(null_name, None)) if null_name else texts
    typed = project(texts, lambda: {name: typed_value(pl.col(name), type_) for name, type_ in types.items()})
    return typed.collect(engine="in-memory").get_columns()
