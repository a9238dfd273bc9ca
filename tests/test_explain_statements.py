"""EXPLAIN of statements that read no rows, and the forms that list what a statement reads, writes and locks.

`plans/statements.json` holds the answers of Hive 2.3.9, and `plans/syntax_trees.json` the trees of Hive 4.0.1's parser.
The locks follow Hive 4.0.1's rules.
"""

import json
import re
from itertools import takewhile

import pytest
from conftest import TESTS

from hive_kernel import HiveError, Plan, Session


def recorded(name):
    return json.loads((TESTS / "plans" / f"{name}.json").read_text(encoding="utf-8"))


STEPS = recorded("statements")
SETUP = [step["sql"] for step in takewhile(lambda step: not step["sql"].startswith("explain"), STEPS)]


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explained")
    with Session(warehouse=folder) as session:
        session.execute(";".join(SETUP))
        session.execute("create external table e (a int)")
        session.execute("create table acid (a int) stored as orc tblproperties ('transactional'='true')")
    return folder


@pytest.fixture
def hive(warehouse):
    """No test may change the warehouse."""

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in warehouse.rglob("*")}

    before = contents()
    with Session(warehouse=warehouse) as session:
        yield session
    assert contents() == before


def portable(lines, user="hive"):
    """Without paths, times, operators' numbers, the user's name, and failures of authorization."""
    text = "\n".join(line.rstrip(" ") if not line.strip() else line for line in lines).partition("\nAUTHORIZATION_F")[0]
    text = re.sub(r'file:[^\s"]+|(?<=DdlTime )\d+|(?<=_)\d+(?=\)$)', "", text, flags=re.M)
    text = text.replace(f"CURRENT_USER: \n  {user}\n", "").replace(f'"CURRENT_USER":"{user}",', "")
    return json.loads(text) if text.startswith("{") else text.split("\n")


def test_plans_inputs_outputs_and_refusals_are_hives(hive, subtests):
    (user,) = hive.execute("select current_user()").to_lines()
    for step in STEPS[len(SETUP) :]:
        with subtests.test(step["sql"][:100]):
            if "error" in step:
                with pytest.raises(HiveError) as refusal:
                    hive.execute(step["sql"])
                number = re.search(r"\[Error (\d+)\]", step["error"])
                assert not number or refusal.value.code == int(number[1])
            else:
                assert portable(hive.execute(step["sql"]).to_lines(), user) == portable(step["rows"])


@pytest.mark.parametrize(
    "statement",
    [
        "create table n (a int comment 'x') row format delimited fields terminated by '\\t' lines terminated by '\\n'",
        "create view w as select a\nfrom t\n  where a > 1",
        "create table if not exists t (a int)",
        "alter table p add partition (dt='z', h=1)",
        "show tblproperties t",
        "use d",
    ],
)
def test_a_plan_without_operators_is_drawn_and_read_back(hive, statement):
    plan = hive.execute(f"explain {statement}").plan
    assert plan._repr_mimebundle_()["text/plain"] == plan.to_text()
    assert Plan.parse(plan.to_text()).to_text() == plan.to_text()


def test_explaining_use_or_a_macro_leaves_the_session_as_it_was(hive):
    hive.execute("explain use d; explain create temporary macro m(x int) x")
    assert hive.execute("select current_database()").to_lines() == ["default"]
    assert hive.execute("show functions like 'm'").to_lines() == []


@pytest.mark.parametrize(
    ("statement", "locks"),
    [
        ("select 1", []),
        ("select * from e", []),
        (
            "select * from vv",
            ["default.t SHARED_READ", "default.p.dt=x/h=1 SHARED_READ", "default.p.dt=x/h=2 SHARED_READ"],
        ),
        ("select * from p where dt = 'no'", ["default.p SHARED_READ"]),
        ("insert into t select * from o", ["default.o SHARED_READ", "default.t EXCLUSIVE"]),
        ("insert into acid values (1)", ["default.acid SHARED_READ"]),
        ("insert overwrite table acid select 1", ["default.acid EXCLUSIVE"]),
        ("insert overwrite table p partition (dt='z', h=1) select 1, 'b'", ["default.p.dt=z/h=1 EXCLUSIVE"]),
        ("insert overwrite table p partition (dt='z', h) select 1, 'b', 2", ["default.p EXCLUSIVE"]),
        ("insert overwrite local directory 'out' select * from t", ["default.t SHARED_READ"]),
        ("load data local inpath 'data/regions.txt' into table t", ["default.t EXCLUSIVE"]),
        ("create table n (a int)", ["default SHARED_READ"]),
        ("create table d.n as select * from t", ["default.t SHARED_READ", "d SHARED_READ", "d.n EXCLUSIVE"]),
        ("create temporary table n as select 1", ["default SHARED_READ"]),
        ("drop table t", ["default.t SHARED_READ", "default SHARED_READ", "default.t EXCLUSIVE"]),
        ("drop database d cascade", ["d SHARED_READ", "d EXCLUSIVE"]),
        ("alter table p drop partition (dt='y')", ["default.p.dt=y/h=1 EXCLUSIVE"]),
        ("alter table p add partition (dt='z', h=1)", ["default.p SHARED_READ"]),
        ("alter table t add columns (c int)", ["default.t SHARED_READ", "default.t EXCLUSIVE"]),
        ("analyze table t compute statistics", ["default.t SHARED_READ"]),
        ("use d", []),
    ],
)
def test_locks_follow_what_a_statement_reads_and_writes(hive, statement, locks):
    expected = ["LOCK INFORMATION:", *(lock.replace(" ", " -> ") for lock in locks)]
    assert hive.execute(f"explain locks {statement}").to_lines() == expected


def test_settings_loosen_the_lock_of_an_insert_and_lock_external_tables(hive):
    hive.execute("set hive.txn.strict.locking.mode=false; set hive.txn.ext.locking.enabled=true")
    (text,) = hive.execute("explain formatted locks insert into d.u select * from e").to_lines()
    assert json.loads(text) == {"LOCK INFORMATION:": "[default.e -> SHARED_READ, d.u -> SHARED_READ]"}


def test_syntax_trees_are_those_of_hive_4(hive, subtests):
    for case in recorded("syntax_trees"):
        with subtests.test(case["sql"][:100]):
            lines = hive.execute(f"explain ast {case['sql']}").to_lines()
            assert "\n".join(lines) == f"ABSTRACT SYNTAX TREE:\n  {case['tree']}"


def test_an_operator_with_two_inputs_has_one_number_in_a_logical_plan(hive):
    text = "\n".join(hive.execute("explain logical select t.a from t join o on t.a = o.a").to_lines())
    numbers = re.findall(r"\((\w+)_(\d+)\)$", text, re.M)
    assert numbers.count(next(each for each in numbers if each[0] == "JOIN")) == 2
    assert len({number for _, number in numbers}) == len(numbers) - 1


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("explain ast select * from nothing", "Table not found"),
        ("explain ast show tables", "EXPLAIN AST of SHOW TABLES is not supported"),
        ("explain ast alter table t rename to x", "EXPLAIN AST of this ALTER TABLE is not supported"),
        ("explain ast create table n (a int) skewed by (a) on (1)", "EXPLAIN AST of SKEWED BY is not supported"),
        (f"explain ast select {' or '.join(['true'] * 2001)}", "up to 2,000 levels"),
        ("explain logical drop table t", "EXPLAIN LOGICAL of a statement that reads no rows"),
        ("explain formatted logical select * from t", "EXPLAIN FORMATTED LOGICAL is not supported"),
        ("explain show files in t", "SHOW FILES"),
    ],
    ids=lambda text: text[:40],
)
def test_what_cannot_be_explained_is_refused_by_name(hive, statement, message):
    with pytest.raises(HiveError, match=message):
        hive.execute(statement)
