"""The table that a CREATE TABLE describes."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import check_key_type
from hive_kernel.catalog.model import BUCKETING_VERSION, Buckets, Column, Skew, Table
from hive_kernel.catalog.names import check_name
from hive_kernel.commands.change import location_in
from hive_kernel.commands.defining.constraints import with_constraints
from hive_kernel.commands.defining.transactional import as_declared
from hive_kernel.errors import HiveError, did_you_mean
from hive_kernel.storage.formats import format_name
from hive_kernel.storage.formats.declared import as_its_serde_reports, declared_storage, with_file_format
from hive_kernel.storage.locations import check_removable
from hive_kernel.syntax.definition_nodes import ClusteredBy, ColumnDefinition, CreateTable, SkewedBy
from hive_kernel.syntax.nodes import Name

_MOST_BUCKETS = 100_000
_OF_THE_FORMAT = ("orc.", "parquet.", BUCKETING_VERSION)  # the only properties that LIKE copies


def defined_table(context: Context, statement: CreateTable) -> Table:
    """With AS, it has no columns yet."""
    name = statement.table
    check_name(name.name, name.span)
    storage = declared_storage(statement.row_format, statement.file_format, default_format(context, statement))
    format_name(storage)  # refuses a format that we lack, which may bring its own columns
    _check_clauses(statement)
    table = Table(
        context.namespace.database_of(name).name,
        name.name,
        is_temporary=statement.is_temporary,
        storage=storage,
        created=int(time.time()),
    )
    table = _like(context, table, statement) if statement.like else _with_columns(table, statement)
    external = "TRUE" if statement.is_external else None
    table = table.with_properties({"comment": statement.comment, "EXTERNAL": external, **statement.properties})
    table = with_constraints(context, as_declared(context, table, statement), statement.constraints)
    if statement.location:
        table = replace(table, location=location_in(context, statement.location))
    else:
        table = replace(table, location=context.namespace.home_of(table))
    if statement.query and (statement.location or not table.is_temporary):
        check_removable(context.warehouse.root, context.warehouse.root / table.location, name.span)
    return table if statement.query else as_its_serde_reports(table, table)


def distinct_columns(definitions: Iterable[ColumnDefinition]) -> tuple[Column, ...]:
    columns: dict[str, Column] = {}
    for column in definitions:
        if column.name in columns:
            raise HiveError(f"Duplicate column name: {column.name}.", column.span, 10036)
        columns[column.name] = Column(column.name, column.type, column.comment)
    return tuple(columns.values())


def check_partition_key(key: ColumnDefinition, columns: Sequence[Column]) -> None:
    if any(column.name == key.name for column in columns):
        message = f"{key.name} is a partition column, whose values are folder names. Leave it out of the other columns."
        raise HiveError(message, key.span, 10035)
    check_key_type(key.type, key.span)


def buckets_of(clause: ClusteredBy, columns: Sequence[Column]) -> Buckets:
    order = _among([name for name, _ in clause.order], columns)
    descending = (descends for _, descends in clause.order)
    return Buckets(
        checked_bucket_count(clause.count), _among(clause.columns, columns), tuple(zip(order, descending, strict=True))
    )


def checked_bucket_count(count: int) -> int:
    if count > _MOST_BUCKETS:
        raise HiveError(f"A table can have up to {_MOST_BUCKETS:,} buckets.")
    return count


def skew_of(clause: SkewedBy, columns: Sequence[Column]) -> Skew:
    if any(len(values) != len(clause.columns) for values in clause.values):
        raise HiveError("Each skewed value needs one constant for each skewed column.", clause.span, 10206)
    return Skew(_among(clause.columns, columns, 10203), clause.values)


def _among(names: Sequence[Name], columns: Sequence[Column], code: int = 10002) -> tuple[str, ...]:
    return tuple(columns[position_of(columns, name, code)].name for name in names)


def position_of(columns: Sequence[Column], name: Name, code: int | None = None) -> int:
    known = [column.name for column in columns]
    if name.name not in known:
        raise HiveError(f"Invalid column reference {name.name}.{did_you_mean(name.name, known)}", name.span, code)
    return known.index(name.name)


def default_format(context: Context, statement: CreateTable) -> str:
    managed = context.settings["hive.default.fileformat.managed"]
    return (
        context.settings["hive.default.fileformat"] if statement.is_external or managed.lower() == "none" else managed
    )


def _check_clauses(statement: CreateTable) -> None:
    span, advice = statement.table.span, "Create the table first, and then INSERT."
    if not (statement.columns or statement.like or statement.query):
        raise HiveError("A table needs a list of columns.", span, 10043)
    if statement.query and (statement.columns or statement.constraints):
        raise HiveError("With AS, the columns come from the query. Name them with aliases there.", span, 10065)
    if statement.query and statement.partition_keys:
        raise HiveError("With AS, PARTITIONED BY names columns of the query, without types.", span, 10068)
    if statement.query and statement.clustered_by:
        raise HiveError(f"Hive 2.3 makes no buckets with AS. {advice}", span, 10068)
    if statement.selected_keys and not statement.query:
        raise HiveError("Without AS, a partition column needs a type.", statement.selected_keys[0].span)
    if statement.query and statement.is_external:
        raise HiveError(f"Hive 2.3 makes no external table with AS. {advice}", span, 10070)
    if statement.is_temporary and (statement.partition_keys or statement.selected_keys):
        raise HiveError("A temporary table cannot have partitions.", span)


def _with_columns(table: Table, statement: CreateTable) -> Table:
    columns = distinct_columns(statement.columns)
    for key in statement.partition_keys:
        check_partition_key(key, columns)
    return replace(
        table,
        columns=columns,
        partition_keys=distinct_columns(statement.partition_keys),
        buckets=buckets_of(statement.clustered_by, columns) if statement.clustered_by else Buckets(),
        skew=skew_of(statement.skewed_by, columns) if statement.skewed_by else None,
    )


def _like(context: Context, table: Table, statement: CreateTable) -> Table:
    assert statement.like
    model, rows = context.namespace.table(statement.like), statement.row_format
    if table.is_temporary and model.partition_keys:
        raise HiveError(f"A temporary table cannot have partitions, and {model.name} has.", statement.like.span)
    storage = table.storage if model.view or model.rows is not None else model.storage
    if statement.file_format:
        storage = with_file_format(storage, statement.file_format)
    if rows:
        properties = {**storage.serde_properties, **table.storage.serde_properties}
        storage = replace(storage, serde=rows.serde or storage.serde, serde_properties=properties)
    return replace(
        table,
        columns=model.columns,
        partition_keys=model.partition_keys,
        storage=storage,
        buckets=model.buckets,
        skew=model.skew,
        properties={name: value for name, value in model.properties.items() if name.startswith(_OF_THE_FORMAT)},
    )
