"""The ways in which functions take a date or a time. A string that cannot be read as one gives NULL."""

from __future__ import annotations

import polars as pl

from hive_kernel.functions.binding import Argument, require
from hive_kernel.functions.dates import date_parsing
from hive_kernel.functions.parameters import Parameter
from hive_kernel.types import times
from hive_kernel.types.batches import where_present
from hive_kernel.types.casts import cast, to_string
from hive_kernel.types.model import DATE, TIMESTAMP, VOID, HiveType
from hive_kernel.types.staging import shared

DATE_AND_TIME = "yyyy-MM-dd HH:mm:ss"
_DESCRIPTION = "a date, a timestamp or a string"


def is_dated(given: HiveType) -> bool:
    return given.is_text or given.is_temporal


def as_date(value: pl.Expr, given: HiveType) -> pl.Expr:
    """Of a string, only the start counts."""
    if given.is_temporal:
        return shared(cast(value, given, DATE))
    return shared(times.date_of(date_parsing.parse_timestamp(to_string(value, given), "yyyy-MM-dd")))


def _as_timestamp(value: pl.Expr, given: HiveType) -> pl.Expr:
    """A string that a cast would not take still counts for the date at its start."""
    exact = shared(cast(value, given, TIMESTAMP))
    if not given.is_text:
        return exact
    others = pl.when(exact.is_null()).then(value)
    return shared(
        pl.coalesce(exact, where_present(lambda text: times.midnight(as_date(text, given)), pl.Int128(), others))
    )


A_DATE = Parameter(_DESCRIPTION, is_dated, None, as_date)
A_TIMESTAMP = Parameter(_DESCRIPTION, is_dated, None, _as_timestamp)


def refuse_bare_nulls(*arguments: Argument) -> None:
    """Some of Hive's functions take a NULL only if it has a type."""
    for argument in arguments:
        require(argument.type != VOID, "a value with a type", argument)
