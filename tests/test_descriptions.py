import json
import re

from conftest import TESTS

from hive_kernel import Session


def timeless(lines, folder=""):
    """Without times and the warehouse's place, and with the pairs of a Java map in order."""
    text = "\n".join(lines).replace(f"{folder}/warehouse", "/user/hive/warehouse") if folder else "\n".join(lines)
    text = re.sub(r"\d{10}|\w{3} \w{3} \d\d [\d:]{8} UTC \d{4}", "TIME", text)
    return [re.sub(r"(file:\S+) +", r"\1", line) for line in text.split("\n")]


def test_describe_and_show_create_have_hives_layout(hive, folder, subtests):
    for step in json.loads((TESTS / "cases/own/descriptions.json").read_text(encoding="utf-8")):
        lines = hive.execute(step["sql"]).to_lines()
        if re.match("desc|show", step["sql"]):
            with subtests.test(step["sql"]):
                hives = [row for row in step["rows"] if "COLUMN_STATS" not in row or " p" not in step["sql"]]
                ours = [row for row in lines if "COLUMN_STATS" not in row or " p" not in step["sql"]]
                assert [line.split() for line in timeless(ours, folder)] == [line.split() for line in timeless(hives)]


def test_the_text_of_show_create_makes_the_same_table_elsewhere(hive, folder):
    hive.execute(r"""
        create table t (`a``b` struct<`select`:int> comment 'it\'s; $ {x} 注释\n', `from` int) comment '\\'
        partitioned by (k string) clustered by (`from`) sorted by (`from` desc) into 2 buckets
        row format delimited fields terminated by '\001' escaped by '\\' tblproperties ('x' = '\u0024{env:HOME}')""")
    text = hive.execute("show create table t").to_lines()
    with Session(folder / "other") as other:
        other.execute("\n".join(text))
        assert other.execute("show create table t").to_lines() == text
        assert other.execute("desc t").to_lines() == hive.execute("desc t").to_lines()
        assert other.execute("show tblproperties t ('x')").to_lines()[0].strip() == "${env:HOME}"
    assert (folder / "other/t").is_dir()
