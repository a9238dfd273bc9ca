"""Hiding the letters and digits of a value."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import polars as pl

from hive_kernel.functions.binary.digests import hex_digest
from hive_kernel.functions.binding import WRONG_ARGUMENTS, Argument, Bound, require
from hive_kernel.functions.registry import generic
from hive_kernel.types import calendar, integers
from hive_kernel.types.casts import cast
from hive_kernel.types.holding import literal
from hive_kernel.types.model import (
    DATE,
    INTEGER_BITS,
    LONGEST_TEXT,
    MAX_PRECISION,
    STRING,
    BoundedText,
    DecimalType,
    HiveType,
)
from hive_kernel.types.printing import printed
from hive_kernel.types.staging import shared
from hive_kernel.types.utf16 import from_units, rejoined, to_units

_KEEP = -1
_KINDS = (r"\p{Lu}", r"\p{Ll}", r"\p{Nd}", r"[^\p{Lu}\p{Ll}\p{Nd}]")
_MARKERS = "\U00100000\U00100001\U00100002\U00100003"  # no text in UTF-16 units holds these
_OPTIONS = "upper, lower, digit, other, number"

# From the length of a text, the start and the end of what is hidden.
_Extent = Callable[[pl.Expr], tuple[pl.Expr, pl.Expr]]


@generic("mask", usage=f"mask(x[, {_OPTIONS}, day, month, year])", example=("mask('Card-42')", "Xxxx-nn"))
def mask(x: Argument, *options: Argument) -> Bound:
    """x with X for each capital, x for each small letter and n for each digit. An integer's digits become 1.

    The options give other replacements, and -1 keeps what was there. A date becomes 1900-01-01: its month counts from
    0 and its year from 1900. Other types give NULL.
    """
    return _masked(x, options, 0, lambda size: (pl.lit(0), size))


@generic("mask_first_n", usage=f"mask_first_n(x[, n, {_OPTIONS}])", example=("mask_first_n('Card-42', 2)", "Xxrd-42"))
def mask_first_n(x: Argument, *options: Argument) -> Bound:
    """x with its first n characters, by default 4, hidden as by mask."""
    n = _count(options)
    return _masked(x, options, 1, lambda size: (pl.lit(0), size.clip(0, n)))


@generic("mask_last_n", usage=f"mask_last_n(x[, n, {_OPTIONS}])", example=("mask_last_n('Card-42', 2)", "Card-nn"))
def mask_last_n(x: Argument, *options: Argument) -> Bound:
    """x with its last n characters, by default 4, hidden as by mask."""
    n = _count(options)
    return _masked(x, options, 1, lambda size: ((size - n).clip(0), size))


@generic(
    "mask_show_first_n",
    usage=f"mask_show_first_n(x[, n, {_OPTIONS}])",
    example=("mask_show_first_n('Card-42', 2)", "Caxx-nn"),
)
def mask_show_first_n(x: Argument, *options: Argument) -> Bound:
    """x with all but its first n characters, by default 4, hidden as by mask."""
    n = _count(options)
    return _masked(x, options, 1, lambda size: (size.clip(0, n), size))


@generic(
    "mask_show_last_n",
    usage=f"mask_show_last_n(x[, n, {_OPTIONS}])",
    example=("mask_show_last_n('Card-42', 2)", "Xxxx-42"),
)
def mask_show_last_n(x: Argument, *options: Argument) -> Bound:
    """x with all but its last n characters, by default 4, hidden as by mask."""
    n = _count(options)
    return _masked(x, options, 1, lambda size: (pl.lit(0), (size - n).clip(0)))


@generic(
    "mask_hash",
    example=("mask_hash('')", "d41d8cd98f00b204e9800998ecf8427e"),
    changed="mask_hash is MD5 in Hive 2, and SHA-256 in Hive 3.1 and later.",
)
def mask_hash(x: Argument) -> Bound:
    """The MD5 digest of a string. Other types give NULL."""
    result = _result_type(x)
    if not x.type.is_text:
        return Bound(result, lambda _: literal(None, result))
    return Bound(result, lambda text: hex_digest(printed(text, x.type), "md5"), is_unpadded=True)


def _result_type(x: Argument) -> HiveType:
    """Hive forgets the length, the precision and the scale."""
    require(x.type.is_primitive, "a primitive value", x)
    if isinstance(x.type, BoundedText):
        return replace(x.type, length=LONGEST_TEXT[x.type.name])
    return DecimalType(MAX_PRECISION, 18) if isinstance(x.type, DecimalType) else x.type


def _masked(x: Argument, given: Sequence[Argument], first: int, extent: _Extent) -> Bound:
    """The replacements start at `first`."""
    result, options = _result_type(x), given[first:]
    replacements = [_character(options, at, default) for at, default in enumerate((*map(ord, "Xxn"), _KEEP))]
    digit, day, month, year = (_number(options, at, default) for at, default in enumerate((1, 1, 0, 0), 4))

    def build(value: pl.Expr, *_: pl.Expr) -> pl.Expr:
        if x.type.is_text:
            hidden = _within(to_units(printed(value, x.type)), extent, lambda part: _hide(part, replacements))
            return cast(from_units(hidden), STRING, result)
        if x.type.is_integer:
            return _hide_digits(value, x.type, extent, digit if 0 <= digit <= 9 else 1)
        if x.type == DATE:
            parts = (
                value.dt.year() if year == _KEEP else pl.lit(1900 + year),
                value.dt.month() if month == _KEEP else pl.lit(month + 1 if 0 <= month <= 11 else 1),
                value.dt.day() if day == _KEEP else pl.lit(day if 1 <= day <= 31 else 1),
            )
            return pl.when(value.is_not_null()).then(calendar.from_parts(*parts))
        return literal(None, result)

    ignored = not all(option.is_constant for option in given)
    warning = "Hive ignores a masking option that is not a constant." if ignored else None
    return Bound(result, build, warning=warning, is_unpadded=True)


def _within(text: pl.Expr, extent: _Extent, hide: Callable[[pl.Expr], pl.Expr]) -> pl.Expr:
    text = shared(text)
    start, end = map(shared, extent(text.str.len_chars().cast(pl.Int64)))
    return text.str.head(start) + hide(text.str.slice(start, end - start)) + text.str.slice(end)


def _hide(text: pl.Expr, replacements: Sequence[int]) -> pl.Expr:
    """Each kind is marked first, so that a replacement is not itself replaced."""
    changes = [each for each in zip(_KINDS, _MARKERS, replacements, strict=True) if each[2] != _KEEP]
    for kind, marker, _ in reversed(changes):
        text = text.str.replace_all(kind, marker)
    return text.str.replace_many({marker: rejoined(chr(code)) for _, marker, code in changes}) if changes else text


def _hide_digits(number: pl.Expr, source: HiveType, extent: _Extent, digit: int) -> pl.Expr:
    wide = shared(number.cast(pl.Int128))

    def filled(filler: int) -> pl.Expr:
        text = _within(wide.abs().cast(pl.String), extent, lambda part: part.str.replace_all(".", str(filler)))
        return text.cast(pl.Int128)

    # The least value of a type stays negative when Hive negates it, and so do the digits that are kept.
    is_least = wide == -(2 ** (INTEGER_BITS[source] - 1))
    return integers.narrow(
        pl.when(is_least).then(2 * filled(0) - filled(digit)).otherwise(filled(digit) * wide.sign()), source
    )


def _count(options: Sequence[Argument]) -> int:
    return max(0, _number(options, 0, 4))


def _option(options: Sequence[Argument], at: int) -> int | str | None:
    """Hive reads a tinyint as text."""
    if at >= len(options) or not options[at].is_constant or options[at].value in (None, ""):
        return None
    option = options[at]
    return option.value if option.type.name in ("smallint", "int", "bigint") else str(option.value)


def _character(options: Sequence[Argument], at: int, default: int) -> int:
    given = _option(options, at)
    code = default if given is None else ord(given[0]) if isinstance(given, str) else given
    require(_KEEP <= code <= 0xFFFF, "a character, its code, or -1", code=WRONG_ARGUMENTS)
    return code


def _number(options: Sequence[Argument], at: int, default: int) -> int:
    given = _option(options, at)
    require(given is None or bool(re.fullmatch("[+-]?[0-9]{1,10}", str(given))), "an int", code=WRONG_ARGUMENTS)
    return default if given is None else int(given)
