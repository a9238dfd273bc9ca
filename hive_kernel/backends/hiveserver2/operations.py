"""One statement's life on the server: sent once, watched, cancelled on an interrupt, and fetched in batches."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, NamedTuple

import polars as pl
from impala_thrift_gen.TCLIService.ttypes import TFetchOrientation, TOperationState

from hive_kernel.activity import Activity, current_activity
from hive_kernel.backends.hiveserver2.address import connection_error
from hive_kernel.backends.hiveserver2.columns import Heading, batch_of, heading_of
from hive_kernel.backends.hiveserver2.failures import Refusal
from hive_kernel.backends.hiveserver2.link import Link, LostError
from hive_kernel.interrupts.threads import POLL_SECONDS

_BATCH_ROWS, _ROWS, _LOG = 10_000, 0, 1
_LONGEST_PAUSE = 0.5  # seconds between two polls
_CANCELLING_SECONDS = 60
_UNDER_WAY = (TOperationState.INITIALIZED_STATE, TOperationState.PENDING_STATE, TOperationState.RUNNING_STATE)
_UNKNOWN_OUTCOME = "The statement may have run, or may still be running, and it was not sent again."


class Answer(NamedTuple):
    headings: list[Heading]
    rows: pl.DataFrame  # as they were sent, so that much is still text
    is_cut: bool
    changed_rows: int | None
    log: list[str]


class _Stopped(Exception):
    """It says what became of the statement."""


def execute(
    link: Link,
    text: str,
    *,
    settings: Mapping[str, str] | None = None,
    most_rows: int | None = None,
    patience: float | None = None,
) -> Answer:
    """`settings` hold for this statement alone."""
    return perform(link, "ExecuteStatement", text, dict(settings or {}), True, most_rows=most_rows, patience=patience)


def perform(
    link: Link, call: str, *fields: object, most_rows: int | None = None, patience: float | None = None
) -> Answer:
    """Another thread talks to the server, since an interrupt in the middle of a message would spoil the connection."""
    operation = _Operation(link, activity := current_activity(), most_rows)
    answer: Future[Answer] = Future()
    try:
        threading.Thread(target=_settle, args=[answer, lambda: operation.run(call, fields)], daemon=True).start()
        if not _arrives(answer, patience):
            operation.stop.set()
            raise connection_error(f"{link.address} has not answered in {patience:g} seconds.")
    except KeyboardInterrupt:
        activity.is_stopping = True
        operation.stop.set()
        title = f"line {activity.line} ({activity.opening_words})" if activity.statement else "the request"
        raise KeyboardInterrupt(f"Interrupted: {title} {_outcome(link, answer)}") from None
    return answer.result()


def _settle(answer: Future[Answer], work: Callable[[], Answer]) -> None:
    try:
        answer.set_result(work())
    except Exception as error:
        answer.set_exception(error)


def _arrives(answer: Future[Answer], seconds: float | None) -> bool:
    """In short waits, since Polars has the system resume a wait that a signal has interrupted."""
    started = time.monotonic()
    while not answer.done() and (seconds is None or time.monotonic() - started < seconds):
        wait([answer], POLL_SECONDS)
    return answer.done()


def _outcome(link: Link, answer: Future[Answer]) -> str:
    """A server that does not answer is given up, at once on a second interrupt."""
    with suppress(KeyboardInterrupt):
        _arrives(answer, _CANCELLING_SECONDS)
    if not answer.done():
        link.lose(f"The connection to {link.address} was given up")
        return "may still be running: the connection was given up before the server answered."
    if (error := answer.exception()) is None or isinstance(error, _Stopped):
        return f"{error or 'had already finished on the server.'} Earlier statements stay done."
    return f"has failed: {error}"


class _Operation:
    def __init__(self, link: Link, activity: Activity, most_rows: int | None) -> None:
        self._link, self._activity, self._most_rows = link, activity, most_rows
        self._log: list[str] = []
        self._has_log = activity.statement is not None  # nobody reads that of a lookup
        self.stop = threading.Event()

    def run(self, call: str, fields: tuple[object, ...]) -> Answer:
        was_open, has_finished = self._link.is_open, False
        try:
            self._handle = self._link.call(call, self._link.session, *fields).operationHandle
            try:
                status = self._finished()
                has_finished = True
                has_rows = self._handle.hasResultSet if status.hasResultSet is None else status.hasResultSet
                return Answer(*self._fetched(has_rows), status.numModifiedRows, self._log)
            finally:
                with suppress(Refusal, LostError):
                    self._link.call("CloseOperation", self._handle)
        except LostError as error:
            if not (was_open and self._activity.statement):
                raise
            outcome = "The statement had finished, and its rows are lost." if has_finished else _UNKNOWN_OUTCOME
            raise connection_error(f"{error.message} {outcome}") from None

    def _finished(self) -> Any:
        started = time.monotonic()
        while (status := self._cancelled() if self.stop.is_set() else self._status()).operationState in _UNDER_WAY:
            self.stop.wait(min((time.monotonic() - started) / 10, _LONGEST_PAUSE))
        if status.operationState != TOperationState.FINISHED_STATE:
            state = TOperationState._VALUES_TO_NAMES[status.operationState].removesuffix("_STATE")
            raise Refusal(status.errorMessage or f"The server has ended the statement as {state}.", status.errorCode)
        return status

    def _cancelled(self) -> Any:
        """It may finish first."""
        with suppress(Refusal):
            self._link.call("CancelOperation", self._handle)
        if (status := self._link.call("GetOperationStatus", self._handle)).operationState in _UNDER_WAY:
            raise _Stopped("was closed on the server, which has not confirmed that it stopped.")
        if status.operationState == TOperationState.CANCELED_STATE:
            raise _Stopped("was cancelled on the server.")
        return status

    def _status(self) -> Any:
        status = self._link.call("GetOperationStatus", self._handle, self._has_log)
        if (progress := status.progressUpdateResponse) and progress.rows:
            self._activity.share_done = progress.progressedPercentage
        try:
            while self._has_log and (lines := self._next(_LOG, _BATCH_ROWS)).height:
                self._log += (texts := lines.to_series().cast(pl.String, strict=False).drop_nulls().to_list())
                self._activity.log += texts
        except Refusal:  # the server keeps none
            self._has_log = False
        return status

    def _fetched(self, has_rows: bool) -> tuple[list[Heading], pl.DataFrame, bool]:
        """One row past the limit tells whether there are more."""
        described = self._link.call("GetResultSetMetadata", self._handle).schema if has_rows else None
        if not (described and described.columns):
            return [], pl.DataFrame(), False
        headings, batches, count, most = [*map(heading_of, described.columns)], [], 0, self._most_rows
        while most is None or count <= most:
            if self.stop.is_set():
                raise _Stopped("had finished on the server, and its rows were left there.")
            batch = self._next(_ROWS, _BATCH_ROWS if most is None else min(_BATCH_ROWS, most + 1 - count))
            if not batch.height:
                break
            batches.append(batch)
            self._activity.rows_fetched = count = count + batch.height
        rows = pl.concat(batches) if batches else pl.DataFrame(schema=[str(at) for at in range(len(headings))])
        return headings, rows[:most], most is not None and count > most

    def _next(self, kind: int, rows: int) -> pl.DataFrame:
        reply = self._link.call("FetchResults", self._handle, TFetchOrientation.FETCH_NEXT, rows, kind)
        return batch_of(reply.results)
