"""Computing a sub-expression once.

A Polars expression is a tree, so one that uses its argument twice doubles in size with each level of nesting.
`shared` moves the argument into a column of its own, which `Staging.apply` adds to the frame beforehand.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial

import polars as pl

Reach = Callable[[Sequence[pl.Expr]], pl.Expr]

_RUN = 32  # even, so that a condition stays with its result
_current: ContextVar[Staging | None] = ContextVar("staging", default=None)


class Staging:
    def __init__(self) -> None:
        self._layers: list[list[pl.Expr]] = []
        self._layer_of: dict[str, int] = {}
        self.guard: Callable[[], list[pl.Expr]] = list  # what a row meets if it reaches what is being built

    @property
    def names(self) -> list[str]:
        return list(self._layer_of)

    def add(self, expression: pl.Expr, name: str = "") -> pl.Expr:
        layer = 1 + max((self._layer_of.get(name, -1) for name in expression.meta.root_names()), default=-1)
        name = name or f"shared {len(self._layer_of)}"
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


def stage_as(name: str, expression: pl.Expr) -> None:
    staging = _current.get()
    assert staging
    staging.add(expression, name)


def shared(expression: pl.Expr) -> pl.Expr:
    """The same values, cheap to mention many times."""
    staging = _current.get()
    if staging is None or expression.meta.is_column() or expression.meta.is_literal():
        return expression
    return staging.add(expression)


def is_staging() -> bool:
    return _current.get() is not None


def each(items: pl.Expr, transform: Callable[[pl.Expr], pl.Expr]) -> pl.Expr:
    """Transform the items of a list. They are no column of the frame, so nothing inside can be staged."""
    with staged_in(None):
        return items.list.eval(transform(pl.element()))


def project(frame: pl.LazyFrame, build: Callable[[], dict[str, pl.Expr]]) -> pl.LazyFrame:
    """Just the columns that `build` returns, with a row for each row of `frame`."""
    staging = Staging()
    with staged_in(staging):
        columns = build() or {"row": pl.lit(True)}  # a frame without columns would lose its height
    # A select of literals alone would have one row. The columns are made under new names, because Polars' optimizer may
    # move one that replaces a column ahead of another that reads the old values.
    made = {f"made {name}": value for name, value in columns.items() if not value.meta.is_column()}
    frame = staging.apply(frame).with_columns(**made) if made else staging.apply(frame)
    kept = {name: pl.col(f"made {name}") if f"made {name}" in made else value for name, value in columns.items()}
    return frame.select(value.alias(name) for name, value in kept.items())


def built_in_turn(builders: Iterable[Callable[[], pl.Expr]], reaches: Reach | None, subjects: int) -> list[pl.Expr]:
    """A function's arguments. From the earlier ones, `reaches` gives the rows for which Hive computes the next.

    It sees them a run at a time, each after the first `subjects`, or a long CASE would grow with its square.
    """
    staging, values = _current.get(), list[pl.Expr]()
    if staging is None or reaches is None:
        return [build() for build in builders]
    around = staging.guard

    @cache
    def guard(count: int) -> list[pl.Expr]:
        start = subjects + max(count - subjects - 1, 0) // _RUN * _RUN
        for at in (seen := [*range(subjects), *range(start, count)]):
            values[at] = shared(values[at])
        own = shared(reaches([values[at] for at in seen]).fill_null(False))
        tests = [*(guard(start) if start > subjects else around()), own]
        return tests if len(tests) < _RUN else [shared(pl.all_horizontal(tests))]

    for build in builders:
        values.append(build())  # one at a time, since the guard reads them
        staging.guard = partial(guard, len(values))
    staging.guard = around
    return values


def where_reached(value: pl.Expr) -> pl.Expr:
    """NULL where Hive would not come to this branch. Polars computes all, so a function that can fail needs it."""
    staging = _current.get()
    tests = staging.guard() if staging else []
    return pl.when(tests).then(value) if tests else value
