"""Time zones as java.util.TimeZone knows them."""

from __future__ import annotations

import re
import zoneinfo
from collections.abc import Callable
from datetime import date, datetime
from functools import cache, partial

import polars as pl

from hive_kernel.types.batches import computed, kept_where, with_shortcut
from hive_kernel.types.staging import shared

Zone = str | int  # a name in the time zone database, or a fixed number of seconds east of Greenwich

_CUSTOM = re.compile(r"GMT([+-])([0-9]{1,2}?):?([0-9]{2})?")
_SHORT_IDS = dict(
    pair.split("=")
    for pair in """ACT=Australia/Darwin AET=Australia/Sydney AGT=America/Argentina/Buenos_Aires ART=Africa/Cairo
    AST=America/Anchorage BET=America/Sao_Paulo BST=Asia/Dhaka CAT=Africa/Harare CNT=America/St_Johns
    CST=America/Chicago CTT=Asia/Shanghai EAT=Africa/Addis_Ababa ECT=Europe/Paris EST=GMT-5 HST=GMT-10
    IET=America/Indiana/Indianapolis IST=Asia/Kolkata JST=Asia/Tokyo MIT=Pacific/Apia MST=GMT-7 NET=Asia/Yerevan
    NST=Pacific/Auckland PLT=Asia/Karachi PNT=America/Phoenix PRT=America/Puerto_Rico PST=America/Los_Angeles
    SST=Pacific/Guadalcanal VST=Asia/Ho_Chi_Minh""".split()
)
_NOT_IN_JAVA = {"Factory", "localtime", "posixrules", "ROC"}
_FIRST_YEAR, _LAST_YEAR = 1900, 2090  # Java has no rules before the one, and Polars none long after the other
# For each weekday, a year of settled rules in which 1 March falls on it.
_MARCH_FIRSTS = {day % 7: day for year in range(2070, 2090) for day in [(date(year, 3, 1) - date(1970, 1, 1)).days]}


@cache
def _known() -> set[str]:
    return zoneinfo.available_timezones() - _NOT_IN_JAVA


def find(java_id: str) -> Zone | None:
    """Case matters. Java takes an id that it does not know for GMT."""
    name = _SHORT_IDS.get(java_id, java_id)
    if custom := _CUSTOM.fullmatch(name):
        hours, minutes = int(custom[2]), int(custom[3] or 0)
        is_valid = hours < 24 and minutes < 60 and not name.endswith(":")
        return (hours * 3600 + minutes * 60) * (-1 if custom[1] == "-" else 1) if is_valid else None
    return name if name in _known() else None


def seasons(zone: str) -> list[datetime]:
    """A moment of standard time under the present rules, and then one from the other half of the year."""
    moments = [datetime(_LAST_YEAR, month, 1, tzinfo=zoneinfo.ZoneInfo(zone)) for month in (1, 7)]
    return sorted(moments, key=seconds_east)


def seconds_east(moment: datetime) -> int:
    offset = moment.utcoffset()
    return int(offset.total_seconds()) if offset else 0


def offset_at_utc(utc: pl.Expr, zone: str) -> pl.Expr:
    """In seconds, at a naive datetime in UTC."""
    return _day_by_day(lambda moment: _offset(moment, in_zone(moment, zone), zone), utc)


def offset_at_local(local: pl.Expr, zone: str) -> pl.Expr:
    """As in Java, a time that occurs twice is the later one, and a skipped time keeps the offset from before."""
    return _day_by_day(partial(_offset_at_local, zone=zone), local)


def _day_by_day(offset_at: Callable[[pl.Expr], pl.Expr], moment: pl.Expr) -> pl.Expr:
    """A day that ends with the offset with which it began has that offset throughout."""

    def of_steady_days(moments: pl.Series) -> pl.Series:
        days = moments.dt.date().to_physical()
        first, last = days.to_frame().select(first=pl.first().min(), last=pl.first().max()).row(0)
        if first is None or 100 + 4 * (last - first) > len(days):
            return pl.Series(dtype=pl.Int64).clear(len(days))
        midnights = pl.int_range(first, last + 2, dtype=pl.Int32, eager=True).cast(pl.Date).cast(moments.dtype)
        offsets = computed(midnights, offset_at)
        return kept_where(offsets, offsets == offsets.shift(-1)).gather(days - first)

    return with_shortcut(of_steady_days, offset_at, pl.Int64(), moment)


def _offset_at_local(local: pl.Expr, zone: str) -> pl.Expr:
    near = shared(_with_rules(local))
    moments = (near, near - pl.duration(days=1))
    zoned = pl.coalesce(each.dt.replace_time_zone(zone, ambiguous="latest", non_existent="null") for each in moments)
    return _offset(local, zoned, zone)


def in_zone(utc: pl.Expr, zone: str) -> pl.Expr:
    """A moment with the offset and abbreviation that the zone has at a naive datetime in UTC."""
    return _with_rules(utc).dt.replace_time_zone("UTC").dt.convert_time_zone(zone)


def _offset(naive: pl.Expr, zoned: pl.Expr, zone: str) -> pl.Expr:
    zoned = shared(zoned)
    by_rule = (zoned.dt.base_utc_offset() + zoned.dt.dst_offset()).dt.total_seconds()
    return pl.when(naive.dt.year() < _FIRST_YEAR).then(seconds_east(seasons(zone)[0])).otherwise(by_rule)


def _with_rules(naive: pl.Expr) -> pl.Expr:
    """A far future time becomes the same day and weekday in a year for which Polars has rules."""
    year = shared(naive.dt.year())
    march_first = shared(pl.date(year, 3, 1).cast(pl.Int64))
    days_back = march_first - (march_first % 7).replace_strict(_MARCH_FIRSTS, default=None)
    return pl.when(year > _LAST_YEAR).then(naive - pl.duration(days=days_back)).otherwise(naive)
