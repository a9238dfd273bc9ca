"""Typed expressions. Each can become a Polars expression, and a constant one knows its value."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import polars as pl

from hive_kernel.errors import HiveError, Span
from hive_kernel.functions.binding import Bound, BoundAggregate, BoundWindow
from hive_kernel.functions.registry import Function
from hive_kernel.immutable import immutable, key_of
from hive_kernel.syntax.nodes import Frame
from hive_kernel.types.casts import cast
from hive_kernel.types.holding import literal, struct_field
from hive_kernel.types.model import DATE, VOID, ArrayType, HiveType
from hive_kernel.types.quick_casts import quick_cast
from hive_kernel.types.staging import built_in_turn, each, project, shared, staged_in

AnyExpression = TypeVar("AnyExpression", bound="Expression")
_DEEPEST_TREE = 32  # levels in one Polars expression; some hundreds overflow the stack of its threads


def frame_name(column: str) -> str:
    """A column's name inside Polars, which gives a meaning to names such as `*` and `^a$`."""
    return f":{column}"


@immutable
class Expression:
    type: HiveType
    arguments: tuple[Expression, ...] = field(default=(), kw_only=True)
    span: Span | None = field(default=None, compare=False, repr=False, kw_only=True)

    def __init_subclass__(cls) -> None:
        cls.__hash__ = cls.__hash__  # type: ignore[method-assign]  # or `immutable` would give it another

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Kept, or looking up each part of a deep expression would take the square of its depth."""
        return hash(key_of(type(self))(self))  # type: ignore[arg-type]

    @cached_property
    def is_deterministic(self) -> bool:
        return all(argument.is_deterministic for argument in self.arguments)

    @cached_property
    def is_constant(self) -> bool:
        return self.is_deterministic and all(argument.is_constant for argument in self.arguments)

    @cached_property
    def value(self) -> Any:
        """Of a constant. A date is a number of days, since Python's stop at the year 9999."""
        return self.values_in(pl.LazyFrame(height=1))[0]

    def values_in(self, rows: pl.LazyFrame) -> list[Any]:
        with staged_in(None):
            column = project(rows, lambda: {"value": self._build()}).collect(engine="in-memory").to_series()
        return (column.to_physical() if self.type == DATE else column).to_list()

    def to_polars(self) -> pl.Expr:
        if self.is_constant and self.type.is_primitive:
            return literal(self.value, self.type)
        return self._build() if self.depth % _DEEPEST_TREE else shared(self._build())

    @cached_property
    def depth(self) -> int:
        return 1 + max((argument.depth for argument in self.arguments), default=0)

    def _build(self) -> pl.Expr:
        raise NotImplementedError


@immutable
class ColumnRef(Expression):
    name: str
    is_constant, is_deterministic, depth = False, True, 1

    def __hash__(self) -> int:
        return hash(self.name)

    def _build(self) -> pl.Expr:
        return pl.col(frame_name(self.name))


@immutable
class Constant(Expression):
    constant: Any
    is_constant, is_deterministic, depth = True, True, 1
    __hash__ = Expression.__hash__

    def __eq__(self, other: object) -> bool:
        """0.0 is not -0.0, which prints otherwise."""
        if not (isinstance(other, Constant) and (self.type, self.constant) == (other.type, other.constant)):
            return False
        return not self.type.is_floating or repr(self.constant).startswith("-") == repr(other.constant).startswith("-")

    @property
    def value(self) -> Any:
        return self.constant

    def _build(self) -> pl.Expr:
        return literal(self.constant, self.type)


@immutable
class Cast(Expression):
    @cached_property
    def value(self) -> Any:
        source = self.arguments[0]
        if source.type == VOID or source.value is None:
            return None
        quick = quick_cast(source.value, source.type, self.type)
        return super().value if quick is None else quick

    def _build(self) -> pl.Expr:
        source = self.arguments[0]
        return cast(source.to_polars(), source.type, self.type)


@immutable
class Widened(Cast):
    """A value given more digits or a greater length, which Hive does without a cast in the plan."""


@immutable
class Field(Expression):
    """Of a struct, or of each struct in an array."""

    name: str
    position: int

    def _build(self) -> pl.Expr:
        source = self.arguments[0]
        if isinstance(source.type, ArrayType):
            return each(source.to_polars(), lambda struct: struct_field(struct, self.position))
        return struct_field(source.to_polars(), self.position)


@immutable
class Call(Expression):
    function: Function
    bound: Bound = field(compare=False, repr=False)
    name: str = field(compare=False)  # as typed, of the function's several

    @cached_property
    def is_deterministic(self) -> bool:
        return self.function.deterministic and all(argument.is_deterministic for argument in self.arguments)

    @cached_property
    def is_constant(self) -> bool:
        is_constant = self.is_deterministic and all(argument.is_constant for argument in self.arguments)
        if is_constant and self.bound.calls_python:  # a failure is left to the rows, of which none may come here
            try:
                _ = self.value
            except HiveError:
                return False
        return is_constant

    @cached_property
    def value(self) -> Any:
        try:
            quick = self.bound.quick and self.bound.quick(*(each.value for each in self.arguments))
            return super().value if quick is None else quick
        except HiveError as error:
            raise error._in_constant(self.span) from None

    def _build(self) -> pl.Expr:
        arguments = converted(self.arguments, self.bound.takes)
        values = built_in_turn([each.to_polars for each in arguments], self.bound.reaches, self.bound.subjects)
        try:
            return self.bound.build(*(values if self.bound.uses_arguments_once else map(shared, values)))
        except HiveError as error:
            raise error._at(self.span) from None


@immutable
class Aggregate(Expression):
    """Only a GroupBy computes it."""

    function: Function
    bound: BoundAggregate = field(compare=False, repr=False)
    distinct: bool

    @cached_property
    def is_constant(self) -> bool:
        return False


class SortKey(NamedTuple):
    value: Expression
    descending: bool = False
    nulls_first: bool = True


@immutable
class Window(Expression):
    """Only a PTF computes it. Its arguments are the function's, then the partition's keys, then the order's."""

    function: Function
    bound: BoundAggregate | BoundWindow = field(compare=False, repr=False)
    distinct: bool
    frame: Frame
    operand_count: int
    directions: tuple[tuple[bool, bool], ...]  # of each sort key: descending, and NULLs first

    @cached_property
    def is_constant(self) -> bool:
        return False

    @property
    def operands(self) -> tuple[Expression, ...]:
        return self.arguments[: self.operand_count]

    @property
    def partition_by(self) -> tuple[Expression, ...]:
        return self.arguments[self.operand_count : len(self.arguments) - len(self.directions)]

    @property
    def order_by(self) -> tuple[SortKey, ...]:
        values = self.arguments[len(self.arguments) - len(self.directions) :]
        return tuple(SortKey(value, *direction) for value, direction in zip(values, self.directions, strict=True))


def cast_to(value: Expression, target: HiveType) -> Expression:
    return value if value.type == target else Cast(target, arguments=(value,), span=value.span)


def converted(arguments: Iterable[Expression], takes: Iterable[HiveType]) -> list[Expression]:
    """The arguments as a function takes them. Hive converts inside the function, so no plan shows these casts."""
    return [cast_to(*pair) for pair in zip(arguments, takes, strict=True)] if takes else list(arguments)


def is_call(expression: Expression, *names: str) -> bool:
    return isinstance(expression, Call) and expression.function.name in names


def walk(expression: Expression) -> Iterator[Expression]:
    """The expression and all within it, from left to right."""
    pending = [expression]
    while pending:
        yield (current := pending.pop())
        pending += reversed(current.arguments)


def column_names(*expressions: Expression) -> list[str]:
    """In the order of first use."""
    names, pending = {}, [*reversed(expressions)]
    while pending:
        if isinstance(part := pending.pop(), ColumnRef):
            names[part.name] = True
        else:
            pending += part.arguments[::-1]
    return list(names)


def rewrite(expression: Expression, replacement: Callable[[Expression], Expression | None]) -> Expression:
    """Replace the outermost parts for which there is a replacement."""
    replaced = replacement(expression)
    if replaced is not None or not expression.arguments:
        return replaced or expression
    return with_arguments(expression, [rewrite(argument, replacement) for argument in expression.arguments])


def with_arguments(expression: AnyExpression, arguments: list[Expression]) -> AnyExpression:
    unchanged = len(arguments) == len(expression.arguments) and all(map(operator.is_, arguments, expression.arguments))
    return expression if unchanged else replace(expression, arguments=tuple(arguments))


def substitute(expression: Expression, columns: Mapping[str, Expression]) -> Expression:
    if isinstance(expression, ColumnRef):
        return columns.get(expression.name, expression)
    return with_arguments(expression, [substitute(argument, columns) for argument in expression.arguments])
