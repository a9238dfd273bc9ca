"""CREATE and DROP FUNCTION. A class of Hive's own gains a name, and so does a Python function that stands in for one.

Any other is refused where it is called.
"""

from __future__ import annotations

from typing import NoReturn

from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError, execution_error, unsupported
from hive_kernel.functions import FUNCTIONS
from hive_kernel.functions.java_classes import BUILT_IN_CLASSES
from hive_kernel.functions.registry import BY_CAUSE, Function
from hive_kernel.results import Result
from hive_kernel.syntax.script_nodes import CreateFunction, DropFunction, ReloadFunctions


def create(state: State, statement: CreateFunction) -> Result:
    name, java_class = _full_name(state, statement), statement.java_class
    if not statement.is_temporary:
        with state.reading() as namespace:
            namespace.database_of(statement.function)
        if name in state.functions:
            raise execution_error(f"The function {name} already exists.", statement.function.span)
        state.warnings.append(f"The function {name} lasts only for this session here.")
    if stand_in := state.stand_ins.get(java_class):
        state.functions[name] = stand_in(name)
    elif built_in := BUILT_IN_CLASSES.get(java_class):
        state.functions[name] = FUNCTIONS[built_in]
    else:
        state.functions[name] = _placeholder(name, java_class)
        state.warnings.append(f"The Java class {java_class} cannot run here, so a call of {name} will be refused.")
    return Result(note=f"Created the function {name}")


def drop(state: State, statement: DropFunction) -> Result:
    written, name = statement.function, _full_name(state, statement)
    if state.functions.pop(name, None):
        return Result(note=f"Dropped the function {name}")
    if written.name in FUNCTIONS and not written.database:
        raise HiveError(f"{written.name} is built in, and cannot be dropped.", written.span, 10301)
    if not state.settings.lets_drop_miss(statement.if_exists):
        raise HiveError(f"There is no function {name} to drop.", written.span, 10011)
    return Result()


def reload(state: State, statement: ReloadFunctions) -> Result:
    """No other session can have made one."""
    return Result()


def _full_name(state: State, statement: CreateFunction | DropFunction) -> str:
    function = statement.function
    return function.name if statement.is_temporary else f"{function.database or state.database}.{function.name}"


def _placeholder(name: str, java_class: str) -> Function:
    def refuse(*_: object) -> NoReturn:
        refusal = unsupported(f"The function {name}, which is the Java class {java_class},")
        way_out = f"A Python function can stand in for it: Session.register_function(…, java_class={java_class!r})."
        raise HiveError(f"{refusal.message} {way_out}", kind=refusal._kind)

    about = f"The Java class {java_class}, which cannot run here."
    usage, counts = f"{name}(...)", range(2**31)
    return Function(
        "scalar", (name,), refuse, counts, about, usage, None, BY_CAUSE, is_foreign=True, java_class=java_class
    )
