"""Session.register: a data frame as a temporary table."""

from __future__ import annotations

import time

from hive_kernel.catalog.model import Column, Table
from hive_kernel.catalog.names import check_name
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError
from hive_kernel.syntax.type_names import type_from_text, type_to_text
from hive_kernel.types.importing import imported


def register(state: State, name: str, frame: object) -> None:
    name = name.lower()
    check_name(name, None)
    if (old := state.temporary.get((state.database, name))) and old.rows is None:
        raise HiveError(f"The temporary table {name} already exists. DROP TABLE {name} would remove it.")
    schema, rows = imported(frame)
    columns: dict[str, Column] = {}
    for given, hive_type in schema:
        if given.lower() in columns:
            raise HiveError(f"Duplicate column name: {given.lower()}. Hive ignores case, so rename one.", code=10036)
        columns[given.lower()] = Column(given.lower(), type_from_text(type_to_text(hive_type)))  # fields in lower case
    state.temporary[state.database, name] = Table(
        state.database, name, is_temporary=True, rows=rows, columns=tuple(columns.values()), created=int(time.time())
    )
