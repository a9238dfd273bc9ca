"""TRANSFORM: the script's columns, and how its rows are written and read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.scope import Relation, Scope, Visible
from hive_kernel.catalog.model import TEXTFILE, Column, Layout
from hive_kernel.errors import HiveError, unsupported
from hive_kernel.operators.nodes import Operator, Transform, internal_name
from hive_kernel.storage.serdes import serde_of
from hive_kernel.syntax import nodes as syntax
from hive_kernel.types.model import BINARY, STRING, HiveType

_WRITER, _READER = (f"org.apache.hadoop.hive.ql.exec.TextRecord{role}" for role in ("Writer", "Reader"))


def transformed(context: Context, source: Operator, node: syntax.Transform) -> Relation:
    _check_classes(context.settings.configuration, node)
    names = tuple(column.name for column in node.columns) or ("key", "value")
    for at, column in enumerate(node.columns):
        if column.name in names[:at]:
            raise HiveError(f"The script has two columns called {column.name}.", column.span, 10074)
    sent = [column.type for column in source.columns]
    if not node.sent_as:
        sent = [each if each.is_primitive and each != BINARY else STRING for each in sent]
    read = [column.type for column in node.columns] or [STRING, STRING]
    layouts = _layout(context, sent, node.sent_as), _layout(context, read, node.read_as, takes_rest=not node.columns)
    operator = Transform((source,), node.command, *layouts, names, context.added_files, spans=(node.span,))
    alias = context.block[-1] if context.block else None
    return Relation(operator, Scope(Visible(alias, *pair) for pair in zip(names, operator.columns, strict=True)))


def _check_classes(configuration: Mapping[str, str], node: syntax.Transform) -> None:
    for word, written, usual in (("RECORDWRITER", node.writer, _WRITER), ("RECORDREADER", node.reader, _READER)):
        if (name := written or configuration.get(f"hive.script.{word.lower()}", usual)) != usual:
            raise unsupported(f"The {word} {name}", node.span)
    for rows in (node.sent_as, node.read_as):
        if (serde := rows.serde if rows else configuration.get("hive.script.serde")) not in (None, TEXTFILE.serde):
            raise unsupported(f"The SerDe {serde}, for a script,", (rows or node).span)


def _layout(
    context: Context, types: Sequence[HiveType], rows: syntax.ScriptFormat | None, *, takes_rest: bool = False
) -> Layout:
    """Tabs part the fields, except after ROW FORMAT DELIMITED, or where tabs are put in with the escapes."""
    has_tabs = bool(rows.serde) if rows else not context.settings.enabled("hive.transform.escape.input")
    properties = {"field.delim": "9", "serialization.format": "9"} if has_tabs else {"serialization.format": "1"}
    if rows:
        properties |= rows.properties
        if not rows.serde:
            properties["serialization.format"] = properties.get("field.delim", "1")
    elif takes_rest:
        properties["serialization.last.column.takes.rest"] = "true"
    layout = Layout(tuple(Column(internal_name(at), each) for at, each in enumerate(types)), TEXTFILE, properties)
    serde_of(layout)  # refuses what we could not follow
    return layout
