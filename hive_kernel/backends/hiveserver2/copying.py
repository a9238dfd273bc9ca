"""COPY TABLE … TO LOCAL, on the server's side: a table's definition, its statistics and some of its rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from hive_kernel.backends.hiveserver2.inventory import RemoteInventory
from hive_kernel.catalog.model import COPIED_FROM, Partition, Stored, Table
from hive_kernel.commands import copies
from hive_kernel.commands.state import State
from hive_kernel.commands.statistics import BASIC
from hive_kernel.errors import HiveError, Source, unsupported
from hive_kernel.explain.labels import size
from hive_kernel.explain.meaning.wording import counted
from hive_kernel.results import Result
from hive_kernel.syntax.remote_statements import CopyTable
from hive_kernel.syntax.tokens import quoted, string_literal
from hive_kernel.types.model import STRING

_MOST_DESCRIBED, _MOST_PARTITIONS = 100, 20_000


def copy_table(wanted: CopyTable, inventory: RemoteInventory, home: State) -> Result:
    server, span, warnings = inventory.server, wanted.table.span, list[str]()
    inventory.forget()
    database, name = wanted.table.database or inventory.current_database, wanted.table.name
    table = inventory.described(database, name).table(database, name, warnings)
    if table.view:
        raise HiveError(f"{name} is a view. Copy the tables that it reads, and CREATE VIEW over them.", span)
    copies.check_free(home, table, wanted.overwrites)
    parts = _measured(inventory, table, warnings)
    where = f" WHERE {wanted.condition}" * bool(wanted.condition)
    query = f"SELECT * FROM {quoted(database)}.{quoted(name)}{where} LIMIT {wanted.rows}"
    sample = server.execute(Source(query, span.line), is_limited=False)
    if len(table.all_columns) != len(sample._columns):
        raise unsupported(f"A copy of {name}, whose rows have other columns than DESCRIBE shows,", span)
    if table.storage.serde.endswith("OpenCSVSerde"):  # it reads strings, whatever DESCRIBE says
        table = replace(table, columns=tuple(replace(column, type=STRING) for column in table.columns))
    for column, (_, sent) in zip(table.all_columns, sample._columns, strict=True):
        if sent != column.type and sample._rows.height:
            raise unsupported(f"A copy of the rows of {name}, whose column {column.name} arrives only as text,", span)
    if parts and not any(part.statistic("totalSize") for part in parts):
        warnings.append(f"The server knows no size of {name}, so plans cannot use one. ANALYZE TABLE there finds it.")
    table = table.with_properties({COPIED_FROM: server.address})
    warnings += copies.keep(home, table, parts, sample._rows if sample._rows.height else None)
    rows, in_files = (sum(part.statistic(each) for part in parts) for each in ("numRows", "totalSize"))
    facts = [counted(len(parts), "partition")] * bool(table.partition_keys) + [counted(rows, "row")] * bool(rows)
    result = Result(
        note=f"Copied {table.full_name} to {home.warehouse.root} with {counted(sample._rows.height, 'row')}."
        f" Its plans there are for {', '.join([*facts, size(in_files)])}"
    )
    result.warnings = warnings
    return result


def _measured(inventory: RemoteInventory, table: Table, warnings: list[str]) -> Sequence[Stored]:
    """Each partition's statistics take a statement, so of many only some are asked for."""
    partitions = [part for part in inventory.parts(table) if isinstance(part, Partition)]
    if not partitions:
        return [] if table.partition_keys else [table]
    if len(partitions) > _MOST_PARTITIONS:
        raise unsupported(f"A copy of more than {_MOST_PARTITIONS:,} partitions")
    chosen = partitions[:: ceil(len(partitions) / _MOST_DESCRIBED)]
    asked = {each.name: _with_statistics(inventory, table, each) for each in chosen}
    if len(asked) < len(partitions):
        warnings.append(f"{len(asked)} partitions have their own statistics, and each other one the mean of those.")
    mean = {name: sum(each.statistic(name) for each in asked.values()) // len(asked) for name in BASIC}
    return [asked.get(each.name) or each.with_properties(mean) for each in partitions]


def _with_statistics(inventory: RemoteInventory, table: Table, partition: Partition) -> Partition:
    pairs = zip(table.partition_keys, partition.values, strict=True)
    spec = ", ".join(f"{quoted(key.name)}={string_literal(value)}" for key, value in pairs)
    return partition.with_properties(inventory.described(table.database, table.name, f"PARTITION ({spec})").properties)
