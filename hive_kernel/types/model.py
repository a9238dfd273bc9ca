"""Hive's types. `str(type)` is Hive's spelling."""

from __future__ import annotations

from dataclasses import field

from hive_kernel.immutable import immutable

MAX_PRECISION = 38
LONGEST_TEXT = {"char": 255, "varchar": 65535}


@immutable
class HiveType:
    name: str

    def __str__(self) -> str:
        return self.name

    @property
    def is_integer(self) -> bool:
        return self.name in ("tinyint", "smallint", "int", "bigint")

    @property
    def is_floating(self) -> bool:
        return self.name in ("float", "double")

    @property
    def is_numeric(self) -> bool:
        return self.is_integer or self.is_floating or self.name == "decimal"

    @property
    def is_text(self) -> bool:
        return self.name in ("string", "varchar", "char")

    @property
    def is_temporal(self) -> bool:
        return self.name in ("date", "timestamp")

    @property
    def is_interval(self) -> bool:
        return self.name in ("interval_year_month", "interval_day_time")

    @property
    def is_primitive(self) -> bool:
        return self.name not in ("array", "map", "struct", "uniontype")


@immutable
class DecimalType(HiveType):
    name: str = field(default="decimal", init=False)
    precision: int
    scale: int

    def __str__(self) -> str:
        return f"decimal({self.precision},{self.scale})"


@immutable
class BoundedText(HiveType):
    """CHAR or VARCHAR."""

    length: int

    def __str__(self) -> str:
        return f"{self.name}({self.length})"


@immutable
class ArrayType(HiveType):
    name: str = field(default="array", init=False)
    element: HiveType

    def __str__(self) -> str:
        return f"array<{self.element}>"


@immutable
class MapType(HiveType):
    name: str = field(default="map", init=False)
    key: HiveType
    value: HiveType

    def __str__(self) -> str:
        return f"map<{self.key},{self.value}>"


@immutable
class StructType(HiveType):
    name: str = field(default="struct", init=False)
    names: tuple[str, ...]
    types: tuple[HiveType, ...]

    def __str__(self) -> str:
        return f"struct<{','.join(f'{name}:{type_}' for name, type_ in zip(self.names, self.types, strict=True))}>"


@immutable
class UnionType(HiveType):
    name: str = field(default="uniontype", init=False)
    types: tuple[HiveType, ...]

    def __str__(self) -> str:
        return f"uniontype<{','.join(map(str, self.types))}>"

    @property
    def as_struct(self) -> StructType:
        """How it is held: the tag, and a field for each alternative, of which all but the tagged one are NULL."""
        return StructType(("tag", *(f"tag_{tag}" for tag in range(len(self.types)))), (TINYINT, *self.types))


VOID = HiveType("void")
BOOLEAN = HiveType("boolean")
TINYINT = HiveType("tinyint")
SMALLINT = HiveType("smallint")
INT = HiveType("int")
BIGINT = HiveType("bigint")
FLOAT = HiveType("float")
DOUBLE = HiveType("double")
STRING = HiveType("string")
BINARY = HiveType("binary")
DATE = HiveType("date")
TIMESTAMP = HiveType("timestamp")
INTERVAL_YEAR_MONTH = HiveType("interval_year_month")
INTERVAL_DAY_TIME = HiveType("interval_day_time")

INTEGER_BITS = {TINYINT: 8, SMALLINT: 16, INT: 32, BIGINT: 64}


def depth(hive_type: HiveType) -> int:
    match hive_type:
        case ArrayType(element=inner) | MapType(value=inner):
            return 1 + depth(inner)
        case StructType(types=types) | UnionType(types=types):
            return 1 + max(map(depth, types))
    return 0


def fits(value: int, integer: HiveType) -> bool:
    limit = 1 << (INTEGER_BITS[integer] - 1)
    return -limit <= value < limit
