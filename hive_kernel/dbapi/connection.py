"""A `Session` as a connection."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Self

from polars.io.database._arrow_registry import ARROW_DRIVER_REGISTRY

from hive_kernel.dbapi import exceptions
from hive_kernel.dbapi.cursor import Cursor
from hive_kernel.session import Session

# polars.read_database asks for Arrow only from the packages in this table. From rows it would guess at the types.
ARROW_DRIVER_REGISTRY["hive_kernel"] = [
    {
        "fetch_all": "fetch_arrow_table",
        "fetch_batches": "fetch_arrow_table",
        "exact_batch_size": True,
        "repeat_batch_calls": True,
        "minimum_version": None,
    }
]


def connect(
    url: str | None = None,
    *,
    warehouse: str | os.PathLike[str] | None = None,
    password: str | None = None,
    hiveconf: Mapping[str, str] | None = None,
    hivevar: Mapping[str, str] | None = None,
) -> Connection:
    """To the HiveServer2 of a URL or a connection's name, or else to a warehouse on this machine."""
    if url is not None and warehouse is not None:
        raise exceptions.ProgrammingError("Give a server or a warehouse, not both.")
    if url is None and password is not None:
        raise exceptions.ProgrammingError("A password goes with a server's URL, and there is none.")
    if not isinstance(url, str | None):
        raise exceptions.ProgrammingError("A server's URL is a string. For a folder, write connect(warehouse=…).")
    with exceptions.translated():
        if url is None:
            return Connection(Session(warehouse, hiveconf=hiveconf, hivevar=hivevar))
        return Connection(Session.connect(url, password=password, hiveconf=hiveconf, hivevar=hivevar, max_rows=None))


class Connection:
    """Get one from `connect`. Each statement commits by itself."""

    Warning = exceptions.Warning
    Error = exceptions.Error
    InterfaceError = exceptions.InterfaceError
    DatabaseError = exceptions.DatabaseError
    DataError = exceptions.DataError
    OperationalError = exceptions.OperationalError
    IntegrityError = exceptions.IntegrityError
    InternalError = exceptions.InternalError
    ProgrammingError = exceptions.ProgrammingError
    NotSupportedError = exceptions.NotSupportedError

    def __init__(self, session: Session) -> None:
        self.session = session
        self._is_closed = False

    def cursor(self) -> Cursor:
        self._check_open()
        return Cursor(self)

    def commit(self) -> None:
        self._check_open()

    def rollback(self) -> None:
        self._check_open()
        raise exceptions.NotSupportedError("Hive commits each statement by itself, so nothing can be rolled back.")

    def close(self) -> None:
        self._is_closed = True
        with exceptions.translated():
            self.session.close()

    def __enter__(self) -> Self:
        self._check_open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self._is_closed:
            raise exceptions.InterfaceError("The connection is closed.")
