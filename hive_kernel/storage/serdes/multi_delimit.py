"""MultiDelimitSerDe: LazySimpleSerDe with a delimiter of several characters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from hive_kernel.catalog.model import Layout
from hive_kernel.errors import HiveError, unsupported
from hive_kernel.storage.serdes.delimited import DelimitedSerDe
from hive_kernel.storage.serdes.interface import FROM_DESERIALIZER, SerDe
from hive_kernel.types.staging import shared


class MultiDelimitSerDe(DelimitedSerDe):
    def __init__(self, layout: Layout, configuration: Mapping[str, str]) -> None:
        properties = dict(layout.properties)
        if not (delimiter := properties.pop("field.delim", "")):
            raise HiveError("MultiDelimitSerDe needs the SerDe property field.delim.")
        for ignored in ("serialization.format", "colelction.delim", "timestamp.formats"):
            properties.pop(ignored, None)
        super().__init__(layout._replace(properties=properties), {})
        if self._escaping or self._is_bytewise:
            raise unsupported("MultiDelimitSerDe with escape.delim, a binary column or an item delimiter beyond ASCII")
        self._separators[0] = delimiter
        self.columns = tuple(replace(column, comment=FROM_DESERIALIZER) for column in self.columns)

    def raw_size(self, line: pl.Expr) -> pl.Expr:
        return SerDe.raw_size(self, line)

    def cutting(self, wanted: Mapping[str, int]) -> None:
        return None

    def _columns_in(self, line: pl.Expr, last: int) -> list[pl.Expr]:
        """The last column takes the rest, in which each delimiter has become Ctrl-A."""
        delimiter, count = self._separators[0], len(self.columns)
        fields = shared(line.str.splitn(delimiter, count))
        *others, rest = (fields.struct.field(f"field_{at}") for at in range(count))
        return [*others, rest.str.replace_all(delimiter, "\x01", literal=True)]
