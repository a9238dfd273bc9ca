"""The shuffles behind ORDER BY, SORT BY, DISTRIBUTE BY and LIMIT."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.operators.expressions import ColumnRef, Constant, Expression, substitute
from hive_kernel.operators.nodes import Limit, Operator, ReduceSink, Select, SortKey, internal_name, numbered
from hive_kernel.syntax import nodes as syntax


def shuffle(source: Operator, keys: Sequence[SortKey] = (), partition_by: Sequence[Expression] = ()) -> Select:
    """The source's columns again, after a sort. A value travels once, and a constant not at all."""
    origins = source.values if isinstance(source, Select) else {}

    def origin(value: Expression) -> Expression:
        computed = substitute(value, origins)
        return computed if computed.is_deterministic else value

    keys = [key for key in keys if not isinstance(key.value, Constant)]
    travelling = {origin(key.value): f"KEY.reducesinkkey{at}" for at, key in reversed(list(enumerate(keys)))}
    values: dict[str, Expression] = {}
    restored: list[Expression] = []
    for column in source.columns:
        computed = origin(column)
        if not isinstance(computed, Constant) and computed not in travelling:
            travelling[computed] = name = f"VALUE.{internal_name(len(values))}"
            values[name] = column
        restored.append(computed if isinstance(computed, Constant) else ColumnRef(column.type, travelling[computed]))
    return Select((ReduceSink((source,), tuple(keys), tuple(partition_by), values),), numbered(restored))


def limited(source: Operator, limit: syntax.Limit, *, in_two_steps: bool, is_sorted: bool) -> Operator:
    """Where several tasks each keep their first rows, one more job cuts them down to one set."""
    if in_two_steps:
        each_task = Limit((source,), limit.count, limit.offset, is_final=False)
        sink = source.input if isinstance(source, Select) else None
        source = (
            shuffle(each_task, sink.keys, sink.partition_by)
            if isinstance(sink, ReduceSink) and is_sorted
            else shuffle(each_task)
        )
    return Limit((source,), limit.count, limit.offset)
