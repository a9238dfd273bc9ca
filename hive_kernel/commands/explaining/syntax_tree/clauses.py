"""The trees of the clauses that say where and how a table is stored."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from hive_kernel.commands.explaining.syntax_tree import written
from hive_kernel.commands.explaining.syntax_tree.expressions import Expressions
from hive_kernel.commands.explaining.syntax_tree.types import column_tree
from hive_kernel.commands.explaining.syntax_tree.written import Tree, after, is_word, strings
from hive_kernel.errors import Span
from hive_kernel.syntax import definition_nodes as nodes
from hive_kernel.syntax.nodes import Name, ScriptFormat, Transform
from hive_kernel.syntax.tokens import Token

_DELIMITERS = {
    "field.delim": "FIELD",
    "escape.delim": "FIELD",
    "colelction.delim": "COLLITEMS",
    "mapkey.delim": "MAPKEYS",
    "line.delim": "LINES",
    "serialization.null.format": "NULL",
}


def partition(expressions: Expressions, spec: nodes.PartitionSpec | None, *, compares: bool = False) -> Tree:
    def item(each: nodes.PartitionItem) -> Tree:
        value = expressions.tree(each.value) if each.value else None
        return ("TOK_PARTVAL", written.name(each.span), each.operator if compares else None, value)

    return ("TOK_PARTSPEC", *map(item, spec.items)) if spec else None


def column_names(names: Iterable[Name]) -> Tree:
    return ("TOK_TABCOLNAME", *(written.name(name.span) for name in names))


def row_format(rows: nodes.RowFormat | None) -> Tree:
    if rows is None:
        return None
    return ("TOK_TABLESERIALIZER" if rows.serde else "TOK_TABLEROWFORMAT", _serde(rows))


def script(node: Transform, values: Iterable[Tree]) -> Tree:
    def side(rows: ScriptFormat | None, keyword: str) -> tuple[Tree, Tree]:
        word = written.find(node.span, keyword)
        return ("TOK_SERDE", _serde(rows) if rows else None), (f"TOK_{keyword}", word and after(word.span).span.text)

    columns: Tree = None
    if node.columns and node.columns[0].is_typed:
        columns = ("TOK_TABCOLLIST", *(column_tree(each.span) for each in node.columns))
    elif node.columns:
        columns = ("TOK_ALIASLIST", *(written.name(each.span) for each in node.columns))
    sent, read = side(node.sent_as, "RECORDWRITER"), side(node.read_as, "RECORDREADER")
    return ("TOK_TRANSFORM", ("TOK_EXPLIST", *values), *sent, node.command_span.text, *read, columns)


def _serde(rows: nodes.RowFormat | ScriptFormat) -> Tree:
    if rows.serde:
        return ("TOK_SERDENAME", strings(rows.span)[0], properties(rows.span, "SERDEPROPERTIES"))
    groups: dict[str, list[Tree]] = {}
    for name, value in zip(dict(rows.properties), strings(rows.span), strict=True):
        groups.setdefault(f"TOK_TABLEROWFORMAT{_DELIMITERS[name]}", []).append(value)
    return ("TOK_SERDEPROPS", *((label, *values) for label, values in groups.items()))


def file_format(files: nodes.FileFormat | None) -> Tree:
    if files is None:
        return None
    return ("TOK_FILEFORMAT_GENERIC", files.span.text) if files.name else ("TOK_TABLEFILEFORMAT", *strings(files.span))


def properties(span: Span, keyword: str) -> Tree:
    """Those in the parentheses after the keyword."""
    word = written.find(span, keyword)
    if word is None:
        return None
    texts = strings(word.span.through(_closing(word.span).span))
    pairs = [("TOK_TABLEPROPERTY", *pair) for pair in zip(texts[::2], texts[1::2], strict=True)]
    return ("TOK_TABLEPROPERTIES", ("TOK_TABLEPROPLIST", *pairs))


def comment(name: Span, columns: Sequence[nodes.ColumnDefinition]) -> Tree:
    word = after(_closing(columns[-1].span).span if columns else name)
    return ("TOK_TABLECOMMENT", after(word.span).span.text) if is_word(word, "COMMENT") else None


def buckets(clause: nodes.ClusteredBy | None) -> Tree:
    if clause is None:
        return None
    order: list[Tree] = [
        ("TOK_TABSORTCOLNAMEDESC", ("TOK_NULLS_LAST", written.name(name.span)))
        if descends
        else ("TOK_TABSORTCOLNAMEASC", ("TOK_NULLS_FIRST", written.name(name.span)))
        for name, descends in clause.order
    ]
    sorted_by = ("TOK_TABCOLNAME", *order) if order else None
    return ("TOK_ALTERTABLE_BUCKETS", column_names(clause.columns), sorted_by, str(clause.count))


def _closing(span: Span) -> Token:
    token = after(span)
    while not is_word(token, ")"):
        token = after(token.span)
    return token
