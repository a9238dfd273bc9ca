"""What Hive believes of a column. Without stored statistics, it knows only the columns that a query computes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from math import ceil
from typing import NamedTuple

from hive_kernel.mapreduce.widths import value_width
from hive_kernel.operators.expressions import ColumnRef, Constant, Expression, column_names

_EMPTY_ROW = 8


class ColumnStatistics(NamedTuple):
    width: int
    distinct: int
    nulls: int = 0

    def scaled(self, ratio: float, *, keeps_values: bool) -> ColumnStatistics:
        distinct = self.distinct if keeps_values or ratio > 1 else ceil(ratio * self.distinct)
        return ColumnStatistics(self.width, distinct, int(ratio * self.nulls + 0.5))


Known = Mapping[str, ColumnStatistics]


def size_of(rows: int, columns: Known) -> int:
    """Of a column's NULLs, only one takes room."""
    if not columns:
        return rows * _EMPTY_ROW
    return sum(each.width * (rows - each.nulls + 1 if each.nulls else rows) for each in columns.values())


def of_values(values: Mapping[str, Expression], rows: int, given: Known) -> dict[str, ColumnStatistics]:
    found = {name: _of_value(value, rows, given) for name, value in values.items()}
    return {name: each for name, each in found.items() if each}


def _of_value(value: Expression, rows: int, given: Known) -> ColumnStatistics | None:
    if isinstance(value, ColumnRef):
        return given.get(value.name)
    if isinstance(value, Constant):
        is_null = value.value is None
        return ColumnStatistics(value_width(value), int(not is_null), rows * is_null)
    read = sorted((given[name].distinct for name in column_names(value) if name in given), reverse=True)
    distinct = 1.0
    for at, each in enumerate(read):  # each further column is taken to add less
        distinct *= each ** (1 / 2**at)
    return ColumnStatistics(value_width(value), min(int(distinct), rows) if read and value.is_deterministic else rows)


def combined(inputs: Iterable[Known]) -> dict[str, ColumnStatistics]:
    found: dict[str, ColumnStatistics] = {}
    for name, new in (pair for each in inputs for pair in each.items()):
        old = found.get(name, ColumnStatistics(0, 0))
        found[name] = ColumnStatistics(
            max(old.width, new.width), max(old.distinct, new.distinct), old.nulls + new.nulls
        )
    return found
