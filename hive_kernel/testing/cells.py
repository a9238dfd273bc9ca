"""One value of a row, in a form that can be compared, counted and shown."""

from __future__ import annotations

import math
from datetime import timedelta
from typing import Any

import polars as pl

from hive_kernel.immutable import immutable
from hive_kernel.types import model
from hive_kernel.types.model import ArrayType, HiveType, MapType, StructType, UnionType
from hive_kernel.types.times import EPOCH

Row = tuple[Any, ...]
_NAN = "NaN"  # which here equals itself


@immutable
class Unfit:
    """An expected value that the column cannot hold. It equals none of the column's."""

    text: str


def frozen(value: Any, hive_type: HiveType) -> Any:
    """Of a value as Polars holds it. The order of a map's entries does not count."""
    if value is None:
        return None
    match hive_type:
        case ArrayType():
            return tuple(frozen(item, hive_type.element) for item in value)
        case MapType():
            pairs = ((frozen(each["key"], hive_type.key), frozen(each["value"], hive_type.value)) for each in value)
            return tuple(sorted(pairs, key=lambda pair: str(pair[0])))
        case StructType():
            return tuple(map(frozen, value.values(), hive_type.types))
        case UnionType():
            return frozen(value, hive_type.as_struct)
    return _NAN if hive_type.is_floating and math.isnan(value) else value


def are_alike(a: Any, b: Any, tolerance: float) -> bool:
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(are_alike(*pair, tolerance) for pair in zip(a, b, strict=True))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance)
    return bool(a == b)


def shown(value: Any, hive_type: HiveType) -> str:
    """Text is in quotes, so that spaces show, and 'NULL' is not NULL."""
    if value is None or isinstance(value, Unfit):
        return value.text if value else "NULL"
    match hive_type:
        case ArrayType():
            return f"[{', '.join(shown(item, hive_type.element) for item in value)}]"
        case MapType():
            return f"{{{', '.join(f'{shown(k, hive_type.key)}: {shown(v, hive_type.value)}' for k, v in value)}}}"
        case StructType():
            fields = zip(hive_type.names, map(shown, value, hive_type.types), strict=True)
            return f"{{{', '.join(f'{name}: {text}' for name, text in fields)}}}"
        case UnionType():
            return shown(value, hive_type.as_struct)
        case model.TIMESTAMP | model.INTERVAL_DAY_TIME:
            seconds, nanos = divmod(value, 10**9)
            whole = EPOCH + timedelta(0, seconds) if hive_type == model.TIMESTAMP else timedelta(0, seconds)
            return f"{whole}.{nanos:09}".rstrip("0").removesuffix(".")
        case model.FLOAT if value != _NAN:
            return str(pl.Series([value], dtype=pl.Float32).cast(pl.String)[0])
    return repr(value) if hive_type.is_text else f"{value:f}" if hive_type.name == "decimal" else str(value)
