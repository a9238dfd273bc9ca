"""Apache Hive itself, on the same text files. Each engine's time ends when it has the lines that Hive's CLI prints."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import apache_hive
import numpy as np
import polars as pl
from cases import Case, Engine, Suite, Trial, same_rows, same_rows_in_order
from data_folders import generated

Execute = Callable[[str], list[str]]

_STUDENTS, _FEW, _PIECE_ROWS = 32_240_060, 1_000, 1_000_000
_AGGREGATION = "SELECT s_age, sum(s_score) avg_score FROM student_tb_txt WHERE s_age < 20 GROUP BY s_age"
_JOIN = "SELECT a.label, count(*), sum(s.s_score) FROM student_tb_txt s JOIN ages a ON s.s_age = a.age GROUP BY a.label"
_WARMING_RUNS = 40  # until the JVM has compiled Hive's code


def _cases(data: Path, scale: float) -> list[Case]:
    hive = partial(apache_hive.command_line, apache_hive.installed(data))
    warming = max(1, round(_WARMING_RUNS * min(scale, 1)))

    def case(name: str, rows: int, query: str, faster: int, warming: int = 0, first: str = "") -> Case:
        setup = first + _tables(generated(data / f"students {rows}", partial(_fill, rows)))
        ours = Engine("hive-kernel", partial(_trial, _session, setup, query, warming))
        rival = Engine("Hive 2.3.9", partial(_trial, hive, setup, query, warming))
        check = same_rows if rows > _FEW else same_rows_in_order  # Hive starts several reducers for many rows
        return Case(name, ours, rival, check, most=1 / faster, runs=warming or None)

    students = round(_STUDENTS * scale)
    return [
        case(f"An aggregation, {students:,} rows", students, _AGGREGATION, faster=10),
        case("The same with hive.map.aggr=false", students, _AGGREGATION, faster=10, first="SET hive.map.aggr=false;"),
        case("A grouped join, 1,000 rows", _FEW, _JOIN, faster=30, warming=warming),
        case("Its EXPLAIN", _FEW, f"EXPLAIN {_JOIN}", faster=5, warming=warming),
    ]


def _fill(rows: int, folder: Path) -> None:
    for name in "students", "ages":
        (folder / name).mkdir()
    (folder / "ages/000000_0").write_text("".join(f"{age}\taged {age // 3 * 3} or more\n" for age in range(17, 26)))
    with (folder / "students/000000_0").open("wb") as file:
        for start in range(0, rows, _PIECE_ROWS):
            random, count = np.random.default_rng(start), min(_PIECE_ROWS, rows - start)
            piece = {
                "s_no": np.arange(start, start + count),
                "s_age": random.integers(17, 26, count),
                "s_sex": pl.Series(["f", "m"]).gather(random.integers(0, 2, count)),
                "s_score": random.integers(0, 101, count),
            }
            pl.DataFrame(piece).write_csv(file, include_header=False, separator="\t")


def _tables(folder: Path) -> str:
    stored = "ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION"
    return (
        "CREATE EXTERNAL TABLE student_tb_txt (s_no string, s_age bigint, s_sex string, s_score bigint)"
        f" {stored} '{folder}/students'; CREATE EXTERNAL TABLE ages (age bigint, label string) {stored} '{folder}/ages'"
    )


@contextmanager
def _session() -> Iterator[Execute]:
    from hive_kernel import Session

    with TemporaryDirectory() as folder, Session(folder) as session:
        yield lambda script: session.execute(script).to_lines()


@contextmanager
def _trial(
    start: Callable[[], AbstractContextManager[Execute]], setup: str, query: str, warming: int
) -> Iterator[Trial]:
    with start() as execute:
        execute(setup)
        for _ in range(warming):
            execute(query)
        yield Trial(partial(execute, query), lambda lines: pl.DataFrame({"line": lines}))


SUITE = Suite("Beside Apache Hive", _cases)
