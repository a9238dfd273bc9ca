"""`%%hive`, `%hive`, `%hive_catalog` and `%hive_connect`. The kernel runs each of its cells as `%%hive`."""

from __future__ import annotations

import sys
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, line_cell_magic, line_magic, magics_class, needs_local_scope, no_var_expand
from traitlets import Bool, Enum, Unicode, observe

from hive_kernel.display.progress import Screen, in_cell, on_terminal, with_progress
from hive_kernel.display.result import has_something_to_show
from hive_kernel.display.showing import DisplayOptions, show_result
from hive_kernel.errors import HiveError
from hive_kernel.interrupts.stopping import between_statements
from hive_kernel.notebook.cells import keep_hive_as_typed, other_language, unwrap_python
from hive_kernel.notebook.options import Request, read_request, read_script, usage_error
from hive_kernel.notebook.placeholders import Placeholders
from hive_kernel.notebook.tracebacks import without_traceback
from hive_kernel.notebook.variables import Outputs, Published, as_frame, check_installed, frames_in
from hive_kernel.results import Result
from hive_kernel.session import LOCAL, Session, last_of


@magics_class
class HiveMagics(Magics, DisplayOptions):
    frame_kind = Enum(["polars", "pandas"], "polars", help="What -o and << make.").tag(config=True)
    quiet = Bool(False, help="Whether a cell shows only warnings and errors.").tag(config=True)
    warehouse = Unicode(
        help="The warehouse's folder; if empty, $HIVE_KERNEL_WAREHOUSE or ./hive-warehouse. A change ends the session."
    ).tag(config=True)

    shell: InteractiveShell
    _current: Session | None = None
    _is_local = True
    _last: Result | None = None

    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self._outputs, self._published = Outputs(), Published(shell)
        self._publish(None)
        shell.input_transformers_cleanup.insert(0, keep_hive_as_typed)
        self._is_in_hive_kernel = getattr(getattr(shell, "kernel", None), "implementation", None) == "hive-kernel"
        if self._is_in_hive_kernel:
            shell.input_transformers_cleanup.append(unwrap_python)
            shell.register_magic_function(_python_with_options, "cell", "python")

    def _frames(self) -> Mapping[str, object]:
        """The notebook's data frames, by the names that they have as tables."""
        return {name.lower(): frame for name, frame in frames_in(self.shell.user_ns)}

    @no_var_expand  # ${name} and {…} belong to HiveQL
    @needs_local_scope
    @line_cell_magic
    def hive(self, line: str, cell: str | None = None, local_ns: dict[str, Any] | None = None) -> object:
        """Run HiveQL.

        %%hive runs the cell's script, and shows each statement's rows or plan.
        %hive runs the rest of its line and returns the Result, as in `rows = %hive select * from t`.

        A data frame is a table by its name, and {{name}} is the value of a Python variable.

        Options come before the HiveQL:

          name <<, -o name     Put the last rows in a variable, as a data frame
          --polars, --pandas   The kind of that frame
          -f, --file PATH      Run the script in a file
          -q, --quiet          Show only warnings and errors; --no-quiet shows everything
          --explain            Show the plans, and change nothing

        `%config HiveMagics` lists the defaults. `hive_session` is the Session, and `hive_result` the last Result.
        """
        with without_traceback():
            request = read_request(line, cell)
            if local_ns and local_ns is not self.shell.user_ns and (name := request.output) in local_ns:
                raise usage_error(f"{name} is local, and -o and << assign a global. Write {name} = %hive --polars …")
            variables = ChainMap(local_ns or {}, self.shell.user_ns)
            request.warnings += self._published.warnings()
            with self._outputs.never_stale(self.shell.user_ns, request), self._forgetting_on_failure(request):
                results = self._run(request, variables)
                if cell is None:
                    return self._answer(request, last_of(results))
                for result in results:
                    _show(result, self.quiet if request.quiet is None else request.quiet)
        return None

    @no_var_expand
    @line_magic
    def hive_catalog(self, line: str) -> None:
        """Browse the databases, tables, columns and partitions. Any text after the magic is searched for."""
        from hive_kernel.display.catalog import show_catalog

        with without_traceback():
            show_catalog(self._session._inventory, line.strip())

    @no_var_expand
    @line_magic
    def hive_connect(self, line: str) -> None:
        """Run the cells that follow on a HiveServer2, in a new session.

          %hive_connect hive://user@host:10000/database    or a URL that begins with jdbc:hive2://
          %hive_connect NAME                               a connection in the config file
          %hive_connect local                              the warehouse on this machine
          %hive_connect                                    says where the cells run

        `--max-rows N` or `--max-rows all`, at the end, changes the limit of 100,000 rows for a result.
        """
        from hive_kernel.notebook.connecting import connection_in, whereabouts

        with without_traceback():
            if line.strip():
                if self._current:
                    self._current.close()
                self._is_local = False  # so that after a failure, no cell runs in the wrong place
                connection, max_rows = connection_in(line)
                self._current = Session.connect(connection, max_rows=max_rows, warehouse=self.warehouse)
                self._is_local = connection == LOCAL
                self._publish(None)
            show_result(Result(note=whereabouts(self._session, with_names=not line.strip())))

    @property
    def _session(self) -> Session:
        if self._current is None or self._current._backend is None:  # Python code can close it
            if not self._is_local:
                raise usage_error("There is no connection. Run %hive_connect again, or %hive_connect local.")
            self._current = Session(self.warehouse)
        return self._current

    @observe("warehouse")
    def _move(self, _change: object) -> None:
        if self._current:
            self._current.close()
            self._publish(None)

    def _publish(self, result: Result | None) -> None:
        self._last = result
        self._published.update(hive_session=self._session if self._is_local else self._current, hive_result=result)

    @contextmanager
    def _forgetting_on_failure(self, request: Request) -> Iterator[None]:
        try:
            with between_statements():
                yield
        except BaseException as error:
            if isinstance(error, HiveError) and error._span and request.file and not error._span.source.files:
                error.add_note(f"The line is in {request.file}.")
            elif isinstance(error, HiveError) and self._is_in_hive_kernel and (note := other_language(request.script)):
                error.add_note(note)
            self._publish(None)
            raise

    def _run(self, request: Request, variables: Mapping[str, object]) -> Iterator[Result]:
        """The variable is assigned once every statement has succeeded."""
        kind = request.frame_kind or self.frame_kind or ""
        placeholders = Placeholders(variables, self._session._inventory.has_typed_values)
        last, rows = self._last, None
        if request.output or request.frame_kind:
            check_installed(kind)
        if request.file is not None:
            request.script = read_script(request.file)
        results = self._session._execute_each(
            request.script, fill_in=placeholders.fill_in, frames=frames_in(variables), explain=request.explain
        )
        warnings = request.warnings + placeholders.warnings
        for result in with_progress(results, self._new_screen()):
            result.warnings, warnings = warnings + result.warnings, []
            last, rows = result if has_something_to_show(result) else last, result if result.schema else rows
            yield result
        if warnings:  # there was no statement
            yield _only(warnings)
        self._publish(last)
        if request.output:
            self._outputs.assign(self.shell.user_ns, request.output, as_frame(rows, kind))

    def _new_screen(self) -> Callable[[], Screen] | None:
        """nbconvert and papermill take no input, and nobody watches them."""
        if kernel := getattr(self.shell, "kernel", None):
            return in_cell if kernel._allow_stdin else None
        return on_terminal if sys.stderr.isatty() else None

    def _answer(self, request: Request, result: Result) -> object:
        """What a line returns. A frame has no place for warnings, so they are shown."""
        gives_frame = request.frame_kind and not request.output
        if request.quiet or gives_frame:
            _show(result, quiet=True)
        if request.frame_kind and gives_frame:
            return as_frame(result if result.schema else None, request.frame_kind)
        # A copy, so that `hive_result = %hive …` makes the variable the user's.
        return copy(result) if has_something_to_show(result) and not request.quiet else None


def _show(result: Result, quiet: bool) -> None:
    if has_something_to_show(shown := _only(result.warnings) if quiet else result):
        show_result(shown)


def _only(warnings: list[str]) -> Result:
    result = Result()
    result.warnings = warnings
    return result


def _python_with_options(line: str, cell: str) -> None:
    """Run Python in this kernel, where `hive_session` is the Session and `hive_result` the last Result."""
    with without_traceback():
        raise usage_error("%%python takes no options. Begin the Python on the next line.")
