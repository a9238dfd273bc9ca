"""The notebook's variables: the data frames that HiveQL reads, and what the magic assigns."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any
from weakref import WeakValueDictionary

from IPython.core.interactiveshell import InteractiveShell

from hive_kernel.commands.frames import Frames
from hive_kernel.notebook.options import Request, usage_error
from hive_kernel.results import Result
from hive_kernel.types.importing import is_frame


def frames_in(variables: Mapping[str, object]) -> Frames:
    """IPython keeps earlier outputs under names that begin with an underscore."""
    return [(name, value) for name, value in list(variables.items()) if is_frame(value) and not name.startswith("_")]


def check_installed(kind: str) -> None:
    if not find_spec(kind):
        raise usage_error(f"{kind} is not installed. Install it, or ask for --polars.")


def as_frame(result: Result | None, kind: str) -> object:
    if result is None:
        raise usage_error("No statement gave rows, so there is no frame.")
    return result.to_pandas() if kind == "pandas" else result.to_polars()


class Published:
    """`hive_session` and `hive_result`. Where the user has put a value of their own, it stays."""

    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell
        self._values: dict[str, object] = {}
        self._told: set[str] = set()

    def update(self, **values: object) -> None:
        self._shell.push({name: value for name, value in values.items() if not self._is_taken(name)}, interactive=False)
        self._values = values

    def warnings(self) -> list[str]:
        """Once for each, or an old value could pass for the last one."""
        told, self._told = self._told, set(filter(self._is_taken, self._values))
        return [
            f"{name} has a value of yours, so it no longer follows the cells. `del {name}` gives it back to them."
            for name in sorted(self._told - told)
        ]

    def _is_taken(self, name: str) -> bool:
        value = self._shell.user_ns.get(name)
        return value is not None and value is not self._values.get(name)


class Outputs:
    """The variables that `-o name` and `name <<` assign."""

    def __init__(self) -> None:
        self._made: WeakValueDictionary[str, object] = WeakValueDictionary()

    def assign(self, variables: dict[str, Any], name: str, frame: object) -> None:
        variables[name] = self._made[name] = frame

    @contextmanager
    def never_stale(self, variables: dict[str, Any], request: Request) -> Iterator[None]:
        """After a failure, an earlier run's frame would pass for this one's. What may be the user's input stays."""
        try:
            yield
        except BaseException as error:
            if (name := request.output) and name in variables:
                is_read = re.search(rf"\b{name}\b", request.script, re.I)
                if name in self._made and self._made[name] is variables[name] and not is_read:
                    del variables[name]
                    error.add_note(f"{name} held the rows of an earlier run, and is now undefined.")
                else:
                    error.add_note(f"{name} was not assigned, and still has its earlier value.")
            raise
