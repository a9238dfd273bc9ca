"""Declaring a function whose parameters each have one type."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.immutable import immutable
from hive_kernel.types.batches import per_batch
from hive_kernel.types.casts import can_cast, to_string
from hive_kernel.types.conversion import converts_implicitly
from hive_kernel.types.holding import literal, polars_type
from hive_kernel.types.model import BINARY, BOOLEAN, DATE, DOUBLE, INT, STRING, VOID, HiveType
from hive_kernel.types.staging import project, shared, where_reached


@immutable
class Parameter:
    description: str
    accepts: Callable[[HiveType], bool]
    type: HiveType | None  # what the argument is cast to
    prepare: Callable[[pl.Expr, HiveType], pl.Expr] | None = None  # in place of a cast
    is_fixed: bool = False
    takes_null: bool = True  # the bare NULL, whose type is void
    if_null: Any = None  # what a fixed parameter gets in place of NULL, which otherwise makes the result NULL
    shortcut: Callable[..., pl.Expr] | None = None  # the function of columns alone; NULL where it needs the fixed value


def typed(hive_type: HiveType) -> Parameter:
    return Parameter(str(hive_type), lambda given: converts_implicitly(given, hive_type), hive_type)


def fixed(parameter: HiveType | Parameter, shortcut: Callable[..., pl.Expr] | None = None) -> Parameter:
    """The function gets a Python value, such as a pattern to translate. A column is split by its distinct values."""
    return replace(typed(parameter) if isinstance(parameter, HiveType) else parameter, is_fixed=True, shortcut=shortcut)


def not_void(parameter: Parameter) -> Parameter:
    """Some of Hive's functions refuse a bare NULL, though they take `cast(null as string)`."""
    return replace(parameter, takes_null=False)


def check(parameter: Parameter, argument: Argument) -> None:
    is_accepted = parameter.takes_null if argument.type == VOID else parameter.accepts(argument.type)
    require(is_accepted, parameter.description, argument)


def java_text(value: pl.Expr, source: HiveType) -> pl.Expr:
    """As a cast to string, except that a boolean is in lower case."""
    return value.cast(pl.String) if source == BOOLEAN else to_string(value, source)


ANY_AS_STRING = Parameter("a primitive value", lambda given: given.is_primitive, STRING)
TEXT = Parameter("a string", lambda given: given.is_text, STRING)
NUMBER = Parameter("a number", lambda given: converts_implicitly(given, DOUBLE), DOUBLE)
ANY_AS_INT = Parameter("a number", lambda given: given != DATE and can_cast(given, INT), INT)
BYTES = Parameter("a string or a binary", lambda given: given.is_text or given == BINARY, BINARY)


def bind_parameters(
    build: Callable[..., pl.Expr], takes: Sequence[HiveType | Parameter], returns: HiveType, *arguments: Argument
) -> Bound:
    """The last of `takes` repeats."""
    declared = [takes[min(at, len(takes) - 1)] for at in range(len(arguments))]
    parameters = [typed(each) if isinstance(each, HiveType) else each for each in declared]
    pairs = list(zip(parameters, arguments, strict=True))
    for parameter, argument in pairs:
        check(parameter, argument)
    known = {
        at: argument.value
        for at, (parameter, argument) in enumerate(pairs)
        if parameter.is_fixed and argument.is_constant and argument.type == parameter.type
    }
    varying = [at for at, parameter in enumerate(parameters) if parameter.is_fixed and at not in known]

    def call(values: Sequence[pl.Expr], fixed_values: dict[int, Any]) -> pl.Expr:
        fixed_values = {at: parameters[at].if_null if value is None else value for at, value in fixed_values.items()}
        if None in fixed_values.values():
            return literal(None, returns)
        prepared = (
            fixed_values[at]
            if parameter.is_fixed
            else parameter.prepare(value, argument.type)
            if parameter.prepare
            else value
            for at, (value, (parameter, argument)) in enumerate(zip(values, pairs, strict=True))
        )
        return build(*prepared).cast(polars_type(returns))

    def for_each_fixed_value(*batch: pl.Series) -> pl.Series:
        rows = pl.DataFrame({str(at): column for at, column in enumerate(batch)}).with_row_index()
        columns = [pl.col(str(at)) for at in range(len(batch))]

        def answers(group: pl.DataFrame, key: Sequence[Any]) -> pl.LazyFrame:
            values = known | dict(zip(varying, key, strict=True))
            return project(group.lazy(), lambda: {"index": pl.col("index"), "answer": call(columns, values)})

        groups = [answers(group, key) for key, group in rows.group_by([str(at) for at in varying])]
        return pl.concat(groups).sort("index").collect()["answer"] if groups else pl.Series(dtype=polars_type(returns))

    def by_groups(values: Sequence[pl.Expr]) -> pl.Expr:
        reached = (where_reached(value) if at in varying else value for at, value in enumerate(values))
        return per_batch(for_each_fixed_value, polars_type(returns), *reached)

    def build_call(*values: pl.Expr) -> pl.Expr:
        if not varying:
            return call(values, known)
        shortcut = next((parameter.shortcut for parameter in parameters if parameter.shortcut), None)
        if shortcut is None:
            return by_groups(values)
        usual = shared(shortcut(*values))
        is_left = shared(usual.is_null() & values[0].is_not_null())
        return pl.coalesce(usual, by_groups([pl.when(is_left).then(value) for value in values]))

    return Bound(returns, build_call, [parameter.type or argument.type for parameter, argument in pairs])
