"""A statement that is still being typed: its tokens, its brackets and its clauses. Nothing here refuses anything."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from hive_kernel.errors import Source, Span
from hive_kernel.syntax.cursor import RESERVED
from hive_kernel.syntax.expressions import MAX_NESTING
from hive_kernel.syntax.tokens import Kind, Token

SET_OPERATORS = ("UNION", "INTERSECT", "EXCEPT", "MINUS")
SORTINGS = ("ORDER BY", "CLUSTER BY", "DISTRIBUTE BY", "SORT BY")
AFTER_FROM = ("WHERE", "GROUP BY", "HAVING", "WINDOW", "QUALIFY", *SORTINGS, "LIMIT")
OF_FROM = ("FROM", "JOIN", "ON", "USING", "LATERAL VIEW")
_CLAUSES = {
    phrase.split()[0]: phrase for phrase in ("SELECT", "INSERT", "VALUES", *OF_FROM, *AFTER_FROM, *SET_OPERATORS)
}
_QUERY_STARTS = ("SELECT", "WITH", "FROM", "INSERT")
_NEVER_IN_AN_EXPRESSION = ("SELECT", "FROM", "WHERE", "GROUP", "HAVING", *SET_OPERATORS)
_CLOSERS = {"(": ")", "[": "]", "<": ">"}

# sqlglot's tokenizer gives up at an open quote. A Python value in braces is read as a constant.
_PIECE = re.compile(
    r"""(?P<comment>--[^\n]*|/\*.*?\*/)
    |(?P<STRING>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")|(?P<QUOTED_NAME>`(?:[^`]|``)*+`)|(?P<open>['"`]|/\*)
    |(?P<NUMBER>\{\{[^{}\n]*\}\}|\d+(?:\.\d*)?(?:E[+-]?\d+)?(?:BD|[LSYD])?(?!\w))
    |(?P<WORD>(?:\w|\$\{[^}$\s]+\})+)|(?P<SYMBOL><=>|<>|[<>!=]=|\|\||&&|\S)""",
    re.I | re.S | re.X,
)
CARET = Token(Kind.END, "", Span(Source(""), 0, 0))  # where the user is typing


@dataclass(eq=False)
class Group:
    opener: str
    items: list[Item] = field(default_factory=list)
    has_caret: bool = False

    @property
    def is_query(self) -> bool:
        first = self.items[0] if self.items else CARET
        if isinstance(first, Group):
            return first.is_query and (len(self.items) == 1 or word_of(self.items[1]) in SET_OPERATORS)
        return word_of(first) in _QUERY_STARTS

    @property
    def closer(self) -> str:
        return _CLOSERS[self.opener]


Item = Token | Group


class Clause(NamedTuple):
    keyword: str  # empty for what precedes a query, such as EXPLAIN, and for a statement without one
    items: list[Item]

    @property
    def has_caret(self) -> bool:
        return any(map(holds_caret, self.items))


def loose_tokens(text: str) -> list[Token]:
    source, tokens = Source(text), []
    for piece in _PIECE.finditer(text):
        if kind := Kind.__members__.get(piece.lastgroup or ""):
            value = piece[0]
            if kind in (Kind.STRING, Kind.QUOTED_NAME):
                value = value[1:-1].replace("``", "`")
            elif kind == Kind.NUMBER:
                value = "1" if value[0] == "{" else value.upper()
            elif kind == Kind.WORD:
                value = value.upper()
            tokens.append(Token(kind, value, Span(source, *piece.span())))
    return tokens


def left_open(text: str) -> int | None:
    """Where the string, quoted name or block comment begins in which the text ends."""
    return next((piece.start() for piece in _PIECE.finditer(text) if piece["open"]), None)


def word_of(item: Item) -> str:
    """A keyword or a symbol; empty for anything else."""
    return item.value if isinstance(item, Token) and item.kind in (Kind.WORD, Kind.SYMBOL) else ""


def name_of(item: Item) -> str:
    """In lower case; empty for what is no name."""
    if isinstance(item, Group):
        return ""
    is_name = item.kind == Kind.QUOTED_NAME or (item.kind == Kind.WORD and item.value not in RESERVED)
    return item.value.lower() if is_name else ""


def holds_caret(item: Item) -> bool:
    return item is CARET or (isinstance(item, Group) and item.has_caret)


def grouped(tokens: Sequence[Token]) -> Group:
    """A call that was left open ends where the next clause begins, as in `SELECT max(a FROM t`."""
    stack = [Group("(")]
    for token in tokens:
        word, previous = word_of(token), word_of(stack[-1].items[-1]) if stack[-1].items else ""
        if word in _NEVER_IN_AN_EXPRESSION and previous not in (".", "DISTINCT"):
            while len(stack) > 1 and _is_left_open(stack[-2], stack[-1], word):
                stack.pop()
        opens = word in ("(", "[") or (word == "<" and previous in ("ARRAY", "MAP", "STRUCT", "UNIONTYPE"))
        if opens and len(stack) <= MAX_NESTING:
            stack[-1].items.append(group := Group(word))
            stack.append(group)
        elif word in (")", "]") or word == stack[-1].closer:
            closed = [depth for depth in range(1, len(stack)) if stack[depth].closer == word]
            del stack[closed[-1] if closed else len(stack) :]
        else:
            stack[-1].items.append(token)
            for group in stack if token is CARET else ():
                group.has_caret = True
    return stack[0]


def _is_left_open(parent: Group, group: Group, word: str) -> bool:
    if not group.items or group.is_query or (word in SET_OPERATORS and isinstance(group.items[0], Group)):
        return False
    return not (word == "FROM" and [*map(word_of, parent.items[-2:-1])] == ["EXTRACT"])


def tokens_of(items: Sequence[Item]) -> Iterator[Token]:
    for item in items:
        if isinstance(item, Group):
            yield from (symbol(item.opener), *tokens_of(item.items), symbol(item.closer))
        else:
            yield item


def symbol(text: str) -> Token:
    return Token(Kind.SYMBOL, text, Span(Source(text), 0, len(text)))


def between_commas(items: Sequence[Item]) -> list[list[Item]]:
    ends = [-1, *(at for at, item in enumerate(items) if word_of(item) == ","), len(items)]
    return [list(items[start + 1 : end]) for start, end in pairwise(ends)]


def clauses_of(items: Sequence[Item]) -> list[Clause]:
    words, clauses, at = ["", *map(word_of, items), ""], [Clause("", [])], 0
    while at < len(items):
        previous, word, following = words[at : at + 3]
        keyword = _CLAUSES.get(word, "") if previous != "." else ""
        if _begins_script(words, at + 1, items[at + 1 : at + 2]):
            keyword = word = "SELECT"
        elif word == "USING" and clauses[-1].keyword == "SELECT":  # a script's
            keyword = ""
        if len(clauses) == 1 and word != "SELECT" and word not in SET_OPERATORS:
            may_start = not at or previous == "AS" or words[1] == "EXPLAIN"
            may_start &= word != "WITH" or not any(isinstance(item, Group) for item in items[at + 1 : at + 2])
            keyword = word if may_start and word in _QUERY_STARTS else ""
        is_name = word not in RESERVED and (previous in (",", "AS", "SELECT", "BY") or following in (",", "="))
        if is_name or keyword.split()[1:] not in ([], [following]) or (word == "FROM" and _is_test(words, at)):
            keyword = ""
        if keyword:
            clauses.append(Clause(keyword, []))
        else:
            clauses[-1].items.append(items[at])
        at += len(keyword.split()) or 1
    return clauses


def _begins_script(words: Sequence[str], at: int, following: Sequence[Item]) -> bool:
    """MAP or REDUCE, in place of SELECT. MAP is also a function and a type, and begins MAP KEYS."""
    is_map = words[at] == "MAP" and words[at + 1] != "KEYS" and not any(isinstance(item, Group) for item in following)
    return (is_map and "USING" in words[at:]) or words[at] == "REDUCE"


def _is_test(words: Sequence[str], at: int) -> bool:
    """IS [NOT] DISTINCT FROM."""
    return words[at] == "DISTINCT" and words[at - 1] in ("IS", "NOT")


def selects_of(clauses: Sequence[Clause]) -> list[list[Clause]]:
    """The clauses of each SELECT. The targets of an INSERT share the FROM that came before them."""
    selects: list[list[Clause]] = [[]]
    for clause in clauses:
        keywords = [each.keyword for each in selects[-1]]
        if clause.keyword in SET_OPERATORS or (clause.keyword == "SELECT" and "SELECT" in keywords):
            selects.append([])
        elif clause.keyword == "INSERT" and "INSERT" in keywords:
            selects.append(selects[-1][: keywords.index("INSERT")])
        selects[-1].append(clause)
    return selects


def trail_of(root: Group) -> list[Group]:
    """The groups around the caret, from the outside in."""
    trail = [root]
    while inner := next((item for item in trail[-1].items if isinstance(item, Group) and item.has_caret), None):
        trail.append(inner)
    return trail


def before_caret(items: Sequence[Item]) -> list[Item]:
    """Without the group that holds it."""
    return list(items[: next((at for at, item in enumerate(items) if holds_caret(item)), len(items))])
