"""The rows of ORC files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
import pyarrow as pa
import pyarrow.orc

from hive_kernel.catalog.model import Layout
from hive_kernel.errors import unsupported
from hive_kernel.settings import Settings
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.formats import columnar, orc_footers, orc_rows
from hive_kernel.storage.formats.evolution import Evolution, by_name, by_position
from hive_kernel.storage.formats.interface import FILE_NUMBER
from hive_kernel.storage.formats.orc_footers import children, has_null, opened, walk
from hive_kernel.types import calendar, casts, times
from hive_kernel.types.holding import literal, polars_type
from hive_kernel.types.model import BINARY, BOOLEAN, DATE, DOUBLE, FLOAT, TIMESTAMP, HiveType, StructType
from hive_kernel.types.staging import project

_UNNAMED = re.compile(r"_col\d+")  # Hive wrote these before 2.0
_TRANSACTIONAL = ["operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row"]


class _File(NamedTuple):
    number: int
    path: Path
    rows: int
    stored: StructType
    by_row: frozenset[int]  # the columns that pyarrow must not read


def places(layout: Layout, stored: Sequence[str], settings: Settings) -> list[int | None]:
    """Where each of the table's columns is in a file. Case matters."""
    names = [column.name for column in layout.columns]
    is_forced = settings.configuration.get("orc.force.positional.evolution", "").lower() == "true"
    return by_position(stored, names) if is_forced or all(map(_UNNAMED.fullmatch, stored)) else by_name(stored, names)


def frames(
    layout: Layout, files: Sequence[DataFile], wanted: Mapping[str, int], settings: Settings
) -> Iterator[pl.LazyFrame]:
    described = (_described(number, file.path) for number, file in enumerate(files) if file.size)
    for _, run in groupby((file for file in described if file.rows), lambda file: file.stored):
        yield _rows(layout, list(run), wanted, settings)


def _described(number: int, path: Path) -> _File:
    with opened(path) as reader:
        schema = reader.schema
        stored = orc_footers.hive_type(schema)
        if not isinstance(stored, StructType):
            raise ValueError(f"it holds no columns, but {stored}")
        if list(stored.names) == _TRANSACTIONAL:
            raise unsupported(f"The file {path} of a transactional table")
        by_row = frozenset(at for at, column in enumerate(children(schema)) if _needs_rows(reader, column))
        return _File(number, path, len(reader), stored, by_row)


def _needs_rows(reader: Any, column: Any) -> bool:
    """A NULL map key makes pyarrow abort the process. It marks a NULL union only in a plain second alternative."""
    return any(
        (node.kind.name == "MAP" and has_null(reader, node.key))
        or (node.kind.name == "UNION" and has_null(reader, node) and _is_unmarked(children(node)))
        for node in walk(column)
    )


def _is_unmarked(alternatives: Sequence[Any]) -> bool:
    return len(alternatives) < 2 or alternatives[1].kind.name == "UNION"


def _rows(layout: Layout, run: Sequence[_File], wanted: Mapping[str, int], settings: Settings) -> pl.LazyFrame:
    stored = run[0].stored
    found = places(layout, stored.names, settings)
    read = {name: at for name, column in wanted.items() if (at := found[column]) is not None}
    evolutions = {
        name: _OrcEvolution(run[0].path, layout.columns[wanted[name]], stored.types[at]) for name, at in read.items()
    }
    for evolution in evolutions.values():
        if "local time zone" in str(evolution.stored):
            raise evolution.refusal()

    def value(name: str) -> pl.Expr:
        return (
            evolutions[name].applied_to(pl.col(name))
            if name in read
            else literal(None, layout.columns[wanted[name]].type)
        )

    types = {name: stored.types[at] for name, at in read.items()}
    source = columnar.streamed(partial(_pieces, run, list(read.values())), types, _nanos_in)
    return project(source, lambda: {FILE_NUMBER: pl.col(FILE_NUMBER), **{name: value(name) for name in wanted}})


def _pieces(run: Sequence[_File], columns: Sequence[int]) -> Iterator[columnar.Piece]:
    for file in run:
        if not columns:
            yield from (
                (file.number, min(file.rows - at, columnar.BATCH_ROWS), [])
                for at in range(0, file.rows, columnar.BATCH_ROWS)
            )
            continue
        with columnar.reading(file.path, "ORC"), pa.OSFile(str(file.path)) as source:
            # A column with timestamps is read apart, so that it alone goes to pyorc if one is out of range.
            apart = [at for at in set(columns) if at in file.by_row or "timestamp" in str(file.stored.types[at])]
            plain = sorted(set(columns) - set(apart))
            reader = pyarrow.orc.ORCFile(source)
            groups = [(plain, _batches(reader, plain))] if plain else []
            groups += [([at], _cautiously(reader, file, at)) for at in apart]
            order = [at for group, _ in groups for at in group]
            for batches in zip(*(batches for _, batches in groups), strict=True):
                arrays = [array for batch in batches for array in batch]
                yield file.number, len(arrays[0]), [arrays[order.index(at)] for at in columns]


def _batches(reader: Any, columns: list[int]) -> Iterator[list[pa.Array]]:
    return (batch.columns for batch in reader.iter_batches(columnar.BATCH_ROWS, columns=columns))


def _cautiously(reader: Any, file: _File, column: int) -> Iterator[list[pa.Array]]:
    """A column's batches from pyarrow, and from pyorc after the first that pyarrow cannot hold."""
    done = 0
    if column not in file.by_row:
        try:
            for arrays in _batches(reader, [column]):
                yield arrays
                done += len(arrays[0])
            return
        except pa.ArrowInvalid as error:
            if "out of range" not in str(error):
                raise
    hive_type = file.stored.types[column]
    if "uniontype<" in str(hive_type):  # pyorc does not tell a union's tag
        raise unsupported(
            f"The {hive_type} in {file.path}, with a NULL union or map key or a timestamp outside 1677 to 2262,"
        )
    with opened(file.path, column_indices=[column], batch_size=1024) as rows:
        for stripe in rows.iter_stripes():
            # The batches must end where pyarrow's do.
            for start in range(max(0, done - stripe.row_offset), len(stripe), columnar.BATCH_ROWS):
                stripe.seek(start)
                yield [orc_rows.as_array([row[0] for row in stripe.read(columnar.BATCH_ROWS)], hive_type)]


def _nanos_in(array: pa.Array) -> pl.Series:
    return pl.Series(array).to_physical().cast(pl.Int128)


class _OrcEvolution(Evolution):
    """ORC has conversions of its own, which differ from CAST here and there."""

    def fields(self, source: StructType, target: StructType, around: Sequence[HiveType]) -> list[int | None]:
        return by_name(source.names, target.names)

    def primitive(self, value: pl.Expr, source: HiveType, target: HiveType) -> pl.Expr:
        if source == DATE:
            value = calendar.from_day_number(value.cast(pl.Int64))
        if source == target:
            return value
        if source == FLOAT:
            value, source = value.cast(pl.Float64), DOUBLE
        if source.is_numeric and target.is_integer:
            whole = casts.cast(value, source, target) if source.name == "decimal" else value
            return whole.cast(polars_type(target), strict=False)  # NULL where CAST would wrap around
        if source.is_text and target.is_integer:
            return pl.when(value.str.contains(r"^[+-]?[0-9]+$")).then(casts.cast(value, source, target))
        if source.is_text and target == DATE:
            return times.parse_date(value.str.strip_chars())
        as_cast = (
            (target.is_text and source != BINARY)
            or (target.is_numeric and (source.is_numeric or source.is_text or source == BOOLEAN))
            or {source, target} == {DATE, TIMESTAMP}
        )
        if as_cast:
            return casts.cast(value, source, target)
        if {source, target} & {BINARY, DATE} and not (source.is_text or target.is_text):
            raise self.mismatch()
        raise self.refusal()
