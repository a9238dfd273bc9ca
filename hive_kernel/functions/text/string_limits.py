"""A quick refusal for strings that would exhaust memory."""

from __future__ import annotations

import polars as pl

from hive_kernel.errors import execution_error
from hive_kernel.types.batches import per_batch
from hive_kernel.types.staging import shared, where_reached

LONGEST_STRING = 2**28  # near it, a JVM with the usual heap gives up too
_LARGEST_BATCH = 2**31  # Hive makes one row at a time, and Polars many


def affordable(size: pl.Expr) -> pl.Expr:
    """The number of bytes to make in each row, or NULL in a row that Hive would not come to."""

    def check(sizes: pl.Series) -> pl.Series:
        if (longest := sizes.top_k(1).sum()) > LONGEST_STRING:
            raise execution_error(f"A string of {longest:,} bytes is too long to make.")
        if (total := sizes.sum()) > _LARGEST_BATCH:
            raise execution_error(f"{len(sizes):,} strings of {total:,} bytes in all are too long to make at once.")
        return sizes

    return shared(per_batch(check, pl.Int64(), where_reached(size.cast(pl.Int64))))
