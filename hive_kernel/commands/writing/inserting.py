"""INSERT and CREATE TABLE … AS."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from hive_kernel.activity import current_activity
from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.sinks import to_targets
from hive_kernel.commands.lazy_stages import LazyStages
from hive_kernel.commands.quotas import check_reads, check_writes
from hive_kernel.commands.state import State
from hive_kernel.commands.writing.batches import staged
from hive_kernel.commands.writing.delivering import Batch, deliver
from hive_kernel.execution.lowering import rows_of
from hive_kernel.explain.meaning.wording import counted
from hive_kernel.operators.nodes import Target
from hive_kernel.operators.walking import Sinks, scans_of
from hive_kernel.optimizer import optimize
from hive_kernel.results import Result
from hive_kernel.syntax.statement_nodes import Insert


def insert(state: State, statement: Insert) -> Result:
    return write(state, lambda context: to_targets(context, statement))


def write(state: State, analyze: Callable[[Context], Sinks]) -> Result:
    """Others may read and write while the rows are made, unless an OVERWRITE would then lose what they add."""
    with state.warehouse.staging() as staging:
        current_activity().staging = staging
        with state.reading() as namespace:
            sinks = optimize(analyze(context := state.context(namespace)), state.settings)
            work = None if _overwrites_what_it_reads(sinks) else _staged(state, sinks, staging)
        with state.committing() as change:
            if work is None:
                sinks = optimize(analyze(context := change.context), state.settings)
                work = _staged(state, sinks, staging)
            work = [(target, batches) for target, batches in work if deliver(change, target, batches)]
    stages = LazyStages(sinks, context, analyze)
    return Result(
        plan=stages.plan,
        mappers=stages.mappers,
        is_plan_costly=stages.is_costly,
        note="; ".join(_note(target, batches) for target, batches in work) or "The partition already exists",
        changed_rows=sum(_rows_in(batches) for _, batches in work),
    )


def _overwrites_what_it_reads(sinks: Sinks) -> bool:
    read = {scan.table.location for scan in scans_of(sinks)}
    return any(sink.target and sink.target.overwrite and sink.target.table.location in read for sink in sinks)


def _staged(state: State, sinks: Sinks, staging: Path) -> list[tuple[Target, list[Batch]]]:
    check_reads(sinks, state.settings)
    frames = rows_of(sinks, state.settings, state.warnings)
    work = [
        (sink.target, staged(sink, rows, staging, state.settings))
        for sink, rows in zip(sinks, frames, strict=True)
        if sink.target
    ]
    check_writes(work, state.settings)
    return work


def _rows_in(batches: list[Batch]) -> int:
    return sum(batch.extent.rows for batch in batches if batch.extent)


def _note(target: Target, batches: list[Batch]) -> str:
    table, rows = target.table, _rows_in(batches)
    partitions = f"{counted(len(batches), 'partition')} of " * bool(table.partition_keys)
    return f"Wrote {counted(rows, 'row')} to {partitions}{table.full_name if table.database else table.name}"
