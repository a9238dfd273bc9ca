"""The grammar of types."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from hive_kernel.errors import HiveError, Source
from hive_kernel.syntax.cursor import Cursor, quoted_if_needed
from hive_kernel.types import model
from hive_kernel.types.model import (
    LONGEST_TEXT,
    MAX_PRECISION,
    ArrayType,
    BoundedText,
    DecimalType,
    HiveType,
    MapType,
    StructType,
    UnionType,
)

PLAIN_TYPES = {
    "TINYINT": model.TINYINT,
    "SMALLINT": model.SMALLINT,
    "INT": model.INT,
    "INTEGER": model.INT,
    "BIGINT": model.BIGINT,
    "FLOAT": model.FLOAT,
    "DOUBLE PRECISION": model.DOUBLE,
    "DOUBLE": model.DOUBLE,
    "BOOLEAN": model.BOOLEAN,
    "STRING": model.STRING,
    "BINARY": model.BINARY,
    "DATE": model.DATE,
    "TIMESTAMP": model.TIMESTAMP,
}
_ALL_PLAIN_TYPES = PLAIN_TYPES | {  # a view can have columns of these too
    each.name.upper(): each for each in (model.VOID, model.INTERVAL_YEAR_MONTH, model.INTERVAL_DAY_TIME)
}


@cache
def type_from_text(text: str) -> HiveType:
    return parse_type(Cursor(Source(text)), _ALL_PLAIN_TYPES)


def type_to_text(hive_type: HiveType) -> str:
    """Text that `type_from_text` reads back, whatever the fields are named."""
    match hive_type:
        case ArrayType():
            return f"array<{type_to_text(hive_type.element)}>"
        case MapType():
            return f"map<{hive_type.key},{type_to_text(hive_type.value)}>"
        case StructType():
            fields = zip(hive_type.names, map(type_to_text, hive_type.types), strict=True)
            return f"struct<{','.join(f'{quoted_if_needed(name)}:{text}' for name, text in fields)}>"
        case UnionType():
            return f"uniontype<{','.join(map(type_to_text, hive_type.types))}>"
    return str(hive_type)


def parse_type(cursor: Cursor, plain: Mapping[str, HiveType] = PLAIN_TYPES) -> HiveType:
    container = cursor.take("ARRAY <", "MAP <", "STRUCT <", "UNIONTYPE <")
    if container is None:
        return parse_primitive_type(cursor, plain)
    parsed: HiveType
    if container == "ARRAY <":
        parsed = ArrayType(parse_type(cursor, plain))
    elif container == "UNIONTYPE <":
        parsed = UnionType(cursor.separated(lambda: parse_type(cursor, plain)))
    elif container == "MAP <":
        key = parse_primitive_type(cursor, plain)
        cursor.expect(",")
        parsed = MapType(key, parse_type(cursor, plain))
    else:
        names, types = zip(*cursor.separated(lambda: _struct_field(cursor, plain)), strict=True)
        parsed = StructType(names, types)
    cursor.expect(">")
    return parsed


def parse_primitive_type(cursor: Cursor, plain: Mapping[str, HiveType] = PLAIN_TYPES) -> HiveType:
    first = cursor.peek()
    cursor.refuse("TIMESTAMP WITH LOCAL TIME ZONE", "TIMESTAMPLOCALTZ", "REAL")
    if name := cursor.take(*plain):
        return plain[name]
    if bounded := cursor.take("CHAR", "VARCHAR"):
        cursor.expect("(")
        length = cursor.integer("a length")
        cursor.expect(")")
        longest = LONGEST_TEXT[bounded.lower()]
        if not 1 <= length <= longest:
            raise HiveError(f"The length of a {bounded} must be from 1 to {longest}.", cursor.since(first))
        return BoundedText(bounded.lower(), length)
    if cursor.take("DATETIME"):
        raise HiveError("Hive has no DATETIME type. Use TIMESTAMP or DATE.", first.span, 10099)
    if synonym := cursor.take("NUMERIC", "DEC"):
        cursor.is_from("3.0", f"The type {synonym}")
    elif not cursor.take("DECIMAL"):
        raise cursor.error("a primitive type such as INT, STRING or TIMESTAMP")
    precision, scale = 10, 0
    if cursor.take("("):
        precision = cursor.integer("a precision")
        scale = cursor.integer("a scale") if cursor.take(",") else 0
        cursor.expect(")")
    if not 1 <= precision <= MAX_PRECISION or scale > precision:
        message = f"A decimal's precision must be from 1 to {MAX_PRECISION}, and its scale no greater."
        raise HiveError(message, cursor.since(first))
    return DecimalType(precision, scale)


def _struct_field(cursor: Cursor, plain: Mapping[str, HiveType]) -> tuple[str, HiveType]:
    name = cursor.name("a field name")
    cursor.expect(":")
    field_type = parse_type(cursor, plain)
    if cursor.take("COMMENT"):
        cursor.string()  # Hive keeps no comment on a field either
    return name, field_type
