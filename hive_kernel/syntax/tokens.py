"""Hive's tokens, read by sqlglot's tokenizer."""

from __future__ import annotations

import re
import unicodedata
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from sqlglot.errors import TokenError
from sqlglot.tokenizer_core import TokenType
from sqlglot.tokens import Tokenizer

from hive_kernel.errors import HiveError, Source, Span, parse_error
from hive_kernel.types.charsets import codec_of, decode


class Kind(Enum):
    WORD = auto()
    QUOTED_NAME = auto()
    STRING = auto()
    NUMBER = auto()
    SYMBOL = auto()
    HINT = auto()
    END = auto()


class Token(NamedTuple):
    kind: Kind
    value: str  # a word in upper case, a string or a quoted name without its quotes and escapes
    span: Span


class _HiveTokenizer(Tokenizer):
    QUOTES = ["'", '"']  # noqa: RUF012
    IDENTIFIERS = ["`"]  # noqa: RUF012
    STRING_ESCAPES = ["\\"]  # noqa: RUF012
    # Words stay plain words, for the grammar to judge.
    KEYWORDS = dict.fromkeys(["<=>", "<=", ">=", "<>", "!=", "==", "||", "&&"], TokenType.OPERATOR)


_NUMBER = re.compile(r"\d+[LSY]|\d+(\.\d*)?(E[+-]?\d+)?(D|BD)?", re.I | re.A)
_EXPONENT = re.compile(r"(?<=\d)E(?=\d+[+-])", re.I)  # sqlglot would take the sign in 1e2+1 for the exponent's
_ODD_SPACE = re.compile("[\u00a0\u2002\u2003\u3000]")
_WORD = re.compile(r"\w+", re.A)
_CHARSET_LITERAL = re.compile(r"_([\w.:-]+)\s+0x((?:[0-9a-f]{2})+)\b", re.I | re.A)
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|`[^`]*+`|(?P<open>['"`]|/\*(?!.*\*/))""", re.S)
_COMMENT = re.compile(r"/\*\+(?P<hint>.*?)\*/|/\*.*?\*/|--[^\n]*", re.S)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[01][0-7]{2}|.)", re.S)
_ESCAPED = {"0": "\0", "b": "\b", "n": "\n", "r": "\r", "t": "\t", "Z": "\x1a", "%": "\\%", "_": "\\_"}
_ESCAPES = {"\t": r"\t", "\n": r"\n", "\r": r"\r", "'": r"\'", "\\": r"\\", ";": r"\;"}


def tokenize(source: Source) -> list[Token]:
    try:
        found = _HiveTokenizer().tokenize(_EXPONENT.sub("0", source.text))  # only the places count
    except TokenError:
        raise _unclosed(source) from None
    spans: list[Span] = []
    after_number = False
    for token in found:
        span = Span(source, token.start, token.end + 1)
        if spans and span.start < spans[-1].end:
            continue
        if encoded := _CHARSET_LITERAL.match(source.text, span.start):
            spans.append(Span(source, *encoded.span()))
        elif after_number and spans[-1].end == span.start and token.token_type in (TokenType.VAR, TokenType.NUMBER):
            spans[-1] = spans[-1].through(span)  # 1L, 20M and 1st_name are one token each
        else:
            spans.append(span)
        after_number = token.token_type == TokenType.NUMBER
    end = Span(source, len(source.text), len(source.text))
    tokens = [*map(_classified, spans), Token(Kind.END, "", end)]
    return _with_hints(tokens) if "/*+" in source.text else tokens


def odd_spaces(tokens: list[Token]) -> list[str]:
    """A warning about those between the tokens, as a Chinese input method or a web page leaves them."""
    text = tokens[-1].span.source.text
    if not _ODD_SPACE.search(text):
        return []
    for before, token in pairwise(tokens):
        if found := _ODD_SPACE.search(_COMMENT.sub("", text[before.span.end : token.span.start])):
            name = unicodedata.name(found[0]).lower()
            return [
                f"Hive refuses the {name} before {token.span.text[:40]} in line {token.span.line}. Use a plain space."
            ]
    return []


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def string_literal(text: str) -> str:
    """Safe in a script too, where ${ would begin a variable."""

    def escape(found: re.Match[str]) -> str:
        return _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04X}"

    return "'" + re.sub(r"[\x00-\x1f'\\;]|\$(?=\{)", escape, text) + "'"


def _with_hints(tokens: list[Token]) -> list[Token]:
    """sqlglot takes them for comments."""
    found, after = [], 0
    for token in tokens:
        source = token.span.source
        for comment in _COMMENT.finditer(source.text, after, token.span.start):
            if comment["hint"] is not None:
                found.append(Token(Kind.HINT, comment["hint"], Span(source, *comment.span())))
        found.append(token)
        after = token.span.end
    return found


def _classified(span: Span) -> Token:
    text = span.text
    if text[0] in "'\"":
        return Token(Kind.STRING, _unescaped(text[1:-1]), span)
    if text[0] == "`":
        return Token(Kind.QUOTED_NAME, text[1:-1].replace("``", "`"), span)
    if _NUMBER.fullmatch(text):
        return Token(Kind.NUMBER, text.upper(), span)
    if encoded := _CHARSET_LITERAL.fullmatch(text):
        return Token(Kind.STRING, _decoded(bytes.fromhex(encoded[2]), encoded[1], span), span)
    if _WORD.fullmatch(text):
        if text[0] == "_":  # Hive reads it as the name of a character set
            raise parse_error(f"A name that starts with _ needs backticks: `{text}`.", span)
        return Token(Kind.WORD, text.upper(), span)
    if not text.isascii():
        raise _not_ascii(span)
    return Token(Kind.SYMBOL, text, span)


def _unescaped(body: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        if len(code) > 1:
            return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))
        return _ESCAPED.get(code, code)

    if "\\" not in body:
        return body
    # Two \u escapes may be the halves of one character.
    return _ESCAPE.sub(character, body).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _decoded(data: bytes, charset: str, span: Span) -> str:
    try:
        return decode(data, codec_of(charset))
    except HiveError as error:
        raise error._at(span) from None


def _unclosed(source: Source) -> HiveError:
    for quoted in _QUOTED.finditer(source.text):
        if quoted["open"]:
            return parse_error(f"This {quoted['open']} is never closed.", Span(source, *quoted.span()))
    return parse_error("Cannot read this statement.", Span(source, 0, len(source.text)))


def _not_ascii(span: Span) -> HiveError:
    for at, character in enumerate(span.text, span.start):
        plain = {"“": '"', "”": '"', "‘": "'", "’": "'", "。": "."}.get(character)
        plain = plain or unicodedata.normalize("NFKC", character)
        if not character.isascii() and plain.isascii():
            return parse_error(
                f"Hive does not take {character} here. Did you mean {plain}", Span(span.source, at, at + 1)
            )
    return parse_error(f"A name that is not ASCII needs backticks: `{span.text}`. A text needs quotes.", span)
