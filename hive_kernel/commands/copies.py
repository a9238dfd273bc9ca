"""The local copy of a server's table: few rows, under the statistics of all."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import polars as pl

from hive_kernel.catalog.model import (
    ACCURATE,
    BUCKETING_VERSION,
    COPIED_FROM,
    DEFAULT_DATABASE,
    TEXTFILE,
    Partition,
    Stored,
    Table,
)
from hive_kernel.catalog.partitions import new_partition
from hive_kernel.commands import run
from hive_kernel.commands.inquiring import show_create_table
from hive_kernel.commands.state import State
from hive_kernel.commands.statistics import BASIC
from hive_kernel.errors import HiveError, Source, execution_error, unsupported
from hive_kernel.execution.differences import Typed, are_equal, as_compared
from hive_kernel.execution.failures import as_hive_errors
from hive_kernel.functions.environment import database_in_use
from hive_kernel.results import Result
from hive_kernel.settings import Settings
from hive_kernel.storage.formats import FORMATS
from hive_kernel.syntax.statements import parse_statement
from hive_kernel.syntax.tokens import quoted
from hive_kernel.types.times import clock_started

_KEPT = ("comment", "orc.", "parquet.", "transactional", "serialization.null.format", BUCKETING_VERSION, COPIED_FROM)
_ANY_PARTITIONS = {
    "hive.exec.dynamic.partition.mode": "nonstrict",
    "hive.exec.max.dynamic.partitions": "100000",
    "hive.exec.max.dynamic.partitions.pernode": "100000",
}


def check_free(home: State, table: Table, overwrites: bool) -> None:
    with home.reading() as namespace:
        old = namespace.catalog.table(table.database, table.name)
    if old and COPIED_FROM not in old.properties:
        raise execution_error(f"The local warehouse has a {table.full_name} of its own. Drop or rename that first.")
    if old and not overwrites:
        raise execution_error(f"{table.full_name} has been copied before. TO LOCAL OVERWRITE replaces that copy.")


def keep(home: State, table: Table, parts: Sequence[Stored], rows: pl.DataFrame | None) -> list[str]:
    """It is filled under another name, so that a failure leaves an earlier copy as it was. Gives warnings."""
    state, warnings = State(home.warehouse, Settings(_ANY_PARTITIONS, {})), []
    storage = next((each for each in FORMATS.values() if replace(table.storage, serde_properties={}) == each), None)
    if storage is None:
        warnings.append(f"The copy is in Parquet, and not of the SerDe {table.storage.serde}.")
    draft = replace(
        table,
        name=f"copy_{uuid.uuid4().hex}",
        location="",
        storage=table.storage if storage == TEXTFILE else storage or FORMATS["PARQUET"],
        properties={name: value for name, value in table.properties.items() if name.startswith(_KEPT)},
    )
    with state.reading() as namespace:
        had_database = namespace.catalog.database(table.database)
    _execute(state, f"CREATE DATABASE IF NOT EXISTS {quoted(table.database)}")
    try:
        is_whole = _fill(state, draft, rows)
        if not is_whole and storage == TEXTFILE:
            warnings.append("The copy is in Parquet, as the table's text format would change some values.")
            is_whole = _fill(state, draft := replace(draft, storage=FORMATS["PARQUET"]), rows)
        if not is_whole:
            raise unsupported(f"A copy of these rows of {table.name}, which would not read back the same,")
        _adopt_statistics(state, draft, parts)
        _execute(state, f"DROP TABLE IF EXISTS {_name(table)}")
        _execute(state, f"ALTER TABLE {_name(draft)} RENAME TO {_name(table)}")
    except BaseException:
        _execute(state, f"DROP TABLE IF EXISTS {_name(draft)}")
        if not had_database:
            with suppress(HiveError):  # another session has put a table in it
                _execute(state, f"DROP DATABASE {quoted(table.database)}")
        raise
    return warnings


def _fill(state: State, draft: Table, rows: pl.DataFrame | None) -> bool:
    """Makes the table anew, and tells whether it gives back the rows."""
    _execute(state, f"DROP TABLE IF EXISTS {_name(draft)}")
    _execute(state, "\n".join(show_create_table.clauses(draft, _name(draft))))
    if rows is None:
        return True
    sample = Table(DEFAULT_DATABASE, f"{draft.name}_rows", columns=draft.all_columns, rows=rows.lazy())
    state.temporary[sample.database, sample.name] = sample
    keys = ", ".join(quoted(key.name) for key in draft.partition_keys)
    partition = f"PARTITION ({keys})" if keys else ""
    _execute(state, f"INSERT INTO {_name(draft)} {partition} SELECT * FROM {sample.name}")
    types, kept = [column.type for column in draft.all_columns], _execute(state, f"SELECT * FROM {_name(draft)}")._rows
    with as_hive_errors():
        return are_equal(*(as_compared(Typed(each, types), types) for each in (rows, kept)))


def _name(table: Table) -> str:
    return f"{quoted(table.database)}.{quoted(table.name)}"


def _adopt_statistics(state: State, draft: Table, parts: Sequence[Stored]) -> None:
    """They are not marked as accurate, so that count(*) counts the rows that are here."""
    with state.committing() as change:
        table = change.catalog.table(draft.database, draft.name)
        assert table
        for part in parts:
            own: Stored = table
            if isinstance(part, Partition):
                new = new_partition(table, part.values)
                own = change.catalog.partition(table, new.name) or new
                change.files.make_folder(change.folder(own))
            statistics = {name: part.statistic(name) for name in BASIC if name in part.properties}
            change.catalog.put(table, own.with_properties({**dict.fromkeys(BASIC), **statistics, ACCURATE: None}))


def _execute(state: State, text: str) -> Result:
    with as_hive_errors(), clock_started(state.settings), database_in_use(state.database):
        return run(state, parse_statement(Source(text), []))
