"""Python that sees a whole batch of a column at a time, inside a Polars expression."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import cache

import polars as pl

from hive_kernel.errors import HiveError, execution_error
from hive_kernel.types.staging import Staging, is_staging, project, staged_in, where_reached


def per_batch(function: Callable[..., pl.Series], dtype: pl.DataType, *arguments: pl.Expr) -> pl.Expr:
    """Call `function` with a batch of each argument, all of one length."""

    with staged_in(None):
        context = copy_context()  # Polars' threads must see the statement's clock

    def call(batch: Sequence[pl.Series]) -> pl.Series:
        length = next((len(column) for column in batch if len(column) != 1), 1)
        columns = [column if len(column) == length else column.new_from_index(0, length) for column in batch]
        try:
            return context.copy().run(function, *columns)
        except HiveError as error:
            raise _unalterable(error) from None

    return pl.map_batches(arguments, call, dtype, is_elementwise=True)


def always_staged(build: Callable[[pl.Expr], pl.Expr], dtype: pl.DataType, value: pl.Expr) -> pl.Expr:
    """`build(value)`, for one that leans on `shared`. Inside a list, each batch of items becomes a frame of its own."""
    return build(value) if is_staging() else per_batch(lambda items: computed(items, build), dtype, value)


def with_shortcut(
    shortcut: Callable[[pl.Series], pl.Series], build: Callable[[pl.Expr], pl.Expr], dtype: pl.DataType, value: pl.Expr
) -> pl.Expr:
    """`build(value)`, which is computed only for the unusual values: those for which the shortcut gives NULL."""

    @cache
    def steps() -> tuple[Staging, pl.Expr]:
        with staged_in(staging := Staging()):
            return staging, build(pl.col("item"))

    def answers(values: pl.Series) -> pl.Series:
        usual = shortcut(values)
        if usual.null_count() == values.null_count():
            return usual
        others = (usual.is_null() & values.is_not_null()).arg_true()
        staging, answer = steps()
        rows = staging.apply(values.gather(others).to_frame("item").lazy()).with_columns(answer=answer)
        return usual.scatter(others, rows.collect(engine="in-memory", optimizations=pl.QueryOptFlags.none())["answer"])

    return per_batch(answers, dtype, value)


def where_present(build: Callable[[pl.Expr], pl.Expr], dtype: pl.DataType, value: pl.Expr) -> pl.Expr:
    """`build(value)`, at no cost for a NULL, which stays."""
    nothing = pl.Series([None], dtype=dtype)
    return with_shortcut(lambda values: nothing.new_from_index(0, len(values)), build, dtype, value)


def kept_where(values: pl.Series, are_kept: pl.Series) -> pl.Series:
    """NULL in place of the others."""
    return values if are_kept.all(ignore_nulls=False) else values.zip_with(are_kept, values.clear(1))


def computed(items: pl.Series, build: Callable[[pl.Expr], pl.Expr]) -> pl.Series:
    """`build` over a column at hand, in a frame of its own."""
    frame = project(items.to_frame("item").lazy(), lambda: {"item": build(pl.col("item"))})
    return frame.collect(engine="in-memory").to_series()


def _unalterable(error: HiveError) -> HiveError:
    """Polars makes an exception anew from its class, with the plan added to its text. This class ignores that text."""

    class StatementError(HiveError):
        def __init__(self, *_: object) -> None:
            Exception.__init__(self, error.message)
            vars(self).update(vars(error))

    return StatementError()


def failing_where(value: pl.Expr, culprit: pl.Expr, dtype: pl.DataType, message: str) -> pl.Expr:
    """The value, unless a culprit is not NULL. That stops the statement, and fills the {} in the message."""

    def check(values: pl.Series, culprits: pl.Series) -> pl.Series:
        if culprits.null_count() < len(culprits):
            raise execution_error(message.format(culprits.drop_nulls()[0]))
        return values

    return per_batch(check, dtype, value, where_reached(culprit))
