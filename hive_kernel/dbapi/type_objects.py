"""The type objects and constructors of PEP 249."""

from __future__ import annotations

from datetime import date, datetime, time


class _Types:
    """Equal to the type code of each of its types, such as `decimal(8,2)`."""

    def __init__(self, *names: str) -> None:
        self._names = names

    def __eq__(self, other: object) -> bool:
        return other.partition("(")[0] in self._names if isinstance(other, str) else self is other

    def __hash__(self) -> int:
        return hash(self._names)

    def __repr__(self) -> str:
        return f"<Hive types: {', '.join(self._names)}>"


STRING = _Types("string", "varchar", "char")
BINARY = _Types("binary")
NUMBER = _Types("boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal")
DATETIME = _Types("date", "timestamp")
ROWID = _Types()

Date, Time, Timestamp, Binary = date, time, datetime, bytes
DateFromTicks, TimestampFromTicks = date.fromtimestamp, datetime.fromtimestamp


def TimeFromTicks(ticks: float) -> time:
    return datetime.fromtimestamp(ticks).time()
