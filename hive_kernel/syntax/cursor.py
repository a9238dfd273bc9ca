"""A position in a statement's tokens, and the errors that arise there."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from hive_kernel.errors import HiveError, Source, Span, did_you_mean, later_than_2_3, parse_error, unsupported
from hive_kernel.syntax.habits import way_out
from hive_kernel.syntax.tokens import Kind, Token, odd_spaces, quoted, tokenize

T = TypeVar("T")

RESERVED = frozenset(
    """ALL ALTER AND ARRAY AS AUTHORIZATION BETWEEN BIGINT BINARY BOOLEAN BOTH BY CASE CAST CHAR COLUMN COMMIT
    CONF CONSTRAINT CREATE CROSS CUBE CURRENT CURRENT_DATE CURRENT_TIMESTAMP CURSOR DATABASE DATE DECIMAL
    DELETE DESCRIBE DISTINCT DIV DOUBLE DROP ELSE END EXCEPT EXCHANGE EXISTS EXTENDED EXTERNAL EXTRACT FALSE
    FETCH FLOAT FLOOR FOLLOWING FOR FOREIGN FROM FULL FUNCTION GRANT GROUP GROUPING HAVING IF IMPORT IN INNER
    INSERT INT INTEGER INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT LESS LIKE LOCAL MACRO MAP MERGE MINUS
    MORE NONE NOT NULL OF ON ONLY OR ORDER OUT OUTER OVER PARTIALSCAN PARTITION PERCENT PRECEDING PRECISION
    PRESERVE PRIMARY PROCEDURE RANGE READS REDUCE REFERENCES REGEXP REVOKE RIGHT RLIKE ROLLBACK ROLLUP ROW
    ROWS SELECT SET SMALLINT START TABLE TABLESAMPLE THEN TIMESTAMP TO TRANSFORM TRIGGER TRUE TRUNCATE
    UNBOUNDED UNION UNIQUEJOIN UPDATE USER USING VALUES VARCHAR WHEN WHERE WINDOW WITH""".split()
)


def quoted_if_needed(name: str) -> str:
    is_plain = re.fullmatch(r"[a-z][a-z0-9_]*", name) and name.upper() not in RESERVED
    return name if is_plain else quoted(name)


class Cursor:
    def __init__(self, source: Source) -> None:
        self._tokens = tokenize(source)
        self._at = 0
        self._tried: defaultdict[int, list[str]] = defaultdict(list)  # what the grammar would have taken at each token
        self.depth = 0
        self.warnings: list[str] = odd_spaces(self._tokens)
        self.aliases: list[Span] = []

    def peek(self, ahead: int = 0) -> Token:
        try:
            return self._tokens[self._at + ahead]
        except IndexError:
            return self._tokens[-1]

    def advance(self) -> Token:
        token = self.peek()
        self._at += token.kind != Kind.END
        return token

    def since(self, first: Token) -> Span:
        return first.span.through(self._tokens[self._at - 1].span)

    def sees(self, phrase: str, ahead: int = 0) -> bool:
        """Whether these keywords and symbols come next."""
        for offset, word in enumerate(phrase.split(), ahead):
            token = self.peek(offset)
            if token.value != word or token.kind not in (Kind.WORD, Kind.SYMBOL):
                self._tried[self._at + offset].append(word)
                return False
        return True

    def could_also_be(self, *keywords: str) -> None:
        """Note keywords of which the next word may be a misspelling."""
        self._tried[self._at] += keywords

    def take(self, *phrases: str) -> str | None:
        """Move past the first of the phrases that comes next."""
        for phrase in phrases:
            if self.sees(phrase):
                self._at += len(phrase.split())
                return phrase
        return None

    def expect(self, *phrases: str) -> str:
        if taken := self.take(*phrases):
            return taken
        raise self.error(" or ".join(phrases))

    def refuse(self, *phrases: str) -> None:
        """Stop at HiveQL that we cannot run."""
        self.refuse_after("", *phrases)

    def refuse_after(self, context: str, *phrases: str) -> None:
        first = self.peek()
        if phrase := self.take(*phrases):
            raise unsupported(f"{context} {phrase}".lstrip(), self.since(first))

    def is_from(self, release: str, feature: str) -> None:
        """Note syntax that Hive 2.3 does not have."""
        self.warnings.append(later_than_2_3(feature, release))

    def sees_name(self, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        return token.kind == Kind.QUOTED_NAME or (token.kind == Kind.WORD and token.value not in RESERVED)

    def name(self, what: str = "a name") -> str:
        """An identifier, in lower case."""
        if not self.sees_name():
            raise self.error(what, wanted_name=True)
        return self.advance().value.lower()

    def string(self, what: str = "a quoted string") -> str:
        if self.peek().kind != Kind.STRING:
            raise self.error(what)
        return self.advance().value

    def integer(self, what: str = "a whole number") -> int:
        token = self.peek()
        if token.kind != Kind.NUMBER or not token.value.isdigit() or len(token.value) > 18:
            raise self.error(what)
        return int(self.advance().value)

    def separated(self, item: Callable[[], T]) -> tuple[T, ...]:
        items = [item()]
        while self.take(","):
            items.append(item())
        return tuple(items)

    def parenthesized(self, item: Callable[[], T]) -> tuple[T, ...]:
        self.expect("(")
        items = self.separated(item)
        self.expect(")")
        return items

    def expect_end(self) -> None:
        if self.peek().kind != Kind.END:
            raise self.error("the end of the statement")

    def error(self, expected: str, *, wanted_name: bool = False) -> HiveError:
        # A misspelt keyword shows further on in a phrase, or one token back where it was taken for an alias.
        furthest = min(max([self._at, *self._tried]), len(self._tokens) - 1)
        for at in (*range(furthest, self._at - 1, -1), self._at - 1):
            token, keywords = self._tokens[at], [word for word in self._tried.get(at, ()) if word.isalpha()]
            is_suspect = token.kind == Kind.WORD and token.value not in RESERVED and token.value not in keywords
            if is_suspect and (suggestion := did_you_mean(token.value, keywords, cutoff=0.75)):
                return parse_error(f"Cannot recognize '{token.span.text}'.{suggestion}", token.span)
        token = self.peek()
        if token.kind == Kind.HINT:
            return parse_error(
                "A query has one hint, straight after SELECT. For a comment, leave out the +.", token.span
            )
        found = "the statement ends" if token.kind == Kind.END else f"found {_quoted(token)}"
        message = f"Expected {expected}, but {found}."
        if advice := way_out(token.span):
            message += f" {advice}"
        elif token.kind == Kind.WORD and token.value in RESERVED and (wanted_name or self.peek(1).value == "FROM"):
            message += f" {token.value} is a reserved word: as a name, write it `{token.span.text}`."
        return parse_error(message, token.span)


def _quoted(token: Token) -> str:
    text = token.span.text[:40]
    return text if token.kind in (Kind.STRING, Kind.QUOTED_NAME) else f"'{text}'"
