"""The syntax of expressions and queries. Names are in lower case, and equality ignores where a node stands."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from hive_kernel.errors import Span
from hive_kernel.types.model import HiveType


@dataclass(frozen=True)
class Node:
    span: Span = field(compare=False, repr=False)


@dataclass(frozen=True)
class Literal(Node):
    type: HiveType
    value: Any


@dataclass(frozen=True)
class TypedString(Node):
    """DATE '…' or TIMESTAMP '…'."""

    type: HiveType
    text: str


@dataclass(frozen=True)
class Name(Node):
    name: str


@dataclass(frozen=True)
class Dot(Node):
    """A table's column, or a struct's field."""

    base: Node
    member: Name


@dataclass(frozen=True)
class Star(Node):
    qualifier: str | None


@dataclass(frozen=True)
class Call(Node):
    """A function, an operator, CASE or a subscript: all go by the name of a function."""

    name: str
    arguments: tuple[Node, ...]
    name_span: Span = field(compare=False, repr=False)
    distinct: bool = False


@dataclass(frozen=True)
class Cast(Node):
    value: Node
    type: HiveType


@dataclass(frozen=True)
class TableName(Node):
    database: str | None
    name: str


@dataclass(frozen=True)
class TableSource(Node):
    table: TableName
    alias: str


@dataclass(frozen=True)
class SubquerySource(Node):
    query: Query
    alias: str


class JoinKind(Enum):
    INNER = "inner"
    LEFT = "left"
    RIGHT = "right"
    FULL = "full"
    SEMI = "semi"

    @property
    def keeps_left(self) -> bool:
        """Whether a row on the left comes out even if it matches nothing."""
        return self in (JoinKind.LEFT, JoinKind.FULL)

    @property
    def keeps_right(self) -> bool:
        return self in (JoinKind.RIGHT, JoinKind.FULL)

    @property
    def is_outer(self) -> bool:
        return self.keeps_left or self.keeps_right


@dataclass(frozen=True)
class JoinClause(Node):
    kind: JoinKind
    source: TableSource | SubquerySource
    condition: Node | None


@dataclass(frozen=True)
class From(Node):
    first: TableSource | SubquerySource
    joins: tuple[JoinClause, ...]


@dataclass(frozen=True)
class SelectItem(Node):
    value: Node
    aliases: tuple[str, ...]  # several for a table function


@dataclass(frozen=True)
class Ordering(Node):
    value: Node
    descending: bool = False
    nulls_first: bool = True


@dataclass(frozen=True)
class Limit(Node):
    count: int
    offset: int


@dataclass(frozen=True)
class Query(Node):
    items: tuple[SelectItem, ...]
    distinct: bool
    source: From | None
    where: Node | None
    group_by: tuple[Node, ...]
    having: Node | None
    order_by: tuple[Ordering, ...]
    distribute_by: tuple[Node, ...]  # CLUSTER BY is this and sort_by together
    sort_by: tuple[Ordering, ...]
    limit: Limit | None
