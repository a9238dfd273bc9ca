"""A user-level operator's attributes, under the names that plain EXPLAIN gives them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from hive_kernel.errors import HiveError
from hive_kernel.explain.reading import from_json
from hive_kernel.explain.reading.user_outline import Entry
from hive_kernel.explain.tree import Line

_RENAMED = {"Output": "outputColumnNames", "PartitionCols": "Map-reduce partition columns"}
_COUNTS = re.compile(r" ?\(rows=(\d{1,30})(/\d+)? ?width=(\d{1,30})\)")
_TABLE = re.compile(r"(\w+)@([^,]+),([^,]+),(.*?)Tbl:(\w+),Col:(\w+),?")
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*+"|'[^']*+'|[][(){}]|,(?=[A-Za-z][A-Za-z -]{0,40}:)""")
_CONDITION = re.compile(r"(?:([A-Z]+_\d+)\.(.*?)=([A-Z]+_\d+)\.(.*))?")
_JOIN_KIND = re.compile(r"\((Inner|Outer|(?:Left|Right|Full) \w+|Anti|Unique)\)(?:,|$)")


def work(entry: Entry) -> Line:
    body = _value(entry.rest)
    listed = [line for text in entry.attributes for pair in _pairs(text) for line in _attribute(*pair)]
    return Line(entry.name, (from_json.members(body) if isinstance(body, dict) else []) + listed)


def operator(entry: Entry) -> Line:
    lines, quality = [], ""
    for text in entry.attributes:
        if table := _TABLE.match(text):
            lines += [Line(f"alias: {table[3]}"), Line(f"table: {table[1]}.{table[2]}")]
            lines += [Line(f"{note.strip()}: true") for note in table[4].split(",") if note.strip()]
            text, quality = text[table.end() :], f" Basic stats: {table[5]} Column stats: {table[6]}"
        lines += [line for pair in _pairs(text) for line in _attribute(*pair)]
    if counts := _COUNTS.match(entry.rest):
        size = int(counts[1]) * int(counts[3])
        lines.append(Line(f"Statistics: Num rows: {counts[1]}{counts[2] or ''} Data size: {size}{quality}"))
    # Hive 2 names a sink after its edge: SHUFFLE, BROADCAST.
    name = "Reduce Output Operator" if entry.label.startswith("RS_") else entry.name
    return Line(name, lines, operator_id=entry.label)


def add_input_vertices(join: Line, entry: Entry, senders: Mapping[str, str]) -> None:
    """`senders` has the vertex of each sink that feeds the operator, by the sink's id."""
    if not (senders and join.name.endswith("Join Operator")) or join.find("input vertices"):
        return
    sinks = list(dict.fromkeys(re.findall(r"(?<=[:=,])[A-Z]+_\d+(?=\.)", "".join(entry.attributes))))
    tags = {sinks.index(sink): vertex for sink, vertex in senders.items() if sink in sinks}
    if not tags and join.name == "Map Join Operator":
        tags = _number_keys(join, list(dict.fromkeys(senders.values())))
    if tags:
        join.children.insert(0, Line("input vertices:", [Line(f"{tag} {tags[tag]}") for tag in sorted(tags)]))


def _number_keys(join: Line, small: list[str]) -> dict[int, str]:
    """Hive 1.2 names a map join's keys after their vertices. The big table is the one whose rows are all kept."""
    is_last = any(step.text.startswith("Right") for step in (join.find("condition map") or Line("")).children)
    tags = dict(enumerate(small, start=not is_last))
    keys = join.find("keys") or Line("")
    for key in keys.children:
        if named := re.match(r"(?:Map|Reducer|Union) \d+", key.text):
            tag = next((tag for tag in tags if tags[tag] == named[0]), len(small) if is_last else 0)
            key.text = f"{tag}{key.text[named.end() :]}"
    keys.children.sort(key=lambda key: key.text)
    return tags


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    """Hive 2 puts all attributes on one line."""
    start, depth, parts = 0, 0, []
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "," and depth == 0:
            parts.append(text[start : token.start()])
            start = token.end()
    for part in filter(None, [*parts, text[start:]]):
        name, _, value = part.partition(":")
        yield name, value


def _attribute(name: str, text: str) -> list[Line]:
    if name == "Conds":
        return _conditions(text)
    return from_json.members({f"{_RENAMED.get(name, name)}:": _value(text)})


def _value(text: str) -> object:
    try:
        return from_json.decoded(text) if text.startswith(("[", "{")) and text.endswith(("]", "}")) else text
    except HiveError:
        return text


def _conditions(text: str) -> list[Line]:
    """Reads `RS_3._col0=RS_4._col1(Inner),RS_3._col0=RS_5._col0(Left Outer)`."""
    parts = _JOIN_KIND.split(text)
    keys: dict[str, str] = {}
    steps = []
    for at, (condition, kind) in enumerate(zip(parts[::2], parts[1::2], strict=False)):
        sides = _CONDITION.match(condition)
        left, right = (sides[1], sides[3]) if sides and sides[1] else ("0", str(at + 1))
        keys.setdefault(left, (sides and sides[2]) or "")
        keys.setdefault(right, (sides and sides[4]) or "")
        steps.append(Line(f"{kind} Join {list(keys).index(left)} to {list(keys).index(right)}"))
    numbered = [Line(f"{at} {key}") for at, key in enumerate(keys.values())]
    return [Line("condition map:", steps), Line("keys:", numbered)] if steps else [Line(f"Conds: {text}")]
