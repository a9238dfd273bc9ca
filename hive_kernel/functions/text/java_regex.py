"""Java's regular expressions, run by Polars' engine where it agrees with Java's, and else by the `regex` package."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate

import polars as pl
import regex

from hive_kernel.errors import unsupported
from hive_kernel.functions.text.regex_translation import (
    LINE_BREAK,
    Translation,
)
from hive_kernel.immutable import immutable
from hive_kernel.types.utf16 import halves

_ZERO_WIDTH = ("^", "$", r"\A", r"\z", r"\b", r"\B")
_REPEAT = re.compile("[*+?{]")


@immutable
class JavaRegex:
    native: str | None  # for Polars
    python: regex.Pattern[str]
    groups: int
    ends_before_newline: bool  # it has a $, which Polars matches only at the very end
    can_match_nothing: bool  # Polars skips an empty match that follows another match
    is_anchored: bool  # it can match only at the start
    in_context: str | None  # for Polars, if lookaround stands only at its ends; group 1 is the first match

    def search(self, text: str, start: int = 0) -> regex.Match[str] | None:
        return _interruptibly(self.python.search, text, start)

    def fullmatch(self, text: str) -> regex.Match[str] | None:
        return _interruptibly(self.python.fullmatch, text, 0)

    def matches(self, text: str) -> Iterator[regex.Match[str]]:
        """After an empty match Java moves on by 16 bits, where Python would look for a longer one.

        That can cut an emoji in two, so a match's positions are those in its own `string`.
        """
        start = 0
        while start <= len(text) and (match := self.search(text, start)):
            yield match
            start = match.end() + (not match[0])
            if not match[0] and (skipped := text[start - 1 : start]) > "\uffff":
                text = text[: start - 1] + halves(skipped) + text[start:]

    def cuts(self, text: str) -> Iterator[regex.Match[str]]:
        """The matches at which Java splits a text. An empty one at its start cuts nothing."""
        return (match for match in self.matches(text) if match.end())


def _interruptibly(find: Callable[..., regex.Match[str] | None], text: str, start: int) -> regex.Match[str] | None:
    """Only a timeout brings a backtracking search back to Python, where an interrupt can end it."""
    seconds = 1.0
    while True:
        try:
            return find(text, start, timeout=seconds)
        except TimeoutError:
            seconds *= 2


@lru_cache(maxsize=1024)
def translate(pattern: str, *, only_tests: bool = False) -> JavaRegex:
    """With `only_tests`, the caller asks whether there is a match, and not for its text or its groups."""
    translation = Translation(pattern)
    natives, pythons = [piece[0] for piece in translation.pieces], [piece[1] for piece in translation.pieces]
    try:
        python = regex.compile("".join(pythons), regex.V1)
    except (regex.error, OverflowError) as error:
        if "property" in str(error):
            raise unsupported(f"The regular expression {pattern}") from None
        raise translation.invalid(getattr(error, "msg", str(error))) from None
    agrees = only_tests or not any(_matches_nothing(natives[group]) for group in _repeated_groups(pythons))
    can_match_nothing = _matches_nothing(natives) if agrees else None
    native = None if can_match_nothing is None else "".join(filter(None, natives))
    return JavaRegex(
        native,
        python,
        translation.groups,
        translation.ends_before_newline,
        can_match_nothing is not False,
        is_anchored=natives[:1] == ["^"] and "|" not in natives and not _REPEAT.match(pattern, 1),
        in_context=_in_context(translation.pieces) if agrees and not native else None,
    )


def _matches_nothing(natives: list[str | None]) -> bool | None:
    """Whether it can, somewhere. None if Polars cannot run it."""
    if None in natives:
        return None
    unanchored = "".join("(?:)" if part in _ZERO_WIDTH else part for part in filter(None, natives))
    try:
        return bool(pl.Series([""]).str.contains(unanchored).item())
    except pl.exceptions.PolarsError:
        return None


def _repeated_groups(pieces: list[str]) -> Iterator[slice]:
    """If the last turn of one matches nothing, Java keeps that turn, and Polars the one before."""
    starts = []
    for at, piece in enumerate(pieces[:-1]):
        if piece.startswith("(") and not piece.endswith(")"):
            starts.append(at)
        elif piece == ")":
            start = starts.pop()
            if pieces[at + 1].startswith(("*", "+", "{")):
                yield slice(start, at + 1)


def _in_context(pieces: list[tuple[str | None, str]]) -> str | None:
    """The first match of (?<=a)b(?=c) is the b in that of abc, if a has one length."""
    outline = "".join(_outline(*piece) for piece in pieces)
    if not (found := re.fullmatch(r"(?:<(\.*)\))?([.+|()]*?)(?:>([.+|]*)\))?", outline)):
        return None
    depths = list(accumulate((mark == "(") - (mark == ")") for mark in found[2]))
    if found[2].startswith("+") or any(mark == "|" and not depth for mark, depth in zip(found[2], depths, strict=True)):
        return None
    behind, middle, ahead = ("".join(n or "" for n, _ in pieces[slice(*found.span(at))]) for at in (1, 2, 3))
    native = f"{behind}({middle})(?:{ahead})"
    try:
        pl.Series([""]).str.contains(native)
    except pl.exceptions.PolarsError:
        return None
    return native


def _outline(native: str | None, python: str) -> str:
    """A piece as one character. A dot matches one character or none, always the same number."""
    if native is None:
        return {"(?<=": "<", "(?=": ">"}.get(python, "!")
    if native == LINE_BREAK or _REPEAT.match(native):
        return "+"
    return native if native in "|)" else "(" if re.fullmatch(r"\((\?:|\?P<\w+>)?", native) else "."
