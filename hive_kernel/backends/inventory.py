"""What a session has, for completion, help and the catalog browser."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from hive_kernel.analyzer import table_functions
from hive_kernel.analyzer.expressions import Binder
from hive_kernel.analyzer.scope import Scope, Visible
from hive_kernel.analyzer.windows import NamedWindows
from hive_kernel.catalog.model import Column, Stored, Table
from hive_kernel.commands.state import State
from hive_kernel.execution.failures import as_hive_errors
from hive_kernel.functions.registry import Function
from hive_kernel.operators.expressions import ColumnRef
from hive_kernel.settings import Settings
from hive_kernel.storage.files import data_files
from hive_kernel.syntax.nodes import Node, Query, SelectItem


class Size(NamedTuple):
    files: int
    bytes: int
    rows: int | None  # by the statistics


class Inventory:
    """It changes nothing in the session, so it can be read while a statement runs."""

    is_remote = False  # then each table's definition takes a request
    has_typed_values = False  # in VALUES, Hive casts strings to the columns' types, and Spark wants typed literals

    def __init__(self, state: State) -> None:
        self._state = state

    @property
    def current_database(self) -> str:
        return self._state.database

    @property
    def functions(self) -> Mapping[str, Function]:
        return self._state.functions

    @property
    def settings(self) -> Settings:
        return self._state.settings

    def databases(self) -> list[str]:
        with as_hive_errors(), self._state.reading() as namespace:
            return namespace.catalog.database_names()

    def tables(self, database: str) -> list[str]:
        with as_hive_errors(), self._state.reading() as namespace:
            return namespace.catalog.table_names(database)

    def views(self, database: str) -> set[str]:
        with as_hive_errors(), self._state.reading() as namespace:
            tables = (namespace.catalog.table(database, name) for name in namespace.catalog.table_names(database))
            return {table.name for table in tables if table and table.view}

    def table(self, database: str, name: str) -> Table | None:
        with as_hive_errors(), self._state.reading() as namespace:
            return namespace.catalog.table(database, name)

    def parts(self, table: Table) -> list[Stored]:
        """Its partitions, or itself if it has no partition keys."""
        with as_hive_errors(), self._state.reading() as namespace:
            return list(namespace.catalog.parts(table))

    def size(self, part: Stored) -> Size | None:
        """None if it is not known."""
        with as_hive_errors():
            files = data_files(self._state.warehouse.root / part.location) if part.location else ()
        return Size(len(files), sum(file.size for file in files), part.statistic("numRows") or (None if files else 0))

    def forget(self) -> None:
        """Of what a server has told."""

    def made_by(self, expression: Node, columns: Iterable[tuple[str, Column]]) -> list[Column]:
        """The columns of a table function, or else one without a name. Each given column has its table's alias."""
        scope = Scope(Visible(alias, c.name, ColumnRef(c.type, f"{alias}.{c.name}")) for alias, c in columns)
        query = Query(expression.span, (SelectItem(expression.span, expression, ()),), None)
        with as_hive_errors(), self._state.reading() as namespace:
            context = replace(self._state.context(namespace), warnings=[])
            binder = Binder(context, scope, allows_aggregates=True, windows=NamedWindows(query))
            if call := table_functions.table_function_of(context, query):
                bound, _ = table_functions.bind_table_function(binder, call, ())
                return list(map(Column, bound.names, bound.types))
            return [Column("", binder.bind(expression).type)]
