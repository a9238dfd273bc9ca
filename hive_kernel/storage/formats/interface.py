"""What each file format can do. A format is a module with these functions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

import polars as pl

from hive_kernel.catalog.model import Column, Layout
from hive_kernel.settings import Settings
from hive_kernel.storage.files import DataFile

FILE_NUMBER = "file number"


class Extent(NamedTuple):
    """How much files hold: Hive's numRows and rawDataSize."""

    rows: int
    raw_bytes: int

    @staticmethod
    def total(extents: Sequence[Extent]) -> Extent:
        return Extent(sum(each.rows for each in extents), sum(each.raw_bytes for each in extents))


class Block(NamedTuple):
    """A stripe, a row group, or the whole of a file that has neither."""

    name: str
    compression: str
    rows: int
    column_bytes: Mapping[str, int]


class Range(NamedTuple):
    """Where a column's values must lie for a row to be of use, ends included. None is no end."""

    column: int
    low: int | bytes | None  # an integer, a date's day number, or a string in UTF-8
    high: int | bytes | None

    def excludes(self, least: Any, greatest: Any) -> bool:
        return (self.low is not None and greatest < self.low) or (self.high is not None and least > self.high)


@runtime_checkable
class SkipsBlocks(Protocol):
    """A format that has statistics, but no scan of Polars' own to take a filter."""

    def scan_within(
        self,
        layout: Layout,
        files: Sequence[DataFile],
        wanted: Mapping[str, int],
        ranges: Sequence[Range],
        settings: Settings,
    ) -> pl.LazyFrame:
        """Like `scan`, but it may leave out rows that lie outside any of the ranges."""


class FileFormat(Protocol):
    """A file that cannot be read gives a `HiveError` that names it."""

    def columns(self, layout: Layout) -> tuple[Column, ...]:
        """As the SerDe reports them. Refuses a layout that Hive would not create, or that we could not follow."""

    def recognizes(self, path: Path) -> bool:
        """Whether LOAD DATA takes this file for one of the format's."""

    def checked_sizes(self, file: DataFile) -> Iterable[int]:
        """Reads the file piece by piece, if that can show damage. For each, its cost in decompressed bytes."""

    def scan(
        self, layout: Layout, files: Sequence[DataFile], wanted: Mapping[str, int], settings: Settings
    ) -> pl.LazyFrame:
        """The columns at these positions, under these names, and FILE_NUMBER: a UInt32 position in `files`."""

    def is_splittable(self, layout: Layout, file: DataFile) -> bool:
        """Whether several mappers can share the file."""

    def row_offsets(self, layout: Layout, file: DataFile) -> pl.Series:
        """For each row of `scan`, the byte at which it starts, or at which the block that holds it does."""

    def write(self, layout: Layout, rows: pl.LazyFrame, path: Path, settings: Settings) -> tuple[Path, Extent]:
        """`rows` has the layout's columns, in order. The path may gain a codec's suffix."""

    def measure(self, layout: Layout, files: Sequence[DataFile]) -> Extent:
        """What ANALYZE TABLE counts."""

    def blocks(self, layout: Layout, file: DataFile) -> list[Block]:
        """What SHOW FILES shows."""
