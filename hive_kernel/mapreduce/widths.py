"""How many bytes Hive assumes for a value, by its model of a 64-bit JVM."""

from __future__ import annotations

from hive_kernel.operators.expressions import Expression
from hive_kernel.types.model import BINARY, ArrayType, BoundedText, HiveType, MapType, StructType

_FIXED = {"bigint": 8, "double": 8, "timestamp": 40, "date": 56, "decimal": 112}  # any other primitive takes 4
_UNKNOWN_LENGTH, _UNKNOWN_ITEMS = 100, 10
_STRING, _BYTES, _LIST, _MAP, _OBJECT, _REFERENCE = 84, 44, 80, 552, 32, 8


def stored_width(hive_type: HiveType) -> int:
    """In a file, which gives the number of rows of a table that has no statistics."""
    if isinstance(hive_type, BoundedText):
        return hive_type.length
    return _UNKNOWN_LENGTH if hive_type.is_text or hive_type == BINARY else memory_width(hive_type)


def memory_width(hive_type: HiveType) -> int:
    match hive_type:
        case ArrayType():
            return _LIST + _UNKNOWN_ITEMS * memory_width(hive_type.element)
        case MapType():
            return _MAP + memory_width(hive_type.key) + memory_width(hive_type.value)
        case StructType():
            return _OBJECT + sum(_REFERENCE + memory_width(field) for field in hive_type.types)
    if hive_type.is_text or hive_type == BINARY:
        return (_BYTES if hive_type == BINARY else _STRING) + stored_width(hive_type)
    return _FIXED.get(hive_type.name, 4)


def value_width(value: Expression) -> int:
    return _STRING + len(value.value or "") if value.type.is_text and value.is_constant else memory_width(value.type)
