"""A Python value as HiveQL that gives exactly that value. A refusal's message follows the variable's name."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Set, ValuesView
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple

import polars as pl

from hive_kernel.errors import HiveError
from hive_kernel.on_demand import np, pa
from hive_kernel.syntax.tokens import string_literal
from hive_kernel.types.calendar import is_dropped_day
from hive_kernel.types.importing import is_frame
from hive_kernel.types.model import MAX_PRECISION
from hive_kernel.types.python_values import exact_items, is_missing

_NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


class Spelling(NamedTuple):
    typed: str
    text: str | None = None  # for VALUES, which takes no typed literal and casts strings to the columns' types


def literal(value: object, *, in_values: bool = False) -> str:
    """A collection is an array."""
    if (items := items_of(value)) is not None:
        return f"array({_joined(value, items, literal)})"
    typed, text = _spelling(value)
    return string_literal(text) if in_values and text else typed


def row(value: object, *, in_values: bool = False) -> str:
    """A collection is its fields in parentheses."""
    if (fields := items_of(value)) is None:
        return literal(value, in_values=in_values)
    if isinstance(value, set | frozenset):
        raise HiveError("is a set, which has no order and so is no row.")
    return f"({_joined(value, fields, partial(literal, in_values=in_values))})"


def listed(collection: object, *, in_values: bool = False) -> str:
    """Its values or its rows, between commas."""
    return _joined(collection, items_of(collection) or [], partial(row, in_values=in_values))


def items_of(value: Any) -> list[object] | None:
    """None if it is no collection."""
    pandas = sys.modules.get("pandas")
    try:
        if isinstance(value, pa.Array | pa.ChunkedArray):
            value = pl.Series(value) if value.type == pa.timestamp("ns") else value.to_pylist()
        if isinstance(value, pl.Series):
            return exact_items(value)
    except (ValueError, OverflowError) as error:
        raise HiveError(f"holds an item that is out of Python's range: {error}.") from None
    if pandas and isinstance(value, pandas.Series | pandas.Index | pandas.api.extensions.ExtensionArray):
        return [None if pandas.isna(item) is True else item for item in value]  # NaN is NULL, as in a frame
    is_array = isinstance(value, np.ndarray) and value.ndim
    return list(value) if is_array or isinstance(value, list | tuple | range | Set | ValuesView) else None


def _joined(collection: object, items: list[object], spell: Callable[[object], str]) -> str:
    """A set's order differs from run to run, and a plan should not."""
    try:
        spellings = list(map(spell, items))
    except HiveError as error:
        raise HiveError(f"holds an item that {error.message.removeprefix('holds an item that ')}") from None
    return ", ".join(sorted(spellings) if isinstance(collection, set | frozenset) else spellings)


def _spelling(value: object) -> Spelling:
    if is_missing(value):
        return Spelling("NULL")
    match value:
        case bool() | np.bool_():
            return Spelling("TRUE" if value else "FALSE")
        case np.timedelta64():  # which numpy counts among the integers
            pass
        case int() | np.integer():
            return Spelling(_digits(Decimal(int(value))))
        case float() | np.floating() if not isinstance(value, np.longdouble):
            return _double(float(value))
        case Decimal():
            return Spelling(f"{(digits := _digits(value))}BD", digits)
        case str() | PurePath():
            return _string(str.__str__(value) if isinstance(value, str) else str(value))  # an enum's value
        case bytes() | bytearray():
            return Spelling(f"unhex('{value.hex()}')")
        case datetime() if value.tzinfo:
            raise HiveError("is a time with a zone, and Hive's timestamps have none. Convert it, then drop its tzinfo.")
        case date():
            return _time(value.isoformat())
        case np.datetime64():
            return Spelling("NULL") if np.isnat(value) else _time(_iso_text(value))
    if is_frame(value):
        raise HiveError("is a data frame. It is a table by its name, without the braces; for IN, give one column.")
    raise HiveError(f"is of the type {type(value).__name__}, which has no literal in HiveQL.")


def _digits(number: Decimal) -> str:
    if not number.is_finite():
        raise HiveError(f"is the Decimal {number}, which no decimal of Hive's can hold.")
    if not number:
        return "0"
    whole = max(number.adjusted() + 1, 0)
    significant = "".join(map(str, number.as_tuple().digits)).rstrip("0")
    scale = max(len(significant) - number.adjusted() - 1, 0)
    if whole + scale > MAX_PRECISION:
        raise HiveError(f"is a number of more than {MAX_PRECISION} digits, which Hive cannot hold exactly.")
    return f"{number:.{scale}f}"


def _double(number: float) -> Spelling:
    if math.isfinite(number):
        plain = f"{Decimal(repr(number)):f}"  # an integer column takes no exponent
        return Spelling(f"{number!r}D".upper(), plain if len(plain) <= MAX_PRECISION else repr(number))
    name = _NOT_FINITE[repr(number)]
    return Spelling(f"CAST('{name}' AS DOUBLE)", name)


def _string(text: str) -> Spelling:
    try:
        text.encode()
    except UnicodeError:
        raise HiveError("is text that is not valid Unicode.") from None
    return Spelling(string_literal(text))


def _iso_text(moment: np.datetime64) -> str:
    unit = np.datetime_data(moment.dtype)[0]
    return str(np.datetime_as_string(moment, "D" if unit in ("Y", "M", "W") else "s" if unit in ("h", "m") else None))


def _time(iso: str) -> Spelling:
    day, _, time = iso.partition("T")
    if len(day) != 10 or day < "0001" or is_dropped_day(day):
        raise HiveError(f"is on {day}, a day that Hive's calendar lacks.")
    text = f"{day} {time}".strip()
    return Spelling(f"{'TIMESTAMP' if time else 'DATE'} '{text}'", text)
