"""LOAD DATA. As in Hive, files are taken as they are: copied with LOCAL, and moved without."""

from __future__ import annotations

import shutil
from pathlib import Path
from tempfile import mkdtemp

from hive_kernel.activity import current_activity
from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.partition_specs import all_values
from hive_kernel.analyzer.targets import check_has_files
from hive_kernel.catalog.model import Table
from hive_kernel.catalog.partitions import partition_name
from hive_kernel.commands.change import Change
from hive_kernel.commands.state import State
from hive_kernel.commands.writing.delivering import Batch, deliver
from hive_kernel.errors import HiveError, did_you_mean
from hive_kernel.operators.nodes import Target
from hive_kernel.results import Result
from hive_kernel.settings import Settings
from hive_kernel.storage.files import DataFile, data_files, is_hidden
from hive_kernel.storage.fit import file_warnings
from hive_kernel.storage.formats import format_name, format_of
from hive_kernel.storage.locations import check_removable, expanded, resolve
from hive_kernel.syntax.nodes import Literal
from hive_kernel.syntax.statement_nodes import LoadData


def load_data(state: State, statement: LoadData) -> Result:
    with state.reading() as namespace:
        target = load_target(state.context(namespace), statement)
    table, root, span = target.table, state.warehouse.root, statement.path.span
    path = resolve(root, statement.path.value, span)
    sources = files_for(table, path, statement.path, state.settings)
    for source in sources:
        if not statement.is_local and source != path:
            check_removable(root, source.parent, span, advice="LOAD DATA LOCAL, which copies")
    with state.warehouse.staging() as staging:
        current_activity().staging = staging
        copies = [Path(shutil.copyfile(source, Path(mkdtemp(dir=staging), source.name))) for source in sources]
        with state.committing() as change:
            for source in () if statement.is_local else sources:
                source.stat()  # another session may have taken it
                change.files.remove(source)
            deliver(change, target, [Batch(target.static_values, copies, None)])
            state.warnings += _misfits(change, target, copies)
    files = sources[0].name if len(sources) == 1 else f"{len(sources)} files"
    return Result(note=f"{'Loaded' if statement.is_local else 'Moved'} {files} into {table.full_name}")


def load_target(context: Context, statement: LoadData) -> Target:
    table, span = context.namespace.table(statement.table), statement.table.span
    check_has_files(table, span)
    if table.partition_keys and not statement.partition:
        values = ", ".join(f"{key.name} = …" for key in table.partition_keys)
        raise HiveError(f"{table.name} is partitioned, so LOAD DATA needs PARTITION ({values}).", span, 10062)
    if table.buckets.count > 0 and context.settings.is_strict_about("bucketing"):
        raise HiveError(
            f"LOAD DATA would not sort the rows into the buckets of {table.name}. Load another table and INSERT from"
            " it, or if the files are buckets already, SET hive.strict.checks.bucketing=false.",
            span,
        )
    static = all_values(context, table, statement.partition) if statement.partition else ()
    return Target(table, "table", statement.overwrite, static)


def files_for(table: Table, path: Path, written: Literal, settings: Settings) -> list[Path]:
    sources = _files(path, written)
    for source in sources if settings.enabled("hive.fileformat.check") else ():
        if not format_of(table.storage).recognizes(source):
            raise HiveError(
                f"{source.name} does not have the file format of {table.name}, {format_name(table.storage)}, or is"
                " damaged. LOAD DATA converts nothing: load a file into a table of its own format, and INSERT from"
                " there.",
                written.span,
            )
    return sources


def _misfits(change: Change, target: Target, copies: list[Path]) -> list[str]:
    table = change.catalog.table(target.table.database, target.table.name) or target.table
    partition = table.partition_keys and change.catalog.partition(table, partition_name(table, target.static_values))
    return file_warnings(table, partition or table, [DataFile(copy, copy.stat().st_size) for copy in copies])


def _files(path: Path, written: Literal) -> list[Path]:
    """A file, the files in a folder, or those that match a pattern."""
    matches = expanded(path)
    if len(matches) == 1 and matches[0].is_dir():
        matches = sorted(matches[0].iterdir())
    files = [each for each in matches if not is_hidden(each)]
    if folders := [each for each in files if each.is_dir()]:
        raise HiveError(f"LOAD DATA takes files, but {folders[0]} is a folder.", written.span)
    if not files:
        hint = did_you_mean(path.name, [file.path.name for file in data_files(path.parent)])
        hidden = " Hive skips a file whose name starts with a dot or an underscore."
        raise HiveError(f"No files match {path}.{hidden if matches else hint}", written.span)
    return files
