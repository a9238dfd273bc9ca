"""Polars' own parsers, for the texts on which they agree with Hive. Nearly every field of a file is one of those."""

from __future__ import annotations

from collections.abc import Callable

import polars as pl

from hive_kernel.types.batches import computed, kept_where, per_batch
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import BOOLEAN, DATE, TIMESTAMP, DecimalType, HiveType

_MONTH_AND_DAY = "-[0-9]{2}-[0-9]{2}"
_GREGORIAN_DATE = f"^(?:1[6-9]|[2-9][0-9])[0-9]{{2}}{_MONTH_AND_DAY}$"
_NEAR_TIMESTAMP = rf"^(?:1[7-9]|2[01])[0-9]{{2}}{_MONTH_AND_DAY} [0-9]{{2}}:[0-9]{{2}}:[0-5][0-9](?:\.[0-9]{{1,9}})?$"


def parsed(text: pl.Expr, hive_type: HiveType, exactly: Callable[[pl.Expr], pl.Expr]) -> pl.Expr:
    """What `exactly` gives, which is asked only about the unusual texts. For a number, a boolean or a time."""

    def parse(texts: pl.Series) -> pl.Series:
        values = _usual(texts, hive_type)
        if values.null_count() == texts.null_count():
            return values
        odd = (values.is_null() & (texts != "")).arg_true()
        return values.scatter(odd, computed(texts.gather(odd), exactly)) if len(odd) else values

    return per_batch(parse, polars_type(hive_type), text)


def _usual(texts: pl.Series, hive_type: HiveType) -> pl.Series:
    """NULL for the others."""
    if hive_type == BOOLEAN:
        return kept_where(is_true := texts == "true", is_true | (texts == "false"))
    if hive_type == DATE:
        return _matching(texts, _GREGORIAN_DATE).str.to_date("%Y-%m-%d", strict=False, cache=False)
    if hive_type == TIMESTAMP:
        texts = _matching(texts, _NEAR_TIMESTAMP)
        form = "%Y-%m-%d %H:%M:%S" + "%.f" * (texts.str.len_bytes() > len("yyyy-MM-dd HH:mm:ss")).any()
        return texts.str.to_datetime(form, time_unit="ns", strict=False, cache=False).to_physical().cast(pl.Int128)
    if isinstance(hive_type, DecimalType):
        texts = _matching(texts, rf"^-?[0-9]+(?:\.[0-9]{{0,{hive_type.scale}}})?$")
    numbers = texts.cast(polars_type(hive_type), strict=False)
    return kept_where(numbers, numbers.is_finite()) if hive_type.is_floating else numbers


def _matching(texts: pl.Series, regex: str) -> pl.Series:
    return kept_where(texts, texts.str.contains(regex))
