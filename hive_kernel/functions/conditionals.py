"""Choosing between values."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from hive_kernel.functions.binding import Argument, Bound, require, unify
from hive_kernel.functions.registry import generic, named
from hive_kernel.types.holding import literal
from hive_kernel.types.model import BOOLEAN, VOID, HiveType

_SHORT_CHAIN = 8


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


def _branches(parts: Sequence[Argument], test_type: HiveType) -> tuple[HiveType, list[HiveType]]:
    """The type of the result, and the types that WHEN, THEN and ELSE take."""
    result = unify([*parts[1::2], *parts[len(parts) // 2 * 2 :]], "results")
    return result, [test_type, result] * (len(parts) // 2) + [result] * (len(parts) % 2)


def _tests(parts: Sequence[pl.Expr]) -> Sequence[pl.Expr]:
    return parts[: len(parts) // 2 * 2 : 2]


def _results(parts: Sequence[pl.Expr]) -> Sequence[pl.Expr]:
    return [*parts[1::2], *parts[len(parts) // 2 * 2 :]]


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
    for test in parts[: len(parts) // 2 * 2 : 2]:
        require(test.type == BOOLEAN, "a condition", test)
    common, takes = _branches(parts, BOOLEAN)
    return Bound(common, lambda *values: _first_match(_tests(values), _results(values), common), takes)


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
    compared = unify([x, *parts[: len(parts) // 2 * 2 : 2]])
    common, takes = _branches(parts, compared)

    def build(subject: pl.Expr, *values: pl.Expr) -> pl.Expr:
        return _first_match([subject == test for test in _tests(values)], _results(values), common)

    return Bound(common, build, [compared, *takes])


@generic("if", example=("if(1 = 2, 'yes', 'no')", "no"))
def if_(condition: Argument, then: Argument, otherwise: Argument) -> Bound:
    """The second argument if the condition is true, and the third if it is false or NULL."""
    require(condition.type in (BOOLEAN, VOID), "a condition", condition)
    common = unify([then, otherwise], "results")
    return Bound(common, lambda test, a, b: pl.when(test).then(a).otherwise(b), [BOOLEAN, common, common], True)


@generic("coalesce", example=("coalesce(null, 'a', 'b')", "a"), spell=named("COALESCE", ","))
def coalesce(first: Argument, *others: Argument) -> Bound:
    """The first argument that is not NULL."""
    common = unify([first, *others])
    return Bound(common, pl.coalesce, [common] * (len(others) + 1), uses_arguments_once=True)


@generic("nvl", example=("nvl(null, 0)", "0"), spell=named("NVL", ","))
def nvl(x: Argument, default: Argument) -> Bound:
    """x, or the default if x is NULL."""
    return coalesce(x, default)
