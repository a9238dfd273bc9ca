"""A Join of several inputs, as one Polars join after another."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Literal

import polars as pl

from hive_kernel.errors import execution_error
from hive_kernel.execution.frames import compute, keep
from hive_kernel.execution.keys import as_bytes, with_copied_maps
from hive_kernel.operators.calls import TRUE, conjunction
from hive_kernel.operators.expressions import Expression, frame_name
from hive_kernel.operators.nodes import Join, JoinStep, columns_for
from hive_kernel.syntax.nodes import JoinKind

_HOW: dict[JoinKind, Literal["inner", "left", "right", "full", "semi", "anti"]] = {
    JoinKind.INNER: "inner",
    JoinKind.LEFT: "left",
    JoinKind.RIGHT: "right",
    JoinKind.FULL: "full",
    JoinKind.SEMI: "semi",
    JoinKind.ANTI: "anti",
}
_LEFT_ROW, _RIGHT_ROW, _MATCHES = "left row", "right row", "matches"


def join(node: Join, sources: Sequence[pl.LazyFrame], ordered: bool) -> pl.LazyFrame:
    frames = [_input(node, at, source) for at, source in enumerate(sources)]
    joined = frames[0]
    for step in node.steps:
        joined = _step(node, step, joined, frames[step.right], ordered)
    return joined


def height_with_all_matches(joined: pl.DataFrame) -> int:
    """Where we keep only a row's first match, Hive's join gives them all."""
    matches = joined.select(pl.col(f"^{_MATCHES} .*$").cast(pl.Int64).fill_null(1))
    return int(matches.fold(operator.mul).sum()) if matches.width else joined.height


def _input(node: Join, at: int, source: pl.LazyFrame) -> pl.LazyFrame:
    values: dict[str, Expression] = {name: source.column for name, source in node.outputs.items() if source.input == at}
    keys = {name: key for name, key in zip(_key_names(node, at), node.keys[at], strict=True) if name not in values}
    values |= keys
    for step in node.steps:
        if conditions := [condition for position, condition in step.filters if position == at]:
            values[f"passes {at} {step.right}"] = conjunction(conditions)
    if not values or any(_has_extra_key(node, step) for step in node.steps):
        values[f"present {at}"] = TRUE
    rows = with_copied_maps(compute(source, values), columns_for(values))
    floats = {frame_name(c.name): as_bytes(c.to_polars(), c.type) for c in columns_for(keys) if c.type.is_floating}
    return rows.with_columns(**floats) if floats else rows


def _key_names(node: Join, at: int) -> list[str]:
    """Polars can reorder joins, and filter a scan by the other side's keys, only if they are plain columns."""
    passed: dict[Expression, str] = {
        column: name for name, (source, column) in node.outputs.items() if source == at and not column.type.is_floating
    }
    # Each name serves once, since Polars refuses a pair of keys twice.
    return [passed.pop(key, f"key {at} {n}") for n, key in enumerate(node.keys[at])]


def _has_extra_key(node: Join, step: JoinStep) -> bool:
    return bool(step.filters) or any(node.null_safe) or not (node.null_safe or step.kind == JoinKind.INNER)


def _step(node: Join, step: JoinStep, left: pl.LazyFrame, right: pl.LazyFrame, ordered: bool) -> pl.LazyFrame:
    left_keys, right_keys = _keys(node, step, step.left, -1), _keys(node, step, step.right, -2)

    def matched(left: pl.LazyFrame, right: pl.LazyFrame, kind: JoinKind) -> pl.LazyFrame:
        if not left_keys:
            return left.join(right, how="cross", maintain_order="left_right" if ordered else "none")
        return left.join(
            right,
            how=_HOW[kind],
            left_on=left_keys,
            right_on=right_keys,
            nulls_equal=any(node.null_safe),
            coalesce=False,
            maintain_order="none" if not ordered else "right_left" if kind == JoinKind.RIGHT else "left_right",
        )

    if step.is_not_in:
        right = (values := right.collect()).lazy()
        left = left.filter(left_keys[0].is_not_null()) if values.height else left
    if step.kind.hides_right and not (node.null_safe or step.filters or step.residual):
        return left if right.head(1).collect().is_empty() == step.kind.keeps_left else left.clear()
    if not step.residual:
        keys = [*map(frame_name, _key_names(node, step.right))]
        return _with_single_matches(matched(left, _first_matches(right, keys, step), step.kind), step)
    left = left.with_row_index(_LEFT_ROW).cache()
    right = right if step.kind.hides_right else right.with_row_index(_RIGHT_ROW).cache()
    pairs = keep(matched(left, right, JoinKind.INNER), conjunction(step.residual))
    if step.kind.hides_right:
        return left.join(pairs, on=_LEFT_ROW, how=_HOW[step.kind], maintain_order="left").drop(_LEFT_ROW)
    pairs = _with_single_matches(_first_matches(pairs, [_LEFT_ROW], step), step).cache()
    parts = [pairs]
    parts += [left.join(pairs, on=_LEFT_ROW, how="anti")] * step.kind.keeps_left
    parts += [right.join(pairs, on=_RIGHT_ROW, how="anti")] * step.kind.keeps_right
    rows = pl.concat(parts, how="diagonal")
    return (rows.sort(_LEFT_ROW, _RIGHT_ROW, nulls_last=True) if ordered else rows).drop(_LEFT_ROW, _RIGHT_ROW)


def _first_matches(rows: pl.LazyFrame, keys: Sequence[str], step: JoinStep) -> pl.LazyFrame:
    """One row for each key, if the step wants no more."""
    if step.matches == "all":
        return rows
    rows = rows.with_columns((pl.len().over(keys) if keys else pl.len()).alias(f"{_MATCHES} {step.right}"))
    return rows.unique(keys) if keys else rows.head(1)


def _with_single_matches(rows: pl.LazyFrame, step: JoinStep) -> pl.LazyFrame:
    if step.matches != "only":
        return rows
    collected = rows.collect()
    if (collected[f"{_MATCHES} {step.right}"] > 1).any():
        raise execution_error("A subquery that stands for one value gave more than one row.")
    return collected.lazy()


def _keys(node: Join, step: JoinStep, at: int, refusal: int) -> list[pl.Expr]:
    """An input's keys. One more, which differs between the sides, keeps a row from matching at all."""
    keys = [pl.col(frame_name(name)) for name in _key_names(node, at)]
    if not _has_extra_key(node, step):
        return keys
    tests = [key.is_not_null() for key, is_safe in zip(keys, node.null_safe, strict=True) if not is_safe]
    if any(position == at for position, _ in step.filters):
        tests.append(pl.col(frame_name(f"passes {at} {step.right}")))
    may_match = pl.all_horizontal(pl.col(frame_name(f"present {at}")), *tests)
    return [*keys, pl.when(may_match).then(0).otherwise(refusal)]
