"""Work away from the main thread, which Python's signals do not reach."""

from __future__ import annotations

import ctypes
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import suppress
from contextvars import copy_context
from typing import TypeVar

from hive_kernel.activity import current_activity
from hive_kernel.interrupts.polars_abort import is_aborting

T = TypeVar("T")
POLL_SECONDS = 0.05


def ending_with_its_query(loop: Callable[[], T]) -> T:
    """Run Python for a Polars query. Once aborted, Polars would wait for the loop to end, or leave it running."""
    if threading.current_thread() is threading.main_thread():
        return loop()
    thread, answer = started(loop)
    while not wait([answer], POLL_SECONDS).done:
        if current_activity().is_stopping or is_aborting():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(KeyboardInterrupt))
            raise KeyboardInterrupt
    return answer.result()


def outlasting_interrupts(question: Callable[[], T]) -> T:
    """Polars aborts the queries of all threads together. One that the interrupt was not meant for starts again."""
    while threading.current_thread() is not threading.main_thread():
        with suppress(KeyboardInterrupt):
            return question()
        time.sleep(POLL_SECONDS)
    return question()


def started(work: Callable[[], T]) -> tuple[int, Future[T]]:
    """The number of a new thread, and its outcome. Unlike a pool's thread, it does not keep the process from ending."""
    answer, context = Future[T](), copy_context()

    def run() -> None:
        with suppress(KeyboardInterrupt, InvalidStateError):  # it may be told to stop as it ends
            try:
                answer.set_result(context.run(work))
            except BaseException as error:
                answer.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread.ident or 0, answer
