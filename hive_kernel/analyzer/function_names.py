"""Finding the function that a call names."""

from __future__ import annotations

from collections.abc import Mapping

from hive_kernel.analyzer.context import Context
from hive_kernel.errors import HiveError
from hive_kernel.functions.registry import Function
from hive_kernel.syntax.nodes import Call


def name_in_use(functions: Mapping[str, Function], database: str, name: str) -> str:
    """That of the database's own function, unless Hive 2.3 or the session has one of that name."""
    is_taken = name in functions and not functions[name].since
    return own if not is_taken and (own := f"{database}.{name}") in functions else name


def function_called(context: Context, node: Call) -> Function | None:
    """One that cannot run is refused at once, since nothing says whether it is an aggregate or makes rows."""
    name = name_in_use(context.functions, context.namespace.current, node.name)
    if name != node.name:
        context.respell(node.name_span, name.split("."))
    function = context.functions.get(name)
    if function and function.is_foreign:
        try:
            function.bind()
        except HiveError as error:
            raise error._at(node.name_span) from None
    return function
