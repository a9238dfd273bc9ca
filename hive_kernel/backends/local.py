"""The back end that runs statements on Polars, over a warehouse on this machine."""

from __future__ import annotations

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hive_kernel.backends.inventory import Inventory
from hive_kernel.commands import COMMANDS, frames
from hive_kernel.commands.state import State
from hive_kernel.errors import Source, Span
from hive_kernel.execution.failures import as_hive_errors
from hive_kernel.functions.environment import database_in_use
from hive_kernel.results import Result
from hive_kernel.settings import Settings
from hive_kernel.storage.formats.damage import naming_damaged_files
from hive_kernel.storage.warehouse import Warehouse
from hive_kernel.syntax.statement_nodes import Reset, Set
from hive_kernel.syntax.statements import parse_statement
from hive_kernel.syntax.variables import substitute
from hive_kernel.types.times import clock_started


class LocalBackend:
    def __init__(self, warehouse: Path, settings: Settings) -> None:
        self._state = State(Warehouse(warehouse), settings)
        self.inventory = Inventory(self._state)
        self.close = weakref.finalize(self, self._state.close)

    def execute(self, source: Source) -> Result:
        state = self._state
        with self._running(Span(source, 0, len(source.text))):
            statement = parse_statement(substitute(source, state.settings), state.warnings)
            result = COMMANDS[type(statement)](state, statement)
        result.warnings, result._is_setting = state.warnings, isinstance(statement, Set | Reset)
        return result

    def register(self, name: str, frame: object) -> None:
        with self._running(None):
            frames.register(self._state, name, frame)

    @contextmanager
    def _running(self, statement: Span | None) -> Iterator[None]:
        state = self._state
        state.warnings = []
        zone, in_seconds = state.settings["hive.local.time.zone"], "hive.int.timestamp.conversion.in.seconds"
        with (
            as_hive_errors(statement),
            naming_damaged_files(),
            clock_started(zone, state.settings.enabled(in_seconds)),
            database_in_use(state.database),
        ):
            yield
