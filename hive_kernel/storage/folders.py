"""The folder of a table or of one partition, as a scan sees it."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from dataclasses import field, replace
from functools import cached_property
from pathlib import Path

from hive_kernel.catalog.model import Column, Layout, Partition, Stored, Table
from hive_kernel.catalog.partitions import value_in_folder_name
from hive_kernel.errors import execution_error, unsupported
from hive_kernel.immutable import immutable
from hive_kernel.settings import Settings
from hive_kernel.storage.files import DataFile, data_files, entries_of, files_among, is_hidden
from hive_kernel.storage.formats import FORMATS

RECURSIVE = "mapreduce.input.fileinputformat.input.dir.recursive"
_ACID_FOLDER = re.compile(r"(base_\d+|(delete_)?delta_\d+_\d+(_\d+)?)(_v\d+)?")


@immutable(eq=False)
class Folder:
    """It is listed only when its files are first asked for, which a pruned partition's never are."""

    root: Path
    table: Table
    part: Stored
    settings: Settings
    named_at: float = field(default_factory=time.time)  # by its statement

    @property
    def path(self) -> Path:
        return self.root / self.part.location

    @property
    def partition(self) -> Partition:
        assert isinstance(self.part, Partition)
        return self.part

    @cached_property
    def layout(self) -> Layout:
        """ORC's reader goes straight to the table's columns, and Parquet's looks for the table's names."""
        layout, columns = self.table.layout_of(self.part), self.table.columns
        if layout.storage.serde == FORMATS["PARQUET"].serde:
            columns = tuple(replace(own, name=new.name) for own, new in zip(layout.columns, columns, strict=False))
        elif layout.storage.serde != FORMATS["ORC"].serde:
            return layout
        return layout._replace(columns=columns)

    @cached_property
    def files(self) -> tuple[DataFile, ...]:
        entries = entries_of(path := self.path)
        is_plain = entries and all(entry.is_file(follow_symlinks=False) for entry in entries)
        nested = () if is_plain else self._nested_files()
        return files_among(path, entries) + nested

    def _nested_files(self) -> tuple[DataFile, ...]:
        """Refuses the folders that Hive would not read, and broken links."""
        nested = nested_files(self.path)
        for folder in dict.fromkeys(file.path.parent for file in nested if self.table.is_transactional):
            if any(map(_ACID_FOLDER.fullmatch, folder.relative_to(self.path).parts)):
                raise unsupported(f"The ACID folder {folder}, of Hive's base and delta files,")
        if nested and not self.settings.enabled(RECURSIVE):
            raise execution_error(
                f"The folder of {self.table.full_name} holds another folder, {nested[0].path.parent}, and Hive reads"
                f" only files. To read the folders too, SET {RECURSIVE}=true."
            )
        for folder in {self.path, *(file.path.parent for file in nested)}:
            _check_links(folder)
        return nested


def _check_links(folder: Path) -> None:
    """One that leads nowhere, as to a disk that is not mounted, stands for rows that are missing."""
    paths = [path for path in folder.iterdir() if not is_hidden(path)] if folder.is_dir() else [folder, *folder.parents]
    for path in paths:
        if path.is_symlink() and not path.exists():
            raise execution_error(f"{path} is a link to {path.readlink()}, which does not exist.")


def nested_files(folder: Path) -> tuple[DataFile, ...]:
    inner = sorted(path for path in folder.glob("*/") if not is_hidden(path))
    return tuple(file for path in inner for file in data_files(path) + nested_files(path))


def partition_folders(folder: Path, keys: Sequence[Column]) -> dict[Path, tuple[str, ...]]:
    """Those inside a table's folder that are named as its partitions would be, each with its values."""
    found: dict[Path, tuple[str, ...]] = {folder: ()} if keys else {}
    for key in keys:
        found = {
            path: (*values, value)
            for parent, values in found.items()
            for path in sorted(parent.glob("*=*/"))
            if (value := value_in_folder_name(key.name, path.name))
        }
    return found
