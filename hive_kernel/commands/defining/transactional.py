"""Which tables may be transactional. Where Hive refuses the property, we keep it and warn."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.analyzer.context import Context
from hive_kernel.catalog.model import Table
from hive_kernel.errors import later_than_2_3
from hive_kernel.storage.formats import FORMATS, format_name
from hive_kernel.syntax.definition_nodes import CreateTable


def as_declared(context: Context, table: Table, statement: CreateTable) -> Table:
    """The keyword TRANSACTIONAL makes as much of the table as its format allows."""
    if statement.is_transactional:
        table = table.with_properties({"transactional": "true"})
    if table.is_transactional and not table.is_insert_only and format_name(table.storage) != "ORC":
        if not (
            statement.file_format or statement.row_format or statement.like or statement.location or table.is_external
        ):
            context.warn(f"{table.name} is stored as ORC, as transactions need. For a cluster, write STORED AS ORC.")
            table = replace(table, storage=replace(FORMATS["ORC"], serde_properties=table.storage.serde_properties))
        elif statement.is_transactional:
            context.warn(f"{table.name} is not stored as ORC, so it is insert-only: it takes no UPDATE or DELETE.")
            table = table.with_properties({"transactional_properties": "insert_only"})
    _warn_of_kind(context, table)
    return table


def warn_of_change(context: Context, old: Table, new: Table) -> None:
    if old.is_transactional and not new.is_transactional:
        context.warn(
            f"Hive refuses this, since {old.name} is transactional. For a cluster, copy it with CREATE TABLE … AS."
        )
    if len({(each.is_transactional, each.is_insert_only, each.is_external) for each in (old, new)}) > 1:
        _warn_of_kind(context, new)


def _warn_of_kind(context: Context, table: Table) -> None:
    if not table.is_transactional or table.view:
        return
    outcome = f"Here {table.name} is an ordinary table, which takes no UPDATE, DELETE or MERGE."
    if table.is_external:
        context.warn(f"Hive refuses a table that is both external and transactional. {outcome}")
    elif table.is_insert_only:
        context.warn(later_than_2_3("An insert-only table", "3.0"))
    elif format_name(table.storage) != "ORC":
        context.warn(f"Hive refuses a transactional table that is not STORED AS ORC or insert-only. {outcome}")
    elif table.buckets.count < 1:
        context.warn(later_than_2_3("A transactional table without buckets", "3.0"))
