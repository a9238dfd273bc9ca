"""The commonest work on one constant. A trip through Polars takes milliseconds, and a list may have thousands."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from hive_kernel.types.model import DATE, DOUBLE, STRING, TIMESTAMP, HiveType, fits
from hive_kernel.types.times import EPOCH, NANOS_PER_DAY, NANOS_PER_SECOND

_YEARS = range(1900, 3000)
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)(?:( [0-2]\d:\d\d:\d\d)(?:\.(\d{1,9}))?)?", re.ASCII)


def quick_cast(value: Any, source: HiveType, target: HiveType) -> Any:
    """None leaves the answer to `casts.cast`, as for any odd date."""
    if source.is_integer and target == DOUBLE:
        return float(value)
    if source.is_integer and target.is_integer and fits(value, target):
        return value
    with suppress(ValueError, OverflowError):
        if source == STRING and target in (DATE, TIMESTAMP):
            return _read(value, target)
        if source in (DATE, TIMESTAMP) and target == STRING:
            return _written(value, source)
    return None


def quick_add_months(days: int | None, months: int | None, direction: int) -> int | None:
    """None leaves the answer to `calendar.add_months`, as for a day that the month lacks."""
    if days is None or months is None:
        return None
    with suppress(ValueError, OverflowError):
        start = EPOCH + timedelta(days)
        years, month = divmod(start.month - 1 + direction * months, 12)
        end = start.replace(start.year + years, month + 1)
        return (end - EPOCH).days if start.year in _YEARS and end.year in _YEARS else None
    return None


def _read(text: str, target: HiveType) -> int | None:
    if not (found := _MOMENT.fullmatch(text)):
        return None
    day, time, fraction = found.groups("")
    if (moment := datetime.fromisoformat(day + time)).year not in _YEARS:
        return None
    if target == DATE:
        return None if time else (moment - EPOCH).days
    return (moment - EPOCH) // timedelta(seconds=1) * NANOS_PER_SECOND + int(fraction.ljust(9, "0"))


def _written(value: int, source: HiveType) -> str | None:
    seconds, nanos = divmod(value * NANOS_PER_DAY if source == DATE else value, NANOS_PER_SECOND)
    if (moment := EPOCH + timedelta(seconds=seconds)).year not in _YEARS:
        return None
    return str(moment.date()) if source == DATE else f"{moment}.{nanos:09}".rstrip("0").removesuffix(".")
