"""What a user types under a column's name, such as `> 5`, `1..10`, `null` or a word."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from hive_kernel.display.grid.columns import Column, text_batches
from hive_kernel.display.grid.operands import comparable, in_ascii, span_of
from hive_kernel.errors import HiveError
from hive_kernel.explain.meaning.wording import cut

_NULL_TEST = re.compile(r"(?:is\s+)?(not\s+|[!！]=?\s*)?null", re.I)
_COMPARISON = re.compile(r"(<>|[<>!=＜＞！＝][=＝]|[<>!=＜＞！＝≥≤≠])?\s*(.*)", re.S)
_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≥": ">=", "≤": "<="}
_QUOTED = re.compile(r"""'(.*)'|"(.*)"|“(.*)”|‘(.*)’""", re.S)
_IN_A_NUMBER_OR_TIME = re.compile(r"[-+\d.: eE]+|[-naifty]+", re.I)  # the letters of NaN and Infinity


class Condition(NamedTuple):
    """`meaning` says how the text was read. A row is kept where `passes` is true, and not where it is NULL."""

    meaning: str
    passes: pl.Series


def condition(column: Column, typed: str) -> Condition:
    is_searched = column.type.is_text or column.type.name == "binary" or not column.type.is_primitive
    typed = (typed if is_searched else in_ascii(typed)).strip()
    if found := _NULL_TEST.fullmatch(typed):
        is_null = column.values.is_null()
        return Condition("is not NULL", ~is_null) if found[1] else Condition("is NULL", is_null)
    [(sign, operand)] = _COMPARISON.findall(typed)[:1]
    sign = _SPELLINGS.get(sign, in_ascii(sign))
    if not operand:
        raise HiveError(f"A value must follow {sign}." + " The empty string is ''." * column.type.is_text)
    if operand.lower() == "null":
        raise HiveError(
            "Nothing compares with NULL. Type null or not null" + ", or 'NULL' for the text" * is_searched + "."
        )
    if sign in ("", "!") and (is_searched or _is_pattern(operand)):
        return _searching(column, operand, negated=bool(sign))
    if not is_searched and ".." in operand and sign in ("", "!"):
        return _between(column, operand, negated=bool(sign))
    return _comparing(column, {"": "=", "!": "!="}.get(sign, sign), _unquoted(operand))


def containing(columns: Sequence[Column], text: str) -> pl.Series:
    """Whether any printed value of each row has the text, whatever the case."""
    if not _IN_A_NUMBER_OR_TIME.fullmatch(text):
        worth_printing = [column for column in columns if not column.is_measurable]
        columns = worth_printing or columns[:1]
    found = pl.any_horizontal(pl.all().str.to_lowercase().str.contains(text.lower(), literal=True))
    return pl.concat([texts.select(found).to_series() for texts in text_batches(columns)])


def _is_pattern(operand: str) -> bool:
    return len(operand) > 2 and operand[0] == operand[-1] == "/"


def _searching(column: Column, operand: str, negated: bool) -> Condition:
    if _is_pattern(operand):
        try:
            found = column.texts().str.contains(operand[1:-1])
        except pl.exceptions.ComputeError as error:
            reason = re.findall(r"^error: (.*)", str(error), re.M) or ["it is too large"]
            raise HiveError(f"{cut(operand, 40)} is no regular expression: {reason[0]}.") from None
        meaning = f"{'does not match' if negated else 'matches'} {operand}"
    elif text := _unquoted(operand):
        found, meaning = containing([column], text), f"{'does not contain' if negated else 'contains'} '{text}'"
    else:
        return _comparing(column, "!=" if negated else "=", "")
    return Condition(meaning, ~found if negated else found)


def _between(column: Column, operand: str, negated: bool) -> Condition:
    first, _, last = (part.strip() for part in operand.partition(".."))
    if not (first and last) or last.startswith("."):
        raise HiveError("A range has a value at each end of two dots, as in 1..10.")
    start, end = span_of(column, _unquoted(first)), span_of(column, _unquoted(last))
    if start.least > end.most and end.least < start.least:
        raise HiveError(f"The range ends before it starts. Did you mean {last}..{first}?")
    values = comparable(column)
    inside = (values >= _like(values, start.least)) & (values <= _like(values, end.most))
    return Condition(f"{'not ' * negated}between {first} and {last}", ~inside if negated else inside)


def _comparing(column: Column, sign: str, operand: str) -> Condition:
    if not column.type.is_primitive and sign not in ("=", "!="):
        raise HiveError(f"A nested value cannot be compared with {sign}. Type text that it contains, or null.")
    span, values = span_of(column, operand), comparable(column)
    from_least, to_most = values >= _like(values, span.least), values <= _like(values, span.most)
    equal = from_least & to_most
    passes = {"=": equal, "!=": ~equal, ">=": from_least, "<=": to_most, ">": ~to_most, "<": ~from_least}[sign]
    return Condition(f"{sign} '{operand}'" if values.dtype == pl.String else f"{sign} {operand}", passes)


def _like(values: pl.Series, bound: object) -> pl.Series:
    """Of the column's own type, so that 0.1 finds the float that prints as 0.1."""
    return pl.Series([bound], dtype=values.dtype)


def _unquoted(operand: str) -> str:
    return operand[1:-1] if _QUOTED.fullmatch(operand) else operand
