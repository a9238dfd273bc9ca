"""The one exception that users see, and the place in their script that it points at."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Iterable

from hive_kernel.immutable import immutable

_CONTEXT = 60  # characters of a long line to show on each side of the caret
_GAP = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`)|\s+""", re.S)


@immutable(slots=True)
class Source:
    """One statement's text, and the line of the script on which it starts."""

    text: str
    first_line: int = 1
    files: tuple[str, ...] = ()  # each SOURCE that led to it, the innermost last


@immutable(slots=True)
class Span:
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def on_one_line(self) -> str:
        """With one space for each gap outside quotes."""
        return _GAP.sub(lambda found: found[1] or " ", self.text).strip()

    @property
    def line(self) -> int:
        return self.source.first_line + self.source.text.count("\n", 0, self.start)

    def through(self, last: Span) -> Span:
        return Span(self.source, self.start, last.end)

    def underlined(self) -> str:
        """The span's first line, with carets beneath the span."""
        text = self.source.text.replace("\t", " ")
        before = text[: self.start].rpartition("\n")[2]
        rest = text[self.start :].partition("\n")[0].rstrip()
        if len(before) > _CONTEXT:
            before = "..." + before[-_CONTEXT:]
        if len(rest) > _CONTEXT:
            rest = rest[:_CONTEXT] + "..."
        file = "".join(f"{path}, " for path in self.source.files[-1:])
        lead = f"  {file}line {self.line}: {before}"
        carets = "^" * max(1, display_width(rest[: self.end - self.start]))
        return f"{lead}{rest}\n{' ' * display_width(lead)}{carets}"


class HiveError(Exception):
    """A statement was refused, or failed. `code` is Hive's error number, where Hive has one."""

    def __init__(
        self, message: str, span: Span | None = None, code: int | None = None, *, kind: str = "SemanticException"
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self._span = span
        self._kind = kind

    @property
    def line(self) -> int | None:
        """The line of the script that is at fault, counted from 1."""
        return self._span.line if self._span else None

    def _at(self, span: Span | None) -> HiveError:
        """Point at `span`, unless a more exact place is already known."""
        self._span = self._span or span
        return self

    def _in_constant(self, span: Span | None) -> HiveError:
        """Hive computes a call of constants while it compiles, and blames a failure on the arguments."""
        return self if self._kind == "Unsupported" else HiveError(self.message, self._span or span, self.code or 10014)

    def __str__(self) -> str:
        number = f" [Error {self.code}]" if self.code else ""
        place = f"\n{self._span.underlined()}" if self._span else ""
        return f"{self._kind}{number}: {self.message}{place}"


def parse_error(message: str, span: Span) -> HiveError:
    return HiveError(message, span, kind="ParseException")


def execution_error(message: str, span: Span | None = None) -> HiveError:
    return HiveError(message, span, kind="Execution Error")


def unsupported(feature: str, span: Span | None = None) -> HiveError:
    """For what Hive can do and we cannot."""
    return HiveError(f"{feature} is not supported by hive-kernel.", span, kind="Unsupported")


def later_than_2_3(feature: str, release: str) -> str:
    """A warning about what we take and older clusters do not."""
    return f"{feature} came with Hive {release}. Hive 2.3 and any other release before {release} refuse it."


def did_you_mean(word: str, candidates: Iterable[str], cutoff: float = 0.7) -> str:
    """A sentence to append to a message, or nothing if no candidate is close."""
    spellings = {candidate.lower(): candidate for candidate in candidates}
    close = difflib.get_close_matches(word.lower(), spellings, n=1, cutoff=cutoff)
    return f" Did you mean {spellings[close[0]]}?" if close else ""


def display_width(text: str) -> int:
    """Columns in a monospaced font, where a Chinese character takes two."""
    return len(text) + sum(unicodedata.east_asian_width(character) in "WF" for character in text)
