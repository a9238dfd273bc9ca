"""Finding the function that a call names."""

from __future__ import annotations

from hive_kernel.analyzer.context import Context
from hive_kernel.errors import HiveError
from hive_kernel.functions.registry import Function
from hive_kernel.syntax.nodes import Call


def function_called(context: Context, node: Call) -> Function | None:
    """One that cannot run is refused at once, since nothing says whether it is an aggregate or makes rows."""
    function = context.functions.get(node.name) or context.functions.get(f"{context.namespace.current}.{node.name}")
    if function and function.is_foreign:
        try:
            function.bind()
        except HiveError as error:
            raise error._at(node.name_span) from None
    return function
