"""Dates and timestamps: their text, their parts, and the session's time zone."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import polars as pl

from hive_kernel.types.staging import shared

NANOS_PER_SECOND = 10**9
SECONDS_PER_DAY = 86_400
NANOS_PER_DAY = SECONDS_PER_DAY * NANOS_PER_SECOND
_LAST_YEAR = 200_000  # Polars' calendar ends soon after
_LAST_DAY = _LAST_YEAR * 365

_DATE = r"([0-9]{4})-(0?[1-9]|1[0-2])-(0?[1-9]|[12][0-9]|3[01])"
_TIME = r" ([+-]?[0-9]{1,9}):([+-]?[0-9]{1,9}):([+-]?[0-9]{1,9})"
_BLANK = r"[\x00-\x20]*"


class Clock(NamedTuple):
    """What a statement takes for the time zone, and for the present in nanoseconds since 1970."""

    zone: str
    now: int


_clock: ContextVar[Clock] = ContextVar("clock")


@contextmanager
def clock_started(zone: str) -> Iterator[None]:
    token = _clock.set(Clock(zone, time.time_ns() // 10**6 * 10**6))  # Java's clock counts milliseconds
    try:
        yield
    finally:
        _clock.reset(token)


def clock() -> Clock:
    return _clock.get(Clock("UTC", time.time_ns()))


def date_from_parts(year: pl.Expr, month: pl.Expr, day: pl.Expr) -> pl.Expr:
    """Lenient, as Java's calendar is: February 30 is a day in March."""
    months = shared(year.cast(pl.Int64) * 12 + month - 1)
    first = pl.date(pl.when(months.abs() < _LAST_YEAR * 12).then(months // 12), months % 12 + 1, 1)
    return date_from_days(first.cast(pl.Int64) + day - 1)


def date_from_days(days: pl.Expr) -> pl.Expr:
    days = shared(days)
    return pl.when(days.abs() < _LAST_DAY).then(days).cast(pl.Int32).cast(pl.Date)


def date_of(timestamp: pl.Expr) -> pl.Expr:
    return date_from_days(timestamp // NANOS_PER_DAY)


def midnight(date: pl.Expr) -> pl.Expr:
    return date.cast(pl.Int32).cast(pl.Int128) * NANOS_PER_DAY


def from_seconds(seconds: pl.Expr) -> pl.Expr:
    return seconds.cast(pl.Int128) * NANOS_PER_SECOND


def whole_seconds(timestamp: pl.Expr) -> pl.Expr:
    return (timestamp // NANOS_PER_SECOND).cast(pl.Int64, strict=False)


def nanos_of_second(timestamp: pl.Expr) -> pl.Expr:
    return (timestamp % NANOS_PER_SECOND).cast(pl.Int64)


def to_datetime(timestamp: pl.Expr) -> pl.Expr:
    """To the microsecond, for Polars' calendar functions."""
    micros = shared(timestamp // 1000)
    in_calendar = micros.abs() < pl.lit(_LAST_DAY * SECONDS_PER_DAY * 10**6, pl.Int128)
    return pl.when(in_calendar).then(micros).cast(pl.Int64).cast(pl.Datetime("us"))


def to_wall_clock(instant: pl.Expr, zone: str | None = None) -> pl.Expr:
    """What clocks in the zone, by default the session's, show at a time in UTC."""
    zone = zone or clock().zone
    if zone == "UTC":
        return instant
    instant = shared(instant)
    return instant + _offset(to_datetime(instant).dt.replace_time_zone("UTC").dt.convert_time_zone(zone))


def to_instant(wall_clock: pl.Expr, zone: str | None = None) -> pl.Expr:
    """As in Java, a time that occurs twice is the later one, and a skipped time keeps the offset from before."""
    zone = zone or clock().zone
    if zone == "UTC":
        return wall_clock
    wall_clock = shared(wall_clock)
    local = shared(to_datetime(wall_clock))
    offsets = (
        _offset(moment.dt.replace_time_zone(zone, ambiguous="latest", non_existent="null"))
        for moment in (local, local - pl.duration(days=1))
    )
    return wall_clock - pl.coalesce(offsets)


def _offset(zoned: pl.Expr) -> pl.Expr:
    zoned = shared(zoned)
    return from_seconds((zoned.dt.base_utc_offset() + zoned.dt.dst_offset()).dt.total_seconds())


def parse_date(text: pl.Expr) -> pl.Expr:
    """yyyy-[m]m-[d]d and nothing else."""
    return _date_from_groups(shared(text.str.extract_groups(f"^{_DATE}$")))


def parse_timestamp(text: pl.Expr, *, as_cast: bool) -> pl.Expr:
    """A cast also takes a bare date and more than nine fractional digits. A text file may hold neither."""
    time_of_day = rf"(?:{_TIME}(?:\.([0-9]{{1,9}})[0-9]*)?)?" if as_cast else rf"{_TIME}(?:\.([0-9]{{1,9}}))?"
    groups = shared(text.str.extract_groups(f"^{_BLANK}{_DATE}{time_of_day}{_BLANK}$"))
    hour, minute, second = (groups.struct.field(group).cast(pl.Int64).fill_null(0) for group in "456")
    nanos = groups.struct.field("7").str.pad_end(9, "0").cast(pl.Int64).fill_null(0)
    return midnight(_date_from_groups(groups)) + from_seconds(hour * 3600 + minute * 60 + second) + nanos


def _date_from_groups(groups: pl.Expr) -> pl.Expr:
    return date_from_parts(*(groups.struct.field(group).cast(pl.Int64) for group in "123"))


def date_text(date: pl.Expr) -> pl.Expr:
    return date.cast(pl.String).str.strip_prefix("+")


def timestamp_text(timestamp: pl.Expr) -> pl.Expr:
    timestamp = shared(timestamp)
    fraction = nanos_of_second(timestamp).cast(pl.String).str.zfill(9).str.strip_chars_end("0")
    seconds = to_datetime(timestamp).dt.to_string("%Y-%m-%d %H:%M:%S.").str.strip_prefix("+")
    return (seconds + fraction).str.strip_suffix(".")
