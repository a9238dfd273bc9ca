"""The rows that a test writes down, as columns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl

from hive_kernel.errors import HiveError, did_you_mean
from hive_kernel.results import Result
from hive_kernel.types.export import exported
from hive_kernel.types.holding import polars_type
from hive_kernel.types.importing import imported, is_frame
from hive_kernel.types.model import HiveType
from hive_kernel.types.python_values import Misfit, brief, column_of, fitted_column, fitting

Columns = Sequence[tuple[str, HiveType]]


def as_result(rows: object) -> Result | None:
    """Of a frame."""
    if isinstance(rows, Result) and not rows._columns:
        raise HiveError("This Result has no columns, so it cannot stand for rows. Give that of a query.")
    if not is_frame(rows):
        return rows if isinstance(rows, Result) else None
    columns, frame = imported(rows)
    return Result(columns, frame.collect())


def fitted(rows: object, columns: Columns, owner: str) -> Result:
    """With all the columns, in their types."""
    height, given = by_column(rows, columns, owner)
    made = []
    for at, (name, hive_type) in enumerate(columns):
        values = given.get(at, pl.Series(dtype=polars_type(hive_type)).clear(height))
        if isinstance(values, list):
            values = column_of([_fit(each, hive_type, n, name, owner) for n, each in enumerate(values, 1)], hive_type)
        made.append(values.alias(str(at)))
    return Result(columns, pl.DataFrame(made))


def by_column(rows: object, columns: Columns, owner: str) -> tuple[int, dict[int, pl.Series | list[Any]]]:
    """The number of rows, and by its position each column that they have. A list is yet to be fitted to its type."""
    names = [name for name, _ in columns]
    if frame := as_result(rows):
        found: dict[int, pl.Series | list[Any]] = {}
        is_alike = [name.lower() for name, _ in frame._columns] == names  # in which case a name may repeat
        for place, ((name, hive_type), column) in enumerate(zip(frame._columns, frame._rows, strict=True)):
            if (at := place if is_alike else _position(name, names, owner)) in found:
                raise HiveError(f"The rows for {owner} have two columns called {name}.")
            found[at] = column if hive_type == columns[at][1] else _converted(exported(column, hive_type), columns[at])
        return frame._rows.height, found
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise HiveError(f"The rows for {owner} must be a list of tuples or dicts, or a frame, unlike {brief(rows)}.")
    records = [_record(row, number, names, owner) for number, row in enumerate(rows, 1)]
    named = sorted({at for record in records for at in record}) or range(len(names))
    return len(records), {at: [record.get(at) for record in records] for at in named}


def _record(row: object, number: int, names: Sequence[str], owner: str) -> dict[int, Any]:
    if isinstance(row, tuple) and sorted(map(str.lower, fields := getattr(row, "_fields", ()))) == sorted(names):
        row = dict(zip(fields, row, strict=True))  # a named tuple, whose order may not be that of the columns
    if isinstance(row, Mapping):
        record = {_position(str(name), names, owner): value for name, value in row.items()}
        if len(record) < len(row):
            raise HiveError(f"Row {number} for {owner} names a column twice: {', '.join(map(str, row))}.")
        return record
    if not isinstance(row, tuple | list):
        raise HiveError(f"Row {number} for {owner} must be a tuple or a dict. For one column, write ({brief(row)},).")
    if len(row) != len(names):
        raise HiveError(
            f"Row {number} has {len(row)} values, and {owner} has {len(names)} columns: {', '.join(names)}."
            + " A dict can leave some out." * (len(row) < len(names))
        )
    return dict(enumerate(row))


def _position(name: str, names: Sequence[str], owner: str) -> int:
    found = [at for at, each in enumerate(names) if each.lower() == name.lower()]
    if len(found) > 1:
        raise HiveError(f"Two columns of {owner} are called {name}. Give the rows as tuples.")
    if not found:
        hint = did_you_mean(name, names) or f" The columns are {', '.join(names)}."
        raise HiveError(f"There is no column {name} in {owner}.{hint}")
    return found[0]


def _fit(value: object, hive_type: HiveType, number: int, name: str, owner: str) -> Any:
    try:
        return fitting(hive_type)(value)
    except Misfit as misfit:
        raise HiveError(f"Row {number} for {owner}, in the column {name}: {misfit.sentence}") from None


def _converted(values: pl.Series, column: tuple[str, HiveType]) -> pl.Series:
    try:
        return fitted_column(values, column[1])
    except Misfit as misfit:
        raise HiveError(f"In the column {column[0]} of the frame, {misfit.sentence}") from None
