"""LIKE, and the functions that take a regular expression."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import polars as pl

from hive_kernel.errors import HiveError
from hive_kernel.functions.collections import without_repeated_keys
from hive_kernel.functions.java_regex import LINE_ENDS, JavaRegex, translate
from hive_kernel.functions.parameters import ANY_AS_STRING, TEXT, fixed, not_void
from hive_kernel.functions.registry import BY_CAUSE, infix, named, scalar, template
from hive_kernel.types.holding import entry_key, make_entry
from hive_kernel.types.model import BOOLEAN, INT, STRING, ArrayType, MapType
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import each, shared
from hive_kernel.types.utf16 import BEYOND_16_BITS, rejoined

_REPLACEMENT_PIECE = re.compile(r"\\(?P<escaped>.)|\$(?P<number>[0-9]+)|\$\{(?P<name>\w+)\}|(?P<plain>[^\\$]+)|.", re.S)


def _search(
    text: pl.Expr,
    regex: JavaRegex,
    dtype: pl.DataType,
    in_polars: Callable[[str], pl.Expr],
    in_python: Callable[[str], Any],
    *,
    finds_all: bool = False,
) -> pl.Expr:
    """Use Polars' engine for every row on which it agrees with Java's."""
    if regex.native is None or (finds_all and regex.can_match_nothing):
        return per_distinct(in_python, dtype, text)
    if not regex.ends_before_newline:
        return in_polars(regex.native)
    ends_in_newline = shared(text.str.contains(f"[{LINE_ENDS}]$"))
    exact = per_distinct(in_python, dtype, pl.when(ends_in_newline).then(text))
    return pl.when(ends_in_newline).then(exact).otherwise(in_polars(regex.native))


@scalar(
    "like",
    takes=[STRING, fixed(STRING)],
    returns=BOOLEAN,
    usage="s LIKE pattern",
    example=("'hive' like 'h_v%'", "true"),
    spell=infix("like"),
)
def like(s: pl.Expr, pattern: str) -> pl.Expr:
    """Whether all of s matches the pattern, in which _ stands for one character and % for any number."""
    pieces = re.findall(r"\\[%_]|.", pattern, re.S)
    # Hive's wildcards stop at the end of a line, unless they stand only at the ends of the pattern.
    is_plain = "_" not in pieces and "%" not in pieces[1:-1]
    anything = "(?s:.)" if is_plain else f"[^{LINE_ENDS}]"
    regex = "".join({"%": f"{anything}*", "_": anything}.get(piece) or pl.escape_regex(piece[-1]) for piece in pieces)
    return s.str.contains(f"^{regex}$")


@scalar(
    "rlike",
    "regexp",
    takes=[not_void(TEXT), fixed(not_void(TEXT))],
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
    regex = translate(pattern)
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
    return _search(
        s,
        regex,
        pl.String(),
        lambda native: pl.when(~s.str.contains(native)).then(pl.lit("")).otherwise(s.str.extract(native, group)),
        lambda text: match[group] if (match := regex.search(text)) else "",
    )


@scalar(
    "regexp_replace",
    takes=[STRING, fixed(STRING), fixed(STRING)],
    returns=STRING,
    example=("regexp_replace('a1b22', '([0-9]+)', '<$1>')", "a<1>b<22>"),
)
def regexp_replace(s: pl.Expr, pattern: str, replacement: str) -> pl.Expr:
    """s with every match replaced. In the replacement, $1 stands for the first group."""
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
    takes=[ANY_AS_STRING, fixed(ANY_AS_STRING)],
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
    return _search(s, regex, dtype, lambda native: s.str.split(native, literal=False), in_python, finds_all=True)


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
        def in_polars(native: str) -> pl.Expr:
            value = pair.str.extract(f"(?:{native})((?s:.*))", regex.groups + 1)
            return make_entry(pair.str.replace(f"(?:{native})(?s:.*)", ""), value)

        return _search(
            pair, regex, pl.Struct({"key": pl.String, "value": pl.String}), in_polars, in_python, finds_all=True
        )

    # Java drops the empty parts at the end, unless the text itself is empty.
    is_followed = (pl.element() != "").cum_sum(reverse=True) > 0
    pairs = pl.when(s == "").then(pl.lit([""])).otherwise(split(s, between_pairs).list.filter(is_followed))
    entries = shared(each(pairs.fill_null([]), entry))
    repeats_a_key = each(entries, entry_key).list.n_unique() < entries.list.len()  # seldom, and mending it is slow
    return pl.coalesce(without_repeated_keys(pl.when(repeats_a_key).then(entries)), entries)
