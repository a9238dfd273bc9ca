"""The syntax of expressions and queries. Names are in lower case, and equality ignores where a node stands."""

from __future__ import annotations

import typing
from collections.abc import Iterator
from dataclasses import field
from enum import Enum
from typing import Any, NamedTuple

from hive_kernel.errors import Span
from hive_kernel.immutable import immutable
from hive_kernel.types.model import HiveType

UNNAMED = "_u1"  # the alias of a subquery that the grammar itself adds


@immutable
class Node:
    span: Span = field(compare=False, repr=False)


@immutable
class Literal(Node):
    type: HiveType
    value: Any


@immutable
class TypedString(Node):
    """DATE '…' or TIMESTAMP '…'."""

    type: HiveType
    text: str


@immutable
class Name(Node):
    name: str


@immutable
class Dot(Node):
    """A table's column, or a struct's field."""

    base: Node
    member: Name


@immutable
class Star(Node):
    qualifier: str | None


@immutable
class Call(Node):
    """A function, an operator, CASE or a subscript: all go by the name of a function."""

    name: str
    arguments: tuple[Node, ...]
    name_span: Span = field(compare=False, repr=False)
    distinct: bool = False
    over: Window | None = None


@immutable
class Subquery(Node):
    """A query in an expression. Only IN has an operand."""

    kind: typing.Literal["in", "exists", "scalar"]
    query: Query
    operand: Node | None = None


@immutable
class Cast(Node):
    value: Node
    type: HiveType


@immutable
class TableName(Node):
    database: str | None
    name: str


@immutable
class SplitSample(Node):
    unit: typing.Literal["percent", "bytes", "rows"]
    amount: float


@immutable
class BucketSample(Node):
    """Without ON, it goes by the columns that the table is clustered by."""

    bucket: int
    out_of: int
    on: tuple[Node, ...]


Sample = SplitSample | BucketSample


@immutable
class TableSource(Node):
    table: TableName
    alias: str
    sample: Sample | None = None


@immutable
class SubquerySource(Node):
    query: Query | SetOperation
    alias: str


@immutable
class LateralView(Node):
    function: Call
    alias: str
    columns: tuple[str, ...]
    is_outer: bool


class JoinKind(Enum):
    INNER = "inner"
    LEFT = "left"
    RIGHT = "right"
    FULL = "full"
    SEMI = "semi"
    ANTI = "anti"

    @property
    def keeps_left(self) -> bool:
        """Whether a row on the left comes out even if it matches nothing."""
        return self in (JoinKind.LEFT, JoinKind.FULL, JoinKind.ANTI)

    @property
    def keeps_right(self) -> bool:
        return self in (JoinKind.RIGHT, JoinKind.FULL)

    @property
    def is_outer(self) -> bool:
        return self.keeps_left or self.keeps_right

    @property
    def hides_right(self) -> bool:
        """Whether the right side only decides which rows of the left come out."""
        return self in (JoinKind.SEMI, JoinKind.ANTI)


@immutable
class JoinClause(Node):
    kind: JoinKind
    source: TableSource | SubquerySource
    condition: Node | None
    using: tuple[Name, ...] = ()


@immutable
class From(Node):
    first: TableSource | SubquerySource
    joins: tuple[JoinClause, ...] = ()
    lateral_views: tuple[LateralView, ...] = ()


@immutable
class SelectItem(Node):
    value: Node
    aliases: tuple[str, ...]  # several for a table function


@immutable
class Ordering(Node):
    value: Node
    descending: bool = False
    nulls_first: bool = True


@immutable
class Limit(Node):
    count: int
    offset: int


class Frame(NamedTuple):
    """Its ends are distances from the current row, negative for PRECEDING and None for UNBOUNDED."""

    is_range: bool
    start: int | None
    end: int | None

    @property
    def is_whole(self) -> bool:
        return self.start is None and self.end is None


@immutable
class Window(Node):
    """What it leaves out comes from the named window `base`."""

    base: Name | None
    partition_by: tuple[Node, ...] = ()
    order_by: tuple[Ordering, ...] = ()
    frame: Frame | None = None


@immutable
class GroupingSets(Node):
    kind: typing.Literal["ROLLUP", "CUBE", "GROUPING SETS"]
    sets: tuple[tuple[Node, ...], ...] = ()


@immutable
class Hint(Node):
    name: str
    tables: tuple[str, ...]


@immutable
class CommonTable(Node):
    name: str
    columns: tuple[str, ...]
    query: Query


@immutable
class ScriptFormat(Node):
    """A ROW FORMAT. DELIMITED names no SerDe."""

    serde: str | None
    properties: tuple[tuple[str, str], ...]


@immutable
class ScriptColumn(Node):
    name: str
    type: HiveType
    is_typed: bool


@immutable
class Transform(Node):
    """The script that a query's items are sent to."""

    command: str
    command_span: Span = field(compare=False, repr=False)
    columns: tuple[ScriptColumn, ...]
    sent_as: ScriptFormat | None
    writer: str | None
    read_as: ScriptFormat | None
    reader: str | None


@immutable
class Query(Node):
    items: tuple[SelectItem, ...]
    source: From | None
    distinct: bool = False
    hints: tuple[Hint, ...] = ()
    where: Node | None = None
    group_by: tuple[Node, ...] = ()
    grouping_sets: GroupingSets | None = None
    having: Node | None = None
    windows: tuple[tuple[str, Window], ...] = ()
    qualify: Node | None = None
    order_by: tuple[Ordering, ...] = ()
    distribute_by: tuple[Node, ...] = ()  # CLUSTER BY is this and sort_by together
    sort_by: tuple[Ordering, ...] = ()
    limit: Limit | None = None
    common_tables: tuple[CommonTable, ...] = ()
    transform: Transform | None = None


@immutable
class SetOperation(Node):
    """It stands only as the source of a SELECT *, which takes any ORDER BY or LIMIT."""

    operator: str  # UNION, INTERSECT or EXCEPT
    keeps_duplicates: bool
    queries: tuple[Query, ...]


def parts_of(*expressions: Node) -> Iterator[Node]:
    """The expressions and all within them, but not what is inside a subquery."""
    for expression in expressions:
        yield expression
        match expression:
            case Call():
                yield from parts_of(*expression.arguments, *filter(None, [expression.over]))
            case Window():
                yield from parts_of(*expression.partition_by, *(key.value for key in expression.order_by))
            case Cast(value=inner) | Dot(base=inner):
                yield from parts_of(inner)
