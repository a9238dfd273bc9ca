"""SET and RESET."""

from __future__ import annotations

from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError
from hive_kernel.results import Result, text_result
from hive_kernel.syntax.statement_nodes import Reset, Set
from hive_kernel.syntax.variables import look_up


def set_(state: State, statement: Set) -> Result:
    settings, name = state.settings, statement.name
    if statement.value is None:
        return text_result(["set"], [[line] for line in _shown(state, name)])
    if not name or name.startswith("env:"):
        raise HiveError("SET cannot change the environment." if name else "SET needs a name before the =.")
    if name.startswith(("hivevar:", "system:")):
        settings.variables[name.removeprefix("hivevar:")] = statement.value
    else:
        state.warnings += settings.set(name.removeprefix("hiveconf:").removeprefix("metaconf:"), statement.value)
    return Result()


def _shown(state: State, name: str) -> list[str]:
    settings = state.settings
    if not name:
        variables = {key if ":" in key else f"hivevar:{key}": value for key, value in settings.variables.items()}
        return [f"{key}={value}" for key, value in sorted((settings.configuration | variables).items())]
    value = settings.configuration.get(name, look_up(name, settings))
    return [f"{name} is undefined" if value is None else f"{name}={value}"]


def reset(state: State, statement: Reset) -> Result:
    state.settings.reset(list(statement.names))
    return Result()
