"""EXPLAIN VECTORIZATION and EXTENDED, beside what Apache Hive 2.3.9 printed for the scripts under `details/`."""

import json
import re

import pytest
from conftest import TESTS

from hive_kernel import Plan

RECORDINGS = sorted((TESTS / "details").glob("*.json"))
# Scratch and staging folders, times, and the numbers that Hive counts up within a session.
VARYING = re.compile(
    r"file:(?!/user/hive/warehouse)[^\s\]]+|file:[^\s\]]*hive-staging[^\s\]]*|(?<=name: )-(mr|ext)-\d+"
    r"|(?<=DdlTime )\d+|(?<=\d)L\b|(?<=tmp__table__)\d+",
    re.I,
)
JAVA_CLASSES = re.compile(
    r" *(predicateExpression|selectExpressions|aggregators|scratchColumnTypeNames|vectorOutputCond\w+):"
)


def comparable(rows):
    return [VARYING.sub("", line) for line in "\n".join(rows).split("\n") if not JAVA_CLASSES.match(line)]


@pytest.mark.parametrize("recording", RECORDINGS, ids=lambda recording: recording.stem)
def test_each_line_is_hives(hive, recording, subtests):
    for step in json.loads(recording.read_text(encoding="utf-8")):
        result = hive.execute(step["sql"])
        if step["sql"].startswith("explain"):
            with subtests.test(step["sql"][:100]):
                assert comparable(result.to_lines()) == comparable(step["rows"])
                assert Plan.parse(result.plan.to_text()).to_text() == result.plan.to_text()


def test_a_job_reads_the_folder_that_the_one_before_it_wrote(shop):
    text = shop.execute("explain extended select id from sales sort by id limit 2").plan.to_text()
    first_job, second_job = text.split("  Stage: ")[1:3]
    written = re.search(r"directory: (\S+)", first_job)[1]
    assert f"Path -> Alias:\n        {written} [{written}]" in second_job


def test_the_levels_that_leave_lines_out_say_so(shop):
    shop.execute("set hive.vectorized.execution.enabled=true")
    assert not shop.execute("explain vectorization operator select sum(id) from sales").warnings
    assert "Java class" in shop.execute("explain vectorization detail select sum(id) from sales").warnings[0]


@pytest.mark.parametrize(
    ("mode", "value", "reason"),
    [
        ("none", "upper(item)", None),
        ("none", "regexp_replace(item, 'a', 'b')", "because hive.vectorized.adaptor.usage.mode=none"),
        ("chosen", "regexp_replace(item, 'a', 'b')", None),
        ("chosen", "substr(item, id)", "the UDF wasn't one of the chosen ones"),
        ("chosen", "reverse(item)", "UDF reverse(item) not supported"),
    ],
)
def test_a_setting_limits_the_functions_that_run_row_by_row(shop, mode, value, reason):
    shop.execute(f"set hive.vectorized.execution.enabled=true; set hive.vectorized.adaptor.usage.mode={mode}")
    text = shop.execute(f"explain vectorization select max({value}) from sales").plan.to_text()
    assert ("Execution mode: vectorized" in text) == (reason is None)
    assert (f"{reason}\n" if reason else "vectorized: true") in text
