"""Sorting rows that are at hand. numpy sorts plain words twenty times as fast as Polars sorts by several keys."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import polars as pl

from hive_kernel.on_demand import NDArray, np
from hive_kernel.operators.expressions import SortKey

_Field = tuple["NDArray[np.uint64]", int]  # numbers that sort as a key does, and how many bits they need
_WORD = 64


def in_order(rows: pl.DataFrame, values: Sequence[pl.Expr], keys: Sequence[SortKey]) -> pl.DataFrame:
    """Ties keep their order."""
    if rows.height < 2:
        return rows
    columns = rows.select(value.alias(str(at)) for at, value in enumerate(values)).get_columns()
    if all(map(_has_numbers, columns)):
        fields = [field for column, key in zip(columns, keys, strict=True) for field in _fields(column, key)]
        return rows.rechunk()[_order(fields, rows.height)]
    return sorted_by(rows.lazy(), values, keys).collect()


def sorted_by(rows: pl.LazyFrame, values: Sequence[pl.Expr], keys: Sequence[SortKey]) -> pl.LazyFrame:
    """Under a limit, Polars keeps only the first rows as they stream by."""
    descending, nulls_last = [key.descending for key in keys], [not key.nulls_first for key in keys]
    return rows.sort(values, descending=descending, nulls_last=nulls_last, maintain_order=True)


def _has_numbers(column: pl.Series) -> bool:
    """Strings are numbered by sorting the different ones, which pays only if they repeat."""
    if column.dtype == pl.String:
        return bool(column.to_frame().select(4 * pl.first().approx_n_unique().cast(pl.Int64) < pl.len()).item())
    return column.to_physical().dtype.is_integer() or column.dtype == pl.Boolean


def _fields(column: pl.Series, key: SortKey) -> Iterator[_Field]:
    """From the most significant to the least."""
    if column.has_nulls():
        yield (column.is_null() != key.nulls_first).cast(pl.UInt64).to_numpy(), 1
    if column.null_count() == len(column):
        return
    if column.dtype == pl.String:
        column = column.cast(pl.Enum(column.drop_nulls().unique().sort()))
    column = column.to_physical().fill_null(strategy="min")
    halves = [column // 2**32 // 2**32, column] if column.dtype == pl.Int128 else [column]
    if len(halves) > 1 and (narrow := column.cast(pl.Int64, strict=False)).null_count() == 0:
        halves = [narrow]
    for at, half in enumerate(halves):
        numbers = half.cast(pl.UInt64 if at else pl.Int64, wrap_numerical=True).to_numpy()
        distances = (numbers.max() - numbers if key.descending else numbers - numbers.min()).view(np.uint64)
        yield distances, int(distances.max()).bit_length()


def _order(fields: Sequence[_Field], count: int) -> NDArray[np.uint32]:
    """A radix sort. Each pass sorts words that hold the next bits of the keys, above the row's place so far."""
    place_bits, order = count.bit_length(), None
    places = np.arange(count, dtype=np.uint32)
    for words in _words(fields, place_bits):
        words = words if order is None else words[order]
        words |= places
        words.sort()
        moves = words.astype(np.uint32) & (2**place_bits - 1)
        order = moves if order is None else order[moves]
    return places if order is None else order


def _words(fields: Sequence[_Field], lowest: int) -> Iterator[NDArray[np.uint64]]:
    """The fields' bits, from the least significant on, in words whose lowest bits stay free."""
    words, used = None, lowest
    for numbers, bits in reversed(fields):
        while bits:
            shifted = numbers << np.uint64(used)
            words = shifted if words is None else np.bitwise_or(words, shifted, out=words)
            taken = min(bits, _WORD - used)
            used, bits = used + taken, bits - taken
            if used == _WORD:
                yield words
                numbers, words, used = numbers >> np.uint64(taken), None, lowest
    if words is not None:
        yield words
