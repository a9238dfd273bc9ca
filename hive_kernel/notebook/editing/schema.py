"""What a statement can name: the session's tables and the notebook's frames, after the cell's earlier statements."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from hive_kernel.backends.inventory import Inventory
from hive_kernel.catalog.model import Column, Table
from hive_kernel.commands.frames import frame_as_table
from hive_kernel.errors import HiveError, Source
from hive_kernel.notebook.editing.relations import Relation, relation_of
from hive_kernel.notebook.editing.scopes import Scope
from hive_kernel.syntax import definition_nodes as definitions
from hive_kernel.syntax.drafts import grouped, loose_tokens
from hive_kernel.syntax.nodes import TableName
from hive_kernel.syntax.statement_nodes import Set, Use
from hive_kernel.syntax.statements import parse_statement
from hive_kernel.syntax.variables import substitute

_CHANGES_NAMES = re.compile(r"(?:use|set|create|drop|alter)\b", re.I)
_SAMPLE = 100  # rows of a pandas frame that show its types


class Schema:
    def __init__(self, inventory: Inventory, frames: Mapping[str, Any], earlier: Sequence[Source]) -> None:
        self.inventory, self.database, self.settings = (
            inventory,
            inventory.current_database,
            inventory.settings.snapshot(),
        )
        self._frames, self._stored = frames, cache(inventory.table)
        self._new_databases: list[str] = []
        self._changed: dict[tuple[str, str], Relation | None] = {}  # None once it is dropped
        for statement in earlier:
            if _CHANGES_NAMES.match(statement.text):
                with suppress(HiveError):
                    self._suppose(substitute(statement, self.settings))

    def databases(self) -> list[str]:
        return sorted({*self.inventory.databases(), *self._new_databases})

    def tables(self, database: str | None) -> dict[str, str]:
        """The kind of each. A frame's name has no database before it."""
        owner = database or self.database
        views = self.inventory.views(owner)
        kinds = {name: "view" if name in views else "table" for name in self.inventory.tables(owner)}
        kinds |= {name: new.kind if new else "" for (its, name), new in self._changed.items() if its == owner}
        frames = {} if database else dict.fromkeys(self._frames, "data frame")
        return dict(sorted((frames | {name: kind for name, kind in kinds.items() if kind}).items()))

    def relation(self, database: str | None, name: str) -> Relation | None:
        """A table hides a frame."""
        key = (database or self.database, name)
        if (
            found := self._changed[key]
            if key in self._changed
            else (table := self._stored(*key)) and relation_of(table)
        ):
            return found
        if database or (frame := self._frames.get(name)) is None:
            return None
        with suppress(Exception):  # a lazy frame can fail in any way, and the request must get its answer
            sample = frame.head(_SAMPLE) if hasattr(frame, "head") else frame.slice(0, 0)
            return relation_of(frame_as_table(self.database, name, sample), "data frame")
        return None

    def _suppose(self, source: Source) -> None:
        match statement := parse_statement(source, []):
            case Use():
                self.database = statement.name.name
            case Set(name=name, value=str(value)) if name.startswith("hivevar:"):
                self.settings.variables[name.removeprefix("hivevar:")] = value
            case Set(name=name, value=str(value)):
                self.settings.configuration[name.removeprefix("hiveconf:")] = value
            case definitions.CreateDatabase():
                self._new_databases.append(statement.name.name)
            case definitions.DropTable():
                self._changed[self._key(statement.table)] = None
            case definitions.CreateTable(query=None, like=None):
                columns, keys = _columns(statement.columns), _columns(statement.partition_keys)
                table = Table(*self._key(statement.table), keys, columns=columns)
                self._put(statement.table, relation_of(table, "new table"))
            case definitions.CreateTable(like=TableName() as like):
                self._put(statement.table, self.relation(like.database, like.name))
            case definitions.CreateTable():
                self._put(statement.table, self._selected(source, ()))
            case definitions.CreateView():
                self._put(statement.view, self._selected(source, statement.columns), "new view")
            case definitions.AlterTable(table=name, change=definitions.RenameTable(to=new)):
                self._put(new, self.relation(name.database, name.name))
                self._changed[self._key(name)] = None
            case definitions.AlterTable(table=name, change=definitions.AddColumns() as added):
                if (old := self.relation(name.database, name.name)) and old.table:
                    columns = (() if added.replaces else old.table.columns) + _columns(added.columns)
                    self._changed[self._key(name)] = relation_of(replace(old.table, columns=columns))

    def _selected(self, source: Source, names: Sequence[definitions.ColumnDefinition]) -> Relation:
        fields = Scope(self).output_of(grouped(loose_tokens(source.text)), [each.name for each in names])
        return Relation("", fields)

    def _put(self, name: TableName, relation: Relation | None, kind: str = "new table") -> None:
        """Once the cell has run, the catalog has the same table, and knows more about it."""
        key = self._key(name)
        if relation:
            stored = relation_of(table) if (table := self._stored(*key)) else None
            is_same = stored and [each.name for each in stored.fields] == [each.name for each in relation.fields]
            self._changed[key] = stored if is_same else replace(relation, name=name.name, kind=kind)

    def _key(self, name: TableName) -> tuple[str, str]:
        return name.database or self.database, name.name


def _columns(written: Sequence[definitions.ColumnDefinition]) -> tuple[Column, ...]:
    return tuple(Column(each.name, each.type, each.comment) for each in written)
