"""From Python's values to a column of a declared type. Unlike a cast, it refuses a value that would change."""

from __future__ import annotations

import math
import re
import reprlib
import struct
import sys
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Context, Decimal, Inexact, InvalidOperation
from functools import cache, partial
from typing import Any

import polars as pl

from hive_kernel.errors import did_you_mean
from hive_kernel.on_demand import np
from hive_kernel.types import model
from hive_kernel.types.batches import computed
from hive_kernel.types.calendar import is_dropped_day
from hive_kernel.types.holding import polars_type
from hive_kernel.types.importing import held, hive_type_of
from hive_kernel.types.model import ArrayType, BoundedText, DecimalType, HiveType, MapType, StructType
from hive_kernel.types.times import EPOCH

_MICROSECOND = timedelta(microseconds=1)
_FRACTION = re.compile(r"(\d\d:?\d\d:?\d\d)?[.,](\d+)\Z")
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 80


class Misfit(Exception):
    @property
    def sentence(self) -> str:
        return str(self) + "." * (not str(self).endswith("?"))


def brief(value: object) -> str:
    return _BRIEF.repr(value)


def is_missing(value: object) -> bool:
    """None, or what numpy and pandas have in its place."""
    pandas = sys.modules.get("pandas")
    return value is None or value is np.ma.masked or bool(pandas and (value is pandas.NA or value is pandas.NaT))


def exact_items(column: pl.Series) -> list[Any]:
    """Python's datetime would drop nanoseconds."""
    return list(column.to_numpy() if column.dtype == pl.Datetime("ns") else column)


@cache
def fitting(hive_type: HiveType) -> Callable[[Any], Any]:
    """Gives a value as `to_list` of a column of that type would, or raises `Misfit`."""
    convert = _conversion(hive_type)

    def fit(value: Any) -> Any:
        if value is None:
            return None
        try:
            return convert(value)
        except (TypeError, ValueError, ArithmeticError) as error:
            if (plain := _plain(value)) is not value:
                return fit(plain)
            reason = f": {error}" if isinstance(error, _Why) else ""
            raise Misfit(f"{brief(value)} does not fit {hive_type}{reason}") from None

    return fit


def column_of(fitted: list[Any], hive_type: HiveType) -> pl.Series:
    return pl.Series(fitted, dtype=polars_type(hive_type))


def fitted_column(column: pl.Series, hive_type: HiveType) -> pl.Series:
    """Value by value, unless it has the type already, or is of integers that fit."""
    if hive_type_of(column.dtype) == hive_type and column.dtype != pl.Null:
        target = polars_type(hive_type)
        return column if column.dtype == target else computed(column, partial(held, dtype=column.dtype))
    if column.dtype.is_integer() and hive_type.is_integer:
        narrow = column.cast(polars_type(hive_type), strict=False)
        if narrow.null_count() == column.null_count():
            return narrow
    values = column.to_list()
    if "'ns'" in str(column.dtype) and not pl.Series(values, dtype=column.dtype).equals(column):
        raise Misfit(f"a column of {column.dtype} with nanoseconds must be cast to {hive_type} first")
    return column_of(list(map(fitting(hive_type), values)), hive_type)


class _Why(ValueError):
    """What a value of the right kind lacks."""


def _plain(value: Any) -> Any:
    """Python's own counterpart of a value of numpy, pandas or Polars."""
    if is_missing(value):
        return None
    if isinstance(value, np.datetime64):
        return None if np.isnat(value) else str(value)
    if isinstance(value, np.ndarray | np.bool_ | np.number) and not isinstance(value, np.timedelta64 | np.longdouble):
        return list(value) if isinstance(value, np.ndarray) and value.ndim else value.item()
    return exact_items(value) if isinstance(value, pl.Series) else value


def _conversion(hive_type: HiveType) -> Callable[[Any], Any]:
    match hive_type:
        case DecimalType():
            return partial(_decimal, Decimal(1).scaleb(-hive_type.scale), Context(hive_type.precision, traps=[Inexact]))
        case ArrayType():
            return lambda items: list(map(fitting(hive_type.element), _instance(list | tuple, items)))
        case MapType():
            return partial(_map, fitting(hive_type.key), fitting(hive_type.value))
        case StructType():
            return partial(_struct, hive_type)
        case _ if hive_type.is_integer:
            return partial(_integer, 1 << (model.INTEGER_BITS[hive_type] - 1))
        case _ if hive_type.is_text:
            return partial(_text, hive_type)
    return _PLAIN_TYPES.get(hive_type, _unheld)


def _instance(kind: Any, value: Any) -> Any:
    if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
        raise TypeError
    return value


def _integer(limit: int, value: Any) -> int:
    whole = value if type(value) is int else int(_instance(int | float | Decimal, value))
    if whole != value or not -limit <= whole < limit:
        raise _Why("it is out of range" if whole == value else "it has a fraction")
    return whole


def _double(value: Any) -> float:
    number = float(_instance(int | float | Decimal, value))
    if math.isinf(number) and number != value:
        raise _Why("it is out of range")
    return number


def _float(value: Any) -> float:
    number: float = struct.unpack("<f", struct.pack("<f", _double(value)))[0]
    return number


def _decimal(step: Decimal, exactly: Context, value: Any) -> Decimal:
    number = Decimal(str(value) if isinstance(value, float) else _instance(int | str | Decimal, value))
    if not number.is_finite():
        raise InvalidOperation
    try:
        fitted = number.quantize(step, context=exactly)
    except Inexact:
        raise _Why("it has too many digits after the point, so round it") from None
    if fitted.is_nan():
        raise _Why("it is out of range")
    return fitted


def _text(hive_type: HiveType, value: Any) -> str:
    text = str.__str__(_instance(str, value))  # an enum's value
    text.encode()
    text = text.rstrip(" ") if hive_type.name == "char" else text
    if isinstance(hive_type, BoundedText) and len(text) > hive_type.length:
        raise _Why("it is too long")
    return text


def _date(value: Any) -> date:
    day: date = date.fromisoformat(value) if isinstance(value, str) else _instance(date, value)
    if isinstance(day, datetime):
        if day != datetime.combine(day.date(), time()):
            raise _Why("it has a time of day")
        day = day.date()
    if is_dropped_day(day.isoformat()):
        raise _Why("Hive's calendar lacks that day")
    return day


def _timestamp(value: Any) -> int:
    if isinstance(value, str):
        moment, nanos = datetime.fromisoformat(value), _nanos_in(value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(_instance(date, value), time())
        nanos = int(getattr(moment, "nanosecond", 0))  # of pandas
    if moment.tzinfo:
        raise _Why("Hive's timestamps have no zone")
    return (datetime.combine(_date(moment.date()), moment.time()) - EPOCH) // _MICROSECOND * 1000 + nanos


def _nanos_in(iso: str) -> int:
    """Those past the microseconds, which Python drops. It also reads 10:30.5 as half a second past 10:30."""
    if not (fraction := _FRACTION.search(iso)):
        return 0
    if not fraction[1]:
        raise _Why("only its seconds can have a fraction")
    if len(digits := fraction[2].rstrip("0")) > 9:
        raise _Why("it is finer than nanoseconds")
    return int(digits.ljust(9, "0")[6:])


def _interval(value: Any) -> int:
    micros: int = _instance(timedelta, value) // _MICROSECOND
    return micros * 1000 + int(getattr(value, "nanoseconds", 0))  # of pandas


def _map(key: Callable[[Any], Any], value: Callable[[Any], Any], entries: Any) -> list[dict[str, Any]]:
    fitted = [{"key": key(k), "value": value(v)} for k, v in _instance(Mapping, entries).items()]
    if len({entry["key"] for entry in fitted}) < len(fitted):
        raise _Why("two of its keys are the same")
    return fitted


def _struct(hive_type: StructType, value: Any) -> dict[str, Any]:
    """A field that a mapping lacks is NULL."""
    names = hive_type.names
    value = value._asdict() if hasattr(value, "_asdict") else value
    if isinstance(value, Mapping):
        fields = {str(name).lower(): field for name, field in value.items()}
        if len(fields) < len(value):
            raise _Why("it names a field twice")
        for name in sorted(fields.keys() - names):
            raise _Why(f"there is no field {name}.{did_you_mean(name, names)}".removesuffix("."))
        value = [fields.get(name) for name in names]
    if len(_instance(list | tuple, value)) != len(names):
        raise _Why(f"it needs {len(names)} fields")
    return {f"f{at}": fitting(hive_type.types[at])(field) for at, field in enumerate(value)}


def _unheld(_: Any) -> None:
    raise _Why("no Python value stands for that type")


_PLAIN_TYPES: dict[HiveType, Callable[[Any], Any]] = {
    model.BOOLEAN: partial(_instance, bool),
    model.FLOAT: _float,
    model.DOUBLE: _double,
    model.BINARY: lambda value: bytes(_instance(bytes | bytearray | memoryview, value)),
    model.DATE: _date,
    model.TIMESTAMP: _timestamp,
    model.INTERVAL_DAY_TIME: _interval,
}
