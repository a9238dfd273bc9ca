"""What a server has, for completion, help, the catalog browser and COPY TABLE."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NoReturn
from urllib.parse import unquote

from hive_kernel.backends.hiveserver2.descriptions import Description
from hive_kernel.backends.hiveserver2.server import Server
from hive_kernel.backends.inventory import Inventory, Size
from hive_kernel.catalog.model import Partition, Stored, Table
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError, unsupported
from hive_kernel.functions.registry import BY_CAUSE, Function
from hive_kernel.syntax.tokens import quoted

_REMEMBERED_SECONDS = 60


class RemoteInventory(Inventory):
    """Answers are kept until a statement may have changed them, and for a minute at most, as others write too."""

    is_remote = True

    def __init__(self, home: State, server: Server) -> None:
        super().__init__(home)
        self.server, self.has_typed_values = server, not server.is_hive
        self._remembered = lru_cache(maxsize=1024)(lambda _when, ask, *question: ask(*question))

    @property
    def current_database(self) -> str:
        return str(self._rows(self.server.look_up, "SELECT current_database()")[0][0])

    @property
    def functions(self) -> Mapping[str, Function]:
        """The server's, with our help for those that we have too."""
        ours, names = super().functions, [name for (name,) in self._rows(self.server.look_up, "SHOW FUNCTIONS")]
        return {name: ours.get(name) or _known_by(name) for name in names}

    def databases(self) -> list[str]:
        return sorted(row[0] for row in self._rows(self.server.look_up, "SHOW DATABASES"))

    def tables(self, database: str) -> list[str]:
        return sorted(self._kinds(database))

    def views(self, database: str) -> set[str]:
        return {name for name, kind in self._kinds(database).items() if "VIEW" in kind}

    def table(self, database: str, name: str) -> Table | None:
        try:
            return self.described(database, name).table(database, name, [])
        except HiveError as error:
            if error._kind == "Connection Error":
                raise
            return None

    def described(self, database: str, name: str, partition: str = "") -> Description:
        statement = f"DESCRIBE FORMATTED {quoted(database)}.{quoted(name)} {partition}"
        return Description(self._rows(self.server.look_up, statement))

    def parts(self, table: Table) -> list[Stored]:
        if not table.partition_keys:
            return [table]
        names = self._rows(self.server.look_up, f"SHOW PARTITIONS {quoted(table.database)}.{quoted(table.name)}")
        return [Partition(name, tuple(map(unquote, re.findall("=([^/]*)", name)))) for (name,) in names]

    def size(self, part: Stored) -> Size | None:
        if not {"totalSize", "numFiles"} <= part.properties.keys():  # Spark counts no files
            return None
        return Size(part.statistic("numFiles"), part.statistic("totalSize"), part.statistic("numRows") or None)

    def forget(self) -> None:
        self._remembered.cache_clear()

    def _kinds(self, database: str) -> dict[str, str]:
        """The call takes a pattern, so it may give the tables of other databases too."""
        rows = self._rows(self.server.ask, "GetTables", None, database, "%")
        return {name: kind for _, owner, name, kind, *_ in rows if owner == database}

    def _rows(self, *question: object) -> list[tuple[Any, ...]]:
        when = self.server.changes, time.monotonic() // _REMEMBERED_SECONDS
        rows: list[tuple[Any, ...]] = self._remembered(when, *question)
        return rows


def _known_by(name: str) -> Function:
    def refuse(*_: object) -> NoReturn:
        raise unsupported(f"The function {name}")

    about = "A function of the server's. DESCRIBE FUNCTION tells more."
    return Function("scalar", (name,), refuse, range(2**31), about, f"{name}(...)", None, BY_CAUSE, is_foreign=True)
