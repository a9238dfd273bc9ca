"""Literals that take their type from what stands before or beside them."""

from __future__ import annotations

import re

from hive_kernel.errors import HiveError
from hive_kernel.functions import FUNCTIONS
from hive_kernel.operators.calls import FALSE, call
from hive_kernel.operators.expressions import Aggregate, ColumnRef, Constant, Expression, Window, cast_to
from hive_kernel.syntax import nodes as syntax
from hive_kernel.types.model import DATE, STRING, TIMESTAMP, HiveType, fits

WRITTEN_FORMS = {DATE: "yyyy-MM-dd", TIMESTAMP: "yyyy-MM-dd HH:mm:ss"}
_NUMBER = re.compile(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?[dDfFlL]?|-?0x[0-9a-fA-F]+")


def typed_string(node: syntax.TypedString) -> Constant:
    value = cast_to(Constant(STRING, node.text), node.type).value
    if value is None or not re.fullmatch(r"[\d-]+" if node.type == DATE else r"\s*\S+ [^.]+(\.\d{1,9})?\s*", node.text):
        raise HiveError(f"A {node.type} literal has the form '{WRITTEN_FORMS[node.type]}'.", node.span)
    return Constant(node.type, value, span=node.span)


def comparison(node: syntax.Call, operands: list[Expression]) -> Expression:
    """A literal beside a numeric column takes the column's type, if it can be read as one."""
    for at, (literal, column) in enumerate((operands, operands[::-1])):
        is_candidate = isinstance(literal, Constant) and (literal.type == STRING or literal.type.is_numeric)
        if not (is_candidate and isinstance(column, ColumnRef | Aggregate | Window)) or literal.value is None:
            continue
        if column.type.name == "char" and literal.type == STRING:
            operands[at] = Constant(column.type, cast_to(literal, column.type).value)
        elif column.type.is_integer or column.type.is_floating:
            text = str(literal.value)
            if (value := _read_as(text, column.type)) is not None:
                operands[at] = Constant(column.type, value, span=literal.span)
            elif FUNCTIONS[node.name].name == "=" and not _NUMBER.fullmatch(text):
                return FALSE
    return call(node.name, *operands, span=node.span)


def _read_as(text: str, number: HiveType) -> object:
    if number.is_floating:
        return cast_to(Constant(STRING, text), number).value
    return int(text) if re.fullmatch(r"[+-]?[0-9]{1,19}", text) and fits(int(text), number) else None
