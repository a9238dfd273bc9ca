"""Values that a table's files hold and its columns no longer show. An ALTER can bring them back, until a rewrite."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from hive_kernel.errors import execution_error
from hive_kernel.storage.folders import Folder
from hive_kernel.storage.formats import BY_POSITION, format_name, orc, orc_footers, orc_reading
from hive_kernel.types.conversion import as_decimal
from hive_kernel.types.model import (
    BIGINT,
    DATE,
    DOUBLE,
    FLOAT,
    STRING,
    TIMESTAMP,
    ArrayType,
    BoundedText,
    DecimalType,
    HiveType,
    MapType,
    StructType,
    UnionType,
)


def check_none_in(folder: Folder) -> None:
    for loss in _losses(folder):
        raise execution_error(
            f"This statement rewrites {folder.path}, and would lose values: {loss}. To give them up instead, first"
            " write the rows anew with INSERT OVERWRITE. Nothing was written."
        )


def _losses(folder: Folder) -> Iterator[str]:
    if (name := format_name(folder.part.storage)) != "ORC":
        yield f"its files are {name}, and may hold more than the columns show"
    else:
        yield from _of_other_columns(folder)
        yield from _of_long_texts(folder)


def _of_other_columns(folder: Folder) -> Iterator[str]:
    for file in filter(lambda file: file.size, folder.files):
        with orc_footers.opened(file.path) as reader:
            stored = orc_footers.hive_type(reader.schema)
        assert isinstance(stored, StructType)  # the query has read it
        places = orc_reading.places(folder.layout, stored.names, folder.settings)
        columns = dict(zip(places, folder.layout.columns, strict=True))
        for at, (name, old) in enumerate(zip(stored.names, stored.types, strict=True)):
            if at not in columns:
                yield (
                    f"{file.path.name} has a column {name}, which {folder.table.name} lacks. If it was renamed, SET"
                    f" {BY_POSITION['ORC']}=true to carry its values over"
                )
            elif not _holds(columns[at].type, old):
                yield f"{file.path.name} holds {name} as {old}, not {columns[at].type}. Change its type back"


def _of_long_texts(folder: Folder) -> Iterator[str]:
    """A file may declare a string for a varchar, so only the values tell."""
    columns = folder.layout.columns
    lengths = {each.name: each.type.length for each in columns if isinstance(each.type, BoundedText)}
    wanted = {each.name: at for at, each in enumerate(columns) if each.name in lengths}
    if wanted:
        uncut = folder.layout._replace(columns=tuple(replace(each, type=STRING) for each in columns))
        rows = orc.scan(uncut, folder.files, {f"text {at}": at for at in wanted.values()}, folder.settings)
        longest = rows.select(
            pl.col(f"text {at}").str.strip_chars_end(" ").str.len_chars().max().alias(name)
            for name, at in wanted.items()
        ).collect()
        for name, length in longest.row(0, named=True).items():
            if (length or 0) > lengths[name]:
                yield f"{name} has a text of {length:,} characters, and shows {lengths[name]:,}. Make its type longer"


def _holds(new: HiveType, old: HiveType) -> bool:
    """Whether each value of the old type can be had back from the new."""
    match new, old:
        case ArrayType(), ArrayType():
            return _holds(new.element, old.element)
        case MapType(), MapType():
            return _holds(new.key, old.key) and _holds(new.value, old.value)
        case UnionType(), UnionType():
            return _holds(new.as_struct, old.as_struct)
        case StructType(), StructType():
            fields = dict(zip(map(str.lower, new.names), new.types, strict=True))
            pairs = zip(map(str.lower, old.names), old.types, strict=True)
            return all(name in fields and _holds(fields[name], each) for name, each in pairs)
    if (old.is_integer and new.is_integer) or (
        isinstance(new, DecimalType) and (old.is_integer or isinstance(old, DecimalType))
    ):
        wide, narrow = as_decimal(new), as_decimal(old)
        return wide.scale >= narrow.scale and wide.precision - wide.scale >= narrow.precision - narrow.scale
    if new == DOUBLE and old.is_integer:
        return old != BIGINT
    return new == old or new.is_text or (old, new) in ((FLOAT, DOUBLE), (DATE, TIMESTAMP))
