"""Between text and bytes: character sets, hexadecimal and base 64."""

from __future__ import annotations

from functools import partial

import polars as pl

from hive_kernel.errors import execution_error
from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.functions.parameters import TEXT, bind_parameters, fixed, not_void
from hive_kernel.functions.registry import BY_SIGNATURE, generic, named, scalar
from hive_kernel.types import charsets, integers
from hive_kernel.types.batches import with_shortcut
from hive_kernel.types.buffers import as_text
from hive_kernel.types.conversion import converts_implicitly
from hive_kernel.types.model import BIGINT, BINARY, DOUBLE, INT, SMALLINT, STRING
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import shared, where_reached

# Hive reads each pair as a number, which may have a sign.
_SIGNED_PAIRS = {"+": "0"} | {f"-{digit:x}": f"{-digit % 256:02x}" for digit in range(16)}


@scalar("ascii", takes=[STRING], returns=INT, example=("ascii('A')", "65"))
def ascii_code(s: pl.Expr) -> pl.Expr:
    """The first byte of s, and 0 if it is empty. Beyond ASCII it is negative."""
    return (s + "\0").cast(pl.Binary).bin.head(1).bin.reinterpret(dtype=pl.Int8)


@generic("chr", example=("chr(65)", "A"), errors=BY_SIGNATURE)
def character(code: Argument) -> Bound:
    """The character with this code, taken modulo 256. Empty if the code is negative."""
    require(converts_implicitly(code.type, DOUBLE), "a number", code)
    taken = BIGINT if code.type.is_integer else DOUBLE

    def build(number: pl.Expr) -> pl.Expr:
        short = shared((integers.narrow if taken == BIGINT else integers.from_floating)(number, SMALLINT))
        found = (short % 256).replace_strict({n: chr(n) for n in range(256)}, default=None, return_dtype=pl.String)
        return pl.when((number < 0) | (short < 0)).then(pl.lit("")).otherwise(found)

    return Bound(STRING, build, [taken])


@scalar("unhex", takes=[STRING], returns=BINARY, example=("unhex('4869')", "Hi"))
def unhex(digits: pl.Expr) -> pl.Expr:
    """The bytes that pairs of hexadecimal digits stand for. NULL if there is any other character."""
    even = shared(pl.when(digits.str.len_bytes() % 2 == 1).then("0" + digits).otherwise(digits))
    valid = pl.when(even.str.contains("^(?:[-+0-9a-fA-F][0-9a-fA-F])*$")).then(even)
    return valid.str.replace_many(_SIGNED_PAIRS, ascii_case_insensitive=True).str.decode("hex", strict=False)


@scalar("base64", takes=[BINARY], returns=STRING, example=("base64(cast('Hive' as binary))", "SGl2ZQ=="))
def base64(data: pl.Expr) -> pl.Expr:
    """A binary as base 64 text."""
    return data.bin.encode("base64")


@scalar("unbase64", takes=[STRING], returns=BINARY, example=("unbase64('SGl2ZQ==')", "Hive"))
def unbase64(text: pl.Expr) -> pl.Expr:
    """The bytes that base 64 text stands for. Characters that do not belong are skipped."""
    digits = shared(text.str.replace_many({"-": "+", "_": "/"}).str.replace_all("(?s)=.*|[^A-Za-z0-9+/]", ""))
    count = digits.str.len_bytes().cast(pl.Int64)
    # Polars wants whole groups of four.
    return digits.str.pad_end((count + 3) // 4 * 4, "A").str.decode("base64").bin.head(count * 6 // 8)


@generic("encode", example=("hex(encode('仓', 'GBK'))", "B2D6"), spell=named("encode", ","))
def encode(s: Argument, charset: Argument) -> Bound:
    """The bytes of s in a character set, such as UTF-8, UTF-16, ISO-8859-1 or GBK."""

    def build(text: pl.Expr, name: str) -> pl.Expr:
        def to_bytes(value: str) -> bytes:
            try:
                return charsets.encode(value, codec, _on_error(charset))
            except UnicodeError as error:
                raise execution_error(f"{name} cannot hold the text {value[:40]!r}.") from error

        codec = charsets.codec_of(name)
        return text if codec == "utf-8" else per_distinct(to_bytes, pl.Binary(), where_reached(text))

    return bind_parameters(build, [not_void(TEXT), fixed(not_void(TEXT))], BINARY, s, charset)


@generic("decode", example=("decode(unhex('B2D6'), 'GBK')", "仓"), spell=named("decode", ","))
def decode(data: Argument, charset: Argument) -> Bound:
    """The text that a binary holds in a character set, such as UTF-8, UTF-16, ISO-8859-1 or GBK."""

    def build(content: pl.Expr, name: str) -> pl.Expr:
        def to_text(value: bytes) -> str:
            try:
                return charsets.decode(value, codec, _on_error(charset))
            except UnicodeError as error:
                raise execution_error(f"The bytes {value[:20].hex().upper()} are not text in {name}.") from error

        codec = charsets.codec_of(name)
        decoded, content = partial(per_distinct, to_text, pl.String()), where_reached(content)
        return with_shortcut(as_text, decoded, pl.String(), content) if codec == "utf-8" else decoded(content)

    return bind_parameters(build, [BINARY, fixed(not_void(TEXT))], STRING, data, charset)


def _on_error(charset: Argument) -> str:
    """Hive is strict only about a character set that it knows in advance."""
    return "strict" if charset.is_constant else "replace"
