"""The rows of Parquet files. Polars scans them, so that filters reach the row groups.

pyarrow reads those whose footer must be changed first: for nested INT96, and for maps with optional keys.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator, Mapping, Sequence
from functools import partial, reduce
from hashlib import sha256
from operator import or_
from pathlib import Path
from typing import NamedTuple

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from hive_kernel.catalog.model import Layout
from hive_kernel.errors import execution_error, unsupported
from hive_kernel.settings import Settings
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.formats import BY_POSITION, columnar, damage, int96, int96_scanning
from hive_kernel.storage.formats.arrow_columns import Decoding
from hive_kernel.storage.formats.evolution import by_name, by_position, mismatch
from hive_kernel.storage.formats.interface import FILE_NUMBER
from hive_kernel.storage.formats.parquet_evolution import Habits, MayOverflowError, ParquetEvolution
from hive_kernel.storage.formats.parquet_footers import footer_of
from hive_kernel.storage.formats.remembering import while_unchanged
from hive_kernel.types import calendar, importing, times
from hive_kernel.types.calendar import REFORM
from hive_kernel.types.holding import literal
from hive_kernel.types.staging import project, shared

_PATH, _ROW = "\0path", "\0row"  # Polars refuses a name that a column of the file has
_BUFFER_BYTES = 1 << 16  # without a buffer, pyarrow reads a whole row group for its first batch
_MANY_FILES, _FEW_ROWS, _MOST_GATHERED_BYTES = 8, 4096, 1 << 27
_INDEX_ACCESS = BY_POSITION["PARQUET"]


class _Run(NamedTuple):
    """Neighbouring files with one schema and one kind of writer."""

    numbers: list[int]
    paths: list[Path]
    has_small_files: bool = False


class _Summary(NamedTuple):
    kind: bytes  # a digest of the schema and the kind of writer
    rows: int


class _Shape(NamedTuple):
    """What the files of a run have in common."""

    names: list[str]
    dtypes: list[pl.DataType]
    timestamps: dict[int, int]  # for each INT96 leaf, the column of which it is part
    has_optional_keys: bool
    is_from_java: bool


def places(layout: Layout, stored: Sequence[str], settings: Settings) -> list[int | None]:
    """Where each of the table's columns is in a file."""
    names = [column.name for column in layout.columns]
    return by_position(stored, names) if _is_by_position(layout, settings) else by_name(stored, names, str.lower)


def leaf_owners(schema: pa.Schema) -> list[int]:
    """For each primitive column of a file, the position of the column of which it is part."""

    def leaves(type_: pa.DataType) -> int:
        type_ = getattr(type_, "storage_type", type_)
        return sum(leaves(type_.field(at).type) for at in range(type_.num_fields)) or 1

    return [at for at, field in enumerate(schema) for _ in range(leaves(field.type))]


def frames(
    layout: Layout, files: Sequence[DataFile], wanted: Mapping[str, int], settings: Settings
) -> Iterator[pl.LazyFrame]:
    for run in _runs(files):
        try:
            yield _rows(layout, run, wanted, settings)
        except MayOverflowError:
            for number, path in zip(run.numbers, run.paths, strict=True):
                yield _rows(layout, _Run([number], [path]), wanted, settings)


def _runs(files: Sequence[DataFile]) -> list[_Run]:
    summaries = {number: found for number, file in enumerate(files) if file.size and (found := _summary(file.path))}
    runs, last, in_run = list[list[int]](), None, set[Path]()
    for number, summary in summaries.items():
        if last != (last := summary.kind) or files[number].path in in_run:  # partitions may share a folder
            runs.append([])
            in_run.clear()
        in_run.add(files[number].path)
        runs[-1].append(number)
    can_gather = sum(file.size for file in files) <= _MOST_GATHERED_BYTES

    def are_small(numbers: list[int]) -> bool:
        return len(numbers) >= _MANY_FILES and sum(summaries[at].rows for at in numbers) < _FEW_ROWS * len(numbers)

    return [_Run(numbers, [files[at].path for at in numbers], can_gather and are_small(numbers)) for numbers in runs]


@while_unchanged(most=16_384)
def _summary(path: Path) -> _Summary | None:
    """If the file has rows."""
    footer = footer_of(path).metadata
    if not footer.num_rows:
        return None
    with columnar.reading(path, "Parquet"):
        schema = str(footer.schema).partition("\n")[2]  # the first line has the object's address
        kind = repr((schema, (footer.metadata or {}).get(b"ARROW:schema"), _is_from_java(footer)))
        return _Summary(sha256(kind.encode()).digest(), footer.num_rows)


@while_unchanged(most=256)
def _shape(path: Path) -> _Shape:
    footer, has_optional_keys = footer_of(path)
    with columnar.reading(path, "Parquet"):
        stored = footer.schema.to_arrow_schema()
        owners = enumerate(leaf_owners(stored))
        timestamps = {leaf: at for leaf, at in owners if footer.schema[leaf].physical_type == "INT96"}
        plain = int96.disguised_footer(path, [], maps_as_lists=True) if has_optional_keys else None
        dtypes = _dtypes(pl.scan_parquet(plain) if plain else _scan([path]), path)
        return _Shape(stored.names, dtypes, timestamps, has_optional_keys, _is_from_java(footer))


def _scan(paths: Sequence[Path], path_column: str | None = None, row_column: str | None = None) -> pl.LazyFrame:
    return pl.scan_parquet(
        list(paths), glob=False, hive_partitioning=False, include_file_paths=path_column, row_index_name=row_column
    )


def _rows(layout: Layout, run: _Run, wanted: Mapping[str, int], settings: Settings) -> pl.LazyFrame:
    path, shape = run.paths[0], _shape(run.paths[0])
    found, dtypes = places(layout, shape.names, settings), shape.dtypes
    read = {name: at for name, column in wanted.items() if (at := found[column]) is not None and dtypes[at] != pl.Null}
    timestamps = {leaf: at for leaf, at in shape.timestamps.items() if at in read.values()}
    leaves = {at: leaf for leaf, at in timestamps.items()}
    # Hive stores UTC, but takes the timestamps of any writer but Java's for wall-clock times.
    skips = settings.enabled("hive.parquet.timestamp.skip.conversion")
    zone = times.clock().zone if timestamps and (shape.is_from_java or not skips) else "UTC"
    is_edited = shape.has_optional_keys or any(dtypes[at].is_nested() for at in leaves)
    if not is_edited:
        damage.suspect(run.paths, partial(_read_through, list(read.values())))
    has_julian_dates = is_edited or _may_have_julian_dates(run.paths, {at: dtypes[at] for at in read.values()})
    types, evolutions = {}, {}
    for name, at in read.items():
        column = layout.columns[wanted[name]]
        if (type_ := importing.hive_type_of(dtypes[at])) is None:
            raise mismatch(path, column, dtypes[at])
        types[name] = type_
        habits = Habits(_is_by_position(layout, settings), has_julian_dates, zone if at in leaves else "UTC")
        evolutions[name] = ParquetEvolution(run.paths, column, type_, habits, dtypes[at].is_unsigned_integer())
    if is_edited:
        names = [shape.names[at] for at in read.values()]
        source = columnar.streamed(partial(_pieces, run, shape, names, list(timestamps)), types, Decoding(_nanos_in))
    else:
        source = _scanned(run, read, has_row_index=bool(leaves))

    def value(name: str) -> pl.Expr:
        if name not in read:
            return literal(None, layout.columns[wanted[name]].type)
        stored, dtype = pl.col(name), dtypes[read[name]]
        if is_edited:
            return evolutions[name].applied_to(stored)
        if read[name] in leaves and isinstance(dtype, pl.Datetime):
            exact = int96_scanning.timestamps(stored, dtype.time_unit, pl.col(_ROW), run.paths, leaves[read[name]])
            return evolutions[name].applied_to(shared(exact))
        return evolutions[name].applied_to(importing.held(stored, dtype))

    return project(source, lambda: {FILE_NUMBER: pl.col(FILE_NUMBER), **{name: value(name) for name in wanted}})


def _scanned(run: _Run, read: Mapping[str, int], *, has_row_index: bool) -> pl.LazyFrame:
    """The row index comes before a file's columns."""
    columns = {name: pl.nth(at + has_row_index) for name, at in read.items()}
    rows = _scan(run.paths, _PATH, _ROW if has_row_index else None).select(_PATH, *[_ROW] * has_row_index, **columns)
    rows = rows.with_columns(_file_number(run).alias(FILE_NUMBER))
    if not run.has_small_files:
        return rows
    # Each file would be a batch, and a function that calls Python takes milliseconds for a batch of any size.
    return rows.map_batches(
        pl.DataFrame.rechunk, predicate_pushdown=False, projection_pushdown=True, slice_pushdown=True
    )


def _dtypes(scan: pl.LazyFrame, path: Path) -> list[pl.DataType]:
    """pyarrow has taken the footer, so the file is most likely sound."""
    try:
        return scan.collect_schema().dtypes()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise execution_error(
            f"{path} is damaged, or has a column of a type that cannot be read here, such as INTERVAL, VARIANT or a"
            " timestamp in a zone like +05:30. Write it again without that type."
        ) from error


def _file_number(run: _Run) -> pl.Expr:
    first = pl.lit(run.numbers[0], pl.UInt32)
    if len(run.paths) == 1:
        return first
    paths = dict(zip(run.numbers, map(str, run.paths), strict=True))
    in_order = pl.Enum(paths.get(number, f"empty {number}") for number in range(run.numbers[0], run.numbers[-1] + 1))
    return pl.col(_PATH).cast(in_order).to_physical().cast(pl.UInt32) + first


def _read_through(columns: list[int], path: Path) -> None:
    with columnar.reading(path, "Parquet"):
        rows = _scan([path], _PATH).select(_PATH, pl.nth(columns))
        rows.sink_batches(lambda _: None)  # collect_batches would hide a panic


def _pieces(
    run: _Run, shape: _Shape, names: list[str], timestamps: Sequence[int], batch_rows: int
) -> Generator[columnar.Piece]:
    for number, path in zip(run.numbers, run.paths, strict=True):
        with columnar.reading(path, "Parquet"):
            footer = pq.read_metadata(int96.disguised_footer(path, timestamps, maps_as_lists=shape.has_optional_keys))
        for batch in checked_batches(path, footer, batch_rows, names):
            yield number, len(batch), [batch[name] for name in names]


def checked_batches(
    path: Path, footer: pq.FileMetaData, rows: int, names: list[str] | None = None
) -> Iterator[pa.RecordBatch]:
    """Unlike Polars, pyarrow compares each page with its checksum, if it has one."""
    with columnar.reading(path, "Parquet"), pa.OSFile(str(path)) as source:
        file = pq.ParquetFile(
            source, metadata=footer, buffer_size=_BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True
        )
        counts = []
        for batch in file.iter_batches(rows, columns=names):
            counts.append(len(batch))
            yield batch
        columnar.check_rows(footer.num_rows, counts)


def _nanos_in(array: pa.Array) -> pl.Series:
    if array.type != int96.BYTES:
        raise unsupported("A Parquet file with INT64 timestamps beside nested INT96 ones or optional map keys")
    return int96.decoded(array)


def _is_by_position(layout: Layout, settings: Settings) -> bool:
    """Unlike the options of a write, the setting goes before the table's property."""
    return settings.configuration.get(_INDEX_ACCESS, layout.properties.get(_INDEX_ACCESS, "")).lower() == "true"


def _is_from_java(footer: pq.FileMetaData) -> bool:
    return bool(footer.created_by.startswith("parquet-mr"))


def _may_have_julian_dates(paths: Sequence[Path], dtypes: Mapping[int, pl.DataType]) -> bool:
    """Without them a date needs no conversion, which would keep a filter from the scan. Statistics mostly tell."""
    if any(dtype.is_nested() for dtype in dtypes.values() if "Date" in str(dtype)):
        return True
    dates = tuple(at for at, dtype in dtypes.items() if dtype == pl.Date)
    return bool(dates) and _has_far_dates(tuple(paths), dates)


@while_unchanged(most=256)
def _has_far_dates(paths: tuple[Path, ...], columns: tuple[int, ...]) -> bool:
    dates = [pl.nth(at) for at in columns]
    odd = [(date < pl.lit(REFORM, pl.Date)) | (date >= pl.lit(calendar.LAST_DAY, pl.Date)) for date in dates]
    return not _scan(paths).filter(reduce(or_, odd)).select(dates).head(1).collect().is_empty()
