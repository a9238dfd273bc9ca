"""Calling Java methods by name. There is no JVM, so only those in `java_methods` can be called."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from hive_kernel.errors import unsupported
from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.functions.java_methods import METHODS_OF_VALUES, STATIC_METHODS, Method
from hive_kernel.functions.parameters import java_text
from hive_kernel.functions.registry import generic, named
from hive_kernel.functions.text.printf import object_text
from hive_kernel.types.batches import failing_where
from hive_kernel.types.casts import cast
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import BIGINT, BINARY, DOUBLE, FLOAT, INT, SMALLINT, STRING, TINYINT, HiveType
from hive_kernel.types.staging import shared

_CONVERSIONS = {"byte": TINYINT, "short": SMALLINT, "int": INT, "long": BIGINT, "float": FLOAT, "double": DOUBLE}


@generic(
    "reflect",
    "java_method",
    example=("reflect('java.net.URLDecoder', 'decode', 'a%2Fb+c', 'UTF-8')", "a/b c"),
    spell=named("reflect", ","),
    deterministic=False,
)
def reflect(class_: Argument, method: Argument, *arguments: Argument) -> Bound:
    """What a static Java method returns, as a string. NULL if it throws.

    The usual methods of URLDecoder, URLEncoder, Math, UUID, String, Integer, Long and DigestUtils are known.
    """
    owner, name, types = _name(class_), _name(method), _types(arguments)
    if (owner, name, len(types)) == ("java.lang.String", "valueOf", 1) and types != [BINARY]:
        return Bound(STRING, lambda _, __, value: object_text(value, types[0]).fill_null("null"))
    if owner == "java.lang.String":  # Hive makes an empty one to call the method on
        found, first = _find(METHODS_OF_VALUES, owner, name, [STRING, *types]), [pl.lit("")]
    else:
        found, first = _find(STATIC_METHODS.get(owner, []), owner, name, types), []
    return Bound(STRING, lambda _, __, *values: java_text(_result(found, *first, *values), found.returns))


@generic("reflect2", example=("reflect2('Hive', 'startsWith', 'H')", "true"), spell=named("reflect2", ","))
def reflect2(x: Argument, method: Argument, *arguments: Argument) -> Bound:
    """What a Java method of x returns. The usual methods of a string, a number and a timestamp are known."""
    require(method.is_constant, "a constant string", method)
    name, types = _name(method), _types([x, *arguments])
    require(name != "hashCode", "another method. For this one, call hash", method)
    if name == "toString" and not arguments and x.type != BINARY:
        return Bound(STRING, lambda value, _: object_text(value, x.type))
    target = _CONVERSIONS.get(name.removesuffix("Value")) if name.endswith("Value") else None
    if target and not arguments and (x.type.is_integer or x.type.is_floating):
        return Bound(target, lambda value, _: cast(value, x.type, target))
    found = _find(METHODS_OF_VALUES, "java.lang.String" if x.type == STRING else str(x.type), name, types)

    def build(value: pl.Expr, _: pl.Expr, *values: pl.Expr) -> pl.Expr:
        result = shared(pl.when(value.is_not_null()).then(_result(found, value, *values)))
        message = f"The method {name} of the string '{{}}' got NULL or a position outside it."
        return failing_where(result, pl.when(result.is_null()).then(value), polars_type(found.returns), message)

    return Bound(found.returns, build)


def _name(argument: Argument) -> str:
    require(argument.type == STRING, "a string", argument)
    if not argument.is_constant or argument.value is None:
        raise unsupported("A Java class or method whose name is NULL or not a constant")
    return str(argument.value)


def _types(arguments: Sequence[Argument]) -> list[HiveType]:
    for argument in arguments:
        require(argument.type.is_primitive, "a primitive value", argument)
    return [argument.type for argument in arguments]


def _find(methods: Sequence[Method], owner: str, name: str, types: Sequence[HiveType]) -> Method:
    """Hive converts no argument: an int does not do for a double."""
    namesakes = [method for method in methods if method.name == name]
    if found := next((method for method in namesakes if method.takes == tuple(types)), None):
        return found
    first = int(methods is METHODS_OF_VALUES)  # the value itself is no argument
    known = " or ".join(
        _listed(method.takes[first:]) for method in namesakes if method.takes[:first] == tuple(types[:first])
    )
    hint = f", whose arguments must be {known}," if known else ""
    raise unsupported(f"The Java method {owner}.{name}{_listed(types[first:])}{hint}")


def _listed(types: Sequence[HiveType]) -> str:
    return f"({', '.join(map(str, types))})"


def _result(method: Method, *values: pl.Expr) -> pl.Expr:
    return method.build(*values).cast(polars_type(method.returns))
