"""Hashes, checksums and encryption."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Callable
from functools import partial

import polars as pl

from hive_kernel.functions.binary.digest_rounds import checksums, hex_digests
from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.functions.parameters import BYTES, Parameter, bind_parameters, fixed, not_void, typed
from hive_kernel.functions.registry import BY_CAUSE, generic, named, scalar
from hive_kernel.types.batches import with_shortcut
from hive_kernel.types.casts import to_string
from hive_kernel.types.conversion import converts_implicitly
from hive_kernel.types.hashing import hash_of_row
from hive_kernel.types.holding import literal
from hive_kernel.types.model import BIGINT, BINARY, INT, STRING
from hive_kernel.types.rowwise import per_distinct

_AES_BLOCK = 16
_AES_KEY_SIZES = (16, 24, 32)
_BYTES_OR_PRINTED = Parameter(
    "a string or a binary",
    lambda given: given == BINARY or converts_implicitly(given, STRING),
    None,
    lambda value, given: value if given == BINARY else to_string(value, given).cast(pl.Binary),
)


@generic("hash", example=("hash('Hive', 1)", "69738097"), spell=named("hash", ","))
def hash_(*values: Argument) -> Bound:
    """An int made from values of any type. It is the one that chooses a row's bucket."""
    types = [value.type for value in values]
    return Bound(INT, lambda *columns: hash_of_row(columns, types), uses_arguments_once=True)


def hex_digest(data: pl.Expr, algorithm: str) -> pl.Expr:
    start = getattr(hashlib, algorithm)

    def one_by_one(values: pl.Expr) -> pl.Expr:
        return per_distinct(lambda value: start(value, usedforsecurity=False).hexdigest(), pl.String(), values)

    return with_shortcut(partial(hex_digests, name=algorithm), one_by_one, pl.String(), data.cast(pl.Binary))


@scalar("md5", takes=[_BYTES_OR_PRINTED], returns=STRING, example=("md5('')", "d41d8cd98f00b204e9800998ecf8427e"))
def md5(data: pl.Expr) -> pl.Expr:
    """The MD5 digest of a string or a binary, as 32 hexadecimal digits."""
    return hex_digest(data, "md5")


@scalar("sha1", "sha", takes=[_BYTES_OR_PRINTED], returns=STRING, example=("substr(sha1('abc'), 1, 8)", "a9993e36"))
def sha1(data: pl.Expr) -> pl.Expr:
    """The SHA-1 digest of a string or a binary, as 40 hexadecimal digits."""
    return hex_digest(data, "sha1")


@generic("sha2", example=("substr(sha2('abc', 256), 1, 8)", "ba7816bf"))
def sha2(data: Argument, bits: Argument) -> Bound:
    """The SHA-2 digest of a string or a binary, in hexadecimal. It has 224, 256, 384 or 512 bits, and 0 means 256."""
    require(bits.is_constant, "a constant", bits)

    def build(content: pl.Expr, size: int) -> pl.Expr:
        is_known = size in (0, 1, 224, 256, 384, 512)  # Java finds SHA-1 by the same name
        return hex_digest(content, f"sha{size or 256}") if is_known else literal(None, STRING)

    return bind_parameters(build, [not_void(BYTES), fixed(not_void(typed(INT)))], STRING, data, bits)


@scalar("crc32", takes=[_BYTES_OR_PRINTED], returns=BIGINT, example=("crc32('abc')", "891568578"))
def crc32(data: pl.Expr) -> pl.Expr:
    """The CRC-32 checksum of a string or a binary."""
    return with_shortcut(checksums, partial(per_distinct, zlib.crc32, pl.Int64()), pl.Int64(), data)


def _aes(key: bytes, *, decrypts: bool) -> Callable[[bytes], bytes]:
    """Java's default mode is ECB."""
    from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes  # slow to import, and seldom needed

    cipher = Cipher(algorithms.AES(key), modes.ECB())
    return (cipher.decryptor() if decrypts else cipher.encryptor()).update


@scalar(
    "aes_encrypt",
    takes=[not_void(BYTES)],
    returns=BINARY,
    example=("base64(aes_encrypt('Hive', '0123456789abcdef'))", "Lqlc93NTqz753IIMnfc06g=="),
    errors=BY_CAUSE,
)
def aes_encrypt(data: pl.Expr, key: pl.Expr) -> pl.Expr:
    """A string or a binary, encrypted with AES. NULL unless the key has 16, 24 or 32 bytes."""

    def encrypt(plain: bytes, secret: bytes) -> bytes:
        missing = _AES_BLOCK - len(plain) % _AES_BLOCK
        return _aes(secret, decrypts=False)(plain + bytes([missing]) * missing)

    return per_distinct(encrypt, pl.Binary(), data, _usable(key))


@scalar(
    "aes_decrypt",
    takes=[not_void(typed(BINARY)), not_void(BYTES)],
    returns=BINARY,
    example=("aes_decrypt(aes_encrypt('Hive', '0123456789abcdef'), '0123456789abcdef')", "Hive"),
    errors=BY_CAUSE,
)
def aes_decrypt(data: pl.Expr, key: pl.Expr) -> pl.Expr:
    """The binary that aes_encrypt was given. NULL if the key does not fit."""

    def decrypt(encrypted: bytes, secret: bytes) -> bytes | None:
        padded = _aes(secret, decrypts=True)(encrypted)
        if not padded:
            return padded
        added = padded[-1]
        return padded[:-added] if 1 <= added <= _AES_BLOCK and padded.endswith(bytes([added]) * added) else None

    return per_distinct(decrypt, pl.Binary(), pl.when(data.bin.size() % _AES_BLOCK == 0).then(data), _usable(key))


def _usable(key: pl.Expr) -> pl.Expr:
    return pl.when(key.bin.size().is_in(_AES_KEY_SIZES)).then(key)
