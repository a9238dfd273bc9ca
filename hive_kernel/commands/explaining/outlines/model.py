"""What Hive's compiler knows of a statement before it runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

from hive_kernel.analyzer.context import Context
from hive_kernel.catalog.model import Partition, Stored, Table
from hive_kernel.explain.tree import Line
from hive_kernel.immutable import immutable
from hive_kernel.storage.locations import cluster_path, location_of, resolve
from hive_kernel.syntax import nodes

# How an entity is used, from which its lock follows.
Access = Literal["shared", "exclusive", "append", "unlocked"]


@immutable
class Entity:
    """A database, a table, a partition or a path."""

    name: str  # as EXPLAIN AUTHORIZATION prints it
    access: Access = "unlocked"
    database: str | None = None
    table: Table | None = None
    partition: str | None = None
    parents: tuple[str, ...] = ()  # the views that read it


@immutable
class Outline:
    operation: str
    inputs: Sequence[Entity] = ()
    outputs: Sequence[Entity] = ()
    task: Line | None = None  # in the catalog; of many, Hive prints nothing but the stage's name
    fetches: bool = False  # whether a second stage shows what the task has found
    is_needless: bool = False  # by IF EXISTS or IF NOT EXISTS, so that there is no stage


def of_database(name: str, access: Access = "shared") -> Entity:
    return Entity(f"database:{name}", access, name)


def of_table(table: Table, access: Access = "shared") -> Entity:
    return Entity(f"{table.database}@{table.name}", access, table.database, table)


def of_partition(table: Table, name: str, access: Access = "shared") -> Entity:
    return Entity(f"{table.database}@{table.name}@{name}", access, table.database, table, name)


def of_parts(table: Table, parts: Iterable[Stored], access: Access = "shared") -> list[Entity]:
    return [
        of_partition(table, part.name, access) if isinstance(part, Partition) else of_table(table, access)
        for part in parts
    ]


def of_paths(context: Context, *paths: nodes.Literal | None) -> list[Entity]:
    root = context.warehouse.root
    locations = [location_of(root, resolve(root, path.value, path.span)) for path in paths if path]
    return [Entity(f"file:{cluster_path(location)}") for location in locations]
