"""Preparing the next batch while this one is used. pyarrow reads ORC, and writes both formats, on one thread."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import TypeVar

from hive_kernel.interrupts.threads import started

T = TypeVar("T")


def zipped_ahead(sources: Sequence[Iterator[T]]) -> Generator[tuple[T, ...]]:
    """Like a strict `zip`, with a thread for each source. Once it is closed, none is at work."""

    def begun() -> list[Future[T | None]]:
        return [started(partial(_next, source))[1] for source in sources]

    coming = begun()
    try:
        while items := tuple(item for each in coming if (item := each.result()) is not None):
            if len(items) < len(sources):
                raise ValueError("its columns differ in length")
            coming = begun()
            yield items
    finally:
        wait(coming)


def _next(source: Iterator[T]) -> T | None:
    return next(source, None)
