"""UNION, INTERSECT and EXCEPT. The last two count each row's copies on either side of a union, as Hive does."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from hive_kernel.analyzer.scope import Relation, Scope
from hive_kernel.errors import HiveError
from hive_kernel.functions.binding import BoundTable
from hive_kernel.operators.calls import aggregate, call
from hive_kernel.operators.expressions import Constant, Expression, cast_to
from hive_kernel.operators.nodes import UDTF, Filter, GroupBy, Operator, Select, Union, internal_name, numbered
from hive_kernel.syntax.nodes import SetOperation
from hive_kernel.types.conversion import common_type, converts_implicitly
from hive_kernel.types.holding import make_struct
from hive_kernel.types.model import BIGINT, TIMESTAMP, VOID, BoundedText, HiveType

_ZERO, _ONE = Constant(BIGINT, 0), Constant(BIGINT, 1)


def combine(operation: SetOperation, operands: Sequence[Relation]) -> Relation:
    types = _column_types(operation, operands)
    rows = [[cast_to(c.value, type_) for c, type_ in zip(each.scope.columns, types, strict=True)] for each in operands]
    operator: Operator
    if operation.operator == "UNION":
        operator = _union(operation, operands, rows)
        if not operation.keeps_duplicates:
            operator = GroupBy((operator,), operator.columns, spans=operator.spans)
    else:
        operator = _by_counting(
            operation, _union(operation, operands, [[*rows[0], _ONE, _ZERO], [*rows[1], _ZERO, _ONE]])
        )
    named = zip(operands[0].scope.columns, operator.columns, strict=True)
    return Relation(operator, Scope(replace(column, value=value) for column, value in named))


def _union(operation: SetOperation, operands: Sequence[Relation], rows: Sequence[Sequence[Expression]]) -> Union:
    selects = [Select((each.operator,), numbered(values)) for each, values in zip(operands, rows, strict=True)]
    inputs = tuple(
        each.input
        if isinstance(each.input, Select) and tuple(each.values.values()) == each.columns == each.input.columns
        else each
        for each in selects
    )
    return Union(
        tuple(source for each in inputs for source in _operands_within(each)),
        inputs[0].columns,
        spans=(operation.span,),
    )


def _operands_within(operand: Operator) -> tuple[Operator, ...]:
    """A union of a union is one."""
    is_whole = isinstance(operand, Select) and tuple(operand.values.values()) == operand.input.columns
    return operand.input.inputs if is_whole and isinstance(operand.input, Union) else (operand,)


def _by_counting(operation: SetOperation, union: Union) -> Operator:
    grouped = GroupBy(
        (union,), union.columns[:-2], tuple(aggregate("sum", side) for side in union.columns[-2:]), spans=union.spans
    )
    *values, left, right = grouped.columns
    if operation.operator == "INTERSECT":
        copies = call("if", call("<", left, right), left, right)
    else:
        copies = (
            call("-", left, right) if operation.keeps_duplicates else call("if", call("=", right, _ZERO), left, _ZERO)
        )
    kept = Filter((grouped,), call(">", copies, _ZERO))
    if not operation.keeps_duplicates:
        return Select((kept,), numbered(values))
    names, types = [internal_name(at) for at in range(len(values))], [value.type for value in values]
    return UDTF((Select((kept,), numbered([copies, *values])),), "replicate_rows", BoundTable(names, types, _repeated))


def _repeated(copies: pl.Expr, *values: pl.Expr) -> pl.Expr:
    return pl.list([make_struct(values)]).list.gather(pl.lit(0).repeat_by(copies))


def _column_types(operation: SetOperation, operands: Sequence[Relation]) -> list[HiveType]:
    first = operands[0].scope.columns
    types = [column.value.type for column in first]
    for query, operand in zip(operation.queries[1:], operands[1:], strict=True):
        if len(operand.scope.columns) != len(types):
            counts = f"{len(types)} before it and {len(operand.scope.columns)} after it"
            raise HiveError(f"{operation.operator} needs as many columns on each side, but has {counts}.", query.span)
        for at, column in enumerate(operand.scope.columns):
            met = _meeting_type(types[at], column.value.type)
            if met is None:
                sides = f"{first[at].name} is {types[at]} before {operation.operator} and {column.value.type} after it"
                raise HiveError(f"The column {sides}. Cast one of them.", query.span)
            types[at] = met
    return types


def _meeting_type(left: HiveType, right: HiveType) -> HiveType | None:
    """Only within one family. An integer beside a decimal takes the decimal's type, even if it does not fit."""
    if left == right:
        return left
    if not (left.is_primitive and right.is_primitive):
        return None
    if isinstance(left, BoundedText) and isinstance(right, BoundedText) and left.name == right.name:
        return BoundedText(left.name, max(left.length, right.length))
    if VOID in (left, right) or left.name == right.name or (left.is_text and right.is_text):
        return common_type([left, right])
    if left.is_numeric and right.is_numeric:
        return right if converts_implicitly(left, right) else left
    return TIMESTAMP if left.is_temporal and right.is_temporal else None
