"""Lines of JSON in the shape of a table's columns, with each primitive value still a text.

Python does this for all but flat lines, because Polars' reader matches names by case, has no maps and loses how a
number was written.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import polars as pl

from hive_kernel.errors import execution_error
from hive_kernel.on_demand import pa
from hive_kernel.storage.serdes.flat_json import like_the_first
from hive_kernel.types.batches import per_batch
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import STRING, ArrayType, HiveType, MapType, StructType

_Shape = Callable[[Any], Any]  # from what json gives, other than null
_KINDS: Mapping[type, str] = {
    dict: "an object",
    list: "an array",
    str: "a string",
    bytes: "a number",
    bool: "a boolean",
    type(None): "null",
}
_SHOWN_CHARACTERS = 80
_MANY_LINES, _MOST_LEFT = 1000, 0.8
# A number stays as it was written, and bytes tell it from a string.
_DECODER = json.JSONDecoder(parse_int=str.encode, parse_float=str.encode, parse_constant=str.encode)


def texts_in(line: pl.Expr, names: Sequence[str], types: Mapping[int, HiveType], origin: pl.Expr | None) -> pl.Expr:
    """A struct with a field for each of `types`."""
    shape, dtype = (
        _struct(names, types),
        polars_type(_with_texts(StructType(tuple(map(str, types)), (*types.values(),)))),
    )
    arrow_type = pl.Series(dtype=dtype).to_arrow().type

    def one_by_one(lines: pl.Series, origins: pl.Series) -> pl.Series:
        rows = []
        for text in lines.to_list():
            try:
                rows.append(None if text is None else shape(_DECODER.raw_decode(text.lstrip(" \t\r\n"))[0]))
            except (ValueError, OverflowError, RecursionError) as error:
                reason = error.msg if isinstance(error, json.JSONDecodeError) else error
                raise execution_error(
                    f"JsonSerDe needs one object on each line, but cannot read '{text[:_SHOWN_CHARACTERS]}' "
                    f"in {origins[len(rows)]}: {reason if text.strip() else 'the line is empty'}."
                ) from None
        return pl.Series(pa.array(rows, arrow_type))

    def read(lines: pl.Series, origins: pl.Series) -> pl.Series:
        """Each round takes the lines that are like the first one left, as long as that is many of them."""
        is_flat = all(each.is_primitive for each in types.values())
        if not is_flat or len(lines) < _MANY_LINES:
            return one_by_one(lines, origins)
        texts = like_the_first(lines, _slots(names, types), list(types.values()))
        if texts is None or texts.null_count() == len(texts):
            return one_by_one(lines, origins)
        if not (is_other := texts.is_null()).any():
            return texts
        finish = read if texts.null_count() < _MOST_LEFT * len(texts) else one_by_one
        others = finish(lines.filter(is_other), origins.filter(is_other))
        return texts.zip_with(~is_other, others.gather(is_other.cum_sum().clip(1) - 1))

    return per_batch(read, dtype, line, pl.lit("the file") if origin is None else origin)


def _with_texts(hive_type: HiveType) -> HiveType:
    match hive_type:
        case ArrayType(element=element):
            return ArrayType(_with_texts(element))
        case MapType(value=value):
            return MapType(STRING, _with_texts(value))
        case StructType(names=names, types=types):
            return StructType(names, tuple(map(_with_texts, types)))
    return STRING


def _shape(hive_type: HiveType) -> _Shape:
    match hive_type:
        case ArrayType(element=element):
            item = _shape(element)
            return lambda value: [None if each is None else item(each) for each in _expect(value, list)]
        case MapType(value=mapped):
            item = _shape(mapped)
            return lambda value: [
                (_text(key), None if each is None else item(each)) for key, each in _expect(value, dict).items()
            ]
        case StructType(names=names, types=types):
            return _struct(names, dict(enumerate(types)))
    return _integer if hive_type.is_integer else _number if hive_type.is_floating else _text


def _slots(names: Sequence[str], types: Mapping[int, HiveType]) -> dict[str, int]:
    """Which of `types` a member is for. It is found by its name in any case, or by a name such as _col0."""
    slots = {at: slot for slot, at in enumerate(types)}
    positions = {f"_col{at}": at for at in range(len(names))} | {name.lower(): at for at, name in enumerate(names)}
    return {name: slots[at] for name, at in positions.items() if at in slots}


def _struct(names: Sequence[str], types: Mapping[int, HiveType]) -> _Shape:
    shapes = list(map(_shape, types.values()))
    members = {name: (slot, shapes[slot]) for name, slot in _slots(names, types).items()}

    def shape(value: Any) -> tuple[Any, ...]:
        fields: list[Any] = [None] * len(shapes)
        for name, each in _expect(value, dict).items():
            if member := members.get(name.lower()):
                fields[member[0]] = None if each is None else member[1](each)
        return tuple(fields)

    return shape


def _expect(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise ValueError(f"it has {_KINDS[type(value)]} in place of {_KINDS[kind]}")
    return value


def _number(value: Any) -> Any:
    return b"0" if value == b"-0" else _expect(value, bytes)


def _integer(value: Any) -> Any:
    """A fraction is dropped."""
    return value if _expect(value, bytes).lstrip(b"-").isdigit() else str(int(float(value)))


def _text(value: Any) -> Any:
    if type(value) is str:
        return value.encode(errors="replace")  # half of a surrogate pair becomes ?, as in Java
    return value if type(value) is bytes else str(value).lower() if type(value) is bool else _expect(value, str)
