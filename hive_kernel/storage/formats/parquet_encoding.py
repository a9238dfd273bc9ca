"""Encoding a row group on several threads, where pyarrow uses one.

Each thread makes a file of some of the columns, in memory. Their pages, end to end, are those of the row group.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import wait
from functools import partial
from typing import BinaryIO

import numpy as np
import polars as pl
import pyarrow as pa

from hive_kernel.interrupts.threads import started
from hive_kernel.storage.formats import parquet_footers, thrift
from hive_kernel.storage.formats.parquet_footers import MAGIC

_FEWEST_VALUES = 100_000  # that are worth a thread


def write_groups(
    file: BinaryIO, groups: Iterable[pa.Table], encoded: Callable[[pa.Table], pa.Buffer]
) -> list[thrift.Struct]:
    """What the footer must say of each. `encoded` makes a file of one row group."""
    file.write(MAGIC)
    return [parquet_footers.joined([_append(file, part) for part in _parts(group, encoded)]) for group in groups]


def _parts(group: pa.Table, encoded: Callable[[pa.Table], pa.Buffer]) -> Iterator[pa.Buffer]:
    """More of them than cores, since columns differ in cost."""
    count = min(group.num_columns, 2 * pl.thread_pool_size(), len(group) * group.num_columns // _FEWEST_VALUES)
    if count < 2:
        yield encoded(group)
        return
    shares = np.array_split(range(group.num_columns), count)
    parts = [started(partial(encoded, group.select(share.tolist())))[1] for share in shares]
    try:
        yield from (part.result() for part in parts)
    finally:
        wait(parts)


def _append(file: BinaryIO, part: pa.Buffer) -> thrift.Struct:
    source = pa.BufferReader(part)
    [group] = thrift.items(parquet_footers.read(source), parquet_footers.ROW_GROUPS)
    parquet_footers.move(group, file.tell() - len(MAGIC))
    file.write(part[len(MAGIC) : source.tell()])
    return group
