"""However a pasted plan is damaged, it is read and drawn, or refused."""

import json
import random
import re

import pytest
from conftest import TESTS
from fuzzing import ROUNDS, mutated

from hive_kernel import HiveError, Plan

PLANS = [path.read_text() for path in sorted((TESTS / "plans").glob("*.txt"))]
FORMS = {
    "indented": lambda text: text,
    "flattened": lambda text: re.sub(r"(?m)^ +", "", text),
    "wrapped": lambda text: re.sub(r"(.{60})(?=.)", "\\1\n", text),
    "boxed": lambda text: "\n".join(f"| {line:<50} |" for line in text.split("\n")),
    "json": lambda text: json.dumps(json.loads(Plan.parse(text).to_json()), indent=1),
}
PIECES = [r".*\n?", r"\w+|\s+|.", r"(?s)."]
STRAYS = ["9" * 5000, "-1", "²", "NaN", "(", "'", '"', "<", "&", "\0", "Stage-1", "Map 1", "{}", "null"]


@pytest.mark.parametrize("form", FORMS)
def test_a_damaged_plan_is_drawn_or_refused(form):
    rng, read = random.Random(form), 0
    for number in range(20 * ROUNDS):
        original = rng.choice(PLANS)
        pieces = re.findall(rng.choice(PIECES), FORMS[form](original))
        pieces[rng.randrange(len(pieces))] = rng.choice(STRAYS)
        try:
            plan = Plan.parse("".join(mutated(pieces, rng)))
        except HiveError:
            continue
        read += 1
        assert json.loads(plan.to_json()) and plan.to_dot().startswith("digraph")
        assert all(advice.message for advice in plan.advice)
        assert str(plan.compare(Plan.parse(original)))
        assert number % 10 or "<svg" in plan.to_svg()
    assert read


def test_a_stage_that_is_listed_twice_is_drawn():
    text = (TESTS / "plans/tez.txt").read_text().replace("  Stage: Stage-1\n", "  Stage: Stage-1\n" * 2)
    assert "<svg" in Plan.parse(text).to_html()


def test_a_title_that_runs_into_the_next_line_is_no_plan():
    with pytest.raises(HiveError, match="This is no plan"):
        Plan.parse("STAGE PLANS:\n,: VALUE._col0 (type: int)\nSelect Operator")
