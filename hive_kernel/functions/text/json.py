"""Reading values out of JSON text."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import polars as pl

from hive_kernel.functions.parameters import fixed
from hive_kernel.functions.registry import scalar
from hive_kernel.functions.text import json_spans
from hive_kernel.types import float_digits
from hive_kernel.types.batches import kept_where, per_batch
from hive_kernel.types.model import DOUBLE, STRING
from hive_kernel.types.rowwise import map_distinct

_NAME = re.compile(r"[A-Za-z_]\w*", re.A)
_STEP = re.compile(r"\.([\w:-]+)|\[([0-9]{1,9})\]", re.A)
_PLAIN_PATH = re.compile(rf"\$(?:{_STEP.pattern})+", re.A)
_KEY = re.compile(r"[\w\-:\s]+", re.A)
_SUBSCRIPT = re.compile(r"\[([0-9]{1,9}|\*)\]")
_NEEDLESS_BACKSLASH = re.compile(r'(\\["\\/bfnrtu])|\\(.)', re.S)
_ESCAPE = re.compile(r"\\(?:u(....)|.)")
# Results that Java spells differently from Polars: nested values, and -0, and very large or small numbers.
_REPRINTED = r"^[\[{]|^-?(?:[0-9]{8,}\.|0\.000|[0-9.]+[eE]|[0-9]{19})|^-0\.0$"


def _not_json(word: str) -> None:
    raise ValueError(word)


_DECODER = json.JSONDecoder(strict=False, parse_constant=_not_json)
_ENCODER = json.JSONEncoder(ensure_ascii=False)


@scalar(
    "get_json_object",
    takes=[STRING, fixed(STRING)],
    returns=STRING,
    example=("""get_json_object('{"a":[{"b":2}]}', '$.a[0].b')""", "2"),
)
def get_json_object(json_: pl.Expr, path: str) -> pl.Expr:
    """The value at a path: $ is the root, .name a member, [n] an item and [*] all items. NULL if there is none."""
    steps = [name or int(position) for name, position in _STEP.findall(path)] if _PLAIN_PATH.fullmatch(path) else []
    return _extract(json_, steps, lambda root: _follow(root, path))


def top_member(json_: pl.Expr, key: str) -> pl.Expr:
    """The key is no path: it may hold any character."""
    steps = [key] if re.fullmatch(r"[\w .:$@-]+", key) else []
    return _extract(json_, steps, lambda root: root.get(key) if isinstance(root, dict) else None)


def _extract(json_: pl.Expr, steps: Sequence[json_spans.Step], find: Callable[[Any], Any]) -> pl.Expr:
    """By the quickest means that is sure of Hive's answer: regular expressions, Polars' parser, or Python's."""

    def answers(documents: pl.Series) -> pl.Series:
        if not json_spans.are_worthwhile(documents, steps):
            return _from_parsed(documents, steps, find)
        usual = json_spans.found(documents, steps)
        if usual.null_count() == documents.null_count():
            return usual
        others = kept_where(documents, usual.is_null())
        if json_spans.are_worthwhile(others, steps):
            others = kept_where(others, ~json_spans.is_absent(others, steps))
        return usual.zip_with(usual.is_not_null(), _from_parsed(others, steps, find))

    return per_batch(answers, pl.String(), json_)


def _from_parsed(documents: pl.Series, steps: Sequence[json_spans.Step], find: Callable[[Any], Any]) -> pl.Series:
    """Polars follows the path, if there is one that it knows, in each document on which it agrees with Hive."""
    exactly = partial(map_distinct, lambda document: _text(find(_parsed(document))), pl.String())
    keys = [step for step in steps if isinstance(step, str)]
    if not (steps and isinstance(steps[0], str) and all(map(_NAME.fullmatch, keys))):
        return exactly(documents)
    path = "$" + "".join(f".{step}" if isinstance(step, str) else f"[{step}]" for step in steps)
    found = documents.str.json_path_match(path)
    # Hive also looks inside arrays, and forgives more faults in the text.
    may_be_missed = found.is_null() & documents.str.contains(rf'"{keys[-1]}"\s*:\s*[^n\s]')
    is_doubtful = may_be_missed | found.str.contains(_REPRINTED)
    return exactly(kept_where(documents, is_doubtful)).zip_with(is_doubtful, found) if is_doubtful.any() else found


def _parsed(document: str) -> Any:
    """Hive ignores whatever follows the first value."""
    standard = _NEEDLESS_BACKSLASH.sub(lambda m: m[1] or (f"\\u{ord(m[2]):04x}" if m[2].isascii() else m[2]), document)
    try:
        return _DECODER.raw_decode(standard.lstrip(" \t\r\n"))[0]
    except (ValueError, RecursionError):
        return None


def _follow(value: Any, path: str) -> Any:
    if path == "$":
        return value if isinstance(value, list | dict) else None
    starts_at_array = path.startswith(("$[", "$.["))
    if not path.startswith(("$[", "$.")) or not isinstance(value, list if starts_at_array else dict):
        return None
    for at, step in enumerate(path[1:].removeprefix(".").split(".")):
        if at or not starts_at_array:
            value = _member(value, key[0]) if (key := _KEY.match(step)) else None
        if subscripts := _SUBSCRIPT.findall(step):
            value = _items(value, subscripts)
    return value


def _member(value: Any, key: str) -> Any:
    """Of an array, the members of all its objects, in one flat array."""
    if not isinstance(value, list):
        return value.get(key) if isinstance(value, dict) else None
    members = [item[key] for item in value if isinstance(item, dict) and item.get(key) is not None]
    return [item for member in members for item in (member if isinstance(member, list) else [member])] or None


def _items(value: Any, subscripts: list[str]) -> Any:
    found = [value]
    for subscript in subscripts:
        chosen = slice(None) if subscript == "*" else slice(int(subscript), int(subscript) + 1)
        found = [item for array in found if isinstance(array, list) for item in array[chosen]]
    return found if len(found) > 1 else next(iter(found), None)


def _text(value: Any) -> str | None:
    text = value if value is None or isinstance(value, str) else _json_text(value).strip('"')
    return text and text.encode(errors="replace").decode()  # JSON can spell half of a character


def _json_text(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_json_text(key)}:{_json_text(member)}" for key, member in value.items()) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(_json_text, value))}]"
    if isinstance(value, str):
        return _ESCAPE.sub(lambda m: f"\\u{m[1].upper()}" if m[1] else m[0], _ENCODER.encode(value))
    if value in (math.inf, -math.inf):
        return f'"{json.dumps(value)}"'  # quoted inside an array or an object, and bare on its own
    if isinstance(value, float) and value and not 1e-3 <= abs(value) < 1e7:
        mantissa, exponent = f"{float_digits.one_by_one(value, DOUBLE).normalize():E}".split("E")
        return f"{mantissa if '.' in mantissa else mantissa + '.0'}E{int(exponent)}"
    return "null" if value is None else repr(value).lower()
