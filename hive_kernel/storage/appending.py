"""Lines sorted into plain text files by their keys. Such a file can grow a little at a time, so no row need wait."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from hive_kernel.storage.formats.interface import Extent
from hive_kernel.storage.records import LINE
from hive_kernel.storage.serdes.interface import SerDe
from hive_kernel.storage.spilling import Key


class GrowingFiles:
    def __init__(self, serde: SerDe, keys: Sequence[str], folder: Path) -> None:
        self._serde, self._keys, self._folder = serde, keys, folder
        self._files: dict[Key, tuple[Path, Extent]] = {}

    def values(self, columns: Sequence[str]) -> dict[str, pl.Expr]:
        """What a batch must have beside the keys."""
        return {LINE: self._serde.encode(list(map(pl.col, columns)), [each.type for each in self._serde.columns])}

    def add(self, batch: pl.DataFrame) -> None:
        sized = batch.with_columns(size=self._serde.raw_size(pl.col(LINE)).cast(pl.Int64))
        groups = sized.lazy().group_by(self._keys).agg(LINE, pl.len(), pl.sum("size"))
        texts = groups.with_columns(pl.col(LINE).list.join("\n").cast(pl.Binary)).collect(engine="in-memory")
        for *key, text, rows, size in texts.iter_rows():
            path, before = self._file(tuple(key))
            with path.open("ab") as file:
                file.writelines((text, b"\n"))
            self._files[tuple(key)] = path, Extent(before.rows + rows, before.raw_bytes + size)

    def write(self, key: Key, path: Path) -> tuple[Path, Extent]:
        """Once all rows have been added."""
        if key not in self._files:
            path.touch()
            return path, Extent(0, 0)
        grown, extent = self._files[key]
        return grown.rename(path), extent

    def _file(self, key: Key) -> tuple[Path, Extent]:
        return self._files.get(key) or (self._folder / str(len(self._files)), Extent(0, 0))
