"""Reading a value with its Java class's valueOf, as the Regex and JSON SerDes do."""

from __future__ import annotations

import polars as pl

from hive_kernel.types import times
from hive_kernel.types.casts import cast
from hive_kernel.types.holding import polars_type
from hive_kernel.types.integers import WIDE_DIGITS
from hive_kernel.types.model import BOOLEAN, DATE, STRING, TIMESTAMP, HiveType


def value_of(text: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """NULL where Java would throw. Unlike a cast, an integer takes no fraction and a timestamp no bare date."""
    if hive_type == BOOLEAN:
        return text.str.to_lowercase() == "true"
    if hive_type.is_integer:
        return text.str.replace_many(WIDE_DIGITS).cast(polars_type(hive_type), strict=False)
    if hive_type == DATE:
        return times.parse_date(text)
    if hive_type == TIMESTAMP:
        return times.parse_timestamp(text, as_cast=False)
    return cast(text, STRING, hive_type)
