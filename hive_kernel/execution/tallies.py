"""What Hive's tasks would do with their shares of an operator's rows, as far as it changes how many there are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import polars as pl

from hive_kernel.execution.frames import compute, keep
from hive_kernel.execution.grouping import once_for_each_set
from hive_kernel.execution.keys import sortable
from hive_kernel.execution.tracing import TASK, TASK_COLUMN, Flow, in_task, place_in_task
from hive_kernel.explain.measures import HeaviestKey
from hive_kernel.operators.expressions import Expression, SortKey, frame_name
from hive_kernel.operators.nodes import columns_for, internal_name, numbered
from hive_kernel.types.model import HiveType
from hive_kernel.types.printing import printed
from hive_kernel.types.staging import project

_SQL_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def partial_groups(flow: Flow, keys: Sequence[Expression], sets: Sequence[int] = (), width: int = 0) -> Flow:
    """The keys that each task meets. Grouping sets apply to the first `width`. Without keys, each task has one row."""
    if not keys:
        return flow._replace(rows=pl.DataFrame({TASK_COLUMN: sorted(flow.tasks) or [0]}, {TASK_COLUMN: pl.Int32}))
    rows = _computed(flow, numbered(keys)).unique()
    if sets:
        rows = once_for_each_set(rows, [frame_name(internal_name(at)) for at in range(width)], sets).drop("set")
    return flow._replace(rows=(rows.unique() if sets else rows).collect())


def at_reducer(flow: Flow, values: Mapping[str, Expression]) -> Flow:
    return Flow(in_task(_computed(flow, values), 0).collect(), frozenset([0]))


def top_rows(flow: Flow, keys: Sequence[SortKey], most: int, *, whole_groups: bool, within: int = 0) -> Flow:
    """Each task's first rows in this order, or all with its first keys; for each value of the first `within` keys."""
    if not keys:
        return flow if whole_groups else flow._replace(rows=flow.rows.filter(place_in_task() < most))
    values = numbered(key.value for key in keys)
    columns = [sortable(column.to_polars(), key) for column, key in zip(columns_for(values), keys, strict=True)]
    descending, nulls_last = [key.descending for key in keys], [not key.nulls_first for key in keys]
    rows = _computed(flow, values).with_row_index().sort(columns, descending=descending, nulls_last=nulls_last)
    place = pl.struct(columns).rle_id() if whole_groups else pl.int_range(pl.len())
    first = rows.filter(place.over(TASK_COLUMN, *columns[:within]) < most)
    return flow._replace(rows=flow.rows[first.select("index").collect().to_series()])


def passing(flow: Flow, predicate: Expression) -> Flow:
    return flow._replace(rows=keep(flow.rows.lazy(), predicate).collect())


def first_rows(flow: Flow, most: int) -> int:
    """How many there are if each task stops after so many."""
    return sum(min(count, most) for count in flow.rows[TASK_COLUMN].unique_counts())


def rows_read_until(scanned: Flow, predicate: Expression, most: int) -> int:
    """Each task stops one row after so many have passed."""
    passes = pl.col(frame_name("passes")).fill_null(False).cast(pl.Int64)
    is_read = passes.cum_sum().shift(2, fill_value=0).over(TASK_COLUMN) < most
    return int(_computed(scanned, {"passes": predicate}).select(is_read.sum()).collect().item())


def heaviest_key(flow: Flow, keys: Sequence[Expression]) -> HeaviestKey | None:
    """Of several that tie, the least."""
    values = numbered(keys)
    columns = columns_for(values)
    names = [frame_name(column.name) for column in columns]
    groups = compute(flow.rows.lazy(), values).group_by(names).len().collect()
    if groups.is_empty():
        return None
    heaviest = groups.lazy().filter(pl.col("len") == pl.col("len").max()).sort(names).head(1)
    texts = project(heaviest, lambda: {c.name: _literal(c.to_polars(), c.type) for c in columns}).collect().row(0)
    text = texts[0] if len(texts) == 1 else f"({', '.join(texts)})"
    return HeaviestKey(text, groups.select(pl.max("len")).item(), groups.height)


def _literal(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    text = printed(value, hive_type)
    if hive_type.is_text or hive_type.is_temporal:
        text = pl.format("'{}'", text.str.replace_many(_SQL_ESCAPES))
    return text.fill_null("NULL")


def _computed(flow: Flow, values: Mapping[str, Expression]) -> pl.LazyFrame:
    return compute(flow.rows.lazy(), {**values, TASK.name: TASK})
