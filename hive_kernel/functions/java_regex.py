"""Java's regular expressions, rewritten for Polars' engine or, where that lacks a feature, for Python's."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from hive_kernel.errors import HiveError, unsupported

LINE_ENDS = r"\n\r\u0085\u2028\u2029"

_SETS = {
    "d": "0-9",
    "w": "0-9A-Za-z_",
    "s": r" \t-\r",
    "h": r" \t\u00a0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000",
    "v": r"\n-\r\u0085\u2028\u2029",
}
_POSIX_SETS = {
    "Lower": "a-z",
    "Upper": "A-Z",
    "ASCII": r"\x00-\x7f",
    "Alpha": "A-Za-z",
    "Digit": "0-9",
    "Alnum": "0-9A-Za-z",
    "Punct": r"!-/:-@\[-`{-~",
    "Graph": "!-~",
    "Print": " -~",
    "Blank": r" \t",
    "Cntrl": r"\x00-\x1f\x7f",
    "XDigit": "0-9A-Fa-f",
    "Space": _SETS["s"],
}
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "a": "\a", "e": "\x1b"}
_AT_END = rf"(?=(?:\r\n|[{LINE_ENDS}])?\Z)"
# For Polars, then for Python. None where the engine has no equivalent.
_ANCHORS = {
    "A": (r"\A", r"\A"),
    "z": (r"\z", r"\Z"),
    "Z": (None, _AT_END),
    "b": (r"\b", r"(?u:\b)"),
    "B": (r"\B", r"(?u:\B)"),
    "R": (rf"(?:\r\n|[{_SETS['v']}])",) * 2,
}
_ESCAPE = r"""\\Q(?P<quoted>.*?)(?:\\E|\Z)
    |\\(?:u(?P<high>[dD][89abAB]\w\w)\\u(?P<low>[dD][c-fC-F]\w\w)
        |(?P<hex>u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|x\{[0-9a-fA-F]{1,6}\})
        |0(?P<octal>[0-3]?[0-7]{1,2})|c(?P<control>.)|(?P<property>[pP](?:\{\w+(?:=\w+)?\}|\w))
        |k<(?P<named>\w+)>|(?P<escaped>.))"""
_TOKEN = re.compile(
    _ESCAPE
    + r"""|(?P<flags>\(\?[a-zA-Z]*-?[a-zA-Z]*[:)])|(?P<look>\(\?(?:<?[=!]|>))|\(\?<(?P<group>\w+)>
    |(?P<repeat>(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?)|(?P<open>\[\^?\]?)|(?P<other>.)""",
    re.S | re.X,
)
_SET_TOKEN = re.compile(_ESCAPE + r"|(?P<open>\[\^?\]?)|(?P<both>&&)|(?P<other>.)", re.S | re.X)


@dataclass(frozen=True)
class JavaRegex:
    native: str | None  # for Polars
    python: re.Pattern[str] | None
    groups: int
    ends_before_newline: bool  # it has a $, which Polars matches only at the very end

    @property
    def can_match_nothing(self) -> bool:
        """The engines disagree on where an empty match may follow another match."""
        return bool(self.python and any(not m[0] for probe in ("", "a b") for m in self.python.finditer(probe)))


@lru_cache(maxsize=1024)
def translate(pattern: str) -> JavaRegex:
    translation = _Translation(pattern)
    native, python = translation.text(0), None
    try:
        if native is not None:
            pl.Series([""]).str.contains(native)
    except pl.exceptions.PolarsError:
        native = None
    try:
        python = None if (text := translation.text(1)) is None else re.compile(text, re.ASCII)
    except (re.error, OverflowError) as error:
        if native is None and "fixed-width" not in str(error):
            raise translation.invalid(getattr(error, "msg", str(error))) from None
    if native is None and python is None:
        raise unsupported(f"The regular expression {pattern}")
    return JavaRegex(native, python, translation.groups, translation.ends_before_newline)


class _Translation:
    def __init__(self, pattern: str) -> None:
        self.groups = 0
        self.ends_before_newline = False
        self._pattern = pattern
        self._pieces: list[tuple[str | None, str | None]] = []
        self._flags = [""]  # those in force, for each open group
        self._set_depth = 0
        at = 0
        while at < len(pattern):
            token = (_SET_TOKEN if self._set_depth else _TOKEN).match(pattern, at)
            assert token
            at = token.end()
            if token[0][0] == "\\" and len(token[0]) > 1:
                self._escape(token)
            elif self._set_depth:
                self._in_set(token)
            else:
                self._outside_set(token)
        if self._set_depth or len(self._flags) > 1:
            raise self.invalid("a bracket is not closed")

    def text(self, engine: int) -> str | None:
        pieces = [piece[engine] for piece in self._pieces]
        return None if None in pieces else "".join(filter(None, pieces))

    def invalid(self, reason: str) -> HiveError:
        return HiveError(f"{self._pattern} is not a valid regular expression: {reason}.")

    def _both(self, text: str) -> None:
        self._pieces.append((text, text))

    def _atom(self, text: str) -> None:
        """Flags go on each atom, because Python does not let them change in mid-pattern."""
        self._both(f"(?i:{text})" if "i" in self._flags[-1] and not self._set_depth else text)

    def _literal(self, character: str) -> None:
        text = character if character.isalnum() else f"\\U{ord(character):08x}"
        if character.isascii():
            self._atom(text)
        elif "u" in self._flags[-1] and "i" in self._flags[-1] and not self._set_depth:
            self._pieces.append((f"(?i:{text})", f"(?iu:{text})"))
        else:
            self._both(text)

    def _members(self, members: str, negated: bool, python_escape: str | None = None) -> None:
        whole = f"[{'^' * negated}{members}]"
        if not self._set_depth:
            self._both(whole)
        else:
            self._pieces.append((whole, python_escape) if negated else (members, members))

    def _escape(self, token: re.Match[str]) -> None:
        letter = token["escaped"] or ""
        if token["quoted"] is not None:
            for character in token["quoted"]:
                self._literal(character)
        elif token["high"]:
            self._literal(bytes.fromhex(token["high"] + token["low"]).decode("utf-16-be"))
        elif token["hex"] or token["octal"]:
            self._literal(
                chr(min(int(token["hex"].strip("ux{}"), 16), 0x10FFFF) if token["hex"] else int(token["octal"], 8))
            )
        elif token["control"]:
            self._literal(chr(ord(token["control"]) ^ 64))
        elif token["property"]:
            self._property(token["property"])
        elif token["named"] or letter in tuple("123456789"):
            self._pieces.append((None, f"(?P={token['named']})" if token["named"] else f"(?:\\{letter})"))
        elif letter.lower() in _SETS:
            self._members(_SETS[letter.lower()], letter.isupper(), token[0] if letter in "DWS" else None)
        elif letter in _ANCHORS and not self._set_depth:
            self._pieces.append(_ANCHORS[letter])
        elif letter.isascii() and letter.isalnum() and letter not in _CONTROLS:
            raise self.invalid(f"\\{letter} has no meaning")
        else:
            self._literal(_CONTROLS.get(letter, letter))

    def _property(self, written: str) -> None:
        name = written[1:].strip("{}")
        if name in _POSIX_SETS:
            self._members(_POSIX_SETS[name], written[0] == "P")
        else:
            self._pieces.append((f"\\{written[0]}{{{name.removeprefix('Is')}}}", None))

    def _open_set(self, written: str) -> None:
        opening = written.removesuffix("]")
        if self._set_depth:
            self._pieces.append((opening, None))
        else:
            self._both(f"(?{'i' * ('i' in self._flags[-1])}:{opening}")
        self._set_depth += 1
        if opening != written:
            self._literal("]")

    def _in_set(self, token: re.Match[str]) -> None:
        if token["open"]:
            self._open_set(token[0])
        elif token["both"]:
            self._pieces.append(("&&", None))
        elif token[0] == "]":
            self._set_depth -= 1
            self._both("]" if self._set_depth else "])")
        elif token[0] == "-" and self._is_range(token.start()):
            self._both("-")
        else:
            self._literal(token[0])

    def _is_range(self, dash: int) -> bool:
        """A dash is itself unless single characters stand on both sides of it."""
        is_single = re.compile(r"\w|\\U[0-9a-f]{8}").fullmatch
        before = [piece[0] or "" for piece in self._pieces[-2:]]
        return bool(is_single(before[-1])) and before[0] != "-" and self._pattern[dash + 1 : dash + 2] not in "[]"

    def _outside_set(self, token: re.Match[str]) -> None:
        text, flags = token[0], self._flags[-1]
        if token["open"]:
            self._open_set(text)
        elif token["flags"]:
            self._change_flags(text)
        elif text[0] == "(":
            self._flags.append(flags)
            self.groups += not token["look"]
            opening = f"(?P<{token['group']}>" if token["group"] else text
            self._pieces.append((None if token["look"] else opening, opening))
        elif token["repeat"]:
            is_possessive = len(text) > 1 and text[-1] == "+"
            self._pieces.append((None if is_possessive else text, text))
        elif text == ")":
            if len(self._flags) == 1:
                raise self.invalid("a ) closes nothing")
            self._flags.pop()
            self._both(")")
        elif text in "{\\":
            raise self.invalid(f"write \\{text} for the character itself")
        elif text == ".":
            self._both("(?s:.)" if "s" in flags else f"[^{LINE_ENDS}]")
        elif text in "^$" and "m" in flags:
            self._pieces.append((None, rf"(?<![^{LINE_ENDS}])(?!\Z)" if text == "^" else f"(?![^{LINE_ENDS}])"))
        elif text == "$":
            self.ends_before_newline = True
            self._pieces.append(("$", _AT_END))
        elif text in "^|":
            self._both(text)
        else:
            self._literal(text)

    def _change_flags(self, written: str) -> None:
        on, _, off = written[2:-1].partition("-")
        if set(on) - set("imsu"):
            raise unsupported(f"The flag {written} in a regular expression")
        flags = "".join(set(self._flags[-1] + on) - set(off))
        if written.endswith(":"):
            self._flags.append(flags)
            self._both("(?:")
        else:
            self._flags[-1] = flags
