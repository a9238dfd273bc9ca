"""The one Python loop over values: the last resort for what Polars cannot express. Its users are listed in the docs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import polars as pl

from hive_kernel.interrupts.threads import ending_with_its_query
from hive_kernel.types.batches import per_batch


def per_distinct(function: Callable[..., Any], dtype: pl.DataType, *arguments: pl.Expr) -> pl.Expr:
    """Call `function` once for each distinct row of arguments. A row with a NULL argument gives NULL."""
    return per_batch(lambda *batch: map_distinct(function, dtype, *batch), dtype, *arguments)


def map_distinct(function: Callable[..., Any], dtype: pl.DataType, *arguments: pl.Series) -> pl.Series:
    if any(argument.null_count() == len(argument) for argument in arguments):
        return pl.Series(dtype=dtype).clear(len(arguments[0]))
    rows = pl.DataFrame({str(at): argument for at, argument in enumerate(arguments)})
    distinct = rows.drop_nulls().unique()
    values = ending_with_its_query(lambda: [function(*row) for row in distinct.iter_rows()])
    answers = distinct.with_columns(answer=pl.Series(values, dtype=dtype))
    return rows.join(answers, on=rows.columns, how="left", maintain_order="left")["answer"]
