"""Comparisons and logic. NULL means unknown."""

from __future__ import annotations

import operator
from collections.abc import Callable

import polars as pl

from hive_kernel.functions.binding import WRONG_ARGUMENTS, Argument, Bound, require, unify
from hive_kernel.functions.registry import BY_SIGNATURE, generic, infix, template
from hive_kernel.types import decimals
from hive_kernel.types.casts import can_cast, cast
from hive_kernel.types.conversion import as_decimal, comparison_type
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import BIGINT, BOOLEAN, DOUBLE, STRING, VOID, DecimalType, HiveType
from hive_kernel.types.staging import Reach, project

ORDERINGS = ("<", "<=", ">", ">=")
COMPARISONS = ("=", "<=>", "<>", *ORDERINGS)
_Operation = Callable[[pl.Expr, pl.Expr], pl.Expr]
_DOUBLE_DIGITS = 15


def _meeting_type(a: Argument, b: Argument) -> HiveType:
    for operand in (a, b):
        require(operand.type.is_primitive, "a primitive value", operand)
    common = comparison_type(a.type, b.type) or DOUBLE
    require(can_cast(a.type, common) and can_cast(b.type, common), f"a value that compares with {a.type}", b)
    return common


def _compared(operation: _Operation, a: Argument, b: Argument) -> Bound:
    x, y, common = a.type, b.type, _meeting_type(a, b)
    if isinstance(x, DecimalType) and isinstance(y, DecimalType) and as_decimal(common).scale < max(x.scale, y.scale):
        return Bound(BOOLEAN, lambda i, j: operation(decimals.order(i, x, j, y), pl.lit(0)), (x, y))
    return Bound(BOOLEAN, operation, (common, common), uses_arguments_once=True, warning=_comparison_trap(a, b))


def _loses_digits(a: Argument, b: Argument) -> bool:
    """Whether one is text and the other an exact number, and both may have more digits than a double holds."""

    def may_be_long(operand: Argument) -> bool:
        if operand.is_constant:
            return sum(map(str.isdigit, str(operand.value))) > _DOUBLE_DIGITS
        return operand.type.is_text or as_decimal(operand.type).precision > _DOUBLE_DIGITS

    number, text = (a, b) if b.type.is_text else (b, a)
    is_exact = number.type.is_numeric and not number.type.is_floating
    return is_exact and text.type.is_text and may_be_long(number) and may_be_long(text)


def _trap(x: Argument, *others: Argument) -> str | None:
    for other in others:
        if _loses_digits(x, other):
            return (
                f"Hive compares {x.type} with {other.type} as doubles, so numbers of over {_DOUBLE_DIGITS} digits "
                "that differ can be equal. Cast one side to the other's type."
            )
    return None


def _comparison_trap(a: Argument, b: Argument) -> str | None:
    if {a.type, b.type} not in ({BIGINT, STRING}, {BIGINT, DOUBLE}):
        return _trap(a, b)
    lossy = _trap(a, b) or f"Hive compares {a.type} with {b.type} as doubles. Cast one side to the other's type."
    return f"{lossy} Except between join keys, Hive 2.3 refuses this unless hive.strict.checks.type.safety is false."


def _comparison(symbols: list[str], operation: _Operation, meaning: str, on_1_2: str) -> None:
    def bind(a: Argument, b: Argument) -> Bound:
        return _compared(operation, a, b)

    bind.__doc__ = f"Whether a is {meaning} b. NULL if either is NULL."
    generic(*symbols, usage=f"a {symbols[0]} b", example=(f"1 {symbols[0]} 2", on_1_2), spell=infix(symbols[0]))(bind)


_comparison(["=", "=="], operator.eq, "equal to", "false")
_comparison(["<>", "!="], operator.ne, "different from", "true")
_comparison(["<"], operator.lt, "less than", "true")
_comparison(["<="], operator.le, "at most", "true")
_comparison([">"], operator.gt, "greater than", "false")
_comparison([">="], operator.ge, "at least", "false")


@generic("<=>", usage="a <=> b", example=("null <=> null", "true"), spell=infix("="))
def equal_or_both_null(a: Argument, b: Argument) -> Bound:
    """Whether a equals b, where NULL equals NULL and nothing else."""
    equal = _compared(operator.eq, a, b)

    def build(x: pl.Expr, y: pl.Expr) -> pl.Expr:
        either_is_null = x.is_null() | y.is_null()
        are_equal = equal.build(cast(x, a.type, equal.takes[0]), cast(y, b.type, equal.takes[1]))
        return pl.when(either_is_null).then(x.is_null() & y.is_null()).otherwise(are_equal)

    return Bound(BOOLEAN, build, warning=equal.warning)


@generic(
    "between",
    usage="x BETWEEN low AND high",
    example=("5 between 1 and 9", "true"),
    spell=template("{} BETWEEN {} AND {}"),
)
def between(x: Argument, low: Argument, high: Argument) -> Bound:
    """Whether x is at least low and at most high."""
    lower, upper = _compared(operator.ge, x, low), _compared(operator.le, x, high)

    def build(value: pl.Expr, least: pl.Expr, most: pl.Expr) -> pl.Expr:
        above = lower.build(cast(value, x.type, lower.takes[0]), least)
        below = upper.build(cast(value, x.type, upper.takes[0]), most)
        # Hive stops at an unknown lower bound, even where the upper one decides.
        return (
            above & below
            if low.is_constant and low.type == lower.takes[1] and low.value is not None
            else pl.when(above).then(below).otherwise(above)
        )

    return Bound(BOOLEAN, build, (x.type, lower.takes[1], upper.takes[1]), warning=_trap(x, low, high))


def _in_trap(common: HiveType, x: Argument, *items: Argument) -> str | None:
    if common.is_text and any(each.type.is_numeric and not each.type.is_integer for each in (x, *items)):
        return "IN compares numbers with strings as text, unlike =, so 1.0 and '1.00' differ. Cast one side."
    if not common.is_primitive and all(item.is_constant for item in items):
        for item in items:
            if item.type not in (common, VOID):
                return f"Hive 2.3 never finds {common} IN constants of {item.type}. Give them the same types, as in 4L."
    return None


@generic(
    "in",
    usage="x IN (a, b...)",
    example=("2 in (1, 2)", "true"),
    spell=lambda _, arguments: f"({arguments[0]}) IN ({', '.join(arguments[1:])})",
    errors=BY_SIGNATURE,
)
def is_in(x: Argument, first: Argument, *others: Argument) -> Bound:
    """Whether x equals one of the values. NULL, not false, if it equals none and one of them is NULL."""
    items = (first, *others)
    common = unify([x, *items])
    warning = _in_trap(common, x, *items)

    def one_by_one(value: pl.Expr, *rest: pl.Expr) -> pl.Expr:
        return pl.any_horizontal(value == item for item in rest)

    if not (common.is_primitive and all(item.is_constant for item in items)):
        return Bound(BOOLEAN, one_by_one, [common] * (len(items) + 1), warning=warning)

    def converted(item_type: HiveType) -> pl.Series:
        values = pl.Series("item", [item.value for item in items if item.type == item_type], polars_type(item_type))
        if item_type == common:
            return values
        cast_values = project(values.to_frame().lazy(), lambda: {"item": cast(pl.col("item"), item_type, common)})
        return cast_values.collect().to_series()

    def build(value: pl.Expr, *_: pl.Expr) -> pl.Expr:
        values = pl.concat(map(converted, {item.type for item in items}))
        if common.is_floating and (values == 0).any():  # a set of Java's tells -0.0 from 0.0
            value, values = value.cast(pl.String), values.cast(pl.String)
        found = value.is_in(values.drop_nulls().implode())
        return pl.when(found).then(True) if values.has_nulls() else found

    return Bound(BOOLEAN, build, [common, *(item.type for item in items)], warning=warning)


@generic("isnull", example=("isnull(null)", "true"), spell=template("{} is null"))
def is_null(x: Argument) -> Bound:
    """Whether x is NULL, also written x IS NULL."""
    return Bound(BOOLEAN, pl.Expr.is_null, uses_arguments_once=True)


@generic("isnotnull", example=("isnotnull(null)", "false"), spell=template("{} is not null"))
def is_not_null(x: Argument) -> Bound:
    """Whether x has a value, also written x IS NOT NULL."""
    return Bound(BOOLEAN, pl.Expr.is_not_null, uses_arguments_once=True)


def _logic(build: Callable[..., pl.Expr], *conditions: Argument, reaches: Reach | None = None) -> Bound:
    for condition in conditions:
        require(condition.type in (BOOLEAN, VOID), "a condition", condition, WRONG_ARGUMENTS)
    return Bound(BOOLEAN, build, [BOOLEAN] * len(conditions), uses_arguments_once=True, reaches=reaches)


@generic("and", usage="a AND b", example=("null and false", "false"), spell=infix("and"))
def all_true(a: Argument, b: Argument, *others: Argument) -> Bound:
    """False if either is false; otherwise NULL if either is NULL."""
    return _logic(pl.all_horizontal, a, b, *others, reaches=lambda known: pl.all_horizontal(known).fill_null(True))


@generic("or", usage="a OR b", example=("null or true", "true"), spell=infix("or"))
def any_true(a: Argument, b: Argument, *others: Argument) -> Bound:
    """True if either is true; otherwise NULL if either is NULL."""
    return _logic(pl.any_horizontal, a, b, *others, reaches=lambda known: ~pl.any_horizontal(known).fill_null(False))


@generic("not", "!", usage="NOT a", example=("not true", "false"), spell=template("(not {})"))
def opposite(a: Argument) -> Bound:
    """The opposite of a. NULL stays NULL."""
    return _logic(operator.invert, a)


def _truth_test(name: str, wanted: bool, negated: bool, on_null: str) -> None:
    test = f"is {'not ' * negated}{str(wanted).lower()}"

    def bind(a: Argument) -> Bound:
        return _logic(lambda value: value.ne_missing(wanted) if negated else value.eq_missing(wanted), a)

    bind.__doc__ = f"Whether a {test}, also written a {test.upper()}. Never NULL."
    generic(name, example=(f"{name}(null)", on_null), spell=template(f"{{}} {test}"), since="3.0")(bind)


_truth_test("istrue", wanted=True, negated=False, on_null="false")
_truth_test("isnottrue", wanted=True, negated=True, on_null="true")
_truth_test("isfalse", wanted=False, negated=False, on_null="false")
_truth_test("isnotfalse", wanted=False, negated=True, on_null="true")
