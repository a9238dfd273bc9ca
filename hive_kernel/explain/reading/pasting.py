"""Finding the plans in pasted text, and taking off what the client and the clipboard added."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise, starmap, takewhile
from typing import NamedTuple

from hive_kernel.explain.reading import wrapping
from hive_kernel.explain.tree import DEPENDENCIES, STAGE_PLANS, VECTORIZATION

_SPACES = str.maketrans({"\xa0": " ", "\u2002": " ", "\u2003": " ", "\u3000": "  ", "\u200b": None, "\ufeff": None})
_RULE = re.compile(r"\+[-+]{3,}|\| *Explain *\|", re.I)
_ELLIPSIS = re.compile(r" *(\.{3,}|…+) *")
_JSON_KEYS = "STAGE DEPENDENCIES|STAGE PLANS|PLAN VECTORIZATION|optimizedSQL|CBOPlan|cboInfo"
# The lines with which a plan may begin, each with its layout and its place among the parts of one plan.
_OPENINGS = {
    re.compile(VECTORIZATION + "$"): ("text", 0),
    re.compile(DEPENDENCIES + "$"): ("text", 1),
    re.compile(STAGE_PLANS + "$"): ("text", 2),
    re.compile(r"Plan (not )?optimized by CBO"): ("user", 0),
    re.compile(r"Vertex dependency in root stage$"): ("user", 1),
    re.compile(rf'\{{ *"({_JSON_KEYS})"'): ("json", 0),
}
_USER_STAGE = ("user", 2)  # a user-level plan without shuffles may begin with a stage
_CLOSING = re.compile(r"Time taken: |[\d,]+ rows? selected|hive( ?\(\w+\))? ?>|\d+: jdbc:hive2:|```")
_OPEN_LITERAL = re.compile(
    r" {4,}+(?:(?:predicate|(?:key |value )?expressions|keys|aggregations|arguments|\w+ by"
    r"|Map-reduce partition columns):|\d+)"
    r"(?= )[^']*+(?:'[^']*+'[^']*+)*+(?<=[ ({])'(?!\)* \(type: )[^']*+"
)
_ANY_OPENING = re.compile(rf'STAGE.(PLANS|DEP)|PLAN.VECTORIZATION|Stage-\d|"({_JSON_KEYS})"')


class Pasted(NamedTuple):
    layout: str  # text, user or json
    lines: list[str]  # from the plan's first line up to the next plan, or to the client's next words
    was_boxed: bool  # by Beeline, whose padding hides the spaces at the end of a line


def plans_in(text: str) -> Iterator[Pasted]:
    if not _ANY_OPENING.search(text):
        return
    lines = _plain(text).split("\n")
    lines = lines if wrapping.is_wrapped(lines) else _with_whole_literals(lines)
    inside = [line.strip(" |") for line in lines if line.lstrip().startswith("| ")]
    if boxed := any(starmap(_opening, pairwise([*inside, ""]))):
        lines = [_unboxed(line) for line in lines if not _RULE.match(line.strip())]
    lines = [line for line in lines if not _ELLIPSIS.fullmatch(line)]
    for (start, layout), (end, _) in pairwise([*_openings(lines), (len(lines), "")]):
        own = list(takewhile(lambda line: not _CLOSING.match(line), lines[start:end]))
        yield Pasted(layout, own, boxed)


def _plain(text: str) -> str:
    """A string literal may hold odd spaces and line ends of its own, so text with Hive's exact titles stays."""
    if "PLANS:\n" not in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    is_exact = "STAGE PLANS:\n  Stage: " in text or '"STAGE PLANS":' in text
    return text.lstrip("\ufeff") if is_exact and "\n\xa0 \xa0" not in text else text.translate(_SPACES)


def _with_whole_literals(lines: list[str]) -> list[str]:
    """Hive prints the newlines in a literal as they are, and what follows one may look like anything."""
    whole, at = [], 0
    while at < len(lines):
        rest = range(at + 1, min(at + wrapping.MOST_PIECES, len(lines))) if _OPEN_LITERAL.fullmatch(lines[at]) else ()
        end = next((each for each in rest if lines[each].count("'") % 2), at)
        whole.append("\n".join(lines[at : end + 1]))
        at = end + 1
    return whole


def _unboxed(line: str) -> str:
    inner = line.lstrip()[1:].removeprefix(" ") if line.lstrip().startswith("|") else line
    return inner.rstrip()[:-1].rstrip() if inner.rstrip().endswith(" |") else inner


def _openings(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Where each plan starts, and its layout."""
    last = ("", 0)
    for at, (line, following) in enumerate(pairwise([*lines, ""])):
        if opening := _opening(line.strip(), following.strip()):
            if opening[0] != last[0] or (opening[1] <= last[1] and opening != _USER_STAGE):
                yield at, opening[0]
            last = opening
        elif _CLOSING.match(line):
            last = ("", 0)


def _opening(text: str, following: str) -> tuple[str, int] | None:
    if re.fullmatch(r"Stage-\d+", text) and re.match(r"[A-Z][\w -]*(Operator:?$|\{)|(Map|Reducer) \d", following):
        return _USER_STAGE
    text = text + following if text == "{" else text
    return next((opening for pattern, opening in _OPENINGS.items() if pattern.match(text)), None)
