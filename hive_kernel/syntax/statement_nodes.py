"""The syntax of statements."""

from __future__ import annotations

from hive_kernel.immutable import immutable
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


@immutable
class Set(Node):
    """Without a value it shows the setting, and without a name all of them."""

    name: str
    value: str | None


@immutable
class Reset(Node):
    names: tuple[str, ...]


@immutable
class SupposedSize(Node):
    """It has the rows, the bytes on disk, or both."""

    table: TableName
    rows: int | None
    size: int | None


@immutable
class Explain(Node):
    statement: Node
    forms: frozenset[str]  # such as EXTENDED, or VECTORIZATION and DETAIL
    suppositions: tuple[SupposedSize | Set, ...] = ()  # after WHAT IF


@immutable
class Compare(Node):
    """It stands only in an EXPLAIN, whose forms and suppositions hold for both sides."""

    left: Explain
    right: Explain


@immutable
class Values(Node):
    """Hive writes each value to a text file, so all are strings or NULL."""

    rows: tuple[tuple[str | None, ...], ...]
    defaults: frozenset[tuple[int, int]] = frozenset()  # the row and column of each NULL that stands for DEFAULT


@immutable
class Default(Node):
    """The keyword, in place of a column's value."""


@immutable
class IntoTable(Node):
    table: TableName
    overwrite: bool
    partition: PartitionSpec | None
    if_not_exists: bool
    columns: tuple[Name, ...]


@immutable
class IntoDirectory(Node):
    path: Literal
    is_local: bool
    row_format: RowFormat | None
    file_format: FileFormat | None


@immutable
class Insert(Node):
    """Several targets take their rows from one FROM, to which each query may add lateral views."""

    common_tables: tuple[CommonTable, ...]
    source: From | None
    targets: tuple[tuple[IntoTable | IntoDirectory, Query | Values], ...]


Assignment = tuple[Name, Node]


@immutable
class WhenMatched(Node):
    """Without assignments, it deletes."""

    condition: Node | None
    assignments: tuple[Assignment, ...]


@immutable
class WhenNotMatched(Node):
    condition: Node | None
    columns: tuple[Name, ...]
    values: tuple[Node, ...]


@immutable
class Modify(Node):
    """A MERGE. An UPDATE or a DELETE is one without a source, in which every row is matched."""

    verb: str
    target: TableSource
    matched: tuple[WhenMatched, ...]
    source: TableSource | SubquerySource | None = None
    on: Node | None = None
    unmatched: WhenNotMatched | None = None


@immutable
class LoadData(Node):
    path: Literal
    is_local: bool
    overwrite: bool
    table: TableName
    partition: PartitionSpec | None


@immutable
class Truncate(Node):
    table: TableName
    partition: PartitionSpec | None


@immutable
class CheckTable(Node):
    """MSCK."""

    table: TableName
    adds: bool
    drops: bool


@immutable
class Dfs(Node):
    words: tuple[Literal, ...]


@immutable
class Use(Node):
    name: Name


@immutable
class AnalyzeTable(Node):
    table: TableName
    partition: PartitionSpec | None
    scan: bool


@immutable
class ShowDatabases(Node):
    pattern: str | None


@immutable
class ShowTables(Node):
    database: Name | None
    pattern: str | None
    only_views: bool


@immutable
class ShowPartitions(Node):
    table: TableName
    partition: PartitionSpec | None


@immutable
class ShowFiles(Node):
    table: TableName
    partition: PartitionSpec | None


@immutable
class ShowCreateTable(Node):
    table: TableName


@immutable
class ShowColumns(Node):
    table: TableName


@immutable
class ShowProperties(Node):
    table: TableName
    name: str | None


@immutable
class ShowFunctions(Node):
    pattern: str | None


@immutable
class ShowActivity(Node):
    subject: str  # COMPACTIONS or TRANSACTIONS


@immutable
class DescribeDatabase(Node):
    name: Name
    extended: bool


@immutable
class DescribeTable(Node):
    table: TableName
    form: str | None  # FORMATTED or EXTENDED
    partition: PartitionSpec | None
    column: tuple[Name, ...]  # a column, and the fields within it


@immutable
class DescribeFunction(Node):
    name: str
    extended: bool
