"""A table's or a partition's definition, and the statements that change it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from hive_kernel.catalog.model import TEXTFILE, Column, Partition, Stored, Table
from hive_kernel.settings.defaults import TYPE_GUARD
from hive_kernel.storage.serdes import serde_of
from hive_kernel.storage.serdes.interface import FROM_DESERIALIZER, SerDe
from hive_kernel.syntax.cursor import quoted_if_needed
from hive_kernel.syntax.tokens import string_literal
from hive_kernel.types.conversion import converts_implicitly
from hive_kernel.types.model import HiveType


class Definition:
    """A method that gives statements also changes `layout` as they would. The catalog is left alone."""

    def __init__(self, table: Table, part: Stored) -> None:
        self.layout = table.layout_of(part)
        self.name = f"{quoted_if_needed(table.database)}.{quoted_if_needed(table.name)}"
        self._has_own_columns = part.columns != table.columns
        self._table, self._cascade = table, " CASCADE" if table.partition_keys else ""
        self._alter_table = self._alter_part = f"ALTER TABLE {self.name}"
        if isinstance(part, Partition):
            pairs = zip(table.partition_keys, part.values, strict=True)
            spec = ", ".join(f"{quoted_if_needed(key.name)}={string_literal(value)}" for key, value in pairs)
            self._alter_part += f" PARTITION ({spec})"

    @property
    def serde(self) -> SerDe:
        return serde_of(self.layout)

    @property
    def columns(self) -> tuple[Column, ...]:
        """A SerDe that a fix brings in may make strings of them."""
        return self.layout.columns

    def set_file_format(self, name: str) -> str:
        return f"{self._alter_part} SET FILEFORMAT {name}"

    def set_table_properties(self, properties: Mapping[str, str]) -> str:
        self.layout = self.layout._replace(properties={**self.layout.properties, **properties})
        return f"{self._alter_table} SET TBLPROPERTIES {_listed(properties)}"

    def set_serde_properties(self, properties: Mapping[str, str]) -> str:
        statement = self.set_table_properties(properties)
        is_overridden = any(name in self._table.properties for name in properties)
        return statement if is_overridden else f"{self._alter_part} SET SERDEPROPERTIES {_listed(properties)}"

    def set_serde(self, java_class: str, properties: Mapping[str, str]) -> str:
        storage = replace(self.layout.storage, serde=java_class)
        self.layout = self.layout._replace(storage=storage, properties={**self.layout.properties, **properties})
        listed = f" WITH SERDEPROPERTIES {_listed(properties)}" if properties else ""
        return f"{self._alter_part} SET SERDE {string_literal(java_class)}{listed}"

    def set_type(self, at: int, hive_type: HiveType) -> str:
        old, new = self.columns[at], replace(self.columns[at], type=hive_type)
        clause = f"CHANGE {quoted_if_needed(old.name)} {quoted_if_needed(old.name)} {hive_type}"
        return self._with_columns([new if column is old else column for column in self.columns], clause)

    def add_columns(self, added: Sequence[Column]) -> str:
        return self._with_columns([*self.columns, *added], f"ADD COLUMNS {_declared(added)}")

    def replace_columns(self, columns: Sequence[Column]) -> str:
        statement = self._with_columns(columns, f"REPLACE COLUMNS {_declared(columns)}")
        serde = self.layout.storage.serde if self._alter_part == self._alter_table else self._table.storage.serde
        if serde == TEXTFILE.serde or not statement:
            return statement
        # Hive replaces columns only under its own SerDe.
        away, back = (f"{self._alter_table} SET SERDE '{each}'" for each in (TEXTFILE.serde, serde))
        return f"{away}; {statement}; {back}"

    def _with_columns(self, columns: Sequence[Column], clause: str) -> str:
        pairs = list(zip(self.serde.columns, columns, strict=False))
        self.layout = self.layout._replace(columns=tuple(columns))
        if self._has_own_columns:  # CASCADE would give the partition the table's
            return ""
        statement = f"{self._alter_table} {clause}{self._cascade}"
        if all(converts_implicitly(old.type, new.type) for old, new in pairs):
            return statement
        return f"SET {TYPE_GUARD}=false; {statement}; SET {TYPE_GUARD}=true"


def _listed(properties: Mapping[str, str]) -> str:
    return f"({', '.join(f'{string_literal(name)}={string_literal(value)}' for name, value in properties.items())})"


def _declared(columns: Sequence[Column]) -> str:
    def declared(column: Column) -> str:
        comment = "" if column.comment in (None, FROM_DESERIALIZER) else f" COMMENT {string_literal(column.comment)}"
        return f"{quoted_if_needed(column.name)} {column.type}{comment}"

    return f"({', '.join(map(declared, columns))})"
