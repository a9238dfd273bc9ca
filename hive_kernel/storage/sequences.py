"""The bytes of Hadoop's SequenceFile: a header, then records or compressed blocks of them, with sync marks between.

Damage raises ValueError or EOFError.
"""

from __future__ import annotations

import os
import struct
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from typing import BinaryIO, NamedTuple

from hive_kernel.errors import unsupported
from hive_kernel.storage.compression import PIECE_BYTES, UNCOMPRESSED, Codec, codec_by_class, read_exactly

MAGIC = b"SEQ\x06"
_TEXT, _BYTES = "org.apache.hadoop.io.Text", "org.apache.hadoop.io.BytesWritable"
_EMPTY_KEY = bytes(4)
_SYNC_ESCAPE, _SYNC_BYTES = b"\xff" * 4, 16
_SYNC_INTERVAL, _BLOCK_BYTES = 102_400, 1_000_000  # Hadoop's
_LENGTHS = struct.Struct(">II")  # of a record, and of its key


class Header(NamedTuple):
    value_class: str
    codec: Codec
    has_blocks: bool
    sync: bytes  # with its escape

    @staticmethod
    def new(codec: Codec, has_blocks: bool) -> Header:
        return Header(_TEXT, codec, has_blocks, _SYNC_ESCAPE + os.urandom(_SYNC_BYTES))


class Batch(NamedTuple):
    values: list[bytes]
    offsets: list[int]  # of each value's record or block, with any sync mark before it


def read_header(source: BinaryIO) -> Header:
    def text() -> str:
        return _read_sized(source).decode(errors="replace")

    if source.read(len(MAGIC)) != MAGIC:
        raise ValueError("it is not a SequenceFile of version 6")
    _key_class, value_class, (is_compressed, has_blocks) = text(), text(), read_exactly(source, 2)
    codec_class = text() if is_compressed else None
    for _ in range(2 * int.from_bytes(read_exactly(source, 4))):  # metadata
        text()
    sync = _SYNC_ESCAPE + read_exactly(source, _SYNC_BYTES)
    if value_class not in (_TEXT, _BYTES):
        raise unsupported(f"The value class {value_class} in {source.name}")
    codec = UNCOMPRESSED if codec_class is None else codec_by_class(codec_class, f" in {source.name}")
    return Header(value_class, codec, bool(has_blocks), sync)


def read(source: BinaryIO) -> Iterator[Batch]:
    header = read_header(source)
    content = _text_content if header.value_class == _TEXT else _bytes_content
    for values, offsets in (_read_blocks if header.has_blocks else _read_records)(source, header):
        yield Batch(list(map(content, values)), offsets)


def _read_records(source: BinaryIO, header: Header) -> Iterator[Batch]:
    start, data, is_compressed = source.tell(), b"", header.codec != UNCOMPRESSED
    file_size = os.fstat(source.fileno()).st_size
    while piece := source.read(max(PIECE_BYTES, len(data))):
        data += piece
        values, offsets, at, size = [], [], 0, len(data)
        while (body := at + _LENGTHS.size) <= size:
            length, key_length = _LENGTHS.unpack_from(data, at)
            if length == 0xFFFFFFFF:
                if (body := body + len(header.sync)) > size:
                    break
                if not data.startswith(header.sync, at):
                    raise ValueError("a sync mark is wrong")
                length, key_length = _LENGTHS.unpack_from(data, body - _LENGTHS.size)
            if key_length > length or start + body + length > file_size:
                raise ValueError("a record is cut short")
            if body + length > size:
                break
            values.append(data[body + key_length : body + length])
            offsets.append(start + at)
            at = body + length
        yield Batch([_decompressed(value, header.codec) for value in values] if is_compressed else values, offsets)
        start, data = start + at, data[at:]
    if data not in (b"", header.sync):
        raise ValueError("a record is cut short")


def _read_blocks(source: BinaryIO, header: Header) -> Iterator[Batch]:
    while sync := source.read(len(header.sync)):
        offset = source.tell() - len(sync)
        if sync != header.sync:
            raise ValueError("a sync mark is wrong")
        count = _read_number(source)
        _key_lengths, _keys, packed_lengths, packed_values = (_read_sized(source) for _ in range(4))
        lengths, data = (BytesIO(_decompressed(packed, header.codec)) for packed in (packed_lengths, packed_values))
        values = [data.read(_read_number(lengths)) for _ in range(count)]
        if lengths.read(1) or data.read(1):
            raise ValueError("a block has more values than it says")
        yield Batch(values, [offset] * count)


def _decompressed(data: bytes, codec: Codec) -> bytes:
    return b"".join(codec.decompress(BytesIO(data)))


def _text_content(value: bytes) -> bytes:
    if 0 < len(value) <= 128 and value[0] == len(value) - 1:
        return value[1:]
    source = BytesIO(value)
    return _checked(_read_number(source), source.read())


def _bytes_content(value: bytes) -> bytes:
    return _checked(int.from_bytes(value[:4]), value[4:])


def _checked(length: int, content: bytes) -> bytes:
    if length != len(content):
        raise ValueError("a value has the wrong length")
    return content


def _read_number(source: BinaryIO) -> int:
    """Hadoop's VInt, if it is not negative: one byte below 128, or a byte that says how many follow."""
    if not (first := source.read(1)):
        raise EOFError("it ends too early")
    if first[0] < 128:
        return first[0]
    if not 0x8C <= first[0] <= 0x8F:
        raise ValueError("a length is out of range")
    return int.from_bytes(read_exactly(source, 0x90 - first[0]))


def _read_sized(source: BinaryIO) -> bytes:
    return read_exactly(source, _read_number(source))


def write(header: Header, contents: Iterable[bytes]) -> Iterator[bytes]:
    def compress(data: bytes) -> bytes:
        return b"".join(header.codec.compress([data]))

    is_compressed = header.codec != UNCOMPRESSED
    yield MAGIC + _sized(_BYTES.encode()) + _sized(header.value_class.encode())
    yield bytes([is_compressed, header.has_blocks]) + _sized(header.codec.java_class.encode()) * is_compressed
    yield bytes(4) + header.sync[-_SYNC_BYTES:]  # no metadata
    values = map(_sized, contents)
    if header.has_blocks:
        for block in _runs(values, _BLOCK_BYTES, len(_EMPTY_KEY)):
            yield header.sync + _block(block, compress)
    else:
        runs = _runs(
            map(compress, values) if is_compressed else values, _SYNC_INTERVAL, _LENGTHS.size + len(_EMPTY_KEY)
        )
        for at, run in enumerate(runs):
            yield header.sync if at else b""
            yield b"".join(
                [_LENGTHS.pack(len(_EMPTY_KEY) + len(value), len(_EMPTY_KEY)) + _EMPTY_KEY + value for value in run]
            )


def _runs(values: Iterable[bytes], limit: int, overhead: int) -> Iterator[list[bytes]]:
    """Each ends with the value that brings its bytes to the limit."""
    run, size = [], 0
    for value in values:
        run.append(value)
        if (size := size + overhead + len(value)) >= limit:
            yield run
            run, size = [], 0
    if run:
        yield run


def _block(values: list[bytes], compress: Callable[[bytes], bytes]) -> bytes:
    count, lengths = len(values), b"".join(map(_number, map(len, values)))
    parts = (_number(len(_EMPTY_KEY)) * count, _EMPTY_KEY * count, lengths, b"".join(values))
    return _number(count) + b"".join(_sized(compress(part)) for part in parts)


def _number(number: int) -> bytes:
    if number < 128:
        return number.to_bytes()
    width = (number.bit_length() + 7) // 8
    return (0x90 - width).to_bytes() + number.to_bytes(width)


def _sized(data: bytes) -> bytes:
    return _number(len(data)) + data
