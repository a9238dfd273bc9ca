"""A query's rows, batch by batch, for a writer."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from queue import Empty, Full, Queue

import polars as pl

from hive_kernel.activity import current_activity
from hive_kernel.interrupts.threads import POLL_SECONDS, started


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
