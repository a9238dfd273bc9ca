"""Java's character sets, on Python's codecs."""

from __future__ import annotations

import codecs
import re

from hive_kernel.errors import HiveError

# Python has other codecs, such as hex and idna, which are no character sets.
_CHARACTER_SETS = re.compile(r"utf-(8|16|32)(-[bl]e)?|ascii|iso8859-\d+|cp\d+|gb\w+|big5\w*|shift_jis|euc_..|koi8-.")
_UNORDERED = ("utf-16", "utf-32")  # their names do not say which byte comes first


def find_codec(charset: str) -> str | None:
    try:
        codec = codecs.lookup(charset).name if re.fullmatch(r"[\w.:-]+", charset, re.ASCII) else ""
    except LookupError:
        return None
    return codec if _CHARACTER_SETS.fullmatch(codec) else None


def codec_of(charset: str) -> str:
    if codec := find_codec(charset):
        return codec
    raise HiveError(f"There is no character set {charset}. Some are UTF-8, UTF-16, ISO-8859-1, US-ASCII and GBK.")


def encode(text: str, codec: str, on_error: str = "replace") -> bytes:
    """Java puts the high byte first, and marks that only in UTF-16."""
    marked = f"\ufeff{text}" if text and codec == "utf-16" else text
    return marked.encode(f"{codec}-be" if codec in _UNORDERED else codec, on_error)


def decode(data: bytes, codec: str, on_error: str = "replace") -> str:
    marks = tuple("\ufeff".encode(f"{codec}-{end}") for end in ("be", "le")) if codec in _UNORDERED else b""
    return data.decode(codec if data.startswith(marks) else f"{codec}-be", on_error)
