"""java.text.SimpleDateFormat, in English and with weeks that start on Sunday."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

import polars as pl

from hive_kernel.errors import HiveError, unsupported
from hive_kernel.types import times
from hive_kernel.types.staging import shared

_PIECE = re.compile(r"(?P<field>([A-Za-z])\2*)|''|'(?P<quoted>(?:[^']|'')*)'|(?P<plain>[^A-Za-z']+)|'")
_LETTERS = "GyYMLwWDdFEuaHkKhmsSzZX"
_MONTHS = "January February March April May June July August September October November December".split()
_DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split()
_OFFSET = r"(?i:Z|(?:GMT|UTC)?[+-][0-9]{1,2}:?(?:[0-9]{2})?|GMT|UTC)"


class _Piece(NamedTuple):
    """A run of one pattern letter, or plain text."""

    letter: str | None
    text: str

    @property
    def is_number(self) -> bool:
        return (
            self.letter is not None and self.letter not in "GEazZX" and not (self.letter == "M" and len(self.text) > 2)
        )


def _pieces(pattern: str) -> list[_Piece]:
    pieces = []
    for piece in _PIECE.finditer(pattern):
        if piece[0] == "'" or (piece["field"] and piece[0][0] not in _LETTERS):
            problem = "a quote is not closed" if piece[0] == "'" else f"put the letter {piece[0][0]} in single quotes"
            raise HiveError(f"{pattern} is not a valid date pattern: {problem}.")
        text = piece["field"] or piece["plain"] or (piece["quoted"] or "''").replace("''", "'")
        pieces.append(_Piece(text[0].replace("L", "M") if piece["field"] else None, text))
    return pieces


def format_timestamp(timestamp: pl.Expr, pattern: str) -> pl.Expr:
    timestamp = shared(timestamp)
    moment = shared(times.to_datetime(timestamp))
    texts = [_formatted(piece, moment, timestamp) for piece in _pieces(pattern)]
    return pl.when(moment.is_not_null()).then(pl.concat_str(pl.lit(""), *texts))


def _formatted(piece: _Piece, moment: pl.Expr, timestamp: pl.Expr) -> pl.Expr:
    letter, width = piece.letter, len(piece.text)
    if letter is None:
        return pl.lit(piece.text)
    if piece.is_number:
        number = _number(letter, moment)
        return (number % 100 if letter in "yY" and width == 2 else number).cast(pl.String).str.zfill(width)
    if letter == "G":
        return pl.when(moment.dt.year() > 0).then(pl.lit("AD")).otherwise(pl.lit("BC"))
    if letter in "zZX":
        return _formatted_zone(piece, moment, timestamp)
    return moment.dt.to_string({"a": "%p", "M": "%B" if width > 3 else "%b", "E": "%A" if width > 3 else "%a"}[letter])


def _number(letter: str, moment: pl.Expr) -> pl.Expr:
    part = moment.dt
    year, day, hour, since_sunday = part.year(), part.day(), part.hour(), part.weekday() % 7
    saturday = moment + pl.duration(days=6 - since_sunday)  # a week belongs to the year in which it ends
    return {
        "y": pl.when(year > 0).then(year).otherwise(1 - year),
        "Y": saturday.dt.year(),
        "M": part.month(),
        "w": (saturday.dt.ordinal_day() + 6) // 7,
        "W": (day - since_sunday + 12) // 7,
        "D": part.ordinal_day(),
        "d": day,
        "F": (day + 6) // 7,
        "u": part.weekday(),
        "H": hour,
        "k": (hour + 23) % 24 + 1,
        "K": hour % 12,
        "h": (hour + 11) % 12 + 1,
        "m": part.minute(),
        "s": part.second(),
        "S": part.millisecond(),
    }[letter]


def _formatted_zone(piece: _Piece, moment: pl.Expr, timestamp: pl.Expr) -> pl.Expr:
    if piece.letter == "z":
        if len(piece.text) > 3:
            raise unsupported("The full name of a time zone (zzzz)")
        return moment.dt.replace_time_zone(times.clock().zone, ambiguous="latest", non_existent="null").dt.to_string(
            "%Z"
        )
    minutes = shared(times.whole_seconds(timestamp - times.to_instant(timestamp)) // 60)
    sign = pl.when(minutes < 0).then(pl.lit("-")).otherwise(pl.lit("+"))
    hh, mm = (part.cast(pl.String).str.zfill(2) for part in (minutes.abs() // 60, minutes.abs() % 60))
    if piece.letter == "Z":
        return sign + hh + mm
    offset = {1: sign + hh, 2: sign + hh + mm}.get(len(piece.text), sign + hh + ":" + mm)
    return pl.when(minutes == 0).then(pl.lit("Z")).otherwise(offset)


def parse_timestamp(text: pl.Expr, pattern: str) -> pl.Expr:
    """Lenient, as Hive's is: month 13 is January of the next year, and text after the pattern's end is ignored."""
    pieces = _pieces(pattern)
    regex = "".join(_regex(piece, following) for piece, following in zip(pieces, [*pieces[1:], None], strict=False))
    groups = shared(text.str.extract_groups(f"^(){regex}"))
    named = [piece for piece in pieces if piece.letter]
    fields = {piece.letter or "": _value(piece, groups.struct.field(str(at))) for at, piece in enumerate(named, 2)}
    zero = pl.lit(0, pl.Int64)
    hour = fields.get("H", fields.get("k", fields.get("h", fields.get("K", zero)) + fields.get("a", zero)))
    seconds = hour * 3600 + fields.get("m", zero) * 60 + fields.get("s", zero)
    stated = times.midnight(_date(fields)) + times.from_seconds(seconds) + fields.get("S", zero).cast(pl.Int128) * 10**6
    for letter in fields.keys() & set("zZX"):
        stated = times.to_wall_clock(stated - times.from_seconds(fields[letter]))
    return pl.when(groups.struct.field("1").is_not_null() & bool(pieces)).then(stated)


def _regex(piece: _Piece, following: _Piece | None) -> str:
    if piece.letter is None:
        return pl.escape_regex(piece.text)
    if piece.letter in "GWF":
        raise unsupported(f"Reading a date with the pattern letter {piece.letter}")
    if not piece.is_number:
        names = {"M": _MONTHS, "E": _DAYS, "a": ["AM", "PM"]}.get(piece.letter)
        return rf"[ \t]*((?i:{'|'.join([*names, *(name[:3] for name in names)])}))" if names else rf"[ \t]*({_OFFSET})"
    if not (following and following.is_number):
        return r"[ \t]*(-?[0-9]+)"
    width = len(piece.text)  # the width counts only between two numbers, and includes a minus sign
    shorter = rf"|-[0-9]{{{width - 1}}}|-?[0-9]{{1,{width - 1}}}(?-u:\b)" if width > 1 else ""
    return rf"[ \t]*([0-9]{{{width}}}{shorter})"


def _value(piece: _Piece, text: pl.Expr) -> pl.Expr:
    if piece.letter in ("z", "Z", "X"):
        hours, minutes = (
            text.str.extract(r"([0-9]{1,2}?):?([0-9]{2})?$", at).cast(pl.Int64).fill_null(0) for at in (1, 2)
        )
        return (hours * 3600 + minutes * 60) * pl.when(text.str.contains("-")).then(-1).otherwise(1)
    if not piece.is_number:
        numbers = {name[:3].lower(): at for names in (["", *_MONTHS], _DAYS) for at, name in enumerate(names)}
        return text.str.head(3).str.to_lowercase().replace_strict(numbers | {"am": 0, "pm": 12}, default=None)
    number = text.cast(pl.Int32, strict=False).cast(pl.Int64)
    if piece.letter in ("y", "Y") and len(piece.text) <= 2:
        earliest = date.today().year - 80
        return pl.when(text.str.contains("^[0-9]{2}$")).then((number - earliest) % 100 + earliest).otherwise(number)
    if piece.letter in ("h", "k"):
        return pl.when(number == (12 if piece.letter == "h" else 24)).then(0).otherwise(number)
    return number


def _date(fields: Mapping[str, pl.Expr]) -> pl.Expr:
    one = pl.lit(1, pl.Int64)
    year = fields.get("Y", fields.get("y", one * 1970))
    if "Y" in fields or "w" in fields:  # a week year makes Java ignore the month and the day
        new_year = shared(times.date_from_parts(year, one, one))
        weekday = fields.get("E", fields.get("u", one * 7) % 7)
        return times.date_from_parts(
            year, one, (fields.get("w", one) - 1) * 7 + weekday + 1 - new_year.dt.weekday() % 7
        )
    if "D" in fields:
        return times.date_from_parts(year, one, fields["D"])
    return times.date_from_parts(year, fields.get("M", one), fields.get("d", one))
