import re
from pathlib import Path

import pytest

from hive_kernel import HiveError

HOME = "/user/hive/warehouse"
LOG = """(track_time string, url string, session_id string, referer string, ip string, end_user_id string,
city_id string) ROW FORMAT DELIMITED FIELDS TERMINATED BY '{}' STORED AS """


@pytest.mark.parametrize("delimiter", ["\\t", "t"], ids=["tab", "as printed"])
def test_the_sizes_put_orc_before_parquet_before_text(hive, delimiter):
    log = LOG.format(delimiter)
    hive.execute(f"""
        create database myhive; use myhive;
        create table log_text {log} TEXTFILE; load data local inpath 'data/log.data' into table log_text;
        create table log_orc {log} orc; insert into table log_orc select * from log_text;
        create table log_parquet {log} PARQUET; insert into table log_parquet select * from log_text""")
    sizes = []
    for name in ("log_orc", "log_parquet", "log_text"):
        [line] = hive.execute(f"dfs -du -h {HOME}/myhive.db/{name};").to_lines()
        sizes.append(float(re.fullmatch(rf"([\d.]+) K  \1 K  {HOME}/myhive.db/{name}/\S+", line)[1]))
    assert sizes[0] < sizes[1] < sizes[2] == round(Path("data/log.data").stat().st_size / 1024, 1)


def test_show_files_gives_the_blocks_and_the_bytes_of_each_column(shop):
    shop.execute("""create table t (id int, item string) partitioned by (k int) stored as orc;
        insert into t partition (k = 1) select id, item from sales; alter table t add partition (k = 2)""")
    found = shop.execute("show files in t").to_polars()
    size = Path("warehouse/t/k=1/000000_0").stat().st_size
    assert found.drop("block", "col_bytes").rows() == [
        ("k=1/000000_0", size, "ORC", "ZLIB", 30, c) for c in ("id", "item")
    ]
    assert 0 < found["col_bytes"].sum() < size
    assert shop.execute("show files in t partition (k = 2)").to_lines() == []
    assert shop.execute("show files in regions").to_polars()["col_name"].to_list() == ["region", "manager", "quota"]


def test_files_go_in_are_listed_and_come_out(hive, folder):
    (folder / "a b.txt").write_text("一\n二\n", encoding="utf-8")
    hive.execute(f"dfs -mkdir {HOME}/in; dfs -put 'a b.txt' {HOME}/in; dfs -cp {HOME}/in/a* {HOME}/in/c")
    found, *files = hive.execute(f"dfs -ls {HOME}/in").to_lines()
    assert found == "Found 2 items"
    assert re.fullmatch(rf"-rw\S+   1 hive hive +8 \d{{4}}-\d\d-\d\d \d\d:\d\d {HOME}/in/a b.txt", files[0])
    assert hive.execute(f"dfs -ls {HOME}").to_lines()[0] == "Found 1 items"
    assert hive.execute(f"dfs -du -s {HOME}").to_lines() == [f"16  16  {HOME}"]
    assert hive.execute(f"dfs -cat {HOME}/in/*").to_lines() == ["一", "二"] * 2
    hive.execute(f"dfs -mv {HOME}/in/c {HOME}/in/d; dfs -get {HOME}/in/d; dfs -get {HOME}/in back")
    assert (folder / "d").read_bytes() == (folder / "back/d").read_bytes() == (folder / "a b.txt").read_bytes()
    assert hive.execute(f"dfs -rm -r -f {HOME}/in {HOME}/none").to_lines() == [f"Deleted {HOME}/in"]
    assert hive.execute(f"dfs -ls -R {HOME}").to_lines() == []


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"-ls {HOME}/none", "No such file or directory"),
        (f"-rm {HOME}/sales", "is a directory"),
        (f"-put data/sales.txt {HOME}/sales", "sales.txt exists"),
        (f"-put data/sales.txt {HOME}/none/", "does not exist"),
        (f"-mkdir {HOME}/sales", "exists"),
        (f"-mv {HOME}/sales {HOME}/sales/in", "inside itself"),
        (f"-cat {HOME}/sales", "Is a directory"),
        ("-lss x", "Did you mean ls"),
        ("-chmod 777 x", "dfs -chmod is not supported"),
        ("-du -x .", "dfs -du -x is not supported"),
        ("-ls s3a://bucket/x", "on s3a outside /user/hive/warehouse is not supported"),
        ("-put x", "a source and a target"),
        ("", "needs a command"),
    ],
)
def test_a_mistake_is_named(shop, command, message):
    with pytest.raises(HiveError, match=message):
        shop.execute(f"dfs {command}")
