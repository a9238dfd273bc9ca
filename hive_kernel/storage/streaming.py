"""Rows batch by batch: from Python into a query, and from a query to a writer."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from queue import Empty, Full, Queue, SimpleQueue
from typing import TypeVar

import polars as pl
from polars.io.plugins import register_io_source

from hive_kernel.activity import Activity, current_activity
from hive_kernel.interrupts.threads import POLL_SECONDS, started

T = TypeVar("T")
_MADE_AT_ONCE = 3


def streamed(batches: Callable[[], Generator[pl.DataFrame]], schema: pl.Schema) -> pl.LazyFrame:
    """The batches are made off Polars' threads, so a scan may make them."""
    activity = current_activity()
    source = register_io_source(lambda *_: ending_with(activity, batches()), schema=schema)
    return mapped(source, lambda batch: batch, schema)


def ending_with(activity: Activity, batches: Generator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Polars leaves a source running once it has enough rows, and Python aborts if it exits in the meantime."""
    turn = threading.Lock()

    def take() -> pl.DataFrame | None:
        with turn:
            return next(batches, None)

    def end() -> None:
        with turn:
            batches.close()

    activity.endings.append(end)
    while (batch := take()) is not None:
        yield batch


def mapped(source: pl.LazyFrame, change: Callable[[pl.DataFrame], pl.DataFrame], schema: pl.Schema) -> pl.LazyFrame:
    """Nothing is pushed down into the source: Polars would have to pickle a filter that calls Python."""
    return source.map_batches(
        change,
        schema=schema,
        predicate_pushdown=False,
        projection_pushdown=False,
        slice_pushdown=False,
        streamable=True,
    )


def made_ahead(make: Callable[[T], pl.DataFrame], items: Iterable[T]) -> Generator[pl.DataFrame]:
    """Like `map`, but a few are made at once. The threads of Python's pools would refuse work during `atexit`."""
    jobs, coming = SimpleQueue[tuple[T, Future[pl.DataFrame]] | None](), deque[Future[pl.DataFrame]]()

    def serve() -> None:
        while job := jobs.get():
            try:
                job[1].set_result(make(job[0]))
            except BaseException as error:
                job[1].set_exception(error)

    threads = [started(serve)[1] for _ in range(_MADE_AT_ONCE)]
    try:
        for item in items:
            coming.append(Future())
            jobs.put((item, coming[-1]))
            if len(coming) == len(threads):
                yield coming.popleft().result()
        yield from (each.result() for each in coming)
    finally:
        for _ in threads:
            jobs.put(None)
        wait(threads)


@contextmanager
def batches_to_write(rows: pl.LazyFrame) -> Iterator[Iterator[pl.DataFrame]]:
    """Polars' `collect_batches` can be aborted only while it is being waited for, and then ends as if complete."""
    handed, is_closed, activity = Queue[pl.DataFrame | None](maxsize=1), threading.Event(), current_activity()

    def is_wanted() -> bool:
        """An interrupt can come before the writer has begun, or while it closes."""
        return not (is_closed.is_set() or activity.is_stopping)

    def hand_over(batch: pl.DataFrame | None) -> bool:
        """True tells Polars to stop."""
        while is_wanted():
            with suppress(Full):
                handed.put(batch, timeout=POLL_SECONDS)
                return False
        return True

    def take() -> pl.DataFrame | None:
        while is_wanted():
            with suppress(Empty):
                return handed.get(timeout=POLL_SECONDS)
        raise KeyboardInterrupt

    def run() -> None:
        try:
            if is_wanted():
                rows.sink_batches(hand_over)
        finally:
            hand_over(None)

    def batches() -> Iterator[pl.DataFrame]:
        while (batch := take()) is not None:
            yield batch
            activity.rows_written += batch.height
        outcome.result()

    written_before, (_, outcome) = activity.rows_written, started(run)
    try:
        yield batches()
    except BaseException:
        activity.rows_written = written_before  # the writer may start again in another way
        raise
    finally:
        is_closed.set()
        if activity.is_stopping:
            wait([outcome])
