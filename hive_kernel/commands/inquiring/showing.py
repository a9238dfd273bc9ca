"""SHOW."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

import polars as pl

from hive_kernel.analyzer.partition_specs import matching_partitions, matching_parts
from hive_kernel.analyzer.targets import check_has_files
from hive_kernel.commands.state import State
from hive_kernel.errors import execution_error
from hive_kernel.results import Result, text_result
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.folders import Folder
from hive_kernel.storage.formats import format_name, format_of
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import BIGINT, STRING

COLUMN_WIDTH = 20
_FILE_COLUMNS = [
    *(("file", STRING), ("file_bytes", BIGINT), ("format", STRING), ("compression", STRING)),
    *(("block", STRING), ("num_rows", BIGINT), ("col_name", STRING), ("col_bytes", BIGINT)),
]


def matching(names: Iterable[str], pattern: str | None) -> list[str]:
    """In Hive 2's patterns, * stands for any text, a dot for any character, and | separates choices."""
    wildcards = {"*": ".*", ".": ".", "|": "|"}
    regex = "".join(wildcards.get(character) or re.escape(character) for character in (pattern or "*").strip())
    return [name for name in sorted(names) if re.fullmatch(regex, name, re.I)]


def _listed(title: str, names: Iterable[str], pattern: str | None) -> Result:
    return text_result([title], [[name] for name in matching(names, pattern)])


def databases(state: State, statement: nodes.ShowDatabases) -> Result:
    with state.reading() as namespace:
        return _listed("database_name", namespace.catalog.database_names(), statement.pattern)


def tables(state: State, statement: nodes.ShowTables) -> Result:
    with state.reading() as namespace:
        database = namespace.database(statement.database).name if statement.database else state.database
        names = namespace.catalog.table_names(database)
        if statement.only_views:
            names = [name for name in names if (table := namespace.catalog.table(database, name)) and table.view]
    return _listed("tab_name", names, statement.pattern)


def partitions(state: State, statement: nodes.ShowPartitions) -> Result:
    with state.reading() as namespace:
        table = namespace.table(statement.table)
        if not table.partition_keys:
            raise execution_error(f"{table.name} is not a partitioned table.", statement.table.span)
        found = matching_partitions(state.context(namespace), table, statement.partition)
    return text_result(["partition"], [[partition.name] for partition in found])


def files(state: State, statement: nodes.ShowFiles) -> Result:
    with state.reading() as namespace:
        table, spec = namespace.table(statement.table), statement.partition
        check_has_files(table, statement.table.span)
        parts = matching_parts(state.context(namespace), table, spec)
        folders = [Folder(state.warehouse.root, table, part, state.settings) for part in parts]
        rows = [row for folder in folders for file in folder.files for row in _inside(folder, file)]
    schema = {name: polars_type(hive_type) for name, hive_type in _FILE_COLUMNS}
    return Result(_FILE_COLUMNS, pl.DataFrame(rows, schema, orient="row"))


def _inside(folder: Folder, file: DataFile) -> Iterator[tuple[str | int | None, ...]]:
    layout = folder.layout
    name = (f"{folder.partition.name}/" if folder.table.partition_keys else "") + file.path.name
    about = (name, file.size, format_name(layout.storage))
    blocks = format_of(layout.storage).blocks(layout, file) if file.size else []
    for block in blocks:
        for column, size in block.column_bytes.items() or [(None, None)]:
            yield *about, block.compression, block.name, block.rows, column, size
    if not blocks:
        yield *about, None, None, 0, None, None


def functions(state: State, statement: nodes.ShowFunctions) -> Result:
    return _listed("tab_name", [name for name, each in state.functions.items() if each.listed], statement.pattern)


def columns(state: State, statement: nodes.ShowColumns) -> Result:
    with state.reading() as namespace:
        table = namespace.table(statement.table)
    return text_result(["field"], [[column.name.ljust(COLUMN_WIDTH)] for column in table.all_columns])


def properties(state: State, statement: nodes.ShowProperties) -> Result:
    with state.reading() as namespace:
        table = namespace.table(statement.table)
    if statement.name is None:
        return text_result(["prpt_name", "prpt_value"], sorted(table.properties.items()))
    missing = f"Table {table.full_name} does not have property: {statement.name}"
    return text_result(["prpt_name", "prpt_value"], [[table.properties.get(statement.name, missing), " "]])
