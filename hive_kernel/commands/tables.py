"""CREATE TABLE and DROP TABLE."""

from __future__ import annotations

import time
from dataclasses import replace
from pathlib import PurePosixPath

from hive_kernel.catalog.model import Column, Table
from hive_kernel.commands.databases import check_name
from hive_kernel.commands.state import State
from hive_kernel.commands.statistics import counted
from hive_kernel.errors import HiveError, execution_error
from hive_kernel.results import Result
from hive_kernel.storage.files import data_files
from hive_kernel.storage.formats import FORMATS, format_of
from hive_kernel.storage.formats.interface import Extent
from hive_kernel.syntax.statement_nodes import CreateTable, DropTable


def create(state: State, statement: CreateTable) -> Result:
    name = statement.table
    check_name(name.name, name.span)
    columns, storage = _columns(statement), FORMATS[statement.stored_as]
    storage = replace(storage, serde=statement.serde or storage.serde, serde_properties=statement.serde_properties)
    with state.committing() as (namespace, commit):
        database = namespace.database_of(name)
        if namespace.find_table(name):
            if statement.if_not_exists:
                return Result(note=f"The table {name.name} already exists")
            raise execution_error(
                f"The table {name.name} already exists. DROP TABLE {name.name} would remove it.", name.span
            )
        location, now = str(PurePosixPath(database.location, name.name)), int(time.time())
        table = Table(
            database.name,
            name.name,
            columns,
            location,
            storage,
            statement.properties,
            created=now,
        )
        table = replace(table, columns=format_of(storage).columns(table.layout))
        folder = state.warehouse.root / location
        folder.mkdir(parents=True, exist_ok=True)
        if not data_files(folder):
            table = counted(table, Extent(0, 0), [])
        commit.catalog.put_table(table.with_properties({"comment": statement.comment, **statement.properties}))
    return Result(note=f"Created the table {table.full_name}")


def _columns(statement: CreateTable) -> tuple[Column, ...]:
    if not statement.columns:
        raise HiveError("A table needs a list of columns.", statement.table.span, 10043)
    columns: dict[str, Column] = {}
    for column in statement.columns:
        if column.name in columns:
            raise HiveError(f"Duplicate column name: {column.name}.", column.span, 10036)
        columns[column.name] = Column(column.name, column.type, column.comment)
    return tuple(columns.values())


def drop(state: State, statement: DropTable) -> Result:
    """As in Hive, it is no error if the table does not exist."""
    with state.committing() as (namespace, commit):
        table = namespace.find_table(statement.table)
        if table is None:
            return Result()
        commit.catalog.drop_table(table)
        commit.remove(state.warehouse.root / table.location)
    return Result(note=f"Dropped the table {table.full_name}")
