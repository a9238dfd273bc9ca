"""Running a cell's script, with a line of progress for a slow statement and a short error for an interrupted one."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from IPython.core.getipython import get_ipython

from hive_kernel.display.progress import in_cell, on_terminal, showing_progress
from hive_kernel.results import Result


def watched(results: Iterator[Result]) -> Iterator[Result]:
    """Each `next` of `results` runs one statement."""
    while True:
        with briefly_if_interrupted(), _progress():
            result = next(results, None)
        if result is None:
            return
        yield result


@contextmanager
def briefly_if_interrupted() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as interrupt:
        message = str(interrupt) or "Interrupted between statements. Those that had finished stay done."
        interrupt._render_traceback_ = lambda: [f"\x1b[31m{message}\x1b[0m"]  # type: ignore[attr-defined]
        raise


def _progress() -> AbstractContextManager[None]:
    """nbconvert and papermill take no input, and nobody watches them."""
    if kernel := getattr(get_ipython(), "kernel", None):
        return showing_progress(in_cell()) if kernel._allow_stdin else nullcontext()
    return showing_progress(on_terminal) if sys.stderr.isatty() else nullcontext()
