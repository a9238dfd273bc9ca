"""Columns of made-up values. Each depends on the seed and the row's number alone, by arithmetic on integers, so that
no release of a library and no processor can change it."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence

import polars as pl

from hive_kernel.on_demand import np


class Draws:
    """For some rows of a table. Each draw has a name, and draws of different names are independent."""

    def __init__(self, seed: int, numbers: range, size: int) -> None:
        self.size = size  # that was asked for
        self.number = pl.int_range(numbers.start, numbers.stop, eager=True)
        self._seed = seed

    def below(self, limit: int, name: str, of: pl.Series | None = None) -> pl.Series:
        """From 0 to limit - 1. Rows that agree in `of` get the same."""
        stream = (self._seed * 0xD1342543DE82EF95 + (zlib.crc32(name.encode()) << 32)) % 2**64
        counters = (self.number if of is None else of).to_numpy().astype(np.uint64)
        bits = (counters + np.uint64(stream)) * np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):  # SplitMix64
            bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
        return pl.Series((bits ^ (bits >> np.uint64(31))) % np.uint64(limit)).cast(pl.Int64)

    def one_of(self, choices: Sequence[str], name: str, of: pl.Series | None = None) -> pl.Series:
        return pl.Series(choices).gather(self.below(len(choices), name, of))

    def weighted(self, weights: Mapping[str | None, int], name: str, of: pl.Series | None = None) -> pl.Series:
        choices = pl.Series([choice for choice, weight in weights.items() for _ in range(weight)], dtype=pl.String)
        return choices.gather(self.below(len(choices), name, of))

    def percent(self, share: int, name: str, of: pl.Series | None = None) -> pl.Series:
        """True for about that share of the rows."""
        return self.below(100, name, of) < share

    def rising(self, limit: int) -> pl.Series:
        """Evenly from 0 in the table's first row to under the limit in its last."""
        return self.number * limit // self.size
