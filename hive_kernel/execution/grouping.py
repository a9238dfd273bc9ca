"""GroupBy as one `group_by`, whatever phases Hive would run it in."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from hive_kernel.execution.frames import compute
from hive_kernel.execution.keys import as_bytes, with_copied_maps
from hive_kernel.functions.binding import BoundAggregate
from hive_kernel.functions.nested.java_maps import as_sent
from hive_kernel.operators.expressions import Expression, converted, frame_name
from hive_kernel.operators.nodes import Columns, GroupBy, numbered
from hive_kernel.types.staging import project


def group(node: GroupBy, source: pl.LazyFrame, ordered: bool) -> pl.LazyFrame:
    key_columns = node.columns[: len(node.keys)]
    keys = [frame_name(column.name) for column in key_columns]
    arguments = [converted(aggregate.arguments, aggregate.bound.takes) for aggregate in node.aggregates]
    inputs: dict[Expression, str] = {}
    for value in (value for values in arguments for value in values):
        inputs.setdefault(value, f"argument {len(inputs)}")
    rows = compute(source, numbered(node.keys) | {name: value for value, name in inputs.items()})
    rows = with_copied_maps(rows, key_columns)
    if node.sets:
        rows = once_for_each_set(rows, keys, node.sets)
    parts = []
    for at, (aggregate, values) in enumerate(zip(node.aggregates, arguments, strict=True)):
        columns = [pl.col(frame_name(inputs[value])) for value in values]
        if aggregate.distinct:  # its arguments are keys of the shuffle too
            columns = [as_sent(column, value.type) for column, value in zip(columns, values, strict=True)]
        own = reduced_parts(aggregate.bound, columns, aggregate.distinct)
        parts.append({f"part {at} {n}": part for n, part in enumerate(own)})
    reduced = {name: part for own in parts for name, part in own.items()}
    groups = _groups(rows, key_columns, reduced, bool(node.sets), ordered) if keys else rows.select(**reduced)

    def finish() -> dict[str, pl.Expr]:
        results = (
            aggregate.bound.finish(*map(pl.col, own)) for aggregate, own in zip(node.aggregates, parts, strict=True)
        )
        return dict(
            zip((frame_name(column.name) for column in node.columns), [*map(pl.col, keys), *results], strict=True)
        )

    return project(groups, finish)


def _groups(
    rows: pl.LazyFrame, keys: Columns, reduced: dict[str, pl.Expr], has_sets: bool, ordered: bool
) -> pl.LazyFrame:
    """A reducer merges neighbours that are equal. In the last key -0.0 and 0.0 are neighbours, and -0.0 is first."""
    compared = {}
    for key in keys:
        value, name = key.to_polars(), frame_name(key.name)
        if key.type.is_floating:
            in_order = as_bytes(value, key.type)
            compared[f"compared {name}"] = value if key is keys[-1 - has_sets] else in_order
            reduced = reduced | {name: value.min_by(in_order)}
        else:
            compared[name] = value
    groups = rows.group_by(value.alias(name) for name, value in compared.items()).agg(**reduced)
    return groups.sort(list(compared)) if ordered else groups  # as they leave a single reducer


def once_for_each_set(rows: pl.LazyFrame, keys: Sequence[str], sets: Sequence[int]) -> pl.LazyFrame:
    *keys, grouping_id = keys
    copies = rows.join(pl.LazyFrame({"set": pl.Series(sets, dtype=pl.Int32)}), how="cross", maintain_order="left")
    kept = {key: pl.when(pl.col("set") & (1 << bit) == 0).then(pl.col(key)) for bit, key in enumerate(reversed(keys))}
    return copies.with_columns(**kept, **{grouping_id: pl.col("set")})


def reduced_parts(bound: BoundAggregate, columns: list[pl.Expr], distinct: bool) -> list[pl.Expr]:
    if distinct and bound.reduce_distinct:
        return list(bound.reduce_distinct(*columns))
    if distinct and len(columns) == 1:
        columns = [columns[0].unique().sort() if bound.follows_order else columns[0].unique()]
    elif distinct:
        is_first = pl.struct([column.alias(str(at)) for at, column in enumerate(columns)]).is_first_distinct()
        columns = [column.filter(is_first) for column in columns]
    return list(bound.reduce(*columns))
