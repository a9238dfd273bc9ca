"""The shuffles behind ORDER BY, SORT BY, DISTRIBUTE BY and LIMIT."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.analyzer.clauses import clause as spans_of
from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.scope import Visible
from hive_kernel.errors import HiveError, Span
from hive_kernel.operators.expressions import ColumnRef, Constant, Expression, SortKey, substitute
from hive_kernel.operators.nodes import Limit, Operator, ReduceSink, Select, Transform, internal_name, numbered
from hive_kernel.syntax import nodes as syntax
from hive_kernel.types.model import INT


def sort_key(ordering: syntax.Ordering, value: Expression) -> SortKey:
    return SortKey(value, ordering.descending, ordering.nulls_first)


def takes_positions(context: Context, clause: str) -> bool:
    return any(context.settings.enabled(f"hive.{name}.position.alias") for name in (f"{clause}by", "groupby.orderby"))


def by_position(context: Context, node: syntax.Node, columns: Sequence[Visible], clause: str) -> Expression | None:
    """The column that ORDER BY 2 or GROUP BY 2 means."""
    if not (isinstance(node, syntax.Literal) and node.type == INT):
        return None
    if not takes_positions(context, clause):
        setting = f"hive.{clause}by.position.alias"
        context.warn(f"{clause.upper()} BY {node.value} names a constant, not a column, unless you SET {setting}=true.")
        return None
    if not 1 <= node.value <= len(columns):
        code = 10220 if clause == "group" else 10221
        raise HiveError(f"The select list has no column {node.value}.", node.span, code)
    return columns[int(node.value) - 1].value


def as_asked(
    source: Operator, query: syntax.Query, keys: Sequence[SortKey], partition_by: Sequence[Expression]
) -> Operator:
    """After the shuffle for the query's ORDER, SORT, DISTRIBUTE or CLUSTER BY, if it has one."""
    if not (keys or partition_by):
        return source
    spans = (*spans_of(query.distribute_by), *spans_of(query.order_by or query.sort_by))
    return shuffle(source, keys, partition_by, tuple(dict.fromkeys(spans)), 1 if query.order_by else None)


def shuffle(
    source: Operator,
    keys: Sequence[SortKey] = (),
    partition_by: Sequence[Expression] = (),
    spans: tuple[Span, ...] = (),
    reducers: int | None = None,
) -> Select:
    """The source's columns again, after a sort. A value travels once, and a constant not at all."""
    origins = source.values if isinstance(source, Select) else {}

    def origin(value: Expression) -> Expression:
        computed = substitute(value, origins)
        return computed if computed.is_deterministic else value

    keys = [key for key in keys if not isinstance(origin(key.value), Constant)]
    travelling = {origin(key.value): f"KEY.reducesinkkey{at}" for at, key in reversed(list(enumerate(keys)))}
    if isinstance(source, Transform):  # Hive cannot tell that a script's column is a key too
        travelling.clear()
    values: dict[str, Expression] = {}
    restored: list[Expression] = []
    for column in source.columns:
        computed = origin(column)
        if not isinstance(computed, Constant) and computed not in travelling:
            travelling[computed] = name = f"VALUE.{internal_name(len(values))}"
            values[name] = column
        restored.append(computed if isinstance(computed, Constant) else ColumnRef(column.type, travelling[computed]))
    sink = ReduceSink((source,), tuple(keys), tuple(partition_by), values, reducers=reducers, spans=spans)
    return Select((sink,), numbered(restored), spans=spans)


def limited(source: Operator, limit: syntax.Limit, *, in_two_steps: bool, is_sorted: bool) -> Operator:
    """Where several tasks each keep their first rows, one more job cuts them down to one set."""
    spans = (limit.span,)
    if in_two_steps:
        each_task = Limit((source,), limit.count, limit.offset, is_final=False, spans=spans)
        sink = source.input if isinstance(source, Select) else None
        source = (
            shuffle(each_task, sink.keys, sink.partition_by, spans, 1)
            if isinstance(sink, ReduceSink) and is_sorted
            else shuffle(each_task, spans=spans, reducers=1)
        )
    return Limit((source,), limit.count, limit.offset, spans=spans)
