"""What the catalog browser says of a table, its columns and its files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from hive_kernel.catalog.model import Storage, Table
from hive_kernel.display.part import Json
from hive_kernel.explain.labels import size as in_bytes
from hive_kernel.explain.meaning.wording import counted, cut
from hive_kernel.storage.formats import FORMATS
from hive_kernel.types.model import ArrayType, HiveType, MapType, StructType

if TYPE_CHECKING:
    from hive_kernel.backends.inventory import Size

_MOST_FIELDS, _MOST_CHARACTERS, _MOST_QUERY = 1000, 500, 5000
_cut = partial(cut, longest=_MOST_CHARACTERS)


class _Field(NamedTuple):
    """A column, or a field of a struct somewhere inside one."""

    path: tuple[str, ...]
    type: HiveType
    comment: str = ""
    is_key: bool = False


def kind_of(table: Table) -> str:
    if table.view or table.rows is not None:
        return "view" if table.view else "frame"
    return "temporary" if table.is_temporary else "external" if table.is_external else "table"


def described(table: Table) -> Json:
    fields = _fields_of(table)
    has_files = not table.view and table.rows is None
    facts = {
        "Format": _format(table.storage) if has_files else "",
        "Partitioned by": ", ".join(key.name for key in table.partition_keys),
        "Buckets": f"{table.buckets.count} by {', '.join(table.buckets.columns)}" if table.buckets.count > 0 else "",
        "Location": _place(table.location) if has_files else "",
        "Reads": ", ".join(table.view.bases) if table.view else "",
    }
    return {
        "name": table.full_name,
        "kind": kind_of(table),
        "comment": _cut(table.properties.get("comment", "")),
        "facts": [[name, _cut(fact)] for name, fact in facts.items() if fact],
        "query": cut(table.view.original, _MOST_QUERY) if table.view else "",
        "isPartitioned": bool(table.partition_keys),
        "columnCount": len(table.all_columns),
        "columns": [
            {"name": _cut(path[-1]), "depth": len(path) - 1, "type": _short(type_), "comment": _cut(note), "isKey": key}
            for path, type_, note, key in islice(fields, _MOST_FIELDS)
        ],
        "more": sum(1 for _ in fields),
    }


def searchable(table: Table) -> Iterator[tuple[str, str]]:
    """How to name a match, and the text to look in."""
    for field in _fields_of(table):
        path = ".".join(field.path)
        yield _cut(path), f"{path}\n{field.comment}"
    yield "its comment", table.properties.get("comment", "")


def sized(size: Size | None) -> Json:
    if size is None:
        return {"files": "", "bytes": "", "rows": ""}
    return {
        "files": f"{size.files:,}",
        "bytes": in_bytes(size.bytes),
        "rows": "" if size.rows is None else f"{size.rows:,}",
    }


def total(table: Table, parts: Sequence[Size | None]) -> str:
    """The rows are left out unless the statistics know them for every partition."""
    phrases, sizes = [counted(len(parts), "partition")] if table.partition_keys else [], list(filter(None, parts))
    if not table.view and table.rows is None and len(sizes) == len(parts):
        if None not in (rows := [size.rows for size in sizes]):
            phrases.append(counted(sum(filter(None, rows)), "row"))
        files = counted(sum(size.files for size in sizes), "file")
        phrases.append(f"{in_bytes(sum(size.bytes for size in sizes))} in {files}")
    return ", ".join(phrases)


def _fields_of(table: Table) -> Iterator[_Field]:
    for at, column in enumerate(table.all_columns):
        yield _Field((column.name,), column.type, column.comment or "", at >= len(table.columns))
        yield from _fields_inside((column.name,), column.type)


def _fields_inside(path: tuple[str, ...], hive_type: HiveType) -> Iterator[_Field]:
    match hive_type:
        case ArrayType(element=inner) | MapType(value=inner):
            yield from _fields_inside(path, inner)
        case StructType(names=names, types=types):
            for name, inner in zip(names, types, strict=True):
                yield _Field((*path, name), inner)
                yield from _fields_inside((*path, name), inner)


def _short(hive_type: HiveType) -> str:
    """A struct's fields have lines of their own."""
    match hive_type:
        case ArrayType(element=element):
            return f"array<{_short(element)}>"
        case MapType(key=key, value=value):
            return f"map<{key},{_short(value)}>"
        case StructType():
            return "struct"
    return _cut(str(hive_type))


def _format(storage: Storage) -> str:
    known = (each for each in FORMATS.items() if each[1].input_format == storage.input_format)
    name, usual = next(known, (storage.input_format.rpartition(".")[2], storage))
    return name if storage.serde == usual.serde else f"{name}, {storage.serde.rpartition('.')[2]}"


def _place(location: str) -> str:
    return location if PurePath(location).is_absolute() or ":/" in location else f"{location or '.'}, in the warehouse"
