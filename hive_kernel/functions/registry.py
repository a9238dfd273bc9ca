"""The record that describes a function, and the decorators that make one."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple, TypedDict, TypeVar, Unpack

import polars as pl

from hive_kernel.functions.binding import WRONG_ARGUMENTS, WRONG_COUNT, WRONG_TYPE, AnyBound
from hive_kernel.functions.parameters import Parameter, bind_parameters
from hive_kernel.immutable import immutable
from hive_kernel.types.model import HiveType

Kind = Literal["scalar", "aggregate", "table", "window"]
Spelling = Callable[[str, Sequence[str]], str]  # from the name as typed, and the arguments' text
Build = TypeVar("Build", bound=Callable[..., pl.Expr])
Bind = TypeVar("Bind", bound=Callable[..., AnyBound])


class ErrorNumbers(NamedTuple):
    """Hive's, which differ from function to function."""

    wrong_count: int | None
    wrong_primitive: int | None
    wrong_nested: int | None


BY_CAUSE = ErrorNumbers(WRONG_COUNT, WRONG_TYPE, WRONG_TYPE)
BY_SIGNATURE = ErrorNumbers(WRONG_ARGUMENTS, WRONG_ARGUMENTS, WRONG_ARGUMENTS)
BY_COUNT = ErrorNumbers(WRONG_COUNT, WRONG_ARGUMENTS, WRONG_ARGUMENTS)
BY_TYPE = ErrorNumbers(WRONG_ARGUMENTS, WRONG_TYPE, WRONG_TYPE)
BY_NESTING = ErrorNumbers(WRONG_COUNT, WRONG_ARGUMENTS, WRONG_TYPE)
_UNNUMBERED = ErrorNumbers(None, None, None)


def _as_typed(name: str, arguments: Sequence[str]) -> str:
    return f"{name}({', '.join(arguments)})"


def named(name: str, separator: str = ", ") -> Spelling:
    return lambda _, arguments: f"{name}({separator.join(arguments)})"


def infix(symbol: str) -> Spelling:
    return lambda _, arguments: f"({f' {symbol} '.join(arguments)})"


def template(text: str) -> Spelling:
    return lambda _, arguments: text.format(*arguments)


@immutable(eq=False)
class Function:
    kind: Kind
    names: tuple[str, ...]
    bind: Callable[..., AnyBound]
    argument_counts: range
    help: str
    usage: str
    example: tuple[str, str] | None  # an expression, and what it prints
    errors: ErrorNumbers
    spell: Spelling = _as_typed  # in EXPLAIN
    deterministic: bool = True
    since: str | None = None  # the release that brought it, if that is later than 2.3
    changed: str | None = None  # a warning that another release gives other answers
    listed: bool = True  # by SHOW FUNCTIONS
    is_foreign: bool = False  # a class of the user's, which `bind` only refuses
    java_class: str = ""  # the user's class, which it refuses or stands in for
    family: str = ""  # the module that declares it

    @property
    def name(self) -> str:
        return self.names[0]


class Options(TypedDict, total=False):
    usage: str
    errors: ErrorNumbers
    spell: Spelling
    deterministic: bool
    since: str
    changed: str
    listed: bool


FUNCTIONS: dict[str, Function] = {}


def scalar(
    *names: str,
    takes: Sequence[HiveType | Parameter],
    returns: HiveType,
    example: tuple[str, str],
    **options: Unpack[Options],
) -> Callable[[Build], Build]:
    """Declare a function of Polars expressions. Its signature gives the usage, and its docstring the help."""

    def register(build: Build) -> Build:
        options.setdefault("errors", BY_SIGNATURE)
        _register("scalar", names, build, partial(bind_parameters, build, takes, returns), example, options)
        return build

    return register


def generic(
    *names: str, example: tuple[str, str], kind: Kind = "scalar", **options: Unpack[Options]
) -> Callable[[Bind], Bind]:
    """Declare a function that looks at its arguments' types, and answers with how to compute it."""

    def register(bind: Bind) -> Bind:
        options.setdefault("errors", BY_CAUSE if kind == "scalar" else _UNNUMBERED)
        _register(kind, names, bind, bind, example, options)
        return bind

    return register


def _register(
    kind: Kind,
    names: tuple[str, ...],
    declaration: Callable[..., object],
    bind: Callable[..., AnyBound],
    example: tuple[str, str],
    options: Options,
) -> None:
    least, most, usage = 0, 0, ""
    for parameter in inspect.signature(declaration).parameters.values():
        written = f"{', ' if usage else ''}{parameter.name.rstrip('_')}"
        if parameter.kind == parameter.VAR_POSITIONAL:
            most, usage = 2**31, f"{usage}{written}..."
        elif parameter.default is parameter.empty:
            least, most, usage = least + 1, most + 1, usage + written
        else:
            most, usage = most + 1, f"{usage}[{written}]"
    options.setdefault("usage", f"{names[0]}({usage})")
    help_text = " ".join((declaration.__doc__ or "").split())
    counts, family = range(least, most + 1), declaration.__module__.rpartition(".")[2]
    function = Function(kind, names, bind, counts, help_text, example=example, family=family, **options)
    for name in names:  # EXPLAIN prints an aggregate under the name that was typed
        own_first = tuple(dict.fromkeys((name, *names)))
        FUNCTIONS[name] = replace(function, names=own_first) if kind == "aggregate" else function
