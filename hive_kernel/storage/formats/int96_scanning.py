"""A column of INT96 timestamps from Polars' scan, which gives its largest number for one that 64 bits cannot hold.

Only a row group that has such a timestamp is read again, by pyarrow.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import cast

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from hive_kernel.storage.formats import columnar, int96, parquet_footers
from hive_kernel.storage.formats.arrow_columns import held_times
from hive_kernel.types.batches import per_batch
from hive_kernel.types.importing import NANOS_PER_UNIT

_LOST = 2**63 - 1


def timestamps(scanned: pl.Expr, unit: str, row_index: pl.Expr, paths: Sequence[Path], leaf: int) -> pl.Expr:
    """`row_index` counts through all the files, in which the column is this primitive one."""

    @cache
    def row_groups() -> tuple[list[tuple[Path, int]], pl.Series]:
        """The place of each, and its first row."""
        sizes = [parquet_footers.group_sizes(parquet_footers.footer_of(path).metadata) for path in paths]
        places = [(path, at) for path, groups in zip(paths, sizes, strict=True) for at in range(len(groups))]
        return places, pl.Series(np.cumsum([0, *(rows for groups in sizes for rows in groups)]))

    @lru_cache(2)
    def footer(path: Path) -> pq.FileMetaData:
        return pq.read_metadata(int96.disguised_footer(path, [leaf], maps_as_lists=False))

    @lru_cache(2)
    def stored(path: Path, group: int) -> pl.Series:
        with columnar.reading(path, "Parquet"), pa.OSFile(str(path)) as source:
            reader = pq.ParquetFile(source, metadata=footer(path)).reader
            return int96.decoded(reader.read_row_group(group, [leaf]).column(0).combine_chunks())

    def exact(ticks: pl.Series, rows: pl.Series) -> pl.Series:
        least, greatest = cast("tuple[int, int]", (ticks.min() or 0, ticks.max() or 0))
        if max(-least, greatest) * per_tick < _LOST:
            return (ticks if per_tick == 1 else ticks * per_tick).cast(pl.Int128)
        nanos = ticks.cast(pl.Int128) * pl.Series([per_tick], dtype=pl.Int128)
        if greatest == _LOST:
            (places, starts), lost = row_groups(), (ticks == _LOST).arg_true()
            found = pl.DataFrame({"at": lost, "row": rows.gather(lost).cast(pl.Int64)})
            for (group,), part in found.group_by(starts.search_sorted(found["row"], side="right") - 1):
                nanos.scatter(part["at"], stored(*places[group]).gather(part["row"] - starts[group]))
        return held_times(nanos)

    per_tick = NANOS_PER_UNIT[unit]
    return per_batch(exact, pl.Int128(), scanned.to_physical(), row_index)
