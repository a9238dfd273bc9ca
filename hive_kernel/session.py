"""The public `Session`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from hive_kernel.backends.inventory import Inventory
from hive_kernel.backends.local import LocalBackend
from hive_kernel.commands.frames import Frames
from hive_kernel.errors import Source, execution_error
from hive_kernel.interrupts.stopping import between_statements
from hive_kernel.results import Result, plan_result
from hive_kernel.settings import Settings
from hive_kernel.syntax.script import holds_only_output, split_script

if TYPE_CHECKING:
    from hive_kernel.backends.hiveserver2.backend import RemoteBackend
    from hive_kernel.explain.plan import Plan

LOCAL, MAX_ROWS = "local", 100_000


class Session:
    """Runs HiveQL, and remembers the current database, the settings and the variables.

    The warehouse is by default `$HIVE_KERNEL_WAREHOUSE`, else `./hive-warehouse`. It is made at the first write.
    """

    def __init__(
        self,
        warehouse: str | os.PathLike[str] | None = None,
        *,
        hiveconf: Mapping[str, str] | None = None,
        hivevar: Mapping[str, str] | None = None,
    ) -> None:
        folder = Path(warehouse or os.environ.get("HIVE_KERNEL_WAREHOUSE") or "hive-warehouse").expanduser().absolute()
        self._settings = Settings(hiveconf or {}, hivevar or {})
        self._backend: LocalBackend | RemoteBackend | None = LocalBackend(folder, self._settings)

    @classmethod
    def connect(
        cls,
        connection: str,
        *,
        password: str | None = None,
        hiveconf: Mapping[str, str] | None = None,
        hivevar: Mapping[str, str] | None = None,
        max_rows: int | None = MAX_ROWS,
        warehouse: str | os.PathLike[str] | None = None,
    ) -> Self:
        """A session on a HiveServer2, by its URL or its name. The name `local` gives an ordinary session.

        A result is cut, with a warning, at `max_rows`. COPY TABLE … TO LOCAL writes to `warehouse`.
        """
        if connection == LOCAL:
            return cls(warehouse, hiveconf=hiveconf, hivevar=hivevar)
        from hive_kernel.backends.hiveserver2 import connected

        session = cls(warehouse)
        home = session._backend
        assert isinstance(home, LocalBackend)
        session._backend = connected(connection, password, hiveconf or {}, hivevar or {}, max_rows, home)
        return session

    def execute(self, sql: str) -> Result:
        """Run a statement or a script. The result is the last statement's, with the warnings of all.

        Text that holds only the output of an EXPLAIN gives that plan.
        """
        with between_statements():
            return last_of(self._execute_each(sql))

    def register(self, name: str, frame: object) -> None:
        """Make a Polars, pandas or Arrow table a temporary table of the current database. Nothing is written."""
        self._open_backend().register(name, frame)

    def register_function(
        self,
        name: str,
        function: Callable[..., Any],
        returns: str,
        *,
        by: Literal["row", "column"] = "row",
        deterministic: bool = True,
        java_class: str | None = None,
    ) -> None:
        """Make a Python function one of HiveQL's. It gets a row's values or, by column, Polars Series.

        With `java_class`, it also stands in for that class in CREATE FUNCTION.
        """
        self._open_backend().register_function(name, function, returns, by, deterministic, java_class)

    def close(self) -> None:
        """Temporary tables go with the session."""
        if self._backend:
            self._backend.close()
        self._backend = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _execute_each(
        self,
        script: str,
        *,
        fill_in: Callable[[Source], Source] = lambda statement: statement,
        frames: Frames = (),
        explain: bool = False,
    ) -> Iterator[Result]:
        """Each `next` runs a statement, up to the first failure. What ran before it stays done.

        `fill_in` has rewritten them all before this returns.
        """
        backend = self._open_backend()
        if holds_only_output(script) and (pasted := _pasted_plans(script)):
            return (plan_result(plan) for plan in pasted)
        statements = [fill_in(statement) for statement in split_script(script)]
        return backend.explain_each(statements, frames) if explain else backend.execute_each(statements, frames)

    @property
    def _inventory(self) -> Inventory:
        return self._open_backend().inventory

    def _open_backend(self) -> LocalBackend | RemoteBackend:
        if self._backend is None:
            raise execution_error("The session is closed.")
        return self._backend


def _pasted_plans(script: str) -> list[Plan]:
    from hive_kernel.explain.plan import Plan
    from hive_kernel.explain.reading import read_plans

    return [Plan(sections) for sections in read_plans(script)]


def last_of(results: Iterable[Result]) -> Result:
    """With the warnings of all."""
    last, warnings = Result(), []
    for last in results:
        warnings += last.warnings
    last.warnings = list(dict.fromkeys(warnings))
    return last
