"""Scripts under `cases/`, each statement beside the answer that Apache Hive 2.3.9 gave."""

import json
import re

import pytest
from conftest import TESTS

from hive_kernel import HiveError, Plan

CASES = sorted(script.with_suffix(".json") for script in (TESTS / "cases").rglob("*.q"))
# Hive updates these row by row, which leaves other last digits.
MOMENTS = re.compile(r"\b(variance|std|stddev|corr|(var|stddev|covar|regr)_\w+)\(", re.I)
# Hive garbles the year 10000.
DEFECTS = {"\x00000-01-01": "10000-01-01", "10000-01-01 00:00:000.0": "10000-01-01 00:00:00"}
DOUBLE = re.compile(r"\d+\.\d+")


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_answers_and_plans_are_hives(hive, case, subtests):
    for step in json.loads(case.read_text(encoding="utf-8")):
        try:
            if step["kind"] != "skip":
                check(hive, step)
        except (Exception, pytest.fail.Exception):
            with subtests.test(step["sql"][:100]):  # only now, since a report of each of thousands takes seconds
                raise


def check(hive, step):
    sql, kind = step["sql"], step["kind"]
    if kind == "error":
        with pytest.raises(HiveError) as refusal:
            hive.execute(sql)
        if number := re.search(r"\[Error (\d+)\]", step.get("error", "")):
            assert refusal.value.code == int(number[1])
        return
    result = hive.execute(sql)
    lines = [line for row in result.to_lines() for line in row.split("\n")]
    if kind == "plan":
        assert portable(lines) == portable(step["rows"])
        assert Plan.parse(result.plan.to_text()).to_text() == result.plan.to_text()
        assert all(operator.explanation for operator in result.plan.operators)
    elif kind != "run":
        assert result.schema == [tuple(column) for column in step["columns"]]
        assert len(lines) == len(step["rows"])
        if kind == "rows":
            check_rows(sql, result.schema, lines, step["rows"])


def check_rows(sql, schema, ours, hives):
    hives = ["\t".join(DEFECTS.get(cell, cell) for cell in line.split("\t")) for line in hives]
    if MOMENTS.search(sql):
        ours, hives = (
            [DOUBLE.sub(lambda m: repr(float(f"{float(m[0]):.8g}")), line) for line in lines] for lines in (ours, hives)
        )
    ours, hives = ([rounded(line) for line in lines] for lines in (ours, hives))
    assert sorted(ours) == sorted(hives)
    names = [name for name, _ in schema]
    ordering = re.search(r"\border by (\w+)[^()]*$", sql, re.I)
    if ordering and names.count(ordering[1]) == 1:  # rows that tie may come in any order
        ours, hives = ([line.split("\t")[names.index(ordering[1])] for line in lines] for lines in (ours, hives))
        assert ours == hives


def rounded(line):
    """A sum of doubles depends on the order of its terms."""
    return re.sub(r"(?<![\d:.])\d+\.\d{12,16}(?!\d)", lambda number: repr(float(f"{float(number[0]):.11g}")), line)


def portable(lines):
    """Without paths, and with bigint constants as Hive 2.3 spells them."""
    return [re.sub(r"file:\S+|(?<=\d)L\b|(?<=values__tmp__table__)\d+", "", line) for line in lines]
