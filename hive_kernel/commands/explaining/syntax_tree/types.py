"""The tree of a type, from its text: `decimal` and `decimal(10,0)` differ here."""

from __future__ import annotations

from hive_kernel.commands.explaining.syntax_tree.written import Tree, text
from hive_kernel.errors import Source, Span
from hive_kernel.syntax.cursor import Cursor

_LABELS = {"INTEGER": "INT", "ARRAY": "LIST", "NUMERIC": "DECIMAL", "DEC": "DECIMAL"}


def type_tree(span: Span) -> Tree:
    """Of the type with which the span starts."""
    return _type(Cursor(Source(span.text)))


def column_tree(span: Span) -> Tree:
    return _column(Cursor(Source(span.text)))


def _type(cursor: Cursor) -> Tree:
    word = cursor.advance().value
    label = f"TOK_{_LABELS.get(word, word)}"
    cursor.take("PRECISION")
    if cursor.sees("("):
        return (label, *cursor.parenthesized(lambda: cursor.advance().span.text))
    if not cursor.take("<"):
        return label
    parts = cursor.separated(lambda: _column(cursor) if word == "STRUCT" else _type(cursor))
    cursor.expect(">")
    holder = {"STRUCT": "TOK_TABCOLLIST", "UNIONTYPE": "TOK_COLTYPELIST"}.get(word)
    return (label, (holder, *parts)) if holder else (label, *parts)


def _column(cursor: Cursor) -> Tree:
    name = text(cursor.advance())
    cursor.take(":")
    return ("TOK_TABCOL", name, _type(cursor), cursor.advance().span.text if cursor.take("COMMENT") else None)
