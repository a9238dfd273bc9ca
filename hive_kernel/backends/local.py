"""The back end that runs statements on Polars, over a warehouse on this machine."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from hive_kernel.activity import Activity, recording
from hive_kernel.backends.inventory import Inventory
from hive_kernel.backends.scripts import Outcome, each_result
from hive_kernel.commands import run
from hive_kernel.commands.frames import Frames, register, visiting
from hive_kernel.commands.rehearsal import Rehearsal
from hive_kernel.commands.state import State
from hive_kernel.errors import Source, Span
from hive_kernel.execution.failures import as_hive_errors
from hive_kernel.functions.environment import database_in_use
from hive_kernel.interrupts.stopping import stoppable
from hive_kernel.results import Result
from hive_kernel.settings import Settings
from hive_kernel.storage.formats.damage import naming_damaged_files
from hive_kernel.storage.warehouse import Warehouse
from hive_kernel.syntax.nodes import Node
from hive_kernel.syntax.script_nodes import Exit, SourceFile
from hive_kernel.syntax.statement_nodes import Reset, Set
from hive_kernel.syntax.statements import parse_statement
from hive_kernel.syntax.variables import substitute
from hive_kernel.types.times import clock_started


class LocalBackend:
    def __init__(self, warehouse: Path, settings: Settings) -> None:
        self.state = State(Warehouse(warehouse), settings)
        self.inventory = Inventory(self.state)
        self.close = weakref.finalize(self, self.state.close)

    def execute_each(self, statements: Iterable[Source], frames: Frames) -> Iterator[Result]:
        return _each(self.state, statements, frames, run)

    def explain_each(self, statements: Iterable[Source], frames: Frames) -> Iterator[Result]:
        """Nothing changes, in the warehouse or in the session."""
        yield from _each(self.state.understudy(), statements, frames, Rehearsal().explain)

    def register(self, name: str, frame: object) -> None:
        with _running(self.state, None):
            register(self.state, name, frame)

    def register_function(
        self,
        name: str,
        function: Callable[..., Any],
        returns: str,
        by: str,
        deterministic: bool,
        java_class: str | None,
    ) -> None:
        from hive_kernel.commands.defining.python_functions import register_function

        register_function(self.state, name, function, returns, by, deterministic, java_class)


def _each(
    state: State, statements: Iterable[Source], frames: Frames, command: Callable[[State, Node], Result]
) -> Iterator[Result]:
    def outcome(source: Source) -> Outcome:
        with _running(state, Span(source, 0, len(source.text))):
            statement = parse_statement(substitute(source, state.settings), state.warnings)
            if isinstance(statement, Exit | SourceFile):
                return statement
            with visiting(state, statement, frames):
                result = command(state, statement)
        result._is_setting, result.warnings = isinstance(statement, Set | Reset), list(state.warnings)
        return result

    return each_result(statements, state.settings, outcome)


@contextmanager
def _running(state: State, statement: Span | None) -> Iterator[None]:
    state.warnings = []
    with (
        as_hive_errors(statement),
        _watched(statement) if statement else nullcontext(),
        naming_damaged_files(),
        clock_started(state.settings),
        database_in_use(state.database),
    ):
        yield


@contextmanager
def _watched(statement: Span) -> Iterator[None]:
    """Its progress can be shown, and an interrupt stops it."""
    with recording(Activity(statement)) as activity, stoppable(activity):
        yield
