"""The files that hold a table's rows."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple


class DataFile(NamedTuple):
    path: Path
    size: int


def is_hidden(path: Path) -> bool:
    """As in Hadoop, a name that starts with a dot or an underscore is not data."""
    return path.name.startswith((".", "_"))


def data_files(folder: Path) -> tuple[DataFile, ...]:
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return tuple(DataFile(path, path.stat().st_size) for path in paths if path.is_file() and not is_hidden(path))
