"""Whatever is typed, the answer is a result or a HiveError of our own making."""

import json
import random
import re
import shutil

import pytest
from conftest import SALES, TESTS
from fuzzing import ROUNDS, mutated

from hive_kernel import HiveError

TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|\d+\.\d+|\w+|[<>=!|&]+|\S""", re.S)
CASES = sorted((TESTS / "cases").rglob("*.json"))
TRANSCRIPT = """hive (default)> set hivevar:least=2; -- 注释; 'open
hive> select region, /* ; */ 'it\\'s;', "a\\;b", `qty` from sales
    > where qty > ${least} and item like _utf8 0x7425;
OK
Time taken: 0.1 seconds
0: jdbc:hive2://> explain select /*+ mapjoin(r) */ 1.5e3BD from sales s join regions r;
"""


@pytest.fixture(autouse=True)
def own_data(folder):
    """A LOAD DATA that has lost its LOCAL moves the file."""
    (folder / "data").unlink()
    shutil.copytree(TESTS / "data", folder / "data")


def answer(hive, script):
    try:
        hive.execute(script).to_lines()
    except HiveError as error:
        assert not error.__cause__ or isinstance(error.__cause__, OSError), f"Polars failed on: {script}"
        assert str(error)
    except BaseException as error:
        error.add_note(script)
        raise


@pytest.mark.parametrize("seed", range(4 * ROUNDS))
def test_statements_with_dropped_doubled_and_swapped_tokens(hive, seed):
    rng = random.Random(seed)
    for step in json.loads(rng.choice(CASES).read_text(encoding="utf-8"))[:30]:
        answer(hive, step["sql"])
        tokens = TOKEN.findall(step["sql"])
        for _ in range(10):
            answer(hive, " ".join(mutated(tokens, rng)))


@pytest.mark.parametrize("script", [SALES, TRANSCRIPT], ids=["script", "transcript"])
def test_scripts_with_dropped_doubled_and_swapped_characters(shop, script):
    rng = random.Random(7)
    for _ in range(60 * ROUNDS):
        answer(shop, "".join(mutated(script, rng)))
