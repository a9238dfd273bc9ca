"""Each statement on a text table beside itself on a tenth of the rows. The big table is over three times the cap."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from cases import Case, Engine, Suite, Trial
from data_folders import generated
from measuring import own_peak
from text_tables import SALES

_CAP_BYTES = 768 * 2**20
_ROWS, _TIMES = 3_000_000, 10  # 286 MB, and ten times that
_COLUMNS = "id bigint, weight double, customer string, note string"
_SELECT = "SELECT id, weight, customer, note"
# What each needs, the statement, and the query that counts its work
_WORK = {
    "Filter": ("", "SELECT id, customer FROM sales WHERE shop = 7 AND note = 'urgent'", ""),
    "Aggregation": ("", "SELECT shop, sum(price), count(*) FROM sales GROUP BY shop", ""),
    "INSERT": (f"CREATE TABLE t ({_COLUMNS})", f"INSERT INTO t {_SELECT} FROM sales", "SELECT count(*) FROM t"),
    "INSERT into 20 partitions": (
        f"SET hive.exec.dynamic.partition.mode=nonstrict; CREATE TABLE t ({_COLUMNS}) PARTITIONED BY (part int)",
        f"INSERT INTO t PARTITION (part) {_SELECT}, shop % 20 FROM sales",
        "SELECT count(*) FROM t",
    ),
}


def _cases(data: Path, scale: float) -> Iterator[Case]:
    rows = round(_ROWS * scale)
    small = generated(data / f"text sales {rows}", partial(SALES.write, rows))
    big = generated(data / f"text sales {rows} repeated", partial(_repeat, small / "000000_0"))
    for name, work in _WORK.items():
        ours, rival = (partial(_statement, folder, *work) for folder in (big, small))
        yield Case(name, Engine("hive-kernel", ours), Engine("a tenth", rival), _ten_times, most_memory=2, runs=3)


def _repeat(source: Path, folder: Path) -> None:
    """In one file, so that no reader can keep its memory low by taking a file at a time."""
    content = source.read_bytes()
    with (folder / source.name).open("wb") as file:
        file.writelines([content] * _TIMES)


def _ten_times(big: pl.DataFrame, small: pl.DataFrame) -> None:
    """Either the rows come ten times over, or the last column counts them."""
    are_repeated = big.equals(pl.concat([small] * _TIMES))
    assert are_repeated or big[:, -1].equals(small[:, -1] * _TIMES), "The big table did not give ten times as much."


@contextmanager
def _statement(table: Path, setup: str, statement: str, count: str) -> Iterator[Trial]:
    from hive_kernel import Session

    with TemporaryDirectory() as folder, Session(folder) as session:
        session.execute(f"{SALES.external(table)}; {setup}")

        def tidy(_: object) -> None:
            if (peak := own_peak()) > _CAP_BYTES:
                raise MemoryError(f"{statement} took {peak >> 20} MB, and the cap is {_CAP_BYTES >> 20} MB.")
            if count:
                session.execute("TRUNCATE TABLE t")

        yield Trial(
            lambda: session.execute(statement),
            lambda result: (session.execute(count) if count else result).to_polars(),
            tidy,
        )


SUITE = Suite(f"Ten times the rows, under a cap of {_CAP_BYTES >> 20} MB", lambda *size: list(_cases(*size)), most=12)
