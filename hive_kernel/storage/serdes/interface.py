"""What each SerDe can do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import polars as pl

from hive_kernel.catalog.model import Column, Layout
from hive_kernel.types.model import STRING, HiveType

FROM_DESERIALIZER = "from deserializer"  # Hive's comment on a column that the SerDe describes


class SerDe(ABC):
    """Making one refuses a layout that Hive would not create, or that we could not follow."""

    columns: tuple[Column, ...]  # as DESCRIBE shows them
    charset = "utf-8"  # Python's codec between a file's bytes and the lines

    @abstractmethod
    def __init__(self, layout: Layout, configuration: Mapping[str, str]) -> None: ...

    @abstractmethod
    def decode(self, line: pl.Expr, types: Mapping[int, HiveType], origin: pl.Expr | None = None) -> list[pl.Expr]:
        """The columns at these positions, as these types. `origin` is the file that an error should name."""

    @abstractmethod
    def encode(self, values: Sequence[pl.Expr], types: Sequence[HiveType]) -> pl.Expr:
        """A line, without its end."""

    def checked(self, lines: pl.LazyFrame, line: pl.Expr, origin: pl.Expr) -> pl.LazyFrame:
        """For a query that wants no column: the same lines, but failing at one that is no row."""
        return lines

    def raw_size(self, line: pl.Expr) -> pl.Expr:
        """What a line adds to rawDataSize. Most SerDes count nothing."""
        return pl.when(line.is_not_null()).then(0)

    def field_sizes(self, line: pl.Expr) -> list[pl.Expr]:
        """The bytes of each column's text, or no sizes if they are not known."""
        return [text.str.len_bytes() for text in self.decode(line, dict.fromkeys(range(len(self.columns)), STRING))]
