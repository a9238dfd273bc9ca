"""What the analysis of one statement can see."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from pathlib import Path
from typing import NamedTuple

from hive_kernel.analyzer.scope import Relation
from hive_kernel.catalog.model import Table
from hive_kernel.catalog.names import Namespace
from hive_kernel.errors import Span
from hive_kernel.functions.registry import Function
from hive_kernel.immutable import immutable
from hive_kernel.operators.expressions import Call
from hive_kernel.settings import Settings
from hive_kernel.storage.folders import Folder
from hive_kernel.storage.warehouse import Warehouse
from hive_kernel.syntax.nodes import CommonTable, TableName
from hive_kernel.syntax.tokens import quoted

# Hive visits the scans of a block in this order. CONDITIONS are the subqueries in expressions.
SUBQUERIES, VIEWS, TABLES, CONDITIONS, NULL_CHECKS = range(5)


class Definition(NamedTuple):
    """A query that WITH names, and the others that it can see."""

    table: CommonTable
    visible: Mapping[str, Definition]


class Input(NamedTuple):
    """A table or a view that the statement reads."""

    order: tuple[tuple[int, ...], int]  # Hive looks up a block's own tables before those of its subqueries
    table: Table
    through: tuple[Table, ...]  # the views that lead to it


@immutable
class Context:
    warehouse: Warehouse
    namespace: Namespace
    settings: Settings
    functions: Mapping[str, Function]  # with the session's macros
    warnings: list[str]
    values_tables: Iterator[int]  # Hive numbers them through the session
    added_files: tuple[Path, ...] = ()  # for scripts
    block: tuple[str, ...] = ()  # the aliases of the subqueries that we are inside
    rank: tuple[int, ...] = ()  # their places in Hive's order of visiting
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    expanding: tuple[CommonTable, ...] = ()  # the definitions that we are inside
    views: tuple[Table, ...] = ()  # those that we are inside
    inputs: list[Input] = field(default_factory=list)
    plan_caveats: list[str] = field(default_factory=list)  # warnings for EXPLAIN alone
    respellings: dict[Span, str] | None = None  # kept only for the text of a new view
    is_explained: bool = False
    may_reuse: bool = True  # see `repeats`
    first_uses: dict[Hashable, Relation] = field(default_factory=dict)  # of each view and each query of WITH
    _tables: dict[tuple[str | None, str], Table] = field(default_factory=dict)
    _folders: dict[str, tuple[Folder, ...]] = field(default_factory=dict)
    _counts: Counter[Hashable] = field(default_factory=Counter)

    def inside(self, alias: str, rank: tuple[int, ...]) -> Context:
        return replace(self, block=(*self.block, alias), rank=(*self.rank, *rank))

    def in_operand(self, union: int, at: int, count: int) -> Context:
        """Hive names an operand after its place in a tree of pairs, in its own alias and in the one around it."""
        place = "-subquery1" * (count - 1 - at) + "-subquery2" * bool(at)
        around = self.block[:-1]
        block = (*around[:-1], f"{around[-1] if around else 'null'}{place}", f"_u{union}{place}")
        return replace(self, block=block, rank=(*self.rank, at))

    def table(self, name: TableName) -> Table:
        """Kept, like its folders, so that the statement can be analyzed again once the catalog has closed."""
        if (key := (name.database, name.name)) not in self._tables:
            self._tables[key] = self.namespace.table(name)
        return self._tables[key]

    def folders_of(self, table: Table) -> tuple[Folder, ...]:
        """Read from the catalog once, however many scans the statement has."""
        if (name := table.full_name) not in self._folders:
            parts = self.namespace.catalog.parts(table)
            self._folders[name] = tuple(Folder(self.warehouse.root, table, part, self.settings) for part in parts)
        return self._folders[name]

    def respell(self, span: Span, *names: Sequence[str | None]) -> None:
        """Note the full names of what stands here: one, or several for a *."""
        if self.respellings is not None:
            self.respellings[span] = ", ".join(".".join(map(quoted, filter(None, parts))) for parts in names)

    def count(self, what: Hashable) -> int:
        """1 the first time in a statement, then 2, and so on."""
        self._counts[what] += 1
        return self._counts[what]

    def forget_analysis(self) -> None:
        for found in (self.inputs, self.first_uses, self._counts):
            found.clear()

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def noted(self, call: Call) -> Call:
        """The call, once its trap, if it has one, has been warned of."""
        if call.bound.warning:
            self.warn(call.bound.warning)
        return call
