"""Runs the chapter and work cases on Hive 4, and prints where it departs from Hive 2.3.9's recorded answers.

It starts a server of its own, and takes about ten minutes. Plans only have to be read and drawn.
"""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from hiveserver2 import HERE, HOST, running

from hive_kernel import HiveError, Plan, Session

sys.path.append(str(HERE.parent))
from test_recorded import CASES, TESTS, check_rows

CHOSEN = {f"{case.parent.name}/{case.stem}": case for case in CASES if case.parent.name in ("chapters", "work")}


def steps_of(name):
    return [step for step in json.loads(CHOSEN[name].read_text("utf-8")) if step["kind"] != "skip"]


def answers_to(name, port, folder):
    """Each case has a session and a database of its own."""
    database = name.replace("/", "_")
    with Session.connect(f"hive://{HOST}:{port}", warehouse=folder / "warehouse") as session:
        session.execute(f"create database {database}; use {database}")
        return [answer_to(session, step["sql"].replace("'data/", f"'{TESTS}/data/")) for step in steps_of(name)]


def answer_to(session, sql):
    try:
        result = session.execute(sql)
    except HiveError as error:
        return {"error": error.message, "code": error.code}
    lines = [line for row in result.to_lines() for line in row.split("\n")]
    return {"columns": [list(column) for column in result.schema], "rows": lines, "warnings": result.warnings}


def verdict(step, answer):
    """The rules are those of test_recorded.py."""
    if step["kind"] == "error":
        if "error" not in answer:
            return "differs: only 2.3 refuses"
        number = re.search(r"\[Error (\d+)\]", step.get("error", ""))
        return "differs: error number" if number and int(number[1]) != answer["code"] else "same: both refuse"
    if "error" in answer:
        return "differs: only 4 refuses"
    if step["kind"] == "plan":
        Plan.parse("\n".join(answer["rows"])).to_svg()
        return "plan"
    if step["kind"] == "run":
        return "same: both run"
    if len(answer["rows"]) != len(step["rows"]):
        return "differs: rows"
    if step["kind"] == "rows":
        try:
            check_rows(step["sql"], step["columns"], answer["rows"], step["rows"])
        except AssertionError:
            return "differs: order" if sorted(answer["rows"]) == sorted(step["rows"]) else "differs: rows"
    return "same: answer" if answer["columns"] == step["columns"] else "differs: names or types"


def show(version, answer, other):
    """Only what the other lacks."""
    if "error" in answer:
        print(f"  {version}: {answer['error'][:300]}")
        return
    for part in ("columns", "rows", "warnings"):
        for each in [each for each in answer.get(part, ()) if each not in other.get(part, ())][:8]:
            print(f"  {version}: {each}")


def report(answers):
    counts = Counter()
    for name, given in answers.items():
        for step, answer in zip(steps_of(name), given, strict=True):
            counts[found := verdict(step, answer)] += 1
            if found.startswith("differs"):
                print(f"{name} {found}\n  {' '.join(step['sql'].split())}")
                in_full = {"rows": ()} if found == "differs: order" else {}
                show("2.3.9", step, answer | in_full)
                show("4.0.1", answer, step | in_full)
    print(f"\n{counts.total()} statements in {len(answers)} scripts")
    for found, count in sorted(counts.items()):
        print(f"{count:5} {found}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=Path, help="a file that keeps Hive 4's answers; if it exists, nothing is run")
    kept = parser.parse_args().answers
    if kept and kept.exists():
        answers = json.loads(kept.read_text("utf-8"))
    else:
        with tempfile.TemporaryDirectory() as folder, running(Path(folder)) as server:
            answers = {name: answers_to(name, server.port, server.folder) for name in CHOSEN}
        if kept:
            kept.write_text(json.dumps(answers), "utf-8")
    report(answers)


if __name__ == "__main__":
    main()
