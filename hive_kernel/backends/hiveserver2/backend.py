"""What becomes of each statement of a connected session. Nearly all go to the server as they are."""

from __future__ import annotations

import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import NoReturn

from hive_kernel.activity import Activity, recording
from hive_kernel.backends.hiveserver2 import explaining
from hive_kernel.backends.hiveserver2.address import Address
from hive_kernel.backends.hiveserver2.copying import copy_table
from hive_kernel.backends.hiveserver2.inventory import RemoteInventory
from hive_kernel.backends.hiveserver2.link import signed_in
from hive_kernel.backends.hiveserver2.server import Server
from hive_kernel.backends.scripts import Outcome, each_result
from hive_kernel.commands.frames import Frames
from hive_kernel.commands.state import State
from hive_kernel.errors import HiveError, Source, Span, unsupported
from hive_kernel.execution.failures import as_hive_errors
from hive_kernel.results import Result
from hive_kernel.syntax.remote_statements import own_explain, parse_copy, verb_of
from hive_kernel.syntax.script_nodes import Exit, SourceFile
from hive_kernel.syntax.statement_nodes import Set
from hive_kernel.syntax.statements import parse_statement
from hive_kernel.syntax.variables import substitute

_OF_THE_CLIENT = ("SOURCE", "EXIT", "QUIT")
_INQUIRIES = ("EXPLAIN", "SHOW", "DESCRIBE", "DESC")
_WITHOUT_PLANS = ("USE", "RESET", "SET", "ADD", "DFS", "LIST", "COPY")
_PLAIN_NAMES = "hive.resultset.use.unique.column.names"


class RemoteBackend:
    """`home` is the local warehouse that COPY TABLE writes to, and has the settings that the client itself reads."""

    def __init__(self, address: Address, home: State, max_rows: int | None) -> None:
        link = signed_in(address)
        self.close = weakref.finalize(self, link.close)
        self.server, self._home = Server(link, max_rows), home
        self.inventory = RemoteInventory(home, self.server)
        home.settings.configuration |= address.settings
        home.settings.variables |= address.variables
        if _PLAIN_NAMES not in address.settings and self.server.is_hive:
            with suppress(HiveError):  # a server may forbid it
                self.server.look_up(f"SET {_PLAIN_NAMES}=false")
        if address.ignored:
            home.settings.untold.append(f"These options of the URL have no effect: {', '.join(address.ignored)}.")

    def execute_each(self, statements: Iterable[Source], frames: Frames) -> Iterator[Result]:
        return each_result(statements, self._home.settings, partial(self._watched, frames, None))

    def explain_each(self, statements: Iterable[Source], frames: Frames) -> Iterator[Result]:
        """Nothing changes on the server: a SET holds only for the later plans of the script."""
        return each_result(statements, self._home.settings, partial(self._watched, frames, {}))

    def register(self, name: str, frame: object) -> NoReturn:
        raise unsupported("A data frame as a table on a server")

    def register_function(self, *_: object, **__: object) -> NoReturn:
        raise unsupported("A Python function on a server")

    def _watched(self, frames: Frames, supposed: dict[str, str] | None, source: Source) -> Outcome:
        whole = Span(source, 0, len(source.text))
        try:
            with recording(Activity(whole)), as_hive_errors():
                verb = verb_of(source.text)
                if verb in _OF_THE_CLIENT:
                    command = parse_statement(substitute(source, self._home.settings), [])
                    assert isinstance(command, Exit | SourceFile)
                    return command
                return self._run(source, verb) if supposed is None else self._explain(source, verb, supposed)
        except HiveError as error:
            if error.code == 10001 and error._span and error._span.text.lower() in (name.lower() for name, _ in frames):
                error.add_note(f"The server cannot read the data frame {error._span.text}, which is on this machine.")
            raise error._at(whole) from None

    def _run(self, source: Source, verb: str, settings: Mapping[str, str] | None = None) -> Result:
        if verb == "COPY":
            return copy_table(parse_copy(substitute(source, self._home.settings)), self.inventory, self._home)
        if verb == "EXPLAIN":
            own = own_explain(source)
            return explaining.explain(self.server, own or source, settings or {})
        if verb == "SELECT":
            return explaining.with_plan(self.server, source)
        if verb not in _INQUIRIES:
            self.server.changes += 1
        result = self.server.execute(source)
        if verb in ("SET", "RESET"):
            result._is_setting, result._note = True, ""
            self._follow(parse_statement(substitute(source, self._home.settings), []))
        return result

    def _follow(self, statement: object) -> None:
        """Variables may stand in a SOURCE, and the settings of the CLI are the client's."""
        if isinstance(statement, Set) and statement.value is not None:
            if statement.name.startswith("hivevar:"):
                self._home.settings.variables[statement.name.removeprefix("hivevar:")] = statement.value
            else:
                self._home.settings.configuration[statement.name.removeprefix("hiveconf:")] = statement.value

    def _explain(self, source: Source, verb: str, supposed: dict[str, str]) -> Result:
        if verb in _INQUIRIES:
            return self._run(source, verb, supposed)
        if verb not in _WITHOUT_PLANS:
            return explaining.explain(self.server, source, supposed, prefix="EXPLAIN ")
        setting = parse_statement(source, []) if verb == "SET" else None
        if not isinstance(setting, Set) or ":" in setting.name or setting.value is None:
            raise unsupported(f"This {verb} under --explain, on a server,")
        supposed[setting.name] = setting.value
        return Result()
