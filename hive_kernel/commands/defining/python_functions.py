"""Session.register_function."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError, Source
from hive_kernel.functions.from_python import PythonFunction
from hive_kernel.syntax.cursor import RESERVED, Cursor
from hive_kernel.syntax.type_names import parse_type
from hive_kernel.types.model import HiveType


def register_function(
    state: State,
    name: str,
    function: Callable[..., Any],
    returns: str,
    by: str,
    deterministic: bool,
    java_class: str | None,
) -> None:
    if not (isinstance(name, str) and re.fullmatch(r"(\w+\.)?[a-z]\w*", name, re.I | re.A)):
        raise HiveError(f"The name of a function takes ASCII letters, digits and underscores, unlike {name!r}.")
    if name.upper() in RESERVED:
        raise HiveError(f"{name} is a keyword, so no function can have that name.")
    if not callable(function):
        raise HiveError(f"{name} needs a Python function, and this {type(function).__name__} is none.")
    if by not in ("row", "column"):
        raise HiveError(f"by is 'row' or 'column', not {by!r}.")
    registered = PythonFunction(function, _declared(returns), by == "column", bool(deterministic), java_class or "")
    made = [other for other, each in state.functions.items() if java_class and each.java_class == java_class]
    state.functions.update({each: registered.called(each) for each in (name.lower(), *made)})
    if java_class:
        state.stand_ins[java_class] = registered.called


def _declared(returns: str) -> HiveType:
    if not isinstance(returns, str):
        raise HiveError(f"returns is a Hive type as text, such as 'bigint' or 'array<string>', not {returns!r}.")
    hive_type = parse_type(cursor := Cursor(Source(returns)))
    cursor.expect_end()
    return hive_type
