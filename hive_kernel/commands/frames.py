"""Data frames as tables: those given to Session.register, and a notebook's, which one statement at a time can read."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import polars as pl

from hive_kernel.catalog.model import Column, Table
from hive_kernel.catalog.names import check_name
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError
from hive_kernel.results import Result
from hive_kernel.syntax import statement_nodes as nodes
from hive_kernel.syntax.definition_nodes import AlterTable, CreateView, DropTable
from hive_kernel.syntax.nodes import Node, TableName
from hive_kernel.syntax.type_names import type_from_text, type_to_text
from hive_kernel.types.importing import imported
from hive_kernel.types.model import HiveType

Frames = Sequence[tuple[str, object]]  # each variable's name, in its own case, and its frame


def register(state: State, name: str, frame: object) -> None:
    name = name.lower()
    check_name(name, None)
    if (old := state.temporary.get((state.database, name))) and old.rows is None:
        raise HiveError(f"The temporary table {name} already exists. DROP TABLE {name} would remove it.")
    state.temporary[state.database, name] = frame_as_table(state.database, name, frame)


@contextmanager
def visiting(state: State, statement: Node, frames: Frames) -> Iterator[None]:
    visitors = state.visitors = _Visitors(state, statement, frames)
    try:
        if isinstance(statement, DropTable) and not statement.if_exists:
            visitors.warn_if_kept(statement.table)
        yield
    finally:
        state.visitors = None


class _Visitors:
    """A table wins over a frame, so that a cell which reads `sales` into `sales` gives the same when it runs again."""

    def __init__(self, state: State, statement: Node, frames: Frames) -> None:
        self._state, self._frames = state, frames
        self._statement = statement.statement if isinstance(statement, nodes.Explain) else statement
        self._converted: dict[str, Table] = {}

    @property
    def names(self) -> Collection[str]:
        return [variable for variable, _ in self._frames]

    def table(self, name: TableName, stored: Table | None) -> Table | None:
        if not (found := self._called(name)):
            return stored
        (variable, frame), *others = found
        if stored:
            self._warn(
                f"{name.name} is the {'view' if stored.view else 'table'} {stored.full_name} here, not the data frame"
                f" {variable}. Write {stored.full_name} to say so, or give the frame another name to read it."
            )
            return stored
        if rivals := [other for other, value in others if value is not frame]:
            raise HiveError(
                f"{variable} and {rivals[0]} are data frames, and Hive ignores case. Rename one.", name.span
            )
        self._check_use(name, variable)
        if name.name not in self._converted:
            try:
                self._converted[name.name] = frame_as_table(self._state.database, name.name, frame)
            except HiveError as error:
                raise error._at(name.span) from None
        return self._converted[name.name]

    def warn_if_kept(self, name: TableName) -> None:
        if not name.database and (found := self._called(name)):
            self._warn(f"The data frame {found[0][0]} stays, and can be read by that name. `del` in Python removes it.")

    def _called(self, name: TableName) -> Frames:
        return [(variable, frame) for variable, frame in self._frames if variable.lower() == name.name]

    def _check_use(self, name: TableName, variable: str) -> None:
        remedy = "CREATE TABLE … AS SELECT makes a table of it."
        if isinstance(self._statement, CreateView):
            message = f"A view outlives the notebook, so it cannot read the data frame {variable}. {remedy}"
            raise HiveError(message, name.span)
        if name in _changed_by(self._statement):
            raise HiveError(f"{variable} is a data frame, which HiveQL can only read. {remedy}", name.span)

    def _warn(self, message: str) -> None:
        if message not in self._state.warnings:
            self._state.warnings.append(message)


def _changed_by(statement: Node) -> list[TableName]:
    match statement:
        case nodes.Insert():
            return [into.table for into, _ in statement.targets if isinstance(into, nodes.IntoTable)]
        case nodes.Modify():
            return [statement.target.table]
        case AlterTable() | nodes.LoadData() | nodes.Truncate() | nodes.AnalyzeTable() | nodes.CheckTable():
            return [statement.table]
    return []


def _as_it_is(result: Result) -> tuple[list[tuple[str, HiveType]], pl.LazyFrame]:
    """Arrow would lose some of Hive's types, such as varchar(5)."""
    if not result._columns:
        raise HiveError("The result has no columns, and a table needs one.")
    numbered = {name: str(at) for at, name in enumerate(result._rows.columns)}
    return list(result._columns), result._rows.lazy().rename(numbered)


def frame_as_table(database: str, name: str, frame: object) -> Table:
    schema, rows = _as_it_is(frame) if isinstance(frame, Result) else imported(frame)
    columns: dict[str, Column] = {}
    for given, hive_type in schema:
        if given.lower() in columns:
            raise HiveError(f"Duplicate column name: {given.lower()}. Hive ignores case, so rename one.", code=10036)
        columns[given.lower()] = Column(given.lower(), type_from_text(type_to_text(hive_type)))  # fields in lower case
    return Table(
        database, name, is_temporary=True, rows=rows, columns=tuple(columns.values()), created=int(time.time())
    )
