"""What the catalog knows. A location inside the warehouse is relative to it, so that it can be moved or copied."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import field, replace
from typing import NamedTuple, Self

import polars as pl

from hive_kernel.immutable import immutable
from hive_kernel.types.model import HiveType

DEFAULT_DATABASE = "default"
ACCURATE = "COLUMN_STATS_ACCURATE"
BUCKETING_VERSION = "bucketing_version"
COPIED_FROM = "hive-kernel.copied.from"  # the server whose statistics a table has, over a sample of its rows


@immutable
class Database:
    name: str
    location: str
    comment: str | None = None
    properties: Mapping[str, str] = field(default_factory=dict)


@immutable
class Column:
    name: str
    type: HiveType
    comment: str | None = None


@immutable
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


@immutable
class Buckets:
    count: int = -1
    columns: tuple[str, ...] = ()
    order: tuple[tuple[str, bool], ...] = ()  # each sort column, and whether it descends


@immutable
class Skew:
    """A note of frequent values. It changes no file."""

    columns: tuple[str, ...]
    values: tuple[tuple[str, ...], ...]


@immutable
class Constraint:
    name: str
    kind: str  # such as NOT NULL or PRIMARY KEY
    columns: tuple[str, ...]
    is_enabled: bool  # which a key never is
    text: str  # of a DEFAULT's value or a CHECK's condition
    parents: tuple[str, ...]  # the full names of the columns that a FOREIGN KEY references


@immutable
class View:
    original: str
    expanded: str  # with each * spelt out and each name qualified, so that it keeps its meaning
    bases: tuple[str, ...]  # the tables and views that it names


@immutable(kw_only=True)
class Stored:
    """A table or a partition. Each has its own columns and format, so that a table can change and its old files not."""

    columns: tuple[Column, ...] = ()
    location: str = ""
    storage: Storage = TEXTFILE
    buckets: Buckets = field(default_factory=Buckets)
    has_unbucketed_files: bool = False  # from before an ALTER of the buckets
    properties: Mapping[str, str] = field(default_factory=dict)  # statistics too, as in Hive
    created: int = 0

    def statistic(self, name: str) -> int:
        """numRows, rawDataSize, totalSize or numFiles; 0 if it is not known."""
        value = self.properties.get(name, "")
        return int(value) if value.isdecimal() else 0

    def with_properties(self, changes: Mapping[str, object]) -> Self:
        """A value of None removes the property."""
        merged = {**self.properties, **changes}
        return replace(self, properties={name: str(value) for name, value in merged.items() if value is not None})

    def touched(self) -> Self:
        """With now as the time of its last change."""
        return self.with_properties({"transient_lastDdlTime": int(time.time())})


@immutable
class Partition(Stored):
    name: str  # such as dt=2024-05-01/h=3
    values: tuple[str, ...]


@immutable
class Table(Stored):
    database: str
    name: str
    partition_keys: tuple[Column, ...] = ()
    skew: Skew | None = None
    view: View | None = None
    constraints: tuple[Constraint, ...] = ()
    is_temporary: bool = False
    rows: pl.LazyFrame | None = field(default=None, compare=False)  # in place of files; its columns go by position

    @property
    def full_name(self) -> str:
        return f"{self.database}.{self.name}"

    @property
    def all_columns(self) -> tuple[Column, ...]:
        return self.columns + self.partition_keys

    @property
    def is_external(self) -> bool:
        return self.properties.get("EXTERNAL", "").upper() == "TRUE"

    @property
    def is_transactional(self) -> bool:
        return self._has_property("transactional", "true")

    @property
    def is_insert_only(self) -> bool:
        return self.is_transactional and self._has_property("transactional_properties", "insert_only")

    @property
    def is_purged(self) -> bool:
        """Whether Hive 3 removes its files, external though it is."""
        return self.is_external and self._has_property("external.table.purge", "true")

    @property
    def bucket_hash(self) -> str:
        """The function that chooses a row's bucket, in its files and in a sample."""
        return "murmur_hash" if self.properties.get(BUCKETING_VERSION) == "2" else "hash"

    @property
    def kind(self) -> str:
        return "VIRTUAL_VIEW" if self.view else "EXTERNAL_TABLE" if self.is_external else "MANAGED_TABLE"

    @property
    def layout(self) -> Layout:
        return self.layout_of(self)

    def layout_of(self, part: Stored) -> Layout:
        """As in Hive, a property of the table's SerDe shows through wherever a partition has none of its own."""
        properties = {**self.storage.serde_properties, **part.storage.serde_properties, **self.properties}
        return Layout(part.columns, part.storage, properties)

    def _has_property(self, name: str, value: str) -> bool:
        return any((own.lower(), text.lower()) == (name, value) for own, text in self.properties.items())
