"""Finding the database or table that a statement names."""

from __future__ import annotations

from dataclasses import dataclass

from hive_kernel.catalog.model import Database, Table
from hive_kernel.catalog.store import Catalog
from hive_kernel.errors import HiveError, did_you_mean
from hive_kernel.syntax.nodes import Name, TableName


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
