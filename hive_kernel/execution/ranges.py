"""What a condition says of a column's least and greatest value, for a scan to compare with a file's statistics."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from hive_kernel.operators.calls import conjuncts
from hive_kernel.operators.expressions import Call, ColumnRef, Expression
from hive_kernel.storage.formats.interface import Range
from hive_kernel.types.calendar import REFORM
from hive_kernel.types.model import DATE, STRING, HiveType

_MIRRORED = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def ranges_of(condition: Expression, positions: Mapping[str, int]) -> Iterator[Range]:
    """Of the columns at these positions. With fewer rows, `rand` would draw other numbers for the rest."""
    for test in conjuncts(condition) if condition.is_deterministic else ():
        if not (isinstance(test, Call) and (name := test.function.name) in (*_MIRRORED, "between", "in")):
            continue
        column, *others = test.arguments
        if name in _MIRRORED and column.is_constant:
            column, others, name = others[0], [column], _MIRRORED[name]
        if isinstance(column, ColumnRef) and column.name in positions:
            ends = [end for other in others if (end := _as_stored(other, column.type)) is not None]
            if len(ends) == len(others):
                low, high = None if "<" in name else min(ends), None if ">" in name else max(ends)
                yield Range(positions[column.name], low, high)


def _as_stored(value: Expression, column: HiveType) -> int | bytes | None:
    """None unless statistics are sure to compare with it as the column's values do."""
    is_comparable = value.type == column or (value.type.is_integer and column.is_integer)
    if not (value.is_constant and is_comparable and value.value is not None):
        return None
    if column == STRING:  # bytes that are not UTF-8 are read as others, and some writers compare only up to a NUL
        return str(value.value).encode() if value.value.isascii() and "\0" not in value.value else None
    return int(value.value) if column.is_integer or (column == DATE and value.value >= REFORM) else None
