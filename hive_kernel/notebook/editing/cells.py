"""Which language the caret is in, and the answers for a whole cell."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

from hive_kernel.errors import HiveError
from hive_kernel.notebook.editing import commands, completion
from hive_kernel.notebook.editing.candidates import Candidate, Offer, fitting
from hive_kernel.notebook.editing.help import help_at
from hive_kernel.notebook.editing.place import Place, place_in
from hive_kernel.notebook.editing.schema import Schema
from hive_kernel.notebook.magics import HiveMagics
from hive_kernel.notebook.options import OPTIONS, read_request
from hive_kernel.syntax.drafts import left_open

_OBSTACLES = (HiveError, RecursionError)  # such as a catalog that cannot be read; running the cell tells of them
_CELL_MAGIC = re.compile(r"\s*%%hive(?=\s)")
_TUTORIAL_MAGIC = re.compile(r"\s*%%(?:exercise|chart)\b.*\n")
_RUNS_A_CELL = re.compile(r"(?:\s*%%(?:time|timeit|capture|prun)\b.*\n)+")
_LINE_MAGIC = re.compile(r"[ \t]*(?:[\w.,() ]+=\s*)?%hive(?=[ \t])")


class Hiveql(NamedTuple):
    """A cell's HiveQL, or a line's, on each side of the caret. It may begin with the magic's options."""

    before: str
    after: str
    has_options: bool = True

    @property
    def python(self) -> str | None:
        """What has been typed of a `{{value}}`."""
        found = re.search(r"\{\{([^{}\n]*)\Z", self.before)
        return found[1] if found and left_open(self.before[: found.start()]) is None else None


def hiveql_at(cell: str, at: int, is_default: bool) -> Hiveql | None:
    """`is_default` in the Hive kernel, where a cell without a magic is HiveQL."""
    if (wrapper := _RUNS_A_CELL.match(cell)) and at >= wrapper.end():
        return hiveql_at(cell[wrapper.end() :], at - wrapper.end(), is_default)
    if (magic := _TUTORIAL_MAGIC.match(cell)) and at >= magic.end():
        return Hiveql(cell[magic.end() : at], cell[at:], has_options=False)
    if is_default and not cell.lstrip().startswith("%"):
        return Hiveql(cell[:at], cell[at:], has_options=False)
    if magic := _CELL_MAGIC.match(cell):
        return Hiveql(cell[magic.end() : at], cell[at:]) if at > magic.end() else None
    magic = _LINE_MAGIC.match(cell, cell.rfind("\n", 0, at) + 1)
    return Hiveql(cell[magic.end() : at], cell[at:].partition("\n")[0]) if magic and at > magic.end() else None


def offer_in(text: Hiveql, magics: HiveMagics) -> Offer:
    if text.has_options and "\n" not in text.before:
        if path := re.search(r"\s(?:-f|--file)[ =]\s*['\"]?([^\s'\"]*)\Z", text.before):
            return commands.path_at(path[1])
        if (option := re.search(r"\s(-[\w-]*)\Z", text.before)) and not _script(text.before[: option.start()], True):
            return Offer(option[1], fitting(option[1], (Candidate(name, name, "option") for name in OPTIONS)))
    with suppress(*_OBSTACLES):
        if place := _place(text):
            typed, candidates = completion.complete(place, _schema(place, magics))
            return Offer(typed, [each._replace(kind=each.label) for each in candidates])
    return Offer("", [])


def help_in(text: Hiveql, magics: HiveMagics) -> str:
    with suppress(*_OBSTACLES):
        if place := _place(text):
            return help_at(place, _schema(place, magics))
    return ""


def _schema(place: Place, magics: HiveMagics) -> Schema:
    return Schema(magics._session._inventory, magics._frames(), place.earlier)


def _place(text: Hiveql) -> Place | None:
    script = _script(text.before, text.has_options)
    return None if script is None else place_in(script + text.after, len(script))


def _script(before: str, has_options: bool) -> str | None:
    """Without the options, or None if they are not in order."""
    line, newline, cell = before.partition("\n") if has_options else ("", "\n", before)
    try:
        script = read_request(line, cell if newline else None).script
    except HiveError:
        return None
    return script if newline else script.removesuffix("\n")
