"""What a function is told about its arguments, and what it answers once it has accepted them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import polars as pl

from hive_kernel.immutable import immutable
from hive_kernel.types.conversion import common_type
from hive_kernel.types.model import HiveType
from hive_kernel.types.staging import Reach

WRONG_ARGUMENTS, WRONG_COUNT, WRONG_TYPE = 10014, 10015, 10016  # Hive's error numbers


class Argument(Protocol):
    @property
    def type(self) -> HiveType: ...

    @property
    def is_constant(self) -> bool: ...

    @property
    def value(self) -> Any: ...

    @property
    def arguments(self) -> Sequence[Argument]: ...


class ArgumentError(Exception):
    """A function does not take these arguments. The analyzer adds its name and the place."""

    def __init__(self, expected: str, argument: Argument | None = None, code: int | None = None) -> None:
        self.expected = expected
        self.argument = argument
        self.code = code


@immutable
class Bound:
    """`build` gets each argument converted to its type in `takes`; an empty `takes` leaves them as they are."""

    type: HiveType
    build: Callable[..., pl.Expr]
    takes: Sequence[HiveType] = ()
    uses_arguments_once: bool = False  # so they need no column of their own
    warning: str | None = None  # where Hive's answer is right by its rules and still surprises
    reaches: Reach | None = None  # if Hive computes an argument only where the earlier ones leave the answer open
    subjects: int = 0  # how many arguments come before the branches, as x does in CASE x WHEN
    is_unpadded: bool = False  # Hive leaves a char result short of its length, until a job writes it
    calls_python: bool = False  # a user's function, which must not fail the statement for a row that it never gets
    quick: Callable[..., Any] | None = None  # from constants' values, without Polars; None leaves the answer to `build`


@immutable
class BoundAggregate:
    """`reduce` gives one or more values for each group, from which `finish` makes the result."""

    type: HiveType
    reduce: Callable[..., Sequence[pl.Expr]]
    finish: Callable[..., pl.Expr] = lambda only: only
    takes: Sequence[HiveType] = ()
    partial_type: HiveType | None = None  # what Hive's mappers send, if it is not the result's type
    follows_order: bool = False  # the order of the rows shows in the result
    reduce_distinct: Callable[..., Sequence[pl.Expr]] | None = None  # if quicker than `reduce` of the distinct values


@immutable
class BoundTable:
    """`build` gives, for each row, a list of structs: one for each row to come out."""

    names: Sequence[str]
    types: Sequence[HiveType]
    build: Callable[..., pl.Expr]
    takes: Sequence[HiveType] = ()


class Extent(NamedTuple):
    """Positions among the sorted rows. `end` is that of the first row after it."""

    start: pl.Expr
    end: pl.Expr


class Place(NamedTuple):
    """Where a row stands, once all rows are sorted by partition and order. Its peers are the rows that tie with it."""

    row: pl.Expr
    partition: Extent
    peers: Extent
    frame: Extent


@immutable
class BoundWindow:
    """`build` gets the row's `Place`, and then whole columns of arguments."""

    type: HiveType
    build: Callable[..., pl.Expr]
    evaluator: str  # in EXPLAIN
    takes: Sequence[HiveType] = ()
    has_frame: bool = False
    ranks: bool = False  # so EXPLAIN shows the ORDER BY keys as its arguments


AnyBound = Bound | BoundAggregate | BoundTable | BoundWindow


def require(condition: bool, expected: str, argument: Argument | None = None, code: int | None = None) -> None:
    if not condition:
        raise ArgumentError(expected, argument, code)


def unify(arguments: Sequence[Argument], role: str = "values") -> HiveType:
    """The one type to which all convert."""
    common = common_type([])
    for argument in arguments:
        assert common
        previous, common = common, common_type([common, argument.type])
        require(common is not None, f"{role} that go with {previous}", argument)
    assert common
    return common
