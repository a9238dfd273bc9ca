"""SELECT."""

from __future__ import annotations

import polars as pl

from hive_kernel.analyzer.sinks import to_user
from hive_kernel.commands.lazy_stages import LazyStages
from hive_kernel.commands.quotas import check_reads
from hive_kernel.commands.state import State
from hive_kernel.execution.lowering import rows_of
from hive_kernel.mapreduce.fetching import plan_without_job
from hive_kernel.operators.calls import is_unpadded
from hive_kernel.operators.expressions import frame_name
from hive_kernel.operators.nodes import FileSink, Limit, Select
from hive_kernel.optimizer import optimize
from hive_kernel.results import Result
from hive_kernel.syntax.nodes import Query
from hive_kernel.types.result_files import read_back
from hive_kernel.types.staging import project


def select(state: State, query: Query) -> Result:
    settings = state.settings.snapshot()
    with state.reading() as namespace:
        sinks = optimize(to_user(context := state.context(namespace), query), settings)
        check_reads(sinks, settings)
        in_job = not plan_without_job(sinks, settings)
        [frame] = rows_of(sinks, settings, state.warnings, in_job=in_job)
        rows = (_through_result_file(frame, sinks[0]) if in_job else frame).collect()
    stages = LazyStages(sinks, context, lambda context: to_user(context, query))
    return Result(
        [(name, column.type) for name, column in zip(sinks[0].names, sinks[0].columns, strict=True)],
        rows,
        plan=stages.plan,
        mappers=stages.mappers,
        is_plan_costly=stages.is_costly,
        unpadded=() if in_job else _unpadded_columns(sinks[0]),
    )


def _through_result_file(rows: pl.LazyFrame, sink: FileSink) -> pl.LazyFrame:
    types = {frame_name(column.name): column.type for column in sink.columns}
    if all(each.is_primitive for each in types.values()):
        return rows
    return project(rows, lambda: {name: read_back(pl.col(name), each) for name, each in types.items()})


def _unpadded_columns(sink: FileSink) -> list[int]:
    """Without a job, a value reaches the client as it is."""
    last = sink.input.input if isinstance(sink.input, Limit) else sink.input
    values = last.values.values() if isinstance(last, Select) else ()
    return [at for at, value in enumerate(values) if is_unpadded(value)]
