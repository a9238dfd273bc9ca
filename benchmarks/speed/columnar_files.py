"""Scanning and writing ORC and Parquet, beside the bare call of a library with the same codec.

Polars is the rival where it can be: it has no ORC, and Hive cannot read its Parquet decimals and timestamps.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.orc
import pyarrow.parquet as pq
from cases import Case, Engine, Suite, Trial, same_rows_in_nanoseconds
from data_folders import generated
from engines import hive_kernel
from text_tables import LOG, SALES, TextTable


class _Part(NamedTuple):
    """Some columns of about a tenth of the rows, which are spread over the whole file."""

    columns: tuple[str, ...]
    tested: str
    bound: int | str

    def __str__(self) -> str:
        return f"SELECT {', '.join(self.columns)} FROM t WHERE {self.tested} < {self.bound!r}"


class _Form(NamedTuple):
    stored_as: str
    codec: str
    has_int96: bool = False  # as Hive writes timestamps

    def __str__(self) -> str:
        return f"{self.stored_as} {self.codec}" + " INT96" * self.has_int96

    def write(self, rows: pa.Table, path: Path) -> None:
        if self.stored_as == "ORC":
            pyarrow.orc.write_table(rows, path, compression=self.codec)
        else:
            codec = self.codec.replace("uncompressed", "none")
            pq.write_table(rows, path, compression=codec, use_deprecated_int96_timestamps=self.has_int96)

    def read(self, path: Path) -> pa.Table | pl.DataFrame:
        return pyarrow.orc.read_table(path) if self.stored_as == "ORC" else pl.scan_parquet(path).collect()

    def read_part(self, path: Path, part: _Part) -> pa.Table | pl.DataFrame:
        if self.stored_as == "ORC":
            rows = pyarrow.orc.read_table(path, [*part.columns, part.tested])
            return rows.select(part.columns).filter(pc.less(rows[part.tested], part.bound))
        return pl.scan_parquet(path).filter(pl.col(part.tested) < part.bound).select(part.columns).collect()


_ORC = [_Form("ORC", "zlib"), _Form("ORC", "snappy")]
_SNAPPY, _PLAIN = _Form("Parquet", "snappy"), _Form("Parquet", "uncompressed")
_INT96 = [form._replace(has_int96=True) for form in (_PLAIN, _SNAPPY)]
# A table, its rows, a part of it, the forms that are scanned and those that are written
_WORK = [
    (SALES, 2_000_000, _Part(("price", "sold"), "shop", 100), [*_ORC, _SNAPPY, *_INT96], [*_ORC, *_INT96]),
    (LOG, 1_000_000, _Part(("url", "ip"), "city_id", "135"), [*_ORC, _SNAPPY], [*_ORC, _PLAIN, _SNAPPY]),
]


def _cases(data: Path, scale: float) -> Iterator[Case]:
    for table, full_size, part, scanned, written in _WORK:
        folder = data / f"columnar {table.name} {(rows := round(full_size * scale))}"
        generated(folder, partial(_fill, table, rows, scanned))
        for form in scanned:
            place = folder / str(form)
            setup = f"CREATE EXTERNAL TABLE t ({table.declared}) STORED AS {form.stored_as} LOCATION '{place}'"
            for verb, query, read in (
                ("Scan", "SELECT * FROM t", partial(form.read, place / "rows")),
                ("Filter", str(part), partial(form.read_part, place / "rows", part)),
            ):
                rival = Engine("pyarrow" if form.stored_as == "ORC" else "Polars", partial(_bare_scan, read))
                yield Case(f"{verb} {table.name}, {form}", hive_kernel(setup, query), rival, same_rows_in_nanoseconds)
        source = folder / str(_SNAPPY) / "rows"
        for form in written:
            ours = Engine("hive-kernel", partial(_our_write, table, form, source))
            rival = Engine("pyarrow", partial(_bare_write, form, source))
            yield Case(f"Write {table.name}, {form}", ours, rival, same_rows_in_nanoseconds)


def _fill(table: TextTable, count: int, forms: Sequence[_Form], folder: Path) -> None:
    rows = pl.concat(table.pieces(count)).to_arrow(compat_level=pl.CompatLevel.oldest())
    for form in forms:
        (folder / str(form)).mkdir()
        form.write(rows, folder / str(form) / "rows")


@contextmanager
def _bare_scan(read: Callable[[], object]) -> Iterator[Trial]:
    yield Trial(read)


@contextmanager
def _our_write(table: TextTable, form: _Form, source: Path) -> Iterator[Trial]:
    """Both sides write rows that they have in memory."""
    from hive_kernel import Session

    with TemporaryDirectory() as folder, Session(folder) as session:
        session.register("source", pl.read_parquet(source))
        option = "orc.compress" if form.stored_as == "ORC" else "parquet.compression"
        session.execute(
            f"CREATE TABLE t ({table.declared}) STORED AS {form.stored_as} TBLPROPERTIES ('{option}'='{form.codec}')"
        )
        yield Trial(
            lambda: session.execute("INSERT INTO t SELECT * FROM source"),
            lambda _: pl.DataFrame(form.read(Path(folder, "t", "000000_0"))),
            lambda _: session.execute("TRUNCATE TABLE t"),
        )


@contextmanager
def _bare_write(form: _Form, source: Path) -> Iterator[Trial]:
    with TemporaryDirectory() as folder:
        rows, path = pq.read_table(source), Path(folder, "rows")
        yield Trial(lambda: form.write(rows, path), lambda _: pl.DataFrame(form.read(path)), lambda _: path.unlink())


SUITE = Suite("ORC and Parquet files", lambda data, scale: list(_cases(data, scale)), most=1.3)
