"""Rows sorted into groups by their keys, on the disk once there are too many to hold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from hive_kernel.storage.formats.interface import Extent
from hive_kernel.storage.streaming import streamed

_MOST_HELD_BYTES = 1 << 24
_VIEW_BYTES = 16  # of each string, which Polars leaves out of its estimate
Key = tuple[Any, ...]
Write = Callable[[pl.LazyFrame, Path], tuple[Path, Extent]]


class WaitingRows:
    """Each group keeps the order in which its rows came. `write` makes a file of one."""

    def __init__(self, write: Write, no_rows: pl.DataFrame, keys: Sequence[str], folder: Path) -> None:
        self._write, self._no_rows, self._keys, self._spill = write, no_rows, keys, folder / "spill"
        self._waiting, self._waiting_bytes = list[pl.DataFrame](), 0
        self._spilled: dict[Key, list[tuple[int, int]]] = defaultdict(list)  # the start and size of each run of rows
        self._last: dict[Key, pl.DataFrame] = {}

    def values(self, columns: Sequence[str]) -> dict[str, pl.Expr]:
        """What a batch must have beside the keys."""
        return {name: pl.col(name) for name in columns}

    def add(self, batch: pl.DataFrame) -> None:
        self._waiting.append(batch)
        self._waiting_bytes += int(batch.estimated_size()) + _VIEW_BYTES * batch.height * batch.dtypes.count(
            pl.String()
        )
        if self._waiting_bytes > _MOST_HELD_BYTES:
            with self._spill.open("ab") as spill:
                for key, rows in self._taken().items():
                    self._spilled[key].append((spill.tell(), spill.write(rows.write_ipc_stream(None).getbuffer())))

    def write(self, key: Key, path: Path) -> tuple[Path, Extent]:
        """Once all rows have been added."""
        return self._write(self._rows(key), path)

    def _rows(self, key: Key) -> pl.LazyFrame:
        if self._waiting:
            self._last = self._taken()
        last, runs = self._last.get(key, self._no_rows), self._spilled.get(key, [])

        def batches() -> Generator[pl.DataFrame]:
            for start, size in runs:
                with self._spill.open("rb") as spill:
                    spill.seek(start)
                    run = spill.read(size)
                yield pl.read_ipc_stream(run)
            yield last

        if sum(size for _, size in runs) < _MOST_HELD_BYTES // 2:
            return pl.concat(batches()).lazy()
        return streamed(batches, last.schema)

    def _taken(self) -> dict[Key, pl.DataFrame]:
        rows, self._waiting, self._waiting_bytes = pl.concat(self._waiting), [], 0
        return rows.partition_by(self._keys, as_dict=True, include_key=False)
