"""What a running statement is doing. It writes this down as it goes, and other threads read it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from hive_kernel.errors import Span

_QUOTED_CHARACTERS = 48


@dataclass
class Activity:
    statement: Span | None = None
    inputs: dict[tuple[Path, int], int] = field(default_factory=dict)  # bytes to read, by file and first byte
    streams: int = 0  # sources of rows that have a thread each
    endings: list[Callable[[], None]] = field(default_factory=list)  # each stops work that would outlive it
    rows_written: int = 0  # where they pass through Python
    log: list[str] = field(default_factory=list)  # a server's
    share_done: float | None = None  # of a server's tasks
    rows_fetched: int = 0
    staging: Path | None = None  # the folder of its new files
    is_waiting: bool = False  # for the warehouse's lock
    is_committing: bool = False  # from here on it cannot be undone, so it runs to its end
    is_stopping: bool = False

    @property
    def opening_words(self) -> str:
        text = self.statement.on_one_line if self.statement else ""
        words = " ".join(text[:_QUOTED_CHARACTERS].split())
        return "".join(filter(str.isprintable, words)) + "…" * (len(text) > _QUOTED_CHARACTERS)

    @property
    def line(self) -> int | None:
        return self.statement.line if self.statement else None


_current: ContextVar[Activity] = ContextVar("activity")
_by_thread: dict[int, Activity] = {}


def current_activity() -> Activity:
    """Outside a statement, one that nobody reads."""
    return _current.get(None) or Activity()


def activity_on(thread: int) -> Activity:
    return _by_thread.get(thread) or Activity()


@contextmanager
def recording(activity: Activity) -> Iterator[Activity]:
    token, _by_thread[threading.get_ident()] = _current.set(activity), activity
    try:
        yield activity
    finally:
        _current.reset(token)
        _by_thread.pop(threading.get_ident(), None)
        while activity.endings:
            activity.endings.pop()()
