"""The public `Result`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import polars as pl

from hive_kernel.errors import HiveError
from hive_kernel.execution.failures import as_hive_errors
from hive_kernel.types.casts import to_string
from hive_kernel.types.export import exported, within_pythons_years
from hive_kernel.types.model import STRING, HiveType
from hive_kernel.types.printing import printed
from hive_kernel.types.staging import project

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from hive_kernel.explain.comparison import Comparison
    from hive_kernel.explain.plan import Plan


class Result:
    """What one statement gave. Get one from `Session.execute`."""

    def __init__(
        self,
        columns: Sequence[tuple[str, HiveType]] = (),
        rows: pl.DataFrame | None = None,
        *,
        plan: Callable[[], Plan] | None = None,
        mappers: Callable[[], int] = int,
        is_plan_costly: bool = False,
        unpadded: Collection[int] = (),
        note: str = "",
        changed_rows: int | None = None,
    ) -> None:
        self._columns = columns
        self._rows = pl.DataFrame() if rows is None else rows
        self._make_plan = plan
        self._count_mappers = mappers
        self._is_plan_costly = is_plan_costly  # beside the statement itself, so that no output waits for it
        self._unpadded = unpadded  # the columns that print without trailing zeros or spaces
        self._note = note  # what a statement without rows did, or what an EXPLAIN supposes
        self._changed_rows = changed_rows  # written, updated or deleted
        self._is_plan = False
        self._is_setting = False  # the CLI reports no time for SET and RESET
        self._has_failed = False  # and the script has gone on
        self._is_cut = False  # a server has more rows
        self.warnings: list[str] = []
        self.log: list[str] = []  # a server's
        self.comparison: Comparison | None = None  # of an EXPLAIN COMPARE

    @property
    def schema(self) -> list[tuple[str, str]]:
        """Each column's name and Hive type. Empty for a statement without rows."""
        return [(name, str(hive_type)) for name, hive_type in self._columns]

    @cached_property
    def plan(self) -> Plan | None:
        """The plan of a query, an INSERT or an EXPLAIN."""
        with as_hive_errors():
            return self._make_plan() if self._make_plan else None

    @cached_property
    def mappers(self) -> int:
        """How many mappers Hive would start to read the tables. 0 if it would need no job."""
        with as_hive_errors():
            return self._count_mappers()

    @cached_property
    def _mappers_if_known(self) -> int | None:
        """A plan that is too large to make must not keep the rows from being shown."""
        try:
            return None if self._is_plan_costly else self.mappers
        except HiveError:
            return None

    def to_lines(self) -> list[str]:
        """The rows as the Hive CLI prints them: tabs between values, NULL, and JSON for nested values."""
        if not self._columns:
            return []
        return self._texts(pl.concat_str(pl.all().fill_null("NULL"), separator="\t")).to_series().to_list()

    def to_polars(self) -> pl.DataFrame:
        """A name that occurs again gets a suffix: id, id_1."""
        return self._exported(truncate=False)

    def to_arrow(self) -> pa.Table:
        return self.to_polars().to_arrow()

    def to_pandas(self) -> pd.DataFrame:
        """With Arrow's types, so that integers stay exact beside NULLs."""
        return self.to_polars().to_pandas(use_pyarrow_extension_array=True)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """For any library that takes Arrow. It can be read any number of times."""
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        """Python's datetime stops at microseconds."""
        with within_pythons_years("a date in this result"):
            yield from self._exported(truncate=True).iter_rows()

    def __repr__(self) -> str:
        return f"<Result of {self._rows.height} rows: {', '.join(f'{name} {kind}' for name, kind in self.schema)}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from hive_kernel.display.result import result_bundle

        return result_bundle(self)

    def _ipython_display_(self) -> None:
        from hive_kernel.display.showing import show_result

        show_result(self)

    def _texts(self, selected: pl.Expr | None = None) -> pl.DataFrame:
        """Each value as it prints, or what is selected of those. NULL stays NULL."""
        rows = self._rows

        def columns() -> dict[str, pl.Expr]:
            return {
                str(at): (to_string if at in self._unpadded else printed)(pl.col(name), self._columns[at][1])
                for at, name in enumerate(rows.columns)
            }

        with as_hive_errors():
            texts = project(rows.lazy(), columns)
            return (texts if selected is None else texts.select(selected)).collect()

    def _exported(self, truncate: bool) -> pl.DataFrame:
        taken = {name for name, _ in self._columns}
        columns: dict[str, pl.Series] = {}
        with as_hive_errors():
            for (name, hive_type), column in zip(self._columns, self._rows, strict=True):
                suffixed = (f"{name}_{n}" for n in range(1, len(self._columns) + 1))
                free = name if name not in columns else next(n for n in suffixed if n not in taken and n not in columns)
                columns[free] = exported(column.alias(free), hive_type, truncate=truncate)
        return pl.DataFrame(columns)


def text_result(names: Sequence[str], rows: Sequence[Sequence[str]]) -> Result:
    """The answer of SHOW, DESCRIBE or SET."""
    return Result([(name, STRING) for name in names], pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row"))


def explain_result(lines: Sequence[str]) -> Result:
    return text_result(["Explain"], [[line] for line in lines])


def plan_result(plan: Plan) -> Result:
    result = explain_result(plan.to_text().split("\n"))
    result._make_plan, result._is_plan = lambda: plan, True
    return result
