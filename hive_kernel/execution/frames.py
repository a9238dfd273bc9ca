"""The steps that every operator's frame is made of."""

from __future__ import annotations

from collections.abc import Mapping

import polars as pl

from hive_kernel.execution.repeated_parts import built_together
from hive_kernel.operators.calls import conjuncts
from hive_kernel.operators.expressions import Call, Expression, frame_name, walk
from hive_kernel.types.staging import Staging, project, staged_in


def compute(frame: pl.LazyFrame, values: Mapping[str, Expression]) -> pl.LazyFrame:
    return project(frame, lambda: dict(zip(map(frame_name, values), built_together([*values.values()]), strict=True)))


def keep(frame: pl.LazyFrame, predicate: Expression) -> pl.LazyFrame:
    """In `a AND rand(1) < 0.5`, only the rows that pass `a` draw a number. So too for a call of Python."""
    calls_python = any(isinstance(part, Call) and part.bound.calls_python for part in walk(predicate))
    for condition in [predicate] if predicate.is_deterministic and not calls_python else conjuncts(predicate):
        staging = Staging()
        with staged_in(staging):
            [test] = built_together([condition])
        frame = staging.apply(frame).filter(test).drop(staging.names) if staging.names else frame.filter(test)
    return frame
