"""Dates and timestamps: their text, their parts, and the session's time zone."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from typing import NamedTuple

import polars as pl

from hive_kernel.settings import Settings
from hive_kernel.types import calendar, plain_times, zones
from hive_kernel.types.batches import computed, kept_where, with_shortcut
from hive_kernel.types.blanks import BLANKS
from hive_kernel.types.integers import WIDE_DIGITS
from hive_kernel.types.staging import shared

NANOS_PER_MILLI, NANOS_PER_SECOND = 10**6, 10**9
SECONDS_PER_DAY = 86_400
EPOCH = datetime(1970, 1, 1)
NANOS_PER_DAY = SECONDS_PER_DAY * NANOS_PER_SECOND

_DATE = r"([0-9]{4})-(0?[1-9]|1[0-2])-(0?[1-9]|[12][0-9]|3[01])"
_TIME = r" ([+-]?[0-9]{1,9}):([+-]?[0-9]{1,9}):([+-]?[0-9]{1,9})"


class Clock(NamedTuple):
    """What a statement takes for the time zone, and for the present in nanoseconds since 1970."""

    zone: str
    now: int
    integers_are_seconds: bool = False  # in a cast to timestamp


_clock: ContextVar[Clock] = ContextVar("clock")


@contextmanager
def clock_started(settings: Settings, now: int = 0) -> Iterator[None]:
    now = now or time.time_ns() // NANOS_PER_MILLI * NANOS_PER_MILLI  # Java's clock counts milliseconds
    in_seconds = settings.enabled("hive.int.timestamp.conversion.in.seconds")
    token = _clock.set(Clock(settings.time_zone, now, in_seconds))
    try:
        yield
    finally:
        _clock.reset(token)


def clock() -> Clock:
    return _clock.get(Clock("UTC", time.time_ns()))


def date_of(timestamp: pl.Expr) -> pl.Expr:
    return calendar.from_held_days(timestamp // NANOS_PER_DAY)


def midnight(date: pl.Expr) -> pl.Expr:
    return date.cast(pl.Int32).cast(pl.Int128) * NANOS_PER_DAY


def from_seconds(seconds: pl.Expr) -> pl.Expr:
    return seconds.cast(pl.Int128) * NANOS_PER_SECOND


def from_millis(millis: pl.Expr) -> pl.Expr:
    return millis.cast(pl.Int128) * NANOS_PER_MILLI


def java_millis(instant: pl.Expr) -> pl.Expr:
    return (instant // NANOS_PER_MILLI).cast(pl.Int64, strict=False)


def java_seconds(instant: pl.Expr) -> pl.Expr:
    """Hive often divides the milliseconds, and so rounds up before 1970."""
    return java_millis(instant).truncdiv(1000)


def whole_seconds(timestamp: pl.Expr) -> pl.Expr:
    return (timestamp // NANOS_PER_SECOND).cast(pl.Int64, strict=False)


def nanos_of_second(timestamp: pl.Expr) -> pl.Expr:
    return (timestamp % NANOS_PER_SECOND).cast(pl.Int64)


def to_datetime(timestamp: pl.Expr) -> pl.Expr:
    """To the microsecond, for Polars' calendar functions."""
    micros = shared(timestamp // 1000)
    in_calendar = micros.abs() < pl.lit(calendar.LAST_DAY * SECONDS_PER_DAY * 10**6, pl.Int128)
    return pl.when(in_calendar).then(micros).cast(pl.Int64).cast(pl.Datetime("us"))


def from_utc(timestamp: pl.Expr, zone: zones.Zone) -> pl.Expr:
    """What clocks in the zone show, when those in UTC show this."""
    if zone == "UTC":
        return timestamp
    timestamp = shared(timestamp)
    offset = pl.lit(zone) if isinstance(zone, int) else zones.offset_at_utc(to_datetime(timestamp), zone)
    return timestamp + from_seconds(offset)


def to_utc(timestamp: pl.Expr, zone: zones.Zone) -> pl.Expr:
    if zone == "UTC":
        return timestamp
    timestamp = shared(timestamp)
    offset = pl.lit(zone) if isinstance(zone, int) else zones.offset_at_local(to_datetime(timestamp), zone)
    return timestamp - from_seconds(offset)


def to_wall_clock(instant: pl.Expr) -> pl.Expr:
    """What the session's clocks show, so many nanoseconds after 1970 began in UTC."""
    return from_count(from_utc(instant, clock().zone))


def to_instant(wall_clock: pl.Expr) -> pl.Expr:
    return to_utc(to_count(wall_clock), clock().zone)


def to_count(timestamp: pl.Expr) -> pl.Expr:
    """The true nanoseconds since 1970, which differ from the held ones in the Julian calendar."""
    timestamp = shared(timestamp)
    return timestamp + calendar.julian_lag(timestamp // NANOS_PER_DAY).cast(pl.Int128) * NANOS_PER_DAY


def from_count(nanos: pl.Expr) -> pl.Expr:
    nanos = shared(nanos)
    return nanos - calendar.julian_lag_at(nanos // NANOS_PER_DAY).cast(pl.Int128) * NANOS_PER_DAY


def on_date(timestamp: pl.Expr, date: pl.Expr) -> pl.Expr:
    """The same time of day."""
    return midnight(date) + timestamp % NANOS_PER_DAY


def nanos_from_fraction(digits: pl.Expr) -> pl.Expr:
    """From the digits after the point of a number of seconds, if there are any."""
    return digits.str.head(9).str.pad_end(9, "0").cast(pl.Int64).fill_null(0)


def parse_date(text: pl.Expr) -> pl.Expr:
    """yyyy-[m]m-[d]d and nothing else."""
    return _date_from_groups(shared(text.str.extract_groups(f"^{_DATE}$")))


def parse_timestamp(text: pl.Expr, *, as_cast: bool) -> pl.Expr:
    """A cast also takes a bare date and anything after nine fractional digits. A text file may hold neither."""
    if not as_cast:
        return _any_timestamp(text, as_cast)
    return with_shortcut(_plain_timestamps, lambda others: _any_timestamp(others, as_cast), pl.Int128(), text)


def _plain_timestamps(texts: pl.Series) -> pl.Series:
    sizes, whole = texts.str.len_bytes(), len("yyyy-MM-dd HH:mm:ss")
    if not (sizes >= whole).any():
        return plain_times.read(texts, plain_times.DATE)
    seconds = plain_times.read(texts, plain_times.DATE_AND_TIME, ending=r"(?:\.[0-9]{1,9})?$")
    if not (sizes > whole).any():
        return seconds
    fractions = kept_where(texts, seconds.is_not_null()).str.slice(whole + 1)
    return seconds + computed(fractions, nanos_from_fraction)


def _any_timestamp(text: pl.Expr, as_cast: bool) -> pl.Expr:
    time_of_day = rf"(?:{_TIME}(?:\.([0-9]{{9}}.*|[0-9]{{1,8}}))?)?" if as_cast else rf"{_TIME}(?:\.([0-9]{{1,9}}))?"
    text = text.str.replace_many(WIDE_DIGITS) if as_cast else text
    groups = shared(text.str.extract_groups(f"^{BLANKS}{_DATE}{time_of_day}{BLANKS}$"))
    hour, minute, second = (groups.struct.field(group).cast(pl.Int64).fill_null(0) for group in "456")
    nanos = nanos_from_fraction(groups.struct.field("7"))
    return midnight(_date_from_groups(groups)) + from_seconds(hour * 3600 + minute * 60 + second) + nanos


def _date_from_groups(groups: pl.Expr) -> pl.Expr:
    return calendar.from_parts(*(groups.struct.field(group).cast(pl.Int64) for group in "123"))


def date_text(date: pl.Expr) -> pl.Expr:
    return with_shortcut(lambda dates: plain_times.written(dates, plain_times.DATE), _any_date_text, pl.String(), date)


def _any_date_text(date: pl.Expr) -> pl.Expr:
    return calendar.year_of_era(date).cast(pl.String).str.zfill(4) + date.cast(pl.String).str.tail(len("-MM-dd"))


def timestamp_text(timestamp: pl.Expr) -> pl.Expr:
    timestamp = shared(timestamp)
    nanos = shared(nanos_of_second(timestamp))
    fraction = pl.when(nanos > 0).then(nanos).cast(pl.String).str.zfill(9).str.strip_chars_end("0")
    text = with_shortcut(
        lambda moments: plain_times.written(moments, plain_times.DATE_AND_TIME),
        lambda moment: _any_date_text(moment.dt.date()) + moment.dt.to_string(" %H:%M:%S"),
        pl.String(),
        to_datetime(timestamp),
    )
    text = shared(text)
    return pl.coalesce(text + ("." + fraction), text)
