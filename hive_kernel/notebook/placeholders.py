"""`{{name}}` in a statement. Outside quotes no HiveQL has a brace, so none changes its meaning."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hive_kernel.errors import HiveError, Source, Span, did_you_mean
from hive_kernel.notebook.literals import items_of, listed, literal, row
from hive_kernel.syntax.drafts import left_open, loose_tokens, word_of
from hive_kernel.syntax.script import takes_free_text
from hive_kernel.syntax.tokens import Kind, Token

_NAMED = re.compile(r"\{\{ *(\w+)(?:[.\[][^{}\n]*| *)\}\}")
_PATH_PARTS = (ast.Name, ast.Attribute, ast.Subscript, ast.Constant, ast.UnaryOp, ast.USub, ast.Load)
_NESTING = {"(": 1, "[": 1, "CASE": 1, ")": -1, "]": -1, "END": -1}
_AS_TIGHT_AS_EQUALS = ("=", "==", "<=>", "<>", "!=", "FROM")  # of IS DISTINCT FROM
_TIGHTER = ("IS", "<", "<=", ">", ">=", "IN", "NOT", "!", "BETWEEN", "LIKE", "RLIKE", "REGEXP")
_LOOSER = (
    *(",", "AND", "&&", "OR", "NOT", "!", "WHEN", "THEN", "ELSE"),
    *("SELECT", "DISTINCT", "ALL", "ON", "WHERE", "BY", "HAVING", "QUALIFY"),
)


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class Placeholders:
    def __init__(self, variables: Mapping[str, object]) -> None:
        self._variables = variables
        self.warnings: list[str] = []

    def fill_in(self, statement: Source) -> Source:
        """No literal holds a line break, so each line keeps its number."""
        text = statement.text
        if "{{" not in text:
            return statement
        if takes_free_text(statement):
            self._warn_if_meant(text, f"in {text.split()[0].upper()}")
            return statement
        pieces, done = [], 0
        for start, end, new in sorted(self._edits(statement)):
            # 5-{{n}} must not become the comment 5--3, nor t{{n}} the name t3.
            left, right = bool(text[start - 1 : start].strip("( \n")), bool(text[end : end + 1].strip("), \n"))
            pieces += [text[done:start], " " * left, new, " " * right]
            done = end
        return Source("".join(pieces) + text[done:], statement.first_line)

    def _edits(self, statement: Source) -> Iterator[_Edit]:
        tokens = loose_tokens(statement.text[: left_open(statement.text)])
        words, depth, in_values = [*map(word_of, tokens), ""], 0, False
        for at, token in enumerate(tokens):
            depth, in_values = depth + _NESTING.get(words[at], 0), in_values or words[at] == "VALUES"
            if token.kind in (Kind.STRING, Kind.QUOTED_NAME):
                self._warn_if_meant(token.span.text, "inside quotes")
            elif token.span.text.startswith("{{"):
                path, span = token.span.text[2:-2].strip(), Span(statement, token.span.start, token.span.end)
                value = self._value_of(path, span)
                try:
                    if in_values:
                        yield _Edit(span.start, span.end, _in_values(value, depth, _is_enclosed(words, at)))
                    else:
                        yield from _in_expression(value, tokens, words, at)
                except HiveError as error:
                    raise HiveError(f"{path} {error.message}", span) from None
                except RecursionError:
                    raise HiveError(f"{path} holds itself.", span) from None

    def _value_of(self, path: str, span: Span) -> object:
        """It calls nothing, so that a script from a file cannot run Python."""
        try:
            parts = list(ast.walk(ast.parse(path, mode="eval").body))
        except (SyntaxError, ValueError):
            parts = []
        names = [part.id for part in parts if isinstance(part, ast.Name)]
        if not names or not all(isinstance(part, _PATH_PARTS) for part in parts):
            raise HiveError("{{…}} takes a variable, as in {{day}}, {{args.day}} or {{frame['id']}}.", span)
        for name in names:
            if name not in self._variables:
                raise HiveError(f"There is no Python variable {name}.{did_you_mean(name, self._variables)}", span)
        try:
            return eval(path, {}, self._variables)
        except Exception as error:
            raise HiveError(f"{path} has no value: {type(error).__name__}: {error}".partition("\n")[0], span) from None

    def _warn_if_meant(self, text: str, place: str) -> None:
        """Other SQL magics put text in there, and the habit would silently match no row."""
        for found in _NAMED.finditer(text):
            warning = f"{found[0]} stays as it is {place}. The Python value enters only a bare {found[0]} in a query."
            if found[1] in self._variables and warning not in self.warnings:
                self.warnings.append(warning)


def _is_enclosed(words: Sequence[str], at: int) -> bool:
    return (words[at - 1], words[at + 1]) == ("(", ")")


def _in_values(value: object, depth: int, is_enclosed: bool) -> str:
    if (items := items_of(value)) is None:
        return literal(value, in_values=True)
    if depth > is_enclosed:
        raise HiveError("is a collection, which VALUES takes only as a whole row. For an array, use INSERT … SELECT.")
    if not items:
        raise HiveError("is empty, and VALUES needs a row.")
    if items_of(items[0]) is not None:
        return listed(value, in_values=True)
    return row(value, in_values=True)[1:-1] if is_enclosed else row(value, in_values=True)


def _in_expression(value: object, tokens: Sequence[Token], words: Sequence[str], at: int) -> Iterator[_Edit]:
    span, is_opened = tokens[at].span, words[at - 1] == "("
    keyword = at - 1 - is_opened
    if keyword < 1 or words[keyword] != "IN" or (items := items_of(value)) is None:
        yield _Edit(span.start, span.end, literal(value))
    elif is_opened and not _is_enclosed(words, at):
        raise HiveError("is a collection, so it must be the whole list after IN.")
    else:
        text = listed(value) if items else "NULL"
        yield _Edit(span.start, span.end, text if is_opened else f"({text})")
        if not items:
            yield from _without_items(tokens, words, keyword, last=at + is_opened)


def _without_items(tokens: Sequence[Token], words: Sequence[str], keyword: int, last: int) -> Iterator[_Edit]:
    """IN () is no HiveQL, and IN (NULL) is NULL. With <=> it is false, or true in place of NOT IN."""
    is_negated, end = words[keyword - 1] in ("NOT", "!"), tokens[last].span.end
    if is_negated:
        yield _Edit(tokens[keyword - 1].span.start, tokens[keyword - 1].span.end, "")
    before, depth = keyword - 1 - is_negated, 0
    while before and (depth := depth - _NESTING.get(words[before], 0)) >= 0:
        if not depth and words[before] in (*_LOOSER, *_AS_TIGHT_AS_EQUALS) and words[before - 1] != "IS":
            break
        before -= 1
    needs_parentheses = words[before] in _AS_TIGHT_AS_EQUALS or words[last + 1] in _TIGHTER
    if needs_parentheses:
        yield _Edit(tokens[before + 1].span.start, tokens[before + 1].span.start, "(")
    yield _Edit(end, end, f"<=> {'NULL' if is_negated else 'TRUE'}{')' * needs_parentheses}")
