"""Interrupts and progress. Each query here would run for hours."""

import os
import pty
import re
import select
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import pytest
from kernels import PATIENCE, Kernel, running_kernel

NUMBERS = "create table n as select pos id from (select posexplode(split(space(19999), ' ')) as (pos, x)) made"
ENDLESS = "from n a cross join n b cross join n c"
ENDLESS_SUM = f"select sum(a.id * b.id % (c.id + 1)) {ENDLESS}"
ENDLESS_LOOP = "select levenshtein(repeat('ab', 500000 + id), repeat('ba', 500000)) from n"


class InterruptedKernel(Kernel):
    @property
    def private(self):
        return self.folder / "hive-warehouse/.hive-kernel"

    def progress(self, words=""):
        shown = self.read_until(
            lambda it: re.search(f'hive-progress">.*{words}', it.get("data", {}).get("text/html", ""))
        )
        return re.sub("(<.*?>)+", " ", shown["data"]["text/html"].partition('hive-progress">')[2]).strip()

    def interrupt(self):
        self.manager.interrupt_kernel()
        reply = self.finish()
        assert reply["ename"] == "KeyboardInterrupt"
        return reply

    def python(self, code):
        return "".join(output.get("text", "") for output in self.run(code, allow_stdin=False)).strip()

    def lines(self, sql):
        return self.python(f"result = %hive {sql}\nprint(*result.to_lines(), sep='\\n')").splitlines()

    def start_hive(self, script, **options):
        self.start(f"%%hive\n{script}", **options)


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """The hardest case: Jupyter has replaced Polars' signal handler before the extension is loaded."""
    with running_kernel("python3", tmp_path_factory.mktemp("interrupts"), InterruptedKernel) as kernel:
        for cell in ("import polars as pl", "%load_ext hive_magics", f"%hive {NUMBERS}"):
            kernel.python(cell)
        yield kernel


def test_a_slow_statement_shows_progress_and_an_interrupt_leaves_one_line(kernel):
    kernel.start_hive(f"create table earlier (a int);\n{ENDLESS_SUM};\ncreate table later (a int)", stop_on_error=True)
    queued = kernel.client.execute("print('the next cell of Run All')")
    assert re.fullmatch(r"Running \d+ s input 106\.3 KB line 2: select sum\(a\.id .*…", kernel.progress("input"))
    [line] = kernel.interrupt()["traceback"]
    assert "line 2 (select sum(a.id" in line
    assert "changed no table. Earlier statements stay done." in line.replace("\n", " ")

    *_, erased, error = kernel.outputs
    [first, *_] = [each for each in kernel.outputs if each.get("transient") == erased["transient"]]
    assert (first["type"], list(first["data"])) == ("display_data", ["text/html"])  # so a console prints nothing
    assert (erased["type"], erased["data"], error["type"]) == ("update_display_data", {"text/plain": ""}, "error")
    skipped = kernel.client.get_shell_msg(timeout=PATIENCE)
    assert (skipped["parent_header"]["msg_id"], skipped["content"]["status"]) == (queued, "aborted")
    assert kernel.lines("show tables like 'earlier|later'") == ["earlier"]


@pytest.mark.parametrize("stored", ["textfile", "sequencefile", "orc", "parquet"])
@pytest.mark.parametrize("statement", ["create table {0}_new stored as {0} as", "insert overwrite table {0}_old"])
def test_an_interrupted_write_changes_nothing_and_leaves_nothing(kernel, stored, statement):
    kernel.python(f"%hive create table if not exists {stored}_old stored as {stored} as select 7 id")
    before = set(kernel.private.parent.rglob("*"))
    kernel.start_hive(
        f"{statement.format(stored)} select a.id from n a cross join n b where md5(concat(a.id, b.id)) < '0001'"
    )
    deadline = time.monotonic() + PATIENCE
    while not list(kernel.private.glob("staging/*/*/000000_0")):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert "changed no table" in kernel.interrupt()["evalue"]
    assert set(kernel.private.parent.rglob("*")) == before
    assert kernel.lines(f"show tables like '{stored}*'") == [f"{stored}_old"]
    assert kernel.lines(f"select * from {stored}_old") == ["7"]


def test_a_python_loop_ends_and_a_question_on_another_thread_is_answered(kernel):
    kernel.python("""
import sys, threading, time, traceback
from concurrent.futures import ThreadPoolExecutor
from hive_kernel.interrupts.threads import outlasting_interrupts

attempts = []
def question():
    attempts.append(1)
    numbers = pl.LazyFrame({"a": range(10**6 if len(attempts) == 1 else 3)})
    return numbers.join(numbers, how="cross").select((pl.col("a") * pl.col("a_right") % 7).sum()).collect().item()
def is_looping():
    stacks = map(traceback.extract_stack, sys._current_frames().values())
    return any(frame.filename.endswith("rowwise.py") for stack in stacks for frame in stack)
answer = ThreadPoolExecutor().submit(outlasting_interrupts, question)
""")
    kernel.start_hive(ENDLESS_LOOP)
    kernel.progress("input")
    kernel.interrupt()
    assert kernel.python("while is_looping(): time.sleep(0.01)\nprint(answer.result(), len(attempts) > 1)") == "9 True"
    assert kernel.lines("select max(levenshtein(cast(id as string), '19999')) from n where id < 9") == ["5"]


def test_a_wait_for_another_session_is_named_and_can_be_interrupted(kernel):
    with closing(sqlite3.connect(kernel.private / "catalog.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        kernel.start_hive("drop table n")
        assert kernel.progress().startswith("Waiting for another session")
        kernel.interrupt()
    assert kernel.lines("select count(*) from n") == ["20000"]


def test_a_program_that_runs_the_notebook_gets_no_progress(kernel):
    with closing(sqlite3.connect(kernel.private / "catalog.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        kernel.start_hive("select count(*) from n", allow_stdin=False)
        time.sleep(1.3)
    assert kernel.finish()["status"] == "ok"
    assert "20000" in str(kernel.outputs)
    assert 'class="hive-progress"' not in str(kernel.outputs)


@contextmanager
def interrupted_at(step):
    """At that change to the disk and at each one after it, as by an impatient user."""
    changes, handler = [], signal.signal(signal.SIGINT, signal.default_int_handler)

    def profile(_frame, event, function):
        if event == "c_return" and function in (os.mkdir, os.rename, os.replace, os.unlink, os.rmdir):
            changes.append(function)
            if len(changes) > step:
                signal.raise_signal(signal.SIGINT)

    sys.setprofile(profile)
    try:
        yield
    finally:
        sys.setprofile(None)
        assert signal.signal(signal.SIGINT, handler) is signal.default_int_handler


@pytest.mark.parametrize("kind", ["", "temporary"])
def test_an_interrupted_commit_is_undone_or_finished_and_the_error_says_which(hive, kind):
    hive.execute(f"create {kind} table t as select -1 a")
    private, rows, outcomes = Path("warehouse/.hive-kernel"), ["-1"], set()
    before = set(private.glob("*")) | set(private.glob("staging/*"))
    for step in count():
        try:
            with interrupted_at(step):
                hive.execute(f"insert overwrite table t select {step}")
            break
        except KeyboardInterrupt as interrupt:
            outcomes.add(has_finished := "had already finished" in str(interrupt))
            rows = [str(step)] if has_finished else rows
        assert set(private.glob("*")) | set(private.glob("staging/*")) == before
        assert hive.execute("select * from t").to_lines() == rows
    assert outcomes == {False, True}


def test_an_interrupt_as_a_writer_starts_leaves_no_query_behind(hive):
    def profile(frame, event, _function):
        if event == "return" and frame.f_code is threading.Thread.start.__code__:
            signal.raise_signal(signal.SIGINT)

    hive.execute(NUMBERS)
    before, handler = set(threading.enumerate()), signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.setprofile(profile)
    try:
        with pytest.raises(KeyboardInterrupt, match="changed no table"):
            hive.execute("create table t stored as orc as select a.id from n a cross join n b")
    finally:
        sys.setprofile(None)
        signal.signal(signal.SIGINT, handler)
    for thread in set(threading.enumerate()) - before:
        thread.join(PATIENCE)
        assert not thread.is_alive()
    assert hive.execute("select count(id) from n").to_lines() == ["20000"]


def test_a_statement_leaves_no_descriptor_open_and_needs_none_of_its_callers():
    script = """
import os, signal
from hive_kernel import Session
hive = Session()
for stale in (None, 99):  # a wakeup descriptor that was closed, as by a daemon; the first one's number is used again
    pipe = os.pipe()
    os.set_blocking(pipe[1], False)
    signal.set_wakeup_fd(os.dup2(pipe[1], stale or pipe[1]))
    os.closerange(pipe[0], 100)
    before = os.listdir("/dev/fd")
    for _ in range(100):
        hive.execute("set a=1")
        assert os.listdir("/dev/fd") == before
    assert signal.set_wakeup_fd(-1) == -1
"""
    start = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    subprocess.run([sys.executable, "-c", start + script], check=True, timeout=PATIENCE)


def test_the_command_line_erases_its_progress_and_exits_as_hive_does():
    def printed_until(words, printed=b""):
        while words not in printed:
            assert select.select([screen], [], [], PATIENCE)[0], printed
            printed += screen.read(1000)
        return printed

    terminal, its_end = pty.openpty()
    command = [sys.executable, "-m", "hive_kernel", "-e", f"{NUMBERS};\n{ENDLESS_SUM}"]
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a child inherits one that is ignored
    with os.fdopen(terminal, "rb", buffering=0) as screen, subprocess.Popen(command, stderr=its_end) as process:
        try:
            signal.signal(signal.SIGINT, handler)
            os.close(its_end)
            printed_until(b"line 2: select")
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE) == 130
            printed = printed_until(b"stay done.\r\n")
        finally:
            process.kill()
    assert printed.rpartition(b"\r\x1b[K")[2].startswith(b"Interrupted: line 2")
