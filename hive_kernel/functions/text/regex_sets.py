"""The sets of characters in Java's regular expressions, written so that both of our engines read them."""

from __future__ import annotations

from dataclasses import dataclass

SETS = {
    "d": "0-9",
    "w": "0-9A-Za-z_",
    "s": r" \t-\r",
    "h": r" \t\u00a0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000",
    "v": r"\n-\r\u0085\u2028\u2029",
}
POSIX_SETS = {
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
    "Space": SETS["s"],
}


@dataclass
class OpenSet:
    """Java 8 negates only a set's own members, and not the sets inside it."""

    is_negated: bool
    members: str = ""
    excluded: str = ""  # the own members that are still to be taken out
    intersected: str = ""  # what stood before each &&

    def add(self, members: str) -> None:
        if self.is_negated:
            self.excluded += members
        else:
            self.members += members

    def add_set(self, inner: OpenSet) -> None:
        self.members, self.excluded = self._so_far() + str(inner), ""

    def intersect(self) -> None:
        self.intersected += f"[{self._so_far()}]&&" * bool(self._so_far())
        self.is_negated, self.members, self.excluded = False, "", ""

    def _so_far(self) -> str:
        if not self.excluded:
            return self.members
        return f"[[{self.members}]--[{self.excluded}]]" if self.members else f"[^{self.excluded}]"

    def __str__(self) -> str:
        return f"[{(self.intersected + self._so_far()).removesuffix('&&')}]"
