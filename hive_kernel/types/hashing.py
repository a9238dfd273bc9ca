"""Hive's hash of a value, which hash() shows and which chooses a row's bucket. It is Java's, with a few twists."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import polars as pl

from hive_kernel.on_demand import NDArray, np
from hive_kernel.types import calendar, decimals, integers, times
from hive_kernel.types.batches import per_batch
from hive_kernel.types.buffers import all_bytes
from hive_kernel.types.holding import entry_key, entry_value, struct_field, union_field
from hive_kernel.types.model import (
    BIGINT,
    BINARY,
    DATE,
    DOUBLE,
    INT,
    INTERVAL_DAY_TIME,
    STRING,
    TIMESTAMP,
    ArrayType,
    DecimalType,
    HiveType,
    MapType,
    StructType,
    UnionType,
)
from hive_kernel.types.staging import each, shared

_MULTIPLIER = 31
_TEXTS_AT_ONCE = 2048  # so that the work stays in the processor's cache


def hash_of_row(values: Iterable[pl.Expr], types: Iterable[HiveType]) -> pl.Expr:
    """An int that is never NULL."""
    return combined([hash_code(*pair) for pair in zip(values, types, strict=True)])


def hash_code(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """An int, which is 0 for NULL."""
    return _hash(shared(value), hive_type).fill_null(0)


def _hash(value: pl.Expr, hive_type: HiveType) -> pl.Expr:
    match hive_type:
        case ArrayType(element=element):
            return per_batch(_of_lists, pl.Int32(), each(value, lambda item: hash_code(item, element)))
        case MapType(key=key, value=mapped):
            entries = each(
                value, lambda entry: hash_code(entry_key(entry), key) ^ hash_code(entry_value(entry), mapped)
            )
            return entries.list.sum()
        case StructType(types=types):
            return hash_of_row((struct_field(value, at) for at in range(len(types))), types)
        case UnionType(types=types):
            return pl.sum_horizontal(hash_code(union_field(value, tag), type_) for tag, type_ in enumerate(types))
        case DecimalType():
            return _of_decimal(value, hive_type)
    if hive_type.is_text or hive_type == BINARY:
        start = int(hive_type != STRING)  # the others are hashed by Hadoop, which starts at 1
        hashes = per_batch(lambda texts: _of_bytes(texts, start), pl.Int32(), value)
        return pl.when(value.is_not_null()).then(hashes)
    if hive_type.is_floating:
        return _hash(shared(float_bits(value, hive_type)), BIGINT if hive_type == DOUBLE else INT)
    if hive_type == TIMESTAMP:
        instant = shared(times.to_instant(value))
        return _hash(shared(times.whole_seconds(instant) * 2**30 + times.nanos_of_second(instant)), BIGINT)
    if hive_type == DATE:
        return calendar.day_number(value).cast(pl.Int32)
    if hive_type == BIGINT:
        return integers.narrow(value ^ (value // 2**32), INT)
    if hive_type == INTERVAL_DAY_TIME:
        seconds = shared(value.truncdiv(times.NANOS_PER_SECOND).cast(pl.Int64))
        nanos = (value - times.from_seconds(seconds)).cast(pl.Int32)
        return (17 * 37 + _hash(seconds, BIGINT)) * 37 + nanos  # as Apache Commons combines two fields
    return value.cast(pl.Int32)


def float_bits(number: pl.Expr, source: HiveType) -> pl.Expr:
    """As an integer of the same size. Java has only one NaN."""
    return number.fill_nan(float("nan")).reinterpret(dtype=pl.Int64 if source == DOUBLE else pl.Int32)


def _of_decimal(number: pl.Expr, source: DecimalType) -> pl.Expr:
    """From the digits, 32 bits at a time, and the scale, both without trailing zeros."""
    text = shared(decimals.to_text(number, source))
    digits = shared(text.str.replace(".", "", literal=True).cast(pl.Int128))
    scale = text.str.extract(r"\.(.*)").str.len_bytes().fill_null(0).cast(pl.Int32)
    words = [integers.narrow(digits.abs() // pl.lit(2**shift, pl.Int128), INT) for shift in (96, 64, 32, 0)]
    return combined([combined(words) * digits.sign().cast(pl.Int32), scale])


def combined(hashes: list[pl.Expr]) -> pl.Expr:
    """The result of h = 31 * h + hash, over all of them."""
    weights = np.cumprod([1] + [_MULTIPLIER] * len(hashes), dtype=np.int32)[-2::-1]
    terms = [value * pl.lit(int(weight), pl.Int32) for value, weight in zip(hashes, weights, strict=True)]
    return pl.sum_horizontal(terms, ignore_nulls=False) if terms else pl.lit(0, pl.Int32)


def _of_bytes(texts: pl.Series, start: int) -> pl.Series:
    data, sizes = all_bytes(texts)
    cuts = np.arange(_TEXTS_AT_ONCE, len(sizes), _TEXTS_AT_ONCE)
    batches = zip(np.split(data.view(np.int8), np.cumsum(sizes)[cuts - 1]), np.split(sizes, cuts), strict=True)
    return pl.concat(_of_runs(*batch, start) for batch in batches)


def _of_lists(lists: pl.Series) -> pl.Series:
    items = lists.explode(empty_as_null=False, keep_nulls=False)
    return _of_runs(items.to_numpy(), lists.list.len().fill_null(0).cast(pl.Int64).to_numpy(), 0)


def _of_runs(items: NDArray[Any], sizes: NDArray[np.int64], start: int) -> pl.Series:
    """For each run of items, the result of h = 31 * h + item. numpy's integers wrap around as Java's do."""
    # Each item is divided by 31 as often as items stand before it, so a run is a difference of running totals.
    totals, ends = np.zeros(len(items) + 1, np.int32), np.cumsum(sizes)
    terms = _powers(pow(_MULTIPLIER, -1, 2**32), len(items) + 1)[1:]
    terms *= items
    np.cumsum(terms, out=totals[1:])
    powers = _powers(_MULTIPLIER, len(items) + 1)
    return pl.Series((totals[ends] - totals[ends - sizes]) * powers[ends] + powers[sizes] * start)


def _powers(base: int, count: int) -> NDArray[np.int32]:
    """From the power 0 on."""
    powers, known = np.ones(count, np.uint32), 1
    while known < count:
        np.multiply(powers[: min(known, count - known)], pow(base, known, 2**32), out=powers[known : 2 * known])
        known *= 2
    return powers.view(np.int32)
