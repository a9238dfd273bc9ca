"""Making Hive's shuffles explicit: a ReduceSink before each join, and the phases of each GroupBy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from hive_kernel.immutable import immutable
from hive_kernel.mapreduce.lateral_views import LateralViewJoin, filtered_after_function, forked
from hive_kernel.operators.calls import call
from hive_kernel.operators.expressions import Aggregate, ColumnRef, Constant, Expression, SortKey, column_names
from hive_kernel.operators.nodes import (
    Columns,
    Filter,
    GroupBy,
    Join,
    LateralView,
    Operator,
    ReduceSink,
    Select,
    columns_for,
    internal_name,
    numbered,
)
from hive_kernel.operators.walking import Sinks, behind_scripts, consumers, rebuild
from hive_kernel.optimizer.fold_constants import constant_keys
from hive_kernel.settings import Settings

FINAL_MODES = ("complete", "mergepartial", "final")
_MERGING_MODES = ("mergepartial", "partials", "final")


@immutable(eq=False)
class GroupByPhase(Operator):
    """One of the Group By Operators that together make a GroupBy."""

    mode: str
    keys: tuple[Expression, ...]
    aggregates: tuple[Aggregate, ...]
    copies: int = 1  # of each row, one for each grouping set
    drops_id: bool = False  # nothing reads grouping__id

    @property
    def merges(self) -> bool:
        """Whether it reads the partial results of an earlier phase, and not rows."""
        return self.mode in _MERGING_MODES and isinstance(self.input, ReduceSink)

    @property
    def sets(self) -> tuple[int, ...]:
        """The grouping sets for which this phase copies each row."""
        assert isinstance(self.origin, GroupBy)
        return self.origin.sets if self.copies > 1 or (self.mode == "hash" and len(self.origin.sets) == 1) else ()

    @property
    def columns(self) -> Columns:
        is_final = self.mode in FINAL_MODES
        results = [a if is_final else replace(a, type=a.bound.partial_type or a.type) for a in self.aggregates]
        columns = columns_for(numbered([*self.keys, *results]))
        return (*columns[: len(self.keys) - self.drops_id], *columns[len(self.keys) :])


def add_shuffles(sinks: Sinks, settings: Settings) -> Sinks:
    readers, pushes = consumers(sinks), settings.enabled("hive.optimize.ppd")

    def expand(node: Operator, original: Operator) -> Operator:
        if isinstance(node, Join):
            return replace(node, inputs=tuple(_join_sink(node, at) for at in range(len(node.inputs))))
        if isinstance(node, LateralView):
            return forked(node, original)
        if (
            isinstance(node, Filter)
            and isinstance(node.input, LateralViewJoin)
            and pushes
            and not readers[original.input][1:]
        ):
            return filtered_after_function(node, node.input, original)
        if isinstance(node, GroupBy):
            return replace(_phases(node, settings), drops_id=_drops_id(node, readers[original]))
        return node

    return rebuild(sinks, lambda node, original: _stamped(expand(node, original), original))


def _stamped(node: Operator, origin: Operator) -> Operator:
    """All that one operator has become knows where it came from."""
    if isinstance(node, LateralViewJoin):
        return node
    inputs = tuple(each if each.origin else _stamped(each, origin) for each in node.inputs)
    return replace(node, inputs=inputs, origin=origin, spans=origin.spans)


def _join_sink(join: Join, at: int) -> ReduceSink:
    carried, columns = set(join.carried(at)), {column.name: column for column in join.inputs[at].columns}
    if join.inputs[at] in behind_scripts([join.inputs[at]]):  # its columns are never pruned
        carried = set(columns)
    values = {
        place: columns[name] for name, place in join.shuffled_as[at].items() if name in carried and "VALUE" in place
    }
    return ReduceSink(
        (join.inputs[at],),
        tuple(map(SortKey, join.keys[at])),
        join.keys[at],
        values,
        reducers=None if join.keys[at] else 1,
    )


def _drops_id(node: GroupBy, readers: Sequence[Operator]) -> bool:
    read = [column_names(*each.values.values()) if isinstance(each, Select) else None for each in readers]
    return bool(node.sets) and all(
        names is not None and internal_name(len(node.keys) - 1) not in names for names in read
    )


def _phases(node: GroupBy, settings: Settings) -> GroupByPhase:
    if node.is_map_only:
        return GroupByPhase(node.inputs, "hash", node.keys, ())
    if node.presorted == "whole":
        return GroupByPhase(node.inputs, "final", node.keys, node.aggregates)
    if node.is_reduce_only:
        return GroupByPhase(node.inputs, "complete", node.keys, _with_distinct_keys(node.aggregates, len(node.keys)))
    if len(node.sets) > settings.number("hive.new.job.grouping.set.cardinality"):
        return _grouped_before_copying(node)
    width, is_skewed = len(node.keys), settings.enabled("hive.groupby.skewindata")
    distinct = list(dict.fromkeys(node.distinct_values))
    source, aggregates = node.input, node.aggregates
    keys = [*node.keys, *(value for value in distinct if value not in node.keys)]
    if on_mappers := settings.enabled("hive.map.aggr"):
        source = GroupByPhase(node.inputs, "hash", tuple(keys), aggregates, len(node.sets) or 1)
        aggregates = _on_partial_results(source, keep_distinct=True)
        known = {} if distinct or node.sets else constant_keys(node)
        keys = [known.get(column.name, column) for column in source.columns[: len(keys)]]
        if node.key_filter:
            source = _filtered(source, node.key_filter, [*keys, *(a.arguments[0] for a in aggregates)])
    if not is_skewed or (on_mappers and not keys):
        mode = "final" if is_skewed else "mergepartial" if on_mappers else "complete"
        return _reduce(source, keys, width, keys[:width], aggregates, mode)
    # The first job spreads each key over the reducers, and the second brings its partial results together.
    plain = width - bool(node.sets)
    spread = [call("rand")] if not distinct else keys[:plain] or keys
    first = _reduce(source, keys, width, spread, aggregates, "partials" if on_mappers else "partial1")
    keys = list(first.columns[:width]) if node.sets else _unless_constant(first.keys, first.columns)
    return _reduce(first, keys, width, keys[:plain], _on_partial_results(first, keep_distinct=False), "final")


def _filtered(phase: Operator, condition: Expression, sent: Sequence[Expression]) -> Filter:
    needed = column_names(condition, *sent)
    if len(needed) < len(phase.columns):
        phase = Select((phase,), {column.name: column for column in phase.columns if column.name in needed})
    return Filter((phase,), condition)


def _grouped_before_copying(node: GroupBy) -> GroupByPhase:
    """With many grouping sets, a first job groups by all the keys, so that there are fewer rows to copy."""
    *plain, grouping_id = node.keys
    mapped = GroupByPhase(node.inputs, "hash", tuple(plain), node.aggregates)
    keys = mapped.columns[: len(plain)]
    first = _reduce(mapped, keys, len(keys), keys, _on_partial_results(mapped, keep_distinct=False), "partials")
    first = replace(first, keys=(*first.keys, grouping_id), copies=len(node.sets))
    keys = first.columns[: len(node.keys)]
    return _reduce(first, keys, len(keys), keys, _on_partial_results(first, keep_distinct=False), "final")


def _unless_constant(keys: Sequence[Expression], columns: Columns) -> list[Expression]:
    return [key if isinstance(key, Constant) else column for key, column in zip(keys, columns, strict=False)]


def _on_partial_results(phase: GroupByPhase, *, keep_distinct: bool) -> tuple[Aggregate, ...]:
    """The aggregates, as the next phase computes them from this one's columns. DISTINCT values travel as keys."""
    columns = phase.columns
    return tuple(
        replace(aggregate, arguments=tuple(columns[phase.keys.index(value)] for value in aggregate.arguments))
        if aggregate.distinct and keep_distinct
        else replace(aggregate, arguments=(result,), distinct=False)
        for aggregate, result in zip(phase.aggregates, columns[len(phase.keys) :], strict=True)
    )


def _reduce(
    source: Operator,
    keys: Sequence[Expression],
    width: int,
    partition_by: Sequence[Expression],
    aggregates: Sequence[Aggregate],
    mode: str,
) -> GroupByPhase:
    """A shuffle, and the phase that reads it. The first `width` keys are the group's."""
    as_keys = _with_distinct_keys(aggregates, width)
    arrived: dict[Expression, Expression] = {}
    for old, new in zip(aggregates[::-1], as_keys[::-1], strict=True):
        arrived |= zip(old.arguments, new.arguments, strict=True) if old.distinct else {}
    arrived |= {key: ColumnRef(key.type, f"KEY.{internal_name(at)}") for at, key in enumerate(keys[:width])}
    # A constant takes a number too, and is then folded away.
    sent = dict.fromkeys(value for each in aggregates for value in each.arguments if value not in arrived)
    places = [at for at, each in enumerate(aggregates) if not each.distinct] if mode in _MERGING_MODES else count()
    values = {
        f"VALUE.{internal_name(at)}": value
        for at, value in zip(places, sent, strict=False)
        if not isinstance(value, Constant)
    }
    arrived |= {value: ColumnRef(value.type, name) for name, value in values.items()}
    received = [
        each
        if each.distinct
        else replace(each, arguments=tuple(v if isinstance(v, Constant) else arrived[v] for v in each.arguments))
        for each in as_keys
    ]
    sink = ReduceSink(
        (source,),
        tuple(map(SortKey, keys)),
        tuple(partition_by),
        values,
        key_prefix="KEY._col",
        reducers=None if partition_by else 1,
        has_distinct_key_twice=len(keys) == width and any(each.distinct for each in aggregates),
    )
    return GroupByPhase((sink,), mode, tuple(_unless_constant(keys[:width], sink.columns)), tuple(received))


def _with_distinct_keys(aggregates: Sequence[Aggregate], width: int) -> tuple[Aggregate, ...]:
    """The values of each DISTINCT aggregate arrive inside one more key."""
    distinct = [aggregate for aggregate in aggregates if aggregate.distinct]

    def on_arrival(aggregate: Aggregate) -> Aggregate:
        key = f"KEY._col{width}:{distinct.index(aggregate)}"
        arguments = (ColumnRef(value.type, f"{key}._col{at}") for at, value in enumerate(aggregate.arguments))
        return replace(aggregate, arguments=tuple(arguments))

    return tuple(on_arrival(each) if each.distinct else each for each in aggregates)
