"""Columns of text or bytes as numpy arrays, for the rules that Polars has no expression for."""

from __future__ import annotations

import polars as pl

from hive_kernel.on_demand import NDArray, np, pa


def all_bytes(column: pl.Series) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The bytes of the values end to end, and how many each has. NULL has none."""
    data = column.cast(pl.Binary).fill_null(b"")
    sizes = data.bin.size().cast(pl.Int64).to_numpy()
    array = data.rechunk().to_arrow().cast(pa.large_binary())
    _, offsets, content = array.buffers()
    start = int(np.frombuffer(offsets, np.int64)[array.offset])
    return np.frombuffer(content or b"", np.uint8)[start : start + sizes.sum()], sizes


def rows_as_binary(matrix: NDArray[np.uint8]) -> pl.Series:
    """One value from each row of bytes."""
    if not matrix.size:
        return pl.repeat(b"", len(matrix), dtype=pl.Binary, eager=True)
    return pl.Series(np.ascontiguousarray(matrix)).arr.to_list().cast(pl.Binary)


def as_text(data: pl.Series) -> pl.Series:
    """All NULL, unless all are valid UTF-8."""
    try:
        return data.cast(pl.String)
    except pl.exceptions.PolarsError:
        return pl.Series(dtype=pl.String).clear(len(data))
