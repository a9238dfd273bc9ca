import re
from collections import namedtuple
from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import polars as pl
import pytest
from conftest import ROOT

from hive_kernel import HiveError
from hive_kernel.testing import Hive

pytest_plugins = "pytester"
MANUAL = (ROOT / "docs/testing.md").read_text(encoding="utf-8")
OTHER_TESTS = """
import sys

def test_nothing_of_the_engine_is_loaded_before_a_test_asks():
    assert [n for n in sys.modules if n.startswith(("hive_kernel.", "polars"))] == ["hive_kernel.pytest_plugin"]

def test_rows_that_differ(hive):
    rows = [(1, "a", 1), (2, "北京", 11), (4, "上海", 2)]
    hive.create("scores", rows, "id int, city string, total decimal(4,2)")
    hive.assert_rows("scores", [(3, "Oslo", None), (2, "北京", 10.5), rows[0]])

def test_the_engine_runs_from_its_own_bytecode():
    assert type(sys.modules["hive_kernel.session"].__loader__).__name__ == "SourceFileLoader"

def test_a_faulty_script(hive):
    hive.run("daily_totals.hql", hivevar={"day": 1})
"""


@pytest.fixture
def hive(folder):
    with Hive(folder / "warehouse") as session:
        yield session


def in_manual(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.S)[1]


def report(hive, *arguments, **options):
    with pytest.raises(AssertionError) as caught:
        hive.assert_rows(*arguments, **options)
    return str(caught.value).split("\n")


def test_pytest_finds_the_fixture_and_fails_at_the_line_of_the_test(pytester):
    pytester.makefile(".hql", daily_totals=in_manual("sql"))
    pytester.makepyfile(test_a=OTHER_TESTS, test_b=in_manual("python"))
    outcome = pytester.runpytest_subprocess("-W", "error", "-p", "no:xdist", "-p", "no:anyio")
    outcome.assert_outcomes(passed=4, failed=2)
    printed = re.sub(r"(?m)^E {7}", "", outcome.stdout.str())
    assert in_manual("text") in printed
    assert "daily_totals.hql, line 4: " in printed
    assert "hive_kernel/" not in printed


def test_a_created_table_holds_every_value(hive):
    schema = "s string, t timestamp, d date, m map<string,array<decimal(3,1)>>, r struct<a:int,b:binary> -- any"
    first = ("a\n\x01\\N", datetime(2024, 5, 1, 8), date(2024, 5, 1), {"k": [Decimal("1.5")]}, {"a": 1, "b": b"\xff"})
    hive.create("t", [first, {"D": "2024-05-02", "r": (2, None)}], schema)
    assert list(hive.execute("select * from t")) == [first, (None, None, date(2024, 5, 2), None, {"a": 2, "b": None})]


def test_frames_make_tables_and_fill_those_of_other_types(hive):
    hive.create("made", pl.DataFrame({"OrderId": [1], "tags": [["a"]]}))
    assert hive.execute("select * from made").schema == [("orderid", "bigint"), ("tags", "array<string>")]
    hive.run("create database shop; create table shop.t (n tinyint, x string) partitioned by (dt date, h int)")
    hive.insert("shop.t", pd.DataFrame({"dt": ["2024-05-01", "2024-05-02"], "n": [1, None], "h": [0, 1]}))
    assert hive.execute("show partitions shop.t").to_lines() == ["dt=2024-05-01/h=0", "dt=2024-05-02/h=1"]
    hive.assert_rows("shop.t", pl.DataFrame({"n": [None, 1], "h": [1, 0]}))
    assert hive.execute("set hive.exec.dynamic.partition.mode").to_lines()[0].endswith("=strict")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(1, "a"), (1.5, "b")], "Row 2 for t, in the column id: 1.5 does not fit int: it has a fraction."),
        ([(1,)], "Row 1 has 1 values, and t has 2 columns: id, name. A dict can leave some out."),
        ([{"nam": "a"}], "There is no column nam in t. Did you mean name?"),
        ([1], "Row 1 for t must be a tuple or a dict. For one column, write (1,)."),
        (pl.DataFrame({"name": [1]}), "In the column name of the frame, 1 does not fit string."),
    ],
)
def test_rows_that_do_not_fit_are_refused_and_leave_no_table(hive, rows, message):
    with pytest.raises(HiveError) as caught:
        hive.create("t", rows, "id int, name string")
    assert caught.value.message == message
    assert list(hive.execute("show tables")) == []


def test_a_script_has_its_variables_and_settings(hive):
    script = "select ${n}, '${hivevar:day}', ${hiveconf:on}"
    result = hive.run(script, hivevar={"n": 1, "day": date(2024, 5, 1)}, hiveconf={"on": True})
    assert list(result) == [(1, "2024-05-01", True)]
    with pytest.raises(HiveError, match=r"Could not read .*nowhere\.hql"):
        hive.run("nowhere.hql")


def test_each_row_counts_as_often_as_it_occurs_and_in_order_if_asked(hive):
    result = hive.execute("select explode(array(1, 1, 2)) n")
    hive.assert_rows(result, [(2,), (1,), (1,)])
    assert report(hive, result, [(1,), (2,)])[1:] == ["            n", "unexpected  1"]
    assert report(hive, result, [])[0] == "The rows are not as expected: 3 unexpected, and 0 matching."
    assert report(hive, result, [(1,), (2,), (1,)], ordered=True)[:4] == [
        "The rows are as expected, but 2 are in another place.",
        "                n",
        "expected row 2  2",
        "actual row 2    1",
    ]


def test_floats_are_exact_unless_a_tolerance_is_given(hive):
    result = hive.execute("select stack(2, array(0.1D + 0.2D), float(0.1), array(double('NaN')), float(2))")
    expected = [([float("nan")], 2), ([0.3], 0.1)]
    hive.assert_rows(result, expected, tolerance=1e-9)
    assert report(hive, result, expected)[2:4] == [
        "expected  [0.3]                  0.1",
        "actual    [0.30000000000000004]  0.1",
    ]


def test_values_are_compared_as_their_columns_hold_them(hive):
    result = hive.execute("select map('b', 1, 'a', 2) m, timestamp '2024-05-01 00:00:00.000000001' t, '1' s")
    hive.assert_rows(result, [({"a": 2, "b": 1}, "2024-05-01 00:00:00.000000001", "1")])
    assert "2024-05-01 00:00:00.000000001" in report(hive, result, [{"t": datetime(2024, 5, 1)}])[-1]
    assert report(hive, result, [{"s": 1}])[-1] == "In the column s, the expected 1 does not fit string."


def test_an_assertion_that_would_check_less_than_it_says_is_refused(hive):
    result = hive.execute("select 1D a")
    for expected, options, message in [
        (hive.execute("use default"), {}, "has no columns"),
        ([(100,)], {"tolerance": 1}, "under 1"),
        ([(1,)], {"tolerance": "0.1"}, "under 1"),
        ([{"a": 2, "A": 1}], {}, "names a column twice"),
        ({(1,)}, {"ordered": True}, "no order"),
    ]:
        with pytest.raises(HiveError, match=message):
            hive.assert_rows(result, expected, **options)


def test_a_named_tuple_goes_by_its_names_and_an_interval_keeps_its_nanoseconds(hive):
    result, row = hive.execute("select 1 a, 2 b"), namedtuple("Row", "b a")
    hive.assert_rows(result, [row(a=1, b=2)])
    assert report(hive, result, [row(a=2, b=1)])
    hive.assert_rows("select interval '0 00:00:00.000000001' day to second", [(pd.Timedelta(1),)])
