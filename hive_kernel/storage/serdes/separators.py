"""The separator of each level of nesting in a line of text."""

from __future__ import annotations

import re
from collections.abc import Mapping

from hive_kernel.types.model import (
    ArrayType,
    HiveType,
    MapType,
    StructType,
    UnionType,
)

# For each level, the properties that name its separator. Hive 2 misspells the second, and Hive 3 does not.
_NAMED_SEPARATORS = (
    ("field.delim", "serialization.format"),
    ("colelction.delim", "collection.delim"),
    ("mapkey.delim",),
)
# The control characters with no other use, then the bytes beyond ASCII.
_DEFAULT_SEPARATORS = [*range(1, 9), 11, *range(14, 27), *range(28, 32), *range(128, 256)]
MORE_LEVELS = {
    "hive.serialization.extend.additional.nesting.levels": len(_DEFAULT_SEPARATORS),
    "hive.serialization.extend.nesting.levels": 24,
}
_USUAL_LEVELS = 8


def separator_character(written: str) -> str:
    """Hive takes a number for a signed byte, and otherwise the low byte of the first character."""
    is_byte = re.fullmatch(r"[+-]?0*[0-9]{1,3}", written) and -128 <= int(written) < 128
    return chr(int(written) % 256 if is_byte else written.encode("utf-16-le", "surrogatepass")[0])


def is_on(properties: Mapping[str, str], name: str) -> bool:
    return properties.get(name, "").lower() == "true"


def separators_of(properties: Mapping[str, str]) -> list[str]:
    levels = next((count for name, count in MORE_LEVELS.items() if is_on(properties, name)), _USUAL_LEVELS)
    separators = [chr(code) for code in _DEFAULT_SEPARATORS[:levels]]
    for level, names in enumerate(_NAMED_SEPARATORS):
        if written := next((properties[name] for name in names if name in properties), ""):
            separators[level] = separator_character(written)
    return separators


def levels_of(hive_type: HiveType) -> int:
    """How many separators a value needs."""
    match hive_type:
        case ArrayType(element=element):
            return 1 + levels_of(element)
        case MapType(value=value):
            return 2 + levels_of(value)
        case StructType(types=types) | UnionType(types=types):
            return 1 + max(map(levels_of, types))
    return 0
