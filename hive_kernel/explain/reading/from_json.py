"""Reading the output of EXPLAIN FORMATTED."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from itertools import accumulate

from hive_kernel.explain import conventions, structure
from hive_kernel.explain.reading.limits import check_depth, refusal
from hive_kernel.explain.tree import DEPENDENCIES, STAGE_PLANS, VECTORIZATION, Line

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[][{}]')
_NOT_IN_TEXT = ("children", "OperatorId:", "OutputOperators:", "outputOperator:")


def read(text: str) -> list[Line]:
    document = _object(decoded(text))
    vectorization, dependencies, plans = (
        _object(document.get(title[:-1])) for title in (VECTORIZATION, DEPENDENCIES, STAGE_PLANS)
    )
    stages = [Line(f"Stage: {name}", members(_object(work))) for name, work in plans.items()]
    for stage in stages:
        for line in list(stage.walk()):
            _add_empty_lines(line)
        conventions.set_indents(stage)
    sections = [
        Line(VECTORIZATION, [Line(f"{name}: {_bracketed(value)}") for name, value in vectorization.items()]),
        Line(DEPENDENCIES, [dependency(name, _object(each)) for name, each in dependencies.items()]),
        Line(STAGE_PLANS, stages),
    ]
    return [section for section in sections if section.children]


def decoded(text: str) -> object:
    """The JSON with which the text begins."""
    steps = ((token in ("[", "{")) - (token in ("]", "}")) for token in _TOKEN.findall(text))
    check_depth(max(accumulate(steps), default=0) // 3)  # an operator may take three
    try:
        return json.JSONDecoder(strict=False, parse_int=str, parse_float=str).raw_decode(text.lstrip())[0]
    except json.JSONDecodeError as error:
        near = error.doc[max(error.pos - 30, 0) : error.pos + 30]
        raise refusal(
            f"The plan's JSON is cut short or damaged near {near!r}: {error.msg.removesuffix(' at')}."
        ) from None


def dependency(stage: str, relations: Mapping[str, object]) -> Line:
    lists = (f"{phrase}{relations[title]}" for title, phrase in structure.RELATIONS.items() if relations.get(title))
    return Line(stage + structure.IS_ROOT * ("ROOT STAGE" in relations) + "".join(lists))


def members(body: Mapping[str, object], depth: int = 0) -> list[Line]:
    """An operator's readers come last, though Hive 1 writes the keys in any order."""
    check_depth(depth)
    readers = [member for reader in _items(body.get("children", [])) for member in _object(reader).items()]
    own = [(key, value) for key, value in body.items() if key not in _NOT_IN_TEXT]
    return [_member(key, value, depth + 1) for key, value in own + readers]


def _member(key: str, value: object, depth: int) -> Line:
    if not any(isinstance(item, dict) for item in _items(value)):
        return Line(f"{key} {_text(value)}" if key else _text(value))
    if isinstance(value, dict) and conventions.is_map(Line(key)):
        return Line(key, [_entry(key, name, each, depth + 1) for name, each in value.items()])
    line = Line(key, operator_id=_text(_object(value).get("OperatorId:", "")))
    for item in _items(value):
        line.children += members(_object(item), depth)
    return line


def _entry(header: str, key: str, value: object, depth: int) -> Line:
    if header == "Edges:":
        edges = map(_object, _items(value))
        sources = (
            f"{edge.get('parent')} ({_text([edge[part] for part in ('type', 'partitions') if part in edge])})"
            for edge in edges
        )
        return Line(f"{key} <- {', '.join(sources)}")
    return Line(f"{key} ", members(value, depth)) if isinstance(value, dict) else Line(f"{key} {_text(value)}")


def _add_empty_lines(line: Line) -> None:
    """The text has these lines without a value, and the JSON leaves them out."""
    names = [child.text.partition(" ")[0] for child in line.children]
    if line.text == "keys:" and not names:
        line.children = [Line("0 "), Line("1 ")]
    elif (
        line.text == "properties:" and {"columns", "file.inputformat"} <= set(names) and "columns.comments" not in names
    ):
        line.children.insert(names.index("columns") + 1, Line("columns.comments "))
    elif line.text.endswith(" table definition") and "partition" in names:
        line.children.insert(names.index("partition") + 1, Line("raw input shape:"))


def _object(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _text(value: object) -> str:
    return ", ".join(item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in _items(value))


def _bracketed(value: object) -> str:
    return f"[{_text(value)}]" if isinstance(value, list) else _text(value)
