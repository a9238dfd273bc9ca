"""The rows of the whole result that pass the filters, in the chosen order."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from hive_kernel.display.grid.columns import Column
from hive_kernel.display.grid.filters import condition, containing
from hive_kernel.errors import HiveError
from hive_kernel.explain.meaning.wording import cut


class View:
    """Columns go by their positions. A filter that cannot be read is left out, and is among the `problems`."""

    def __init__(
        self,
        columns: Sequence[Column],
        sort: Sequence[tuple[int, bool]] = (),
        filters: Sequence[tuple[int, str]] = (),
        search: str = "",
    ) -> None:
        self._columns = columns
        self.meanings: dict[int, str] = {}
        self.problems: dict[int, str] = {}
        tests = []
        for at, typed in filters:
            try:
                meaning, passes = condition(columns[at], typed)
            except HiveError as error:
                self.problems[at] = error.message
            else:
                self.meanings[at] = cut(meaning, 100)
                tests.append(passes)
        if search:
            tests.append(containing(columns, search))
        self._positions = self._arranged(tests, sort) if tests or sort else None
        self.height = len(columns[0].values if self._positions is None else self._positions)

    def column(self, at: int, start: int = 0, length: int | None = None) -> Column:
        column = self._columns[at]
        if self._positions is None:
            return column.holding(column.values.slice(start, length))
        return column.holding(column.values.gather(self._positions.slice(start, length)))

    def _arranged(self, tests: Sequence[pl.Series], sort: Sequence[tuple[int, bool]]) -> pl.Series:
        ordered = [(key, is_descending) for at, is_descending in sort for key in self._columns[at].sort_keys()]
        keys = {str(rank): key for rank, (key, _) in enumerate(ordered)}
        rows = pl.DataFrame(
            {"position": pl.int_range(len(self._columns[0].values), dtype=pl.UInt32, eager=True), **keys}
        )
        rows = rows.filter(*tests) if tests else rows
        if sort:  # as in Hive, NULL is the least value and NaN the greatest
            descending = [is_descending for _, is_descending in ordered]
            rows = rows.sort(list(keys), descending=descending, nulls_last=descending, maintain_order=True)
        return rows["position"]
