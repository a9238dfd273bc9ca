"""What the catalog knows. Locations are relative to the warehouse, so that it can be moved or copied."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hive_kernel.types.model import HiveType

DEFAULT_DATABASE = "default"


@dataclass(frozen=True)
class Database:
    name: str
    location: str
    comment: str | None = None
    properties: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Column:
    name: str
    type: HiveType
    comment: str | None = None


@dataclass(frozen=True)
class Storage:
    """The Java classes by which Hive names a file format, and their settings."""

    input_format: str = "org.apache.hadoop.mapred.TextInputFormat"
    output_format: str = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"
    serde: str = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
    serde_properties: Mapping[str, str] = field(default_factory=dict)


TEXTFILE = Storage()


class Layout(NamedTuple):
    """How the files of a table, or of one partition, hold rows."""

    columns: tuple[Column, ...]
    storage: Storage
    properties: Mapping[str, str]  # the SerDe's and the table's together


@dataclass(frozen=True)
class Table:
    database: str
    name: str
    columns: tuple[Column, ...]
    location: str
    storage: Storage = field(default_factory=Storage)
    properties: Mapping[str, str] = field(default_factory=dict)  # statistics too, as in Hive
    created: int = 0

    @property
    def full_name(self) -> str:
        return f"{self.database}.{self.name}"

    @property
    def layout(self) -> Layout:
        return Layout(self.columns, self.storage, {**self.storage.serde_properties, **self.properties})

    def statistic(self, name: str) -> int:
        """numRows, rawDataSize, totalSize or numFiles; 0 if it is not known."""
        value = self.properties.get(name, "")
        return int(value) if value.isdecimal() else 0

    def with_properties(self, changes: Mapping[str, object]) -> Table:
        """A value of None removes the property."""
        merged = {**self.properties, **changes}
        return replace(self, properties={name: str(value) for name, value in merged.items() if value is not None})
