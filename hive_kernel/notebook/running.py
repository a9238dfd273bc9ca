"""Running a cell's script, with a line of progress for a slow statement."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext

from IPython.core.getipython import get_ipython

from hive_kernel.display.progress import in_cell, on_terminal, showing_progress
from hive_kernel.results import Result


def watched(results: Iterator[Result]) -> Iterator[Result]:
    """Each `next` of `results` runs one statement."""
    while True:
        with _progress():
            result = next(results, None)
        if result is None:
            return
        yield result


def _progress() -> AbstractContextManager[None]:
    """nbconvert and papermill take no input, and nobody watches them."""
    if kernel := getattr(get_ipython(), "kernel", None):
        return showing_progress(in_cell()) if kernel._allow_stdin else nullcontext()
    return showing_progress(on_terminal) if sys.stderr.isatty() else nullcontext()
