"""The files that hold a table's rows."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from hive_kernel.errors import HiveError, execution_error


class DataFile(NamedTuple):
    path: Path
    size: int


def is_hidden(path: Path) -> bool:
    """As in Hadoop, a name that starts with a dot or an underscore is not data."""
    return path.name.startswith((".", "_"))


def damaged(path: Path, other_explanation: str, cause: str) -> HiveError:
    return execution_error(
        f"The file {path} is damaged, or {other_explanation}: {cause.rstrip('.?')}. Replace it with a sound copy, or"
        " move it out of its folder."
    )


def data_files(folder: Path) -> tuple[DataFile, ...]:
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return tuple(DataFile(path, path.stat().st_size) for path in paths if path.is_file() and not is_hidden(path))
