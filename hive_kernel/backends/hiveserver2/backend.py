"""What becomes of each statement of a connected session. Nearly all go to the server as they are."""

from __future__ import annotations

import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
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
from hive_kernel.syntax.remote_statements import OwnExplain, is_analyzed, own_explain, parse_copy, verb_of
from hive_kernel.syntax.script_nodes import Exit, SourceFile
from hive_kernel.syntax.statement_nodes import Reset, Set
from hive_kernel.syntax.statements import parse_statement
from hive_kernel.syntax.variables import substitute, unresolved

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
        if _PLAIN_NAMES not in address.settings:
            self._ask_for_plain_names()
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

    def _ask_for_plain_names(self) -> None:
        if self.server.is_hive:
            with suppress(HiveError):  # a server may forbid it
                self.server.look_up(f"SET {_PLAIN_NAMES}=false")

    def _watched(self, frames: Frames, supposed: dict[str, str] | None, source: Source) -> Outcome:
        whole = Span(source, 0, len(source.text))
        try:
            with recording(Activity(whole)), as_hive_errors():
                verb = verb_of(substitute(source, self._home.settings).text)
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
            return explaining.explain(self.server, self._filled_in(own) if own else source, settings or {})
        if verb == "SELECT":
            return explaining.with_plan(self.server, source)
        if verb not in _INQUIRIES:
            self.server.changes += 1
        result = self.server.execute(source)
        if verb in ("SET", "RESET"):
            result._is_setting, result._note = True, ""
            self._follow(parse_statement(substitute(source, self._home.settings), []))
        return result

    def _filled_in(self, own: OwnExplain) -> OwnExplain:
        sides = [
            side._replace(suppositions=(*(self._known(s) if isinstance(s, Set) else s for s in side.suppositions),))
            for side in own.sides
        ]
        return own._replace(sides=sides)

    def _known(self, supposed: Set) -> Set:
        """A supposed setting travels beside the statement, where the server fills in no variable."""
        name, value = (substitute(Source(each or ""), self._home.settings) for each in (supposed.name, supposed.value))
        for reference in unresolved(name) + unresolved(value):
            raise HiveError(f"{reference.text} has not been set in this session.", supposed.span)
        return replace(supposed, name=name.text, value=value.text)

    def _follow(self, statement: object) -> None:
        """Variables may stand in a SOURCE, and the settings of the CLI are the client's."""
        if isinstance(statement, Reset):
            self._home.settings.reset(list(statement.names))
            if not statement.names or _PLAIN_NAMES in statement.names:
                self._ask_for_plain_names()
        elif isinstance(statement, Set) and statement.value is not None:
            if statement.name.startswith("hivevar:"):
                self._home.settings.variables[statement.name.removeprefix("hivevar:")] = statement.value
            else:
                self._home.settings.configuration[statement.name.removeprefix("hiveconf:")] = statement.value

    def _explain(self, source: Source, verb: str, supposed: dict[str, str]) -> Result:
        if verb in ("EXPLAIN", "ANALYZE") and is_analyzed(substitute(source, self._home.settings).text):
            raise unsupported("EXPLAIN ANALYZE, which runs its statement, under --explain on a server")
        if verb in _INQUIRIES:
            return self._run(source, verb, supposed)
        if verb not in _WITHOUT_PLANS:
            return explaining.explain(self.server, source, supposed, prefix="EXPLAIN ")
        setting = parse_statement(source, []) if verb == "SET" else None
        if not isinstance(setting, Set) or ":" in setting.name or setting.value is None:
            raise unsupported(f"This {verb} under --explain, on a server,")
        setting = self._known(setting)
        supposed[setting.name] = setting.value or ""
        return Result()
