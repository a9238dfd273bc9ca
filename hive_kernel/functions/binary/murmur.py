"""The hash by which Hive 3 chooses buckets."""

from __future__ import annotations

import struct
from functools import partial

import polars as pl

from hive_kernel.errors import unsupported
from hive_kernel.functions.binding import Argument, Bound
from hive_kernel.functions.registry import generic, named
from hive_kernel.types import decimals
from hive_kernel.types.hashing import combined, float_bits, hash_code
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import BOOLEAN, INT, TINYINT, VOID, DecimalType, HiveType
from hive_kernel.types.rowwise import per_distinct

_SEED, _MASK = 104729, 0xFFFFFFFF
_LAYOUTS = {"smallint": ">h", "int": ">i", "date": ">i", "bigint": ">q", "float": ">f", "double": ">d"}


@generic("murmur_hash", example=("murmur_hash(1)", "1321152925"), spell=named("hash", ","), since="3.0")
def murmur_hash(*values: Argument) -> Bound:
    """An int made from the values by MurmurHash3."""
    types = [value.type for value in values]
    return Bound(
        INT, lambda *columns: combined([_hash(*pair).fill_null(0) for pair in zip(columns, types, strict=True)])
    )


def can_hash(source: HiveType) -> bool:
    return source in (BOOLEAN, TINYINT, VOID) or source.is_text or source.name in (*_LAYOUTS, "decimal")


def _hash(value: pl.Expr, source: HiveType) -> pl.Expr:
    if not can_hash(source):
        raise unsupported(f"murmur_hash of {source}")
    if source in (BOOLEAN, TINYINT, VOID):
        return hash_code(value, source)
    if source.is_text:
        return per_distinct(_murmur3, pl.Int32(), value.cast(pl.Binary))
    if isinstance(source, DecimalType):
        return per_distinct(_of_decimal, pl.Int32(), decimals.to_text(value, source))
    pack = partial(struct.pack, _LAYOUTS[source.name])
    # Hive takes a float's bits for an integer, and rounds that to a float again.
    number = float_bits(value, source).cast(polars_type(source)) if source.is_floating else value.to_physical()
    return per_distinct(lambda each: _murmur3(pack(each)), pl.Int32(), number)


def _of_decimal(text: str) -> int:
    """Of its digits, in as few bytes as hold them and their sign."""
    digits = int(text.replace(".", ""))
    return _murmur3(digits.to_bytes(max(digits, ~digits).bit_length() // 8 + 1, "big", signed=True))


def _murmur3(data: bytes) -> int:
    whole, state, rest = len(data) // 4 * 4, _SEED, 0
    for (word,) in struct.iter_unpack("<I", data[:whole]):
        state = _rotated(state ^ _scrambled(word), 13) * 5 + 0xE6546B64 & _MASK
    for at, (byte,) in enumerate(struct.iter_unpack("b", data[whole:])):  # unlike other versions, Hive's keeps the sign
        rest ^= byte << 8 * at
    state ^= _scrambled(rest) ^ len(data)
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        state = (state ^ state >> shift) * factor & _MASK
    return (state ^ 2**31) - 2**31


def _scrambled(word: int) -> int:
    return _rotated(word * 0xCC9E2D51 & _MASK, 15) * 0x1B873593 & _MASK


def _rotated(word: int, bits: int) -> int:
    return (word << bits | word >> 32 - bits) & _MASK
