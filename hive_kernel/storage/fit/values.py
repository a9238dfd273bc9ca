"""Values that their column turns into NULL, or cuts. The table's own SerDe is the judge."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from hive_kernel.storage.fit.sample import Finding, Line, Sample, and_others, shown
from hive_kernel.storage.fit.spellings import NULL_MARKERS, date_patterns, spelling_of
from hive_kernel.storage.serdes.delimited import DelimitedSerDe
from hive_kernel.syntax.cursor import quoted_if_needed
from hive_kernel.syntax.tokens import string_literal
from hive_kernel.types.model import (
    BIGINT,
    BINARY,
    DATE,
    DOUBLE,
    MAX_PRECISION,
    STRING,
    TIMESTAMP,
    BoundedText,
    DecimalType,
    HiveType,
)

_MOST_COLUMNS = 5  # warned of for one file
_COLUMNS_CHECKED = 200  # since each costs about a millisecond
_NUMBER = re.compile(r"[+-]?([0-9]+)(?:\.([0-9]+))?")
_CONVERT = "To keep the text, and convert it in queries"


class _Value(NamedTuple):
    line: Line
    text: str
    is_null: bool


def check_values(sample: Sample) -> Iterator[Finding]:
    """An empty field is an ordinary NULL."""
    columns = sample.definition.serde.columns
    types = {
        at: each.type
        for at, each in enumerate(columns[:_COLUMNS_CHECKED])
        if each.type.is_primitive and each.type != BINARY
    }
    texts = sample.decoded(dict.fromkeys(types, STRING))
    typed = texts | sample.decoded({at: hive_type for at, hive_type in types.items() if hive_type != STRING})
    values = {
        at: [
            _Value(line, text, is_null)
            for line, text, is_null in zip(
                sample.lines, texts[at].to_list(), typed[at].is_null().to_list(), strict=True
            )
            if text and text.strip()
        ]
        for at in types
    }
    yield from _check_null_marker(sample, values)
    findings = (
        _lost(sample, at, found) or _cut(sample, at, found) for at, found in values.items() if types[at] != STRING
    )
    yield from islice(filter(None, findings), _MOST_COLUMNS)


def _check_null_marker(sample: Sample, values: dict[int, list[_Value]]) -> Iterator[Finding]:
    """Takes the markers out of `values`. In a column of text, only NULL is surely one."""

    def is_marker(value: _Value) -> bool:
        return value.text == "NULL" or (value.is_null and value.text.strip().lower() in NULL_MARKERS)

    definition = sample.definition
    markers = [(at, value) for at, found in values.items() for value in found if is_marker(value)]
    for at in {at for at, _ in markers}:
        values[at] = [value for value in values[at] if not is_marker(value)]
    if not markers or not isinstance(definition.serde, DelimitedSerDe):
        return
    (at, first), own = markers[0], definition.layout.properties.get("serialization.null.format", r"\N")
    cause = (
        f"{first.line} has {shown(first.text)} in {definition.columns[at].name}{and_others(markers)}, which is not the"
        " table's marker for NULL. It is NULL as a number or a date, but stays text in a string."
    )
    if any(own in sample.fields(line) for line in sample.lines):
        yield Finding(f"{cause} The file has {shown(own)} too, and a table takes only one marker.")
    else:
        yield Finding(
            cause, definition.set_serde_properties({"serialization.null.format": first.text}), "To make it the marker"
        )


def _lost(sample: Sample, at: int, values: Sequence[_Value]) -> Finding | None:
    if not (lost := [value for value in values if value.is_null]):
        return None
    definition, column, texts = sample.definition, sample.definition.columns[at], [value.text for value in lost]
    name = quoted_if_needed(column.name)

    def cause(reason: str) -> str:
        return f"{_place(lost)} {reason}, so the {column.type} column {column.name} reads it as NULL."

    def converted(reason: str, conversion: str, hive_type: HiveType = column.type) -> Finding:
        change = definition.set_type(at, STRING)
        query = f"SELECT cast({conversion} AS {hive_type}) AS {name} FROM {definition.name}"
        return Finding(cause(reason), change and f"{change}; {query}", _CONVERT)

    if column.type.is_numeric and all(map(_NUMBER.fullmatch, texts)):
        reason = "is too large" if "." not in texts[0] or not column.type.is_integer else "is no whole number"
        return Finding(cause(reason), definition.set_type(at, _type_for(values, column.type)))
    if column.type == DATE and all(re.fullmatch(r"\d{4}-\d\d?-\d\d? \d\d?:\d\d:\d\d(\.\d+)?", text) for text in texts):
        if len(lost) == len(values):
            return Finding(cause("has a time of day"), definition.set_type(at, TIMESTAMP))
        return converted("has a time of day", name)
    if column.type.is_temporal and (patterns := date_patterns(texts)):
        reason = f"is written as {patterns[0]}" + "".join(f" or perhaps as {other}" for other in patterns[1:])
        properties = definition.layout.properties
        if column.type == TIMESTAMP and type(definition.serde) is DelimitedSerDe:
            formats = ",".join(filter(None, [properties.get("timestamp.formats"), patterns[0]]))
            return Finding(cause(reason), definition.set_serde_properties({"timestamp.formats": formats}))
        parsed = f"from_unixtime(unix_timestamp({name}, {string_literal(patterns[0])}))"
        return converted(reason, parsed if len(lost) == len(values) else f"coalesce({parsed}, {name})")
    spelling = spelling_of(texts, column.type)
    if spelling and spelling.conversion:
        has_fraction = column.type.is_integer and spelling.name in ("has a decimal comma", "is a percentage")
        conversion = re.sub(r"\$(?!1)", lambda _: name, spelling.conversion)
        return converted(spelling.name, conversion, DOUBLE if has_fraction else column.type)
    reason = spelling.name if spelling else f"is no {'number' if column.type.is_numeric else column.type}"
    return Finding(cause(reason), definition.set_type(at, STRING), "To keep the text")


def _cut(sample: Sample, at: int, values: Sequence[_Value]) -> Finding | None:
    column = sample.definition.columns[at]
    if isinstance(column.type, BoundedText):
        cut = [value for value in values if len(value.text.rstrip(" ")) > column.type.length]
        loss = f"all but {column.type.length} characters"
    elif column.type.is_integer:
        cut, loss = [value for value in values if re.search(r"\.0*[1-9]", value.text)], "its fraction"
    else:
        return None
    if not cut:
        return None
    cause = f"{_place(cut)} loses {loss} in the {column.type} column {column.name}."
    if all(re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", value.text) for value in cut) and column.type.is_integer:
        cause += " If the point stands between thousands, remove it from the file instead."
    wider = STRING if column.type.is_text else _type_for(values, column.type)
    return Finding(cause, sample.definition.set_type(at, wider))


def _place(values: Sequence[_Value]) -> str:
    return f"{shown(values[0].text)} on {values[0].line}{and_others(values)}"


def _type_for(values: Sequence[_Value], old: HiveType) -> HiveType:
    """With room for longer numbers than the sample has."""
    numbers = [match for value in values if (match := _NUMBER.fullmatch(value.text))]
    digits = max((len(number[1]) for number in numbers), default=0)
    scale = max([len(number[2] or "") for number in numbers] + [old.scale if isinstance(old, DecimalType) else 0])
    if old.is_integer and not scale and digits < 19:
        return BIGINT
    return DecimalType(MAX_PRECISION, scale) if digits + scale <= MAX_PRECISION else STRING
