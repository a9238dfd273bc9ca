"""A result's columns, each with its values and the way that they print."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from hive_kernel.explain.meaning.wording import cut
from hive_kernel.immutable import immutable
from hive_kernel.results import Result
from hive_kernel.types.model import DATE, TIMESTAMP, DecimalType, HiveType
from hive_kernel.types.times import NANOS_PER_DAY, NANOS_PER_MILLI

Texts = list[str | None]

_CELLS_IN_BATCH = 2_000_000


@immutable(eq=False)
class Column:
    name: str
    type: HiveType
    values: pl.Series
    is_unpadded: bool = False

    @property
    def is_measurable(self) -> bool:
        return self.type.is_numeric or self.type.is_temporal

    @property
    def scale(self) -> int:
        return self.type.scale if isinstance(self.type, DecimalType) else 0

    def holding(self, values: pl.Series) -> Column:
        return replace(self, values=values)

    def texts(self) -> pl.Series:
        return as_result([self])._texts().to_series()

    def units(self) -> pl.Series:
        """Whole numbers: a decimal's digits, a date's days, a timestamp's nanoseconds."""
        return self.values.to_physical().cast(pl.Int128)

    def places(self) -> pl.Series:
        """On an axis, as doubles. Times are milliseconds."""
        if self.type == DATE:
            return self.units().cast(pl.Float64) * (NANOS_PER_DAY // NANOS_PER_MILLI)
        return self.values.cast(pl.Float64) / (NANOS_PER_MILLI if self.type == TIMESTAMP else 1)

    def sort_keys(self) -> list[pl.Series]:
        """Hive has -0.0 before 0.0. To Polars they are equal."""
        return [self.values, 1 / self.values > 0] if self.type.is_floating else [self.values]

    def has_place(self) -> pl.Series:
        return self.values.is_finite().fill_null(False) if self.type.is_floating else self.values.is_not_null()


def columns_of(result: Result) -> list[Column]:
    pairs = enumerate(zip(result._columns, result._rows, strict=True))
    return [Column(name, hive_type, values, at in result._unpadded) for at, ((name, hive_type), values) in pairs]


def as_result(columns: Sequence[Column]) -> Result:
    return Result(
        [(column.name, column.type) for column in columns],
        pl.DataFrame({f":{at}": column.values for at, column in enumerate(columns)}),
        unpadded=[at for at, column in enumerate(columns) if column.is_unpadded],
    )


def texts_of(columns: Sequence[Column]) -> pl.DataFrame:
    """Columns of one type are printed as one, since a thousand expressions would take seconds to build."""
    alike = defaultdict(list)
    for column in columns:
        alike[column.type, column.is_unpadded].append(column)
    texts, height = dict[Column, pl.Series](), len(columns[0].values)
    for group in alike.values():
        whole = group[0].holding(pl.concat([column.values for column in group])).texts()
        texts |= {column: whole.slice(at * height, height) for at, column in enumerate(group)}
    return pl.DataFrame({str(at): texts[column] for at, column in enumerate(columns)})


def text_batches(columns: Sequence[Column]) -> Iterator[pl.DataFrame]:
    """One at least, even of no rows."""
    height = max(1, _CELLS_IN_BATCH // len(columns))
    for start in range(0, len(columns[0].values) or 1, height):
        yield texts_of([column.holding(column.values.slice(start, height)) for column in columns])


def cut_texts(columns: Sequence[Column], longest: int) -> list[Texts]:
    """A text that was cut has one character more than `longest`: an ellipsis."""
    heads = texts_of(columns).select(pl.all().str.head(longest + 1))
    return [[text and cut(text, longest) for text in texts] for texts in heads]


def labels(column: Column, longest: int = 100) -> list[str]:
    """For a place that has no styles to tell NULL from text."""
    special = {None: "NULL", "NULL": "'NULL'", "": "''"}
    return [special.get(text) or str(text) for text in cut_texts([column], longest)[0]]


def mappers_note(result: Result) -> str:
    return f"; number of mappers: {result._mappers_if_known}" * bool(result._mappers_if_known)
