"""Putting names and numbers into sentences."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

MOST_LENGTH = 200  # of a traced expression, which could otherwise double with each Select
_MOST_LISTED = 6


def listed(items: Iterable[str]) -> str:
    """Such as `a, b and c`."""
    shown = list(dict.fromkeys(items))
    if len(shown) > _MOST_LISTED:
        shown[_MOST_LISTED - 1 :] = [f"{len(shown) - _MOST_LISTED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def together(keys: Sequence[str]) -> str:
    """The parts of one key."""
    return keys[0] if len(keys) == 1 else f"({clipped(', '.join(keys))})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def clipped(text: str, most: int = MOST_LENGTH) -> str:
    """No longer than that, with its ellipsis."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def cut(text: str, longest: int) -> str:
    """That many of its characters, and then an ellipsis."""
    return f"{text[:longest]}…" if len(text) > longest else text


def bare(expression: str) -> str:
    """Without the brackets that Hive puts around the whole."""
    depth = 0
    for character in expression[:-1]:
        depth += (character == "(") - (character == ")")
        if depth == 0:
            return expression
    return expression[1:-1] if depth == 1 and expression.endswith(")") else expression


def either(columns: Iterable[str]) -> str:
    """A column of a union."""
    first, *others = distinct = dict.fromkeys(columns)
    return clipped(f"union({', '.join(distinct)})") if others else first
