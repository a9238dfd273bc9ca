"""Writing and reading times with a pattern."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import polars as pl

from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.functions.dates import date_patterns
from hive_kernel.functions.dates.date_arguments import A_DATE, A_TIMESTAMP, DATE_AND_TIME, is_dated, refuse_bare_nulls
from hive_kernel.functions.dates.date_formatting import format_timestamp
from hive_kernel.functions.dates.date_parsing import parse_instant
from hive_kernel.functions.parameters import TEXT, Parameter, bind_parameters, fixed
from hive_kernel.functions.registry import BY_COUNT, BY_SIGNATURE, generic, named
from hive_kernel.types import times
from hive_kernel.types.casts import cast
from hive_kernel.types.holding import literal
from hive_kernel.types.model import BIGINT, STRING, TIMESTAMP, HiveType


def _with_pattern(
    build: Callable[..., pl.Expr],
    takes: Sequence[HiveType | Parameter],
    returns: HiveType,
    value: Argument,
    pattern: Argument | None,
) -> Bound:
    bound = bind_parameters(build, takes, returns, *filter(None, (value, pattern)))
    is_known = pattern and pattern.is_constant and pattern.type.is_text and pattern.value
    return replace(bound, warning=date_patterns.likely_mistake(pattern.value)) if pattern and is_known else bound


@generic("date_format", example=("date_format('2021-07-08', 'EEE, d MMM yyyy')", "Thu, 8 Jul 2021"))
def date_format(time: Argument, pattern: Argument) -> Bound:
    """The time as text, by a constant pattern of Java's SimpleDateFormat. NULL if the pattern is not valid."""
    refuse_bare_nulls(time, pattern)
    require(pattern.is_constant, "a constant pattern", pattern)

    def build(timestamp: pl.Expr, written_as: str) -> pl.Expr:
        return literal(None, STRING) if date_patterns.fault(written_as) else format_timestamp(timestamp, written_as)

    bound = _with_pattern(build, [A_TIMESTAMP, fixed(TEXT)], STRING, time, pattern)
    fault = date_patterns.fault(pattern.value or "")
    return replace(bound, warning=f"date_format gives NULL here. {fault}") if fault else bound


@generic("from_unixtime", example=("from_unixtime(1625735411, 'yyyy/MM/dd')", "2021/07/08"), errors=BY_SIGNATURE)
def from_unixtime(seconds: Argument, pattern: Argument | None = None) -> Bound:
    """Seconds since 1970 as text, in the session's time zone. The default pattern is yyyy-MM-dd HH:mm:ss."""

    def build(count: pl.Expr, written_as: str = DATE_AND_TIME) -> pl.Expr:
        instant = times.from_millis(count * 1000)  # which may wrap around
        return format_timestamp(times.to_wall_clock(instant), written_as, instant)

    return _with_pattern(build, [BIGINT, fixed(STRING)], STRING, seconds, pattern)


@generic(
    "to_unix_timestamp",
    example=("to_unix_timestamp('2021-07-08', 'yyyy-MM-dd')", "1625702400"),
    spell=named("to_unix_timestamp", ","),
    errors=BY_COUNT,
)
def to_unix_timestamp(time: Argument, pattern: Argument | None = None) -> Bound:
    """The seconds since 1970 at a time. A string's default pattern is yyyy-MM-dd HH:mm:ss."""
    require(is_dated(time.type), A_DATE.description, time)
    if time.type.is_temporal:  # the pattern is not looked at
        return Bound(BIGINT, lambda value, *_: times.java_seconds(times.to_instant(cast(value, time.type, TIMESTAMP))))
    refuse_bare_nulls(*filter(None, [pattern]))

    def build(text: pl.Expr, written_as: str = DATE_AND_TIME) -> pl.Expr:
        return times.java_seconds(parse_instant(text, written_as))

    return _with_pattern(build, [TEXT, fixed(TEXT)], BIGINT, time, pattern)


@generic(
    "unix_timestamp",
    example=("unix_timestamp('2021-07-08 09:10:11')", "1625735411"),
    spell=named("to_unix_timestamp", ","),
    errors=BY_SIGNATURE,
)
def unix_timestamp(time: Argument | None = None, pattern: Argument | None = None) -> Bound:
    """The seconds since 1970 at a time, by default now. A string's default pattern is yyyy-MM-dd HH:mm:ss."""
    if time is None:
        return Bound(BIGINT, lambda: literal(times.clock().now // times.NANOS_PER_SECOND, BIGINT))
    return to_unix_timestamp(time, pattern)
