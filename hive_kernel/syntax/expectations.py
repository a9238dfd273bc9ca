"""What may come next in a draft. The grammar itself is asked, so nothing is offered that it would refuse.

The statement as typed may be long, or broken far from the caret, so the grammar is given a short one that ends alike.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import field
from functools import cache
from itertools import takewhile

from hive_kernel.errors import HiveError, Source, Span
from hive_kernel.immutable import immutable
from hive_kernel.syntax import drafts
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.drafts import CARET, Clause, Group, Item, between_commas, symbol, word_of
from hive_kernel.syntax.expressions import parse_expression
from hive_kernel.syntax.nodes import Node
from hive_kernel.syntax.statements import read_statement
from hive_kernel.syntax.tokens import Kind, Token

_LONGEST = 60  # tokens of one list item that are read
# The grammar looks these up in tables, and so does not try them one by one.
_OPERANDS = ("CASE", "CAST", "NULL", "TRUE", "FALSE", "EXISTS", "INTERVAL", "EXTRACT", "DATE", "TIMESTAMP")
_OPERATORS = ("AND", "OR", "IN", "IS NULL", "IS NOT NULL", "LIKE", "BETWEEN", "NOT", "RLIKE", "REGEXP", "DIV")
_FIRST_ITEMS = {"WITH": "t AS (SELECT 1)", "WINDOW": "w AS ()", "VALUES": "(1)", "FROM": "t", "JOIN": "t"}


class _Stuck(HiveError):
    """The grammar needs something else here; any other HiveError refuses what it has read."""


class _Probe(Cursor):
    def __init__(self, tokens: Sequence[Token]) -> None:
        super().__init__(Source(""))
        source = Source(" ".join(token.span.text for token in tokens))
        self._tokens, start = [], 0
        for token in (*tokens, CARET):
            self._tokens.append(token._replace(span=Span(source, start, start + len(token.span.text))))
            start += len(token.span.text) + 1
        self.phrases: list[str] = []  # that were tried at the end
        self.wanted = ""

    @property
    def is_at_end(self) -> bool:
        return self.peek().kind == Kind.END

    def sees(self, phrase: str, ahead: int = 0) -> bool:
        words = phrase.split()
        for offset, word in enumerate(words):
            if word_of(self.peek(ahead + offset)) != word:
                if self._at + ahead + offset == len(self._tokens) - 1:
                    self.phrases.append(" ".join(words[offset:]))
                return False
        return True

    def error(self, expected: str, *, wanted_name: bool = False) -> HiveError:
        if self.is_at_end and expected.split()[0].isupper():
            self.phrases += [phrase for phrase in expected.split(" or ") if phrase.isupper()]
        elif self.is_at_end:
            self.wanted = expected
        return _Stuck(expected)

    def reads_all(self) -> bool:
        try:
            read_statement(self)
        except _Stuck:
            pass
        except HiveError:
            self.phrases.clear()
            return False
        return self.is_at_end


@immutable
class Expected:
    """`wanted` is in the words of the grammar's errors, such as "a table name"."""

    wanted: str = ""
    _phrases: Sequence[str] = ()
    _tokens: Sequence[Token] = field(default=(), repr=False)

    def keywords(self, prefix: str) -> list[str]:
        """The grammar also looks for what it refuses, so each phrase is tried out."""
        operators = _OPERATORS if self.wanted != "an expression" and self._takes("+") else ()
        operands = _OPERANDS if self.wanted == "an expression" else ()
        found: dict[str, None] = {}
        for phrase in (*operators, *self._phrases, *operands, "SELECT", "UNION ALL", *drafts.SET_OPERATORS):
            keyword = " ".join(takewhile(str.isalpha, phrase.split()))
            is_new = keyword and keyword.startswith(prefix.upper()) and keyword not in found
            if is_new and (phrase in (*operators, *operands) or self._takes(phrase)):
                found[keyword] = None
        return list(found)

    def after_a_name(self) -> str:
        """What would be wanted next."""
        return (_after([*self._tokens, *_read("x")]) or Expected()).wanted

    def _takes(self, text: str) -> bool:
        return bool(self._phrases or self.wanted) and _after([*self._tokens, *_read(text)]) is not None


def expected_at(root: Group, dropped: int = 0) -> Expected:
    """At the caret, or that many items before it."""
    return next(filter(None, map(_after, _stand_ins(drafts.trail_of(root), dropped))), Expected())


def _after(tokens: Sequence[Token]) -> Expected | None:
    """None if no statement begins so. The tokens may end in the middle of a phrase, such as LEFT OUTER JOIN."""
    probe = _Probe(tokens)
    has_read_all, expected = probe.reads_all(), Expected(probe.wanted, probe.phrases, tokens)
    completed = (_Probe([*tokens, *_read(phrase)]).reads_all() for phrase in probe.phrases)
    return expected if has_read_all or any(completed) else None


def expression_of(items: Sequence[Item]) -> Node | None:
    with suppress(HiveError):
        probe = _Probe(list(drafts.tokens_of(items)))
        node = parse_expression(probe)
        return node if probe.is_at_end else None
    return None


def _stand_ins(trail: Sequence[Group], dropped: int) -> Iterator[list[Token]]:
    """Each keeps less of what was typed than the one before."""
    start = max(depth for depth, group in enumerate(trail) if not depth or _is_begun_query(group))
    select = next(s for s in drafts.selects_of(drafts.clauses_of(trail[start].items)) if any(c.has_caret for c in s))
    clause = next(clause for clause in select if clause.has_caret)
    levels = [drafts.before_caret(items) for items in (clause.items, *(group.items for group in trail[start + 1 :]))]
    del levels[-1][len(levels[-1]) - dropped :]
    lead = _lead(select, clause)
    if clause.keyword and len(listed := between_commas(levels[0])) > 1 and clause.keyword != "LATERAL VIEW":
        lead, levels[0] = [*lead, *_read(f"{_FIRST_ITEMS.get(clause.keyword, '1')} ,")], listed[-1]
    tail: list[Token] = []
    for keeps_groups in (True, False):
        tail = _shortened(levels[0], keeps_groups)
        for group, items in zip(trail[start + 1 :], levels[1:], strict=True):
            tail += [symbol(group.opener), *_shortened(_ends(items, keeps_first=keeps_groups), keeps_groups)]
        if len(tail) <= _LONGEST or not clause.keyword:
            yield [*lead, *tail]
    for cut in range(max(1, len(tail) - _LONGEST // 3), len(tail) + 1) if clause.keyword else ():
        yield [*lead, *_read("CASE" if [*map(word_of, tail[cut : cut + 1])] == ["WHEN"] else ""), *tail[cut:]]


def _is_begun_query(group: Group) -> bool:
    return group.is_query and not (isinstance(first := group.items[0], Group) and first.has_caret)


def _lead(select: Sequence[Clause], clause: Clause) -> list[Token]:
    """The least that leads up to the clause, and its keyword."""
    order = [each.keyword for each in select if each.keyword in ("FROM", "SELECT", "INSERT")]
    is_from_first, keyword = order[:1] == ["FROM"], clause.keyword
    source = "FROM t" if is_from_first else "SELECT 1 FROM t"
    target = ("FROM t INSERT INTO t" if "INSERT" in order else "FROM t") if is_from_first else ""
    unfiltered = f"{target} SELECT 1" if is_from_first else source
    leads = {
        **dict.fromkeys(drafts.AFTER_FROM, f"{unfiltered} WHERE TRUE"),  # or LIMIT could be an alias
        "WHERE": unfiltered,
        **dict.fromkeys(drafts.SET_OPERATORS, "SELECT 1"),
        **dict.fromkeys(("JOIN", "LATERAL VIEW"), source),
        **dict.fromkeys(("ON", "USING"), f"{source} JOIN t"),
        "FROM": "" if is_from_first else "SELECT 1",
        "SELECT": target,
        "INSERT": "FROM t" if is_from_first else "",
        "VALUES": "INSERT INTO t",
    }
    return list(_read(f"{leads.get(keyword, '')} {keyword}"))


def _shortened(items: Sequence[Item], keeps_groups: bool) -> list[Token]:
    tokens = []
    for before, item in zip([CARET, *items], items, strict=False):
        if not isinstance(item, Group):
            tokens.append(item)
            continue
        if item.is_query:
            inside: Sequence[Token] = _read("SELECT 1")
        elif keeps_groups or word_of(before) in ("OVER", "TABLESAMPLE", "PARTITION", "CAST", "EXTRACT"):
            inside = _shortened(_ends(item.items, keeps_first=True), keeps_groups=True)
        else:
            inside = _read("INT" if item.opener == "<" else "1")
        tokens += [symbol(item.opener), *inside, symbol(item.closer)]
    return tokens


def _ends(items: Sequence[Item], *, keeps_first: bool) -> Sequence[Item]:
    """A list without its middle. A window's commas belong to several lists."""
    first, *others = between_commas(items)
    if not others or "BY" in map(word_of, items):
        return items
    return [*first, symbol(","), *others[-1]] if keeps_first else others[-1]


@cache
def _read(text: str) -> tuple[Token, ...]:
    return tuple(drafts.loose_tokens(text))
