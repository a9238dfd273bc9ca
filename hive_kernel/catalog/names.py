"""Finding the database or table that a statement names."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from hive_kernel.catalog.model import Database, Table
from hive_kernel.catalog.store import Catalog
from hive_kernel.errors import HiveError, Span, did_you_mean
from hive_kernel.syntax.nodes import Name, TableName


def check_name(name: str, span: Span | None) -> None:
    """The name becomes a folder's."""
    if not re.fullmatch(r"[a-z0-9_]{1,128}", name):
        raise HiveError(
            "The name of a database or a table takes up to 128 ASCII letters, digits and underscores.", span
        )


@dataclass(frozen=True)
class Namespace:
    """The catalog, seen from the current database."""

    catalog: Catalog
    current: str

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
        if table := self.find_table(name):
            return table
        elsewhere = [
            f"{other}.{name.name}" for other in self.catalog.database_names() if self.catalog.table(other, name.name)
        ]
        suggestion = did_you_mean(name.name, self.catalog.table_names(name.database or self.current))
        if elsewhere:
            suggestion = f" Did you mean {elsewhere[0]}?"
        raise HiveError(f"Table not found: {name.span.text}.{suggestion}", name.span, 10001)
