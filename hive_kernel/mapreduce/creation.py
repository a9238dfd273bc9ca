"""The lines of the stage that creates a table."""

from __future__ import annotations

from hive_kernel.catalog.model import Table
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce import operator_text as text


def creation(table: Table) -> Line:
    storage = table.storage
    attributes = {
        "columns": ", ".join(f"{column.name} {column.type}" for column in table.columns),
        "input format": storage.input_format,
        "output format": storage.output_format.replace("HiveIgnoreKey", "IgnoreKey"),
        "serde name": storage.serde,
        "name": table.full_name,
    }
    return Line("  Create Table Operator:", [text.line("Create Table", attributes)], indent=4)
