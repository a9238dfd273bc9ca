"""SELECT, INSERT and EXPLAIN: the statements that become an operator DAG."""

from __future__ import annotations

from functools import partial

import polars as pl

from hive_kernel.analyzer.sinks import analyze
from hive_kernel.catalog.names import Namespace
from hive_kernel.commands.state import State
from hive_kernel.commands.writing import add_files
from hive_kernel.errors import unsupported
from hive_kernel.execution.lowering import rows_of
from hive_kernel.mapreduce import plan_of
from hive_kernel.mapreduce.fetching import plan_without_job
from hive_kernel.operators.expressions import Call, Expression, frame_name
from hive_kernel.operators.nodes import Limit, Select
from hive_kernel.operators.walking import Sinks
from hive_kernel.optimizer import optimize
from hive_kernel.results import Result, plan_result
from hive_kernel.settings import Settings
from hive_kernel.storage.formats import format_of
from hive_kernel.syntax.nodes import Query
from hive_kernel.syntax.statement_nodes import Explain, Insert
from hive_kernel.types.model import DecimalType
from hive_kernel.types.result_files import read_back
from hive_kernel.types.staging import project


def _compile(state: State, namespace: Namespace, statement: Query | Insert) -> Sinks:
    return optimize(analyze(state.context(namespace), statement), state.settings)


def select(state: State, query: Query) -> Result:
    with state.reading() as namespace:
        sinks = _compile(state, namespace, query)
        rows = _as_fetched(rows_of(sinks[0], state.settings, state.warnings), sinks, state.settings).collect()
    columns = [(name, column.type) for name, column in zip(sinks[0].names, sinks[0].columns, strict=True)]
    settings = state.settings.snapshot()
    return Result(columns, rows, plan=partial(plan_of, sinks, settings), unpadded=_unpadded_columns(sinks, settings))


def _as_fetched(rows: pl.LazyFrame, sinks: Sinks, settings: Settings) -> pl.LazyFrame:
    types = {frame_name(column.name): column.type for column in sinks[0].columns}
    if all(each.is_primitive for each in types.values()) or plan_without_job(sinks, settings):
        return rows
    return project(rows, lambda: {name: read_back(pl.col(name), each) for name, each in types.items()})


def _unpadded_columns(sinks: Sinks, settings: Settings) -> list[int]:
    """Without a job, a value reaches the client as it is: a constant decimal gains no zeros, upper(char) no spaces."""
    last = sinks[0].input.input if isinstance(sinks[0].input, Limit) else sinks[0].input
    values = last.values.values() if isinstance(last, Select) else ()
    positions = [at for at, value in enumerate(values) if _is_unpadded(value)]
    return positions if positions and plan_without_job(sinks, settings) else []


def _is_unpadded(value: Expression) -> bool:
    if value.is_constant:
        return isinstance(value.type, DecimalType)
    return isinstance(value, Call) and value.bound.is_unpadded and value.type.name == "char"


def insert(state: State, statement: Insert) -> Result:
    with state.warehouse.staging() as staging:
        with state.reading() as namespace:
            sinks = _compile(state, namespace, statement)
            table, file = sinks[0].table, staging / "000000_0"
            assert table
            rows = rows_of(sinks[0], state.settings, state.warnings)
            file, extent = format_of(table.storage).write(table.layout, rows, file, state.settings)
        gathered = extent if state.settings.enabled("hive.stats.autogather") else None
        add_files(state, table, [file], gathered, overwrite=statement.overwrite)
    note = f"Wrote {extent.rows:,} row{'s' * (extent.rows != 1)} to {table.full_name}"
    return Result(plan=partial(plan_of, sinks, state.settings.snapshot()), note=note)


def explain(state: State, statement: Explain) -> Result:
    explained = statement.statement
    if not isinstance(explained, Query | Insert):
        raise unsupported(f"EXPLAIN {explained.span.text.split()[0].upper()}", explained.span)
    with state.reading() as namespace:
        return plan_result(plan_of(_compile(state, namespace, explained), state.settings))
