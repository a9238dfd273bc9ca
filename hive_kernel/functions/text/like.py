"""LIKE."""

from __future__ import annotations

import re
from itertools import groupby

import polars as pl

from hive_kernel.functions.parameters import fixed
from hive_kernel.functions.registry import infix, scalar
from hive_kernel.functions.text.regex_translation import LINE_ENDS
from hive_kernel.types.model import BOOLEAN, STRING
from hive_kernel.types.staging import shared


def _like_plain_text(s: pl.Expr, pattern: pl.Expr) -> pl.Expr:
    """For the patterns that have no wildcard but a % at their ends."""
    text = shared(pattern.str.strip_prefix("%").str.strip_suffix("%"))
    text = shared(pl.when(~text.str.contains(r"[%_\\]")).then(text))
    is_open, stays_open = pattern.str.starts_with("%"), pattern.str.ends_with("%")
    return (
        pl.when(is_open & stays_open)
        .then(s.str.contains(text, literal=True))
        .when(is_open)
        .then(s.str.ends_with(text))
        .when(stays_open)
        .then(s.str.starts_with(text))
        .otherwise(s == text)
    )


@scalar(
    "like",
    takes=[STRING, fixed(STRING, _like_plain_text)],
    returns=BOOLEAN,
    usage="s LIKE pattern",
    example=("'hive' like 'h_v%'", "true"),
    spell=infix("like"),
)
def like(s: pl.Expr, pattern: str) -> pl.Expr:
    """Whether all of s matches the pattern, in which _ stands for one character and % for any number."""
    pieces = re.findall(r"\\[%_]|.", pattern, re.S)
    runs = groupby(pieces, lambda piece: piece in "%_")
    texts = ["".join(piece[-1] for piece in run) for is_wild, run in runs if not is_wild]
    longest = max(texts, key=len, default="")
    # Hive's wildcards stop at the end of a line, unless they stand only at the ends of the pattern.
    if "_" not in pieces and "%" not in pieces[1:-1]:
        if pieces[:1] == ["%"]:
            return s.str.contains(longest, literal=True) if pieces[-1] == "%" else s.str.ends_with(longest)
        return s.str.starts_with(longest) if pieces[-1:] == ["%"] else s == longest
    anything = f"[^{LINE_ENDS}]"
    regex = "".join({"%": f"{anything}*", "_": anything}.get(piece) or pl.escape_regex(piece[-1]) for piece in pieces)
    may_match = shared(s.str.contains(longest, literal=True))  # several times quicker
    return pl.coalesce(pl.when(may_match).then(s).str.contains(f"^{regex}$"), may_match)
