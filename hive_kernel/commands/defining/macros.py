"""CREATE and DROP TEMPORARY MACRO. A macro lasts for the session, and hides a function of its name."""

from __future__ import annotations

from hive_kernel.analyzer.macros import macro
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError
from hive_kernel.results import Result
from hive_kernel.syntax import definition_nodes as nodes


def create(state: State, statement: nodes.CreateMacro) -> Result:
    with state.reading() as namespace:
        state.functions[statement.name] = macro(state.context(namespace), statement)
    return Result()


def drop(state: State, statement: nodes.DropMacro) -> Result:
    if not (state.functions.pop(statement.name, None) or state.settings.lets_drop_miss(statement.if_exists)):
        raise HiveError(f"There is no macro {statement.name} to drop.", statement.span, 10011)
    return Result()
