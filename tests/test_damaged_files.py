"""A damaged file gives rows, or an error that names it. Where the damage can be seen, it never gives fewer rows."""

import bz2
import os
import random
import shutil
import signal
import sqlite3
import threading
import tracemalloc
from contextlib import closing, suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import TESTS
from fuzzing import ROUNDS, mutated

from hive_kernel import HiveError

FROM_HIVE = TESTS / "data/from_hive"
TABLE, CATALOG = Path("warehouse/t"), Path("warehouse/.hive-kernel/catalog.sqlite")
SERDE = "row format serde 'org.apache.hadoop.hive.serde2.{}'"
NESTED = """(ti tinyint, si smallint, i int, bi bigint, f float, d double, de decimal(20,4), b boolean, s string,
    vc varchar(8), c char(5), da date, ts timestamp, bin binary, a array<string>, m map<int,string>,
    st struct<x:int,y:array<timestamp>,z:map<string,decimal(5,2)>>, u uniontype<int,string>)"""
# The files that know how many rows they have, or have a checksum.
COUNTED = {
    "orc_shanghai": "(id int, t timestamp, d date) stored as orc",
    "orc_lz4": "(codec string, text string) stored as orc",
    "parquet_shanghai": "(id int, t timestamp, d date) stored as parquet",
    "parquet_zstd": "(codec string, text string) stored as parquet",
    "text_packed.gz": "(s string)",
    "text_packed.bz2": "(s string)",
}
FRAMED = COUNTED | {
    "text_packed.snappy": "(s string)",
    "sequence_plain": "(s string) stored as sequencefile",
    "sequence_record_default": "(s string) stored as sequencefile",
    "sequence_block_lz4": "(s string) stored as sequencefile",
}
EVERY_KIND = FRAMED | {
    "text_plain": NESTED,
    "text_escaped": NESTED + r" row format delimited fields terminated by ',' escaped by '\\'",
    "csv_quoted": f"(a string, b string) {SERDE.format('OpenCSVSerde')}",
    "json_nested": f"(i int, ts timestamp, m map<int,string>) {SERDE.format('JsonSerDe')}",
}


def table_of(hive, name):
    """The path and the bytes of the table's one file."""
    hive.execute(f"create table t {EVERY_KIND[name]}")
    return Path(shutil.copy(FROM_HIVE / name, TABLE)), (FROM_HIVE / name).read_bytes()


def damaged(content, rng):
    at = rng.randrange(len(content))
    new = rng.choice(
        [bytes([content[at] ^ 1 << rng.randrange(8)]), b"\0", b"\x7f\xff\xff\xff", b"\xff\xff\xff\xff\x07"]
    )
    return content[:at] + new + content[at + len(new) :] if rng.random() < 0.7 else bytes(mutated(content, rng))


@pytest.mark.parametrize("name", EVERY_KIND)
def test_random_damage_gives_rows_or_names_the_file(hive, name):
    (path, content), rng = table_of(hive, name), random.Random(name)
    count = len(hive.execute("select * from t").to_lines())
    others = ["show files in t", "analyze table t compute statistics", f"dfs -cat {path.resolve()}"]
    for _ in range((2 if "text_" in name else 6) * ROUNDS):
        path.write_bytes(damaged(content, rng))
        for statement in ("select * from t", rng.choice(others)):
            try:
                rows = hive.execute(statement).to_lines()
            except HiveError as error:
                assert name in error.message
            else:
                assert len(rows) == count or statement in others or name not in COUNTED


@pytest.mark.parametrize("name", ["orc_lz4", "parquet_zstd", "text_packed.gz", "sequence_block_lz4"])
def test_every_statement_names_the_one_file_that_is_cut_short(hive, name):
    path, content = table_of(hive, name)
    hive.execute("create table kept stored as orc as select 7 n")
    for before in ("a", "z"):
        path.with_stem(before).write_bytes(content)
    path.write_bytes(content[:-9])
    for statement in (
        "select count(*) from t",
        "select 1 from t limit 999",
        "select n from kept, t",
        "insert overwrite table kept select 1 from t",
        "analyze table t compute statistics",
    ):
        with pytest.raises(HiveError, match=f"{name} is damaged.*Replace it"):
            hive.execute(statement)
    assert hive.execute("select * from kept").to_lines() == ["7"]


@pytest.mark.parametrize("name", ["text_packed.gz", "sequence_plain"])
def test_load_data_warns_of_a_file_that_is_cut_short(hive, name):
    _, content = table_of(hive, name)
    cut = Path("cut" + Path(name).suffix)
    cut.write_bytes((content * 300 if cut.suffix else content)[:-9])  # beyond the sample of lines
    [warning] = hive.execute(f"load data local inpath '{cut}' into table t").warnings
    assert f"{cut} is damaged" in warning


@pytest.mark.parametrize(
    ("stored_as", "old", "new"),
    [
        ("orc tblproperties ('orc.compress'='NONE')", b"\x30\x3d", b"\x30\x00"),
        ("parquet", b"\x16\x7a\x19\x1c", b"\x16\x00\x19\x1c"),
    ],
)
def test_a_footer_whose_counts_disagree_is_damaged(hive, stored_as, old, new):
    hive.execute(f"create table t stored as {stored_as} as select explode(split(space(60), ' ')) s")
    path = TABLE / "000000_0"
    path.write_bytes(new.join(path.read_bytes().rsplit(old, 1)))
    with pytest.raises(HiveError, match=r"000000_0 is damaged.*claims 0 rows, but has 61"):
        hive.execute("select count(*) from t")


def test_an_orc_file_that_lost_bytes_in_the_middle_is_not_counted(hive):
    path, content = table_of(hive, "orc_shanghai")
    path.write_bytes(content[:50] + content[60:])
    with pytest.raises(HiveError, match="orc_shanghai is damaged"):
        hive.execute("select count(*) from t")


def test_a_parquet_codec_that_does_not_exist_is_damage(hive):
    hive.execute("create table t (marker int) stored as parquet; insert into t values (1)")
    path = TABLE / "000000_0"
    path.write_bytes(path.read_bytes().replace(b"marker\x15\x00", b"marker\x15\x7e"))
    with pytest.raises(HiveError, match="000000_0 is damaged"):
        hive.execute("show files in t")


def test_a_panic_of_polars_names_the_file(hive):
    hive.execute("create table t (n int) stored as parquet")
    pq.write_table(pa.table({"n": pa.array([1, 2] * 20, pa.int32())}), TABLE / "good", compression="none")
    content = (TABLE / "good").read_bytes()
    (TABLE / "wide").write_bytes(content.replace(b"\x50\x01\x01", b"\x50\x01\x7f"))  # the bits of a dictionary index
    with pytest.raises(HiveError, match="wide is damaged, or is no Parquet file: it cannot be decoded"):
        hive.execute("select sum(n) from t")


def test_a_changed_value_in_parquet_is_noticed_by_its_checksum(hive):
    hive.execute("create table t stored as parquet as select 'sound' s, array(timestamp '2024-01-05 10:00:00') at")
    path = TABLE / "000000_0"
    path.write_bytes(path.read_bytes().replace(b"sound", b"round", 1))
    with pytest.raises(HiveError, match=r"000000_0 is damaged.*checksum"):
        hive.execute("select * from t")
    [warning] = hive.execute(f"create table u like t; load data local inpath '{path}' into table u").warnings
    assert "give wrong rows. The file 000000_0 is damaged" in warning


def test_a_parquet_type_that_polars_lacks_is_not_just_called_damage(hive):
    hive.execute("create table t (n bigint) stored as parquet")
    pq.write_table(pa.table({"n": [1], "at": pa.array([0], pa.timestamp("ms", "+05:30"))}), TABLE / "zoned")
    with pytest.raises(HiveError, match=r"zoned .* a type that cannot be read here"):
        hive.execute("select n from t")


def test_a_json_value_that_does_not_fit_names_its_file(hive):
    hive.execute(f"create table t (days array<date>) {SERDE.format('JsonSerDe')}")
    (TABLE / "first").write_text('{"days": ["2024-01-05"]}')
    (TABLE / "second").write_text('{"days": ["soon"]}')
    with pytest.raises(HiveError, match=r"'soon' as date.*second"):
        hive.execute("select * from t")


def test_a_small_file_that_grows_large_is_unpacked_in_pieces(hive):
    hive.execute("create table t (s string)")
    Path("dense.bz2").write_bytes(bz2.compress(b"a" * 40_000_000))
    tracemalloc.start()
    try:
        hive.execute("load data local inpath 'dense.bz2' into table t")
        assert tracemalloc.get_traced_memory()[1] < 30_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("link", ["t/part", "t"])
def test_a_link_to_nothing_is_not_taken_for_no_rows(hive, link):
    hive.execute("create table t (n int)")
    if link == "t":
        TABLE.rmdir()
    Path("warehouse", link).symlink_to("unmounted")
    with pytest.raises(HiveError, match=f"{link} is a link to unmounted"):
        hive.execute("select count(*) from t")
    hive.execute("drop table t")


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads anything")
@pytest.mark.parametrize("name", ["orc_lz4", "parquet_zstd", "text_plain", "sequence_plain"])
def test_a_file_that_may_not_be_read_is_named(hive, name):
    table_of(hive, name)[0].chmod(0)
    with pytest.raises(HiveError, match=name):
        hive.execute("select count(*) from t")


def test_a_pattern_that_backtracks_can_be_interrupted(hive):
    hive.execute(
        f"create table t (s string) {SERDE.format('RegexSerDe')} with serdeproperties ('input.regex'='(?=a)(a|aa)+')"
    )
    (TABLE / "lines").write_text("a" * 99 + "!")
    before, timer = set(threading.enumerate()), threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        hive.execute("select * from t")
    for thread in set(threading.enumerate()) - before:
        if "(run)" in thread.name:
            thread.join(30)
            assert not thread.is_alive()


def test_random_damage_to_the_catalog_gives_results_or_errors(hive):
    hive.execute("create table t (a struct<x:int>) partitioned by (p int); alter table t add partition (p=1)")
    content, rng = CATALOG.read_bytes(), random.Random(7)
    used = [at for at, byte in enumerate(content) if byte]
    for at in rng.choices(used, k=25 * ROUNDS):
        CATALOG.write_bytes(content[:at] + bytes([content[at] ^ 1 << rng.randrange(8)]) + content[at + 1 :])
        for statement in ("show tables", "describe database default", "describe formatted t partition (p=1)"):
            with suppress(HiveError):
                hive.execute(statement)


def test_a_damaged_record_of_the_catalog_or_journal_is_named(hive):
    hive.execute("create table t (n int)")
    with closing(sqlite3.connect(CATALOG)) as catalog, catalog:
        catalog.execute("UPDATE tables SET definition = substr(definition, 1, 20)")
    with pytest.raises(HiveError, match=r"catalog\.sqlite: a record in it is damaged"):
        hive.execute("select * from t")
    CATALOG.with_name("journal.json").touch()
    with pytest.raises(HiveError, match=r"journal\.json is damaged"):
        hive.execute("show tables")
