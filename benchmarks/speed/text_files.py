"""Scanning and writing delimited text, beside Polars' bare `scan_csv` and `sink_csv`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from cases import Case, Engine, Suite, Trial, same_rows_in_nanoseconds
from data_folders import generated
from engines import hive_kernel
from text_tables import LOG, SALES, TextTable, sink_text

_ROWS = 3_000_000
_FILTERED = [(SALES, "shop, weight", "shop < 100"), (LOG, "url, city_id", "city_id = '7'")]


def _cases(data: Path, scale: float) -> Iterator[Case]:
    rows = round(_ROWS * scale)
    for table, pair, condition in _FILTERED:
        folder = generated(data / f"text {table.name} {rows}", partial(table.write, rows))
        for name, query in (
            (f"Scan all columns of {table.name}", f"SELECT * FROM {table.name}"),
            (f"Filter 2 columns of {table.name}", f"SELECT {pair} FROM {table.name} WHERE {condition}"),
        ):
            rival = Engine("Polars", partial(_bare_scan, table, folder, query))
            yield Case(name, hive_kernel(table.external(folder), query), rival, same_rows_in_nanoseconds)
        ours, rival = Engine("hive-kernel", partial(_our_write, table, rows)), partial(_bare_write, table, rows)
        yield Case(f"Write {table.name}", ours, Engine("Polars", rival), same_rows_in_nanoseconds)


@contextmanager
def _bare_scan(table: TextTable, folder: Path, query: str) -> Iterator[Trial]:
    yield Trial(pl.SQLContext({table.name: table.scan(folder)}).execute(query).collect)


@contextmanager
def _our_write(table: TextTable, rows: int) -> Iterator[Trial]:
    """Both sides write rows that they have in memory."""
    from hive_kernel import Session

    with TemporaryDirectory() as folder, Session(folder) as session:
        session.register("source", pl.concat(table.pieces(rows)))
        session.execute(f"CREATE TABLE t ({table.declared}) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t'")
        yield Trial(
            lambda: session.execute("INSERT INTO t SELECT * FROM source"),
            lambda _: table.scan(Path(folder, "t")).collect(),
            lambda _: session.execute("TRUNCATE TABLE t"),
        )


@contextmanager
def _bare_write(table: TextTable, rows: int) -> Iterator[Trial]:
    with TemporaryDirectory() as folder:
        source, path = pl.concat(table.pieces(rows)).lazy(), Path(folder, "000000_0")
        yield Trial(
            lambda: sink_text(source, path), lambda _: table.scan(path.parent).collect(), lambda _: path.unlink()
        )


SUITE = Suite("Text files", lambda data, scale: list(_cases(data, scale)), most=1.3)
