"""Counting in days and months. A string that cannot be read as a date gives NULL."""

from __future__ import annotations

import polars as pl

from hive_kernel.functions.binding import Argument, Bound
from hive_kernel.functions.dates.date_arguments import A_DATE, A_TIMESTAMP, refuse_bare_nulls
from hive_kernel.functions.dates.date_patterns import DAYS
from hive_kernel.functions.parameters import TEXT, Parameter, bind_parameters
from hive_kernel.functions.registry import BY_CAUSE, BY_COUNT, BY_NESTING, generic, scalar
from hive_kernel.types import calendar, floats, times
from hive_kernel.types.holding import literal
from hive_kernel.types.model import BOOLEAN, DATE, DOUBLE, INT, STRING, TIMESTAMP
from hive_kernel.types.staging import shared

_DAYS_SINCE_SUNDAY = {name[:length].upper(): at for at, name in enumerate(DAYS) for length in (2, 3, None)}
_SECONDS_PER_MONTH = 31.0 * times.SECONDS_PER_DAY


@scalar("to_date", takes=[A_DATE], returns=DATE, example=("to_date('2021-07-08 09:10')", "2021-07-08"), errors=BY_COUNT)
def to_date(time: pl.Expr) -> pl.Expr:
    """The date, without the time of day."""
    return time


def _days_away(date: Argument, days: Argument, direction: int) -> Bound:
    def build(start: pl.Expr, count: pl.Expr) -> pl.Expr:
        return calendar.add_days(start, count.cast(pl.Int64) * direction)

    refuse_bare_nulls(date, days)
    return bind_parameters(build, [A_DATE, INT], DATE, date, days)


@generic("date_add", example=("date_add('2021-07-08', 30)", "2021-08-07"), errors=BY_NESTING)
def date_add(date: Argument, days: Argument) -> Bound:
    """The date so many days later."""
    return _days_away(date, days, 1)


@generic("date_sub", example=("date_sub('2021-07-08', 8)", "2021-06-30"), errors=BY_NESTING)
def date_sub(date: Argument, days: Argument) -> Bound:
    """The date so many days earlier."""
    return _days_away(date, days, -1)


@generic("datediff", example=("datediff('2021-07-08', '2021-07-01')", "7"), errors=BY_NESTING)
def datediff(end: Argument, start: Argument) -> Bound:
    """The days from start to end. Times of day are ignored."""
    refuse_bare_nulls(end, start)
    return bind_parameters(lambda a, b: calendar.day_number(a) - calendar.day_number(b), [A_DATE], INT, end, start)


@scalar(
    "add_months",
    takes=[A_DATE, INT],
    returns=STRING,
    example=("add_months('2021-02-28', 1)", "2021-03-31"),
    errors=BY_CAUSE,
)
def add_months(date: pl.Expr, months: pl.Expr) -> pl.Expr:
    """The date so many months later. The last day of a month leads to the last day of a month."""
    moved = shared(calendar.add_months(date, months))
    return times.date_text(pl.when(calendar.is_month_end(date)).then(moved.dt.month_end()).otherwise(moved))


@scalar("last_day", takes=[A_DATE], returns=STRING, example=("last_day('2020-02-03')", "2020-02-29"), errors=BY_CAUSE)
def last_day(date: pl.Expr) -> pl.Expr:
    """The last day of the date's month."""
    return times.date_text(date.dt.month_end())


@scalar(
    "next_day",
    takes=[A_DATE, TEXT],
    returns=STRING,
    example=("next_day('2021-07-08', 'MO')", "2021-07-12"),
    errors=BY_CAUSE,
)
def next_day(date: pl.Expr, weekday: pl.Expr) -> pl.Expr:
    """The first later date that falls on the weekday, which is named in English: MO, MON or MONDAY."""
    wanted = weekday.str.to_uppercase().replace_strict(_DAYS_SINCE_SUNDAY, default=None, return_dtype=pl.Int64)
    return times.date_text(calendar.add_days(date, (wanted - calendar.days_since_sunday(date) - 1) % 7 + 1))


@generic("months_between", example=("months_between('2021-07-08', '2021-05-01')", "2.22580645"))
def months_between(end: Argument, start: Argument, rounded: Argument | None = None) -> Bound:
    """The months from start to end, with 31 days to the month, to eight places unless rounded is false.

    It is a whole number if both fall on the same day of a month, or both on a month's last day.
    """
    refuse_bare_nulls(end, start)
    is_rounded = not (rounded and rounded.is_constant) or bool(rounded.value)  # Hive looks only at a constant

    def build(later: pl.Expr, earlier: pl.Expr, *_: pl.Expr) -> pl.Expr:
        a, b = (shared(times.to_datetime(timestamp)) for timestamp in (later, earlier))
        months = shared(_month_number(a) - _month_number(b))
        seconds = (_second_of_month(a) - _second_of_month(b)).cast(pl.Float64)
        exact = months + floats.divide(seconds, pl.lit(_SECONDS_PER_MONTH))
        is_whole = (a.dt.day() == b.dt.day()) | (calendar.is_month_end(a) & calendar.is_month_end(b))
        return pl.when(is_whole).then(months).otherwise(floats.round_to(exact, 8) if is_rounded else exact)

    switch = Parameter("true or false", lambda given: given == BOOLEAN or not (rounded and rounded.is_constant), None)
    return bind_parameters(build, [A_TIMESTAMP, A_TIMESTAMP, switch], DOUBLE, *filter(None, (end, start, rounded)))


def _month_number(moment: pl.Expr) -> pl.Expr:
    return (calendar.year_of_era(moment) * 12 + moment.dt.month()).cast(pl.Float64)


def _second_of_month(moment: pl.Expr) -> pl.Expr:
    return moment.dt.day().cast(pl.Int64) * times.SECONDS_PER_DAY + moment.dt.epoch("s") % times.SECONDS_PER_DAY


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
