"""The catalog in SQLite. `docs/warehouse.md` describes the format.

SQLite's file lock is also the lock on the tables' files: many statements may read at once, and a commit waits for them.
"""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path

from hive_kernel.catalog.model import DEFAULT_DATABASE, Column, Database, Storage, Table
from hive_kernel.errors import execution_error
from hive_kernel.syntax.type_names import type_from_text, type_to_text

FORMAT_VERSION = 1
_PATIENCE = 600  # seconds to wait for another process
_SCHEMA = (
    "CREATE TABLE databases (name TEXT PRIMARY KEY, definition TEXT NOT NULL)",
    "CREATE TABLE tables (database TEXT, name TEXT, definition TEXT NOT NULL, PRIMARY KEY (database, name))",
    "CREATE TABLE last_commit (id TEXT NOT NULL)",
    "INSERT INTO last_commit VALUES ('')",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class Catalog:
    """One transaction's view."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def database_names(self) -> list[str]:
        return [name for (name,) in self._connection.execute("SELECT name FROM databases ORDER BY name")]

    def database(self, name: str) -> Database | None:
        row = self._connection.execute("SELECT definition FROM databases WHERE name = ?", [name]).fetchone()
        return Database(**json.loads(row[0])) if row else None

    def put_database(self, database: Database) -> None:
        self._connection.execute("REPLACE INTO databases VALUES (?, ?)", [database.name, json.dumps(asdict(database))])

    def drop_database(self, name: str) -> None:
        self._connection.execute("DELETE FROM tables WHERE database = ?", [name])
        self._connection.execute("DELETE FROM databases WHERE name = ?", [name])

    def table_names(self, database: str) -> list[str]:
        rows = self._connection.execute("SELECT name FROM tables WHERE database = ? ORDER BY name", [database])
        return [name for (name,) in rows]

    def table(self, database: str, name: str) -> Table | None:
        query = "SELECT definition FROM tables WHERE database = ? AND name = ?"
        row = self._connection.execute(query, [database, name]).fetchone()
        return _decode_table(row[0]) if row else None

    def put_table(self, table: Table) -> None:
        self._connection.execute("REPLACE INTO tables VALUES (?, ?, ?)", [table.database, table.name, _encode(table)])

    def drop_table(self, table: Table) -> None:
        self._connection.execute("DELETE FROM tables WHERE database = ? AND name = ?", [table.database, table.name])

    def last_commit(self) -> str:
        """The last change of files that took effect."""
        return str(self._connection.execute("SELECT id FROM last_commit").fetchone()[0])

    def set_last_commit(self, commit_id: str) -> None:
        self._connection.execute("UPDATE last_commit SET id = ?", [commit_id])


@contextmanager
def transaction(file: Path, *, write: bool) -> Iterator[Catalog]:
    """Reading a catalog that does not exist yet shows an empty one, and makes no file."""
    is_blank = not write and not (file.exists() and file.stat().st_size)
    try:
        with closing(
            sqlite3.connect(":memory:" if is_blank else file, timeout=0.05, isolation_level=None)
        ) as connection:
            catalog = Catalog(connection)
            version = _begin(connection, write)
            if version > FORMAT_VERSION:
                raise execution_error(
                    f"The warehouse has format {version}, newer than this hive-kernel's {FORMAT_VERSION}. Upgrade it."
                )
            if version == 0:
                for statement in _SCHEMA:
                    connection.execute(statement)
                catalog.put_database(Database(DEFAULT_DATABASE, "", "Default Hive database"))
            yield catalog
            connection.execute("COMMIT")
    except sqlite3.Error as error:
        raise execution_error(f"Cannot use the catalog {file}: {error}.") from None


def _begin(connection: sqlite3.Connection, write: bool) -> int:
    """Take the lock, and return the format version. The wait is in Python, where an interrupt can end it."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            if not connection.in_transaction:
                connection.execute("BEGIN EXCLUSIVE" if write else "BEGIN")
            return int(connection.execute("PRAGMA user_version").fetchone()[0])
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise


def _encode(table: Table) -> str:
    columns = [{"name": c.name, "type": type_to_text(c.type), "comment": c.comment} for c in table.columns]
    return json.dumps(asdict(table) | {"columns": columns})


def _decode_table(text: str) -> Table:
    fields = json.loads(text)
    columns = tuple(Column(c["name"], type_from_text(c["type"]), c["comment"]) for c in fields["columns"])
    return Table(**fields | {"columns": columns, "storage": Storage(**fields["storage"])})
