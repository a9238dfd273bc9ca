"""Finding a value in JSON text with regular expressions, which is several times quicker than building the document.

They take only standard JSON that nests a few levels, and in which each key of the path stands once in its object.
"""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from hive_kernel.types.batches import kept_where

Step = str | int  # a key that JSON writes without escapes, or a position

_GAP = r"[ \t\r\n]*"
_COMMA, _COLON = f",{_GAP}", f"{_GAP}:{_GAP}"
_PLAIN = r'[^"\\\x00-\x1f]'
_STRING = rf'"(?:{_PLAIN}|\\["\\/bfnrt]|\\u[0-9a-fA-F]{{4}})*"'
_SCALAR = rf"{_STRING}|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?|true|false|null"
# What Polars prints as Java does: no control character or surrogate by number, and no number that Java gives an E.
_TAME_STRING = rf'"(?:{_PLAIN}|\\["\\/bfnrt]|\\u(?:00[2-9a-fA-F]|0[1-9a-fA-F].|[1-9a-cefA-CEF]..).)*"'
_INTEGER = "0|-?[1-9][0-9]{0,17}"
_WHOLE_PART = r"-?[1-9][0-9]{0,6}\."
_TAME_NUMBER = rf"{_INTEGER}|{_WHOLE_PART}[0-9]{{1,8}}|-?0\.0{{0,2}}[1-9][0-9]{{0,12}}|0\.0+"
_TAME = rf"^[\[{{ \t\r\n]*(?:(?:{_TAME_STRING}|{_TAME_NUMBER}|true|false|null)(?:[\[\]{{}},: \t\r\n]+|$))*$"
_AS_PRINTED = rf'"{_PLAIN}*"|(?:{_INTEGER}|{_WHOLE_PART}(?:0|[0-9]{{0,7}}[1-9])|true|false)(?-u:\b)'
_ANY_STRING = r'"(?:[^"\\]|\\(?s:.))*"'
_DEEPEST_CHECKED, _DEEPEST_SKIPPED = 3, 8
_SAMPLE, _MOST_KEYS, _LONGEST_KEY = 100, 30, 40
_FEWEST_BYTES = 1 << 18  # that repay the start of such long regexes


def are_worthwhile(documents: pl.Series, path: Sequence[Step]) -> bool:
    """Whether there is enough text, and the regexes stay within the size and the nesting that Polars allows."""
    sizes = [step if isinstance(step, int) else len(step) / 10 for step in path]
    is_short = 0 < len(path) <= 6 and sum(sizes) < 6 and all(len(str(step)) <= _LONGEST_KEY for step in path)
    return is_short and documents.str.len_bytes().sum() >= _FEWEST_BYTES


def found(documents: pl.Series, path: Sequence[Step]) -> pl.Series:
    """The value as Hive prints it. NULL where that is not certain."""
    before, after, depth = "", "", _usual_depth(documents)
    for level, step in enumerate(path):
        value = _value(max(depth - level, 1)) + _GAP
        if isinstance(step, int):
            before += rf"\[{_GAP}(?:{value}{_COMMA}){{{step}}}"
            after = rf"{_GAP}(?:{_COMMA}{value})*\]{after}"
        else:
            other = f"{_other_key(step)}{_COLON}{value}"
            before += rf'\{{{_GAP}(?:{other}{_COMMA})*"{pl.escape_regex(step)}"{_COLON}'
            after = rf"{_GAP}(?:{_COMMA}{other})*\}}{after}"
    rest = documents.str.strip_prefix(documents.str.extract(f"^{_GAP}{before}", 0))
    wanted = _value(max(depth - len(path) + 1, 1))
    values = kept_where(rest.str.extract(f"^{wanted}", 0), rest.str.contains(f"^{wanted}{after}"))
    is_printed = values.str.contains(_printed_as_written(values))
    printed = values.str.strip_chars('"')
    if is_printed.all():
        return printed
    others = kept_where(values, ~is_printed)
    return printed.zip_with(is_printed, kept_where(others, others.str.contains(_TAME)).str.json_path_match("$"))


def is_absent(documents: pl.Series, path: Sequence[Step]) -> pl.Series:
    """Whether the path surely leads to nothing or to null. Faults do not matter, as they give NULL too."""
    scalar = rf'{_ANY_STRING}|[^"\[\]{{}}, \t\r\n]+'
    skipped, absent = f"(?:{scalar}|{_brackets(_DEEPEST_SKIPPED)}){_GAP}", "null"
    for step in reversed(path):
        if isinstance(step, int):
            first = f"(?:{skipped}{_COMMA}){{{step}}}"
            too_few = f"(?:{skipped}(?:{_COMMA}{skipped}){{0,{step - 1}}})?" if step else ""
            inside = f"{too_few}|{first}(?:{absent}){_GAP}(?:{_COMMA}{skipped})*"
            absent = rf"{scalar}|\[{_GAP}(?:{inside})\]"
        else:
            member = f'{_other_key(step)}{_COLON}{skipped}|"{pl.escape_regex(step)}"{_COLON}(?:{absent}){_GAP}'
            absent = rf"{scalar}|\{{{_GAP}(?:(?:{member})(?:{_COMMA})?)*\}}"
    return documents.str.contains(f"^{_GAP}(?:{absent})")


def _printed_as_written(values: pl.Series) -> str:
    """A regex for valid JSON. An object that has some of the first values' keys, in their order, repeats none."""
    keys = values.drop_nulls().head(_SAMPLE).str.extract_all(r'"[A-Za-z0-9_]+":').explode().drop_nulls()
    item = f"(?:{_AS_PRINTED}|null)"
    members = "".join(f"(?:{key}{item},?)?" for key in keys.unique(maintain_order=True).head(_MOST_KEYS))
    flat = rf"\{{{members}\}}"
    return rf"^(?:{_AS_PRINTED}|{flat}|\[(?:(?:{item}|{flat}),?)*\])$"


def _usual_depth(documents: pl.Series) -> int:
    """Of the root's members. Each level makes the regex four times as slow to compile, which few rows cannot repay."""
    sample, size = documents.drop_nulls().head(_SAMPLE), documents.str.len_bytes().sum()

    def fitting(depth: int) -> int:
        return int(sample.str.contains(rf"^[^\[{{]*{_brackets(depth + 1)}").sum())

    most = fitting(_DEEPEST_CHECKED)  # the others are faulty, or too deep in any case
    for depth in range(1, _DEEPEST_CHECKED):
        if size < _FEWEST_BYTES * 2**depth or most - fitting(depth) < 3:
            return depth
    return _DEEPEST_CHECKED


def _brackets(depth: int) -> str:
    """An object or an array, with no check of what is inside."""
    inner = f"|{_brackets(depth - 1)}" if depth > 1 else ""
    return rf'[\[{{](?:[^"\[\]{{}}]|{_ANY_STRING}{inner})*[\]}}]'


def _value(depth: int) -> str:
    if not depth:
        return f"(?:{_SCALAR})"
    item = _value(depth - 1) + _GAP
    member = f"{_STRING}{_COLON}{item}"
    return rf"(?:{_SCALAR}|\{{{_GAP}(?:{member}(?:{_COMMA}{member})*)?\}}|\[{_GAP}(?:{item}(?:{_COMMA}{item})*)?\])"


def _other_key(key: str) -> str:
    """Polars' engine has no lookahead."""
    other = f"{_PLAIN}+"
    for character in map(pl.escape_regex, reversed(key)):
        other = f"(?:[{_PLAIN}--{character}]{_PLAIN}*|{character}{other})?"
    return f'"{other}"'
