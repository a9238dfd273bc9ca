"""Java's calendar, which is the Julian one until 4 October 1582 and the Gregorian one from the next day, the 15th.

A date is held as the Polars date that prints the same. Whatever counts days or asks for a weekday goes through
`day_number`, the true count of days since 1970.
"""

from __future__ import annotations

import polars as pl

from hive_kernel.types.staging import shared

LAST_YEAR = 200_000  # Polars' calendar ends soon after
LAST_DAY = LAST_YEAR * 365
REFORM = -141_427  # 15 October 1582
_DROPPED_DAYS = 10
_SINCE_YEAR_ZERO = 719_468  # days from 1 March of the year 0 to 1970
DAYS_IN_400_YEARS, _DAYS_IN_JULIAN_CENTURY = 146_097, 36_525


def is_dropped_day(iso: str) -> bool:
    """Python has the ten days that the reform skipped."""
    return "1582-10-05" <= iso < "1582-10-15"


def _drift(century: pl.Expr) -> pl.Expr:
    """The Gregorian calendar leaves out three leap days in four centuries."""
    return century - century // 4 - 2


def julian_lag(held_days: pl.Expr) -> pl.Expr:
    """The days to add to a held date, to get its day number."""
    days = shared(held_days.cast(pl.Int64, strict=False))
    century = ((days + _SINCE_YEAR_ZERO) * 4 + 3) // DAYS_IN_400_YEARS
    return pl.when(days < REFORM).then(_drift(century)).otherwise(0)


def julian_lag_at(number: pl.Expr) -> pl.Expr:
    """The days to take from a day number, to get the held date."""
    days = shared(number.cast(pl.Int64, strict=False))
    return pl.when(days < REFORM).then(_drift((days + _SINCE_YEAR_ZERO + 2) // _DAYS_IN_JULIAN_CENTURY)).otherwise(0)


def day_number(date: pl.Expr) -> pl.Expr:
    days = shared(date.cast(pl.Int64))
    return days + julian_lag(days)


def from_day_number(number: pl.Expr) -> pl.Expr:
    number = shared(number)
    return from_held_days(number - julian_lag_at(number))


def from_held_days(days: pl.Expr) -> pl.Expr:
    days = shared(days)
    return pl.when(days.abs() < LAST_DAY).then(days).cast(pl.Int32).cast(pl.Date)


def from_parts(year: pl.Expr, month: pl.Expr | int, day: pl.Expr | int) -> pl.Expr:
    """Lenient, as Java's calendar is: February 30 is a day in March."""
    months = shared(year.cast(pl.Int64) * 12 + month - 1)
    first = pl.date(pl.when(months.abs() < LAST_YEAR * 12).then(months // 12), months % 12 + 1, 1)
    days = shared(first.cast(pl.Int64) + day - 1)
    was_dropped = days.is_between(REFORM - _DROPPED_DAYS, REFORM - 1)
    return from_held_days(days + was_dropped.cast(pl.Int64) * _DROPPED_DAYS)


def add_days(date: pl.Expr, days: pl.Expr | int) -> pl.Expr:
    return from_day_number(day_number(date) + days)


def add_months(date: pl.Expr, months: pl.Expr) -> pl.Expr:
    """A day that the month lacks becomes its last."""
    date = shared(date)
    first = shared(from_parts(date.dt.year(), months.cast(pl.Int64) + date.dt.month(), 1))
    return from_parts(first.dt.year(), first.dt.month(), pl.min_horizontal(date.dt.day(), first.dt.days_in_month()))


def is_month_end(date: pl.Expr) -> pl.Expr:
    return date.dt.day() == date.dt.days_in_month()


def first_of(date: pl.Expr, months: int) -> pl.Expr:
    """The first day of the month (1), the quarter (3) or the year (12)."""
    date = shared(date)
    return from_parts(date.dt.year(), (date.dt.month() - 1) // months * months + 1, 1)


def year_of_era(date: pl.Expr) -> pl.Expr:
    """There is no year 0: the one before AD 1 is 1 BC."""
    year = shared(date.dt.year())
    return pl.when(year > 0).then(year).otherwise(1 - year)


def days_since_sunday(date: pl.Expr) -> pl.Expr:
    return (day_number(date) + 4) % 7


def days_since_monday(date: pl.Expr) -> pl.Expr:
    return (day_number(date) + 3) % 7


def day_of_year(date: pl.Expr) -> pl.Expr:
    date = shared(date)
    return day_number(date) - day_number(first_of(date, 12)) + 1


def week_holding(date: pl.Expr) -> pl.Expr:
    """The number of a week, given the day of it that decides to which year it belongs."""
    return (day_of_year(date) + 6) // 7
