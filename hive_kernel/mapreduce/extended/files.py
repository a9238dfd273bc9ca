"""What Hive tells a task about the files that it reads or writes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from hive_kernel.analyzer.sources import DUMMY_TABLE
from hive_kernel.catalog.model import Column, Layout, Partition, Storage, Stored, Table
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce import operator_text as text
from hive_kernel.operators.nodes import Columns, TableScan, Target, internal_name
from hive_kernel.storage.formats import FORMATS
from hive_kernel.storage.locations import SCRATCH, cluster_path

_NO_FILES = Storage(
    "org.apache.hadoop.hive.ql.io.NullRowsInputFormat", serde="org.apache.hadoop.hive.serde2.NullStructSerDe"
)
THRIFT_TYPES = {
    "boolean": "bool",
    "tinyint": "byte",
    "smallint": "i16",
    "int": "i32",
    "bigint": "i64",
    "array": "list",
}


class Files(NamedTuple):
    storage: Storage
    properties: dict[str, str]
    name: str | None = None

    def property_lines(self) -> Line:
        return _pairs("properties:", {**self.properties, "serialization.lib": self.storage.serde})

    def line(self, title: str, partition_values: Line | None = None, table: Line | None = None) -> Line:
        attributes: text.Attributes = {
            "input format": self.storage.input_format,
            "output format": self.storage.output_format,
            "partition values": partition_values,
            "properties": self.property_lines(),
            "serde": self.storage.serde,
            "table": table,
            "name": self.name,
        }
        return text.line(title, attributes)


class Source(NamedTuple):
    """A folder that a job reads."""

    path: str
    own: Files
    table: Files
    values: Mapping[str, str] = {}

    def line(self, *, with_file_name: bool) -> Line:
        values = _pairs("partition values:", self.values) if self.values else None
        partition = self.own.line("Partition", values, self.table.line(""))
        if with_file_name:
            partition.children.insert(0, Line(f"base file name: {PurePosixPath(self.path).name}"))
        return partition


def path_of(stored: Stored) -> str:
    return f"file:{cluster_path(stored.location)}"


def sources(scan: TableScan) -> list[Source]:
    table = scan.table
    if table.rows is None:
        return [_source(table, folder.part) for folder in scan.folders]
    # Hive keeps the rows of VALUES, and the one row of a query without FROM, in a scratch folder.
    if table is DUMMY_TABLE:
        table = replace(table, location=f"{SCRATCH}/dummy_path", storage=_NO_FILES, properties={})
    else:
        table = replace(table, location=f"{SCRATCH}/_tmp_space.db/{table.name.title()}", properties={})
    return [_source(table, table)]


def _source(table: Table, part: Stored) -> Source:
    keys = [key.name for key in table.partition_keys]
    values = dict(zip(keys, part.values, strict=True)) if isinstance(part, Partition) else {}
    return Source(path_of(part), _in_catalog(table, part), _in_catalog(table, table), values)


def _in_catalog(table: Table, part: Stored) -> Files:
    columns, storage = part.columns, part.storage
    comments = [f"'{column.comment or ''}'" for column in columns] if any(c.comment for c in columns) else []
    fields = ", ".join(f"{_in_thrift(column)} {column.name}" for column in columns)
    properties = {
        **_schema(columns),
        **_schema(table.partition_keys, "partition_columns", "/"),
        "bucket_count": str(part.buckets.count),
        "column.name.delimiter": ",",
        "columns.comments": ",".join(comments),
        "file.inputformat": storage.input_format,
        "file.outputformat": storage.output_format,
        "location": path_of(part),
        "name": table.full_name,
        "serialization.ddl": f"struct {table.name} {{ {fields}}}",
        "serialization.format": "1",
    }
    if clustering := part.buckets.columns:
        properties["bucket_field_name"] = clustering[0]
        if part is table and {name for name, _ in part.buckets.order[: len(clustering)]} == set(clustering):
            properties["SORTBUCKETCOLSPREFIX"] = "TRUE"
    return Files(storage, {**properties, **storage.serde_properties, **part.properties}, table.full_name)


def written_to(target: Target) -> Files:
    table = target.table
    if target.kind == "table":
        return _in_catalog(table, table)
    properties = {**_schema(table.columns), "serialization.format": "1", **table.storage.serde_properties}
    if target.kind != "new table":
        return Files(table.storage, properties)
    written = dict(target.creation.properties) if target.creation else {}
    return Files(table.storage, {**properties, **written, "name": table.full_name}, table.full_name)


def between_jobs(columns: Columns) -> Files:
    schema = _schema([Column(column.name, column.type) for column in columns], between_types=",")
    return Files(text.INTERMEDIATE_FILES, {**schema, "column.name.delimiter": ",", "escape.delim": "\\"})


def for_the_client(columns: Columns) -> Files:
    properties = {
        **_schema([Column(internal_name(at), column.type) for at, column in enumerate(columns)]),
        "escape.delim": "\\",
        "hive.serialization.extend.additional.nesting.levels": "true",
        "serialization.escape.crlf": "true",
        "serialization.format": "1",
    }
    return Files(FORMATS["SEQUENCEFILE"], properties)


def from_script(layout: Layout) -> Files:
    return Files(layout.storage, {**_schema(layout.columns, between_types=","), **layout.properties})


def _schema(
    columns: Iterable[Column], key: str = "columns", between_names: str = ",", between_types: str = ":"
) -> dict[str, str]:
    types = {column.name: str(column.type) for column in columns}
    if not types and key != "columns":
        return {}
    return {key: between_names.join(types), f"{key}.types": between_types.join(types.values())}


def _in_thrift(column: Column) -> str:
    return re.sub(r"\w+", lambda word: THRIFT_TYPES.get(word[0], word[0]), str(column.type))


def _pairs(title: str, values: Mapping[str, str]) -> Line:
    return Line(title, [Line(f"{name} {value}") for name, value in sorted(values.items())])
