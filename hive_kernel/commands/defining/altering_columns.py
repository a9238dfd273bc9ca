"""ADD, REPLACE and CHANGE of columns. No file is rewritten."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from hive_kernel.catalog.model import Column, Stored, Table
from hive_kernel.catalog.partitions import typed_values
from hive_kernel.commands.change import Change
from hive_kernel.commands.defining.table_definitions import check_partition_key, distinct_columns, position_of
from hive_kernel.errors import HiveError, Span
from hive_kernel.settings.defaults import TYPE_GUARD
from hive_kernel.storage.formats import BY_POSITION, format_name
from hive_kernel.storage.formats.declared import as_its_serde_reports
from hive_kernel.syntax.definition_nodes import AddColumns, ChangeColumn, ColumnDefinition
from hive_kernel.syntax.nodes import Name
from hive_kernel.types.conversion import converts_implicitly


def with_changed_columns(change: Change, table: Table, part: Stored, wanted: AddColumns | ChangeColumn) -> Stored:
    """With CASCADE, every partition is given the table's new columns."""
    old = part.columns
    if isinstance(wanted, ChangeColumn):
        if table.skew and wanted.old.name in table.skew.columns:
            raise HiveError(f"{table.name} is skewed by {wanted.old.name}. First make it NOT SKEWED.", wanted.old.span)
        new = _with_one_changed(list(old), wanted)
    else:
        new = [*(() if wanted.replaces else old), *distinct_columns(wanted.columns)]
    names = [column.name for column in (*new, *table.partition_keys)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise HiveError(f"Duplicate column name: {repeated[0]}.", wanted.span)
    moves = isinstance(wanted, ChangeColumn) and (wanted.is_first or wanted.after)
    if format_name(part.storage) == "ORC" and (moves or len(new) < len(old)):
        raise HiveError("Hive cannot move or drop the columns of an ORC table.", wanted.span)
    if part is table and change.context.settings.enabled(TYPE_GUARD):
        _check_types(old, new, wanted.span)
    is_renamed = isinstance(wanted, ChangeColumn) and wanted.old.name != wanted.new.name
    if is_renamed and (name := format_name(part.storage)) in BY_POSITION:
        change.context.warn(
            f"{name} files know their columns by name, so the renamed one is NULL in the files that {table.name} has"
            f" now. To read them by position, SET {BY_POSITION[name]}=true."
        )
    for partition in change.catalog.partitions(table) if part is table and wanted.cascade else ():
        change.catalog.put(table, as_its_serde_reports(table, replace(partition, columns=tuple(new))))
    return replace(part, columns=tuple(new))


def with_changed_key(change: Change, table: Table, key: ColumnDefinition) -> Table:
    keys = list(table.partition_keys)
    check_partition_key(key, ())
    at = position_of(keys, Name(key.span, key.name))
    keys[at] = Column(key.name, key.type, key.comment)
    changed, partitions = replace(table, partition_keys=tuple(keys)), change.catalog.partitions(table)
    default = change.context.settings["hive.exec.default.partition.name"]
    for partition in compress(partitions, typed_values(changed, partitions)[at].is_null()):
        if partition.values[at] != default:
            raise HiveError(f"The partition {partition.name} has a value that is no {key.type}.", key.span)
    return changed


def _with_one_changed(columns: list[Column], wanted: ChangeColumn) -> list[Column]:
    at, new = position_of(columns, wanted.old), wanted.new
    old = columns.pop(at)
    if wanted.after and wanted.after.name != old.name:
        at = position_of(columns, wanted.after) + 1
    columns.insert(
        0 if wanted.is_first else at, Column(new.name, new.type, old.comment if new.comment is None else new.comment)
    )
    return columns


def _check_types(old: Sequence[Column], new: Sequence[Column], span: Span) -> None:
    for at, (before, after) in enumerate(zip(old, new, strict=False), 1):
        if not converts_implicitly(before.type, after.type):
            raise HiveError(
                f"The files hold {before.type} as column {at}, which would be read as {after.name} {after.type}."
                f" To allow that, SET {TYPE_GUARD}=false.",
                span,
            )
