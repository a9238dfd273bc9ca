"""Making intervals, and adding them to dates and to each other."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from functools import partial

import polars as pl

from hive_kernel.functions.binding import Argument, ArgumentError, Bound, require
from hive_kernel.functions.registry import BY_COUNT, generic, template
from hive_kernel.types import calendar, decimals, intervals, times
from hive_kernel.types.batches import failing_where
from hive_kernel.types.casts import SECONDS, cast, nanos_in, to_string
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import DATE, INTERVAL_DAY_TIME, INTERVAL_YEAR_MONTH, TIMESTAMP, VOID, HiveType
from hive_kernel.types.quick_casts import quick_add_months
from hive_kernel.types.staging import shared

_RANGES = {"year to month": INTERVAL_YEAR_MONTH, "day to second": INTERVAL_DAY_TIME}
_FORMS = {"year to month": "'1-11'", "day to second": "'1 23:59:59.5'", "second": "1.5"}
_UNITS = (*intervals.MONTHS_IN, *intervals.NANOS_IN, *_RANGES)


def _spell_interval(_: str, arguments: Sequence[str]) -> str:
    unit = arguments[1].strip("'").replace("to second", "time").replace("to ", "")
    return f"Interval{unit.title().replace(' ', '')}LiteralProcessor({arguments[0]})"


def _read_amount(text: pl.Expr, unit: str) -> pl.Expr:
    if unit in _RANGES:
        return intervals.parse(text, _RANGES[unit])
    if unit == "second":
        nanos = shared(nanos_in(decimals.parse(text, SECONDS)))
        return pl.when(times.whole_seconds(nanos).cast(pl.Int32, strict=False).is_not_null()).then(nanos)
    count = text.cast(pl.Int32, strict=False)
    if unit in intervals.MONTHS_IN:
        return count * intervals.MONTHS_IN[unit]
    return count.cast(pl.Int128) * intervals.NANOS_IN[unit]


@generic(
    "interval",
    usage="INTERVAL amount unit",
    example=("date '2021-07-08' + interval '1-2' year to month", "2022-09-08"),
    spell=_spell_interval,
    listed=False,
)
def interval(amount: Argument, unit: Argument) -> Bound:
    """A length of time in YEAR, MONTH, YEAR TO MONTH, DAY, HOUR, MINUTE, SECOND or DAY TO SECOND.

    An amount that is no literal goes in parentheses. Before a literal, the word INTERVAL may be left out.
    """
    require(unit.is_constant and unit.value in _UNITS, "a unit of time", unit)
    is_exact = amount.type.is_numeric and not amount.type.is_floating
    require(is_exact or amount.type.is_text, "an integer, a decimal or a string", amount)
    name: str = unit.value
    result = INTERVAL_YEAR_MONTH if name.split()[0] in intervals.MONTHS_IN else INTERVAL_DAY_TIME

    def build(value: pl.Expr, _: pl.Expr) -> pl.Expr:
        text = shared(to_string(value, amount.type))
        read = shared(_read_amount(text, name))
        wanted = f"INTERVAL … {name.upper()} needs an amount such as {_FORMS.get(name, '1')}"
        return failing_where(read, pl.when(read.is_null()).then(text), polars_type(result), wanted + ", not '{}'.")

    def quick(value: object, _: str) -> int | None:
        length = (intervals.MONTHS_IN | intervals.NANOS_IN).get(name)
        return int(str(value)) * length if length and re.fullmatch(r"[0-9]{1,8}", str(value)) else None

    return Bound(result, build, quick=None if amount.type.name == "decimal" else quick)


def _conversion(target: HiveType, written: str, example: tuple[str, str]) -> None:
    def bind(text: Argument) -> Bound:
        require(text.type.is_text or text.type in (target, VOID), "a string", text)
        return Bound(target, lambda value: cast(value, text.type, target), uses_arguments_once=True)

    bind.__doc__ = f"The text as an interval of {written.lower()}, or NULL if it is none."
    spell = template(f"CAST( {{}} AS INTERVAL {written})")
    generic(target.name, example=example, spell=spell, errors=BY_COUNT, listed=False)(bind)


_conversion(INTERVAL_YEAR_MONTH, "YEAR TO MONTH", ("interval_year_month('1-2')", "1-2"))
_conversion(INTERVAL_DAY_TIME, "DAY TO SECOND", ("interval_day_time('1 2:3:4')", "1 02:03:04.000000000"))


def is_about_time(*operands: Argument) -> bool:
    return any(operand.type.is_temporal or operand.type.is_interval for operand in operands)


def add(a: Argument, b: Argument) -> Bound:
    if a.type.is_interval and a.type == b.type:
        return Bound(a.type, operator.add, uses_arguments_once=True)
    if a.type.is_interval and b.type.is_temporal:
        moved = _moved(b, a, 1)
        return Bound(moved.type, lambda length, time: moved.build(time, length), moved.takes[::-1])
    return _moved(a, b, 1)


def subtract(a: Argument, b: Argument) -> Bound:
    if a.type.is_interval and a.type == b.type:
        return Bound(a.type, operator.sub, uses_arguments_once=True)
    if a.type.is_temporal and b.type.is_temporal:
        return Bound(INTERVAL_DAY_TIME, lambda x, y: _since_1970(x) - _since_1970(y), [TIMESTAMP] * 2)
    return _moved(a, b, -1)


def _since_1970(timestamp: pl.Expr) -> pl.Expr:
    """As every Hive release counts it in a difference: a second late, if it is before 1970 and has a fraction."""
    instant = shared(times.to_instant(timestamp))
    return times.from_seconds(times.java_seconds(instant)) + times.nanos_of_second(instant)


def _moved(time: Argument, length: Argument, direction: int) -> Bound:
    if not time.type.is_temporal:
        require(not time.type.is_interval, str(time.type), length)
        raise ArgumentError("a date or a timestamp", time)
    require(length.type.is_interval, "an interval such as INTERVAL 1 DAY", length)

    def by_nanos(timestamp: pl.Expr, nanos: pl.Expr) -> pl.Expr:
        return times.to_wall_clock(times.to_instant(timestamp) + nanos * direction)

    def by_months(value: pl.Expr, months: pl.Expr) -> pl.Expr:
        months = months * direction
        if time.type == DATE:
            return calendar.add_months(value, months)
        utc = shared(times.to_utc(value, times.clock().zone))  # Hive turns the calendar's pages in UTC
        return times.from_utc(times.on_date(utc, calendar.add_months(times.date_of(utc), months)), times.clock().zone)

    if length.type == INTERVAL_DAY_TIME:
        return Bound(TIMESTAMP, by_nanos, (TIMESTAMP, length.type))
    quick = partial(quick_add_months, direction=direction) if time.type == DATE else None
    return Bound(time.type, by_months, (time.type, length.type), quick=quick)
