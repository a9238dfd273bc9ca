"""Reading a timestamp as SimpleDateFormat does."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date

import polars as pl

from hive_kernel.functions.dates.date_patterns import DAYS, MONTHS, Piece, pieces, plain_layout, zone_names
from hive_kernel.types import calendar, plain_times, times
from hive_kernel.types.batches import with_shortcut
from hive_kernel.types.integers import WIDE_DIGITS
from hive_kernel.types.staging import shared

_Fields = Mapping[str, pl.Expr]  # by pattern letter, in the order in which they were last read
_SAME_FIELD = {"k": "H", "K": "h", "u": "E", "Z": "z", "X": "z"}
_HOURS, _MINUTES = "(?:[01][0-9]|2[0-3])", "[0-5][0-9]"
_ISO_OFFSETS = {1: _HOURS, 2: _HOURS + _MINUTES, 3: f"{_HOURS}:{_MINUTES}"}


def parse_instant(text: pl.Expr, pattern: str) -> pl.Expr:
    """Nanoseconds since 1970. A text that names no zone is in the session's."""
    stated, offset = _parse(text, pattern)
    return times.to_instant(stated) if offset is None else times.to_count(stated) - times.from_seconds(offset)


def parse_timestamp(text: pl.Expr, pattern: str) -> pl.Expr:
    """By a pattern without a zone."""
    return _parse(text, pattern)[0]


def _parse(text: pl.Expr, pattern: str) -> tuple[pl.Expr, pl.Expr | None]:
    """Lenient, as Hive's is: month 13 is January of the next year, and text after the pattern's end is ignored."""
    if not plain_times.can_read(layout := plain_layout(pattern)):
        return _by_fields(text, pattern)

    def shortcut(texts: pl.Series) -> pl.Series:
        return plain_times.read(texts, layout, ending="(?:[ -/:-~]|$)")

    return with_shortcut(shortcut, lambda others: _by_fields(others, pattern)[0], pl.Int128(), text), None


def _by_fields(text: pl.Expr, pattern: str) -> tuple[pl.Expr, pl.Expr | None]:
    parts = pieces(pattern)
    regex = "".join(_regex(piece, following) for piece, following in zip(parts, [*parts[1:], None], strict=False))
    groups = shared(text.str.replace_many(WIDE_DIGITS).str.extract_groups(f"^(){regex}"))
    fields: dict[str, pl.Expr] = {}
    for at, piece in enumerate((piece for piece in parts if piece.letter), 2):
        letter = _SAME_FIELD.get(piece.letter or "", piece.letter or "")
        fields.pop(letter, None)
        fields[letter] = _value(piece, groups.struct.field(str(at)))
    zero = pl.lit(0, pl.Int64)
    hour = fields.get("H", fields.get("h", zero) + fields.get("a", zero))
    seconds = hour * 3600 + fields.get("m", zero) * 60 + fields.get("s", zero)
    stated = times.midnight(_date(fields)) + times.from_seconds(seconds) + times.from_millis(fields.get("S", zero))
    return pl.when(groups.struct.field("1").is_not_null() & bool(parts)).then(stated), fields.get("z")


def _names(letter: str) -> dict[str, int]:
    """In lower case, with the value of each."""
    if letter in "zZ":
        known = reversed(zone_names(times.clock().zone))
        return {text.lower(): name.seconds_east for name in known for text in (name.long, name.short)}
    if letter in "aG":
        return {"am": 0, "pm": 12} if letter == "a" else {"bc": 0, "ad": 1}
    numbered = enumerate(MONTHS, 1) if letter == "M" else enumerate(DAYS)
    return {text.lower(): number for number, name in numbered for text in (name, name[:3])}


def _regex(piece: Piece, following: Piece | None) -> str:
    width = len(piece.text)
    if piece.letter is None:
        return pl.escape_regex(piece.text)
    if piece.letter == "X":
        return rf"[ \t]*(Z|[+-]{_ISO_OFFSETS[width]})"
    if not piece.is_number:
        names = "|".join(sorted(_names(piece.letter), key=len, reverse=True))
        if piece.letter in "zZ":
            return rf"[ \t]*((?i:[+-]{_ISO_OFFSETS[2]}|gmt[+-](?:[0-9]{{1,2}}:[0-9]{{2}})?|{names}))"
        return f"((?i:{names}))"
    if not (following and following.is_number):
        return r"[ \t]*(-?[0-9]+)"
    # The width counts only between two numbers, and includes blanks and a minus sign.
    return f"({'|'.join(_number_regex(blanks, width - blanks) for blanks in range(width))})"


def _number_regex(blanks: int, width: int) -> str:
    shorter = rf"|-[0-9]{{{width - 1}}}|-?[0-9]{{1,{width - 1}}}(?-u:\b)" if width > 1 else ""
    return rf"[ \t]{{{blanks}}}(?:[0-9]{{{width}}}{shorter})"


def _value(piece: Piece, text: pl.Expr) -> pl.Expr:
    letter = piece.letter or ""
    if letter == "X":
        return _offset(text.str.replace("Z", "+00"))
    if not piece.is_number:
        named = text.str.to_lowercase().replace_strict(_names(letter), default=None, return_dtype=pl.Int64)
        return pl.coalesce(named, _offset(text)) if letter in "zZ" else named
    number = (
        text.str.strip_chars_start().cast(pl.Int64, strict=False).cast(pl.Int32, wrap_numerical=True).cast(pl.Int64)
    )
    if letter in "yY" and len(piece.text) <= 2:
        earliest = date.today().year - 80
        return pl.when(text.str.contains("^[0-9]{2}$")).then((number - earliest) % 100 + earliest).otherwise(number)
    if letter in "hk":
        return pl.when(number == (12 if letter == "h" else 24)).then(0).otherwise(number)
    return number % 7 if letter == "u" else number


def _offset(text: pl.Expr) -> pl.Expr:
    groups = shared(text.str.extract_groups(r"([+-])([0-9]{1,2}):?([0-9]{2})?$"))
    hours, minutes = groups.struct.field("2").cast(pl.Int64), groups.struct.field("3").cast(pl.Int64).fill_null(0)
    seconds = pl.when((hours < 24) & (minutes < 60)).then(hours * 3600 + minutes * 60)
    return seconds * pl.when(groups.struct.field("1") == "-").then(-1).otherwise(1)


def _day_letter(order: list[str]) -> str:
    """Which field gives the day. The last to be read wins, but a week needs a weekday to beat a day."""
    if "Y" in order and "y" not in order[order.index("Y") :]:
        return "Y"  # a week year makes Java ignore the month and the day
    weeks = [letter for letter in order if letter in "wWF"]
    days = [letter for letter in order if letter in "dD"]
    if weeks and (not days or ("E" in order and max(order.index("E"), order.index(weeks[-1])) > order.index(days[-1]))):
        return weeks[-1]
    return days[-1] if days else "F" if "E" in order else "d"


def _date(fields: _Fields) -> pl.Expr:
    one, letter = pl.lit(1, pl.Int64), _day_letter(list(fields))
    year = fields.get("Y" if letter == "Y" else "y", one * 1970)
    if "G" in fields:
        year = pl.when(fields["G"] == 0).then(1 - year).otherwise(year)
    month, count = fields.get("M", one) if letter in "dWF" else one, fields.get(letter.replace("Y", "w"), one)
    if letter == "d":
        return calendar.from_parts(year, month, count)
    first = shared(calendar.from_parts(year, month, 1))
    if letter == "D":
        return calendar.add_days(first, count - 1)
    to_weekday = fields.get("E", 0) - calendar.days_since_sunday(first)
    return calendar.add_days(first, (count - 1) * 7 + (to_weekday % 7 if letter == "F" else to_weekday))
