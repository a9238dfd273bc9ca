"""The parts of a date, a time or an interval, and rounding a time down to one of them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import polars as pl

from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.functions.dates import date_parsing
from hive_kernel.functions.dates.date_arguments import A_DATE, DATE_AND_TIME, as_date
from hive_kernel.functions.registry import BY_CAUSE, BY_SIGNATURE, generic, scalar
from hive_kernel.types import calendar, intervals, times
from hive_kernel.types.batches import where_present
from hive_kernel.types.casts import to_string
from hive_kernel.types.conversion import converts_implicitly
from hive_kernel.types.model import INT, INTERVAL_DAY_TIME, INTERVAL_YEAR_MONTH, STRING, TIMESTAMP, HiveType
from hive_kernel.types.staging import shared

_Extract = Callable[[pl.Expr], pl.Expr]
_EXAMPLE = "'2021-07-08 09:10:11'"
_INTERVAL_WITH = dict.fromkeys(intervals.MONTHS_IN, INTERVAL_YEAR_MONTH) | dict.fromkeys(
    intervals.NANOS_IN, INTERVAL_DAY_TIME
)


def _as_time(value: pl.Expr, given: HiveType) -> pl.Expr:
    if given != TIMESTAMP:
        text = shared(to_string(value, given))
        dated = shared(date_parsing.parse_timestamp(text, DATE_AND_TIME))
        bare_time = partial(date_parsing.parse_timestamp, pattern="HH:mm:ss")
        value = pl.coalesce(dated, where_present(bare_time, pl.Int128(), pl.when(dated.is_null()).then(text)))
    return times.to_datetime(value)


def _part(
    names: list[str], read: Callable[[pl.Expr, HiveType], pl.Expr], extract: _Extract, meaning: str, result: str
) -> None:
    def bind(date: Argument) -> Bound:
        if date.type == _INTERVAL_WITH.get(names[0]):
            return Bound(INT, lambda interval: intervals.part(interval, names[0]))
        require(converts_implicitly(date.type, STRING), A_DATE.description, date)
        return Bound(INT, lambda value: extract(read(value, date.type)).cast(pl.Int32))

    bind.__doc__ = meaning + " It takes an interval too." * (names[0] in _INTERVAL_WITH)
    generic(*names, example=(f"{names[0]}({_EXAMPLE})", result), errors=BY_SIGNATURE)(bind)


def _iso_week(date: pl.Expr) -> pl.Expr:
    return calendar.week_holding(calendar.add_days(date, 3 - calendar.days_since_monday(date)))


_part(["year"], as_date, calendar.year_of_era, "The year.", "2021")
_part(["month"], as_date, lambda date: date.dt.month(), "The month, from 1 to 12.", "7")
_part(["day", "dayofmonth"], as_date, lambda date: date.dt.day(), "The day of the month.", "8")
_part(["dayofweek"], as_date, lambda date: calendar.days_since_sunday(date) + 1, "1 for Sunday, up to 7.", "5")
_part(["weekofyear"], as_date, _iso_week, "The ISO week, which starts on Monday.", "27")
_part(["hour"], _as_time, lambda time: time.dt.hour(), "The hour, from 0 to 23.", "9")
_part(["minute"], _as_time, lambda time: time.dt.minute(), "The minute.", "10")
_part(["second"], _as_time, lambda time: time.dt.second(), "The second, without its fraction.", "11")


@scalar("quarter", takes=[A_DATE], returns=INT, example=(f"quarter({_EXAMPLE})", "3"), errors=BY_CAUSE)
def quarter(date: pl.Expr) -> pl.Expr:
    """The quarter of the year, from 1 to 4."""
    return date.dt.quarter()


def _floor(unit: str, start: _Extract, result: str) -> None:
    def build(timestamp: pl.Expr) -> pl.Expr:
        return start(timestamp)

    build.__doc__ = f"The start of the {unit}, also written FLOOR(timestamp TO {unit.upper()})."
    example = (f"floor_{unit}(timestamp '2021-08-12 09:10:11.5')", result)
    scalar(f"floor_{unit}", takes=[TIMESTAMP], returns=TIMESTAMP, example=example)(build)


def _start_of_months(months: int) -> _Extract:
    return lambda timestamp: times.midnight(calendar.first_of(times.date_of(timestamp), months))


def _start_of(unit: str) -> _Extract:
    return lambda timestamp: timestamp - timestamp % intervals.NANOS_IN[unit]


def _start_of_week(timestamp: pl.Expr) -> pl.Expr:
    date = as_date(timestamp, TIMESTAMP)
    return times.midnight(calendar.add_days(date, -calendar.days_since_monday(date)))


_floor("year", _start_of_months(12), "2021-01-01 00:00:00")
_floor("quarter", _start_of_months(3), "2021-07-01 00:00:00")
_floor("month", _start_of_months(1), "2021-08-01 00:00:00")
_floor("week", _start_of_week, "2021-08-09 00:00:00")
_floor("day", _start_of("day"), "2021-08-12 00:00:00")
_floor("hour", _start_of("hour"), "2021-08-12 09:00:00")
_floor("minute", _start_of("minute"), "2021-08-12 09:10:00")
_floor("second", _start_of("second"), "2021-08-12 09:10:11")
