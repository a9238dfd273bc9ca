"""Computing the constants of a long list as columns. One by one, each would be a query of its own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import polars as pl

from hive_kernel.errors import HiveError
from hive_kernel.functions.binding import Bound
from hive_kernel.immutable import immutable
from hive_kernel.operators.expressions import Call, Cast, ColumnRef, Expression, frame_name, walk
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import HiveType

_FEWEST = 8


class _DependsOnConstants(Exception):
    """A function treats a constant otherwise than a column."""


@immutable(eq=False)
class _Varying:
    """An argument that tells a function its type, and nothing else."""

    type: HiveType

    def __getattr__(self, _: str) -> Any:
        raise _DependsOnConstants


def compute_together(items: Sequence[Expression]) -> None:
    """Those parts of them that differ only in their arguments then know their values."""
    if len(items) < _FEWEST:
        return
    alike: dict[tuple[Any, ...], list[Expression]] = defaultdict(list)
    for part in (part for item in items for part in walk(item)):
        if isinstance(part, Call | Cast) and part.is_constant and "value" not in vars(part):
            types = part.type, *(each.type for each in part.arguments)
            if all(each.is_primitive for each in types):
                alike[part.depth, isinstance(part, Call) and part.function, types].append(part)
    for key in sorted(alike, key=lambda key: key[0]):
        # A constant that fails does so again by itself, where the error has its place.
        with suppress(_DependsOnConstants, HiveError, pl.exceptions.PolarsError):
            if len(parts := alike[key]) >= _FEWEST:
                for part, value in zip(parts, _values(parts), strict=True):
                    vars(part)["value"] = value


def _values(parts: Sequence[Expression]) -> list[Any]:
    first, rows = parts[0], pl.LazyFrame(height=len(parts))
    arguments = list(first.arguments)
    for at, given in enumerate(zip(*(part.arguments for part in parts), strict=True)):
        if any(each != given[0] for each in given):
            arguments[at] = ColumnRef(given[0].type, name := str(at))
            values = [each.value for each in given]
            rows = rows.with_columns(pl.Series(frame_name(name), values, polars_type(given[0].type)))
    if isinstance(first, Call):
        bound = first.function.bind(*(each if each.is_constant else _Varying(each.type) for each in arguments))
        assert isinstance(bound, Bound)
        first = replace(first, bound=bound)
    return replace(first, arguments=tuple(arguments)).values_in(rows)
