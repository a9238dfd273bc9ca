"""The catalog in SQLite. `docs/warehouse.md` describes the format.

SQLite's file lock is also the lock on the tables' files: many statements may read at once, and a commit waits for them.
"""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path

from hive_kernel.catalog.definitions import decode, encode
from hive_kernel.catalog.model import DEFAULT_DATABASE, Database, Partition, Stored, Table
from hive_kernel.errors import HiveError, execution_error

FORMAT_VERSION = 1
_PATIENCE = 600  # seconds to wait for another process
_DAMAGED = "a record in it is damaged"
_SCHEMA = (
    "CREATE TABLE databases (name TEXT PRIMARY KEY, definition TEXT NOT NULL)",
    "CREATE TABLE tables (database TEXT, name TEXT, definition TEXT NOT NULL, PRIMARY KEY (database, name))",
    "CREATE TABLE last_commit (id TEXT NOT NULL)",
    "INSERT INTO last_commit VALUES ('')",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_PARTITIONS = """CREATE TABLE IF NOT EXISTS partitions
    (database TEXT, table_name TEXT, name TEXT, definition TEXT NOT NULL, PRIMARY KEY (database, table_name, name))"""
_PARTITIONS_OF = "FROM partitions WHERE database = ? AND table_name = ?"


class Catalog:
    """One transaction's view."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.temporary: dict[tuple[str, str], Table] = {}  # the session's own tables, which hide any of their names

    def database_names(self) -> list[str]:
        return _texts(self._connection.execute("SELECT name FROM databases ORDER BY name"))

    def database(self, name: str) -> Database | None:
        row = self._connection.execute("SELECT definition FROM databases WHERE name = ?", [name]).fetchone()
        with _intact():
            return Database(**json.loads(row[0])) if row else None

    def put_database(self, database: Database) -> None:
        self._connection.execute("REPLACE INTO databases VALUES (?, ?)", [database.name, json.dumps(asdict(database))])

    def drop_database(self, name: str) -> None:
        self._connection.execute("DELETE FROM databases WHERE name = ?", [name])

    def table_names(self, database: str) -> list[str]:
        rows = self._connection.execute("SELECT name FROM tables WHERE database = ?", [database])
        return sorted({*_texts(rows)} | {name for owner, name in self.temporary if owner == database})

    def table(self, database: str, name: str) -> Table | None:
        if temporary := self.temporary.get((database, name)):
            return temporary
        query = "SELECT definition FROM tables WHERE database = ? AND name = ?"
        row = self._connection.execute(query, [database, name]).fetchone()
        with _intact():
            return decode(Table, row[0]) if row else None

    def put_table(self, table: Table) -> None:
        if table.is_temporary:
            self.temporary[_key(table)] = table
        else:
            self._connection.execute("REPLACE INTO tables VALUES (?, ?, ?)", [*_key(table), encode(table)])

    def drop_table(self, table: Table) -> None:
        if table.is_temporary:
            del self.temporary[_key(table)]
        else:
            self._connection.execute("DELETE FROM tables WHERE database = ? AND name = ?", _key(table))
            self._connection.execute(f"DELETE {_PARTITIONS_OF}", _key(table))

    def partitions(self, table: Table) -> list[Partition]:
        query = f"SELECT definition {_PARTITIONS_OF} ORDER BY name"
        rows = self._connection.execute(query, _key(table)) if table.partition_keys else ()
        with _intact():
            return [decode(Partition, definition) for (definition,) in rows]

    def partition(self, table: Table, name: str) -> Partition | None:
        query = f"SELECT definition {_PARTITIONS_OF} AND name = ?"
        row = self._connection.execute(query, [*_key(table), name]).fetchone()
        with _intact():
            return decode(Partition, row[0]) if row else None

    def parts(self, table: Table) -> Sequence[Stored]:
        """Whatever has files of the table's: its partitions, or itself."""
        return self.partitions(table) if table.partition_keys else [table]

    def put(self, table: Table, part: Stored) -> None:
        """A partition of the table, or the table as it now is."""
        if isinstance(part, Table):
            self.put_table(part)
        elif isinstance(part, Partition):
            query = "REPLACE INTO partitions VALUES (?, ?, ?, ?)"
            self._connection.execute(query, [*_key(table), part.name, encode(part)])

    def drop_partition(self, table: Table, partition: Partition) -> None:
        self._connection.execute(f"DELETE {_PARTITIONS_OF} AND name = ?", [*_key(table), partition.name])

    def locations(self) -> dict[str, str]:
        """Each location of a table or a partition, and the name of a table that uses it."""
        query = """SELECT json_extract(definition, '$.location'), database || '.' || table_name FROM partitions
            UNION ALL SELECT json_extract(definition, '$.location'), database || '.' || name FROM tables"""
        temporary = {table.location: table.full_name for table in self.temporary.values()}
        return {place: name for place, name in (temporary | dict(self._connection.execute(query))).items() if place}

    def last_commit(self) -> str:
        """The last change of files that took effect."""
        with _intact():
            return str(self._connection.execute("SELECT id FROM last_commit").fetchone()[0])

    def set_last_commit(self, commit_id: str) -> None:
        self._connection.execute("UPDATE last_commit SET id = ?", [commit_id])


@contextmanager
def _intact() -> Iterator[None]:
    """SQLite has no checksums, so damage inside a record shows only when it is decoded."""
    try:
        yield
    except (ValueError, TypeError, KeyError, AttributeError, HiveError):
        raise sqlite3.DatabaseError(_DAMAGED) from None


def _texts(rows: sqlite3.Cursor) -> list[str]:
    texts = [text for (text,) in rows]
    if not all(isinstance(text, str) for text in texts):
        raise sqlite3.DatabaseError(_DAMAGED)
    return texts


def _key(table: Table) -> tuple[str, str]:
    return table.database, table.name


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
            if write:
                connection.execute(_PARTITIONS)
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
