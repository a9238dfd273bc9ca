"""Finding the database or table that a statement names."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import Protocol

from hive_kernel.catalog.model import Column, Database, Table
from hive_kernel.catalog.store import Catalog
from hive_kernel.errors import HiveError, Span, did_you_mean, unsupported
from hive_kernel.immutable import immutable
from hive_kernel.syntax.nodes import Name, TableName

_OF_TEXTBOOKS = ("employee", "student_tb_txt", "log_text", "test1")  # sample tables that pasted examples expect


def check_name(name: str, span: Span | None) -> None:
    """The name becomes a folder's."""
    if "/" in name and re.fullmatch(r"[a-z0-9_/]+", name):
        raise unsupported("A / in the name of a table", span)
    if not re.fullmatch(r"[a-z0-9_]{1,128}", name):
        raise HiveError(
            "The name of a database or a table takes up to 128 ASCII letters, digits and underscores.", span
        )


def column_called(name: Name, columns: Mapping[str, Column], table: Table, code: int | None = None) -> Column:
    """`columns` are those of the table's that the statement may name."""
    if name.name not in columns:
        raise HiveError(f"{table.name} has no column {name.name}.{did_you_mean(name.name, columns)}", name.span, code)
    return columns[name.name]


class Visitors(Protocol):
    """Tables that a statement can read although no catalog has them: a notebook's data frames."""

    @property
    def names(self) -> Collection[str]: ...

    def table(self, name: TableName, stored: Table | None) -> Table | None:
        """What the name means, given what the catalog has under it."""


@immutable
class Namespace:
    """The catalog, seen from the current database."""

    catalog: Catalog
    current: str
    visitors: Visitors | None = None

    def database(self, name: Name) -> Database:
        if database := self.catalog.database(name.name):
            return database
        suggestion = did_you_mean(name.name, self.catalog.database_names())
        raise HiveError(f"Database does not exist: {name.name}.{suggestion}", name.span, 10072)

    def database_of(self, name: TableName) -> Database:
        return self.database(Name(name.span, name.database or self.current))

    def home_of(self, table: Table) -> str:
        """The location that it has if no LOCATION says otherwise."""
        database = self.catalog.database(table.database)
        assert database
        return str(PurePosixPath(database.location, table.name))

    def rival_of(self, table: Table) -> Table | None:
        """The table that already has its name. A temporary table may take that of a lasting one."""
        if table.is_temporary:
            return self.catalog.temporary.get((table.database, table.name))
        return self.catalog.table(table.database, table.name)

    def find_table(self, name: TableName) -> Table | None:
        return self.catalog.table(name.database or self.current, name.name)

    def table(self, name: TableName) -> Table:
        """A name with a database is never a visitor's, so neither is any in a view."""
        visitors, stored = None if name.database else self.visitors, self.find_table(name)
        if table := visitors.table(name, stored) if visitors else stored:
            return table
        elsewhere = [
            f"{other}.{name.name}" for other in self.catalog.database_names() if self.catalog.table(other, name.name)
        ]
        known = [*self.catalog.table_names(name.database or self.current), *(visitors.names if visitors else ())]
        suggestion = did_you_mean(name.name, known)
        if elsewhere:
            suggestion = f" Did you mean {elsewhere[0]}?"
        if not (suggestion or name.database) and name.name in _OF_TEXTBOOKS:
            suggestion = f" For one with made-up rows, run CREATE SAMPLE TABLES {name.name}."
        raise HiveError(f"Table not found: {name.span.text}.{suggestion}", name.span, 10001)
