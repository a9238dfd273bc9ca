"""As much of Thrift's compact protocol as it takes to read or change a Parquet footer and keep the rest as it was."""

from __future__ import annotations

import io
from typing import Any, NamedTuple

_TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _SET, _MAP, _STRUCT = range(1, 13)
_WIDTHS = {_TRUE: 1, _FALSE: 1, _BYTE: 1, _DOUBLE: 8}
_LONG_LIST = 15


class Field(NamedTuple):
    kind: int
    value: Any  # an integer stays in zigzag form, and a list is the kind of its items and the items


Struct = dict[int, Field]


def integer(natural: int) -> Field:
    return Field(_I32, natural * 2)


def natural(struct: Struct, number: int) -> int:
    """A count or an offset, or 0 if it is absent."""
    value, is_negative = divmod(struct[number].value if number in struct else 0, 2)
    if is_negative or value >= 2**63:
        raise ValueError("a number in the footer is out of range")
    return int(value)


def increase(struct: Struct, number: int, amount: int) -> None:
    struct[number] = Field(struct[number].kind, (natural(struct, number) + amount) * 2)


def extend(struct: Struct, number: int, more: list[Struct]) -> None:
    struct[number] = Field(_LIST, (_STRUCT, items(struct, number) + more))


def items(struct: Struct, number: int) -> list[Struct]:
    return list(struct[number].value[1])


def decode(data: bytes) -> Struct:
    return dict(_read(io.BytesIO(data), _STRUCT))


def encode(struct: Struct) -> bytes:
    return _written(_STRUCT, struct)


def read_varint(stream: io.BytesIO) -> int:
    number = shift = 0
    while (byte := stream.read(1)[0]) & 0x80:
        number |= (byte & 0x7F) << shift
        shift += 7
    return number | byte << shift


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)


def _read(stream: io.BytesIO, kind: int) -> Any:
    if kind in (_I16, _I32, _I64):
        return read_varint(stream)
    if kind == _STRUCT:
        struct, number = {}, 0
        while header := stream.read(1)[0]:
            step, kind = divmod(header, 16)
            number = number + step if step else read_varint(stream) // 2
            struct[number] = Field(kind, None if kind in (_TRUE, _FALSE) else _read(stream, kind))
        return struct
    if kind in (_LIST, _SET):
        size, kind = divmod(stream.read(1)[0], 16)
        return kind, [_read(stream, kind) for _ in range(read_varint(stream) if size == _LONG_LIST else size)]
    return stream.read(read_varint(stream) if kind == _BINARY else _WIDTHS[kind])


def _written(kind: int, value: Any) -> bytes:
    if kind in (_I16, _I32, _I64):
        return _varint(value)
    if kind == _STRUCT:
        parts, last = [], 0
        for number, field in sorted(value.items()):
            step, last = number - last, number
            parts.append(
                bytes([step * 16 + field.kind]) if 0 < step < 16 else bytes([field.kind]) + _varint(number * 2)
            )
            parts.append(b"" if field.value is None else _written(*field))
        return b"".join(parts) + b"\0"
    if kind in (_LIST, _SET):
        kind, values = value
        size = _varint(len(values)) if len(values) >= _LONG_LIST else b""
        return bytes([min(len(values), _LONG_LIST) * 16 + kind]) + size + b"".join(_written(kind, it) for it in values)
    return (_varint(len(value)) if kind == _BINARY else b"") + bytes(value)
