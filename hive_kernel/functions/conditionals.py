"""Choosing between values."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import TypeVar

import polars as pl

from hive_kernel.functions.binding import Argument, Bound, require, unify
from hive_kernel.functions.nested.java_maps import converting
from hive_kernel.functions.registry import BY_COUNT, generic, named
from hive_kernel.types.batches import failing_where
from hive_kernel.types.casts import can_cast
from hive_kernel.types.conversion import comparison_type, converts_implicitly
from hive_kernel.types.holding import literal
from hive_kernel.types.model import BOOLEAN, DOUBLE, TINYINT, VOID, DecimalType, HiveType, fits
from hive_kernel.types.staging import shared

_SHORT_CHAIN = 8
_Part = TypeVar("_Part")


def _first_match(conditions: Sequence[pl.Expr], results: Sequence[pl.Expr], result_type: HiveType) -> pl.Expr:
    """`results` may have one more, for ELSE."""
    if len(conditions) > _SHORT_CHAIN:  # halve it, since Polars recurses along a chain
        half = len(conditions) // 2
        early = _first_match(conditions[:half], results[:half], result_type)
        late = _first_match(conditions[half:], results[half:], result_type)
        return pl.when(pl.any_horizontal(conditions[:half])).then(early).otherwise(late)
    chosen = results[-1] if len(results) > len(conditions) else literal(None, result_type)
    for condition, result in reversed(list(zip(conditions, results, strict=False))):
        chosen = pl.when(condition).then(result).otherwise(chosen)
    return chosen


def _equal(a: pl.Expr, b: pl.Expr, hive_type: HiveType) -> pl.Expr:
    """Here, unlike with =, NaN equals nothing."""
    return (a == b) & a.is_not_nan() if hive_type.is_floating else a == b


def _branches(parts: Sequence[Argument], test_type: HiveType) -> tuple[HiveType, list[HiveType]]:
    """The type of the result, and the types that WHEN, THEN and ELSE take."""
    result = unify(_results(parts), "results")
    return result, [test_type, result] * (len(parts) // 2) + [result] * (len(parts) % 2)


def _tests(parts: Sequence[_Part]) -> Sequence[_Part]:
    return parts[: len(parts) // 2 * 2 : 2]


def _results(parts: Sequence[_Part]) -> Sequence[_Part]:
    return [*parts[1::2], *parts[len(parts) // 2 * 2 :]]


def _reached(parts: Sequence[pl.Expr]) -> pl.Expr:
    """Given conditions and results in turn, the rows that come to the next part."""
    is_open = ~pl.any_horizontal(False, *_tests(parts)).fill_null(False)
    return is_open & parts[-1] if len(parts) % 2 else is_open


def _spell_branches(parts: Sequence[str]) -> str:
    pairs = "".join(f" WHEN ({test}) THEN ({result})" for test, result in zip(parts[::2], parts[1::2], strict=False))
    return f"{pairs}{f' ELSE ({parts[-1]})' if len(parts) % 2 else ''} END"


@generic(
    "when",
    usage="CASE WHEN condition THEN result ... [ELSE result] END",
    example=("case when 1 > 2 then 'a' else 'b' end", "b"),
    spell=lambda _, parts: f"CASE{_spell_branches(parts)}",
)
def case_when(condition: Argument, result: Argument, *rest: Argument) -> Bound:
    """The result of the first condition that is true. Without ELSE, NULL if none is."""
    parts = (condition, result, *rest)
    for test in _tests(parts):
        require(test.type == BOOLEAN, "a condition", test)
    common, takes = _branches(parts, BOOLEAN)

    def build(*values: pl.Expr) -> pl.Expr:
        return _first_match(_tests(values), _results(values), common)

    is_short = len(_tests(parts)) <= _SHORT_CHAIN
    return converting(Bound(common, build, takes, is_short, reaches=_reached), parts)


@generic(
    "case",
    usage="CASE x WHEN value THEN result ... [ELSE result] END",
    example=("case 2 when 1 then 'a' when 2 then 'b' end", "b"),
    spell=lambda _, parts: f"CASE ({parts[0]}){_spell_branches(parts[1:])}",
)
def case_of(x: Argument, value: Argument, result: Argument, *rest: Argument) -> Bound:
    """The result of the first value that equals x. NULL equals nothing."""
    parts = (value, result, *rest)
    require(x.type.is_primitive, "a primitive value", x)
    compared = unify([x, *_tests(parts)])
    common, takes = _branches(parts, compared)

    def build(subject: pl.Expr, *values: pl.Expr) -> pl.Expr:
        return _first_match([_equal(subject, test, compared) for test in _tests(values)], _results(values), common)

    def reaches(known: Sequence[pl.Expr]) -> pl.Expr:
        return _reached([_equal(known[0], part, compared) if at % 2 else part for at, part in enumerate(known)][1:])

    return converting(Bound(common, build, [compared, *takes], reaches=reaches, subjects=1), [x, *parts])


@generic("if", example=("if(1 = 2, 'yes', 'no')", "no"))
def if_(condition: Argument, then: Argument, otherwise: Argument) -> Bound:
    """The second argument if the condition is true, and the third if it is false or NULL."""
    require(condition.type in (BOOLEAN, VOID), "a condition", condition)
    common = unify([then, otherwise], "results")
    takes = [BOOLEAN, common, common]
    bound = Bound(common, lambda test, a, b: pl.when(test).then(a).otherwise(b), takes, True, reaches=_reached)
    return converting(bound, [condition, then, otherwise])


@generic("coalesce", example=("coalesce(null, 'a', 'b')", "a"), spell=named("COALESCE", ","))
def coalesce(first: Argument, *others: Argument) -> Bound:
    """The first argument that is not NULL."""
    common = unify([first, *others])
    takes = [common] * (len(others) + 1)
    bound = Bound(common, pl.coalesce, takes, True, reaches=lambda known: pl.coalesce(known).is_null())
    return converting(bound, [first, *others])


@generic("nvl", example=("nvl(null, 0)", "0"), spell=named("NVL", ","))
def nvl(x: Argument, default: Argument) -> Bound:
    """x, or the default if x is NULL."""
    return coalesce(x, default)


def _family(hive_type: HiveType) -> str:
    if hive_type.is_numeric:
        return "a number"
    return "a string" if hive_type.is_text else "a date or a timestamp" if hive_type.is_temporal else str(hive_type)


@generic("nullif", example=("nullif(0, 0)", "NULL"), spell=named("NULLIF", ","))
def nullif(x: Argument, unwanted: Argument) -> Bound:
    """NULL if x equals the second argument, and otherwise x."""
    require(x.type != VOID, "a value with a type", x)
    is_comparable = _family(unwanted.type) == _family(x.type) or (unwanted.type == VOID and x.type.is_primitive)
    require(is_comparable, _family(x.type), unwanted)
    is_harmless = (
        unwanted.is_constant and unwanted.type.is_integer and x.type.is_integer and fits(unwanted.value or 0, x.type)
    )
    is_narrowed = x.type.is_integer and not (converts_implicitly(unwanted.type, x.type) or is_harmless)
    warning = f"nullif casts its second argument to {x.type} before comparing."
    return Bound(
        x.type,
        lambda value, other: pl.when(~_equal(value, other, x.type).fill_null(False)).then(value),
        [x.type] * 2,
        warning=warning if is_narrowed else None,
    )


def _meeting_type(a: HiveType, b: HiveType) -> HiveType:
    if (a == VOID) != (b == VOID):  # Hive takes a bare NULL for a one-digit number
        digit = DecimalType(1, 0) if "decimal" in (a.name, b.name) else TINYINT
        a, b = (digit, b) if a == VOID else (a, digit)
    return comparison_type(a, b) or DOUBLE


def _extreme(values: Sequence[Argument], beats: Callable[[pl.Expr, pl.Expr], pl.Expr]) -> Bound:
    common = values[0].type
    for value in values:
        require(value.type.is_primitive, "a primitive value", value)
        common = _meeting_type(common, value.type)
    for value in values:
        require(can_cast(value.type, common), f"a value that compares with {common}", value)

    def best_of(*columns: pl.Expr) -> pl.Expr:
        if not (half := len(columns) // 2):
            return columns[0]
        best, other = best_of(*columns[:half]), best_of(*columns[half:])
        wins = beats(other, best)
        return shared(pl.when(wins).then(other).when(~wins).then(best))

    return Bound(common, best_of, [common] * len(values))


@generic("greatest", example=("greatest(1, 3, 2)", "3"), spell=named("greatest", ","), errors=BY_COUNT)
def greatest(a: Argument, b: Argument, *others: Argument) -> Bound:
    """The greatest argument, or NULL if any is NULL."""
    return _extreme([a, b, *others], operator.gt)


@generic("least", example=("least(2, 1, 3)", "1"), spell=named("least", ","), errors=BY_COUNT)
def least(a: Argument, b: Argument, *others: Argument) -> Bound:
    """The least argument, or NULL if any is NULL."""
    return _extreme([a, b, *others], operator.lt)


@generic("assert_true", example=("assert_true(1 < 2)", "NULL"), deterministic=False)
def assert_true(condition: Argument) -> Bound:
    """NULL if the condition is true. If it is false or NULL, the statement fails."""
    require(can_cast(condition.type, BOOLEAN), "a condition", condition)

    def build(holds: pl.Expr) -> pl.Expr:
        culprit = pl.when(holds.ne_missing(True)).then(holds.cast(pl.String).fill_null("NULL"))
        return failing_where(literal(None, VOID), culprit, pl.Boolean(), "The condition of assert_true is {} in a row.")

    return Bound(VOID, build, [BOOLEAN])
