"""Moving a timestamp between UTC and another time zone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from hive_kernel.functions.binding import Argument, Bound
from hive_kernel.functions.parameters import ANY_AS_STRING, Parameter, bind_parameters, fixed
from hive_kernel.functions.registry import BY_COUNT, generic, template
from hive_kernel.types import times, zones
from hive_kernel.types.casts import can_cast, cast
from hive_kernel.types.model import TIMESTAMP, HiveType


def _as_timestamp(value: pl.Expr, given: HiveType) -> pl.Expr:
    """An integer counts milliseconds, whatever the session says of casts."""
    return times.to_wall_clock(times.from_millis(value)) if given.is_integer else cast(value, given, TIMESTAMP)


_ANY_AS_TIMESTAMP = Parameter("a timestamp", lambda given: can_cast(given, TIMESTAMP), None, _as_timestamp)


def _surprise(java_id: str) -> str | None:
    if zones.find(java_id) is None:
        return f"Hive takes the unknown time zone '{java_id}' for UTC. It knows such ids as GMT+8 and Asia/Shanghai."
    return "The time zone CST is Chicago's. China's is Asia/Shanghai." if java_id == "CST" else None


def _shifted(shift: Callable[[pl.Expr, zones.Zone], pl.Expr], time: Argument, zone: Argument) -> Bound:
    def build(timestamp: pl.Expr, java_id: str) -> pl.Expr:
        return times.from_count(shift(times.to_count(timestamp), zones.find(java_id) or "UTC"))

    bound = bind_parameters(build, [_ANY_AS_TIMESTAMP, fixed(ANY_AS_STRING)], TIMESTAMP, time, zone)
    is_known = zone.is_constant and zone.value is not None
    return replace(bound, warning=_surprise(str(zone.value))) if is_known else bound


@generic(
    "from_utc_timestamp",
    example=("from_utc_timestamp('2021-07-08 09:10:11', 'Asia/Shanghai')", "2021-07-08 17:10:11"),
    spell=template("Converting field {} from UTC to timezone: {}"),
    errors=BY_COUNT,
)
def from_utc_timestamp(time: Argument, zone: Argument) -> Bound:
    """What clocks in the zone show when it is this time in UTC. An unknown zone counts as UTC."""
    return _shifted(times.from_utc, time, zone)


@generic(
    "to_utc_timestamp",
    example=("to_utc_timestamp('2021-07-08 09:10:11', 'GMT+8')", "2021-07-08 01:10:11"),
    spell=template("Convert {} from timezone {} to UTC"),
    errors=BY_COUNT,
)
def to_utc_timestamp(time: Argument, zone: Argument) -> Bound:
    """The time in UTC when clocks in the zone show this. An unknown zone counts as UTC."""
    return _shifted(times.to_utc, time, zone)
