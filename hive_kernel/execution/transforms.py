"""TRANSFORM: rows become a script's lines, and its lines become rows."""

from __future__ import annotations

from dataclasses import replace

import polars as pl

from hive_kernel.execution.transform_process import lines_from
from hive_kernel.operators.calls import is_unpadded
from hive_kernel.operators.expressions import ColumnRef, frame_name
from hive_kernel.operators.nodes import Select, Transform
from hive_kernel.settings import Settings
from hive_kernel.storage.records import LINE, encoded
from hive_kernel.storage.serdes import serde_of
from hive_kernel.storage.serdes.bytewise import texts_of
from hive_kernel.types.casts import to_string
from hive_kernel.types.model import STRING, HiveType
from hive_kernel.types.printing import printed
from hive_kernel.types.staging import project

_LINES_AT_ONCE = 50_000
# Under hive.transform.escape.input the SerDe parts fields with Ctrl-A, so a tab in its line is only text.
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\x01": "\t"}


def through_script(node: Transform, rows: pl.LazyFrame, settings: Settings, warnings: list[str]) -> pl.LazyFrame:
    """It runs at once, and once. As in Hive, no script is started for no rows."""
    escapes, serde = settings.enabled("hive.transform.escape.input"), serde_of(node.read_as, settings)
    pieces = _sent(node, rows, settings, escapes)
    answer = lines_from(node, pieces, settings) if pieces else pl.Series(dtype=pl.Binary)
    lines = texts_of(answer, serde.charset)
    if escapes:
        lines = _unescaped(lines, warnings)

    def columns() -> dict[str, pl.Expr]:
        values = serde.decode(pl.col(LINE), dict(enumerate(column.type for column in node.columns)))
        return {frame_name(column.name): value for column, value in zip(node.columns, values, strict=True)}

    return project(lines.to_frame(LINE).lazy(), columns)


def _sent(node: Transform, rows: pl.LazyFrame, settings: Settings, escapes: bool) -> list[bytes]:
    """A value that the layout takes for a string goes as it is printed, which for a nested one is JSON."""
    origins = node.input.values if isinstance(node.input, Select) else {}
    unpadded = {name for name, value in origins.items() if is_unpadded(value)}
    pairs = zip(node.input.columns, node.sent_as.columns, strict=True)
    columns = {own: replace(sent, type=STRING) if own.name in unpadded else sent for own, sent in pairs}

    def values() -> dict[str, pl.Expr]:
        return {sent.name: value(own, sent.type) for own, sent in columns.items()}

    def value(own: ColumnRef, sent_as: HiveType) -> pl.Expr:
        as_text = to_string if own.name in unpadded else printed
        return own.to_polars() if own.type == sent_as else as_text(own.to_polars(), own.type)

    serde = serde_of(node.sent_as._replace(columns=tuple(columns.values())), settings)
    line = pl.col(LINE).str.replace_many(_ESCAPES) if escapes else pl.col(LINE)
    lines = encoded(serde, project(rows, values)).select(line + "\n").collect()
    texts = (part[LINE].str.join().item() for part in lines.iter_slices(_LINES_AT_ONCE))
    return [text.encode(serde.charset, "replace") for text in texts]


def _unescaped(lines: pl.Series, warnings: list[str]) -> pl.Series:
    """A backslash at the very end of a line is lost, and an empty line is taken for the end of them all."""
    lines = lines.str.replace(r"((?:^|[^\\])(?:\\\\)*)\\$", "$1")
    lines = lines.str.replace_many({escaped: plain for plain, escaped in _ESCAPES.items()})
    if (end := lines.index_of("")) is not None:
        warnings.append("As in Hive, hive.transform.escape.input=true ends the script's rows at its first empty line.")
    return lines[:end]
