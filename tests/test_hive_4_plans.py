"""What Hive 4.0.1 printed on Tez, in `plans/hive_4.json`."""

import json

import pytest
from conftest import TESTS

from hive_kernel import Plan

PLANS = json.loads((TESTS / "plans" / "hive_4.json").read_text())


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("top", "cannot be among the first 3 by qty"),
        ("top", "sorted by qty DESC"),
        ("types", "Joins on UDFToDouble(id) = UDFToDouble(region)"),
        ("rollup", "Passes on region and count()"),
        ("insert", "Writes the statistics of the columns"),
        ("insert", "and each column's range"),
        ("insert_user_level", "Moves the written files into pl.t."),
        ("fetch_user_level", "Reads a table, which the plan does not name"),
    ],
)
def test_each_operator_says_what_it_does(name, sentence):
    explanations = [operator.explanation for operator in Plan.parse(PLANS[name]).operators]
    assert all(explanations)
    assert sentence in " ".join(explanations)


def test_a_key_that_is_cast_before_the_join_gets_advice():
    (advice,) = Plan.parse(PLANS["types"]).advice
    assert advice.kind == "join_key_types"
    assert "converts id and region to double" in advice.message
