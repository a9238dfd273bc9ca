"""The lines of a user-level plan as a tree of stages, vertices and operators."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from hive_kernel.explain import structure
from hive_kernel.explain.reading import vocabulary, wrapping
from hive_kernel.explain.reading.limits import check_depth
from hive_kernel.explain.tree import Line

_LEAD = re.compile(r"(?P<margin>[\s|]*)(?P<arrow><- ?)?(?P<repeated>Please refer to the previous )?")
_KINDS = {
    "stage": re.compile(r"(?P<name>Stage-\d+)(?P<label>)(?P<rest>\(CONDITIONAL.*|)$"),
    "vertex": re.compile(r"(?P<name>(Map|Reducer|Union) \d+)( \[(?P<label>[A-Z_]+)\])?(?P<rest>[a-z, ]*)$"),
    "operator": re.compile(r"(?P<name>[A-Z][\w -]{0,60}) \[(?P<label>[A-Z_]+\d+)\](?P<rest>.*)"),
    "work": re.compile(r"(?P<name>[A-Z][\w -]{0,60}:?)(?P<label>)(?P<rest>\{.*|)$"),
}
_HEADING = re.compile(r"Plan (not )?optimized|Vertex dependency in|(Map|Reducer|Union) \d+ <- ")
_JOIN_STEP = re.compile(r"\((?:Inner|Outer|(?:Left|Right|Full) \w+|Anti)\)|Join ?\d+ to")
_ATTRIBUTE = re.compile(r"[A-Za-z#][A-Za-z -]{1,40}:|\w+@")


@dataclass
class Entry:
    kind: str  # stage, work, vertex or operator
    name: str
    label: str = ""  # an operator's id, or the kind of a vertex's edge
    rest: str = ""
    margin: int = -1
    has_arrow: bool = False
    is_repeated: bool = False  # it only refers to an earlier entry
    attributes: list[str] = field(default_factory=list)
    inputs: list[Entry] = field(default_factory=list)


def outline(lines: Sequence[str]) -> tuple[list[Entry], list[Line], str]:
    """The outermost entries, the edges between the vertices, and the plan's own text."""
    own = _mended(wrapping.unfolded(lines))
    edges = [Line(text) for line in own if vocabulary.ENTRIES["Edges"].match(text := line.strip())]
    entries = _entries(own)
    root = Entry("", "")
    path = [root]
    is_flat = len(entries) > 1 and entries[1].margin <= entries[0].margin
    sources = dict(map(structure.edges_into, edges))
    for entry in entries:
        if is_flat:
            del path[_level(path, entry, sources) + 1 :]
        while not is_flat and path[-1].margin >= entry.margin:
            path.pop()
        path[-1].inputs.append(entry)
        path.append(entry)
        check_depth(len(path))
    return root.inputs, edges, "\n".join(own).rstrip() + "\n"


def _mended(lines: Sequence[str]) -> list[str]:
    """Up to the plan's end, with wrapped lines joined."""
    kept, pieces = [lines[0]], 0
    is_compact = any("(rows=" in line for line in lines)
    for line, following in pairwise([*lines[1:], ""]):
        text, last = _text(line), _text(kept[-1])
        if _kind(last) in ("", "work") and (whole := vocabulary.respelled(last, text)):
            kept[-1] = kept[-1].rstrip().removesuffix(last) + whole
        elif not text or _HEADING.match(text) or _kind(text) not in ("", "work") or "<-" in line.removesuffix(text):
            kept.append(line)
        elif pieces > wrapping.MOST_PIECES or not (last or _is_plain(kept, text)):
            break
        elif not last or _starts_a_line(last, text, following.strip(), is_compact):
            kept.append(line)
        else:
            kept[-1] = kept[-1] + line if '"' in last[-30:] else wrapping.glued(kept[-1], line)
        pieces = 0 if kept[-1] is line else pieces + 1
    return kept


def _starts_a_line(last: str, text: str, following: str, is_compact: bool) -> bool:
    """In the compact layout of Hive 2, all of an operator's attributes are on one line."""
    if wrapping.has_open_bracket(last) or wrapping.is_unfinished(last):
        return False
    if _kind(last) == "stage" or _kind(text + following) == "operator" or vocabulary.respelled(text, following):
        return True
    is_second = is_compact and not _kind(last) and not text.startswith("table:")
    return bool(_ATTRIBUTE.match(text)) and not is_second


def _is_plain(kept: Sequence[str], text: str) -> bool:
    """Whether a line after a blank one is the plan's, as in text that is double-spaced."""
    return len(kept) > 3 and not kept[1].strip() and not kept[-3].strip() and text.isascii() and ": " not in text[:20]


def _text(line: str) -> str:
    return _LEAD.sub("", line, count=1).rstrip()


def _kind(text: str) -> str:
    return next((kind for kind, pattern in _KINDS.items() if pattern.match(text)), "")


def _entries(lines: Sequence[str]) -> list[Entry]:
    entries: list[Entry] = []
    for line in lines:
        text, lead = _text(line), _LEAD.match(line)
        kind = _kind(text)
        if kind == "work" and not (entries and entries[-1].kind == "stage"):
            kind = ""
        if kind and lead and (found := _KINDS[kind].match(text)):
            margin = len(lead["margin"]) + bool(lead["arrow"])  # an arrow stands level with the operator that it feeds
            flags = bool(lead["arrow"]), bool(lead["repeated"])
            entries.append(Entry(kind, found["name"], found["label"] or "", found["rest"], margin, *flags))
        elif entries and text and not _HEADING.match(text):
            entries[-1].attributes.append(text)
    return entries


def _level(path: Sequence[Entry], entry: Entry, edges: Mapping[str, list[tuple[str, str]]]) -> int:
    """Where indentation is lost, an entry feeds the nearest one that still lacks an input."""
    top = len(path) - 1
    levels = range(top, 0, -1)
    stages = [at for at in levels if path[at].kind == "stage"]
    if entry.kind == "stage":
        return next((at for at in levels if path[at].kind == "work" and (at == top or not entry.is_repeated)), 0)
    if entry.kind == "work" or (entry.kind == "vertex" and not entry.has_arrow):
        return stages[0] if stages else 0
    for at in levels:
        if _lacks(path[: at + 1], entry, edges):
            return at
    return next((at for at in levels if path[at].kind in ("work", "stage")), 0)


def _lacks(path: Sequence[Entry], entry: Entry, edges: Mapping[str, list[tuple[str, str]]]) -> bool:
    last = path[-1]
    if last.is_repeated or last.kind in ("stage", "work"):
        return False
    if last.name.startswith("Union "):
        return entry.label == "CONTAINS" and (last.name, "CONTAINS") in edges.get(entry.name, ())
    if last.kind == "vertex":  # a vertex may have several sinks
        return (
            last.has_arrow
            and not entry.has_arrow
            and (not last.inputs or not entry.label.startswith("FS_") or last.label == "CONTAINS")
        )
    if last.name == "TableScan":  # a bloom filter may be sent to it
        return (
            entry.label == "BROADCAST_EDGE"
            and "bloom_filter" in "".join(each for above in path[-3:] for each in above.attributes)
            and entry.name.startswith("Reducer")
            and any(source == entry.name for source, _ in edges.get(_vertex(path), ()))
        )
    return len(last.inputs) <= len(_JOIN_STEP.findall("".join(last.attributes)))


def _vertex(path: Sequence[Entry]) -> str:
    named = [
        each for above in path for each in ([above] if above.kind != "stage" else above.inputs) if each.kind == "vertex"
    ]
    return named[-1].name if named else ""
