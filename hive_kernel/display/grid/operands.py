"""A value in a filter, as the span of a column's values that it stands for."""

from __future__ import annotations

import math
import re
import unicodedata
from calendar import monthrange
from datetime import datetime, timedelta
from fractions import Fraction
from typing import Any, NamedTuple

import polars as pl

from hive_kernel.display.grid.columns import Column
from hive_kernel.errors import HiveError
from hive_kernel.explain.meaning.wording import cut
from hive_kernel.types import intervals
from hive_kernel.types.batches import computed
from hive_kernel.types.model import BOOLEAN, DATE, INTERVAL_YEAR_MONTH, MAX_PRECISION
from hive_kernel.types.times import EPOCH, NANOS_PER_DAY, NANOS_PER_SECOND, SECONDS_PER_DAY

_NUMBER = re.compile(r"[+-]?(\d{1,400}\.?\d{0,400}|\.\d{1,400})(e[+-]?\d{1,3})?", re.I | re.A)
_NOT_FINITE = re.compile(r"nan|[+-]?infinity", re.I | re.A)
_TIME = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:[ T](\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d{1,9}))?)?)?)?)?)?")
_FROM_CHINESE_KEYBOARD = str.maketrans("《》。", "<>.")


class Span(NamedTuple):
    """Both ends belong to it. A day spans many timestamps; 1.5 spans no integer, from 2 to 1."""

    least: Any
    most: Any


def in_ascii(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).translate(_FROM_CHINESE_KEYBOARD)


def comparable(column: Column) -> pl.Series:
    """The values, in the terms of `span_of`."""
    if column.type.is_floating or column.type.is_text:
        return column.values
    is_counted = column.is_measurable or column.type.is_interval or column.type == BOOLEAN
    return column.units() if is_counted else column.texts()


def span_of(column: Column, text: str) -> Span:
    if column.type.is_numeric:
        return _number(column, text)
    if column.type.is_temporal:
        least, most = _nanoseconds(text)
        unit = NANOS_PER_DAY if column.type == DATE else 1
        return Span(-(-least // unit), most // unit)
    value: object = text.rstrip(" ") if column.type.name == "char" else text
    if column.type == BOOLEAN:
        if (value := {"false": 0, "true": 1}.get(text.lower())) is None:
            raise _refusal(text, "a boolean", "true, false or null")
    elif column.type.is_interval:
        value = computed(pl.Series([text]), lambda typed: intervals.parse(typed, column.type)).item()
        if value is None:
            raise _refusal(text, "an interval", "> 1-6" if column.type == INTERVAL_YEAR_MONTH else "> 1 12:00:00")
    return Span(value, value)


def _number(column: Column, text: str) -> Span:
    if column.type.is_floating and (_NUMBER.fullmatch(text) or _NOT_FINITE.fullmatch(text)):
        return Span(float(text), float(text))
    if not _NUMBER.fullmatch(text):
        raise _refusal(text, "a number", "5, > 5, 1..10 or null")
    beyond = 10**MAX_PRECISION
    units = max(-beyond, min(beyond, Fraction(text) * 10**column.scale))
    return Span(math.ceil(units), math.floor(units))


def _nanoseconds(text: str) -> Span:
    """A year, a month, a day, an hour or a minute is all of its time."""
    refusal = _refusal(text, "a date or time", "2024-05, > 2024-05-01 12:00, 2023..2024 or null")
    if not (found := _TIME.fullmatch(text)):
        raise refusal
    parts = [int(part) for part in found.groups()[:6] if part]
    year, month, day, hour, minute, second = parts + [0, 1, 1, 0, 0, 0][len(parts) :]
    try:
        start = datetime(year, month, day, hour, minute, second)
    except ValueError:
        raise refusal from None
    least = (start - EPOCH) // timedelta(seconds=1) * NANOS_PER_SECOND
    least += int((found[7] or "").ljust(9, "0"))
    days = [datetime(year, 12, 31).timetuple().tm_yday, monthrange(year, month)[1], 1]
    seconds = [*(count * SECONDS_PER_DAY for count in days), 3600, 60, 0][len(parts) - 1]
    return Span(least, least + max(seconds * NANOS_PER_SECOND - 1, 0))


def _refusal(text: str, wanted: str, examples: str) -> HiveError:
    return HiveError(f"'{cut(text, 40)}' is not {wanted}. Try {examples}.")
