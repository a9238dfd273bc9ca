"""The first rows that leave an operator of Hive's plan. They are computed when a reader of the plan asks."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import compress

from hive_kernel.errors import execution_error
from hive_kernel.execution.failures import as_hive_errors
from hive_kernel.execution.lowering import Lowering
from hive_kernel.explain.meaning.wording import listed
from hive_kernel.explain.plan import Plan
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce.compiling import Compiled
from hive_kernel.mapreduce.lateral_views import LateralViewForward, LateralViewJoin
from hive_kernel.mapreduce.meaning import LocalPlanner
from hive_kernel.mapreduce.shuffles import FINAL_MODES, GroupByPhase
from hive_kernel.operators.expressions import Expression, column_names, frame_name
from hive_kernel.operators.nodes import (
    PTF,
    UDTF,
    FileSink,
    Filter,
    GroupBy,
    Join,
    LateralView,
    Operator,
    ReduceSink,
    Select,
    Transform,
)
from hive_kernel.operators.walking import Sinks, inputs_first, scans_of
from hive_kernel.results import Result
from hive_kernel.storage.formats.damage import naming_damaged_files
from hive_kernel.types.times import clock_started

_MOST_ROWS = 10
_OWN_STATES = ("count", "sum", "min", "max", "collect_list", "collect_set")  # mappers send a result like the last


def as_plan(sections: list[Line], stages: Compiled) -> Plan:
    planner = LocalPlanner(stages)
    return Plan(sections, planner, partial(first_rows, stages, planner))


def first_rows(stages: Compiled, planner: LocalPlanner, node: Operator) -> Result:
    """Under their real names. The note says how they differ from what Hive's tasks would send."""
    names, runnable = planner.names_made_by(node), _runnable(node)
    if any(isinstance(each, Transform) for each in inputs_first([runnable])):
        raise execution_error("These rows come from a script, which is not run for a look at the plan.")
    most = min(_MOST_ROWS, node.top) if isinstance(node, ReduceSink) and node.top is not None else _MOST_ROWS
    with as_hive_errors(), naming_damaged_files(), clock_started(stages.settings):
        _require_same_files(sinks := (FileSink((runnable,), ()),))
        lowering = Lowering(sinks, stages.settings, [], in_job=bool(stages.graph.jobs()))
        frame = lowering.rows(runnable, ordered=True)
        made = {*frame.collect_schema()} & {frame_name(column.name) for column in runnable.columns}
        columns = [column for column in node.columns if frame_name(column.name) in made]
        rows = frame.head(most).select(frame_name(column.name) for column in columns).collect()
    notes = _differences_from_hive(stages, node)
    if _is_partial(node):
        notes.append("As if one mapper read all the rows.")
        states = [names[column.name] for column in node.columns if column not in columns]
        notes += [f"Not shown: the partial state of {listed(states)}."] * bool(states)
    return Result([(names.get(c.name, c.name), c.type) for c in columns], rows, note=" ".join(notes))


def _differences_from_hive(stages: Compiled, node: Operator) -> list[str]:
    notes = ["Sorted, as the reducer gets them."] * bool(isinstance(node, ReduceSink) and node.keys)
    if top := _top_before(node):
        notes.append(f"Hive's mappers send only their top {top:,}, so it would see fewer rows.")
    if isinstance(node, ReduceSink) and (copies := stages.copies_sent_by(node)) > 1:
        notes.append(f"Hive sends each {copies} times, once for each DISTINCT.")
    if isinstance(node, Join) and any(step.matches == "first" for step in node.steps):
        notes.append("One match for each row, where Hive's join may pass several.")
    return notes


def _require_same_files(sinks: Sinks) -> None:
    """INSERT OVERWRITE may leave a file of the same name and size."""
    for folder in (folder for scan in scans_of(sinks) for folder in scan.folders):
        if (
            folder.files != replace(folder).files
            or (folder.part.statistic("totalSize") and not folder.path.exists())
            or any(file.path.stat().st_ctime > folder.named_at for file in folder.files)
        ):
            raise execution_error(f"The files of {folder.table.full_name} have changed. Run the cell again.")


def _top_before(node: Operator) -> int | None:
    while isinstance(node, Select | PTF | GroupByPhase):
        if isinstance(node := node.input, ReduceSink):
            return node.top
    return None


def _is_partial(node: Operator) -> bool:
    """Whether it lies between the phases of a GroupBy."""
    if isinstance(node, GroupByPhase):
        return node.mode not in FINAL_MODES
    return isinstance(node.origin, GroupBy) and _is_partial(node.input)


def _runnable(node: Operator) -> Operator:
    """The logical operator with its rows, or else a new one. It lacks the columns that only Java could print."""
    origin = node.origin or node
    match node:
        case FileSink() | LateralViewForward():
            return _runnable(node.input)
        case GroupByPhase() if node.mode not in FINAL_MODES:
            return _partial_groups(node)
        case ReduceSink():
            source = _runnable(node.input)
            return replace(node, inputs=(source,), values=_computable(node.values, source))
        case Select() if not isinstance(origin, Select):
            source = _runnable(node.input)
            return Select((source,), _computable(node.values, source))
        case Filter():
            return Filter((_runnable(node.input),), node.predicate)
        case UDTF() if isinstance(origin, LateralView):
            arguments = node.input.columns
            return LateralView(
                (_runnable(node.input),), node.name, node.bound, arguments, {}, node.columns, node.is_outer
            )
        case LateralViewJoin(condition=Expression() as condition):
            return Filter((origin,), condition)
    return origin


def _partial_groups(phase: GroupByPhase) -> Operator:
    origin = phase.origin
    assert isinstance(origin, GroupBy)
    if phase.mode != "hash":
        raise execution_error("These rows depend on how Hive happens to share the keys among its reducers.")
    if phase.sets and len(phase.keys) > len(origin.keys):
        raise execution_error("The partial groups of grouping sets with DISTINCT cannot be shown.")
    groups = GroupBy((_runnable(phase.input),), phase.keys, phase.aggregates, phase.sets)
    are_shown = [*(True for _ in phase.keys), *(each.function.names[0] in _OWN_STATES for each in phase.aggregates)]
    return Select((groups,), {column.name: column for column in compress(groups.columns, are_shown)})


def _computable(values: Mapping[str, Expression], source: Operator) -> dict[str, Expression]:
    known = {column.name for column in source.columns}
    return {name: value for name, value in values.items() if known.issuperset(column_names(value))}
