"""The functions that take a regular expression."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import polars as pl

from hive_kernel.errors import HiveError
from hive_kernel.functions.nested.collections import without_repeated_keys
from hive_kernel.functions.parameters import ANY_AS_STRING, TEXT, fixed, not_void
from hive_kernel.functions.registry import BY_CAUSE, named, scalar, template
from hive_kernel.functions.text.java_regex import JavaRegex, translate
from hive_kernel.functions.text.regex_translation import LINE_ENDS
from hive_kernel.types.holding import make_entry
from hive_kernel.types.model import BOOLEAN, INT, STRING, ArrayType, MapType
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import each, shared
from hive_kernel.types.utf16 import BEYOND_16_BITS, rejoined

_PLAIN_CHARACTER = r"[^\\^$.|?*+()\[\]{}]"
_REPLACEMENT_PIECE = re.compile(r"\\(?P<escaped>.)|\$(?P<number>[0-9]+)|\$\{(?P<name>\w+)\}|(?P<plain>[^\\$]+)|.", re.S)


def _search(
    text: pl.Expr,
    regex: JavaRegex,
    dtype: pl.DataType,
    in_polars: Callable[[str], pl.Expr],
    in_python: Callable[[str], Any],
    *,
    finds_all: bool = False,
    shows_empty_matches: bool = True,
) -> pl.Expr:
    """Use Polars' engine for every row on which it agrees with Java's."""
    native = regex.native if finds_all else regex.native or regex.in_context
    finds_nothing_often = finds_all and regex.can_match_nothing
    if native is None or (finds_nothing_often and shows_empty_matches):
        return per_distinct(in_python, dtype, text)
    doubts = [f"[{LINE_ENDS}]$"] * regex.ends_before_newline + [BEYOND_16_BITS] * finds_nothing_often
    if not doubts:
        return in_polars(native)
    is_doubtful = shared(text.str.contains("|".join(doubts)))
    exact = per_distinct(in_python, dtype, pl.when(is_doubtful).then(text))
    return pl.when(is_doubtful).then(exact).otherwise(in_polars(native))


def _without_symbols(pattern: pl.Expr) -> pl.Expr:
    return shared(pl.when(pattern.str.contains(f"^{_PLAIN_CHARACTER}+$")).then(pattern))


def _has_plain_text(s: pl.Expr, pattern: pl.Expr) -> pl.Expr:
    return s.str.contains(_without_symbols(pattern), literal=True)


def _split_at_plain_text(s: pl.Expr, pattern: pl.Expr) -> pl.Expr:
    delimiter = _without_symbols(pattern)
    return pl.when(delimiter.is_not_null()).then(pl.when(delimiter.is_not_null()).then(s).str.split(delimiter))


def _plain_text_replaced(s: pl.Expr, pattern: pl.Expr, replacement: pl.Expr) -> pl.Expr:
    is_plain = shared(~replacement.str.contains(r"[\\$]"))
    return pl.when(is_plain).then(_split_at_plain_text(s, pattern)).list.join(replacement)


@scalar(
    "rlike",
    "regexp",
    takes=[not_void(TEXT), fixed(not_void(TEXT), _has_plain_text)],
    returns=BOOLEAN,
    usage="s RLIKE pattern",
    example=("'hive' rlike '^h.*e$'", "true"),
    spell=template("{} regexp {}"),
    errors=BY_CAUSE,
)
def rlike(s: pl.Expr, pattern: str) -> pl.Expr:
    """Whether any part of s matches the Java regular expression."""
    if not pattern:
        return pl.when(s.is_not_null()).then(False)
    regex = translate(pattern, only_tests=True)
    return _search(s, regex, pl.Boolean(), s.str.contains, lambda text: bool(regex.search(text)))


@scalar(
    "regexp_extract",
    takes=[STRING, fixed(STRING), fixed(INT)],
    returns=STRING,
    example=("regexp_extract('order-17', '([a-z]+)-([0-9]+)', 2)", "17"),
)
def regexp_extract(s: pl.Expr, pattern: str, group: int = 1) -> pl.Expr:
    """A group of the first match: by default group 1, and 0 for the whole match. Empty if nothing matches."""
    regex = translate(pattern)
    if not 0 <= group <= regex.groups:
        raise HiveError(f"The pattern {pattern} has no group {group}. Group 0 is the whole match.")

    def in_polars(native: str) -> pl.Expr:
        found = shared(s.str.extract(native, group + (regex.native is None)))
        is_unmatched = ~pl.when(found.is_null()).then(s).str.contains(native)  # or else the group took no part
        return pl.when(is_unmatched).then(pl.lit("")).otherwise(found)

    return _search(s, regex, pl.String(), in_polars, lambda text: match[group] if (match := regex.search(text)) else "")


@scalar(
    "regexp_replace",
    takes=[STRING, fixed(STRING, _plain_text_replaced), fixed(STRING)],
    returns=STRING,
    example=("regexp_replace('a1b22', '([0-9]+)', '<$1>')", "a<1>b<22>"),
)
def regexp_replace(s: pl.Expr, pattern: str, replacement: str) -> pl.Expr:
    """s with every match replaced. In the replacement, $1 stands for the first group."""
    if not replacement and re.fullmatch(r"(\\[sSdDwW]| )\*", pattern):  # an empty match at each character is slow
        pattern = pattern[:-1] + "+"
    regex = translate(pattern)
    pieces = _replacement_pieces(replacement, regex)
    for_polars = "".join(f"${{{group}}}" if group is not None else text.replace("$", "$$") for text, group in pieces)

    def in_python(text: str) -> str:
        parts, start = [], 0
        for match in regex.matches(text):
            text = match.string
            parts.append(text[start : match.start()])
            parts += (plain if group is None else match[group] or "" for plain, group in pieces)
            start = match.end()
        return rejoined("".join(parts) + text[start:])

    return _search(
        s,
        regex,
        pl.String(),
        lambda native: s.str.replace_all(f"(?:{native})", for_polars),  # the group keeps Polars from a literal search
        in_python,
        finds_all=True,
        shows_empty_matches=not regex.is_anchored and any(text for text, _ in pieces),
    )


def _replacement_pieces(replacement: str, regex: JavaRegex) -> list[tuple[str, int | None]]:
    """Pairs of plain text and no group, or no text and a group."""
    pieces: list[tuple[str, int | None]] = []
    for piece in _REPLACEMENT_PIECE.finditer(replacement):
        if digits := piece["number"]:
            # Java takes as many digits as still name a group.
            length = max((n for n in range(1, min(len(digits), 9) + 1) if int(digits[:n]) <= regex.groups), default=0)
            if not length:
                raise HiveError(f"The replacement {replacement} names a group that the pattern does not have.")
            pieces += [("", int(digits[:length])), (digits[length:], None)]
        elif piece["name"] in regex.python.groupindex:
            pieces.append(("", regex.python.groupindex[piece["name"]]))
        elif text := piece["escaped"] or piece["plain"]:
            pieces.append((text, None))
        else:
            raise HiveError(f"In the replacement {replacement}, put a backslash before {piece[0][0]}.")
    return pieces


@scalar(
    "split",
    takes=[ANY_AS_STRING, fixed(ANY_AS_STRING, _split_at_plain_text)],
    returns=ArrayType(STRING),
    example=("split('a1b22c', '[0-9]+')", '["a","b","c"]'),
    errors=BY_CAUSE,
)
def split(s: pl.Expr, pattern: str) -> pl.Expr:
    """The parts of s between the matches of a regular expression. Empty parts are kept."""
    if not pattern:
        return s.str.replace_all(BEYOND_16_BITS, "??").str.split("").list.concat(pl.lit(""))

    def in_python(text: str) -> list[str]:
        parts, start = [], 0
        for cut in regex.cuts(text):
            text = cut.string
            parts.append(text[start : cut.start()])
            start = cut.end()
        return [rejoined(part) for part in (*parts, text[start:])]

    regex, dtype = translate(pattern), pl.List(pl.String)
    if (delimiter := _plain_text(pattern)) is not None:
        return s.str.split(delimiter)
    return _search(s, regex, dtype, lambda native: s.str.split(native, literal=False), in_python, finds_all=True)


def _plain_text(pattern: str) -> str | None:
    """What the pattern matches, if that is one text."""
    is_plain = re.fullmatch(rf"(?:{_PLAIN_CHARACTER}|\\[!-/:-@\[-^`{{-~])+", pattern)
    return re.sub(r"\\(.)", r"\1", pattern) if is_plain else None


@scalar(
    "str_to_map",
    takes=[not_void(TEXT), *(replace(fixed(not_void(TEXT)), if_null=default) for default in ",:")],
    returns=MapType(STRING, STRING),
    example=("str_to_map('a=1&b=2', '&', '=')", '{"a":"1","b":"2"}'),
    spell=named("str_to_map", ","),
)
def str_to_map(s: pl.Expr, between_pairs: str = ",", after_key: str = ":") -> pl.Expr:
    """A map from text such as 'a:1,b:2'. Both delimiters are regular expressions. NULL gives an empty map."""
    regex = translate(after_key)

    def in_python(pair: str) -> dict[str, str | None]:
        if cut := next(regex.cuts(pair), None):
            return {"key": rejoined(cut.string[: cut.start()]), "value": rejoined(cut.string[cut.end() :])}
        return {"key": pair, "value": None}

    def entry(pair: pl.Expr) -> pl.Expr:
        if (delimiter := _plain_text(after_key)) is not None:
            return pair.str.splitn(delimiter, 2).struct.rename_fields(["key", "value"])

        def in_polars(native: str) -> pl.Expr:
            value = pair.str.extract(f"(?:{native})((?s:.*))", regex.groups + 1)
            return make_entry(pair.str.replace(f"(?:{native})(?s:.*)", ""), value)

        return _search(
            pair, regex, pl.Struct({"key": pl.String, "value": pl.String}), in_polars, in_python, finds_all=True
        )

    # Java drops the empty parts at the end, unless the text itself is empty.
    is_followed = (pl.element() != "").cum_sum(reverse=True) > 0
    parts = shared(split(s, between_pairs))
    ends_empty = shared((parts.list.last() == "") & (s != ""))
    pairs = pl.when(ends_empty).then(pl.when(ends_empty).then(parts).list.filter(is_followed)).otherwise(parts)
    return without_repeated_keys(each(pl.when(s == "").then(pl.lit([""])).otherwise(pairs).fill_null([]), entry))
