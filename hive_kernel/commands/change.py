"""One statement's change to the warehouse, made under its exclusive lock."""

from __future__ import annotations

from pathlib import Path

from hive_kernel.analyzer.context import Context
from hive_kernel.catalog.model import Stored
from hive_kernel.catalog.names import Namespace
from hive_kernel.catalog.store import Catalog
from hive_kernel.errors import HiveError
from hive_kernel.immutable import immutable
from hive_kernel.storage.commits import Commit
from hive_kernel.storage.locations import location_of, resolve
from hive_kernel.syntax.nodes import Literal


@immutable
class Change:
    context: Context
    files: Commit

    @property
    def namespace(self) -> Namespace:
        return self.context.namespace

    @property
    def catalog(self) -> Catalog:
        return self.files.catalog

    @property
    def root(self) -> Path:
        return self.context.warehouse.root

    def folder(self, part: Stored) -> Path:
        return self.root / part.location


def location_in(context: Context, written: Literal) -> str:
    """What the catalog records for a LOCATION."""
    root = context.warehouse.root
    folder = resolve(root, written.value, written.span)
    if "*" in written.value and not folder.exists():
        context.warn(f"LOCATION takes a folder and no pattern, so this makes a new one named {folder}.")
    if folder.is_file():
        raise HiveError("LOCATION takes a folder, not a file. Name its folder, or use LOAD DATA LOCAL.", written.span)
    return location_of(root, folder) or "."
