"""Hive's layouts of DESCRIBE, plain, FORMATTED and EXTENDED."""

from __future__ import annotations

import json
import zoneinfo
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from hive_kernel.catalog.model import Column, Partition, Stored, Table
from hive_kernel.commands.inquiring.constraint_descriptions import extended_lines, formatted_lines
from hive_kernel.commands.inquiring.showing import COLUMN_WIDTH
from hive_kernel.types.times import clock

Row = list[str]
_OWNER = "hive"


def column_rows(columns: Iterable[Column]) -> list[Row]:
    return [_padded(column.name, str(column.type), column.comment or "") for column in columns]


def _plain(table: Table, part: Stored, _: str | None) -> list[Row]:
    return [*column_rows([*part.columns, *table.partition_keys]), *_keys(table)]


def _formatted(table: Table, part: Stored, location: str | None) -> list[Row]:
    created = datetime.fromtimestamp(part.created, zoneinfo.ZoneInfo(clock().zone)).strftime("%a %b %d %H:%M:%S %Z %Y")
    times = {"CreateTime": created, "LastAccessTime": "UNKNOWN"}
    if isinstance(part, Partition):
        kind, own = (
            "Partition",
            {"Partition Value": _list(part.values), "Database": table.database, "Table": table.name},
        )
        facts = own | times | {"Location": location}
    else:
        kind, own = "Table", {"Database": table.database, "Owner": _OWNER}
        facts = own | times | {"Retention": "0", "Location": location, "Table Type": table.kind}
    storage = {
        "SerDe Library": "null" if table.view else part.storage.serde,
        "InputFormat": part.storage.input_format,
        "OutputFormat": part.storage.output_format,
        "Compressed": "No",
        "Num Buckets": str(part.buckets.count),
        "Bucket Columns": _list(part.buckets.columns),
        "Sort Columns": _order(part),
        "Skewed Columns": _list(table.skew.columns) if table.skew else None,
        "Skewed Values": _list(map(_list, table.skew.values)) if table.skew else None,
    }
    rows = [
        *_header(),
        *column_rows(part.columns),
        *_keys(table),
        *_section(f"Detailed {kind} Information", facts),
        *_parameters(f"{kind} Parameters:", part.properties),
        *_section("Storage Information", storage),
        *_parameters("Storage Desc Params:", part.storage.serde_properties),
    ]
    if view := table.view:
        texts = {"View Original Text": view.original, "View Expanded Text": view.expanded, "View Rewrite Enabled": "No"}
        rows += _section("View Information", texts)
    if table.constraints:
        rows += [_blank(), _blank("# Constraints"), *map(_of_fields, formatted_lines(table))]
    return rows


def _extended(table: Table, part: Stored, location: str | None) -> list[Row]:
    """The metastore's own record, as Thrift prints it."""
    storage, skew, view = part.storage, table.skew, table.view
    serde = _record(
        "SerDeInfo",
        name=None,
        serializationLib=None if view else storage.serde,
        parameters=_map(storage.serde_properties),
    )
    skewed = _record(
        "SkewedInfo",
        skewedColNames=_list(skew.columns if skew else ()),
        skewedColValues=_list(map(_list, skew.values if skew else ())),
        skewedColValueLocationMaps="{}",
    )
    descriptor = _record(
        "StorageDescriptor",
        cols=_fields([*part.columns, *table.partition_keys]),
        location=location,
        inputFormat=storage.input_format,
        outputFormat=storage.output_format,
        compressed="false",
        numBuckets=part.buckets.count,
        serdeInfo=serde,
        bucketCols=_list(part.buckets.columns),
        sortCols=_order(part),
        parameters="{}",
        skewedInfo=skewed,
        storedAsSubDirectories="false",
    )
    fields: dict[str, object]
    if isinstance(part, Partition):
        kind, fields = "Partition", {"values": _list(part.values), "dbName": table.database, "tableName": table.name}
        fields |= {"createTime": part.created, "lastAccessTime": 0, "sd": descriptor}
        fields |= {"parameters": _map(part.properties)}
    else:
        kind, fields = "Table", {"tableName": table.name, "dbName": table.database, "owner": _OWNER}
        fields |= {"createTime": part.created, "lastAccessTime": 0, "retention": 0, "sd": descriptor}
        fields |= {"partitionKeys": _fields(table.partition_keys), "parameters": _map(part.properties)}
        fields |= {"viewOriginalText": view and view.original, "viewExpandedText": view and view.expanded}
        fields |= {"tableType": table.kind, "rewriteEnabled": "false"}
    rows = [*_plain(table, part, location), _blank(), [f"Detailed {kind} Information", _record(kind, **fields), ""]]
    for at, line in enumerate(extended_lines(table)):
        rows.append(_blank(line) if at else ["Constraints", line, " "])
    return rows


def _of_fields(fields: list[str]) -> Row:
    """A line is cut or filled to the result's three columns."""
    return [*_padded(*fields), " "][:3] if fields[1:] else _blank(*fields)


def _padded(*texts: str) -> Row:
    return [text.ljust(COLUMN_WIDTH) for text in texts]


def _blank(title: str = "") -> Row:
    return [title, " ", " "]


def _header() -> list[Row]:
    return [[f"# {'col_name'.ljust(COLUMN_WIDTH)}", *_padded("data_type", "comment")], _blank()]


def _keys(table: Table) -> list[Row]:
    rows = [_blank(), _blank("# Partition Information"), *_header(), *column_rows(table.partition_keys)]
    return rows if table.partition_keys else []


def _section(title: str, facts: Mapping[str, str | None]) -> Iterator[Row]:
    yield from (_blank(), _blank(f"# {title}"))
    for name, value in facts.items():
        if value is not None:
            first, *more = value.split("\n")
            yield [*_padded(f"{name}:", first), " "]
            yield from (["", *_padded("", line)] for line in more)


def _parameters(title: str, properties: Mapping[str, str]) -> list[Row]:
    rows = [
        ["", *_padded(name, json.dumps(value, ensure_ascii=False)[1:-1])] for name, value in sorted(properties.items())
    ]
    return [_blank(title), *rows] if rows else []


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _map(pairs: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{name}={value}" for name, value in pairs.items()) + "}"


def _record(kind: str, /, **fields: object) -> str:
    return f"{kind}({', '.join(f'{name}:{_or_null(value)}' for name, value in fields.items())})"


def _or_null(value: object) -> object:
    return "null" if value is None else value


def _fields(columns: Iterable[Column]) -> str:
    return _list(_record("FieldSchema", name=each.name, type=each.type, comment=each.comment) for each in columns)


def _order(part: Stored) -> str:
    return _list(_record("Order", col=name, order=int(not descends)) for name, descends in part.buckets.order)


FORMS = {None: _plain, "FORMATTED": _formatted, "EXTENDED": _extended}
