"""The syntax of statements."""

from __future__ import annotations

from dataclasses import dataclass

from hive_kernel.syntax.definition_nodes import FileFormat, PartitionSpec, RowFormat
from hive_kernel.syntax.nodes import (
    CommonTable,
    From,
    Literal,
    Name,
    Node,
    Query,
    SubquerySource,
    TableName,
    TableSource,
)


@dataclass(frozen=True)
class Set(Node):
    """Without a value it shows the setting, and without a name all of them."""

    name: str
    value: str | None


@dataclass(frozen=True)
class Reset(Node):
    names: tuple[str, ...]


@dataclass(frozen=True)
class SupposedSize(Node):
    """It has the rows, the bytes on disk, or both."""

    table: TableName
    rows: int | None
    size: int | None


@dataclass(frozen=True)
class Explain(Node):
    statement: Node
    forms: frozenset[str]  # such as EXTENDED, or VECTORIZATION and DETAIL
    suppositions: tuple[SupposedSize | Set, ...] = ()  # after WHAT IF


@dataclass(frozen=True)
class Compare(Node):
    """It stands only in an EXPLAIN, whose forms and suppositions hold for both sides."""

    left: Explain
    right: Explain


@dataclass(frozen=True)
class Values(Node):
    """Hive writes each value to a text file, so all are strings or NULL."""

    rows: tuple[tuple[str | None, ...], ...]
    defaults: frozenset[tuple[int, int]] = frozenset()  # the row and column of each NULL that stands for DEFAULT


@dataclass(frozen=True)
class Default(Node):
    """The keyword, in place of a column's value."""


@dataclass(frozen=True)
class IntoTable(Node):
    table: TableName
    overwrite: bool
    partition: PartitionSpec | None
    if_not_exists: bool
    columns: tuple[Name, ...]


@dataclass(frozen=True)
class IntoDirectory(Node):
    path: Literal
    is_local: bool
    row_format: RowFormat | None
    file_format: FileFormat | None


@dataclass(frozen=True)
class Insert(Node):
    """Several targets take their rows from one FROM, to which each query may add lateral views."""

    common_tables: tuple[CommonTable, ...]
    source: From | None
    targets: tuple[tuple[IntoTable | IntoDirectory, Query | Values], ...]


Assignment = tuple[Name, Node]


@dataclass(frozen=True)
class WhenMatched(Node):
    """Without assignments, it deletes."""

    condition: Node | None
    assignments: tuple[Assignment, ...]


@dataclass(frozen=True)
class WhenNotMatched(Node):
    condition: Node | None
    columns: tuple[Name, ...]
    values: tuple[Node, ...]


@dataclass(frozen=True)
class Modify(Node):
    """A MERGE. An UPDATE or a DELETE is one without a source, in which every row is matched."""

    verb: str
    target: TableSource
    matched: tuple[WhenMatched, ...]
    source: TableSource | SubquerySource | None = None
    on: Node | None = None
    unmatched: WhenNotMatched | None = None


@dataclass(frozen=True)
class LoadData(Node):
    path: Literal
    is_local: bool
    overwrite: bool
    table: TableName
    partition: PartitionSpec | None


@dataclass(frozen=True)
class Truncate(Node):
    table: TableName
    partition: PartitionSpec | None


@dataclass(frozen=True)
class CheckTable(Node):
    """MSCK."""

    table: TableName
    adds: bool
    drops: bool


@dataclass(frozen=True)
class Dfs(Node):
    words: tuple[Literal, ...]


@dataclass(frozen=True)
class Use(Node):
    name: Name


@dataclass(frozen=True)
class AnalyzeTable(Node):
    table: TableName
    partition: PartitionSpec | None
    scan: bool


@dataclass(frozen=True)
class ShowDatabases(Node):
    pattern: str | None


@dataclass(frozen=True)
class ShowTables(Node):
    database: Name | None
    pattern: str | None
    only_views: bool


@dataclass(frozen=True)
class ShowPartitions(Node):
    table: TableName
    partition: PartitionSpec | None


@dataclass(frozen=True)
class ShowFiles(Node):
    table: TableName
    partition: PartitionSpec | None


@dataclass(frozen=True)
class ShowCreateTable(Node):
    table: TableName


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
class ShowActivity(Node):
    subject: str  # COMPACTIONS or TRANSACTIONS


@dataclass(frozen=True)
class DescribeDatabase(Node):
    name: Name
    extended: bool


@dataclass(frozen=True)
class DescribeTable(Node):
    table: TableName
    form: str | None  # FORMATTED or EXTENDED
    partition: PartitionSpec | None
    column: tuple[Name, ...]  # a column, and the fields within it


@dataclass(frozen=True)
class DescribeFunction(Node):
    name: str
    extended: bool
