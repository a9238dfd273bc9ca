"""The rows of ORC files."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from functools import lru_cache, partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import polars as pl
import pyarrow as pa
import pyarrow.orc

from hive_kernel.catalog.model import Layout
from hive_kernel.errors import unsupported
from hive_kernel.settings import Settings
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.formats import BY_POSITION, columnar, orc_footers, orc_rows, orc_skipping
from hive_kernel.storage.formats.ahead import zipped_ahead
from hive_kernel.storage.formats.arrow_columns import Decoding
from hive_kernel.storage.formats.evolution import Evolution, by_name, by_position
from hive_kernel.storage.formats.interface import FILE_NUMBER, Range
from hive_kernel.storage.formats.orc_footers import children, opened, walk
from hive_kernel.storage.formats.remembering import while_unchanged
from hive_kernel.types import calendar, casts, times
from hive_kernel.types.holding import literal, polars_type
from hive_kernel.types.model import BINARY, BOOLEAN, DATE, DOUBLE, FLOAT, TIMESTAMP, HiveType, StructType
from hive_kernel.types.staging import project

_UNNAMED = re.compile(r"_col\d+")  # Hive wrote these before 2.0
_ALL_ZONES_STANDARD = -20 * 365 * times.NANOS_PER_DAY  # 1950
_TRANSACTIONAL = ["operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row"]


class _File(NamedTuple):
    number: int
    path: Path
    stored: StructType
    by_row: frozenset[int]  # the columns that pyarrow must not read
    stripes: Mapping[int, int]  # the rows of each that is to be read

    @property
    def rows(self) -> int:
        return sum(self.stripes.values())


def places(layout: Layout, stored: Sequence[str], settings: Settings) -> list[int | None]:
    """Where each of the table's columns is in a file. Case matters."""
    names = [column.name for column in layout.columns]
    is_forced = settings.enabled(BY_POSITION["ORC"])
    if is_forced or all(map(_UNNAMED.fullmatch, stored)):
        return by_position(stored, names)
    return by_name(stored, names, str)


def frames(
    layout: Layout, files: Sequence[DataFile], wanted: Mapping[str, int], ranges: Sequence[Range], settings: Settings
) -> Iterator[pl.LazyFrame]:
    described = (_described(file.path)._replace(number=number) for number, file in enumerate(files) if file.size)
    for _, run in groupby((file for file in described if file.rows), lambda file: file.stored):
        yield _rows(layout, list(run), wanted, ranges, settings)


@while_unchanged(most=16_384)
def _described(path: Path) -> _File:
    with opened(path) as reader:
        schema = reader.schema
        stored = orc_footers.hive_type(schema)
        if not isinstance(stored, StructType):
            raise ValueError(f"it holds no columns, but {stored}")
        if list(stored.names) == _TRANSACTIONAL:
            raise unsupported(f"The file {path} of a transactional table")
        nullable = orc_footers.nullable(reader, path) if re.search("map<|uniontype<", str(stored)) else set()
        by_row = frozenset(at for at, column in enumerate(children(schema)) if _needs_rows(column, nullable))
        return _File(0, path, _first_seen(stored), by_row, dict(enumerate(map(len, reader.iter_stripes()))))


@lru_cache(64)
def _first_seen(stored: StructType) -> StructType:
    """Thousands of remembered files share one copy of a wide schema."""
    return stored


def _needs_rows(column: Any, nullable: set[int]) -> bool:
    """A NULL map key makes pyarrow abort the process. It marks a NULL union only in a plain second alternative."""
    return any(
        (node.kind.name == "MAP" and node.key.column_id in nullable)
        or (node.kind.name == "UNION" and node.column_id in nullable and _is_unmarked(children(node)))
        for node in walk(column)
    )


def _is_unmarked(alternatives: Sequence[Any]) -> bool:
    return len(alternatives) < 2 or alternatives[1].kind.name == "UNION"


def _rows(
    layout: Layout, run: Sequence[_File], wanted: Mapping[str, int], ranges: Sequence[Range], settings: Settings
) -> pl.LazyFrame:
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
    stored_ranges = [
        each._replace(column=at)
        for each in ranges
        if (at := found[each.column]) is not None and stored.types[at] == layout.columns[each.column].type
    ]
    pieces = partial(_pieces, run, list(read.values()), stored_ranges)
    source = columnar.streamed(pieces, types, Decoding(_nanos_in, has_hash_maps=True))
    return project(source, lambda: {FILE_NUMBER: pl.col(FILE_NUMBER), **{name: value(name) for name in wanted}})


def _pieces(
    run: Sequence[_File], columns: Sequence[int], ranges: Sequence[Range], batch_rows: int
) -> Generator[columnar.Piece]:
    for whole in run:
        outside = orc_skipping.stripes_outside(whole.path, ranges)
        file = whole._replace(stripes={at: rows for at, rows in whole.stripes.items() if at not in outside})
        if not (columns and file.rows):
            yield from ((file.number, min(file.rows - at, batch_rows), []) for at in range(0, file.rows, batch_rows))
            continue
        with (
            columnar.reading(file.path, "ORC"),
            closing(_side_by_side(file, sorted({*columns}), batch_rows)) as batches,
        ):
            for arrays in batches:
                yield file.number, len(arrays[columns[0]]), [arrays[at] for at in columns]


def _side_by_side(file: _File, columns: list[int], batch_rows: int) -> Generator[dict[int, pa.Array]]:
    """The columns of a large file are shared out among threads, unless a LIMIT wants only its start."""
    if batch_rows < columnar.BATCH_ROWS or file.rows <= batch_rows:
        yield from _arrays(file, columns, batch_rows)
        return
    threads = min(len(columns), pl.thread_pool_size())
    with closing(zipped_ahead([_arrays(file, columns[at::threads], batch_rows) for at in range(threads)])) as batches:
        yield from (dict(ChainMap(*parts)) for parts in batches)


def _arrays(file: _File, columns: list[int], batch_rows: int) -> Iterator[dict[int, pa.Array]]:
    """A column with timestamps is read apart, so that it alone goes to pyorc if one is out of range."""
    apart = [at for at in columns if at in file.by_row or "timestamp" in str(file.stored.types[at])]
    plain = sorted(set(columns) - set(apart))
    with pa.OSFile(str(file.path)) as source:
        reader = pyarrow.orc.ORCFile(source)
        groups = [_batches(reader, file, plain, batch_rows)] if plain else []
        groups += [_cautiously(reader, file, at, batch_rows) for at in apart]
        for batches in zip(*groups, strict=True):
            yield dict(zip(plain + apart, chain(*batches), strict=True))


def _batches(reader: Any, file: _File, columns: list[int], batch_rows: int) -> Iterator[list[pa.Array]]:
    return (batch.columns for batch in reader.iter_batches(batch_rows, list(file.stripes), columns))


def _cautiously(reader: Any, file: _File, column: int, batch_rows: int) -> Iterator[list[pa.Array]]:
    """A column's batches from pyarrow, and from pyorc as of the first that pyarrow cannot hold or may get wrong."""
    done = 0
    try:
        for arrays in _batches(reader, file, [column], batch_rows) if column not in file.by_row else ():
            if _has_delicate_times(arrays[0]) and any(zone != "UTC" for zone in _writer_zones(file.path)):
                break
            yield arrays
            done += len(arrays[0])
    except pa.ArrowInvalid as error:
        if "out of range" not in str(error):
            raise
    if done < file.rows:
        yield from ([array] for array in _row_by_row(file, column, done, batch_rows))


def _has_delicate_times(array: pa.Array) -> bool:
    """pyarrow knows no zone's local mean time, and is a second off where a zone moves a fraction across 1970."""
    if pa.types.is_timestamp(array.type):
        nanos = pl.Series(array).to_physical()
        if not (is_early := nanos < times.NANOS_PER_DAY).any():
            return False
        early = nanos.filter(is_early)
        is_crossing = (early > -times.NANOS_PER_DAY) & (early % times.NANOS_PER_SECOND != 0)
        return (is_crossing | (early < _ALL_ZONES_STANDARD)).any()
    if isinstance(array, pa.ListArray):  # a map too
        return _has_delicate_times(array.values)
    return any(_has_delicate_times(array.field(at)) for at in range(array.type.num_fields))


@while_unchanged(most=256)
def _writer_zones(path: Path) -> list[str]:
    with opened(path) as reader:
        names = [stripe.writer_timezone for stripe in reader.iter_stripes()]
    return ["UTC" if name.removeprefix("Etc/") in ("", "GMT", "UTC") else name for name in names]


def _row_by_row(file: _File, column: int, first_row: int, batch_rows: int) -> Iterator[pa.Array]:
    """In batches that end where pyarrow's do. `first_row` counts only the stripes that are read."""
    hive_type = file.stored.types[column]
    if "uniontype<" in str(hive_type):  # pyorc does not tell a union's tag
        raise unsupported(f"The {hive_type} in {file.path}, with a NULL union or map key or a far timestamp,")
    zones, end = _writer_zones(file.path), 0
    for number in file.stripes:
        zone = zones[number]
        with opened(file.path, 1024, column_indices=[column], timezone=ZoneInfo(zone)) as reader:
            stripe = reader.read_stripe(number)
            start, end = end, end + len(stripe)
            for at in range(start, end, batch_rows) if end > first_row else ():
                rows = stripe.read(batch_rows)  # a seek would crash the process if the index is damaged
                if at >= first_row:
                    yield orc_rows.as_array([row[0] for row in rows], hive_type, zone)


def _nanos_in(array: pa.Array) -> pl.Series:
    return pl.Series(array).to_physical().cast(pl.Int128)


class _OrcEvolution(Evolution):
    """ORC has conversions of its own, which differ from CAST here and there."""

    def fields(self, source: StructType, target: StructType, around: Sequence[HiveType]) -> list[int | None]:
        """Hive goes by the case in which the table's fields were declared, which our types do not keep."""
        return by_name(source.names, target.names, str.lower)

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
