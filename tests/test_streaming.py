"""Statements that hold, or read, only a part of a table."""

import sys

import pytest
from conftest import failure

from hive_kernel.execution import lowering
from hive_kernel.storage import spilling


@pytest.mark.parametrize("stored_as", ["sequencefile", "orc"])
def test_rows_that_wait_on_the_disk_reach_the_same_files(shop, monkeypatch, stored_as):
    row = "id, cast(sold as timestamp), price, map(id, array(item)), region"
    shop.execute(f"""
        set hive.exec.dynamic.partition.mode=nonstrict;
        create table t (id int, sold timestamp, price decimal(8,2), items map<int,array<string>>)
        partitioned by (region string) clustered by (id) into 2 buckets stored as {stored_as}
    """)
    script = f"""
        insert overwrite table t partition (region) select {row} from sales union all select {row} from sales;
        select *, input__file__name from t
    """
    held = shop.execute(script).to_lines()
    monkeypatch.setattr(spilling, "_MOST_HELD_BYTES", 0)
    assert shop.execute(script).to_lines() == held


@pytest.mark.parametrize("value", ["qty + 1", "rand()"])
def test_targets_that_share_a_big_subquery_get_the_same_rows(shop, monkeypatch, value):
    monkeypatch.setattr(lowering, "_MOST_SHARED_BYTES", 0)
    shop.execute(f"""
        create table a (id int, v double); create table b like a;
        from (select id, {value} as v from sales where id > 1) s insert into a select * insert into b select *
    """)
    assert shop.execute("select * from a").to_lines() == shop.execute("select * from b").to_lines() != []


@pytest.fixture
def many_files(hive, folder):
    """200 files of the numbers from 0 to 399, and then one that is damaged."""
    hive.execute("create table t (i int); create table few as select -1 as i")
    for number in range(200):
        (folder / f"warehouse/t/{number:03}").write_text(f"{2 * number}\n{2 * number + 1}\n")
    (folder / "warehouse/t/last.gz").write_text("no gzip")
    return hive


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ("select * from t limit 63, 3", [63, 64, 65]),
        ("select i from t where i % 100 = 1 limit 3", [1, 101, 201]),
        ("select i from few union all select i from t limit 3", [-1, 0, 1]),
        ("select i from t where i > 62 union all select -i from t where i > 63 limit 4", [63, 64, -64, 65]),
    ],
)
def test_a_limit_leaves_later_files_alone(many_files, query, numbers):
    assert many_files.execute(query).to_lines() == list(map(str, numbers))


def test_a_limit_reads_on_until_it_has_its_rows(many_files):
    assert "last.gz is damaged" in str(failure(many_files, "select * from t where i < 2 limit 3"))


def test_a_limit_leaves_no_reader_at_work(hive, folder):
    hive.execute("create table t (i int)")
    (folder / "warehouse/t/big").write_bytes((b"1\x01" + b"x" * 98 + b"\n") * 200_000)
    assert hive.execute("select * from t limit 2").to_lines() == ["1", "1"]
    assert not [frame for frame in sys._current_frames().values() if frame.f_code.co_name == "serve"]
