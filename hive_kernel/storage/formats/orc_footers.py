"""What an ORC file says about itself: its types, its statistics and its stripes."""

from __future__ import annotations

import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cramjam
import pyorc

from hive_kernel.errors import unsupported
from hive_kernel.storage.formats import columnar
from hive_kernel.storage.formats.orc_rows import CONVERTERS
from hive_kernel.storage.formats.thrift import read_varint
from hive_kernel.types.model import (
    MAX_PRECISION,
    ArrayType,
    BoundedText,
    DecimalType,
    HiveType,
    MapType,
    StructType,
    UnionType,
)

_Message = dict[int, list[Any]]
_ORIGINAL_WRITER = 0  # before Hive 0.14, whose statistics may be wrong
_TEXTS = ("STRING", "VARCHAR", "CHAR")
# What Hive supposes that a value takes in a JVM.
_JAVA_BYTES = {"BOOLEAN": 4, "BYTE": 4, "SHORT": 4, "INT": 4, "FLOAT": 4, "LONG": 8, "DOUBLE": 8}
_JAVA_BYTES |= {"DECIMAL": 112, "DATE": 56, "TIMESTAMP": 40, **dict.fromkeys(_TEXTS, 84)}
_DECOMPRESS: dict[str, Callable[[bytes, int], Any]] = {
    "NONE": lambda data, _: data,
    "ZLIB": lambda data, _: zlib.decompress(data, wbits=-15),
    "SNAPPY": lambda data, _: cramjam.snappy.decompress_raw(data),
    "LZ4": lambda data, most: (plain := bytearray(most))[: cramjam.lz4.decompress_block_into(data, plain, most)],
    "ZSTD": lambda data, _: cramjam.zstd.decompress(data),
}
# Field numbers in orc_proto.proto
_STRIPES, _STATISTICS, _STREAMS = 3, 7, 1  # of Footer, and the last of StripeFooter
_VALUES, _HAS_NULL = 1, 10  # of ColumnStatistics
_LENGTH_SUMS = {"BINARY": (8, 1), **dict.fromkeys(_TEXTS, (4, 3))}  # a message in ColumnStatistics, and its field
_OFFSET, _INDEX_LENGTH, _DATA_LENGTH, _FOOTER_LENGTH, _ROWS = range(1, 6)  # of StripeInformation
_COLUMN, _LENGTH = 2, 3  # of Stream
_EXTREMES = {**dict.fromkeys(("BYTE", "SHORT", "INT", "LONG"), 2), "STRING": 4, "DATE": 7}  # of ColumnStatistics
_LEAST, _GREATEST = 1, 2  # of those messages
_OF_EACH = 1  # the stripes of Metadata, and the nodes of StripeStatistics


@contextmanager
def opened(path: Path, batch_size: int = 1, **options: Any) -> Iterator[Any]:
    with columnar.reading(path, "ORC"), path.open("rb") as file:
        reader: Any = pyorc.Reader(file, batch_size, converters=CONVERTERS, **options)
        _check_stripes(reader)
        yield reader


def _check_stripes(reader: Any) -> None:
    places = [(len(stripe), stripe.bytes_offset + stripe.bytes_length) for stripe in reader.iter_stripes()]
    columnar.check_rows(len(reader), [rows for rows, _ in places])
    if any(end > _footer_start(reader) - reader.bytes_lengths["stripe_statistics_length"] for _, end in places):
        raise ValueError("bytes are missing before its footer")


def hive_type(node: Any) -> HiveType:
    parts = tuple(map(hive_type, children(node)))
    match node.kind.name:
        case "STRUCT":
            return StructType(tuple(node.fields), parts)
        case "LIST":
            return ArrayType(*parts)
        case "MAP":
            return MapType(*parts)
        case "UNION":
            return UnionType(parts)
        case "DECIMAL" if node.precision and not node.scale <= node.precision <= MAX_PRECISION:
            raise ValueError(f"there is no type {node}")
        case "DECIMAL":
            return DecimalType(node.precision, node.scale) if node.precision else DecimalType(38, 6)  # of Hive 0.11
        case "CHAR" | "VARCHAR":
            return BoundedText(node.kind.name.lower(), node.max_length)
    return HiveType(str(node))


def children(node: Any) -> list[Any]:
    match node.kind.name:
        case "STRUCT":
            return list(node.fields.values())
        case "LIST":
            return [node.type]
        case "MAP":
            return [node.key, node.value]
        case "UNION":
            return list(node.cont_types)
    return []


def walk(node: Any) -> list[Any]:
    return [node, *(inner for child in children(node) for inner in walk(child))]


def nullable(reader: Any, path: Path) -> set[int]:
    """The nodes that may have a NULL."""
    known = _statistics(reader, path) if reader.compression.name in _DECOMPRESS else {}
    return {node.column_id for node in walk(reader.schema) if known.get(node.column_id, {}).get(_HAS_NULL) != [0]}


def raw_bytes(reader: Any, path: Path, per_container: int) -> int:
    """Hive's rawDataSize. Its reader counts some bytes for each row, struct, array and map, and its writer none."""
    total, known = 0, _statistics(reader, path)
    for node in walk(reader.schema):
        kind, statistics = node.kind.name, known.get(node.column_id, {})
        (count,), length = statistics.get(_VALUES, [0]), 0
        if kind in _LENGTH_SUMS:
            message, field = _LENGTH_SUMS[kind]
            length = _numbers(statistics.get(message, [b""])[0]).get(field, 0) // 2  # from zigzag form
        if kind in _TEXTS:
            count = max(count, 1)
            length -= length % count  # Hive goes by the average
        total += count * (per_container if children(node) else _JAVA_BYTES.get(kind, 0)) + length
    return total


def stripes(reader: Any, path: Path) -> Iterator[tuple[int, list[int]]]:
    """For each stripe, its rows and the bytes of each column. No library tells those."""
    owners = {node.column_id: at for at, column in enumerate(children(reader.schema)) for node in walk(column)}
    for stripe in map(_numbers, _footer(reader, path).get(_STRIPES, [])):
        sizes = [0] * len(reader.schema.fields)
        start = sum(stripe.get(field, 0) for field in (_OFFSET, _INDEX_LENGTH, _DATA_LENGTH))
        for stream in map(_numbers, _message(reader, path, start, stripe[_FOOTER_LENGTH]).get(_STREAMS, [])):
            if (owner := owners.get(stream.get(_COLUMN, 0))) is not None:
                sizes[owner] += stream.get(_LENGTH, 0)
        yield stripe[_ROWS], sizes


def extremes(reader: Any, path: Path) -> list[dict[int, tuple[Any, Any]]]:
    """For each stripe, the least and the greatest value of those columns of integers, dates and strings that tell."""
    if reader.compression.name not in _DECOMPRESS or reader.writer_version == _ORIGINAL_WRITER:
        return []
    length, columns = reader.bytes_lengths["stripe_statistics_length"], children(reader.schema)
    stripes = _message(reader, path, _footer_start(reader) - length, length).get(_OF_EACH, [])
    known = [_fields(stripe).get(_OF_EACH, []) for stripe in stripes]
    if list(map(len, known)) != [len(walk(reader.schema))] * reader.num_of_stripes:
        return []
    return [
        {at: pair for at, node in enumerate(columns) if (pair := _extremes(node.kind.name, nodes[node.column_id]))}
        for nodes in known
    ]


def _extremes(kind: str, statistics: bytes) -> tuple[Any, Any] | None:
    fields = _fields(_fields(statistics).get(_EXTREMES[kind], [b""])[0]) if kind in _EXTREMES else {}
    if _LEAST not in fields or _GREATEST not in fields:
        return None
    pair = fields[_LEAST][-1], fields[_GREATEST][-1]
    least, greatest = pair if kind == "STRING" else (zigzag >> 1 ^ -(zigzag & 1) for zigzag in pair)
    return least, greatest


def _statistics(reader: Any, path: Path) -> dict[int, _Message]:
    """By node. pyorc's own would crash the process if some are missing, and then the rest have no sure place."""
    found = _footer(reader, path).get(_STATISTICS, [])
    return dict(enumerate(map(_fields, found))) if len(found) == len(walk(reader.schema)) else {}


def _footer(reader: Any, path: Path) -> _Message:
    return _message(reader, path, _footer_start(reader), reader.bytes_lengths["file_footer_length"])


def _footer_start(reader: Any) -> int:
    lengths = reader.bytes_lengths
    return int(lengths["file_length"] - 1 - lengths["file_postscript_length"] - lengths["file_footer_length"])


def _message(reader: Any, path: Path, start: int, length: int) -> _Message:
    if (codec := reader.compression.name) not in _DECOMPRESS:
        raise unsupported(f"Measuring {path}, which has {codec} compression,")
    with path.open("rb") as file:
        file.seek(start)
        data = file.read(length)
    return _fields(data if codec == "NONE" else _decompressed(data, codec, reader.compression_block_size))


def _decompressed(data: bytes, codec: str, block_size: int) -> bytes:
    stream, chunks = io.BytesIO(data), []
    while header := stream.read(3):
        length, is_plain = divmod(int.from_bytes(header, "little"), 2)
        chunk = stream.read(length)
        chunks.append(chunk if is_plain else bytes(_DECOMPRESS[codec](chunk, block_size)))
    return b"".join(chunks)


def _fields(data: bytes) -> _Message:
    """Of a Protocol Buffers message that holds only numbers, texts and messages."""
    stream, fields = io.BytesIO(data), _Message()
    while stream.tell() < len(data):
        (number, has_length), value = divmod(read_varint(stream), 8), read_varint(stream)
        fields.setdefault(number, []).append(stream.read(value) if has_length else value)
    return fields


def _numbers(data: bytes) -> dict[int, int]:
    return {number: values[-1] for number, values in _fields(data).items()}
