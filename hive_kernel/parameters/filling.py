"""Putting a Python value in place of a token, in the form that the place needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from hive_kernel.errors import HiveError, Source, Span
from hive_kernel.parameters.literals import items_of, listed, literal, row
from hive_kernel.syntax.drafts import left_open, loose_tokens, word_of
from hive_kernel.syntax.tokens import Token

_NESTING = {"(": 1, "[": 1, "CASE": 1, ")": -1, "]": -1, "END": -1}
_AS_TIGHT_AS_EQUALS = ("=", "==", "<=>", "<>", "!=", "FROM")  # of IS DISTINCT FROM
_TIGHTER = ("IS", "<", "<=", ">", ">=", "IN", "NOT", "!", "BETWEEN", "LIKE", "RLIKE", "REGEXP")
_LOOSER = (
    *(",", "AND", "&&", "OR", "NOT", "!", "WHEN", "THEN", "ELSE"),
    *("SELECT", "DISTINCT", "ALL", "ON", "WHERE", "BY", "HAVING", "QUALIFY"),
)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Blanks:
    """A statement, of which any token can be given a value."""

    def __init__(self, statement: Source, tokens: Sequence[Token], *, has_typed_values: bool = False) -> None:
        self.statement, self.tokens, self.has_typed_values = statement, tokens, has_typed_values
        self.words = [*map(word_of, tokens), ""]
        self.depths = list(accumulate(_NESTING.get(word, 0) for word in self.words))
        self.values_at = self.words.index("VALUES") if "VALUES" in self.words else len(tokens)
        self._is_merge = ("MERGE", "INTO") in pairwise(self.words)  # its VALUES holds expressions, and not text

    def span(self, at: int) -> Span:
        return Span(self.statement, self.tokens[at].span.start, self.tokens[at].span.end)

    def edits(self, at: int, name: str, value: object) -> list[Edit]:
        """A refusal begins with the name."""
        span, is_enclosed = self.span(at), _is_enclosed(self.words, at)
        try:
            if at > self.values_at and not self._is_merge:
                text = _in_values(value, self.depths[at], is_enclosed, as_text=not self.has_typed_values)
                return [Edit(span.start, span.end, text)]
            if at == self.values_at + 1 + is_enclosed and items_of(value) is not None:
                return [Edit(span.start, span.end, _whole_rows(value, is_enclosed, in_values=False))]
            return list(_in_expression(value, self.tokens, self.words, at))
        except HiveError as error:
            raise HiveError(f"{name} {error.message}", span) from None
        except RecursionError:
            raise HiveError(f"{name} holds itself.", span) from None


def tokens_of(statement: Source) -> list[Token]:
    """Up to a quote that is never closed, which the parser will refuse."""
    return loose_tokens(statement.text[: left_open(statement.text)])


def edited(text: str, edits: Iterable[Edit], done: int = 0) -> str:
    """The text from `done` on. No literal holds a line break, so each line keeps its number."""
    pieces = []
    for start, end, new in sorted(edits):
        # 5-{{n}} must not become the comment 5--3, nor t{{n}} the name t3.
        left, right = bool(text[start - 1 : start].strip("( \n")), bool(text[end : end + 1].strip("), \n"))
        pieces += [text[done:start], " " * left, new, " " * right]
        done = end
    return "".join(pieces) + text[done:]


def _is_enclosed(words: Sequence[str], at: int) -> bool:
    return (words[at - 1], words[at + 1]) == ("(", ")")


def _in_values(value: object, depth: int, is_enclosed: bool, as_text: bool) -> str:
    if items_of(value) is None:
        return literal(value, in_values=as_text)
    if depth > is_enclosed:
        raise HiveError("is a collection, which VALUES takes only as a whole row. For an array, use INSERT … SELECT.")
    return _whole_rows(value, is_enclosed, in_values=as_text)


def _whole_rows(collection: object, is_enclosed: bool, *, in_values: bool) -> str:
    if not (items := items_of(collection)):
        raise HiveError("is empty, and VALUES needs a row.")
    if items_of(items[0]) is not None:
        return listed(collection, in_values=in_values)
    fields = row(collection, in_values=in_values)
    return fields[1:-1] if is_enclosed else fields


def _in_expression(value: object, tokens: Sequence[Token], words: Sequence[str], at: int) -> Iterator[Edit]:
    span, is_opened = tokens[at].span, words[at - 1] == "("
    keyword = at - 1 - is_opened
    if keyword < 1 or words[keyword] != "IN" or (items := items_of(value)) is None:
        yield Edit(span.start, span.end, literal(value))
    elif is_opened and not _is_enclosed(words, at):
        raise HiveError("is a collection, so it must be the whole list after IN.")
    else:
        text = listed(value) if items else "NULL"
        yield Edit(span.start, span.end, text if is_opened else f"({text})")
        if not items:
            yield from _without_items(tokens, words, keyword, last=at + is_opened)


def _without_items(tokens: Sequence[Token], words: Sequence[str], keyword: int, last: int) -> Iterator[Edit]:
    """IN () is no HiveQL, and IN (NULL) is NULL. With <=> it is false, or true in place of NOT IN."""
    is_negated, end = words[keyword - 1] in ("NOT", "!"), tokens[last].span.end
    if is_negated:
        yield Edit(tokens[keyword - 1].span.start, tokens[keyword - 1].span.end, "")
    before, depth = keyword - 1 - is_negated, 0
    while before and (depth := depth - _NESTING.get(words[before], 0)) >= 0:
        if not depth and words[before] in (*_LOOSER, *_AS_TIGHT_AS_EQUALS) and words[before - 1] != "IS":
            break
        before -= 1
    needs_parentheses = words[before] in _AS_TIGHT_AS_EQUALS or words[last + 1] in _TIGHTER
    if needs_parentheses:
        yield Edit(tokens[before + 1].span.start, tokens[before + 1].span.start, "(")
    yield Edit(end, end, f"<=> {'NULL' if is_negated else 'TRUE'}{')' * needs_parentheses}")
