"""Rows sorted into groups by their keys, on the disk once there are too many to hold."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Generator, Sequence
from typing import IO, Any

import polars as pl

from hive_kernel.storage.streaming import streamed

_MOST_HELD_BYTES = 1 << 24
_VIEW_BYTES = 16  # of each string, which Polars leaves out of its estimate
Key = tuple[Any, ...]


class Groups:
    """Each keeps its rows in the order in which they came, without the keys."""

    def __init__(self, schema: pl.Schema, keys: Sequence[str], spill: IO[bytes]) -> None:
        self._keys, self._spill, self._seeking = keys, spill, threading.Lock()
        self._no_rows = schema.to_frame().drop(keys)
        self._waiting, self._waiting_bytes = list[pl.DataFrame](), 0
        self._spilled: dict[Key, list[tuple[int, int]]] = defaultdict(list)  # the start and size of each run of rows
        self._last: dict[Key, pl.DataFrame] = {}

    def add(self, batch: pl.DataFrame) -> None:
        self._waiting.append(batch)
        self._waiting_bytes += int(batch.estimated_size()) + _VIEW_BYTES * batch.height * batch.dtypes.count(
            pl.String()
        )
        if self._waiting_bytes > _MOST_HELD_BYTES:
            for key, rows in self._taken().items():
                run = rows.write_ipc_stream(None).getbuffer()
                self._spilled[key].append((self._spill.tell(), self._spill.write(run)))

    def rows(self, key: Key) -> pl.LazyFrame:
        """Once all have been added."""
        if self._waiting:
            self._last = self._taken()
        last, runs = self._last.get(key, self._no_rows), self._spilled.get(key, [])

        def batches() -> Generator[pl.DataFrame]:
            for start, size in runs:
                with self._seeking:  # a writer that gave up may have left a reader behind
                    self._spill.seek(start)
                    run = self._spill.read(size)
                yield pl.read_ipc_stream(run)
            yield last

        if sum(size for _, size in runs) < _MOST_HELD_BYTES // 2:
            return pl.concat(batches()).lazy()
        return streamed(batches, last.schema)

    def _taken(self) -> dict[Key, pl.DataFrame]:
        rows, self._waiting, self._waiting_bytes = pl.concat(self._waiting), [], 0
        return rows.partition_by(self._keys, as_dict=True, include_key=False)
