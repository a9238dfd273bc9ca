"""The patterns of java.text.SimpleDateFormat, in English and with weeks that start on Sunday."""

from __future__ import annotations

import re
from typing import NamedTuple

from hive_kernel.errors import HiveError
from hive_kernel.types import zones

MONTHS = "January February March April May June July August September October November December".split()
DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split()
_PIECE = re.compile(r"(?P<field>([A-Za-z])\2*)|''|'(?P<quoted>(?:[^']|'')*+)'|(?P<plain>[^A-Za-z']+)|'")
_LETTERS = "GyYMLwWDdFEuaHkKhmsSzZX"
_PLAIN_FIELDS = {"yyyy": "%Y", "MM": "%m", "MMM": "%b", "dd": "%d", "HH": "%H", "mm": "%M", "ss": "%S"}


class Piece(NamedTuple):
    """A run of one pattern letter, or plain text."""

    letter: str | None
    text: str

    @property
    def is_number(self) -> bool:
        return (
            self.letter is not None and self.letter not in "GEazZX" and not (self.letter == "M" and len(self.text) > 2)
        )


class ZoneName(NamedTuple):
    short: str
    long: str
    seconds_east: int


def _standard_and_summer(standard: str, summer: str, long: str, hours: float) -> list[ZoneName]:
    """`long` has {} where the names differ."""
    seasons = ("Standard ", "Daylight ") if summer.endswith("DT") else ("", "Summer ")
    return [
        ZoneName(short, long.format(season), int((hours + added) * 3600))
        for added, (short, season) in enumerate(zip((standard, summer), seasons, strict=True))
    ]


# The commoner ones. Of two with the same short name, Java reads the first, unless the other is the session's.
_ZONE_NAMES = [
    ZoneName("UTC", "Coordinated Universal Time", 0),
    ZoneName("GMT", "Greenwich Mean Time", 0),
    ZoneName("BST", "British Summer Time", 3600),
    ZoneName("SGT", "Singapore Time", 8 * 3600),
    *_standard_and_summer("HST", "HDT", "Hawaii {}Time", -10),
    *_standard_and_summer("AKST", "AKDT", "Alaska {}Time", -9),
    *_standard_and_summer("PST", "PDT", "Pacific {}Time", -8),
    *_standard_and_summer("MST", "MDT", "Mountain {}Time", -7),
    *_standard_and_summer("CST", "CDT", "Central {}Time", -6),
    *_standard_and_summer("EST", "EDT", "Eastern {}Time", -5),
    *_standard_and_summer("WET", "WEST", "Western European {}Time", 0),
    *_standard_and_summer("CET", "CEST", "Central European {}Time", 1),
    *_standard_and_summer("EET", "EEST", "Eastern European {}Time", 2),
    *_standard_and_summer("IST", "IDT", "Israel {}Time", 2),
    *_standard_and_summer("IST", "IDT", "India {}Time", 5.5),
    *_standard_and_summer("CST", "CDT", "China {}Time", 8),
    *_standard_and_summer("HKT", "HKST", "Hong Kong {}Time", 8),
    *_standard_and_summer("JST", "JDT", "Japan {}Time", 9),
    *_standard_and_summer("KST", "KDT", "Korea {}Time", 9),
    *_standard_and_summer("NZST", "NZDT", "New Zealand {}Time", 12),
]


def zone_names(session_zone: str) -> list[ZoneName]:
    """Those nearest to the session's zone come first, if they share its short name."""
    standard = zones.seasons(session_zone)[0]
    own = [at for at, name in enumerate(_ZONE_NAMES) if name[::2] == (standard.tzname(), zones.seconds_east(standard))]
    return [name for at in own for name in _ZONE_NAMES[at : at + 2]] + _ZONE_NAMES


def fault(pattern: str) -> str | None:
    """Why Java does not take the pattern."""
    for piece in _PIECE.finditer(pattern):
        field = piece["field"] or ""
        if piece[0] == "'":
            return f"{pattern} is not a valid date pattern: a quote is not closed."
        if field.startswith("XXXX"):
            return f"{pattern} is not a valid date pattern: X stands at most three times."
        if field[:1] not in _LETTERS:
            return f"{pattern} is not a valid date pattern: put the letter {field[0]} in single quotes."
    return None


def pieces(pattern: str) -> list[Piece]:
    if reason := fault(pattern):
        raise HiveError(reason)
    found = []
    for piece in _PIECE.finditer(pattern):
        text = piece["field"] or piece["plain"] or (piece["quoted"] or "''").replace("''", "'")
        found.append(Piece(text[0].replace("L", "M") if piece["field"] else None, text))
    return found


def plain_layout(pattern: str) -> str:
    """For `types/plain_times.py`. A field that it does not know is %?."""
    return "".join(
        _PLAIN_FIELDS.get(text, "%?") if letter else text.replace("%", "%?") for letter, text in pieces(pattern)
    )


def likely_mistake(pattern: str) -> str | None:
    """A warning for a letter that is valid, but among the others seldom meant."""
    letters = set() if fault(pattern) else {piece.letter for piece in pieces(pattern)}
    if re.search("%[Ymd]", pattern):
        slip = "% is a plain character, unlike in MySQL or Python. Hive's patterns look like yyyy-MM-dd HH:mm:ss"
    elif "Y" in letters and "w" not in letters:
        slip = "Y is the year of the week, which is wrong around New Year. The calendar's year is y"
    elif {"D", "M"} <= letters and "d" not in letters:
        slip = "D is the day of the year. The day of the month is d"
    elif {"y", "m"} <= letters and not letters & set("MDHhKk"):
        slip = "m is the minute. The month is M"
    elif {"h", "m"} <= letters and not letters & set("aHk"):
        slip = "h is the hour from 1 to 12. The hour from 0 to 23 is H"
    else:
        return None
    return f"In the date pattern {pattern}, {slip}."
