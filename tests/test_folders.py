"""Where a table's files lie, and which of them a statement may remove."""

from pathlib import Path

import pytest

from hive_kernel import HiveError, Session

NONSTRICT = "set hive.exec.dynamic.partition.mode=nonstrict"


def files_in(folder):
    found = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in found if not name.startswith(".hive-kernel"))


@pytest.fixture
def mine(folder):
    """A folder of the user's own."""
    (folder / "mine").mkdir()
    (folder / "mine/rows.txt").write_text("1\n")
    return folder / "mine"


def test_the_layout_is_hives(hive, folder):
    hive.execute("""
        create database shop;
        create table shop.t (a int) partitioned by (dt string, h int) clustered by (a) into 2 buckets;
        insert into shop.t partition (dt = '2024-05-01', h) values (1, 7), (2, 7), (3, null)""")
    day = "shop.db/t/dt=2024-05-01"
    assert files_in(folder / "warehouse") == [
        f"{day}/h={h}/00000{bucket}_0" for h in (7, "__HIVE_DEFAULT_PARTITION__") for bucket in (0, 1)
    ]
    assert (folder / f"warehouse/{day}/h=7/000001_0").read_text() == "1\n"


@pytest.mark.parametrize("value", ["../../x", "/etc", "..", "a\\\\b", "a\\0b", "a\\nb", "*[?", "%2F", "北京 市"])
def test_a_partition_value_stays_in_its_folder_and_comes_back(hive, folder, value):
    hive.execute(f"""{NONSTRICT}; create external table t (a int) partitioned by (k string);
        insert into t partition (k = '{value}') values (1); insert into t partition (k) select 2, '{value}'""")
    assert len(list((folder / "warehouse/t").iterdir())) == 1
    assert [name.count("/") for name in files_in(folder / "warehouse")] == [2, 2]
    hive.execute("drop table t; create table t (a int) partitioned by (k string); msck repair table t")
    assert list(hive.execute(f"select a from t where k = '{value}'")) == [(1,), (2,)]


@pytest.mark.parametrize(
    "sql",
    ["create table `../t` (a int)", "create view `a/b` as select 1", "alter table sales rename to `a b`"],
)
def test_a_name_cannot_be_a_path(shop, sql):
    with pytest.raises(HiveError):
        shop.execute(sql)
    assert shop.execute("show tables").to_lines() == ["regions", "sales"]


@pytest.mark.parametrize("path", [".", "warehouse/..", "~", "warehouse", "/user/hive/warehouse", "books", "link"])
@pytest.mark.parametrize(
    "sql",
    [
        "insert overwrite local directory '{}' select 1",
        "insert overwrite directory '{}' select 1",
        "create table t (a int) location '{}'",
        "create external table t (a int) location '{}'; insert overwrite table t select 1",
        "alter table regions set location '{}'",
        "create table t (a int) partitioned by (k int); alter table t add partition (k = 1) location '{}'",
        "dfs -rm -r {}",
    ],
)
def test_a_folder_that_holds_the_notebook_the_home_or_the_warehouse_is_refused(hive, folder, monkeypatch, sql, path):
    for name in ("home/notes.txt", "books/a.ipynb"):
        (folder / name).parent.mkdir()
        (folder / name).write_text("mine")
    (folder / "link").symlink_to(folder / "home")
    monkeypatch.setenv("HOME", str(folder / "home"))
    hive.execute("create table regions (a int)")
    with pytest.raises(HiveError, match=r"holds the (notebook|home folder|warehouse)"):
        hive.execute(sql.format(path))
    assert (folder / "home/notes.txt").exists() and (folder / "books/a.ipynb").exists()


def test_the_catalog_is_out_of_reach(shop):
    for sql in ("dfs -rm -r /user/hive/warehouse/.hive-kernel", "dfs -rm -r /user/hive/warehouse/.h*"):
        with pytest.raises(HiveError):
            shop.execute(sql)
    assert shop.execute("show tables").to_lines() == ["regions", "sales"]


def test_a_directory_is_overwritten_only_if_an_insert_filled_it(hive, folder, mine):
    hive.execute("insert overwrite local directory 'out' select 1; insert overwrite local directory 'out' select 2, 3")
    assert [path.read_text() for path in (folder / "out").iterdir()] == ["2\x013\n"]
    with pytest.raises(HiveError, match=r"holds rows\.txt, which no INSERT wrote"):
        hive.execute("insert overwrite local directory 'mine' select 1")
    assert files_in(mine) == ["rows.txt"]


def test_dropping_an_external_table_or_its_database_leaves_the_files(hive, folder, mine):
    hive.execute("""
        create database d; create external table d.e (a int) location 'mine'; create table d.m as select 1;
        create external table d.p (a int) partitioned by (k int); insert into d.p partition (k = 1) values (1);
        alter table d.p drop partition (k = 1); drop database d cascade""")
    assert files_in(mine) == ["rows.txt"]
    assert files_in(folder / "warehouse") == ["d.db/p/k=1/000000_0"]


def test_a_managed_table_warns_of_the_files_that_it_adopts_and_drops_no_others(hive, mine):
    assert "DROP TABLE will delete them" in hive.execute("create table t (a int) location 'mine'").warnings[0]
    (mine / "photos").mkdir()
    for name in ("photos/cat.jpg", ".env"):
        (mine / name).write_text("mine")
    with pytest.raises(HiveError, match="holds the folder photos"):
        hive.execute("insert overwrite table t values (1)")
    hive.execute("drop table t")
    assert files_in(mine) == [".env", "photos/cat.jpg"]


def test_dropping_a_table_that_borrows_anothers_folder_leaves_its_rows(shop):
    result = shop.execute("create table t like regions location '/user/hive/warehouse/regions'; drop table t")
    assert "default.regions reads them too" in result.warnings[-1]
    assert shop.execute("select count(*) from regions").to_lines() == ["5"]


def test_a_table_made_from_a_query_does_not_replace_files(hive):
    hive.execute("create external table t (a int); insert into t values (1); drop table t")
    with pytest.raises(HiveError, match="holds files already"):
        hive.execute("create table t as select 2")
    assert hive.execute("show tables").to_lines() == []


def test_drop_and_rename_take_the_folders_with_them(hive, folder):
    hive.execute("""
        create table t (a int) partitioned by (x int, y int); insert into t partition (x = 1, y) values (1, 1), (2, 2);
        insert into t partition (x = 2, y = 1) values (3); alter table t drop partition (x = 1);
        alter table t partition (x = 2, y = 1) rename to partition (x = 3, y = 4); alter table t rename to u""")
    assert [path.name for path in (folder / "warehouse/u").iterdir()] == ["x=3"]
    assert files_in(folder / "warehouse") == ["u/x=3/y=4/000000_0"]
    hive.execute("drop table u")
    assert [path.name for path in (folder / "warehouse").iterdir()] == [".hive-kernel"]


def test_folders_inside_a_table_are_read_only_on_request(hive, mine):
    (mine / "more").mkdir()
    (mine / "more/rows.txt").write_text("2\n")
    hive.execute("create external table t (a int) location 'mine'")
    with pytest.raises(HiveError, match="holds another folder") as refusal:
        hive.execute("select * from t")
    fix = refusal.value.message.rpartition(", ")[2].rstrip(".")
    assert hive.execute(f"{fix}; select * from t").to_lines() == ["1", "2"]


def test_msck_finds_the_partitions_that_dfs_made(hive, mine):
    hive.execute("""
        dfs -mkdir -p /user/hive/warehouse/logs/dt=a/H=01 /user/hive/warehouse/logs/dt=b/h=2;
        dfs -put mine/rows.txt /user/hive/warehouse/logs/dt=a/H=01;
        create external table t (a int) partitioned by (dt string, h int)
        location 'hdfs://namenode:8020/user/hive/warehouse/logs'""")
    assert hive.execute("msck table t").to_lines() == ["Partitions not in metastore:\tt:dt=a/h=01\tt:dt=b/h=2"]
    assert hive.execute("select * from t").to_lines() == []
    assert hive.execute("msck repair table t").to_lines()[1] == "Repair: Added partition to metastore t:dt=a/h=01"
    assert hive.execute("select * from t").to_lines() == ["1\ta\t1"]
    hive.execute("dfs -rm -r /user/hive/warehouse/logs/dt=b; msck repair table t sync partitions")
    assert hive.execute("show partitions t").to_lines() == ["dt=a/h=01"]
    hive.execute("dfs -mkdir /user/hive/warehouse/logs/2024; dfs -put mine/rows.txt /user/hive/warehouse/logs/2024")
    with pytest.raises(HiveError, match="2024 is not named as a partition, dt=…/h=…"):
        hive.execute("msck repair table t")


def test_a_pruned_partition_is_never_opened(hive):
    hive.execute("""create table t (a int) partitioned by (k int) stored as orc;
        insert into t partition (k = 1) values (1); insert into t partition (k = 2) values (2)""")
    Path("warehouse/t/k=2/000000_0").write_text("damaged")
    for query in ("t where k = 1", "t where k + 1 < 3 and rand() < 2", "t join (select 1 n) s on a = n and k < 2"):
        assert hive.execute(f"select a from {query}").to_lines() == ["1"]
    with pytest.raises(HiveError, match="k=2"):
        hive.execute("select a from t")


def test_too_many_dynamic_partitions_are_refused_with_the_fix(hive):
    hive.execute(f"{NONSTRICT}; create table t (a int) partitioned by (k int)")
    insert = "insert into t partition (k) select n, n from (select posexplode(split(space(101), ' ')) as (n, s)) x"
    with pytest.raises(HiveError, match=r"102 partitions.*SET hive.exec.max.dynamic.partitions.pernode=102"):
        hive.execute(insert)
    hive.execute(f"set hive.exec.max.dynamic.partitions.pernode=102; {insert}")
    assert list(hive.execute("select count(*) from t where a = k")) == [(102,)]


def test_rows_of_a_new_format_are_not_added_to_files_of_an_old_one(hive):
    hive.execute("""create table t (a int) partitioned by (k int); insert into t partition (k = 1) values (1);
        alter table t set fileformat parquet""")
    with pytest.raises(HiveError, match="earlier format"):
        hive.execute("insert into t partition (k = 1) values (2)")
    assert hive.execute("select a from t").to_lines() == ["1"]


def test_load_without_local_moves_the_file(hive, mine):
    hive.execute("create table t (a int); load data inpath 'mine/rows.txt' into table t")
    hive.execute("load data inpath '/user/hive/warehouse/t' into table t")
    assert (files_in(mine), hive.execute("select * from t").to_lines()) == ([], ["1"])


@pytest.mark.parametrize(
    "script",
    [
        "alter table p add partition (k = 2) location 'warehouse/p/k=1'; alter table p drop partition (k = 2)",
        "create table t (a int) location 'link'; drop table t",
        "create table t like p location 'warehouse/p'; msck repair table t; drop table t",
        "create table t like p; alter table t add partition (k = 1) location 'warehouse/p/k=1'; drop table t",
    ],
)
def test_a_drop_leaves_the_files_that_another_partition_reads(hive, folder, script):
    hive.execute("create table p (a int) partitioned by (k int); insert into p partition (k = 1) values (7)")
    (folder / "link").symlink_to(folder / "warehouse/p/k=1")
    assert "default.p reads them too" in hive.execute(script).warnings[-1]
    assert hive.execute("select * from p").to_lines() == ["7\t1"]


@pytest.mark.parametrize(
    "sql", ["alter table p add partition (k = 1) location 'mine'", "alter table regions set location 'mine'"]
)
def test_every_way_of_adopting_files_warns(shop, mine, sql):
    shop.execute("create table p (a int) partitioned by (k int)")
    assert "DROP TABLE will delete them" in shop.execute(sql).warnings[0]


def test_a_drop_leaves_folders_of_the_user_that_never_were_partitions(hive, mine):
    (mine / "k=1").mkdir()
    (mine / "k=1/rows.txt").write_text("1\n")
    hive.execute("create table p (a int) partitioned by (k int) location 'mine'; drop table p")
    assert files_in(mine) == ["k=1/rows.txt", "rows.txt"]


@pytest.mark.parametrize("sql", ["dfs -put -f data/sales.txt a.ipynb", "load data inpath 'a.ipynb' into table sales"])
def test_a_notebook_is_neither_replaced_nor_moved(shop, folder, sql):
    (folder / "a.ipynb").write_text("{}")
    with pytest.raises(HiveError, match="is a notebook"):
        shop.execute(sql)
    assert (folder / "a.ipynb").read_text() == "{}"


def test_a_table_can_take_the_name_of_one_that_left_a_hidden_file(shop, folder):
    for name in ("sales", "regions"):
        (folder / "warehouse" / name / ".DS_Store").write_text("")
    result = shop.execute("drop table sales; alter table regions rename to sales; select count(*) from sales")
    assert result.to_lines() == ["5"]


def test_a_temporary_table_outlives_its_database(hive, folder):
    hive.execute("create database d; use d; create temporary table t as select 1 a")
    Session(folder / "warehouse").execute("drop database d")
    assert hive.execute("select * from t").to_lines() == ["1"]
    assert hive.execute("drop table t; create database d; show tables").to_lines() == []
