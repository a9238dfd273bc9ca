"""Rewriting one of Java's regular expressions piece by piece, for Polars' engine and for the `regex` package."""

from __future__ import annotations

import re

from hive_kernel.errors import HiveError, unsupported
from hive_kernel.functions.text.regex_sets import POSIX_SETS, SETS, OpenSet

LINE_ENDS = r"\n\r\u0085\u2028\u2029"
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "a": "\a", "e": "\x1b"}
LINE_BREAK = rf"(?:\r\n|[{SETS['v']}])"
_AT_END = rf"(?=(?:\r\n|[{LINE_ENDS}])?\Z)"
_ANCHORS: dict[str, tuple[str | None, str]] = {
    "A": (r"\A", r"\A"),
    "z": (r"\z", r"\Z"),
    "Z": (None, _AT_END),
    "b": (r"\b", r"\b"),
    "B": (r"\B", r"\B"),
    "G": (None, r"\G"),
    "R": (LINE_BREAK, LINE_BREAK),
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


class Translation:
    def __init__(self, pattern: str) -> None:
        self.groups = 0
        self.ends_before_newline = False
        self._pattern = pattern
        self.pieces: list[tuple[str | None, str]] = []  # for Polars, if it has an equivalent, and for Python
        self._flags = [""]  # those in force, for each open group
        self._sets: list[OpenSet] = []
        self._range = ""  # a set's last character, which a dash may follow
        at = 0
        while at < len(pattern):
            token = (_SET_TOKEN if self._sets else _TOKEN).match(pattern, at)
            assert token
            at = token.end()
            if token[0][0] == "\\" and len(token[0]) > 1:
                self._escape(token)
            elif self._sets:
                self._in_set(token)
            else:
                self._outside_set(token)
        if self._sets or len(self._flags) > 1:
            raise self.invalid("a bracket is not closed")

    def invalid(self, reason: str) -> HiveError:
        return HiveError(f"{self._pattern} is not a valid regular expression: {reason}.")

    def _both(self, text: str) -> None:
        self.pieces.append((text, text))

    def _atom(self, text: str) -> None:
        """Flags go on each atom, because Python does not let them change in mid-pattern."""
        self.pieces.append((f"(?i:{text})", f"(?i-f:{text})") if "i" in self._flags[-1] else (text, text))

    def _literal(self, character: str) -> None:
        text = character if character.isalnum() else f"\\U{ord(character):08x}"
        if self._range.endswith("-"):
            self._range += text
            self._end_range()
        elif self._sets:
            self._end_range()
            self._range = text
        elif character.isascii() or "u" in self._flags[-1]:
            self._atom(text)
        else:
            self._both(text)

    def _end_range(self) -> None:
        if self._range:
            self._sets[-1].add(self._range.replace("-", r"\-") if self._range.endswith("-") else self._range)
        self._range = ""

    def _members(self, members: str, negated: bool) -> None:
        whole = f"[{'^' * negated}{members}]"
        if self._range.endswith("-"):
            raise self.invalid("a range ends in a class of characters")
        if self._sets:
            self._end_range()
            self._sets[-1].add(whole)
        else:
            self._both(whole)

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
            self.pieces.append((None, f"(?P={token['named']})" if token["named"] else f"(?:\\{letter})"))
        elif letter.lower() in SETS:
            self._members(SETS[letter.lower()], letter.isupper())
        elif letter in _ANCHORS and not self._sets:
            self.pieces.append(_ANCHORS[letter])
        elif letter.isascii() and letter.isalnum() and letter not in _CONTROLS:
            raise self.invalid(f"\\{letter} has no meaning")
        else:
            self._literal(_CONTROLS.get(letter, letter))

    def _property(self, written: str) -> None:
        name = written[1:].strip("{}")
        self._members(POSIX_SETS.get(name) or f"\\p{{{name.removeprefix('Is')}}}", written[0] == "P")

    def _open_set(self, written: str) -> None:
        self._sets.append(OpenSet("^" in written))
        if written.endswith("]"):
            self._literal("]")

    def _in_set(self, token: re.Match[str]) -> None:
        if token[0] == "-" and self._range and not self._range.endswith("-"):
            self._range += "-"
        elif not (token["open"] or token["both"] or token[0] == "]"):
            self._literal(token[0])
        else:
            self._end_range()
            if token["open"]:
                self._open_set(token[0])
            elif token["both"]:
                self._sets[-1].intersect()
            elif len(self._sets) > 1:
                inner = self._sets.pop()
                self._sets[-1].add_set(inner)
            else:
                self._atom(str(self._sets.pop()))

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
            self.pieces.append((None if token["look"] else opening, opening))
        elif token["repeat"]:
            is_possessive = len(text) > 1 and text[-1] == "+"
            self.pieces.append((None if is_possessive else text, text))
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
            self.pieces.append((None, rf"(?<![^{LINE_ENDS}])(?!\Z)" if text == "^" else f"(?![^{LINE_ENDS}])"))
        elif text == "$":
            self.ends_before_newline = True
            self.pieces.append(("$", _AT_END))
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
