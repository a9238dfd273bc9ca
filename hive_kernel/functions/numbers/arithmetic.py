"""Arithmetic and bitwise operators. Integers wrap around, and dividing by zero gives NULL."""

from __future__ import annotations

import operator
from collections.abc import Callable
from decimal import Decimal

import polars as pl

from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.functions.dates import intervals
from hive_kernel.functions.registry import BY_NESTING, BY_SIGNATURE, BY_TYPE, generic, infix, scalar, template
from hive_kernel.types import decimals, floats, integers
from hive_kernel.types.conversion import as_decimal, common_type
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import BIGINT, DOUBLE, TINYINT, VOID, DecimalType, HiveType

_Operation = Callable[[pl.Expr, pl.Expr], pl.Expr]


def numeric_type(value: Argument) -> HiveType:
    """A string or a bare NULL counts as a double."""
    if value.type.is_text or value.type == VOID:
        return DOUBLE
    require(value.type.is_numeric, "a number", value)
    return value.type


def _meeting_type(a: Argument, b: Argument) -> HiveType:
    common = common_type(map(numeric_type, (a, b)))
    assert common
    return common


def decimal_operand(value: Argument) -> DecimalType:
    """A constant counts for the digits that it has, whatever its type allows."""
    if value.is_constant and value.value is not None:
        return decimals.narrowest_type(Decimal(value.value))
    return as_decimal(value.type)


def _decimal(x: DecimalType, y: DecimalType, result: DecimalType, ratio: decimals.Ratio, digits: int) -> Bound:
    return Bound(result, lambda a, b: decimals.calculate(a, b, ratio, digits, result), (x, y), uses_arguments_once=True)


def _sum_or_difference(a: Argument, b: Argument, operation: _Operation) -> Bound:
    common = _meeting_type(a, b)
    if not isinstance(common, DecimalType):
        return Bound(common, operation, (common, common), uses_arguments_once=True)
    x, y = decimal_operand(a), decimal_operand(b)
    scale = max(x.scale, y.scale)
    digits = max(x.precision - x.scale, y.precision - y.scale) + scale + 1
    result = decimals.bounded(digits, scale)
    left, right, dropped = 10 ** (scale - x.scale), 10 ** (scale - y.scale), 10 ** (scale - result.scale)
    return _decimal(x, y, result, lambda i, j: (operation(i * left, j * right), dropped), digits)


@generic("+", usage="a + b", example=("7 + 2", "9"), spell=infix("+"), errors=BY_NESTING)
def add(a: Argument, b: Argument) -> Bound:
    """The sum of two numbers, of two intervals, or of a date or timestamp and an interval."""
    if intervals.is_about_time(a, b):
        return intervals.add(a, b)
    return _sum_or_difference(a, b, operator.add)


@generic("-", usage="a - b", example=("7 - 2", "5"), spell=infix("-"), errors=BY_NESTING)
def subtract(a: Argument, b: Argument) -> Bound:
    """The difference. An interval can be taken from a date or timestamp, and two of those differ by an interval."""
    if intervals.is_about_time(a, b):
        return intervals.subtract(a, b)
    return _sum_or_difference(a, b, operator.sub)


@generic("*", usage="a * b", example=("7 * 1.5", "10.5"), spell=infix("*"), errors=BY_NESTING)
def multiply(a: Argument, b: Argument) -> Bound:
    """The product. Of decimals, NULL if it has more than 38 significant digits or places."""
    common = _meeting_type(a, b)
    if not isinstance(common, DecimalType):
        return Bound(common, operator.mul, (common, common), uses_arguments_once=True)
    x, y = decimal_operand(a), decimal_operand(b)
    digits = x.precision + y.precision + 1
    result = decimals.bounded(digits, x.scale + y.scale)
    dropped = 10 ** (x.scale + y.scale - result.scale)

    def build(left: pl.Expr, right: pl.Expr) -> pl.Expr:
        return decimals.calculate(left, right, lambda i, j: (i * j, dropped), digits, result, x.scale + y.scale)

    return Bound(result, build, (x, y), uses_arguments_once=True)


@generic("/", usage="a / b", example=("7 / 2", "3.5"), spell=infix("/"), errors=BY_NESTING)
def divide(a: Argument, b: Argument) -> Bound:
    """The quotient, a double even for two integers. NULL if b is zero."""
    if not isinstance(_meeting_type(a, b), DecimalType):
        return Bound(DOUBLE, floats.divide, (DOUBLE, DOUBLE))
    x, y = decimal_operand(a), decimal_operand(b)
    scale = max(6, x.scale + y.precision + 1)
    result = decimals.bounded(x.precision - x.scale + y.scale + scale, scale)
    shift = result.scale + y.scale - x.scale
    up, down = 10 ** max(shift, 0), 10 ** max(-shift, 0)
    return _decimal(x, y, result, lambda i, j: (i * up, j * down), max(x.precision + shift, y.precision - shift) + 1)


@generic("%", "mod", usage="a % b", example=("-7 % 2", "-1"), spell=infix("%"), errors=BY_NESTING)
def remainder(a: Argument, b: Argument) -> Bound:
    """The remainder, with the sign of a. NULL if b is zero."""
    common = _meeting_type(a, b)
    if common.is_integer:
        return Bound(common, integers.remainder, (common, common))
    if common.is_floating:
        return Bound(common, lambda i, j: floats.remainder(i, j, polars_type(common)), (common, common))
    x, y = decimal_operand(a), decimal_operand(b)
    scale = max(x.scale, y.scale)
    wholes = (x.precision - x.scale, y.precision - y.scale)
    result = decimals.bounded(min(wholes) + scale, scale)
    return Bound(result, lambda i, j: decimals.remainder(i, x, j, y, result), (x, y))


@scalar("div", takes=[BIGINT], returns=BIGINT, usage="a DIV b", example=("7 div 2", "3"), spell=infix("div"))
def divide_whole(a: pl.Expr, b: pl.Expr) -> pl.Expr:
    """The quotient of two integers, without its fraction. NULL if b is zero."""
    return a.truncdiv(pl.when(b != 0).then(b))


@generic("negative", example=("negative(7)", "-7"), spell=template("(- {})"), errors=BY_TYPE)
def negative(x: Argument) -> Bound:
    """x with the opposite sign, also written -x."""
    if x.type == VOID:
        return positive(x)
    if x.type.is_interval:
        return Bound(x.type, lambda interval: interval * -1, uses_arguments_once=True)
    result = numeric_type(x)
    return Bound(result, operator.neg, [result], uses_arguments_once=True)


@generic("positive", example=("positive(-7)", "-7"), spell=template("{}"), errors=BY_TYPE)
def positive(x: Argument) -> Bound:
    """x itself, also written +x."""
    if not x.type.is_interval:
        numeric_type(x)
    return Bound(x.type, lambda same: same, uses_arguments_once=True)


def _bitwise(operation: Callable[..., pl.Expr], *operands: Argument) -> Bound:
    for operand in operands:
        require(operand.type.is_integer or operand.type == VOID, "an integer", operand)
    common = common_type([TINYINT, *(operand.type for operand in operands)])
    assert common
    return Bound(common, operation, [common] * len(operands), uses_arguments_once=True)


@generic("&", usage="a & b", example=("6 & 3", "2"), spell=infix("&"), errors=BY_SIGNATURE)
def bit_and(a: Argument, b: Argument) -> Bound:
    """The bits that are set in both."""
    return _bitwise(operator.and_, a, b)


@generic("|", usage="a | b", example=("6 | 3", "7"), spell=infix("|"), errors=BY_SIGNATURE)
def bit_or(a: Argument, b: Argument) -> Bound:
    """The bits that are set in either."""
    return _bitwise(operator.or_, a, b)


@generic("^", usage="a ^ b", example=("6 ^ 3", "5"), spell=infix("^"), errors=BY_SIGNATURE)
def bit_xor(a: Argument, b: Argument) -> Bound:
    """The bits that are set in one but not the other. For a power, use pow."""
    return _bitwise(operator.xor, a, b)


@generic("~", usage="~x", example=("~6", "-7"), spell=template("(~ {})"), errors=BY_SIGNATURE)
def bit_not(x: Argument) -> Bound:
    """x with every bit flipped."""
    return _bitwise(operator.invert, x)
