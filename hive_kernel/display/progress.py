"""One line about a slow statement, which goes when the statement ends."""

from __future__ import annotations

import os
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from contextvars import copy_context
from html import escape
from itertools import count
from pathlib import Path
from typing import NamedTuple

from hive_kernel.activity import Activity, activity_on
from hive_kernel.display.markup import log_lines, output, style
from hive_kernel.errors import display_width
from hive_kernel.explain.labels import size
from hive_kernel.explain.meaning.wording import counted
from hive_kernel.results import Result

_FIRST_SECONDS, _UPDATE_SECONDS = 1.0, 0.5
_MORE_THAN_A_HEADER = 1024  # bytes
_LOG_LINES = 4


class Progress(NamedTuple):
    state: str
    facts: list[str]
    statement: str
    log: Sequence[str] = ()  # the last lines of a server's


Screen = Callable[[Progress | None], None]  # None takes the line away


def with_progress(results: Iterator[Result], new_screen: Callable[[], Screen] | None) -> Iterator[Result]:
    """Each `next` of `results` runs one statement."""
    while True:
        with _showing_progress(new_screen()) if new_screen else nullcontext():
            result = next(results, None)
        if result is None:
            return
        yield result


@contextmanager
def _showing_progress(screen: Screen) -> Iterator[None]:
    thread, started, is_over = threading.get_ident(), time.monotonic(), threading.Event()

    def watch() -> None:
        shown = None
        while not is_over.wait(_UPDATE_SECONDS if shown else _FIRST_SECONDS):
            if (now := _progress(activity_on(thread), time.monotonic() - started)) != shown:
                screen(shown := now)
        if shown:
            screen(None)

    watcher = threading.Thread(target=copy_context().run, args=[watch], daemon=True)  # the context names the cell
    try:
        watcher.start()
        yield
    finally:
        is_over.set()
        with suppress(RuntimeError):  # it was interrupted as it started
            watcher.join()


def in_cell() -> Screen:
    """With no plain text, which a console would print and could not take back."""
    from IPython.display import display

    display_id, updates = uuid.uuid4().hex, count()

    def show(progress: Progress | None) -> None:
        bundle = {"text/html": _html(progress)} if progress else {"text/plain": ""}
        display(bundle, raw=True, display_id=display_id, update=bool(next(updates)))

    return show


def on_terminal() -> Screen:
    return _overwrite_line


def _overwrite_line(progress: Progress | None) -> None:
    subject = ["".join(filter(str.isprintable, [progress.statement, *progress.log][-1]))] if progress else []
    line = " · ".join(filter(None, [progress.state, *progress.facts, *subject])) if progress else ""
    columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
    while display_width(line) >= columns:  # a wrapped line could not be erased
        line = line[:-1]
    print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)


def _html(progress: Progress) -> str:
    facts = "".join(f"<span>{escape(fact)}</span>" for fact in progress.facts)
    line = f"<b>{progress.state}</b>{facts}<samp>{escape(progress.statement)}</samp>"
    return output(style("progress.css"), f'<div class="hive-progress">{line}</div>', log_lines(progress.log))


def _progress(activity: Activity, seconds: float) -> Progress:
    minutes, rest = divmod(int(seconds), 60)
    facts = [f"{minutes} min {rest:02} s" if minutes else f"{rest} s"]
    if read := sum(list(activity.inputs.values())):
        facts.append(f"input {size(read)}")
    if rows := activity.rows_fetched:
        facts.append(f"fetched {counted(rows, 'row')}")
    elif activity.share_done is not None:
        facts.append(f"{activity.share_done:.0%} of tasks")
    if rows := activity.rows_written:
        facts.append(f"wrote {counted(rows, 'row')}")
    elif activity.staging and (staged := _bytes_in(activity.staging)) >= _MORE_THAN_A_HEADER:
        facts.append(f"wrote {size(staged)}")
    statement = f"line {activity.line}: {activity.opening_words}" if activity.statement else ""
    return Progress(_state(activity), facts, statement, activity.log[-_LOG_LINES:])


def _state(activity: Activity) -> str:
    if activity.is_committing:
        return "Committing"
    if activity.is_stopping:
        return "Stopping"
    return "Waiting for another session" if activity.is_waiting else "Running"


def _bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # the commit has moved it
                total += Path(parent, name).stat().st_size
    return total
