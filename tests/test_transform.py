"""The process behind TRANSFORM. Its rows and plans are in `cases/own/transform`."""

import os
import signal
import sys
import threading
from pathlib import Path

import pytest
from conftest import failure

MANY = "(select posexplode(split(space(99999), ' ')) as (n, blank)) many"


def test_added_files_and_folders_lie_beside_the_script_under_their_base_names(hive, monkeypatch):
    Path("lib/codes").mkdir(parents=True)
    Path("lib/codes/a.txt").write_text("from a folder")
    Path("lib/rate.py").write_text("RATE = 2")
    Path("job.py").write_text(
        "import rate, sys\nprint(int(input()) * rate.RATE, open('codes/a.txt').read(), sys.prefix, sep='\\t')"
    )
    assert not hive.execute("add files job.py lib/rate.py lib/codes/").warnings
    monkeypatch.chdir("lib")
    query = "select transform(21) using 'python job.py' as (n int, text string, prefix string)"
    assert hive.execute(query).to_lines() == [f"42\tfrom a folder\t{sys.prefix}"]
    hive.execute("delete file lib/rate.py")
    assert "No module named 'rate'" in failure(hive, query).message


@pytest.mark.parametrize("text", ["#!/usr/bin/env python3\nprint('ran')", "echo ran"])
def test_an_added_file_is_a_program_though_it_is_not_executable(hive, text):
    Path("job").write_text(text)
    assert hive.execute("add file job; select transform(1) using 'job' as a").to_lines() == ["ran"]
    assert not os.access("job", os.X_OK)


def test_a_file_that_is_not_here_is_only_noted(hive):
    result = hive.execute("add files hdfs:///apps/job.py gone.py; list files")
    assert result.to_lines() == ["hdfs:///apps/job.py", "gone.py"]
    assert ["no such file" in warning for warning in result.warnings] == [True, True]
    assert "The program gone.py was not found" in failure(hive, "select transform(1) using 'gone.py'").message


def test_a_failure_shows_the_end_of_standard_error_and_leaves_the_table(hive):
    hive.execute("create table t as select 'old' a")
    error = failure(hive, """insert overwrite table t map 1 using 'sh -c "cat; seq 99999 >&2; exit 3"' as a""")
    assert "exit status 3" in error.message
    assert error.message.split()[-20:] == [str(number) for number in range(99980, 100000)]
    assert hive.execute("select * from t").to_lines() == ["old"]


def test_full_pipes_do_not_stall(hive):
    script = f"select transform(n) using 'tee /dev/stderr' as (n int) from {MANY}"
    assert hive.execute(f"select count(*), max(n) from ({script}) s").to_lines() == ["100000\t99999"]


def test_a_script_must_read_its_rows_unless_a_setting_allows_less(hive):
    query = f"select transform(n) using 'head -2' as n from {MANY}"
    assert failure(hive, query).code == 20001
    assert hive.execute(f"set hive.exec.script.allow.partial.consumption=true; {query}").to_lines() == ["0", "1"]


def test_an_interrupt_ends_the_script(hive, folder):
    os.mkfifo(started := folder / "started")
    numbers = []

    def interrupt():
        numbers.append(int(started.read_text()))
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        hive.execute(f"""select transform(n) using 'sh -c "read n; echo $$ > {started}; exec sleep 600"' from {MANY}""")
    with pytest.raises(ProcessLookupError):
        os.kill(numbers[0], 0)


def test_a_plan_is_explained_and_drawn_without_running_the_script(hive, folder):
    query = f"select transform(1) using 'touch {folder}/ran' as word"
    hive.execute(f"create view v as {query}")
    for form in ("formatted", "extended", "logical", "vectorization", "ast"):
        assert "touch" in "".join(hive.execute(f"explain {form} {query}").to_lines())
    plan = hive.execute("explain select * from v").plan
    [script] = [each for each in plan.operators if each.name == "Transform Operator"]
    assert script.makes == {"_col0": "word"}
    assert "touch" in plan.to_svg()
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("sql", "name"),
    [
        ("select transform(1) row format serde 'a.Bytes' using 'cat'", "The SerDe a.Bytes"),
        ("select transform(1) using 'cat' recordreader 'a.Reader'", "The RECORDREADER a.Reader"),
        ("set hive.script.recordwriter=a.Writer; select transform(1) using 'cat'", "The RECORDWRITER a.Writer"),
        ("explain cbo select transform(1) using 'cat'", "EXPLAIN CBO of TRANSFORM"),
    ],
)
def test_what_is_missing_is_refused_by_name(hive, sql, name):
    assert str(failure(hive, sql)).startswith(f"Unsupported: {name}")
