"""The two engines that most suites set side by side. Each is imported only in its own process."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from tempfile import TemporaryDirectory

from cases import Engine, Trial


def hive_kernel(setup: str, query: str) -> Engine:
    return Engine("hive-kernel", partial(_hive_kernel, setup, query))


def duckdb(setup: str, query: str) -> Engine:
    return Engine("DuckDB", partial(_duckdb, setup, query))


@contextmanager
def _hive_kernel(setup: str, query: str) -> Iterator[Trial]:
    from hive_kernel import Session

    with TemporaryDirectory() as folder, Session(folder) as session:
        session.execute(setup)
        yield Trial(lambda: session.execute(query).to_polars())


@contextmanager
def _duckdb(setup: str, query: str) -> Iterator[Trial]:
    import duckdb

    with duckdb.connect() as connection:
        connection.execute(f"SET enable_progress_bar = false; {setup}")
        yield Trial(lambda: connection.sql(query).to_arrow_table())
