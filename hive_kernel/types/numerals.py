"""Writing numbers: in other bases, to a fixed number of places, and in groups of digits."""

from __future__ import annotations

import decimal

import polars as pl

from hive_kernel.on_demand import NDArray, np
from hive_kernel.types import floats
from hive_kernel.types.batches import per_batch
from hive_kernel.types.buffers import rows_as_binary
from hive_kernel.types.model import DOUBLE, INTEGER_BITS, HiveType
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import shared

DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_SAFE_DIGITS = 13  # below this, a double's error cannot move a number by a hundredth of its last place


def in_base(integer: pl.Expr, source: HiveType, base: int) -> pl.Expr:
    """A negative number shows the bits that its type gives it."""
    bits = shared(integer.cast(pl.Int128) % pl.lit(2 ** INTEGER_BITS[source], pl.Int128)).cast(pl.UInt64)
    texts = per_batch(lambda batch: unsigned_digits(batch.fill_null(0).to_numpy(), base), pl.String(), bits)
    return pl.when(bits.is_not_null()).then(texts)


def unsigned_digits(numbers: NDArray[np.uint64], base: int) -> pl.Series:
    places: list[NDArray[np.uint8]] = []  # from the last to the first
    while not places or numbers.any():
        numbers, digits = np.divmod(numbers, np.uint64(base))
        places.append(np.frombuffer(DIGITS.encode(), np.uint8)[digits])
    return rows_as_binary(np.stack(places[::-1], axis=1)).cast(pl.String).str.strip_chars_start("0").str.zfill(1)


def with_point(unscaled: pl.Expr, places: int) -> pl.Expr:
    """The text of digits, with a point before the last `places` of them."""
    padded = shared(unscaled.str.zfill(places + 1))
    return padded.str.head(-places) + "." + padded.str.tail(places) if places else padded


def to_places(size: pl.Expr, places: int, *, half_up: bool) -> pl.Expr:
    """A finite double without a sign. Halves go up by how it prints, or else to even by its exact value."""

    def exactly(value: float, printed: str) -> str:
        shortest = decimal.Decimal(printed)
        # Java takes 5.0E-4 for an exact half.
        is_cut = int(shortest.as_tuple().exponent) < -places and not printed.startswith("5.0E")
        with decimal.localcontext(rounding=decimal.ROUND_HALF_UP if half_up else decimal.ROUND_HALF_EVEN):
            return f"{decimal.Decimal(value) if is_cut and not half_up else shortest:.{places}f}"

    size = shared(size)
    scaled = shared(size * 10.0 ** min(places, _SAFE_DIGITS))
    is_clear = shared((scaled < 10.0**_SAFE_DIGITS) & ((scaled % 1 - 0.5).abs() > 0.01) & (places <= _SAFE_DIGITS))
    clear = with_point(pl.when(is_clear).then(scaled).round().cast(pl.Int64).cast(pl.String), places)
    doubtful = shared(pl.when(~is_clear & size.is_finite()).then(size))
    return pl.coalesce(clear, per_distinct(exactly, pl.String(), doubtful, floats.to_text(doubtful, DOUBLE)))


def grouped(digits: pl.Expr, size: int = 3) -> pl.Expr:
    """With commas, counted from the right."""
    return digits.str.reverse().str.replace_all(f"[0-9]{{{size}}}", "${0},").str.reverse().str.strip_prefix(",")


def is_negative(number: pl.Expr) -> pl.Expr:
    """Of a double. Java writes a sign before -0.0, and none before NaN."""
    return number.is_not_nan() & (number.reinterpret(dtype=pl.Int64) < 0)
