import pytest
from conftest import failure

from hive_kernel.cli import main

NAMES = ["customers", "employee", "log_text", "orders", "products", "student_tb_txt", "test1"]
DIGESTS = [
    (20, 7094927599),
    (6, -2624999138),
    (1000, 17241221715),
    (1000, -9671829891),
    (11, -131865768),
    (1000, -31333915986),
    (6, -436004147),
]


def digest(hive, table):
    return next(iter(hive.execute(f"select count(*), sum(hash(*)) from {table}")))


def test_the_rows_are_the_same_everywhere_and_at_each_run(hive):
    hive.execute("create database d; use d; create sample tables with 300 rows; create sample tables with 1000 rows")
    assert hive.execute("show tables").to_lines() == NAMES
    assert hive.execute("show tables in default").to_lines() == []
    assert [digest(hive, name) for name in NAMES] == DIGESTS


def test_a_seed_gives_other_rows_and_a_smaller_table_keeps_no_old_partition(hive):
    hive.execute("create sample table orders with 100 rows")
    before = digest(hive, "orders")
    hive.execute("create sample tables ORDERS, orders with 100 rows seed 1")
    assert digest(hive, "orders") != before
    hive.execute("create sample tables orders with 1 row")
    assert hive.execute("show partitions orders").to_lines() == ["month=2024-01"]
    assert digest(hive, "orders")[0] == 1


def test_a_table_made_in_several_pieces_has_each_row_once_and_true_statistics(hive):
    hive.execute("create sample tables student_tb_txt with 100001 rows")
    assert list(hive.execute("select count(distinct id), max(id) from student_tb_txt")) == [(100001, 100001)]
    plan = hive.execute("explain select * from student_tb_txt").to_lines()
    hive.execute("analyze table student_tb_txt compute statistics")
    assert hive.execute("explain select * from student_tb_txt").to_lines() == plan


@pytest.mark.parametrize(
    "making",
    [
        "create table test1 as select 7 n",
        "create view test1 as select 7 n",
        "create temporary table test1 as select 7 n",
        "create sample tables products; alter table products rename to test1",
        "create sample tables test1; alter table test1 set tblproperties ('EXTERNAL'='TRUE')",
    ],
)
def test_a_table_of_the_users_stays_and_nothing_is_made(hive, making):
    hive.execute(making)
    before = digest(hive, "test1")
    assert "default.test1 is your own" in failure(hive, "create sample tables").message
    assert (hive.execute("show tables").to_lines(), digest(hive, "test1")) == (["test1"], before)


def test_the_files_of_a_dropped_external_table_stay(hive, folder):
    hive.execute("create external table test1 (n int); insert into test1 values (7); drop table test1")
    assert "holds files" in failure(hive, "create sample tables test1").message
    assert (folder / "warehouse/test1/000000_0").read_text() == "7\n"


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("create sample tables employe", "Did you mean employee?"),
        ("create sample tables x", "They are employee, student_tb_txt"),
        ("create sample tables orders 10 rows", "Expected WITH before"),
        ("create sample tables with 0 rows", "from 1 to 100,000,000 rows"),
        ("create sample tables seed -1", "a whole number"),
        ("explain create sample tables", "not supported"),
    ],
)
def test_a_mistake_is_named(hive, sql, message):
    assert message in failure(hive, sql).message


def test_a_size_that_has_no_effect_gets_a_warning(hive):
    assert hive.execute("create sample tables test1 with 9 rows").warnings == ["The size of test1 is fixed."]


def test_the_command_line_makes_them_too(capsys):
    assert main(["-S", "-e", "create sample tables test1; select sum(id) from test1"]) == 0
    assert capsys.readouterr().out == "21\n"
