"""A server's error as one of ours, with a caret at the place that it names."""

from __future__ import annotations

import re
from collections.abc import Sequence

from hive_kernel.errors import HiveError, Source, Span

_HIVE = re.compile(
    r"(?:Error while \w+ statement: )?(?:FAILED: )?(?:(?P<kind>\w+Exception|Execution Error),? ?)?"
    r"(?:\[Error (?P<code>\d+)\]: |(?:[Ll]ine )?(?P<line>\d+):(?P<column>-?\d+) ){0,2}(?P<message>.*)",
    re.S,
)
_STACK_FRAMES = re.compile(r"\n\s+(?:at |\.\.\. \d+ more)[^\n]*")
_CAUSE = re.compile(r"\*(.*?)(?::-?\d+){0,2}", re.S)  # in a trace, an exception and not one of its frames
# Tez repeats the chain of causes for each attempt at a task.
_TEZ_DIAGNOSTICS = re.compile(r"(Vertex failed, [^\n]*?), diagnostics=\[.*\nCaused by: ([^\n]+).*", re.S)
_WORD = re.compile(r"`[^`]*`|\w+|\S")
_LONGEST_MESSAGE = 4000
_UNNUMBERED = range(10000), range(40000, 2**31)


class Refusal(Exception):
    """The server's own words. The session goes on."""

    def __init__(self, message: str, code: int | None = None, trace: Sequence[str] = ()) -> None:
        causes = [found[1] for line in trace if (found := _CAUSE.fullmatch(line))]
        super().__init__(f"{message}: {causes[-1]}" if causes and message == "Error running query" else message)
        self.code = code

    def about(self, source: Source, added: int = 0) -> HiveError:
        """`added` characters were sent before the source."""
        found = _HIVE.match(_STACK_FRAMES.sub("", str(self)).strip())
        assert found
        message, code = _TEZ_DIAGNOSTICS.sub(r"\1: \2", found["message"]), int(found["code"] or self.code or 0)
        message = message[:_LONGEST_MESSAGE] + "…" * (len(message) > _LONGEST_MESSAGE)
        place = _place(source, int(found["line"]), int(found["column"]), added) if found["line"] else None
        number = None if code < 0 or any(code in each for each in _UNNUMBERED) else code
        kind = found["kind"] or "Execution Error"
        return HiveError(message, place or Span(source, 0, len(source.text)), number, kind=kind)


def _place(source: Source, line: int, column: int, added: int) -> Span | None:
    """The server counts in the text that has the variables' values."""
    lines = source.text.split("\n")
    if "${" in source.text or column < 0 or not 0 < line <= len(lines):
        return None
    before = sum(len(each) + 1 for each in lines[: line - 1]) or -min(added, column)
    start = min(before + column, len(source.text))
    word = _WORD.match(source.text, start)
    return Span(source, start, word.end() if word else start)
