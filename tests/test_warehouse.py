import gzip
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from conftest import TESTS

from hive_kernel import HiveError, Session

TWO_COLUMNS = "create table t (a string, b int) row format delimited fields terminated by ','"


def test_tables_and_statistics_are_there_after_a_restart_and_a_move(hive, folder):
    hive.execute("create database d; create table d.t (s struct<`select`:array<int>> comment '注释')")
    hive.execute("insert into d.t select named_struct('select', array(1))")
    hive.close()
    shutil.move(folder / "warehouse", folder / "moved")
    with Session(warehouse=folder / "moved") as again:
        assert again.execute("select * from d.t").to_lines() == ['{"select":[1]}']
        assert again.execute("describe d.t").to_lines()[0].split() == ["s", "struct<select:array<int>>", "注释"]
        assert again.execute("show tblproperties d.t ('numRows')").to_lines()[0].strip() == "1"


def test_the_warehouse_is_made_at_the_first_write(folder):
    hive = Session()
    hive.execute("select 1; show tables")
    assert not (folder / "hive-warehouse").exists()
    hive.execute("create table t (a int); insert into t values (1); insert into t values (2)")
    assert sorted(path.name for path in (folder / "hive-warehouse/t").iterdir()) == ["000000_0", "000000_0_copy_1"]


def test_the_environment_can_name_the_warehouse(folder, monkeypatch):
    monkeypatch.setenv("HIVE_KERNEL_WAREHOUSE", str(folder / "else[where]"))
    assert Session().execute("create table t (a int); insert into t values (1); select * from t").to_lines() == ["1"]
    assert (folder / "else[where]/t/000000_0").read_text() == "1\n"


def test_two_sessions_see_each_others_tables(hive, folder):
    other = Session(warehouse=folder / "warehouse")
    assert other.execute("show tables").to_lines() == []
    hive.execute("create table t (a int); insert into t values (1)")
    assert other.execute("insert into t values (2); select sum(a) from t").to_lines() == ["3"]


def test_drop_removes_the_files(shop, folder):
    shop.execute("drop table sales; create table sales (id int)")
    assert list((folder / "warehouse/sales").iterdir()) == []


def test_a_failed_overwrite_leaves_the_table_as_it_was(shop):
    before = shop.execute("select * from regions").to_lines()
    with pytest.raises(HiveError, match="not a valid regular expression"):
        shop.execute("insert overwrite table regions select * from regions where 'a' rlike concat('(', manager)")
    assert shop.execute("select * from regions").to_lines() == before


def test_a_commit_that_fails_between_its_moves_is_undone(shop, monkeypatch):
    before, rename = shop.execute("select * from regions").to_lines(), Path.rename

    def rename_unless_new(source, target):
        if "staging" in source.parts:
            raise OSError(28, "No space left on device")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", rename_unless_new)
    with pytest.raises(HiveError, match="No space left"):
        shop.execute("insert overwrite table regions values ('a', 'b', 1)")
    assert shop.execute("select * from regions").to_lines() == before


def test_a_warehouse_of_format_1_opens_whole(folder):
    hive = Session(shutil.copytree(TESTS / "warehouses/format_1", folder / "old"))
    expected = {
        "show tables": ["moments", "packed", "plain", "quoted", "totals"],
        "select * from plain": ['1\t["a","乙"]'],
        "select * from moments": ['9999-12-31 23:59:59.123456789\t{"k":1}'],
        "select * from packed": ["often"],
        "select * from quoted": ["x,y\tz"],
        "select * from totals": ["2024/05\t3.75", "later\t3.00"],
        "select * from shop.orders tablesample(bucket 2 out of 2)": ["1\t1.50\tNULL\t2024/05", "3\t3.00\tnew\tlater"],
    }
    assert {sql: hive.execute(sql).to_lines() for sql in expected} == expected
    details = {
        "desc database extended shop": ["商店", "{team=data}"],
        "desc formatted plain": ["the id", "plain text", "kept", "numRows"],
        "show create table shop.orders": ["price DESC", "INTO 2 BUCKETS"],
        "show create table packed": ["SKEWED BY (word)"],
        "show create table quoted": ["EXTERNAL", "/user/hive/warehouse/elsewhere"],
    }
    for sql, parts in details.items():
        assert [part for part in parts if part not in "\n".join(hive.execute(sql).to_lines())] == []
    hive.execute("insert into shop.orders partition (dt = 'later') values (4, 1, '')")
    assert hive.execute("select total from totals").to_lines() == ["3.75", "4.00"]


def test_a_newer_format_is_refused(shop, folder):
    with closing(sqlite3.connect(folder / "warehouse/.hive-kernel/catalog.sqlite")) as catalog:
        catalog.execute("pragma user_version = 99")
    with pytest.raises(HiveError, match="format 99"):
        shop.execute("show tables")


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.txt", b"a,1\r\nb,2\r\n", ["a\t1", "b\t2"]),
        ("a.txt", b"a,1\rb,2\r", ["a\t1", "b\t2"]),
        ("a.txt", b"\xef\xbb\xbfa,1\nb,2", ["a\t1", "b\t2"]),
        ("a.txt", b'"a,1\n\n,\nb,2,3\n', ['"a\t1', "\tNULL", "\tNULL", "b\t2"]),
        ("a.txt", b"\na\xff,1\n", ["\tNULL", "a\ufffd\t1"]),
        ("a.txt", b"x^2,1\n", ["x^2\t1"]),
        ("a.txt", b"", []),
        ("a b[1].gz", gzip.compress(b"a,1\n"), ["a\t1"]),
    ],
    ids=["crlf", "cr", "bom", "ragged", "not utf-8", "starts like zlib", "empty", "gzip"],
)
def test_a_text_file_is_read_as_hive_reads_it(hive, folder, name, content, lines):
    (folder / name).write_bytes(content)
    assert (
        hive.execute(f"{TWO_COLUMNS}; load data local inpath '{name}' into table t; select * from t").to_lines()
        == lines
    )
    assert hive.execute("select count(*) from t").to_lines() == [str(len(lines))]


def test_a_folder_loads_its_files_but_not_the_hidden_ones(hive, folder):
    (folder / "in").mkdir()
    for name in ("one", "two", "_SUCCESS", ".crc"):
        (folder / "in" / name).write_text(f"{name},1\n")
    hive.execute(f"{TWO_COLUMNS}; load data local inpath 'in' into table t")
    assert hive.execute("select a from t").to_lines() == ["one", "two"]
