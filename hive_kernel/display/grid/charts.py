"""The marks of a chart over all rows, and notes on whatever was aggregated, binned, sampled or left out."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from hive_kernel.display.grid import measures
from hive_kernel.display.grid.bins import binned
from hive_kernel.display.grid.columns import Column, labels
from hive_kernel.display.part import Json
from hive_kernel.errors import HiveError
from hive_kernel.explain.meaning.wording import counted
from hive_kernel.types.model import BIGINT

_MOST_BARS, _MOST_BINS, _MOST_VERTICES, _MOST_DOTS = 25, 50, 500, 2000
_MEASURES = {"sum": "sum", "mean": "mean", "min": "least", "max": "greatest"}


def chart(kind: str, x: Column, y: Column | None, measure: str) -> Json:
    """Without `y`, rows are counted. A mark has its place, and the exact text of what it stands for."""
    if kind == "scatter" and not (x.is_measurable and y and y.is_measurable):
        raise HiveError("A scatter chart needs two columns of numbers or times.")
    if kind != "scatter" and y and not y.type.is_numeric:
        raise HiveError(f"A {kind} chart needs numbers, and {y.name} is {y.type.name}.")
    if kind == "line" and not x.type.is_primitive:
        raise HiveError(f"A line cannot run along {x.name}, whose values are nested. Try a bar chart.")
    is_binned = kind == "bar" and x.is_measurable and x.values.n_unique() > _MOST_BARS
    needed = [*[x] * (kind != "bar" or is_binned), *filter(None, [y])]
    rows = pl.DataFrame({"x": x.values, "y": (y or x).values})
    drawn = rows.filter(*(column.has_place() for column in needed)) if needed else rows
    if drawn.is_empty():
        raise HiveError("No row has values to draw.")
    plot = _Plot(x.holding(drawn["x"]), y and y.holding(drawn["y"]), measure)
    picture = {"bar": plot.ranges if is_binned else plot.bars, "line": plot.line, "scatter": plot.dots}[kind]()
    notes = plot.notes or [f"{counted(drawn.height, 'row')}, each drawn as it is."]
    if left_out := rows.height - drawn.height:
        names = " or ".join(dict.fromkeys(column.name for column in needed if not column.has_place().all()))
        odd = "NULL, NaN or infinite" if any(column.type.is_floating for column in needed) else "NULL"
        notes.append(f"Left out: {counted(left_out, 'row')} where {names} is {odd}.")
    return {**picture, "x": _axis(x.name, x), "y": _axis(plot.y_title, y), "notes": notes}


class _Plot:
    def __init__(self, x: Column, y: Column | None, measure: str) -> None:
        self._x, self._y, self._measure = x, y, measure
        self._rows = pl.DataFrame({"x": x.values, "y": (y or x).values})
        self.y_title = y.name if y else "rows"
        self.notes: list[str] = []

    def bars(self) -> Json:
        groups = self._grouped(self._x.values, f"each {self._x.name}")
        if (count := groups.height) > _MOST_BARS:
            groups = groups.sort(pl.col("size").abs(), descending=True, maintain_order=True).head(_MOST_BARS)
            groups = groups.sort("size", descending=True, maintain_order=True)
            rest = counted(self._rows.height - int(groups["len"].sum()), "row")
            self.notes.append(f"Only the {_MOST_BARS} longest of {count:,} bars are drawn; the others hold {rest}.")
        elif count < self._rows.height and self._x.is_measurable:
            groups = groups.sort("key")
        marks = _marks(y=groups["size"], label=self._spans(groups), value=self._texts(groups))
        return {"shape": "bars", "marks": marks}

    def ranges(self) -> Json:
        bins = binned(self._x, _MOST_BINS)
        groups = self._grouped(bins.numbers, f"each range of {bins.width_text} in {self._x.name}", is_binned=True)
        groups = groups.sort("key")
        starts = groups["key"] * bins.width + bins.start
        marks = _marks(x=starts, y=groups["size"], label=self._spans(groups), value=self._texts(groups))
        return {"shape": "ranges", "marks": marks, "width": bins.width}

    def line(self) -> Json:
        x = self._x
        ranks = None if x.is_measurable else Column(x.name, BIGINT, x.values.rank("dense") - 1)
        axis = ranks or x
        if axis.values.n_unique() <= _MOST_VERTICES:
            groups = self._grouped(axis.values, f"each {x.name}").sort("key")
            places = axis.holding(groups["key"]).places()
        else:
            bins = binned(axis, _MOST_VERTICES)
            group = f"each run of {bins.width_text} values of" if ranks else f"each range of {bins.width_text} in"
            groups = self._grouped(bins.numbers, f"{group} {x.name}", is_binned=True).sort("key")
            places = (groups["key"] + 0.5) * bins.width + bins.start
        band = {}
        if self._y and self._measure == "mean" and groups.height < self._rows.height:
            band = {"low": groups["bottom"], "high": groups["top"]}
            self.notes.append("The band runs from the least value to the greatest.")
        if ranks:
            self.notes.append(f"The values of {x.name} are evenly spaced, in the order in which they sort.")
        marks = _marks(x=places, y=groups["size"], label=self._spans(groups), value=self._texts(groups), **band)
        return {"shape": "line", "marks": marks}

    def dots(self) -> Json:
        assert self._y
        rows = self._rows.with_row_index()
        if rows.height > _MOST_DOTS:
            extremes = [
                end for places in (self._x.places(), self._y.places()) for end in (places.arg_min(), places.arg_max())
            ]
            chosen = pl.concat([rows.filter(pl.col("index").is_in(extremes)), rows.sample(_MOST_DOTS, seed=0)])
            rows = chosen.unique("index", keep="first", maintain_order=True).head(_MOST_DOTS)
            self.notes.append(
                f"A random sample of {_MOST_DOTS:,} of the {self._rows.height:,} rows, with the extremes of both axes."
            )
        x, y = self._x.holding(rows["x"]), self._y.holding(rows["y"])
        return {"shape": "dots", "marks": _marks(x=x.places(), y=y.places(), label=labels(x), value=labels(y))}

    def _grouped(self, keys: pl.Series, group: str, is_binned: bool = False) -> pl.DataFrame:
        parts = measures.parts(self._y, self._measure) if self._y else {"size": pl.len().cast(pl.Float64)}
        x = pl.col("x")
        ends = {"first": x.min(), "last": x.max()} if is_binned else {"first": x.first(), "last": x.first()}
        if self._y and self._measure == "mean":
            ends |= {"bottom": pl.min("y").cast(pl.Float64), "top": pl.max("y").cast(pl.Float64)}
        groups = self._rows.with_columns(key=keys).group_by("key", maintain_order=True).agg(pl.len(), **parts, **ends)
        rows = counted(self._rows.height, "row")
        if not self._y:
            self.notes.append(f"The count for {group}, over {rows}.")
        elif is_binned or groups.height < self._rows.height:
            self.y_title = f"{self._measure} of {self._y.name}"
            self.notes.append(f"The {_MEASURES[self._measure]} of {self._y.name} for {group}, over {rows}.")
        return groups

    def _texts(self, groups: pl.DataFrame) -> list[str]:
        if not self._y:
            return [f"{count:,}" for count in groups["len"]]
        return measures.exact_texts(self._y, self._measure, groups)

    def _spans(self, groups: pl.DataFrame) -> list[str]:
        ends = zip(*(labels(self._x.holding(groups[end])) for end in ("first", "last")), strict=True)
        return [first if first == last else f"{first} to {last}" for first, last in ends]


def _marks(**fields: pl.Series | Sequence[str]) -> list[dict[str, object]]:
    marks = pl.DataFrame(fields)
    if not marks.select(pl.all_horizontal((pl.col(pl.Float64).abs() < 1e300).all())).item():
        raise HiveError("The values are too large to draw.")
    return marks.to_dicts()


def _axis(title: str, column: Column | None) -> Json:
    if column and not column.type.is_numeric:
        return {"title": title, "scale": column.type.name if column.type.is_temporal else "ordinal"}
    return {"title": title, "scale": "integer" if not column or column.type.is_integer else "number"}
