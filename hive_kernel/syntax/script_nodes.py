"""The syntax of the statements that stand around the queries in a script from a cluster."""

from __future__ import annotations

from hive_kernel.immutable import immutable
from hive_kernel.syntax.definition_nodes import PartitionSpec
from hive_kernel.syntax.nodes import Name, Node, TableName


@immutable
class Unplanned(Node):
    """It changes no table here, and has no plan."""

    words: str  # that name the kind of statement, such as ADD JAR


@immutable
class Resources(Unplanned):
    """ADD, DELETE or LIST of JAR, FILE or ARCHIVE."""

    paths: tuple[str, ...]


@immutable
class SourceFile(Unplanned):
    path: str


@immutable
class Exit(Unplanned):
    pass


@immutable
class CreateFunction(Unplanned):
    function: TableName
    is_temporary: bool
    java_class: str


@immutable
class DropFunction(Unplanned):
    function: TableName
    is_temporary: bool
    if_exists: bool


@immutable
class ReloadFunctions(Unplanned):
    pass


@immutable
class AccessControl(Unplanned):
    """GRANT, REVOKE, or a statement about a role."""


@immutable
class AnalyzeColumns(Unplanned):
    table: TableName
    partition: PartitionSpec | None
    columns: tuple[Name, ...]


@immutable
class Concatenate(Unplanned):
    table: TableName
    partition: PartitionSpec | None


@immutable
class ShowTableStatus(Unplanned):
    database: Name | None
    pattern: str
    partition: PartitionSpec | None
