"""Converting a value from one Hive type to another. A value that cannot be converted becomes NULL."""

from __future__ import annotations

from functools import partial

import polars as pl

from hive_kernel.types import decimals, float_digits, floats, integers, intervals, times
from hive_kernel.types.batches import always_staged, with_shortcut
from hive_kernel.types.blanks import trimmed
from hive_kernel.types.buffers import as_text
from hive_kernel.types.conversion import as_decimal
from hive_kernel.types.holding import (
    entry_key,
    entry_value,
    literal,
    make_entry,
    make_struct,
    polars_type,
    struct_field,
)
from hive_kernel.types.model import (
    BIGINT,
    BINARY,
    BOOLEAN,
    DATE,
    DOUBLE,
    STRING,
    TIMESTAMP,
    TINYINT,
    VOID,
    ArrayType,
    BoundedText,
    DecimalType,
    HiveType,
    MapType,
    StructType,
)
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import each, shared

SECONDS = DecimalType(38, 22)


def can_cast(source: HiveType, target: HiveType) -> bool:
    if source in (target, VOID):
        return True
    if not (source.is_primitive and target.is_primitive):
        return False
    if source.is_interval:
        return isinstance(target, BoundedText)  # but not string
    if source.is_text or target.is_text:
        return True
    if BINARY in (source, target) or target.is_interval:
        return False
    if target == DATE:
        return source == TIMESTAMP
    return source != DATE or not isinstance(target, DecimalType)


def can_convert(source: HiveType, target: HiveType) -> bool:
    """Whether `cast` can, which also goes inside nested values of one shape."""
    if isinstance(source, ArrayType) and isinstance(target, ArrayType):
        return can_convert(source.element, target.element)
    if isinstance(source, MapType) and isinstance(target, MapType):
        return can_convert(source.key, target.key) and can_convert(source.value, target.value)
    if isinstance(source, StructType) and isinstance(target, StructType):
        return all(map(can_convert, source.types, target.types))
    return can_cast(source, target)


def cast_warning(source: HiveType, target: HiveType) -> str | None:
    if source.is_text and target == BOOLEAN:
        return "Hive 2 casts every string but '' to true, even 'false' and '0'. Hive 3 casts those two to false."
    if source.is_integer and target == TIMESTAMP and not times.clock().integers_are_seconds:
        return "An integer cast to timestamp counts milliseconds, not seconds. For seconds, use from_unixtime."
    return None


def cast(value: pl.Expr, source: HiveType, target: HiveType) -> pl.Expr:
    if source == target:
        return value
    if source == VOID:
        return pl.when(value).then(literal(None, target))
    if not target.is_primitive:
        return _cast_parts(value, source, target)
    if (source.is_floating and not target.is_floating) or (source.is_text and target.is_floating):  # many steps
        return always_staged(lambda same: _cast_primitive(same, source, target), polars_type(target), value)
    return _cast_primitive(value, source, target)


def _cast_primitive(value: pl.Expr, source: HiveType, target: HiveType) -> pl.Expr:
    if target.is_text:
        return _fit_text(_to_string(value, source), target)
    if source.is_text:
        return _from_string(value, target)
    if source == DATE:
        return times.midnight(value) if target == TIMESTAMP else pl.when(value.is_null()).then(literal(None, target))
    if source == TIMESTAMP:
        return _from_timestamp(value, target)
    if source == BOOLEAN:
        return cast(value.cast(pl.Int8), TINYINT, target)
    return _from_number(value, source, target)


def _from_number(number: pl.Expr, source: HiveType, target: HiveType) -> pl.Expr:
    if target == BOOLEAN:
        return number != 0
    if target.is_floating:
        return number.cast(polars_type(target))
    if target == TIMESTAMP:
        # Hive 2 reads an integer as milliseconds, and any other number as seconds.
        if source.is_integer:
            in_seconds = times.clock().integers_are_seconds
            return times.to_wall_clock(times.from_seconds(number) if in_seconds else times.from_millis(number))
        if source.is_floating:  # the very smallest would make no decimal
            number, source = shared(number.cast(pl.Float64)), DOUBLE
            number = pl.when(number.abs() < 1e-10).then(0.0).otherwise(number)
        return times.to_wall_clock(nanos_in(cast(number, source, SECONDS)))
    if isinstance(target, DecimalType):
        if source.is_floating:
            return decimals.parse(float_digits.digits(number, source), target)
        return decimals.rescale(number, as_decimal(source), target)
    if isinstance(source, DecimalType):
        return decimals.whole_part(number, source).cast(polars_type(target), strict=False)
    return integers.from_floating(number, target) if source.is_floating else integers.narrow(number, target)


def nanos_in(seconds: pl.Expr) -> pl.Expr:
    """Of a decimal of the type SECONDS. Further digits are cut off."""
    return decimals.unscaled(seconds).truncdiv(pl.lit(10 ** (SECONDS.scale - 9), pl.Int128))


def _from_timestamp(timestamp: pl.Expr, target: HiveType) -> pl.Expr:
    if target == DATE:
        return times.date_of(timestamp)
    instant = shared(times.to_instant(timestamp))
    if target.is_integer:
        return cast(times.whole_seconds(instant), BIGINT, target)
    if target == BOOLEAN:
        return instant != 0
    fraction = floats.divide(times.nanos_of_second(instant).cast(pl.Float64), pl.lit(1e9))
    return cast(times.whole_seconds(instant).cast(pl.Float64) + fraction, DOUBLE, target)  # a decimal too


def _from_string(text: pl.Expr, target: HiveType) -> pl.Expr:
    if target.is_integer:
        return integers.parse(text, target)
    if target.is_floating:
        return floats.parse(text, polars_type(target))
    if isinstance(target, DecimalType):
        return decimals.parse(trimmed(text), target)
    if target == BOOLEAN:
        return text != ""  # even 'false' is true
    if target == BINARY:
        return text.cast(pl.Binary)
    if target.is_interval:
        return intervals.parse(trimmed(text), target)
    timestamp = times.parse_timestamp(text, as_cast=True)
    return times.date_of(timestamp) if target == DATE else timestamp


def _to_string(value: pl.Expr, source: HiveType) -> pl.Expr:
    if source.is_floating:
        return floats.to_text(value, source)
    if isinstance(source, DecimalType):
        return decimals.to_text(value, source)
    if source == BOOLEAN:
        return value.cast(pl.String).str.to_uppercase()
    if source == DATE:
        return times.date_text(value)
    if source == TIMESTAMP:
        return times.timestamp_text(value)
    if source.is_interval:
        return intervals.to_text(value, source)
    if source == BINARY:
        mended = partial(per_distinct, lambda data: data.decode(errors="replace"), pl.String())
        return with_shortcut(as_text, mended, pl.String(), value)
    return value if source.is_text else value.cast(pl.String)


def _fit_text(text: pl.Expr, target: HiveType) -> pl.Expr:
    if not isinstance(target, BoundedText):
        return text
    cut = text.str.head(target.length)
    return cut.str.strip_chars_end(" ") if target.name == "char" else cut


def _cast_parts(value: pl.Expr, source: HiveType, target: HiveType) -> pl.Expr:
    if isinstance(source, ArrayType) and isinstance(target, ArrayType):
        return each(value, lambda item: cast(item, source.element, target.element))
    if isinstance(source, MapType) and isinstance(target, MapType):
        return each(
            value,
            lambda entry: make_entry(
                cast(entry_key(entry), source.key, target.key), cast(entry_value(entry), source.value, target.value)
            ),
        )
    assert isinstance(source, StructType) and isinstance(target, StructType)
    value = shared(value)
    pairs = enumerate(zip(source.types, target.types, strict=False))
    fields = [cast(struct_field(value, at), *pair) for at, pair in pairs]
    added = [literal(None, type_) for type_ in target.types[len(fields) :]]
    return pl.when(value.is_not_null()).then(make_struct([*fields, *added]))


def to_string(value: pl.Expr, source: HiveType) -> pl.Expr:
    return cast(value, source, STRING)
