"""Computing a sub-expression once.

A Polars expression is a tree, so one that uses its argument twice doubles in size with each level of nesting.
`shared` moves the argument into a column of its own, which `Staging.apply` adds to the frame beforehand.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import polars as pl

_current: ContextVar[Staging | None] = ContextVar("staging", default=None)


class Staging:
    def __init__(self) -> None:
        self._layers: list[list[pl.Expr]] = []
        self._layer_of: dict[str, int] = {}

    @property
    def names(self) -> list[str]:
        return list(self._layer_of)

    def add(self, expression: pl.Expr) -> pl.Expr:
        layer = 1 + max((self._layer_of.get(name, -1) for name in expression.meta.root_names()), default=-1)
        name = f"shared {len(self._layer_of)}"
        self._layer_of[name] = layer
        if layer == len(self._layers):
            self._layers.append([])
        self._layers[layer].append(expression.alias(name))
        return pl.col(name)

    def apply(self, frame: pl.LazyFrame) -> pl.LazyFrame:
        for layer in self._layers:
            frame = frame.with_columns(layer)
        return frame


@contextmanager
def staged_in(staging: Staging | None) -> Iterator[None]:
    token = _current.set(staging)
    try:
        yield
    finally:
        _current.reset(token)


def shared(expression: pl.Expr) -> pl.Expr:
    """The same values, cheap to mention many times."""
    staging = _current.get()
    if staging is None or expression.meta.is_column() or expression.meta.is_literal():
        return expression
    return staging.add(expression)


def each(items: pl.Expr, transform: Callable[[pl.Expr], pl.Expr]) -> pl.Expr:
    """Transform the items of a list. They are no column of the frame, so nothing inside can be staged."""
    with staged_in(None):
        return items.list.eval(transform(pl.element()))


def project(frame: pl.LazyFrame, build: Callable[[], dict[str, pl.Expr]]) -> pl.LazyFrame:
    """Just the columns that `build` returns, with a row for each row of `frame`."""
    staging = Staging()
    with staged_in(staging):
        columns = build() or {"row": pl.lit(True)}  # a frame without columns would lose its height
    # A select of literals alone would have one row.
    return staging.apply(frame).with_columns(**columns).select(list(columns))
