"""The syntax of CREATE, DROP and ALTER."""

from __future__ import annotations

from collections.abc import Mapping

from hive_kernel.errors import Span
from hive_kernel.immutable import immutable
from hive_kernel.syntax.nodes import Literal, Name, Node, Query, TableName
from hive_kernel.types.model import HiveType


@immutable
class ColumnDefinition(Node):
    name: str
    type: HiveType
    comment: str | None


@immutable
class ConstraintDefinition(Node):
    """In ALTER TABLE, it is the change that adds it."""

    kind: str  # such as NOT NULL or PRIMARY KEY
    name: str | None
    columns: tuple[Name, ...]
    value: Node | None  # of a DEFAULT or a CHECK
    text: str  # of the value
    parent: tuple[TableName, tuple[Name, ...]] | None  # what it REFERENCES
    is_enabled: bool


@immutable
class PartitionItem(Node):
    """A key without a value is dynamic. Only DROP PARTITION has other operators than =."""

    key: str
    operator: str
    value: Node | None


@immutable
class PartitionSpec(Node):
    items: tuple[PartitionItem, ...]


@immutable
class RowFormat(Node):
    """ROW FORMAT DELIMITED names no SerDe."""

    serde: str | None
    properties: Mapping[str, str]


@immutable
class FileFormat(Node):
    """By its name, or by its classes."""

    name: str | None
    input_format: str = ""
    output_format: str = ""
    serde: str | None = None


@immutable
class ClusteredBy(Node):
    count: int
    columns: tuple[Name, ...]
    order: tuple[tuple[Name, bool], ...]  # each sort column, and whether it descends


@immutable
class SkewedBy(Node):
    columns: tuple[Name, ...]
    values: tuple[tuple[str, ...], ...]


@immutable
class CreateDatabase(Node):
    name: Name
    if_not_exists: bool
    comment: str | None
    location: Literal | None
    properties: Mapping[str, str]


@immutable
class AlterDatabase(Node):
    name: Name
    properties: Mapping[str, str]


@immutable
class DropDatabase(Node):
    name: Name
    if_exists: bool
    cascade: bool


@immutable(kw_only=True)
class CreateTable(Node):
    table: TableName
    is_temporary: bool
    is_external: bool
    is_transactional: bool  # by the keyword
    if_not_exists: bool
    like: TableName | None
    columns: tuple[ColumnDefinition, ...]
    constraints: tuple[ConstraintDefinition, ...]
    comment: str | None
    partition_keys: tuple[ColumnDefinition, ...]
    selected_keys: tuple[Name, ...]  # the columns of the query by which it is partitioned
    clustered_by: ClusteredBy | None
    skewed_by: SkewedBy | None
    row_format: RowFormat | None
    file_format: FileFormat | None
    location: Literal | None
    properties: Mapping[str, str]
    query: Query | None


@immutable(kw_only=True)
class CreateView(Node):
    """Also ALTER VIEW … AS, for which the view must exist."""

    view: TableName
    query: Query
    text: Span
    aliases: tuple[Span, ...]  # which the expanded text quotes
    replaces: bool = True
    must_exist: bool = False
    if_not_exists: bool = False
    columns: tuple[ColumnDefinition, ...] = ()
    comment: str | None = None
    partition_keys: tuple[Name, ...] = ()
    properties: Mapping[str, str]


@immutable
class DropTable(Node):
    table: TableName
    is_view: bool
    if_exists: bool


@immutable
class CreateMacro(Node):
    name: str
    parameters: tuple[ColumnDefinition, ...]
    body: Node


@immutable
class DropMacro(Node):
    name: str
    if_exists: bool


@immutable
class AlterTable(Node):
    table: TableName
    is_view: bool
    partition: PartitionSpec | None
    change: Node


@immutable
class RenameTable(Node):
    to: TableName


@immutable
class SetProperties(Node):
    """None removes a property."""

    properties: Mapping[str, str | None]
    if_exists: bool = False


@immutable
class SetLocation(Node):
    location: Literal


@immutable
class SetBucketCount(Node):
    count: int


@immutable
class Unset(Node):
    """NOT CLUSTERED, NOT SORTED or NOT SKEWED."""

    what: str


@immutable
class UpdateStatistics(Node):
    statistics: Mapping[str, str]


@immutable
class AddColumns(Node):
    columns: tuple[ColumnDefinition, ...]
    replaces: bool
    cascade: bool


@immutable
class ChangeColumn(Node):
    old: Name
    new: ColumnDefinition
    is_first: bool
    after: Name | None
    cascade: bool
    constraints: tuple[ConstraintDefinition, ...]


@immutable
class DropConstraint(Node):
    name: Name


@immutable
class Compact(Node):
    pass


@immutable
class ChangePartitionKey(Node):
    key: ColumnDefinition


@immutable
class AddPartitions(Node):
    partitions: tuple[tuple[PartitionSpec, Literal | None], ...]  # each with its location
    if_not_exists: bool


@immutable
class DropPartitions(Node):
    partitions: tuple[PartitionSpec, ...]
    if_exists: bool


@immutable
class RenamePartition(Node):
    to: PartitionSpec


@immutable
class ExchangePartition(Node):
    partition: PartitionSpec
    source: TableName
