"""The files that hold a table's rows."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from hive_kernel.errors import HiveError, execution_error


class DataFile(NamedTuple):
    path: Path
    size: int


def is_hidden(path: Path | os.DirEntry[str]) -> bool:
    """As in Hadoop, a name that starts with a dot or an underscore is not data."""
    return path.name.startswith((".", "_"))


def damaged(path: Path, other_explanation: str, cause: str) -> HiveError:
    return execution_error(
        f"The file {path} is damaged, or {other_explanation}: {cause.rstrip('.?')}. Replace it with a sound copy, or"
        " move it out of its folder."
    )


def data_files(folder: Path) -> tuple[DataFile, ...]:
    return files_among(folder, entries_of(folder))


def entries_of(folder: Path) -> list[os.DirEntry[str]]:
    """Those that are not hidden, by name. Unlike paths, they know their kinds without asking the disk."""
    if not folder.is_dir():
        return []
    with os.scandir(folder) as entries:
        return sorted((entry for entry in entries if not is_hidden(entry)), key=lambda entry: entry.name)


def files_among(folder: Path, entries: Iterable[os.DirEntry[str]]) -> tuple[DataFile, ...]:
    files = (entry for entry in entries if (Path(entry) if entry.is_symlink() else entry).is_file())  # links may loop
    return tuple(DataFile(folder / file.name, file.stat().st_size) for file in files)
