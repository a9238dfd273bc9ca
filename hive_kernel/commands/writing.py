"""Putting staged files into a table."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from hive_kernel.catalog.model import Table
from hive_kernel.commands import statistics
from hive_kernel.commands.state import State
from hive_kernel.errors import execution_error
from hive_kernel.storage.files import data_files
from hive_kernel.storage.formats.interface import Extent


def add_files(state: State, planned: Table, files: Sequence[Path], extent: Extent | None, *, overwrite: bool) -> None:
    """`extent` is what the files hold, if it was counted."""
    with state.committing() as (_, commit):
        table = commit.catalog.table(planned.database, planned.name)
        if table is None or (table.columns, table.storage) != (planned.columns, planned.storage):
            raise execution_error(f"{planned.full_name} was dropped or changed while the statement ran.")
        folder = state.warehouse.root / table.location
        present = data_files(folder)
        for file in present if overwrite else ():
            commit.remove(file.path)
        kept = () if overwrite else present
        taken = {file.path.name for file in kept}
        for path in files:
            taken.add(name := _free_name(path.name, taken))
            commit.move(path, folder / name)
        sizes = [*(file.size for file in kept), *(path.stat().st_size for path in files)]
        commit.catalog.put_table(_restated(table, extent, sizes, overwrite))


def _free_name(name: str, taken: set[str]) -> str:
    stem, dot, suffix = name.partition(".")
    return next(n for copy in count() if (n := f"{stem}_copy_{copy}{dot}{suffix}" if copy else name) not in taken)


def _restated(table: Table, added: Extent | None, sizes: Sequence[int], overwrite: bool) -> Table:
    if added and overwrite:
        return statistics.counted(table, added, sizes)
    if added and statistics.ACCURATE in table.properties:
        total = Extent(table.statistic("numRows") + added.rows, table.statistic("rawDataSize") + added.raw_bytes)
        return statistics.counted(table, total, sizes)
    return statistics.with_files(table, sizes).with_properties({statistics.ACCURATE: None})  # the old counts stay
