"""Numbers in other bases, and shifting their bits."""

from __future__ import annotations

from collections.abc import Callable

import polars as pl

from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.functions.parameters import fixed
from hive_kernel.functions.registry import BY_SIGNATURE, generic, infix, scalar
from hive_kernel.on_demand import NDArray, np
from hive_kernel.types import integers, numerals
from hive_kernel.types.batches import per_batch
from hive_kernel.types.buffers import all_bytes
from hive_kernel.types.conversion import converts_implicitly
from hive_kernel.types.holding import literal
from hive_kernel.types.model import BIGINT, BINARY, INT, INTEGER_BITS, STRING, VOID

_LARGEST = 2**64 - 1


@scalar("bin", takes=[BIGINT], returns=STRING, example=("bin(13)", "1101"))
def binary_digits(n: pl.Expr) -> pl.Expr:
    """An integer in base 2. A negative one shows all 64 bits."""
    return numerals.in_base(n, BIGINT, 2)


@generic("hex", example=("hex(255)", "FF"), errors=BY_SIGNATURE)
def hexadecimal(x: Argument) -> Bound:
    """An integer in base 16, or each byte of a string or a binary as two such digits."""
    if x.type.is_integer:
        return Bound(STRING, lambda n: numerals.in_base(n, BIGINT, 16), [BIGINT])
    require(x.type == BINARY or converts_implicitly(x.type, STRING), "an integer, a string or a binary", x)
    taken = BINARY if x.type == BINARY else STRING
    return Bound(STRING, lambda data: data.cast(pl.Binary).bin.encode("hex").str.to_uppercase(), [taken], True)


@scalar("conv", takes=[STRING, fixed(INT)], returns=STRING, example=("conv('ff', 16, 10)", "255"))
def conv(digits: pl.Expr, from_base: int, to_base: int) -> pl.Expr:
    """A number of up to 64 bits, rewritten in another base from 2 to 36.

    Reading stops at the first character that is no digit. The result has a sign only if to_base is negative.
    """
    if not (2 <= from_base <= 36 and 2 <= abs(to_base) <= 36):
        return literal(None, STRING)

    def convert(magnitudes: pl.Series, minus: pl.Series) -> pl.Series:
        numbers, has_sign = _read(magnitudes, from_base), minus.fill_null(False).to_numpy()
        has_top_bit = numbers >= 2**63
        if to_base > 0:
            unsigned = np.where(has_sign, np.where(has_top_bit, np.uint64(_LARGEST), -numbers), numbers)
            return numerals.unsigned_digits(unsigned, to_base)
        signs = pl.Series(np.where(has_sign | has_top_bit, "-", ""))
        return signs + numerals.unsigned_digits(np.where(has_top_bit, -numbers, numbers), -to_base)

    allowed = numerals.DIGITS[:from_base]
    magnitude = digits.str.extract(f"^-?([{allowed}{allowed.lower()}]{{0,64}})").str.to_uppercase()
    return pl.when(digits.is_not_null()).then(per_batch(convert, pl.String(), magnitude, digits.str.starts_with("-")))


def _read(magnitudes: pl.Series, base: int) -> NDArray[np.uint64]:
    """A number that overflows becomes the largest, but Hive fails to notice while the top bit is set."""
    width = max(1, magnitudes.str.len_bytes().top_k(1).sum() or 0)
    characters, _ = all_bytes(magnitudes.fill_null("").str.zfill(int(width)))
    values = np.searchsorted(np.frombuffer(numerals.DIGITS.encode(), np.uint8), characters)
    numbers, overflows = np.zeros(len(magnitudes), np.uint64), np.zeros(len(magnitudes), bool)
    for digit in values.astype(np.uint64).reshape(-1, int(width)).T:
        overflows |= (numbers < 2**63) & (numbers > (_LARGEST - digit) // base)
        numbers = numbers * np.uint64(base) + digit
    return np.where(overflows, np.uint64(_LARGEST), numbers)


def _shift(x: Argument, bits: Argument, move: Callable[[pl.Expr, pl.Expr, pl.Expr], pl.Expr]) -> Bound:
    """`move` gets the number, two to the power of the distance, and two to the power of the type's size."""
    require(x.type.is_integer or x.type == VOID, "an integer", x)
    require(converts_implicitly(bits.type, INT), "an int", bits)
    result = BIGINT if x.type == BIGINT else INT
    size = INTEGER_BITS[result]

    def build(value: pl.Expr, distance: pl.Expr) -> pl.Expr:
        factor = pl.lit(2, pl.Int128).pow((distance % size).cast(pl.UInt32))  # Java keeps the distance's low bits
        return integers.narrow(move(value.cast(pl.Int128), factor, pl.lit(2**size, pl.Int128)), result)

    return Bound(result, build, [result, INT], uses_arguments_once=True)


@generic("shiftleft", example=("shiftleft(3, 2)", "12"), spell=infix("shiftleft"), errors=BY_SIGNATURE)
def shiftleft(x: Argument, bits: Argument) -> Bound:
    """x with its bits moved to the left."""
    return _shift(x, bits, lambda value, factor, _: value * factor)


@generic("shiftright", example=("shiftright(-12, 2)", "-3"), spell=infix("shiftright"), errors=BY_SIGNATURE)
def shiftright(x: Argument, bits: Argument) -> Bound:
    """x with its bits moved to the right, keeping its sign."""
    return _shift(x, bits, lambda value, factor, _: value // factor)


@generic(
    "shiftrightunsigned",
    example=("shiftrightunsigned(-1, 28)", "15"),
    spell=infix("shiftrightunsigned"),
    errors=BY_SIGNATURE,
)
def shiftrightunsigned(x: Argument, bits: Argument) -> Bound:
    """x with its bits moved to the right, and zeros coming in from the left."""
    return _shift(x, bits, lambda value, factor, limit: value % limit // factor)
