"""Lines of JSON that have the same flat members as their first. A regular expression takes them apart."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

import polars as pl

from hive_kernel.types.holding import make_struct
from hive_kernel.types.model import HiveType

_MOST_MEMBERS = 200
_INTEGER = "-?(?:0|[1-9][0-9]*)"
_NUMBER = rf"{_INTEGER}(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?"
_PLAIN = rf'"[^"\\\x00-\x1f]*"|{_NUMBER}|true|false'
_IGNORED = rf'(?:"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{{4}})*"|{_NUMBER}|true|false|null)'


def like_the_first(lines: pl.Series, slots: Mapping[str, int], types: Sequence[HiveType]) -> pl.Series | None:
    """A struct of texts, or NULL for a line that differs. `slots` has the field for each name in lower case."""
    names = _names_in(lines[0])
    found = [slots[name.lower()] for name in names if name.lower() in slots]
    if not 0 < len(names) <= _MOST_MEMBERS or len(set(found)) < len(found) or not "".join(names).isprintable():
        return None

    def member(name: str) -> str:
        slot = slots.get(name.lower())
        value = _IGNORED if slot is None else f"(?:null|({_form(types[slot])}))"
        return f" *{pl.escape_regex(json.dumps(name, ensure_ascii=False))} *: *{value} *"

    def text(slot: int) -> pl.Expr:
        if slot not in found:
            return pl.lit(None, pl.String)
        written = pl.first().struct[found.index(slot) + 1]
        if types[slot].is_floating:
            return pl.when(written == "-0").then(pl.lit("0")).otherwise(written)
        return written if types[slot].is_integer else written.str.strip_chars('"')

    groups = lines.str.extract_groups(rf"^(\{{){','.join(map(member, names))}\}}").to_frame()
    texts = make_struct([text(slot) for slot in range(len(types))])
    return groups.select(pl.when(pl.first().struct[0].is_not_null()).then(texts)).to_series()


def _names_in(line: str | None) -> list[str]:
    try:
        members = json.loads(line or "")
    except (ValueError, RecursionError):
        return []
    return list(members) if isinstance(members, dict) else []


def _form(hive_type: HiveType) -> str:
    return _INTEGER if hive_type.is_integer else _NUMBER if hive_type.is_floating else _PLAIN
