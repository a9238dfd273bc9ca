"""An expression as EXPLAIN prints it."""

from __future__ import annotations

from hive_kernel.operators.expressions import (
    Aggregate,
    Call,
    ColumnRef,
    Constant,
    Expression,
    Field,
    Widened,
    Window,
    cast_to,
    is_call,
)
from hive_kernel.types.model import BIGINT, BINARY, BOOLEAN, STRING, TIMESTAMP, BoundedText, DecimalType

_CAST_CLASSES = {
    "tinyint": "Byte",
    "smallint": "Short",
    "int": "Integer",
    "bigint": "Long",
    "float": "Float",
    "double": "Double",
    "string": "String",
    "boolean": "Boolean",
}


def spell(expression: Expression) -> str:
    arguments = [spell(argument) for argument in expression.arguments]
    match expression:
        case ColumnRef():
            return expression.name
        case Constant():
            return _constant(expression)
        case Widened():
            return arguments[0]
        case Field():
            return f"{arguments[0]}.{expression.name}"
        case Call() if is_call(expression, "struct") and all(
            isinstance(each, Constant) for each in expression.arguments
        ):
            return f"const struct({','.join(arguments)})"
        case Call():
            return expression.function.spell(expression.name, arguments)
        case Window():
            return f"{expression.function.name}({','.join(arguments)})"  # a lag or lead inside another's arguments
        case Aggregate():
            return f"{expression.function.name}({'DISTINCT ' * expression.distinct}{', '.join(arguments)})"
    target = expression.type
    if target.name in _CAST_CLASSES:
        return f"UDFTo{_CAST_CLASSES[target.name]}({arguments[0]})"
    if isinstance(target, BoundedText):
        closing = "" if target.name == "char" else ")"  # Hive leaves it out
        return f"CAST( {arguments[0]} AS {str(target).upper() if target.name == 'char' else target}{closing}"
    return f"CAST( {arguments[0]} AS {target if isinstance(target, DecimalType) else target.name.upper()})"


def _constant(constant: Constant) -> str:
    value, hive_type = constant.value, constant.type
    if value is None:
        return "null"
    if isinstance(hive_type, BoundedText) and hive_type.name == "char":
        return f"'{value.ljust(hive_type.length)}'"
    if hive_type.is_text:
        return f"'{value}'"
    if hive_type == BINARY:
        return bytes(value).hex().upper()
    if hive_type == BOOLEAN or hive_type.is_integer:
        return str(value).lower() + "L" * (hive_type == BIGINT)
    text: str = cast_to(constant, STRING).value
    return f"{text}.0" if hive_type == TIMESTAMP and "." not in text else text
