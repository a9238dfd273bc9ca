"""Two engines take turns at one case, each in a fresh process."""

from __future__ import annotations

import multiprocessing
import re
import resource
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import polars as pl
from cases import Case, Engine, Trial

_opened, _trials = ExitStack(), list[Trial]()  # in an engine's process


class Cost(NamedTuple):
    seconds: float  # the median
    peak_bytes: int


def measured(case: Case, runs: int) -> tuple[Cost, Cost]:
    """A first run, which is not timed, gives the rows to check."""
    spawning = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawning) as ours, ProcessPoolExecutor(1, spawning) as rival:
        starts = ours.submit(_first_rows, case.ours), rival.submit(_first_rows, case.rival)
        case.check(*(start.result() for start in starts))
        turns = [(ours.submit(_seconds).result(), rival.submit(_seconds).result()) for _ in range(case.runs or runs)]
        our_time, rival_time = map(statistics.median, zip(*turns, strict=True))
        return Cost(our_time, ours.submit(_last_peak).result()), Cost(rival_time, rival.submit(_last_peak).result())


def _first_rows(engine: Engine) -> pl.DataFrame:
    _trials.append(trial := _opened.enter_context(engine.start()))
    rows = trial.rows(outcome := trial.run())
    trial.tidy(outcome)
    return rows


def _seconds() -> float:
    [trial], start = _trials, time.perf_counter()
    outcome = trial.run()
    seconds = time.perf_counter() - start
    trial.tidy(outcome)
    return seconds


def _last_peak() -> int:
    """Of this process, or of one that it started."""
    _opened.close()
    return max(own_peak(), 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)


def own_peak() -> int:
    """The pages of mapped files count. `ru_maxrss` would begin at the parent's peak."""
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(kilobytes)
