"""Expressions and types as Calcite prints them."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from hive_kernel.operators.expressions import Call, ColumnRef, Constant, Expression, Field, SortKey, Window, is_call
from hive_kernel.operators.spelling import spell
from hive_kernel.types.model import ArrayType, DecimalType, HiveType, MapType, StructType

_COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")
_ARITHMETIC = ("+", "-", "*", "/")
_NAMES = {
    "isnull": "IS NULL",
    "isnotnull": "IS NOT NULL",
    "istrue": "IS TRUE",
    "isnottrue": "IS NOT TRUE",
    "isfalse": "IS FALSE",
    "isnotfalse": "IS NOT FALSE",
    "<=>": "IS NOT DISTINCT FROM",
    "when": "CASE",
    "case": "CASE",
    "if": "CASE",
    "nvl": "COALESCE",
    "concat": "||",
    "%": "MOD",
    "div": "/INT",
    "negative": "-",
    "struct": "ROW",
    "pow": "POWER",
    "length": "CHARACTER_LENGTH",
    "character_length": "CHAR_LENGTH",
    **{name: name.upper() for name in ["and", "or", "not", "in", "like", "array", "map", "coalesce", "lower", "upper"]},
    **{name: name.upper() for name in ["abs", "ceil", "floor", "sqrt", "exp", "ln", "log10", "sin", "cos", "tan"]},
}
_TYPES = {
    "int": "INTEGER",
    "string": "VARCHAR(2147483647)",
    "timestamp": "TIMESTAMP(9)",
    "void": "NULL",
    "interval_year_month": "INTERVAL YEAR TO MONTH",
    "interval_day_time": "INTERVAL DAY TO SECOND",
}


def spelt(value: Expression) -> str:
    match value:
        case ColumnRef():
            return value.name
        case Constant():
            is_plain = value.value is not None and value.type.name in ("int", "boolean", "date")
            return _literal(value) if is_plain else f"{_literal(value)}:{_full_type(value.type)}"
        case Field():
            return f"{spelt(value.arguments[0])}.{value.name}"
        case Window():
            return _window(value)
        case Call():
            return _call(value)
    return f"CAST({spelt(value.arguments[0])}):{_full_type(value.type)}"


def spelt_call(name: str, arguments: Sequence[Expression]) -> str:
    return f"{name}({', '.join(map(spelt, arguments))})"


def direction(key: SortKey) -> str:
    """Calcite takes NULL for the largest value, and Hive 2 for the smallest."""
    unusual = f"-nulls-{'first' if key.nulls_first else 'last'}" if key.nulls_first != key.descending else ""
    return ("DESC" if key.descending else "ASC") + unusual


def type_name(hive_type: HiveType) -> str:
    match hive_type:
        case DecimalType():
            return f"DECIMAL({hive_type.precision}, {hive_type.scale})"
        case ArrayType():
            return f"{type_name(hive_type.element)} ARRAY"
        case MapType():
            return f"({type_name(hive_type.key)}, {type_name(hive_type.value)}) MAP"
        case StructType():
            fields = zip(map(type_name, hive_type.types), hive_type.names, strict=True)
            return f"RecordType({', '.join(map(' '.join, fields))})"
    return _TYPES.get(hive_type.name, str(hive_type).upper())


def _full_type(hive_type: HiveType) -> str:
    return type_name(hive_type) + ' CHARACTER SET "UTF-16LE"' * hive_type.is_text


def _literal(constant: Constant) -> str:
    if constant.value is None:
        return "null"
    if constant.type.is_text:
        return "_UTF-16LE'{}'".format(constant.value.replace("'", "''"))
    if constant.type.is_floating and (number := Decimal(spell(constant))).is_finite():
        return f"{number.normalize():E}".replace("E+", "E")
    text = spell(constant)
    return text.removesuffix(".0" if constant.type.is_temporal else "L")


def _call(call: Call) -> str:
    name, arguments = call.function.name, call.arguments
    parts = [spelt(each) for each in arguments]
    if name in (*_COMPARISONS, *_ARITHMETIC):  # beside a value of its own kind, a literal needs no type
        is_alike = arguments[0].type == arguments[1].type or all(each.type.is_text for each in arguments)
        parts = [_literal(each) if isinstance(each, Constant) and is_alike else spelt(each) for each in arguments]
    elif name == "not" and is_call(arguments[0], "between"):
        return f"BETWEEN(true, {', '.join(map(spelt, arguments[0].arguments))})"
    elif name == "between":
        return f"BETWEEN(false, {', '.join(parts)})"
    elif name == "case":
        subject, *parts = parts
        parts[:-1:2] = [f"=({subject}, {part})" for part in parts[:-1:2]]
    if name in ("case", "when") and len(parts) % 2 == 0:
        parts.append(spelt(Constant(call.type, None)))
    return f"{_NAMES.get(name, name)}({', '.join(parts)})"


def _window(window: Window) -> str:
    order = [
        f"{spelt(key.value)}{' DESC' * key.descending} NULLS {'FIRST' if key.nulls_first else 'LAST'}"
        for key in window.order_by
    ]
    start, end = _boundary(window.frame.start, "PRECEDING"), _boundary(window.frame.end, "FOLLOWING")
    unit = "RANGE" if window.frame.is_range else "ROWS"
    frame = f"{unit} {start}" if window.frame.end == 0 else f"{unit} BETWEEN {start} AND {end}"
    operands = ", ".join(map(spelt, window.operands))
    clauses = f"PARTITION BY {', '.join(map(spelt, window.partition_by))} ORDER BY {', '.join(order)} {frame}"
    return f"{window.function.name}({'DISTINCT ' * window.distinct}{operands}) OVER ({clauses})"


def _boundary(distance: int | None, unbounded: str) -> str:
    if distance is None:
        return f"UNBOUNDED {unbounded}"
    return f"{abs(distance)} {'PRECEDING' if distance < 0 else 'FOLLOWING'}" if distance else "CURRENT ROW"
