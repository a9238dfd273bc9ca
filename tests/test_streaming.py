"""Statements that hold, or read, only a part of a table."""

import pytest

from hive_kernel.storage import spilling


@pytest.mark.parametrize("stored_as", ["textfile", "orc"])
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
