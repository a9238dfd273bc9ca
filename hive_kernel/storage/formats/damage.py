"""Finding the file at which one of Polars' own scans failed, since its errors do not say."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import polars as pl

_checks: ContextVar[dict[Path, Callable[[Path], None]]] = ContextVar("checks")


def suspect(paths: Iterable[Path], check: Callable[[Path], None]) -> None:
    """If Polars fails in this statement, `check` reads each file alone, and raises an error that names it."""
    _checks.get({}).update(dict.fromkeys(paths, check))


@contextmanager
def naming_damaged_files() -> Iterator[None]:
    token = _checks.set({})
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        for path, check in _checks.get().items():
            check(path)
        raise
    finally:
        _checks.reset(token)
