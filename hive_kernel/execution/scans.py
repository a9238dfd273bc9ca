"""A table's rows, with its partition values and the virtual columns that say where each came from."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

import polars as pl

from hive_kernel.activity import current_activity
from hive_kernel.catalog.model import Column, Layout
from hive_kernel.catalog.partitions import typed_values
from hive_kernel.errors import execution_error
from hive_kernel.execution.frames import keep
from hive_kernel.execution.ranges import ranges_of
from hive_kernel.operators.expressions import Expression, column_names, frame_name
from hive_kernel.operators.nodes import BLOCK_OFFSET, FILE_NAME, ROW_ID, TableScan
from hive_kernel.settings import Settings
from hive_kernel.storage.folders import Folder
from hive_kernel.storage.formats import format_of
from hive_kernel.storage.formats.interface import FILE_NUMBER, SkipsBlocks
from hive_kernel.storage.splits import Piece, Split, fetched_pieces, job_splits, whole_files
from hive_kernel.syntax.nodes import SplitSample
from hive_kernel.types.batches import per_batch
from hive_kernel.types.casts import can_convert, cast
from hive_kernel.types.holding import literal, make_struct, polars_type
from hive_kernel.types.staging import project

_FEW_ROWS = 10_000  # of a batch


def scan(
    node: TableScan, settings: Settings, *, in_job: bool, passing: Expression | None = None, only: Split | None = None
) -> pl.LazyFrame:
    """It may leave out rows for which `passing` is not true. `only` stands in for all of its files."""
    sample = node.sample if isinstance(node.sample, SplitSample) else None
    count = _rows_per_split(node)
    reader = _Reader(node, settings, in_job, passing=None if node.sample else passing)
    if node.table.rows is not None:
        return reader.from_memory(node.table.rows).slice(0, count)
    if only is not None:
        splits = [only]
    elif sample and in_job:
        splits = job_splits(node.folders, sample, settings)
    elif sample and count is None:
        splits = [fetched_pieces(node.folders, sample, settings)]
    else:
        splits = [whole_files(node.folders, node.sample, in_job=in_job)]
    frames = [reader.rows(split).slice(0, count) for split in splits if split]
    return pl.concat(frames) if frames else reader.no_rows()


def filtered_scan(
    node: TableScan, predicate: Expression, settings: Settings, *, in_job: bool, only: Split | None
) -> pl.LazyFrame:
    """A string points into its batch's memory, so a few that passed would keep the whole of a streamed table there."""
    streams_before = current_activity().streams
    rows = keep(scan(node, settings, in_job=in_job, passing=predicate, only=only), predicate)
    if current_activity().streams == streams_before:
        return rows
    texts = [frame_name(column.name) for column in node.schema if column.name in node.needed and column.type.is_text]
    return rows.with_columns(per_batch(_copied_if_few, pl.String(), pl.col(name)).alias(name) for name in texts)


def _copied_if_few(texts: pl.Series) -> pl.Series:
    return texts + "" if len(texts) < _FEW_ROWS else texts


def scan_each_split(node: TableScan, settings: Settings) -> dict[Hashable, pl.LazyFrame]:
    """The rows of each mapper, by the place at which it starts to read."""
    splits = job_splits(node.folders, node.sample, settings)
    if not splits:
        return {node: scan(node, settings, in_job=True)}
    reader, count = _Reader(node, settings, in_job=True, reads_all_pieces=True), _rows_per_split(node)
    return {(split[0].file.path, split[0].start): reader.rows(split).slice(0, count) for split in splits}


def _rows_per_split(node: TableScan) -> int | None:
    return int(node.sample.amount) if isinstance(node.sample, SplitSample) and node.sample.unit == "rows" else None


class _Reader:
    def __init__(
        self,
        node: TableScan,
        settings: Settings,
        in_job: bool,
        reads_all_pieces: bool = False,
        passing: Expression | None = None,
    ) -> None:
        self._passing = passing
        self._table, self._settings, self._in_job = node.table, settings, in_job
        self._needed = [column for column in node.schema if column.name in node.needed]
        self._positions = {c.name: at for at, c in enumerate(node.table.columns) if c.name in node.needed}
        tested = column_names(passing) if passing else []
        self._tested_first = [self._positions[name] for name in sorted(self._positions, key=lambda n: n not in tested)]
        self._needs_offsets = BLOCK_OFFSET in self._needed
        self._needs_row_ids = ROW_ID in self._needed and node.table.is_transactional
        self._offsets = cache(self._offsets_in)
        self._kept: dict[Path, pl.LazyFrame] | None = {} if reads_all_pieces else None  # files that mappers share

    def no_rows(self) -> pl.LazyFrame:
        empty = pl.LazyFrame(schema={frame_name(column.name): polars_type(column.type) for column in self._needed})
        return project(empty, lambda: {frame_name(c.name): pl.col(frame_name(c.name)) for c in self._needed})

    def from_memory(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        names = rows.collect_schema().names()
        return self._completed(rows, {name: pl.col(names[at]) for name, at in self._positions.items()})

    def rows(self, split: Split) -> pl.LazyFrame:
        """Whole files of one layout are read together, however many partitions they lie in."""

        def batch(piece: Piece) -> Layout | Piece:
            return piece.folder.layout if piece.is_whole and not self._needs_offsets else piece

        current_activity().inputs |= {(piece.file.path, piece.start): piece.end - piece.start for piece in split}
        return pl.concat([self._read(list(pieces)) for _, pieces in groupby(split, batch)])

    def _read(self, pieces: Sequence[Piece]) -> pl.LazyFrame:
        first, layout = pieces[0], pieces[0].folder.layout
        wanted = {f"stored {at}": at for at in self._tested_first if at < len(layout.columns)}
        rows = self._stored(pieces, wanted)
        if self._needs_offsets:
            offsets = format_of(layout.storage).row_offsets(layout, first.file)
            rows = rows.with_columns(pl.lit(offsets).alias(BLOCK_OFFSET.name))
        if self._needs_row_ids:
            rows = rows.with_columns(_row_ids(pieces).alias(ROW_ID.name))
        if not first.is_whole:
            if self._kept is not None:
                if first.file.path not in self._kept:
                    self._kept[first.file.path] = rows.collect().lazy()
                rows = self._kept[first.file.path]
            offsets = self._offsets(first._replace(start=0, end=0))
            start, end = offsets.search_sorted(pl.Series([first.start or -1, first.end]), side="right")
            rows = rows.slice(start, end - start)
        rows = project(rows, lambda: self._converted(first.folder) | {FILE_NUMBER: pl.col(FILE_NUMBER)})
        known = {name: pl.col(frame_name(name)) for name, at in self._positions.items() if f"stored {at}" in wanted}
        known |= {BLOCK_OFFSET.name: pl.col(BLOCK_OFFSET.name)}
        known |= {ROW_ID.name: pl.col(ROW_ID.name)} if self._needs_row_ids else {}
        return self._completed(rows, known | self._of_each_file(pieces))

    def _stored(self, pieces: Sequence[Piece], wanted: dict[str, int]) -> pl.LazyFrame:
        layout, files = pieces[0].folder.layout, [piece.file for piece in pieces]
        file_format = format_of(layout.storage)
        counts_rows = self._needs_offsets or self._needs_row_ids or not pieces[0].is_whole
        if self._passing is None or counts_rows or not isinstance(file_format, SkipsBlocks):
            return file_format.scan(layout, files, wanted, self._settings)
        alike = {at for at in wanted.values() if layout.columns[at].type == self._table.columns[at].type}
        ranges = [each for each in ranges_of(self._passing, self._positions) if each.column in alike]
        return file_format.scan_within(layout, files, wanted, ranges, self._settings)

    def _converted(self, folder: Folder) -> dict[str, pl.Expr]:
        """A partition's columns are the table's by position, whatever their names and types were when it was made."""
        values = {BLOCK_OFFSET.name: pl.col(BLOCK_OFFSET.name)} if self._needs_offsets else {}
        values |= {ROW_ID.name: pl.col(ROW_ID.name)} if self._needs_row_ids else {}
        for name, at in self._positions.items():
            if at < len(folder.layout.columns):
                stored, column = folder.layout.columns[at], self._table.columns[at]
                _check_conversion(stored, column, folder)
                values[frame_name(name)] = cast(pl.col(f"stored {at}"), stored.type, column.type)
        return values

    def _of_each_file(self, pieces: Sequence[Piece]) -> dict[str, pl.Expr]:
        columns = {FILE_NAME.name: pl.Series([f"file:{piece.file.path}" for piece in pieces])}
        keys = [key.name for key in self._table.partition_keys]
        if any(column.name in keys for column in self._needed):
            columns |= zip(keys, typed_values(self._table, [piece.folder.partition for piece in pieces]), strict=True)
        return {name: pl.lit(values).gather(pl.col(FILE_NUMBER)) for name, values in columns.items()}

    def _completed(self, rows: pl.LazyFrame, known: dict[str, pl.Expr]) -> pl.LazyFrame:
        return project(
            rows, lambda: {frame_name(c.name): known.get(c.name, literal(None, c.type)) for c in self._needed}
        )

    def _offsets_in(self, piece: Piece) -> pl.Series:
        """Where rows have no bytes of their own, Hive's reader reports its progress, so they are spread evenly."""
        layout, size = piece.folder.layout, piece.file.size
        offsets = format_of(layout.storage).row_offsets(layout, piece.file)
        if (offsets >= size).any() or (not self._in_job and offsets.n_unique() < len(offsets)):
            return pl.int_range(len(offsets), eager=True) * size // len(offsets)
        return offsets


def _row_ids(pieces: Sequence[Piece]) -> pl.Expr:
    """No transaction, the file's position in its folder, and the row's in its file."""
    positions = {file: at for folder in {piece.folder for piece in pieces} for at, file in enumerate(folder.files)}
    files = pl.lit(pl.Series([positions[piece.file] for piece in pieces], dtype=pl.Int32)).gather(pl.col(FILE_NUMBER))
    return make_struct([pl.lit(0, pl.Int64), files, pl.int_range(pl.len()).over(FILE_NUMBER)])


def _check_conversion(stored: Column, column: Column, folder: Folder) -> None:
    if not can_convert(stored.type, column.type):
        raise execution_error(
            f"The partition {folder.partition.name} holds {stored.type} where {folder.table.name}.{column.name} is"
            f" {column.type}. ALTER TABLE … CASCADE changes the partitions too."
        )
