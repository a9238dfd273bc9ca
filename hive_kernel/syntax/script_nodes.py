"""The syntax of the statements that stand around the queries in a script from a cluster."""

from __future__ import annotations

from dataclasses import dataclass

from hive_kernel.syntax.definition_nodes import PartitionSpec
from hive_kernel.syntax.nodes import Name, Node, TableName


@dataclass(frozen=True)
class Unplanned(Node):
    """It changes no table here, and has no plan."""

    words: str  # that name the kind of statement, such as ADD JAR


@dataclass(frozen=True)
class Resources(Unplanned):
    """ADD, DELETE or LIST of JAR, FILE or ARCHIVE."""

    paths: tuple[str, ...]


@dataclass(frozen=True)
class SourceFile(Unplanned):
    path: str


@dataclass(frozen=True)
class Exit(Unplanned):
    pass


@dataclass(frozen=True)
class CreateFunction(Unplanned):
    function: TableName
    is_temporary: bool
    java_class: str


@dataclass(frozen=True)
class DropFunction(Unplanned):
    function: TableName
    is_temporary: bool
    if_exists: bool


@dataclass(frozen=True)
class ReloadFunctions(Unplanned):
    pass


@dataclass(frozen=True)
class AccessControl(Unplanned):
    """GRANT, REVOKE, or a statement about a role."""


@dataclass(frozen=True)
class AnalyzeColumns(Unplanned):
    table: TableName
    partition: PartitionSpec | None
    columns: tuple[Name, ...]


@dataclass(frozen=True)
class Concatenate(Unplanned):
    table: TableName
    partition: PartitionSpec | None


@dataclass(frozen=True)
class ShowTableStatus(Unplanned):
    database: Name | None
    pattern: str
    partition: PartitionSpec | None
