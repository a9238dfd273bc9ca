"""UPDATE, DELETE and MERGE. Each partition that has a changed row is written anew, and all in one commit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from hive_kernel.activity import current_activity
from hive_kernel.analyzer.modifications import FILE, PLACE, Role, table_to_modify, to_changes, to_old_rows
from hive_kernel.catalog.model import Table
from hive_kernel.commands.change import Change
from hive_kernel.commands.quotas import check_reads
from hive_kernel.commands.state import State
from hive_kernel.commands.writing.batches import checked, staged
from hive_kernel.commands.writing.delivering import Batch, deliver
from hive_kernel.errors import execution_error
from hive_kernel.execution.lowering import rows_of
from hive_kernel.explain.meaning.wording import counted
from hive_kernel.operators.expressions import frame_name
from hive_kernel.operators.nodes import FileSink, Target
from hive_kernel.operators.walking import Sinks, scans_of
from hive_kernel.optimizer import optimize
from hive_kernel.results import Result
from hive_kernel.storage.folders import Folder
from hive_kernel.syntax.statement_nodes import Modify

Found = Mapping[Role, pl.DataFrame]
_CHANGES: tuple[Role, ...] = ("updated", "deleted", "inserted")


def modify(state: State, statement: Modify) -> Result:
    """It holds the exclusive lock throughout, so that it loses no other session's rows."""
    with state.warehouse.staging() as staging, state.committing() as change:
        current_activity().staging, settings = staging, state.settings
        table = table_to_modify(change.context, statement)
        planned = to_changes(change.context, table, statement)
        sinks = optimize(tuple(planned.values()), settings)
        check_reads(sinks, settings)
        found: dict[Role, pl.DataFrame] = {}
        added: list[Batch] = []
        for role, sink, rows in zip(planned, sinks, rows_of(sinks, settings, state.warnings), strict=True):
            found[role] = (rows if role == "inserted" else _named(sink, checked(sink, rows))).collect()
            if role == "inserted" and found[role].height:
                added = staged(sink, found[role].lazy(), staging, settings)
            elif role == "matched":
                _check_cardinality(statement, found[role])
            elif role == "undecided" and found[role].height:
                change.context.warn(
                    f"The condition of the first WHEN MATCHED is NULL for {counted(found[role].height, 'row')}, which"
                    " Hive then keeps from the second too. Standard SQL would not: write coalesce(condition, false)."
                )
        rewritten = [_rewritten(change, *each, staging) for each in _by_folder(change, table, sinks, found)]
        deliver(change, Target(table), rewritten)
        deliver(change, Target(table, overwrite=False), added)
    note = _note(table, found, len({batch.values for batch in (*rewritten, *added)}))
    return Result(note=note, changed_rows=sum(found[role].height for role in _CHANGES if role in found))


def _named(sink: FileSink, rows: pl.LazyFrame) -> pl.LazyFrame:
    names = (name if name in PLACE else frame_name(name) for name in sink.names)
    return rows.select(pl.nth(at).alias(name) for at, name in enumerate(names))


def _check_cardinality(statement: Modify, matches: pl.DataFrame) -> None:
    if matches.is_duplicated().any():
        raise execution_error(
            f"Cardinality violation: a row of {statement.target.table.name} matches more than one row of the source."
            " Leave the source one row for each, as with GROUP BY or row_number().",
            statement.on.span if statement.on else None,
        )


def _by_folder(change: Change, table: Table, sinks: Sinks, found: Found) -> Iterator[tuple[Folder, Found]]:
    """Rows are traced by their files, since two partitions such as k=1 and k=01 may have equal values."""
    scans = (scan for scan in scans_of(sinks) if scan.table.full_name == table.full_name)
    folders = {folder.part.location: folder for scan in scans for folder in scan.folders}
    locations = {f"file:{file.path}": location for location, folder in folders.items() for file in folder.files}
    parts: dict[Role, dict[tuple[str, ...], pl.DataFrame]] = {
        role: rows.with_columns(folder=pl.col(FILE).replace_strict(locations)).partition_by("folder", as_dict=True)
        for role, rows in found.items()
        if role in ("updated", "deleted") and rows.height
    }
    users = Counter(part.location for part in change.catalog.parts(table))
    for location, folder in folders.items():
        if own := {role: rows[location,] for role, rows in parts.items() if (location,) in rows}:
            if users[location] > 1:
                raise execution_error(f"Partitions of {table.name} share {folder.path}, so it cannot be rewritten.")
            yield folder, own


def _rewritten(change: Change, folder: Folder, found: Found, staging: Path) -> Batch:
    """The rows that stay, and then the updated ones."""
    # It needs ORC's libraries, and a kernel starts without them.
    from hive_kernel.commands.writing import hidden_values

    context, table = change.context, folder.table
    reading, writing = to_old_rows(context, folder)
    [old] = rows_of((reading,), context.settings, context.warnings)
    places = pl.concat(rows.lazy().select(PLACE) for rows in found.values())
    parts = [_named(reading, old).join(places, on=PLACE, how="anti", maintain_order="left")]
    parts += [found["updated"].lazy()] if "updated" in found else []
    rows = pl.concat(each.select(map(frame_name, writing.names)) for each in parts)
    if table.partition_keys:  # which may be older than some of the columns
        change.catalog.put(table, replace(folder.part, columns=table.columns))
    [batch] = staged(writing, rows, staging, context.settings)
    if batch.extent and batch.extent.rows:
        hidden_values.check_none_in(folder)
    return batch


def _note(table: Table, found: Found, partitions: int) -> str:
    counts = ", ".join(f"{role} {counted(found[role].height, 'row')}" for role in _CHANGES if role in found)
    place = f"{counted(partitions, 'partition')} of " * bool(table.partition_keys and partitions)
    return f"{counts.capitalize()} in {place}{table.full_name}"
