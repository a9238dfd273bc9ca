"""Hive's tree keeps the spelling and the case that our nodes have dropped. Their spans still lead to the tokens."""

from __future__ import annotations

from bisect import bisect_left
from functools import lru_cache
from typing import TypeAlias

from hive_kernel.errors import Source, Span
from hive_kernel.syntax.nodes import TableName
from hive_kernel.syntax.tokens import Kind, Token, tokenize

# A leaf, or a label and its children. None stands for a part that is left out.
Tree: TypeAlias = "str | tuple[Tree, ...] | None"

_tokens = lru_cache(maxsize=2)(tokenize)


def within(span: Span) -> list[Token]:
    return _tokens(span.source)[_at(span.source, span.start) : _at(span.source, span.end)]


def before(span: Span, steps: int = 1) -> Token:
    """A span leaves out the parentheses around an expression, so the count begins before them."""
    tokens, at = _tokens(span.source), _at(span.source, span.start)
    while is_word(tokens[at - 1], "("):
        at -= 1
    return tokens[at - steps]


def after(span: Span) -> Token:
    return _tokens(span.source)[_at(span.source, span.end)]


def is_word(token: Token, *words: str) -> bool:
    return token.kind in (Kind.WORD, Kind.SYMBOL) and token.value in words


def find(span: Span, *words: str) -> Token | None:
    return next((token for token in within(span) if is_word(token, *words)), None)


def text(token: Token | None) -> str | None:
    return token and (token.value if token.kind == Kind.QUOTED_NAME else token.span.text)


def name(span: Span) -> str | None:
    return text(within(span)[0])


def names(span: Span) -> list[Tree]:
    named = (token for token in within(span) if token.kind in (Kind.WORD, Kind.QUOTED_NAME))
    return [text(token) for token in named if not is_word(token, "AS")]


def last_names(span: Span, count: int) -> list[Tree]:
    return names(span)[-count:] if count else []


def strings(span: Span) -> list[Tree]:
    return [token.span.text for token in within(span) if token.kind == Kind.STRING]


def table_name(table: TableName) -> Tree:
    return ("TOK_TABNAME", *names(table.span))


def _at(source: Source, position: int) -> int:
    return bisect_left(_tokens(source), position, key=lambda token: token.span.start)
