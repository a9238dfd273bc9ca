"""How many bytes Hive assumes for a value, by its model of a 64-bit JVM."""

from __future__ import annotations

from hive_kernel.operators.expressions import Constant, Expression, is_call
from hive_kernel.types.model import BINARY, ArrayType, BoundedText, HiveType, MapType, StructType

# Any other primitive takes 4.
_FIXED = {
    "bigint": 8,
    "double": 8,
    "timestamp": 40,
    "date": 56,
    "decimal": 112,
    "interval_year_month": 8,
    "interval_day_time": 12,
}
_UNKNOWN_LENGTH, _UNKNOWN_ITEMS = 100, 10
_STRING, _BYTES, _LIST, _MAP, _ENTRY, _OBJECT, _REFERENCE = 84, 44, 80, 112, 44, 32, 8


def stored_width(hive_type: HiveType, known: Expression | None = None) -> int:
    """In a file, which gives the number of rows of a table that has no statistics."""
    if hive_type.is_text or hive_type == BINARY:
        declared = hive_type.length if isinstance(hive_type, BoundedText) else _UNKNOWN_LENGTH
        return len(known.value or "") if known else declared
    return memory_width(hive_type)


def memory_width(hive_type: HiveType, known: Expression | None = None) -> int:
    """`known` is its value, if that is constant."""
    match hive_type:
        case ArrayType():
            return _LIST + _UNKNOWN_ITEMS * memory_width(hive_type.element)
        case MapType():
            return _MAP + _UNKNOWN_ITEMS * _ENTRY + memory_width(hive_type.key) + memory_width(hive_type.value)
        case StructType():
            return _OBJECT + sum(_REFERENCE + memory_width(field) for field in hive_type.types)
    if hive_type.is_text or hive_type == BINARY:
        return (_BYTES if hive_type == BINARY else _STRING) + stored_width(hive_type, known)
    return _FIXED.get(hive_type.name, 4)


def value_width(value: Expression) -> int:
    if not value.is_constant:
        return memory_width(value.type)
    parts = sum(map(value_width, filter(_is_primitive_constant, value.arguments)))
    if is_call(value, "map"):
        return _MAP + len(value.arguments) // 2 * _ENTRY + parts
    if is_call(value, "array", "sort_array") and isinstance(value.type, ArrayType) and value.type.element.is_text:
        return 0  # Hive has no rule for it
    return memory_width(value.type, value if value.type.is_primitive else None)


def _is_primitive_constant(value: Expression) -> bool:
    return isinstance(value, Constant) and value.type.is_primitive
