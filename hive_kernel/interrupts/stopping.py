"""What SIGINT does while the main thread runs a statement."""

from __future__ import annotations

import _thread
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from types import FrameType

from hive_kernel.activity import Activity
from hive_kernel.interrupts.polars_abort import abort_queries, is_aborting, keeping_c_handler
from hive_kernel.interrupts.threads import POLL_SECONDS

_NONE, _NO_SIGNAL = -1, b"\0"
_ENDS_OF_WITH = ("__enter__", "__exit__")
_PASSING_THROUGH = ("contextlib", "hive_kernel.activity", "hive_kernel.execution.failures")
_last_finished: ContextVar[Activity | None] = ContextVar("last_finished", default=None)


@contextmanager
def stoppable(activity: Activity) -> Iterator[None]:
    """An interrupt comes out of this as one KeyboardInterrupt, which says what became of the statement."""
    if not _hears_interrupts():
        yield
        return
    stopper, has_finished = _Stopper(activity), False
    try:
        with stopper.listening():
            while is_aborting():  # another thread has yet to notice the last interrupt
                time.sleep(POLL_SECONDS)
                if activity.is_stopping:
                    raise KeyboardInterrupt
            yield
            has_finished = True
            if activity.statement:
                _last_finished.set(activity)
    except BaseException as error:  # Polars and pyarrow may wrap the interrupt in an error of their own
        if not activity.is_stopping or (activity.is_committing and not isinstance(error, KeyboardInterrupt)):
            raise
        for each in stopper.own_errors(error):
            traceback.clear_frames(each.__traceback__)  # IPython keeps the last traceback, and so the rows in it
    if activity.is_stopping:
        raise _interrupt(activity, has_finished) from None


@contextmanager
def between_statements() -> Iterator[None]:
    """An interrupt while a script's outputs are shown says how far the script got."""
    before = _last_finished.get()
    try:
        yield
    except KeyboardInterrupt as error:
        if error.args or not (last := _last_finished.get()) or last is before:
            raise
        raise _interrupt(last, has_finished=True) from None


def _interrupt(activity: Activity, has_finished: bool) -> KeyboardInterrupt:
    outcome = "had already finished. It and earlier" if has_finished else "changed no table. Earlier"
    title = f"line {activity.line} ({activity.opening_words})"
    return KeyboardInterrupt(f"Interrupted: {title} {outcome} statements stay done.")


@contextmanager
def interrupted_after(seconds: float) -> Iterator[None]:
    """For work that no cell waits on, so that nobody would think of the stop button."""
    timer = threading.Timer(seconds, signal.raise_signal, [signal.SIGINT])
    if _hears_interrupts():
        timer.start()
    with stoppable(Activity()):
        try:
            yield
        finally:
            timer.cancel()


def _hears_interrupts() -> bool:
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and os.name == "posix" and signal.getsignal(signal.SIGINT) is signal.default_int_handler


class _Stopper:
    """Python runs a handler only between the main thread's bytecodes, so another thread must tell Polars."""

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._outer_error = sys.exception()
        self._is_over = threading.Event()
        self._listening = threading.Lock()  # held by the listener, or by the statement's end if that comes first

    @contextmanager
    def listening(self) -> Iterator[None]:
        with keeping_c_handler(), ExitStack() as undo:
            signal.signal(signal.SIGINT, self._handle)
            undo.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
            signals, wakeup = pipe = os.pipe()
            for end in pipe:
                undo.callback(os.close, end)
            os.set_blocking(wakeup, False)
            other_wakeup = signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
            other_wakeup = _NONE if other_wakeup in pipe else other_wakeup  # it had been closed, as by a daemon
            undo.callback(self._end, wakeup, other_wakeup)
            with suppress(RuntimeError):  # Python 3.12 starts no thread for a function of atexit's
                _thread.start_new_thread(self._listen, (signals, other_wakeup))  # a Thread would wait for it to start
            yield

    def own_errors(self, error: BaseException | None) -> Iterator[BaseException]:
        """It and those that led to it, but not one that the statement's caller is handling."""
        while error and error is not self._outer_error:
            yield error
            error = error.__context__

    def _end(self, wakeup: int, other_wakeup: int) -> None:
        """Nothing of ours reads, writes or signals after this."""
        try:
            signal.set_wakeup_fd(other_wakeup)
        except (OSError, ValueError):  # its owner has closed it
            signal.set_wakeup_fd(_NONE)
        self._is_over.set()
        os.set_blocking(wakeup, True)
        os.write(wakeup, _NO_SIGNAL)  # a forked child could keep the pipe from ending
        self._listening.acquire()

    def _handle(self, _number: int, frame: FrameType | None) -> None:
        self._activity.is_stopping = True
        is_clearing_up = any(isinstance(each, KeyboardInterrupt) for each in self.own_errors(sys.exception()))
        if not (self._activity.is_committing or is_clearing_up or _is_fragile(frame)):
            raise KeyboardInterrupt

    def _listen(self, signals: int, other_wakeup: int) -> None:
        if not self._listening.acquire(blocking=False):
            return
        try:
            while (number := os.read(signals, 1)) != _NO_SIGNAL:
                if number[0] == signal.SIGINT:
                    self._pulse_until_over()
                else:
                    with suppress(OSError):
                        os.write(other_wakeup, number)  # asyncio learns of its signals in this way
        finally:
            self._listening.release()

    def _pulse_until_over(self) -> None:
        """Once is not enough: the handler may have let it pass, and Polars forgets it between two queries."""
        self._activity.is_stopping = True
        while not self._is_over.wait(POLL_SECONDS):
            if not self._activity.is_committing:
                abort_queries()
                _thread.interrupt_main()


def _is_fragile(frame: FrameType | None) -> bool:
    """Whether an exception here would skip the end of a `with`, and leave a lock held or our handler installed."""
    if frame and (frame.f_globals.get("__name__") in _PASSING_THROUGH or frame.f_code.co_name in _ENDS_OF_WITH):
        return True
    return any(each.f_globals is globals() for each, _ in traceback.walk_stack(frame))
