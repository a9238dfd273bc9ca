"""Whether two frames hold the same rows. NULL equals NULL, NaN equals NaN, and a map's entries have no order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
import polars.selectors as cs

from hive_kernel.functions.nested.java_maps import as_sent, comparable
from hive_kernel.types.casts import cast, to_string
from hive_kernel.types.model import DOUBLE, STRING, HiveType
from hive_kernel.types.printing import printed
from hive_kernel.types.staging import project

DIGITS = 12  # a sum of doubles depends on the order of its terms, beyond about these


class Typed(NamedTuple):
    rows: pl.DataFrame
    types: Sequence[HiveType]

    def lines(self, places: pl.Series) -> list[str]:
        """These rows, as the Hive CLI prints them."""
        pairs = list(zip(self.rows.columns, self.types, strict=True))
        texts = project(self.rows[places].lazy(), lambda: {name: printed(pl.col(name), kind) for name, kind in pairs})
        return ["\t".join(row) for row in texts.fill_null("NULL").collect().rows()]


def meeting_type(one: HiveType, other: HiveType) -> HiveType:
    """Exact numbers meet as text, which loses no digit."""
    if one == other:
        return one
    return DOUBLE if one.is_numeric and other.is_numeric and (one.is_floating or other.is_floating) else STRING


def as_compared(side: Typed, types: Sequence[HiveType]) -> pl.DataFrame:
    def converted(value: pl.Expr, own: HiveType, wanted: HiveType) -> pl.Expr:
        if own == wanted:
            return value if own.is_primitive else comparable(value, own)
        if wanted == DOUBLE:
            return cast(value, own, DOUBLE)
        is_padded = own.is_numeric or own.is_text  # as it prints
        return to_string(value, own) if is_padded else printed(as_sent(value, own), own)

    columns = list(zip(map(pl.col, side.rows.columns), side.types, types, strict=True))
    return project(side.rows.lazy(), lambda: {str(at): converted(*each) for at, each in enumerate(columns)}).collect()


def unmatched(first: pl.DataFrame, second: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """For each side, the rows that it has more often than the other: the `place` of one, and how many `more`."""
    both = pl.concat(
        rows.lazy().with_columns(place=pl.int_range(pl.len()), more=pl.lit(sign, pl.Int64))
        for rows, sign in ((first, 1), (second, -1))
    )
    place, more = pl.col("place"), pl.col("more")
    places = {str(sign): pl.when(more == sign).then(place).min() for sign in (1, -1)}
    groups = both.group_by(first.columns).agg(more.sum(), **{f"place {sign}": each for sign, each in places.items()})
    uneven = groups.filter(more != 0).collect()
    ours, theirs = (
        uneven.filter(more * sign > 0).select(more.abs(), place=f"place {sign}").sort("place") for sign in (1, -1)
    )
    return ours, theirs


def are_equal(first: pl.DataFrame, second: pl.DataFrame) -> bool:
    """In any order."""
    return first.height == second.height and (first.equals(second) or unmatched(first, second)[0].is_empty())


def are_close(first: pl.DataFrame, second: pl.DataFrame) -> bool:
    """In any order, and but for the last digits of doubles."""
    doubles = first.select(cs.by_dtype(pl.Float64)).columns
    if not doubles or first.height != second.height:
        return False
    others = [name for name in first.columns if name not in doubles]
    order = [*map(pl.col, others), *(pl.col(name).round_sig_figs(DIGITS // 2) for name in doubles), *doubles]
    first, second = first.sort(order), second.sort(order)
    close = (
        first[name].is_close(second[name], rel_tol=10.0 ** (1 - DIGITS), nans_equal=True).fill_null(False)
        | first[name].eq_missing(second[name])
        for name in doubles
    )
    return first.select(others).equals(second.select(others)) and all(each.all() for each in close)


def rounded(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(cs.by_dtype(pl.Float64).round_sig_figs(DIGITS))
