"""A table's rows, with the virtual columns that say where each came from."""

from __future__ import annotations

import polars as pl

from hive_kernel.operators.expressions import frame_name
from hive_kernel.operators.nodes import BLOCK_OFFSET, FILE_NAME, VIRTUAL_COLUMNS, TableScan
from hive_kernel.settings import Settings
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.formats import format_of
from hive_kernel.types.holding import literal
from hive_kernel.types.staging import project


def scan(node: TableScan, settings: Settings) -> pl.LazyFrame:
    if node.rows is not None:
        return project(node.rows.lazy(), lambda: {frame_name(name): pl.col(name) for name in node.needed})
    files, layout = format_of(node.table.storage), node.table.layout
    own = {frame_name(column.name): at for at, column in enumerate(node.table.columns) if column.name in node.needed}
    if len(own) == len(node.needed):
        return files.scan(layout, node.files, own, settings)
    unknown = {frame_name(column.name): literal(None, column.type) for column in VIRTUAL_COLUMNS}
    no_rows = files.scan(layout, (), own, settings).with_columns(**unknown)

    def rows_of(file: DataFile) -> pl.LazyFrame:
        known = {frame_name(FILE_NAME.name): pl.lit(f"file:{file.path}")}
        if BLOCK_OFFSET.name in node.needed:
            known[frame_name(BLOCK_OFFSET.name)] = pl.lit(files.row_offsets(layout, file))
        return files.scan(layout, [file], own, settings).with_columns(**unknown | known)

    return pl.concat([no_rows, *(rows_of(file) for file in node.files if file.size)])
