"""SHOW TABLE EXTENDED."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hive_kernel.analyzer.partition_specs import one_partition
from hive_kernel.catalog.model import Column, Stored, Table
from hive_kernel.commands.inquiring.showing import matching
from hive_kernel.commands.state import State
from hive_kernel.mapreduce.extended.files import THRIFT_TYPES
from hive_kernel.results import Result, text_result
from hive_kernel.storage.files import data_files
from hive_kernel.syntax.script_nodes import ShowTableStatus


def show(state: State, statement: ShowTableStatus) -> Result:
    root, lines = state.warehouse.root, []
    with state.reading() as namespace:
        catalog, spec = namespace.catalog, statement.partition
        database = namespace.database(statement.database).name if statement.database else state.database
        for name in matching(catalog.table_names(database), statement.pattern):
            table = catalog.table(database, name)
            assert table
            part = one_partition(state.context(namespace), table, spec) if spec else table
            folders = [root / each.location for each in ([part] if spec else catalog.parts(table)) if each.location]
            facts = [*_definition(table, part, root), *(_sizes_and_times(folders) if folders else ())]
            lines += [*(f"{label}:{value}" for label, value in facts), ""]
    return text_result(["tab_name"], [[line] for line in lines])


def _definition(table: Table, part: Stored, root: Path) -> Iterator[tuple[str, str]]:
    yield "tableName", table.name
    yield "owner", "hive"
    yield "location", f"file:{root / part.location}" if part.location else "null"
    yield "inputformat", part.storage.input_format
    yield "outputformat", part.storage.output_format
    yield "columns", _as_thrift("columns", table.columns)
    yield "partitioned", str(bool(table.partition_keys)).lower()
    yield "partitionColumns", _as_thrift("partition_columns", table.partition_keys) if table.partition_keys else ""


def _as_thrift(name: str, columns: Sequence[Column]) -> str:
    def spelt(column: Column) -> str:  # a word before a colon is a field's name
        return re.sub(r"\w+\b(?!:)", lambda word: THRIFT_TYPES.get(word[0], word[0]), str(column.type))

    return f"struct {name} {{ {', '.join(f'{spelt(column)} {column.name}' for column in columns)}}}"


def _sizes_and_times(folders: Sequence[Path]) -> Iterator[tuple[str, int]]:
    files = [file for folder in folders for file in data_files(folder)]
    sizes = [file.size for file in files]
    seen = [path.stat() for path in (*folders, *(file.path for file in files)) if path.exists()]
    yield "totalNumberFiles", len(sizes)
    yield "totalFileSize", sum(sizes)
    yield "maxFileSize", max(sizes, default=0)
    yield "minFileSize", min(sizes, default=0)
    yield "lastAccessTime", max((each.st_atime_ns // 10**6 for each in seen), default=0)
    yield "lastUpdateTime", max((each.st_mtime_ns // 10**6 for each in seen), default=0)
