"""LOAD DATA LOCAL. As in Hive, files are copied as they are, and read only by a query."""

from __future__ import annotations

import glob
import shutil
from pathlib import Path

from hive_kernel.commands.state import State
from hive_kernel.commands.writing import add_files
from hive_kernel.errors import HiveError, did_you_mean
from hive_kernel.results import Result
from hive_kernel.storage.files import data_files
from hive_kernel.storage.formats import format_of
from hive_kernel.syntax.nodes import Literal
from hive_kernel.syntax.statement_nodes import LoadData


def load_data(state: State, statement: LoadData) -> Result:
    with state.reading() as namespace:
        table = namespace.table(statement.table)
    sources = _files(statement.path)
    with state.warehouse.staging() as staging:
        copies = []
        for at, source in enumerate(sources):
            if not format_of(table.storage).recognizes(source):
                raise HiveError(f"{source.name} does not have the file format of {table.name}.", statement.path.span)
            (staging / str(at)).mkdir()  # two sources may have one name
            copies.append(Path(shutil.copyfile(source, staging / str(at) / source.name)))
        add_files(state, table, copies, None, overwrite=statement.overwrite)
    return Result(
        note=f"Loaded {sources[0].name if len(sources) == 1 else f'{len(sources)} files'} into {table.full_name}"
    )


def _files(written: Literal) -> list[Path]:
    """A file, the files in a folder, or those that match a pattern."""
    if not written.value or "\0" in written.value:
        raise HiveError("This is no path.", written.span)
    path = Path(written.value.removeprefix("file:")).expanduser().absolute()
    matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path))))  # noqa: PTH207
    if len(matches) == 1 and matches[0].is_dir():
        matches = sorted(matches[0].iterdir())
    files = [each for each in matches if each.name[0] not in "._"]
    if folders := [each for each in files if each.is_dir()]:
        raise HiveError(f"LOAD DATA takes files, but {folders[0]} is a folder.", written.span)
    if not files:
        hint = did_you_mean(path.name, [file.path.name for file in data_files(path.parent)])
        hidden = " Hive skips a file whose name starts with a dot or an underscore."
        raise HiveError(f"No files match {path}.{hidden if matches else hint}", written.span)
    return files
