"""Showing a HiveError or an interrupt as its message alone."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager

from hive_kernel.errors import HiveError

_WIDTH = 100  # JupyterLab would break a longer line in the middle of a word


@contextmanager
def without_traceback() -> Iterator[None]:
    try:
        yield
    except (HiveError, KeyboardInterrupt) as error:
        headline, *place = (str(error) or "Interrupted.").split("\n")
        headline = textwrap.fill(headline, _WIDTH, break_long_words=False, break_on_hyphens=False, expand_tabs=False)
        lines = [f"\x1b[1m{headline}\x1b[0m", *place, *getattr(error, "__notes__", ())]
        error._render_traceback_ = lambda: lines  # type: ignore[union-attr]
        raise
