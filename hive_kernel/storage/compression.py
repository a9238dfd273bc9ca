"""Hadoop's compression codecs. Each turns pieces of bytes into pieces, so that no file is held whole."""

from __future__ import annotations

import bz2
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import cramjam

from hive_kernel.errors import unsupported
from hive_kernel.settings import Settings
from hive_kernel.storage.files import damaged

PIECE_BYTES = 1 << 21
_PACKAGE = "org.apache.hadoop.io.compress"
_GZIP_BITS = 16 + zlib.MAX_WBITS
_STREAM_BYTES = 1 << 16
_BLOCK_BYTES = 1 << 17  # must fit Hadoop's buffer of 256 KB, even where compressing makes it longer
_HIGHEST_RATIO = 255  # of LZ4 and Snappy
_UNREAD_SUFFIXES = (".lzo", ".lzo_deflate", ".xz", ".zip", ".zst")


class Codec(NamedTuple):
    name: str
    java_class: str
    suffix: str
    compress: Callable[[Iterable[bytes]], Iterator[bytes]]
    decompress: Callable[[BinaryIO], Iterator[bytes]]


def _to_stream(start: Callable[[], Any], pieces: Iterable[bytes]) -> Iterator[bytes]:
    compressor = start()
    yield from map(compressor.compress, pieces)
    yield compressor.flush()


def _from_streams(start: Callable[[], Any], source: BinaryIO) -> Iterator[bytes]:
    """One stream may follow another. A kilobyte of bzip2 can hold a gigabyte, so each piece has a limit."""
    data = source.read(_STREAM_BYTES)
    while data:
        decompressor = start()
        while not decompressor.eof:
            yield (piece := decompressor.decompress(data, PIECE_BYTES))
            data = getattr(decompressor, "unconsumed_tail", b"")  # zlib hands back what bz2 keeps
            if not (piece or decompressor.eof or (data := data + source.read(_STREAM_BYTES))):
                raise EOFError("it ends too early")
        data = decompressor.unused_data or source.read(_STREAM_BYTES)


def _to_blocks(compress: Callable[[bytes], Any], pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Hadoop's own framing: the length of a block, then its compressed chunks, each after its length."""
    for piece in pieces:
        for start in range(0, len(piece), _BLOCK_BYTES):
            block = piece[start : start + _BLOCK_BYTES]
            chunk = bytes(compress(block))
            yield len(block).to_bytes(4) + len(chunk).to_bytes(4) + chunk


def _from_blocks(decompress_into: Callable[[bytes, bytearray], int], source: BinaryIO) -> Iterator[bytes]:
    while first := source.read(1):
        missing = int.from_bytes(first + read_exactly(source, 3))
        while missing:
            chunk = read_exactly(source, int.from_bytes(read_exactly(source, 4)))
            room = bytearray(min(missing, len(chunk) * _HIGHEST_RATIO))
            size = decompress_into(chunk, room)
            missing -= size
            yield bytes(room[:size])


def _lz4_into(chunk: bytes, room: bytearray) -> int:
    return cramjam.lz4.decompress_block_into(chunk, room, output_len=len(room))


def _streamed(name: str, java_class: str, suffix: str, compressor: Any, decompressor: Any) -> Codec:
    return Codec(
        name, f"{_PACKAGE}.{java_class}", suffix, partial(_to_stream, compressor), partial(_from_streams, decompressor)
    )


def _framed(name: str, java_class: str, suffix: str, compress: Any, decompress: Any) -> Codec:
    return Codec(
        name, f"{_PACKAGE}.{java_class}", suffix, partial(_to_blocks, compress), partial(_from_blocks, decompress)
    )


UNCOMPRESSED = Codec("NONE", "", "", iter, lambda source: iter(partial(source.read, PIECE_BYTES), b""))
_DEFLATE = _streamed("DEFLATE", "DefaultCodec", ".deflate", zlib.compressobj, zlib.decompressobj)
BZIP2 = _streamed("BZIP2", "BZip2Codec", ".bz2", bz2.BZ2Compressor, bz2.BZ2Decompressor)
_CODECS = (
    _DEFLATE,
    _DEFLATE._replace(java_class=f"{_PACKAGE}.DeflateCodec"),
    BZIP2,
    _streamed(
        "GZIP", "GzipCodec", ".gz", partial(zlib.compressobj, wbits=_GZIP_BITS), partial(zlib.decompressobj, _GZIP_BITS)
    ),
    _framed("SNAPPY", "SnappyCodec", ".snappy", cramjam.snappy.compress_raw, cramjam.snappy.decompress_raw_into),
    _framed("LZ4", "Lz4Codec", ".lz4", partial(cramjam.lz4.compress_block, store_size=False), _lz4_into),
)
_BY_SUFFIX = {codec.suffix: codec for codec in _CODECS}


def codec_by_suffix(path: Path) -> Codec:
    if path.suffix in _UNREAD_SUFFIXES:
        raise unsupported(f"The compression of {path.name}")
    return _BY_SUFFIX.get(path.suffix, UNCOMPRESSED)


def codec_by_class(java_class: str, place: str = "") -> Codec:
    for codec in _CODECS:
        if codec.java_class == java_class:
            return codec
    raise unsupported(f"The compression codec {java_class}{place}")


def output_codec(settings: Settings) -> Codec:
    if not settings.enabled("hive.exec.compress.output"):
        return UNCOMPRESSED
    return codec_by_class(settings["mapreduce.output.fileoutputformat.compress.codec"])


def read_exactly(source: BinaryIO, size: int) -> bytes:
    """Piece by piece, so that a damaged size allocates no more than the file holds."""
    pieces = []
    while size > 0 and (piece := source.read(min(size, PIECE_BYTES))):
        pieces.append(piece)
        size -= len(piece)
    if size:
        raise EOFError("it ends too early" if size > 0 else "a length is negative")
    return b"".join(pieces)


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    """The open file. Damage that comes to light while it is read is blamed on it by name."""
    with path.open("rb") as source:
        try:
            yield source
        except (EOFError, OSError, ValueError, zlib.error, cramjam.DecompressionError) as error:
            raise damaged(path, "in another format", str(error)) from None
