"""TPC-H's 22 queries on Parquet, beside DuckDB. Both engines get the same text."""

from __future__ import annotations

import re
import subprocess
import sysconfig
from pathlib import Path

import engines
import polars as pl
from cases import Case, Engine, Suite, same_rows_in_order
from data_folders import generated

QUERIES = dict(re.findall(r"-- (Q\d+):.*?\n(.*?);", Path(__file__).with_suffix(".sql").read_text(), re.S))
_TYPES: dict[object, str] = {pl.Int32: "int", pl.Int64: "bigint", pl.String: "string", pl.Date: "date"}
_SMALLEST = 0.1  # below this scale, some queries find no rows


def tables(data: Path, scale: float) -> dict[str, Path]:
    """Each file lies in a folder of its own, as Hive wants it."""
    scale, generator = max(scale, _SMALLEST), Path(sysconfig.get_path("scripts"), "tpchgen-cli")

    def fill(folder: Path) -> None:
        subprocess.run([generator, "parquet", f"--scale-factor={scale}", f"--output-dir={folder}"], check=True)
        for file in list(folder.iterdir()):
            (folder / file.stem).mkdir()
            file.rename(folder / file.stem / file.name)

    return {file.stem: file for file in generated(data / f"tpch-{scale:g}", fill).glob("*/*.parquet")}


def ours(files: dict[str, Path], query: str) -> Engine:
    def created(name: str, file: Path) -> str:
        types = pl.read_parquet_schema(file).items()
        columns = ", ".join(f"{column} {_TYPES.get(dtype.base_type(), 'decimal(15,2)')}" for column, dtype in types)
        return f"CREATE EXTERNAL TABLE {name} ({columns}) STORED AS PARQUET LOCATION '{file.parent}';"

    return engines.hive_kernel("".join(map(created, files, files.values())), query)


def cases(data: Path, scale: float) -> list[Case]:
    files = tables(data, scale)
    views = "".join(f"CREATE VIEW {name} AS FROM '{file}';" for name, file in files.items())
    return [
        Case(name, ours(files, query), engines.duckdb(views, query), same_rows_in_order)
        for name, query in QUERIES.items()
    ]


SUITE = Suite("TPC-H on Parquet", cases, most=3, most_mean=1.2)
