"""The property timestamp.formats. Its patterns are Joda's, which are strict where SimpleDateFormat's are lenient."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import date

import polars as pl

from hive_kernel.errors import unsupported
from hive_kernel.functions.dates.date_patterns import DAYS, MONTHS, Piece, pieces
from hive_kernel.types import times
from hive_kernel.types.calendar import LAST_YEAR
from hive_kernel.types.staging import shared

_MILLIS = "millis"
_NAMES = {"M": MONTHS, "E": DAYS, "a": ["AM", "PM"]}
_OFFSET = r"Z|[+-](?:[01][0-9]|2[0-3])(?::?[0-5][0-9])?"


class TimestampFormats:
    def __init__(self, properties: Mapping[str, str]) -> None:
        written = re.findall(r"(?:\\.|[^,])+", properties.get("timestamp.formats", ""))
        self._patterns = [re.sub(r"\\(.)", r"\1", pattern) for pattern in written]
        self._regexes = [_regex(pattern) for pattern in self._patterns]
        self.has_patterns = bool(written)

    def parse(self, text: pl.Expr) -> pl.Expr:
        """By the first pattern that fits the whole text, or else in the standard form."""
        text = shared(text)
        timestamp = times.parse_timestamp(text, as_cast=False)
        for pattern, regex in reversed(list(zip(self._patterns, self._regexes, strict=True))):
            groups = shared(text.str.extract_groups(regex))
            timestamp = pl.when(groups.struct[0].is_not_null()).then(_timestamp(groups, pattern)).otherwise(timestamp)
        return timestamp


def _regex(pattern: str) -> str:
    if pattern.lower() == _MILLIS:
        return r"^(-?[0-9]+)(?:\.[0-9]+)?$"
    parts = pieces(pattern)
    letters = "".join(piece.letter or "" for piece in parts).replace("Y", "y")
    has_odd_piece = any(piece.letter == "Z" and len(piece.text) > 2 for piece in parts)
    clashes = ("H" in letters and ("h" in letters or "a" in letters)) or ("E" in letters and "d" not in letters)
    if set(letters) - set("yMdHhmsSaEZ") or len(set(letters)) < len(letters) or clashes or has_odd_piece:
        raise unsupported(f"The pattern {pattern} in timestamp.formats")
    is_number = [*(piece.is_number for piece in parts), False]
    return f"(?i)^(){''.join(_piece_regex(piece, is_number[at + 1]) for at, piece in enumerate(parts))}$"


def _piece_regex(piece: Piece, before_number: bool) -> str:
    if piece.letter is None:
        return pl.escape_regex(piece.text)
    if piece.letter == "Z":
        form = _OFFSET
    elif not piece.is_number:
        form = "|".join(f"{name}|{name[:3]}" for name in _NAMES[piece.letter])
    elif piece.letter in "yY" and not before_number:
        form = "[+-]?[0-9]{1,9}" if piece.letter == "y" else "[0-9]{1,9}"
    else:
        width = len(piece.text) if piece.letter in "yYS" else 2
        form = f"[0-9]{{{width if before_number else 1},{width}}}"
    return f"(?P<{piece.letter}>{form})"


def _timestamp(groups: pl.Expr, pattern: str) -> pl.Expr:
    if pattern.lower() == _MILLIS:
        return times.to_wall_clock(times.from_millis(groups.struct[0].cast(pl.Int64, strict=False)))
    fields = {
        piece.letter.replace("Y", "y"): shared(_number(piece, groups.struct.field(piece.letter)))
        for piece in pieces(pattern)
        if piece.letter
    }
    year, month, day, hour, half_day_hour, half, minute, second, millis = (
        fields.get(letter, pl.lit(default, pl.Int64))
        for letter, default in zip("yMdHhamsS", (1970, 1, 1, 0, 12, 1, 0, 0, 0), strict=True)
    )
    first = shared(
        pl.date(pl.when(year.abs() <= LAST_YEAR).then(year), pl.when(month.is_between(1, 12)).then(month), 1)
    )
    stated = shared(pl.when(day.is_between(1, first.dt.days_in_month())).then(first + pl.duration(days=day - 1)))
    if "E" in fields:  # the weekday wins, within a week that starts on Monday
        stated = (stated.cast(pl.Int32) + (fields["E"] - 2) % 7 + 1 - stated.dt.weekday()).cast(pl.Date)
    hours = hour + half_day_hour % 12 + (half - 1) * 12
    nanos = times.midnight(stated) + times.from_seconds(hours * 3600 + minute * 60 + second) + times.from_millis(millis)
    nanos = pl.when(hour < 24, half_day_hour.is_between(1, 12), minute < 60, second < 60).then(nanos)
    # Joda's calendar is Gregorian at all times.
    return times.to_wall_clock(nanos - times.from_seconds(fields["Z"])) if "Z" in fields else times.from_count(nanos)


def _number(piece: Piece, text: pl.Expr) -> pl.Expr:
    if piece.letter == "Z":
        digits = text.str.replace(":", "").str.replace("[zZ]", "+").str.pad_end(5, "0").cast(pl.Int64)
        return digits.sign() * (digits.abs() // 100 * 3600 + digits.abs() % 100 * 60)
    if not piece.is_number:
        numbers = {name[:3].lower(): number for number, name in enumerate(_NAMES[piece.letter or ""], 1)}
        return text.str.head(3).str.to_lowercase().replace_strict(numbers, default=None, return_dtype=pl.Int64)
    if piece.letter == "S":
        return times.nanos_from_fraction(text) // times.NANOS_PER_MILLI
    number, earliest = text.cast(pl.Int64), date.today().year - 80
    if piece.text in ("yy", "YY"):
        return pl.when(text.str.contains("^[0-9]{2}$")).then((number - earliest) % 100 + earliest).otherwise(number)
    return number
