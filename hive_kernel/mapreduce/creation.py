"""The lines of the stages that change the catalog, and of the one that creates a table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from hive_kernel.catalog.model import TEXTFILE, Column, Storage, Table
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce import operator_text as text
from hive_kernel.storage.formats import FORMATS
from hive_kernel.storage.locations import SCRATCH
from hive_kernel.syntax.definition_nodes import ColumnDefinition, CreateTable, FileFormat
from hive_kernel.syntax.nodes import Name, TableName

_DECLARED_OUTPUT_FORMATS = {  # the catalog holds Hive's own classes in their place
    TEXTFILE.output_format: "org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat",
    FORMATS["SEQUENCEFILE"].output_format: "org.apache.hadoop.mapred.SequenceFileOutputFormat",
}


def creation(statement: CreateTable, table: Table) -> Line:
    """With LIKE, the table has only what the statement itself declares."""
    rows, buckets = statement.row_format, statement.clustered_by
    delimiters = rows.properties if rows and not rows.serde else {}
    input_format, output_format, serde = declared_classes(statement.file_format, table.storage)
    serde = rows.serde if rows and rows.serde else serde
    serde_properties = pairs("serde properties:", rows.properties if rows and rows.serde else {})
    if_not_exists = "true" if statement.if_not_exists else None
    scratch = f"file:{SCRATCH}/_tmp_space.db/{table.name}" if statement.is_temporary else None
    location = statement.location.value if statement.location else scratch
    attributes: text.Attributes
    if statement.like:
        attributes = {
            "default input format": input_format,
            "default output format": output_format,
            "default serde name": serde,
            "serde properties": serde_properties,
            "if not exists": if_not_exists,
            "like": as_written(statement.like),
            "location": location,
        }
    else:
        attributes = {
            "bucket columns": ", ".join(map(as_written, buckets.columns)).lower() if buckets else None,
            "collection delimiter": delimiters.get("colelction.delim"),
            "columns": column_list(statement.columns or [Column(each.name, each.type) for each in table.columns]),
            "comment": statement.comment,
            "field delimiter": delimiters.get("field.delim"),
            "field escape": delimiters.get("escape.delim"),
            "if not exists": if_not_exists,
            "input format": input_format,
            "line delimiter": delimiters.get("line.delim"),
            "location": location,
            "map key delimiter": delimiters.get("mapkey.delim"),
            "# buckets": str(buckets.count) if buckets else None,
            "output format": output_format,
            "partition columns": column_list(statement.partition_keys or table.partition_keys),
            "serde name": serde,
            "serde properties": serde_properties,
            "sort columns": Line("sort columns:") if buckets and buckets.order else None,  # Hive prints none of them
        }
    ending = {
        "name": qualified(statement.table, table.database),
        "table properties": pairs("table properties:", statement.properties),
        "isExternal": "true" if statement.is_external else None,
        "isTemporary": "true" if statement.is_temporary else None,
    }
    return catalog_task("Create Table", "Create Table", {**attributes, **ending})


def catalog_task(operator: str, title: str | None, attributes: text.Attributes) -> Line:
    """Hive indents it further than other work, and its attributes as far whether or not they have a title."""
    titled = text.line(title or "", attributes)
    return Line(f"  {operator} Operator:", [titled] if title else titled.children, indent=4 if title else 6)


def declared_classes(files: FileFormat | None, storage: Storage) -> tuple[str, str, str | None]:
    """The input format, the output format and the SerDe, as the statement gives them."""
    if files and not files.name:
        return files.input_format, files.output_format, files.serde
    output_format = _DECLARED_OUTPUT_FORMATS.get(storage.output_format, storage.output_format)
    return storage.input_format, output_format, storage.serde


def column_list(columns: Iterable[Column | ColumnDefinition]) -> str | None:
    listed = (f"{each.name} {each.type}{'' if each.comment is None else f' {each.comment}'}" for each in columns)
    return ", ".join(listed) or None


def pairs(title: str, values: Mapping[str, str | None]) -> Line | None:
    return Line(title, [Line(f"{name} {values[name] or ''}") for name in sorted(values)]) if values else None


def as_written(name: Name | TableName) -> str:
    """Hive keeps the case of a name in these lines."""
    return (
        "".join(name.span.text.replace("`", "").split()) if isinstance(name, TableName) else name.span.text.strip("`")
    )


def qualified(name: TableName, current_database: str) -> str:
    return as_written(name) if name.database else f"{current_database}.{as_written(name)}"
