"""The Java methods that reflect, java_method and reflect2 can call. A method that would throw gives NULL."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import polars as pl

from hive_kernel.functions.binary.digests import hex_digest
from hive_kernel.functions.environment import uuid
from hive_kernel.functions.numbers import mathematics
from hive_kernel.functions.text import searching, strings
from hive_kernel.types import calendar, charsets, integers, numerals, times
from hive_kernel.types.blanks import trimmed
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import BIGINT, BINARY, BOOLEAN, DOUBLE, FLOAT, INT, STRING, TIMESTAMP, HiveType
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import shared
from hive_kernel.types.utf16 import from_units, to_units


class Method(NamedTuple):
    name: str
    takes: tuple[HiveType, ...]
    returns: HiveType
    build: Callable[..., pl.Expr]


def _url_decoded(text: str, charset: str) -> str | None:
    if "%" not in text:
        return text.replace("+", " ")
    if re.search("%(?![0-9a-fA-F]{2})", text) or not (codec := charsets.find_codec(charset)):
        return None
    return re.sub(
        "(?:%..)+", lambda run: charsets.decode(bytes.fromhex(run[0].replace("%", "")), codec), text.replace("+", " ")
    )


def _url_encoded(text: str, charset: str) -> str | None:
    if not (codec := charsets.find_codec(charset)):
        return None
    escaped = re.sub("[^-A-Za-z0-9.*_ ]+", lambda run: "%" + charsets.encode(run[0], codec).hex("%").upper(), text)
    return escaped.replace(" ", "+")


def _url_methods(name: str, change: Callable[[str, str], str | None]) -> list[Method]:
    def build(text: pl.Expr, charset: pl.Expr | None = None) -> pl.Expr:
        return per_distinct(change, pl.String(), text, pl.lit("UTF-8") if charset is None else charset)

    return [Method(name, (STRING,) * count, STRING, build) for count in (1, 2)]


def _extreme(a: pl.Expr, b: pl.Expr, direction: int) -> pl.Expr:
    """NaN wins, and -0.0 is less than 0.0."""
    x, y = a.cast(pl.Float64), b.cast(pl.Float64)
    is_less = (a < b) | ((a == b) & numerals.is_negative(x))
    takes_first = x.is_nan() | (y.is_not_nan() & (is_less if direction < 0 else ~is_less))
    return pl.when(a.is_not_null() & b.is_not_null()).then(pl.when(takes_first).then(a).otherwise(b))


def _nearest(x: pl.Expr, target: HiveType) -> pl.Expr:
    return integers.from_floating(x.floor() + ((x - x.floor()).fill_nan(0) >= 0.5), target)


def _integer_methods(integer: HiveType, parse_name: str) -> list[Method]:
    def parse(text: pl.Expr) -> pl.Expr:
        return text.cast(polars_type(integer), strict=False)

    def in_base(number: pl.Expr, base: int) -> pl.Expr:
        return numerals.in_base(number, integer, base).str.to_lowercase()

    bases = {"toBinaryString": 2, "toOctalString": 8, "toHexString": 16}
    return [
        *(Method(name, (STRING,), integer, parse) for name in (parse_name, "valueOf")),
        *(Method(name, (integer,), STRING, partial(in_base, base=base)) for name, base in bases.items()),
        Method("bitCount", (integer,), INT, pl.Expr.bitwise_count_ones),
    ]


def _substring(text: pl.Expr, start: pl.Expr, end: pl.Expr | None = None) -> pl.Expr:
    units = to_units(text)
    end = shared(units.str.len_chars()) if end is None else end
    is_inside = (start >= 0) & (start <= end) & (end <= units.str.len_chars())
    return from_units(pl.when(is_inside).then(units.str.head(end).str.slice(start)))


def _index_of(text: pl.Expr, part: pl.Expr) -> pl.Expr:
    return searching.instr(to_units(text), to_units(part)).cast(pl.Int32) - 1


def _last_index_of(text: pl.Expr, part: pl.Expr) -> pl.Expr:
    units, wanted = to_units(text), to_units(part)
    after = _index_of(strings.reverse(text), strings.reverse(part))
    return pl.when(after < 0).then(after).otherwise(units.str.len_chars() - wanted.str.len_chars() - after)


def _calendar_method(name: str, field: Callable[[pl.Expr], pl.Expr]) -> Method:
    return Method(name, (TIMESTAMP,), INT, lambda timestamp: field(times.to_datetime(timestamp)))


_NUMBERS = (INT, BIGINT, FLOAT, DOUBLE)
_OF_ONE_DOUBLE: dict[str, Callable[[pl.Expr], pl.Expr]] = {
    **{name: getattr(pl.Expr, name) for name in "floor ceil sqrt cbrt exp log sin cos tan sinh cosh tanh".split()},
    **{f"a{name}": getattr(pl.Expr, f"arc{name}") for name in ("sin", "cos", "tan")},
    "rint": lambda x: x.round(mode="half_to_even"),
    "log10": lambda x: pl.coalesce(mathematics.log10(x), x.log10()),
}

STATIC_METHODS = {
    "java.net.URLDecoder": _url_methods("decode", _url_decoded),
    "java.net.URLEncoder": _url_methods("encode", _url_encoded),
    "java.util.UUID": [Method("randomUUID", (), STRING, uuid)],
    "java.lang.Math": [
        *(Method(name, (DOUBLE,), DOUBLE, build) for name, build in _OF_ONE_DOUBLE.items()),
        *(Method("abs", (number,), number, pl.Expr.abs) for number in _NUMBERS),
        *(Method("max", (number, number), number, partial(_extreme, direction=1)) for number in _NUMBERS),
        *(Method("min", (number, number), number, partial(_extreme, direction=-1)) for number in _NUMBERS),
        Method("round", (DOUBLE,), BIGINT, partial(_nearest, target=BIGINT)),
        Method("round", (FLOAT,), INT, partial(_nearest, target=INT)),
        Method("pow", (DOUBLE, DOUBLE), DOUBLE, mathematics.power),
        Method("atan2", (DOUBLE, DOUBLE), DOUBLE, pl.arctan2),
        Method("random", (), DOUBLE, lambda: mathematics.rand().build()),
    ],
    "java.lang.Integer": _integer_methods(INT, "parseInt"),
    "java.lang.Long": _integer_methods(BIGINT, "parseLong"),
    "org.apache.commons.codec.digest.DigestUtils": [
        Method(f"{name}Hex", (STRING,), STRING, partial(hex_digest, algorithm=name))
        for name in ("md5", "sha1", "sha256", "sha384", "sha512")
    ],
}

# The value itself is the first of what each takes.
METHODS_OF_VALUES = [
    Method("length", (STRING,), INT, lambda text: to_units(text).str.len_chars()),
    Method("isEmpty", (STRING,), BOOLEAN, lambda text: text == ""),
    Method("trim", (STRING,), STRING, trimmed),
    Method("toUpperCase", (STRING,), STRING, lambda text: text.str.to_uppercase()),
    Method("toLowerCase", (STRING,), STRING, lambda text: text.str.to_lowercase()),
    Method("concat", (STRING, STRING), STRING, lambda text, other: text + other),
    Method("equals", (STRING, STRING), BOOLEAN, lambda text, other: (text == other).fill_null(False)),
    Method(
        "equalsIgnoreCase",
        (STRING, STRING),
        BOOLEAN,
        lambda a, b: a.str.to_lowercase().eq_missing(b.str.to_lowercase()),
    ),
    Method("getBytes", (STRING,), BINARY, lambda text: text),
    Method("lastIndexOf", (STRING, STRING), INT, _last_index_of),
    Method("contains", (STRING, STRING), BOOLEAN, lambda text, part: text.str.contains(part, literal=True)),
    Method("startsWith", (STRING, STRING), BOOLEAN, lambda text, part: text.str.starts_with(part)),
    Method("endsWith", (STRING, STRING), BOOLEAN, lambda text, part: text.str.ends_with(part)),
    Method("indexOf", (STRING, STRING), INT, _index_of),
    Method("replace", (STRING, STRING, STRING), STRING, searching.replace),
    Method("substring", (STRING, INT), STRING, _substring),
    Method("substring", (STRING, INT, INT), STRING, _substring),
    Method("getTime", (TIMESTAMP,), BIGINT, lambda timestamp: times.java_millis(times.to_instant(timestamp))),
    _calendar_method("getYear", lambda moment: moment.dt.year() - 1900),
    _calendar_method("getMonth", lambda moment: moment.dt.month() - 1),
    _calendar_method("getDate", lambda moment: moment.dt.day()),
    _calendar_method("getDay", lambda moment: calendar.days_since_sunday(moment.dt.date())),
    _calendar_method("getHours", lambda moment: moment.dt.hour()),
    _calendar_method("getMinutes", lambda moment: moment.dt.minute()),
    _calendar_method("getSeconds", lambda moment: moment.dt.second()),
]
