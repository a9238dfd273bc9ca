"""The syntax of statements."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from hive_kernel.syntax.nodes import Literal, Name, Node, Query, TableName
from hive_kernel.types.model import HiveType


@dataclass(frozen=True)
class Set(Node):
    """Without a value it shows the setting, and without a name all of them."""

    name: str
    value: str | None


@dataclass(frozen=True)
class Reset(Node):
    names: tuple[str, ...]


@dataclass(frozen=True)
class Explain(Node):
    statement: Node


@dataclass(frozen=True)
class Values(Node):
    """Hive writes each value to a text file, so all are strings or NULL."""

    rows: tuple[tuple[str | None, ...], ...]


@dataclass(frozen=True)
class Insert(Node):
    table: TableName
    overwrite: bool
    columns: tuple[Name, ...]
    rows: Query | Values


@dataclass(frozen=True)
class LoadData(Node):
    path: Literal
    overwrite: bool
    table: TableName


@dataclass(frozen=True)
class CreateDatabase(Node):
    name: Name
    if_not_exists: bool
    comment: str | None
    properties: Mapping[str, str]


@dataclass(frozen=True)
class DropDatabase(Node):
    name: Name
    if_exists: bool
    cascade: bool


@dataclass(frozen=True)
class Use(Node):
    name: Name


@dataclass(frozen=True)
class ColumnDefinition(Node):
    name: str
    type: HiveType
    comment: str | None


@dataclass(frozen=True)
class CreateTable(Node):
    table: TableName
    if_not_exists: bool
    columns: tuple[ColumnDefinition, ...]
    comment: str | None
    serde_properties: Mapping[str, str]
    properties: Mapping[str, str]
    serde: str | None
    stored_as: str


@dataclass(frozen=True)
class DropTable(Node):
    table: TableName


@dataclass(frozen=True)
class CreateMacro(Node):
    name: str
    parameters: tuple[ColumnDefinition, ...]
    body: Node


@dataclass(frozen=True)
class DropMacro(Node):
    name: str


@dataclass(frozen=True)
class AnalyzeTable(Node):
    table: TableName
    scan: bool


@dataclass(frozen=True)
class UpdateStatistics(Node):
    table: TableName
    statistics: Mapping[str, str]


@dataclass(frozen=True)
class ShowDatabases(Node):
    pattern: str | None


@dataclass(frozen=True)
class ShowTables(Node):
    database: Name | None
    pattern: str | None


@dataclass(frozen=True)
class ShowColumns(Node):
    table: TableName


@dataclass(frozen=True)
class ShowProperties(Node):
    table: TableName
    name: str | None


@dataclass(frozen=True)
class ShowFunctions(Node):
    pattern: str | None


@dataclass(frozen=True)
class DescribeDatabase(Node):
    name: Name
    extended: bool


@dataclass(frozen=True)
class DescribeTable(Node):
    table: TableName
    column: tuple[Name, ...]  # a column, and the fields within it


@dataclass(frozen=True)
class DescribeFunction(Node):
    name: str
    extended: bool
