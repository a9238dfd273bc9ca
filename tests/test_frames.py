"""Session.register."""

from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import polars as pl
import pytest

from hive_kernel import HiveError, Session

FRAME = pl.DataFrame(
    {
        "ID": [1, 2],
        "名字": ["甲", None],
        "on": [date(2024, 5, 1), None],
        "at": [datetime(9999, 12, 31, 1, 2, 3, 4), None],
        "price": pl.Series([Decimal("1.50"), None], dtype=pl.Decimal(5, 2)),
        "tags": [[{"K": 1.5}], []],
    }
)


@pytest.mark.parametrize(
    "convert",
    [
        pl.DataFrame.clone,
        pl.DataFrame.lazy,
        pl.DataFrame.to_arrow,
        lambda f: f.to_pandas(use_pyarrow_extension_array=True),
    ],
    ids=["polars", "lazy", "arrow", "pandas"],
)
def test_a_frame_is_queried_without_a_file(hive, folder, convert):
    hive.register("T", convert(FRAME))
    result = hive.execute("select * from t")
    assert [kind for _, kind in result.schema] == [
        *("bigint", "string", "date", "timestamp", "decimal(5,2)", "array<struct<k:double>>")
    ]
    assert result.to_lines() == [
        '1\t甲\t2024-05-01\t9999-12-31 01:02:03.000004\t1.50\t[{"k":1.5}]',
        "2\tNULL\tNULL\tNULL\tNULL\t[]",
    ]
    assert hive.execute("select count(*) from t a join t b on a.id <= b.id").to_lines() == ["3"]
    assert "alias: t" in hive.execute("explain select max(id) from t").plan.to_text()
    assert not (folder / "warehouse").exists()


def test_a_frame_hides_a_table_can_be_replaced_and_is_the_sessions_own(shop, folder):
    shop.register("regions", pd.DataFrame({"n": [1.5, None], "c": pd.Categorical(["a", "b"])}))
    assert shop.execute("create table kept as select * from regions; select * from kept").to_lines() == [
        "1.5\ta",
        "NULL\tb",
    ]
    shop.register("regions", pl.DataFrame({"n": [7]}))
    assert shop.execute("select * from regions").to_lines() == ["7"]
    assert Session(folder / "warehouse").execute("select count(*) from regions").to_lines() == ["5"]
    with pytest.raises(HiveError, match="registered frame"):
        shop.execute("insert into regions values (1)")
    assert shop.execute("drop table regions; select count(*) from regions").to_lines() == ["5"]


def test_a_named_pandas_index_is_a_column(hive):
    hive.register("t", pd.DataFrame({"k": ["a", "a"], "n": [1, 2]}).groupby("k").sum())
    assert hive.execute("select k, n from t").to_lines() == ["a\t3"]


@pytest.mark.parametrize(
    ("name", "frame", "message"),
    [
        ("a b", FRAME, "ASCII letters"),
        ("t", [1, 2], "list"),
        ("t", pl.DataFrame({"a": [1], "A": [2]}), "Duplicate column name: a"),
        ("t", pl.DataFrame({"wait": pl.Series([1], dtype=pl.Duration)}), "wait"),
        ("t", pl.DataFrame(), "no columns"),
    ],
)
def test_what_makes_no_table_is_named(hive, name, frame, message):
    with pytest.raises(HiveError, match=message):
        hive.register(name, frame)


def test_many_rows_of_maps_and_arrays_reach_a_frame(hive):
    frame = hive.execute(
        "select map('k', pos) m, if(pos = 1, null, array(named_struct('a', pos))) s"
        " from (select posexplode(split(space(199999), ' ')) as (pos, x)) made"
    ).to_polars()
    assert frame.height == 200_000
    assert [frame.row(at) for at in (1, -1)] == [({"k": 1}, None), ({"k": 199_999}, [{"a": 199_999}])]
