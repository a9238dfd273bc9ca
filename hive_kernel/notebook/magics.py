"""`%%hive` and `%hive`. The kernel runs each of its cells as `%%hive`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, line_cell_magic, magics_class, no_var_expand

from hive_kernel.display.result import has_something_to_show
from hive_kernel.display.showing import DisplayOptions, show_result
from hive_kernel.errors import HiveError
from hive_kernel.notebook.running import watched
from hive_kernel.results import Result
from hive_kernel.session import Session


@magics_class
class HiveMagics(Magics, DisplayOptions):
    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self._session = Session()

    @no_var_expand  # ${name} and {…} belong to HiveQL
    @line_cell_magic
    def hive(self, line: str, cell: str | None = None) -> Result | None:
        """Run HiveQL.

        %%hive runs the cell's script, and shows each statement's rows or plan.
        %hive runs the rest of its line and returns the Result, as in `rows = %hive select * from t`.
        """
        if cell is not None and line.strip():
            raise UsageError("%%hive takes no arguments. Begin the HiveQL on the next line.")
        with _without_traceback():
            if cell is None:
                result = self._session.execute(line)
                return result if has_something_to_show(result) else None
            for result in filter(has_something_to_show, watched(self._session._execute_each(cell))):
                show_result(result)
        return None


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except HiveError as error:
        headline, *place = str(error).split("\n")
        error._render_traceback_ = lambda: [f"\x1b[31m{headline}\x1b[0m", *place]  # type: ignore[attr-defined]
        raise
