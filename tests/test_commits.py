"""Statements that are killed, fail or run at the same time."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from conftest import TESTS
from fuzzing import ROUNDS

from hive_kernel import HiveError, Session

SETUP = """
create table t (a int); insert into t values (1); insert into t values (2);
create table p (a int) partitioned by (k int); insert into p partition (k = 1) values (3)
"""
STATEMENTS = [
    "insert overwrite table t select a * 10 from t",
    "from t insert into t select a + 5 insert overwrite table p partition (k) select a, a",
    "create table c as select * from t",
    "load data inpath '/user/hive/warehouse/t/000000_0' overwrite into table p partition (k = 1)",
    "alter table p rename to q",
    "drop table p",
]
NONSTRICT = {"hive.exec.dynamic.partition.mode": "nonstrict"}
second_disk = pytest.mark.skipif(not os.access("/dev/shm", os.W_OK), reason="needs a second disk")


def contents(warehouse):
    """Each table's rows, and every file and folder but the catalog's own."""
    with Session(warehouse) as hive:
        tables = hive.execute("show tables").to_lines()
        rows = {name: sorted(hive.execute(f"select * from {name}").to_lines()) for name in tables}
    paths = {path.relative_to(warehouse).as_posix() for path in warehouse.rglob("*")}
    return rows, paths - {".hive-kernel/staging", ".hive-kernel/catalog.sqlite-journal"}


def before_and_after(folder, sql):
    Session(folder / "before").execute(SETUP)
    Session(shutil.copytree(folder / "before", folder / "after"), hiveconf=NONSTRICT).execute(sql)
    return [contents(folder / "before"), contents(folder / "after")]


@pytest.fixture(scope="module")
def kill_at():
    """Runs a statement in a child process that is killed before one of its steps. False if it has fewer."""
    command = [sys.executable, TESTS / "dying_writer.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as parent:

        def run(step, warehouse, sql):
            parent.stdin.write(json.dumps([step, str(warehouse), sql]) + "\n")
            return {-signal.SIGKILL: True, 0: False}[int(parent.stdout.readline())]

        yield run


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.parametrize("sql", STATEMENTS)
def test_a_writer_that_is_killed_at_any_step_leaves_all_or_nothing(folder, kill_at, sql):
    outcomes, seen = before_and_after(folder, sql), []
    for step in itertools.count():
        warehouse = shutil.copytree(folder / "before", folder / f"step {step}")
        was_killed = kill_at(step, warehouse, sql)
        found = contents(warehouse)
        assert found in outcomes
        seen.append(outcomes.index(found))
        if not was_killed:
            break
    assert seen == sorted(seen)
    assert min(seen.count(0), seen.count(1)) > 2


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()], ids=["disk", "stop"])
def test_a_failure_at_any_step_leaves_all_or_nothing(folder, monkeypatch, failure):
    outcomes = before_and_after(folder, STATEMENTS[1])
    for failing in itertools.count():
        warehouse, steps = shutil.copytree(folder / "before", folder / f"step {failing}"), itertools.count()

        def or_failing(step, steps=steps, failing=failing):
            def run(*arguments, **options):
                if next(steps) == failing:
                    raise failure
                return step(*arguments, **options)

            return run

        with monkeypatch.context() as patch:
            for name in ("rename", "replace", "mkdir"):
                patch.setattr(os, name, or_failing(getattr(os, name)))
            try:
                Session(warehouse, hiveconf=NONSTRICT).execute(STATEMENTS[1])
                has_failed = False
            except (HiveError, KeyboardInterrupt):
                has_failed = True
        found = contents(warehouse)
        assert found in outcomes
        if not isinstance(failure, KeyboardInterrupt):
            assert found == outcomes[not has_failed]
        if next(steps) <= failing:
            break
    assert failing > 8


def test_a_crash_while_undoing_a_crash_loses_nothing(folder, monkeypatch):
    outcomes, rename = before_and_after(folder, STATEMENTS[0]), os.rename
    for allowed in range(2, 6):
        warehouse, steps = shutil.copytree(folder / "before", folder / f"step {allowed}"), itertools.count()

        def failing_twice(source, target, steps=steps, allowed=allowed):
            if next(steps) in (2, allowed):
                raise OSError(5, "Input/output error")
            rename(source, target)

        with monkeypatch.context() as patch, pytest.raises(HiveError, match="Input/output"):
            patch.setattr(os, "rename", failing_twice)
            Session(warehouse).execute(STATEMENTS[0])
        assert contents(warehouse) == outcomes[0]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("stored_as", ["textfile", "sequencefile", "orc", "parquet"])
def test_a_write_that_finds_no_room_changes_nothing(hive, folder, stored_as):
    hive.execute(f"create table t (a double) stored as {stored_as}; insert into t values (1)")
    before = contents(folder / "warehouse")
    limited = (
        "import resource, sys; from hive_kernel.cli import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)); sys.exit(main())"
    )
    sql = "insert overwrite table t select rand() from (select explode(split(space(99999), ' '))) s"
    command = [sys.executable, "-c", limited, "--warehouse", "warehouse", "-e", sql]
    child = subprocess.run(command, capture_output=True, text=True)
    assert (child.returncode, child.stderr[:24]) == (1, "FAILED: Execution Error:")
    assert contents(folder / "warehouse") == before


def test_two_writers_lose_no_insert_and_a_reader_sees_no_half(hive):
    hive.execute("create table t (who int, n int) partitioned by (k int)")
    adding = "insert into t partition (k) values (1, {0}, 1), (1, {0}, 2)"
    rewriting = """insert into t partition (k) values (2, {0}, 1), (2, {0}, 2);
        insert overwrite table t partition (k) select * from t"""
    start, inserts = "set hive.exec.dynamic.partition.mode=nonstrict;", 12 * ROUNDS
    writers = [
        subprocess.Popen(
            [sys.executable, "-m", "hive_kernel", "-S", "--warehouse", "warehouse", "-e", start + script],
        )
        for script in (";".join(map(each.format, range(inserts))) for each in (adding, rewriting))
    ]
    while any(writer.poll() is None for writer in writers):
        [(first, second)] = hive.execute("select count(if(k = 1, 1, null)), count(if(k = 2, 1, null)) from t")
        assert first == second
    assert [writer.returncode for writer in writers] == [0, 0]
    assert sorted(hive.execute("select * from t")) == list(itertools.product((1, 2), range(inserts), (1, 2)))


def test_a_start_clears_what_the_dead_left_but_not_the_tables_of_the_living(hive, folder):
    hive.execute("create temporary table mine as select 1 a")
    dying = """import os, hive_kernel
(hive := hive_kernel.Session('warehouse')).execute('create temporary table t as select 1')
os._exit(0)"""
    subprocess.run([sys.executable, "-c", dying], check=True)
    assert len(list(folder.glob("warehouse/.hive-kernel/staging/*/*/000000_0"))) == 2
    assert Session(folder / "warehouse").execute("show tables").to_lines() == []
    assert len(list(folder.glob("warehouse/.hive-kernel/staging/*/*/000000_0"))) == 1
    assert hive.execute("select * from mine").to_lines() == ["1"]
    hive.close()
    assert list(folder.glob("warehouse/.hive-kernel/staging/*")) == []


@second_disk
@pytest.mark.parametrize("copies", [0, 1])
def test_a_table_on_another_disk_keeps_its_rows_if_that_disk_fills(hive, monkeypatch, copies):
    copy, steps = shutil.copyfile, itertools.count()

    def copy_until_full(source, target):
        if next(steps) == copies:
            raise OSError(28, "No space left on device")
        copy(source, target)

    with tempfile.TemporaryDirectory(dir="/dev/shm") as other:
        hive.execute(f"""set hive.exec.dynamic.partition.mode=nonstrict;
            create table t (a int) partitioned by (k int) location '{other}/t';
            insert into t partition (k) values (1, 1), (2, 2)""")
        monkeypatch.setattr(shutil, "copyfile", copy_until_full)
        with pytest.raises(HiveError, match="No space left"):
            hive.execute("insert overwrite table t partition (k) values (3, 1), (4, 2)")
        assert list(hive.execute("select * from t")) == [(1, 1), (2, 2)]
        assert [path.name for path in Path(other).glob("t/*/*")] == ["000000_0"] * 2


@second_disk
def test_a_table_can_lie_on_another_disk(hive):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as other:
        hive.execute(f"create table t (a int) location '{other}/t'; insert into t values (1)")
        assert hive.execute("insert overwrite table t select a + 1 from t; select * from t").to_lines() == ["2"]
        assert [path.name for path in Path(other, "t").iterdir()] == ["000000_0"]
        hive.execute("drop table t")
        assert list(Path(other).iterdir()) == []
