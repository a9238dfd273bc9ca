"""The little that is read of a statement for a server. Its queries are never parsed, so any dialect can pass."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from hive_kernel.errors import Source, Span, parse_error
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.drafts import loose_tokens, word_of
from hive_kernel.syntax.nodes import TableName
from hive_kernel.syntax.sources import parse_table_name
from hive_kernel.syntax.statement_nodes import Set, SupposedSize
from hive_kernel.syntax.tokens import Token
from hive_kernel.syntax.what_if import parse_what_if

SAMPLE_ROWS = 1000
_QUERY_STARTS = ("SELECT", "WITH", "FROM", "(", "VALUES", "MAP", "REDUCE")
_FORMS = "EXTENDED FORMATTED ANALYZE CBO COST JOINCOST VECTORIZATION ONLY SUMMARY OPERATOR EXPRESSION DETAIL".split()


class CopyTable(NamedTuple):
    table: TableName
    overwrites: bool
    condition: str
    rows: int


class Side(NamedTuple):
    text: str
    suppositions: tuple[SupposedSize | Set, ...]


class OwnExplain(NamedTuple):
    """An EXPLAIN with WHAT IF or COMPARE, which no server knows."""

    forms: list[str]
    sides: list[Side]


def verb_of(text: str) -> str:
    """Its first word, or SELECT for any statement that only reads rows."""
    first = "".join(map(word_of, loose_tokens(text[:200])[:1]))
    if first not in _QUERY_STARTS:
        return first
    writes = {word_of(token) for token in _outermost(text)} & {"INSERT", "UPDATE", "DELETE", "MERGE"}
    return "INSERT" if writes else "SELECT"


def only_reads(text: str) -> bool:
    """After a leading FROM, or before a statement's first clause, a variable may hold an INSERT."""
    marks = ["$" if text.startswith("${", each.span.start) else word_of(each) for each in _outermost(text)]
    first = next((mark for mark in marks if mark in ("SELECT", "FROM", "$")), "")
    return verb_of(text) == "SELECT" and (first == "SELECT" or "$" not in marks)


def is_analyzed(explain: str) -> bool:
    """Whether the server would run the statement of this EXPLAIN."""
    words = [*takewhile(lambda word: word not in _QUERY_STARTS, map(word_of, _outermost(explain))), ""]
    return "COMPARE" not in words and any(one == "ANALYZE" and other != "TABLE" for one, other in pairwise(words))


def parse_copy(source: Source) -> CopyTable:
    tokens = list(_outermost(source.text))
    words = [*map(word_of, tokens)]
    has_limit = words[-2:-1] == ["LIMIT"]
    end = tokens[-2].span.start if has_limit else len(source.text)
    where = tokens[words.index("WHERE")].span if "WHERE" in words else Span(source, end, end)
    cursor = Cursor(_only(source, 0, where.start))
    cursor.expect("COPY TABLE")
    table = parse_table_name(cursor)
    cursor.expect("TO LOCAL")
    overwrites = bool(cursor.take("OVERWRITE"))
    cursor.could_also_be("WHERE", "LIMIT")
    cursor.expect_end()
    rows = Cursor(_only(source, tokens[-1].span.start)).integer("a number of rows") if has_limit else SAMPLE_ROWS
    condition = source.text[where.end : end].strip()
    if "WHERE" in words and not condition:
        raise parse_error("Expected a condition after WHERE.", Span(source, where.start, where.end))
    return CopyTable(table, overwrites, condition, rows)


def own_explain(source: Source) -> OwnExplain | None:
    """None if the server can take it as it is."""
    tokens = list(_outermost(source.text))
    words = [*map(word_of, tokens), ""]
    at = next(at for at, word in enumerate(words) if at and word not in _FORMS)
    if words[at : at + 2] != ["WHAT", "IF"] and words[at] != "COMPARE":
        return None
    shared, start = _supposed(source, tokens[at].span.start)
    later = next((at for at, token in enumerate(tokens) if token.span.start >= start), len(tokens))
    body = next(at for at in range(later, len(words)) if words[at] not in _FORMS)
    forms = words[1:at] + words[later:body]
    if words[body] != "COMPARE":
        return OwnExplain(forms, [Side(source.text[tokens[body].span.start :] if tokens[body:] else "", shared)])
    return OwnExplain(forms, [Side(text, shared + own) for text, own in _sides(source, tokens[body].span.end)])


def _sides(source: Source, start: int) -> list[Side]:
    """A side that names no statement has the other's. Without WITH, the suppositions are the second side's."""
    left, end = _side(source, start, None)
    cursor = Cursor(_only(source, end))
    if cursor.sees("WITH"):
        right, end = _side(source, cursor.advance().span.end, left.text)
        Cursor(_only(source, end)).expect_end()
        return [left, right]
    if not left.suppositions:
        raise cursor.error("WITH (another query), or WHAT IF")
    cursor.expect_end()
    return [Side(left.text, ()), left]


def _side(source: Source, start: int, text: str | None) -> tuple[Side, int]:
    tokens = list(_outermost(_only(source, start).text))
    if [*map(word_of, tokens[:2])] == ["(", ")"]:
        text, start = source.text[tokens[0].span.end : tokens[1].span.start].strip(), tokens[1].span.end
    elif text is None or [*map(word_of, tokens[:1])] != ["WHAT"]:
        raise parse_error("Expected a statement in parentheses.", Span(source, start, len(source.text)))
    suppositions, end = _supposed(source, start)
    return Side(text, suppositions), end


def _supposed(source: Source, start: int) -> tuple[tuple[SupposedSize | Set, ...], int]:
    suppositions = parse_what_if(Cursor(_only(source, start)))
    return suppositions, suppositions[-1].span.end if suppositions else start


def _only(source: Source, start: int, end: int | None = None) -> Source:
    """What precedes is blanked, so that each place stays where it was."""
    blank = "\n".join(" " * len(line) for line in source.text[:start].split("\n"))
    return Source(blank + source.text[start:end], source.first_line, source.files)


def _outermost(text: str) -> Iterator[Token]:
    """The tokens outside parentheses, and those parentheses."""
    depth = 0
    for token in loose_tokens(text):
        depth -= word_of(token) == ")"
        if depth <= 0:
            yield token
        depth += word_of(token) == "("
