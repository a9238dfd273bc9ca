"""ORC and Parquet files whose columns are not the table's."""

from __future__ import annotations

from collections.abc import Iterator

from hive_kernel.catalog.model import Layout
from hive_kernel.settings import Settings
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.fit.sample import Finding
from hive_kernel.storage.formats import BY_POSITION, format_name, format_of


def check_columns(layout: Layout, file: DataFile) -> Iterator[Finding]:
    name, files = format_name(layout.storage), format_of(layout.storage)
    everything = {str(at): at for at in range(len(layout.columns))}
    files.scan(layout, [file], everything, Settings({}, {}))  # which reads no rows, but refuses a type that differs
    for block in files.blocks(layout, file)[:1]:
        if absent := [column for column, size in block.column_bytes.items() if not size]:
            spelling = " in lower case" * (name == "ORC")
            cause = f"it has no column named {' or '.join(absent[:5])}{spelling}, which reads as NULL."
            yield Finding(cause, f"SET {BY_POSITION[name]}=true", "If its columns are in the table's order")
