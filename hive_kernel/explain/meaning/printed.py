"""Expressions as Hive prints them, which is all that a pasted plan has."""

from __future__ import annotations

import re

from hive_kernel.explain.meaning.insight import Names
from hive_kernel.explain.structure import cut_at_commas

INTERNAL = re.compile(r"_col\d+|\$f\d+|(?:KEY|VALUE)\..*|.*_window_\d+")
_TYPE = re.compile(r" \(type: (?:[^()]|\([^()]*\))*\)(?:, |$)")
_STRING = r"'[^']*'"
_WORD = re.compile(rf"{_STRING}|(?<![\w.$])((?:KEY|VALUE)\.\w+(?::\d+\.\w+)?|[\w$]+)(?![\w(])")


def split(text: str) -> list[str]:
    """A list of expressions, without their types."""
    return [each for each in (_TYPE.split(text) if _TYPE.search(text) else cut_at_commas(text)) if each]


def names_in(text: str) -> list[str]:
    """Every word that could be a column."""
    return [name for each in split(text) for name in _WORD.findall(each) if name]


def renamed(expression: str, names: Names, prefix: str = "") -> str:
    return _WORD.sub(lambda found: names.get(prefix + found[1], found[0]) if found[1] else found[0], expression)
