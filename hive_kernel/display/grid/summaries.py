"""What a column holds: its counts, its extremes, and a histogram or its commonest values."""

from __future__ import annotations

import polars as pl

from hive_kernel.display.grid import measures
from hive_kernel.display.grid.bins import binned
from hive_kernel.display.grid.columns import Column, cut_texts, labels
from hive_kernel.display.part import Json

_MOST_BINS, _MOST_COMMON, _LONGEST = 24, 3, 100


def summary(column: Column) -> Json:
    """Each bar comes with the filter that finds its rows."""
    present = column.holding(column.values.drop_nulls())
    tally = present.values.to_frame("value").group_by("value", maintain_order=True).len()
    figures = {"count": f"{len(present.values):,}", "NULLs": f"{column.values.null_count():,}"}
    figures["distinct"] = f"{tally.height:,}"
    placed = present.holding(present.values.filter(present.has_place()))
    if not_finite := len(present.values) - len(placed.values):
        figures["not finite"] = f"{not_finite:,}"
    if tally.height and (column.is_measurable or column.type.is_text or column.type.is_interval):
        value = pl.col("value")
        ends = tally.select(value.min().append(value.nan_max() if column.type.is_floating else value.max()))
        figures["min"], figures["max"] = labels(column.holding(ends.to_series()))
    if tally.height and column.type.is_numeric:
        whole = present.values.to_frame("y").select(**measures.parts(column, "mean"))
        [figures["mean"]] = measures.exact_texts(column, "mean", whole)
    if column.is_measurable and tally.height > _MOST_COMMON:  # so one at least is finite
        return {"figures": [*figures.items()], "histogram": _histogram(placed)}
    return {"figures": [*figures.items()], "commonest": _commonest(column, tally)}


def _histogram(column: Column) -> list[Json | None]:
    rows = pl.DataFrame({"bin": binned(column, _MOST_BINS).numbers, "value": column.values})
    groups = rows.group_by("bin").agg(pl.len(), least=pl.min("value"), most=pl.max("value"))
    ranges = zip(labels(column.holding(groups["least"])), labels(column.holding(groups["most"])), strict=True)
    bars = {
        number: {"filter": least if least == most else f"{least}..{most}", "rows": count}
        for number, count, (least, most) in zip(groups["bin"], groups["len"], ranges, strict=True)
    }
    return [bars.get(number) for number in range(max(bars) + 1)]


def _commonest(column: Column, tally: pl.DataFrame) -> list[Json]:
    repeated = tally.filter(pl.col("len") > 1) if tally.height > _MOST_COMMON else tally
    top = repeated.sort("len", descending=True, maintain_order=True).head(_MOST_COMMON)
    values = column.holding(top["value"])
    [texts] = cut_texts([values], _LONGEST)
    return [
        {"label": label, "rows": count, "filter": f"= '{text}'" if _can_be_typed(str(text)) else None}
        for label, text, count in zip(labels(values), texts, top["len"], strict=True)
    ]


def _can_be_typed(text: str) -> bool:
    """All bytes that are not UTF-8 print as one sign."""
    return len(text) <= _LONGEST and text.isprintable() and "\N{REPLACEMENT CHARACTER}" not in text
