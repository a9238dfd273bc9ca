"""Showing a HiveError or an interrupt as its message alone."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from hive_kernel.errors import HiveError


@contextmanager
def without_traceback() -> Iterator[None]:
    try:
        yield
    except (HiveError, KeyboardInterrupt) as error:
        headline, *place = (str(error) or "Interrupted.").split("\n")
        lines = [f"\x1b[1m{headline}\x1b[0m", *place, *getattr(error, "__notes__", ())]
        error._render_traceback_ = lambda: lines  # type: ignore[union-attr]
        raise
