"""Date and time functions. A string that cannot be read as a date gives NULL."""

from __future__ import annotations

from collections.abc import Callable

import polars as pl

from hive_kernel.functions import date_patterns
from hive_kernel.functions.binding import Argument, Bound
from hive_kernel.functions.parameters import TEXT, Parameter, bind_parameters, fixed
from hive_kernel.functions.registry import BY_CAUSE, BY_COUNT, BY_NESTING, BY_SIGNATURE, generic, named, scalar
from hive_kernel.types import times
from hive_kernel.types.casts import cast, to_string
from hive_kernel.types.conversion import converts_implicitly
from hive_kernel.types.holding import literal
from hive_kernel.types.model import BIGINT, DATE, INT, STRING, TIMESTAMP, HiveType

_DATE_AND_TIME = "yyyy-MM-dd HH:mm:ss"


def _as_date(value: pl.Expr, given: HiveType) -> pl.Expr:
    if given.is_temporal:
        return cast(value, given, DATE)
    return times.date_of(date_patterns.parse_timestamp(to_string(value, given), "yyyy-MM-dd"))


def _as_time(value: pl.Expr, given: HiveType) -> pl.Expr:
    if given != TIMESTAMP:
        text = to_string(value, given)
        value = pl.coalesce(date_patterns.parse_timestamp(text, pattern) for pattern in (_DATE_AND_TIME, "HH:mm:ss"))
    return times.to_datetime(value)


def _is_dated(given: HiveType) -> bool:
    return given.is_text or given.is_temporal


A_DATE = Parameter("a date, a timestamp or a string", _is_dated, None, _as_date)
_LOOSE_DATE = Parameter("a date", lambda given: converts_implicitly(given, STRING), None, _as_date)
_LOOSE_TIME = Parameter("a timestamp", lambda given: converts_implicitly(given, STRING), None, _as_time)


def _part(names: list[str], takes: Parameter, extract: Callable[[pl.Expr], pl.Expr], meaning: str, result: str) -> None:
    def build(date: pl.Expr) -> pl.Expr:
        return extract(date)

    build.__doc__ = meaning
    scalar(*names, takes=[takes], returns=INT, example=(f"{names[0]}('2021-07-08 09:10:11')", result))(build)


_part(["year"], _LOOSE_DATE, lambda date: date.dt.year(), "The year.", "2021")
_part(["month"], _LOOSE_DATE, lambda date: date.dt.month(), "The month, from 1 to 12.", "7")
_part(["day", "dayofmonth"], _LOOSE_DATE, lambda date: date.dt.day(), "The day of the month.", "8")
_part(["weekofyear"], _LOOSE_DATE, lambda date: date.dt.week(), "The ISO week, which starts on Monday.", "27")
_part(["hour"], _LOOSE_TIME, lambda time: time.dt.hour(), "The hour, from 0 to 23.", "9")
_part(["minute"], _LOOSE_TIME, lambda time: time.dt.minute(), "The minute.", "10")
_part(["second"], _LOOSE_TIME, lambda time: time.dt.second(), "The second, without its fraction.", "11")


@scalar(
    "to_date",
    takes=[A_DATE],
    returns=DATE,
    example=("to_date('2021-07-08 09:10:11')", "2021-07-08"),
    errors=BY_COUNT,
)
def to_date(time: pl.Expr) -> pl.Expr:
    """The date, without the time of day."""
    return time


@scalar(
    "date_add",
    takes=[A_DATE, INT],
    returns=DATE,
    example=("date_add('2021-07-08', 30)", "2021-08-07"),
    errors=BY_NESTING,
)
def date_add(date: pl.Expr, days: pl.Expr) -> pl.Expr:
    """The date so many days later."""
    return times.date_from_days(date.cast(pl.Int64) + days)


@scalar(
    "date_sub",
    takes=[A_DATE, INT],
    returns=DATE,
    example=("date_sub('2021-07-08', 8)", "2021-06-30"),
    errors=BY_NESTING,
)
def date_sub(date: pl.Expr, days: pl.Expr) -> pl.Expr:
    """The date so many days earlier."""
    return date_add(date, -days.cast(pl.Int64))


@scalar(
    "datediff",
    takes=[A_DATE],
    returns=INT,
    example=("datediff('2021-07-08', '2021-07-01')", "7"),
    errors=BY_NESTING,
)
def datediff(end: pl.Expr, start: pl.Expr) -> pl.Expr:
    """The days from start to end. Times of day are ignored."""
    return end.cast(pl.Int32) - start.cast(pl.Int32)


@scalar(
    "from_unixtime",
    takes=[BIGINT, fixed(STRING)],
    returns=STRING,
    example=("from_unixtime(1625735411, 'yyyy/MM/dd')", "2021/07/08"),
)
def from_unixtime(seconds: pl.Expr, pattern: str = _DATE_AND_TIME) -> pl.Expr:
    """Seconds since 1970 as text, in the session's time zone. The default pattern is yyyy-MM-dd HH:mm:ss."""
    return date_patterns.format_timestamp(times.to_wall_clock(times.from_seconds(seconds)), pattern)


@generic(
    "unix_timestamp",
    "to_unix_timestamp",
    example=("unix_timestamp('2021-07-08', 'yyyy-MM-dd')", "1625702400"),
    spell=named("to_unix_timestamp"),
    errors=BY_SIGNATURE,
)
def unix_timestamp(time: Argument | None = None, pattern: Argument | None = None) -> Bound:
    """The seconds since 1970 at a time, by default now. A string's default pattern is yyyy-MM-dd HH:mm:ss."""
    if time is None:
        return Bound(BIGINT, lambda: literal(times.clock().now // times.NANOS_PER_SECOND, BIGINT))

    def build(value: pl.Expr, written_as: str = _DATE_AND_TIME) -> pl.Expr:
        if time.type.is_text:
            return times.whole_seconds(times.to_instant(date_patterns.parse_timestamp(value, written_as)))
        return cast(cast(value, time.type, TIMESTAMP), TIMESTAMP, BIGINT)

    dated = Parameter(A_DATE.description, _is_dated, None)
    return bind_parameters(build, [dated, fixed(TEXT)], BIGINT, *filter(None, (time, pattern)))


@scalar(
    "current_timestamp",
    takes=[],
    returns=TIMESTAMP,
    example=("year(current_timestamp) > 2000", "true"),
    errors=BY_CAUSE,
)
def current_timestamp() -> pl.Expr:
    """The time at which the statement started."""
    return times.to_wall_clock(literal(times.clock().now, TIMESTAMP))


@scalar(
    "current_date",
    takes=[],
    returns=DATE,
    example=("current_date = to_date(current_timestamp)", "true"),
    errors=BY_CAUSE,
)
def current_date() -> pl.Expr:
    """The date on which the statement started."""
    return times.date_of(current_timestamp())
