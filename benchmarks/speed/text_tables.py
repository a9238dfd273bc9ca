"""The rows that the suites of files and of streaming read. Each piece has a seed of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import polars as pl

NULL = r"\N"
_PIECE_ROWS = 500_000
_NOTES = ["gift wrapped", "left at the door", "second attempt, no answer", "paid on delivery", "urgent", "", None]


class TextTable(NamedTuple):
    name: str
    columns: dict[str, tuple[str, pl.DataType]]  # Hive's type and Polars'
    make: Callable[[np.random.Generator, int], pl.DataFrame]

    @property
    def declared(self) -> str:
        return ", ".join(f"{name} {hive_type}" for name, (hive_type, _) in self.columns.items())

    @property
    def schema(self) -> pl.Schema:
        return pl.Schema({name: dtype for name, (_, dtype) in self.columns.items()})

    def pieces(self, rows: int, piece_rows: int = _PIECE_ROWS) -> Iterator[pl.DataFrame]:
        for start in range(0, rows, piece_rows):
            yield self.make(np.random.default_rng(start), min(piece_rows, rows - start)).cast(self.schema)

    def external(self, folder: Path, name: str = "") -> str:
        return (
            f"CREATE EXTERNAL TABLE {name or self.name} ({self.declared})"
            f" ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION '{folder}'"
        )

    def scan(self, folder: Path) -> pl.LazyFrame:
        return pl.scan_csv(
            folder / "000000_0",
            schema=self.schema,
            has_header=False,
            separator="\t",
            quote_char=None,
            null_values=NULL,
            empty_string_is_null=False,
        )

    def write(self, rows: int, folder: Path) -> None:
        with (folder / "000000_0").open("wb") as file:
            for piece in self.pieces(rows):
                sink_text(piece.lazy(), file)


def sink_text(rows: pl.LazyFrame, file: Path | BinaryIO) -> None:
    rows.sink_csv(
        file,
        include_header=False,
        separator="\t",
        quote_style="never",
        null_value=NULL,
        datetime_format="%Y-%m-%d %H:%M:%S",
    )


def _moments(random: np.random.Generator, rows: int) -> pl.Series:
    return pl.Series(random.integers(1_500_000_000, 1_700_000_000, rows) * 10**6).cast(pl.Datetime("us"))


def _sales(random: np.random.Generator, rows: int) -> pl.DataFrame:
    def numbers(limit: int) -> pl.Expr:
        return pl.lit(pl.Series(random.integers(0, limit, rows)))

    return pl.select(
        id=numbers(10**12),
        shop=numbers(1000),
        quantity=pl.when(numbers(50) > 0).then(numbers(100)),
        weight=pl.lit(pl.Series(random.integers(1, 10**6, rows) / 1000)),
        price=numbers(10**7).cast(pl.Int128).reinterpret(dtype=pl.Decimal(12, 2)),
        customer=pl.format("customer-{}", numbers(10**6)),
        note=pl.lit(pl.Series(_NOTES)).gather(numbers(len(_NOTES))),
        due=_moments(random, rows).dt.date(),
        sold=_moments(random, rows),
    )


def _log(random: np.random.Generator, rows: int) -> pl.DataFrame:
    def numbers(limit: int) -> pl.Expr:
        return pl.lit(pl.Series(random.integers(0, limit, rows)))

    return pl.select(
        track_time=_moments(random, rows).dt.to_string("%Y-%m-%d %H:%M:%S"),
        url=pl.format("http://www.example.com/item/{}?ref={}", numbers(10**7), numbers(100)),
        session_id=pl.format("S{}", numbers(10**18)),
        referer=pl.when(numbers(5) > 0).then(pl.format("http://example.org/?q={}", numbers(10**5))).fill_null(""),
        ip=pl.format("10.{}.{}.{}", numbers(256), numbers(256), numbers(256)),
        end_user_id=pl.when(numbers(3) > 0).then(numbers(10**8).cast(pl.String)).fill_null(""),
        city_id=numbers(400),
    )


SALES = TextTable(
    "sales",
    {
        "id": ("bigint", pl.Int64()),
        "shop": ("int", pl.Int32()),
        "quantity": ("int", pl.Int32()),
        "weight": ("double", pl.Float64()),
        "price": ("decimal(12,2)", pl.Decimal(12, 2)),
        "customer": ("string", pl.String()),
        "note": ("string", pl.String()),
        "due": ("date", pl.Date()),
        "sold": ("timestamp", pl.Datetime("us")),
    },
    _sales,
)
_LOG_COLUMNS = ("track_time", "url", "session_id", "referer", "ip", "end_user_id", "city_id")
LOG = TextTable("log_text", dict.fromkeys(_LOG_COLUMNS, ("string", pl.String())), _log)
