"""MD5 (RFC 1321), SHA-1 and SHA-256 (FIPS 180-4) and CRC-32 of many short values at once.

Each word of the state is an array with an item for each value.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import polars as pl

from hive_kernel.on_demand import NDArray, np
from hive_kernel.types.buffers import all_bytes, rows_as_binary

_Word = NDArray[Any]
_BLOCK, _MOST_BLOCKS = 64, 4  # past which hashlib is as quick, one value at a time
_FEWEST_VALUES, _VALUES_AT_ONCE = 2000, 16_384
_START = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0]
_CRC_STEPS = [zlib.crc32(bytes([byte])) ^ zlib.crc32(b"\0") for byte in range(256)]
_PRIMES = [n for n in range(2, 312) if all(n % divisor for divisor in range(2, math.isqrt(n) + 1))]


def _left(word: _Word, bits: int) -> _Word:
    return word << bits | word >> 32 - bits


def _md5(state: list[_Word], words: list[_Word]) -> list[_Word]:
    a, b, c, d = state
    for step in range(64):
        if step < 16:
            mixed, at, turns = d ^ b & (c ^ d), step, (7, 12, 17, 22)
        elif step < 32:
            mixed, at, turns = c ^ d & (b ^ c), 5 * step + 1, (5, 9, 14, 20)
        elif step < 48:
            mixed, at, turns = b ^ c ^ d, 3 * step + 5, (4, 11, 16, 23)
        else:
            mixed, at, turns = c ^ (b | ~d), 7 * step, (6, 10, 15, 21)
        total = mixed + a + words[at % 16] + int(abs(math.sin(step + 1)) * 2**32)
        a, b, c, d = d, b + _left(total, turns[step % 4]), b, c
    return [a, b, c, d]


def _sha1(state: list[_Word], words: list[_Word]) -> list[_Word]:
    a, b, c, d, e = state
    for step in range(80):
        if step >= 16:
            words = [*words[1:], _left(words[13] ^ words[8] ^ words[2] ^ words[0], 1)]
        mixed = d ^ b & (c ^ d) if step < 20 else b & c | d & (b | c) if 40 <= step < 60 else b ^ c ^ d
        constant = math.isqrt((2, 3, 5, 10)[step // 20] << 60)
        a, b, c, d, e = _left(a, 5) + mixed + e + words[min(step, 15)] + constant, a, _left(b, 30), c, d
    return [a, b, c, d, e]


def _sha256(state: list[_Word], words: list[_Word]) -> list[_Word]:
    a, b, c, d, e, f, g, h = state
    for step, prime in enumerate(_PRIMES):
        if step >= 16:
            early, late = words[1], words[14]
            spread = (_left(early, 25) ^ _left(early, 14) ^ early >> 3) + (
                _left(late, 15) ^ _left(late, 13) ^ late >> 10
            )
            words = [*words[1:], words[0] + words[9] + spread]
        first = h + (_left(e, 26) ^ _left(e, 21) ^ _left(e, 7)) + (g ^ e & (f ^ g)) + words[min(step, 15)]
        first += _root_fraction(prime, 3)
        second = (_left(a, 30) ^ _left(a, 19) ^ _left(a, 10)) + (a & b | c & (a | b))
        a, b, c, d, e, f, g, h = first + second, a, b, c, d + first, e, f, g
    return [a, b, c, d, e, f, g, h]


def _root_fraction(number: int, degree: int) -> int:
    return int(number ** (1 / degree) % 1 * 2**32)


class _Algorithm(NamedTuple):
    rounds: Callable[[list[_Word], list[_Word]], list[_Word]]
    start: list[int]
    byte_order: str


_ALGORITHMS = {
    "md5": _Algorithm(_md5, _START[:4], "<"),
    "sha1": _Algorithm(_sha1, _START, ">"),
    "sha256": _Algorithm(_sha256, [_root_fraction(prime, 2) for prime in _PRIMES[:8]], ">"),
}


def hex_digests(values: pl.Series, name: str) -> pl.Series:
    """NULL for those that are left to hashlib."""
    digests = pl.Series(dtype=pl.String).clear(len(values))
    if name not in _ALGORITHMS:
        return digests
    rounds, start, order = _ALGORITHMS[name]
    places, results = [], []
    for at, blocks, sizes in _in_blocks(values):
        blocks[np.arange(len(at)), sizes] = 0x80
        blocks.view(f"{order}u8")[:, -1] = sizes * 8
        words = list(blocks.view(f"{order}u4").T.astype(np.uint32, order="C"))
        state = [np.full(len(at), word, np.uint32) for word in start]
        for first in range(0, len(words), 16):
            state = [old + new for old, new in zip(state, rounds(state, words[first : first + 16]), strict=True)]
        places.append(at)
        results.append(rows_as_binary(np.stack(state, axis=1).astype(f"{order}u4").view(np.uint8)))
    return _scattered(digests, places, [result.bin.encode("hex") for result in results])


def checksums(values: pl.Series) -> pl.Series:
    """NULL for those that are left to zlib."""
    places, results, steps = [], [], np.array(_CRC_STEPS, np.uint32)
    for at, blocks, sizes in _in_blocks(values):
        state = np.full(len(at), 2**32 - 1, np.uint32)
        for position, column in enumerate(blocks.T[: sizes.max()]):
            state = np.where(position < sizes, steps.take(state.astype(np.uint8) ^ column) ^ state >> 8, state)
        places.append(at)
        results.append(pl.Series(~state, dtype=pl.Int64))
    return _scattered(pl.Series(dtype=pl.Int64).clear(len(values)), places, results)


def _in_blocks(values: pl.Series) -> Iterator[tuple[_Word, NDArray[np.uint8], _Word]]:
    """For values that fill equally many blocks: their places, their bytes with zeros after them, and their sizes."""
    if len(values) < _FEWEST_VALUES:
        return
    data, sizes = all_bytes(values)
    data, starts = np.pad(data, (0, _BLOCK * _MOST_BLOCKS)), np.cumsum(sizes) - sizes
    counts = ((sizes + 8) // _BLOCK + 1) * values.is_not_null().to_numpy()
    for count in range(1, _MOST_BLOCKS + 1):
        alike, width = np.flatnonzero(counts == count), count * _BLOCK
        if len(alike) >= _FEWEST_VALUES:
            for at in np.array_split(alike, -(-len(alike) // _VALUES_AT_ONCE)):
                blocks = np.lib.stride_tricks.sliding_window_view(data, width)[starts[at]]
                blocks *= np.tri(width, k=-1, dtype=np.uint8)[sizes[at]]
                yield at, blocks, sizes[at]


def _scattered(blank: pl.Series, places: list[_Word], results: list[pl.Series]) -> pl.Series:
    return blank.scatter(np.concatenate(places), pl.concat(results)) if places else blank
