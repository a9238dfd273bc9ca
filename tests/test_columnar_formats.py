"""ORC and Parquet. What Hive answers for its own files is in cases/own/orc_files.q and parquet_files.q."""

import random
import re
import shutil
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet as pq
import pyorc
import pytest

from hive_kernel import HiveError, Session
from hive_kernel.storage.formats import columnar, parquet_encoding, parquet_footers, thrift

both_formats = pytest.mark.parametrize("stored_as", ["orc", "parquet"])
WRITERS = {"orc": pyarrow.orc.write_table, "parquet": pq.write_table}
TABLE = Path("warehouse/t")
FIRST = TABLE / "000000_0"


def lines(hive, sql):
    return hive.execute(sql).to_lines()


def codec_of(stored_as):
    if stored_as == "orc":
        return pyarrow.orc.ORCFile(FIRST).compression
    return pq.read_metadata(FIRST).row_group(0).column(0).compression


def test_a_log_is_smallest_as_orc_and_largest_as_text(hive):
    columns = "(" + ", ".join(f"c{at} string" for at in range(7)) + ") row format delimited fields terminated by '\\t'"
    hive.execute(f"create table log_text {columns}; load data local inpath 'data/log.data' into table log_text")
    for name in WRITERS:
        hive.execute(
            f"create table log_{name} {columns} stored as {name}; insert into log_{name} select * from log_text"
        )
        assert lines(hive, f"select * from log_{name}") == lines(hive, "select * from log_text")
    orc, parquet, text = (next(Path(f"warehouse/log_{name}").iterdir()).stat().st_size for name in (*WRITERS, "text"))
    assert orc < parquet < text


@pytest.mark.parametrize(
    ("stored_as", "setting", "properties", "codec"),
    [
        ("orc", "a=b", "'a'='b'", "ZLIB"),
        ("orc", "hive.exec.orc.default.compress=SNAPPY", "'a'='b'", "SNAPPY"),
        ("orc", "orc.compress=SNAPPY", "'orc.compress'='none'", "UNCOMPRESSED"),
        ("parquet", "a=b", "'a'='b'", "UNCOMPRESSED"),
        ("parquet", "parquet.compression=GZIP", "'a'='b'", "GZIP"),
        ("parquet", "parquet.compression=GZIP", "'parquet.compression'='snappy'", "SNAPPY"),
    ],
)
def test_the_codec_is_the_tables_or_else_the_sessions(hive, stored_as, setting, properties, codec):
    hive.execute(f"set {setting}; create table t (a int) stored as {stored_as} tblproperties ({properties})")
    hive.execute("insert into t values (1)")
    assert codec_of(stored_as) == codec


@pytest.mark.parametrize(
    ("stored_as", "properties", "message"),
    [
        ("orc", "'orc.compress'='GZIP'", "takes ZLIB, NONE, SNAPPY, LZ4, ZSTD, not 'GZIP'"),
        ("orc", "'orc.compress'='LZO'", "LZO is not supported"),
        ("orc", "'orc.stripe.size'='1M'", "takes a number of bytes"),
        ("parquet", "'parquet.compression'='NONE'", "takes UNCOMPRESSED, "),
    ],
)
def test_a_bad_option_fails_the_insert(hive, stored_as, properties, message):
    hive.execute(f"create table t (a int) stored as {stored_as} tblproperties ({properties})")
    with pytest.raises(HiveError, match=message):
        hive.execute("insert into t values (1)")


@pytest.mark.parametrize(("stored_as", "size"), [("orc", "orc.stripe.size"), ("parquet", "parquet.block.size")])
def test_rows_keep_their_order_across_blocks_and_batches(hive, monkeypatch, stored_as, size):
    """The one far timestamp makes ORC change readers halfway."""
    monkeypatch.setattr(columnar, "BATCH_ROWS", 700)
    rows = """select n, md5(string(n)), cast(if(n = 4000, '9999-12-31 00:00:00', '2020-01-01 00:00:00') as timestamp)
        from (select posexplode(split(space(5999), ' ')) as (n, blank)) numbers"""
    hive.execute(f"""create table t (n int, s string, at timestamp) stored as {stored_as}
        tblproperties ('{size}'='9000'); insert into t {rows}""")
    assert lines(hive, "select * from t") == lines(hive, rows)
    assert lines(hive, "select n, year(at) from t where n > 10 limit 2") == ["11\t2020", "12\t2020"]
    offsets = [int(line) for line in lines(hive, "select block__offset__inside__file from t")]
    assert offsets == sorted(offsets)
    assert offsets[0] == len("ORC" if stored_as == "orc" else "PAR1")
    assert len(set(offsets)) > 1


@both_formats
def test_timestamps_of_any_year_keep_their_nanoseconds(hive, stored_as):
    seeded = random.Random(4)
    for years, digits in [((1, 9999), 9), ((1971, 2200), 9), ((1971, 9999), 6), ((1, 1969), 0)]:
        moments = [
            f"{seeded.randint(*years):04}-{seeded.randint(1, 9):02}-{seeded.randint(1, 28):02} 01:02:03"
            + (f".{seeded.randrange(10 ** (digits - 1)):0{digits - 1}}7" if digits else "")
            for _ in range(40)
        ]
        hive.execute(f"""drop table t;
            create table t (at timestamp, nested array<timestamp>, day date) stored as {stored_as};
            insert into t select at, array(at, null), to_date(at) from
            (select cast(text as timestamp) at from (select explode(array({str(moments)[1:-1]})) text) a) b""")
        assert lines(hive, "select * from t") == [f'{it}\t["{it}",null]\t{it[:10]}' for it in moments]


@both_formats
def test_a_session_in_the_writers_zone_sees_what_was_written(hive, stored_as):
    hive.execute(f"""set hive.local.time.zone=Asia/Shanghai; create table t (id int, t timestamp) stored as {stored_as};
        load data local inpath 'data/from_hive/{stored_as}_shanghai' into table t; insert into t select * from t""")
    expected = ["1970-01-01 03:00:00.5", "1900-06-01 01:00:00", "1988-07-01 01:00:00"]
    assert lines(hive, "select t from t where id in (17, 18, 19)") == expected * 2


@pytest.mark.parametrize(("stored_as", "size"), [("orc", 8286), ("parquet", 2057)])
def test_analyze_finds_hives_raw_data_size(hive, stored_as, size):
    hive.execute(f"""create table t (id int) stored as {stored_as};
        load data local inpath 'data/from_hive/{stored_as}_every_type' into table t;
        analyze table t compute statistics""")
    assert f"Num rows: 8 Data size: {size} " in hive.execute("explain select * from t").plan.to_text()


def test_a_null_union_differs_from_a_union_of_null(hive):
    hive.execute("""create table t (u uniontype<int,string>) stored as orc;
        insert into t select create_union(0, cast(null as int), 'a');
        insert into t select if(n = 2, null, create_union(n, 7, 'a')) from (select explode(array(0, 1, 2)) n) a""")
    assert lines(hive, "select * from t") == ["{0:null}", "{0:7}", '{1:"a"}', "NULL"]


@pytest.mark.parametrize("value", ["if(pos % 3 = 0, null, {0})", "array({0}, null, {0})", "map('a', {0}, 'b', {0})"])
def test_many_unions_come_back_from_orc(hive, value):
    union = "create_union(pos % 2, pos, concat('x', pos))"
    query = f"select {value.format(union)} v from (select posexplode(split(space(10100), ' '))) a"
    hive.execute(f"create table t stored as orc as {query}")
    assert hive.execute("select * from t").to_lines() == hive.execute(query).to_lines()


def test_a_null_union_that_orc_cannot_write_safely_is_refused(hive):
    hive.execute("create table t (u uniontype<string,int>) stored as orc")
    with pytest.raises(HiveError, match="a NULL of uniontype<string,int>"):
        hive.execute(
            "insert into t select if(n = 2, null, create_union(n, 'a', 8)) from (select explode(array(1, 2)) n) a"
        )


def test_a_union_whose_tag_would_be_lost_is_refused(hive):
    hive.execute("create table t (u uniontype<int,int>) stored as orc")
    with pytest.raises(HiveError, match=r"uniontype<int,int> .* is not supported"):
        hive.execute(
            "insert into t select if(n = 2, null, create_union(n, 7, 8)) from (select explode(array(1, 2)) n) a"
        )


@both_formats
def test_files_of_different_ages_are_read_in_order(hive, stored_as):
    hive.execute(f"create table t (a bigint, b string) stored as {stored_as}")
    old, new = pa.table({"a": pa.array([1], pa.int32())}), pa.table({"gone": [0.5], "b": ["x"], "a": [2]})
    for name, table in {"0": old, "2": old, "3": new, "4": new.slice(0, 0), "5": old}.items():
        WRITERS[stored_as](table, TABLE / name)
    (TABLE / "1").touch()
    assert lines(hive, "select * from t") == ["1\tNULL", "1\tNULL", "2\tx", "1\tNULL"]
    assert lines(hive, "select count(*) from t") == ["4"]
    names = [Path(line).name for line in lines(hive, "select input__file__name from t")]
    assert names == ["0", "2", "3", "5"]


def test_orc_columns_without_names_go_by_position(hive):
    hive.execute("create table t (a int, b string, c int) stored as orc")
    pyarrow.orc.write_table(pa.table({"_col0": [1], "_col1": ["x"]}), FIRST)
    assert lines(hive, "select c, b, a from t") == ["NULL\tx\t1"]


def test_orc_text_that_is_not_utf8_is_read(hive):
    hive.execute("create table t (s string) stored as orc")
    pyarrow.orc.write_table(pa.table({"s": pa.array([b"a\xff", None]).view(pa.string())}), FIRST)
    hive.execute("analyze table t compute statistics")
    assert lines(hive, "select s from t") == ["a\ufffd", "NULL"]


def test_an_orc_file_of_a_transactional_table_is_refused(hive):
    hive.execute("create table t (a int) stored as orc")
    schema = "operation:int,originalTransaction:int,bucket:int,rowId:int,currentTransaction:int,row:struct<a:int>"
    with FIRST.open("wb") as file, pyorc.Writer(file, f"struct<{schema}>") as writer:
        writer.write((0, 1, 0, 0, 1, (5,)))
    with pytest.raises(HiveError, match="transactional table is not supported"):
        hive.execute("select * from t")


def test_parquet_from_polars_and_pandas_is_read_by_name_in_any_case(hive):
    hive.execute("""set hive.local.time.zone=Asia/Shanghai;
        create table t (n int, kind string, price decimal(5,2), day date, at timestamp, utc timestamp, nothing int)
        stored as parquet""")
    moment = datetime(2020, 1, 2, 3, 4, 5, 6)
    row = {"^N$": 0, "N": 1, "Kind": "a", "price": Decimal("1.50"), "day": date(2020, 1, 2), "at": moment}
    row |= {"utc": moment.replace(tzinfo=UTC), "nothing": None}
    kinds = {"N": pl.UInt32, "Kind": pl.Categorical, "price": pl.Decimal(5, 2)}
    pl.DataFrame([row], schema_overrides=kinds).write_parquet(TABLE / "polars")
    pd.DataFrame([row]).astype({"N": "int16", "Kind": "category"}).to_parquet(TABLE / "pandas")
    expected = "1\ta\t1.50\t2020-01-02\t2020-01-02 03:04:05.000006\t2020-01-02 11:04:05.000006\tNULL"
    assert lines(hive, "select * from t") == [expected] * 2


def test_a_parquet_list_of_pairs_is_read_as_a_map(hive):
    hive.execute("create table t (stock map<string,bigint>) stored as parquet")
    pairs = [{"item": "nut", "n": 1}, {"item": "bolt", "n": 2}, {"item": "nut", "n": 3}]
    pq.write_table(pa.table({"stock": [pairs, [], None]}), FIRST)
    assert lines(hive, "select * from t") == ['{"nut":3,"bolt":2}', "{}", "NULL"]


def test_a_parquet_map_may_have_optional_keys(hive):
    hive.execute("create table t (stock map<string,bigint>) stored as parquet")
    pairs = pa.list_(pa.field("element", pa.struct({"key": pa.string(), "value": pa.int64()}), nullable=False))
    pq.write_table(pa.table({"stock": pa.array([[("nut", 1), ("bolt", None)], None], pairs)}), FIRST)
    with FIRST.open("r+b") as file:  # pyarrow writes no such map, so the list becomes one
        footer = parquet_footers.read(file)
        children, converted_type, logical_type = 5, 6, 10
        _, outer, repeated, *_ = schema = footer[parquet_footers.SCHEMA].value[1]
        repeated[children], outer[converted_type] = schema.pop(3)[children], thrift.integer(1)
        del outer[logical_type]
        file.truncate(file.tell() + file.write(parquet_footers.tail(footer)))
    with pytest.raises(pa.ArrowInvalid, match="Map keys"):
        pq.read_table(FIRST)
    assert lines(hive, "select * from t") == ['{"nut":1,"bolt":null}', "NULL"]


def test_parquet_dates_before_1582_are_julian_in_any_file_of_a_table(hive):
    hive.execute("create table t (d date) stored as parquet; insert into t values ('2024-01-05')")
    hive.execute("insert into t values ('1500-03-01')")
    assert lines(hive, "select d from t where d = '1500-03-01' or d > '2000-01-01'") == ["2024-01-05", "1500-03-01"]


@both_formats
def test_a_mismatch_names_the_file_the_column_and_both_types(hive, stored_as):
    hive.execute(f"create table t (a int, b array<int>) stored as {stored_as}")
    WRITERS[stored_as](pa.table({"a": pa.array([1], pa.int32()), "b": ["x"]}), FIRST)
    assert lines(hive, "select a from t") == ["1"]
    with pytest.raises(HiveError, match=r"column b is array<int>, but \S+000000_0 holds it as string"):
        hive.execute("select * from t")


def test_a_parquet_value_that_does_not_fit_is_not_wrapped_around(hive):
    hive.execute("create table t (a tinyint) stored as parquet")
    pq.write_table(pa.table({"a": pa.array([1], pa.int32())}), TABLE / "fits")
    assert lines(hive, "select a from t") == ["1"]
    pq.write_table(pa.table({"a": pa.array([300], pa.int32())}), TABLE / "large")
    with pytest.raises(HiveError, match=r"large holds it as int\. The value 300 does not fit"):
        hive.execute("select a from t")


@both_formats
@pytest.mark.parametrize("damage", ["foreign", "truncated", "overwritten"])
def test_a_damaged_file_is_named(hive, stored_as, damage):
    hive.execute(f"create table t (a string) stored as {stored_as}; insert into t values ('some'), ('text')")
    good = FIRST.read_bytes()
    bad = {"foreign": b"1,2\n", "truncated": good[:-9], "overwritten": good[:4] + b"\xff" * 60 + good[64:]}[damage]
    (TABLE / "broken").write_bytes(bad)
    with pytest.raises(HiveError, match="broken is damaged"):
        hive.execute("select * from t")


@both_formats
def test_load_data_refuses_a_file_of_another_format(hive, stored_as):
    other = "orc" if stored_as == "parquet" else "parquet"
    hive.execute(f"create table t (a int) stored as {stored_as}")
    for path in ("log.data", f"from_hive/{other}_nested"):
        with pytest.raises(HiveError, match="file format"):
            hive.execute(f"load data local inpath 'data/{path}' into table t")


@both_formats
def test_a_path_is_neither_a_pattern_nor_a_partition(folder, stored_as):
    warehouse = folder / "a=1" / "[x]*%20?"
    with Session(warehouse) as hive:
        hive.execute(f"create table t (a int) stored as {stored_as}; insert into t values (7)")
        shutil.copy(warehouse / "t/000000_0", warehouse / "t/*")
        assert lines(hive, "select a, input__file__name like '%*' from t") == ["7\ttrue", "7\tfalse"]
        assert lines(hive, "select sum(a) from t") == ["14"]


@pytest.mark.parametrize(("stored_as", "year"), [("orc", 2000), ("orc", 1900), ("parquet", 2000)])
def test_a_write_without_room_fails_and_leaves_the_table(hive, stored_as, year):
    resource = pytest.importorskip("resource")
    hive.execute(f"create table t (s string, at timestamp) stored as {stored_as}")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
    try:
        with pytest.raises(HiveError, match="too large"):
            hive.execute(f"""insert into t select md5(string(n)), timestamp '{year}-01-01 00:00:00.5'
                from (select posexplode(split(space(20000), ' ')) as (n, blank)) numbers""")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert lines(hive, "select count(*) from t") == ["0"]


def test_int96_timestamps_beyond_64_bits_are_found_in_their_files_and_row_groups(hive):
    edges = ["1677-09-21 00:12:43.145224191", "2262-04-11 23:47:16.854775807", "2262-04-11 23:47:16.854775808"]
    moments = [None, "2024-01-05 10:00:00.000000001", "1500-02-28 01:00:00", "9999-12-31 23:59:59.999999999", *edges]
    hive.register("source", pl.DataFrame({"n": range(700), "text": moments * 100}))
    hive.execute("""set hive.exec.dynamic.partition.mode=nonstrict; set parquet.block.size=1;
        create table t (n bigint, at timestamp) partitioned by (p int) stored as parquet;
        insert into t partition (p) select n, text, n div 250 from source""")
    assert pq.read_metadata(TABLE / "p=1/000000_0").num_row_groups > 1
    for rest in ("", "where n % 3 = 0", "where n > 480", "limit 333, 20"):
        assert lines(hive, f"select n, at from t {rest}") == lines(hive, f"select * from source {rest}")


@pytest.mark.parametrize("store_schema", [True, False])
def test_int96_timestamps_of_pyarrow_keep_their_years(hive, store_schema):
    hive.execute("create table t (at timestamp) stored as parquet")
    for moments in (["2024-01-05 10:00:00.5"], ["1600-01-01 00:00:00", "9999-12-31 01:02:03.000004"]):
        rows = pa.table({"at": list(map(datetime.fromisoformat, moments))})
        pq.write_table(rows, FIRST, use_deprecated_int96_timestamps=True, store_schema=store_schema)
        assert lines(hive, "select * from t") == moments


@pytest.fixture
def in_blocks(hive, monkeypatch, stored_as):
    """The same rows as `source` and in blocks of `t`, which are read by several threads."""
    monkeypatch.setattr(columnar, "BATCH_ROWS", 700)
    n = pl.int_range(-2048, 2048)
    hive.register(
        "source",
        pl.select(
            n=pl.when(n % 7 != 0).then(n).cast(pl.Int32),
            s=pl.when(n < 1024).then(pl.format("k{}", n + 4000)).otherwise(pl.lit("é")),
            day=n.cast(pl.Date),
            at=pl.when(n == 900).then(datetime(9999, 1, 1)).otherwise((n * 10**6).cast(pl.Datetime("us"))),
        ),
    )
    hive.execute(f"create table t (n int, s string, day date, at timestamp) stored as {stored_as}")
    blocks = {"stripe_size": 1, "batch_size": 1024} if stored_as == "orc" else {"row_group_size": 1024}
    rows = hive.execute("select * from source").to_polars().to_arrow(compat_level=pl.CompatLevel.oldest())
    WRITERS[stored_as](rows, FIRST, **blocks)


@pytest.mark.usefixtures("in_blocks")
@pytest.mark.parametrize("stored_as", ["orc"])
def test_skipping_stripes_loses_no_row(hive):
    conditions = """n = -1; n <= -1024; 1023 <= n; -1025 >= n; n between 1023 and 1024L; n not between -2000 and 2000
        n in (-2047, 5, null); n in (-2047, 2047); n not in (1, 2); n < -2040 or n > 2040; n > 1022.5; n = 9999
        s >= 'k5023'; s = 'é'; s < 200000; day >= date '1970-01-01' and n < 1024; day > date '1500-01-01'
        n > 0 and rand(1) < 0.01"""
    for condition in re.split("[;\n]", conditions):
        assert lines(hive, f"select * from t where {condition}") == lines(
            hive, f"from source select * where {condition}"
        )
    sampled = "select n from {} tablesample(1500 rows) where n > -1000"
    assert lines(hive, sampled.format("t")) == lines(hive, sampled.format("source"))
    assert "/4096 " in "\n".join(lines(hive, "explain analyze select max(n) from t where n > 2000"))


@pytest.mark.usefixtures("in_blocks")
@both_formats
def test_a_filter_and_a_limit_read_only_their_blocks(hive, stored_as):
    if stored_as == "orc":
        with FIRST.open("rb") as file:
            stripe = pyorc.Reader(file).read_stripe(3)
            start, length = stripe.bytes_offset, stripe.bytes_length // 2
    else:
        chunk = pq.read_metadata(FIRST).row_group(3).column(0)
        start, length = chunk.dictionary_page_offset, chunk.total_compressed_size
    with FIRST.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * length)
    for rest in ("limit 10", "where n between 1 and 9", "where s = 'k4001'", "where day < date '1965-01-01' and n < 5"):
        assert lines(hive, f"select * from t {rest}") == lines(hive, f"select * from source {rest}")
    with pytest.raises(HiveError, match="000000_0"):
        hive.execute("select * from t")


def test_parquet_from_several_threads_is_the_same_file(hive, monkeypatch):
    hive.execute("""set parquet.block.size=1; create table t stored as parquet as
        select n, array(string(n), null) a, cast(n as timestamp) at, map(n, n / 2) m, named_struct('x', n, 'y', 1) s
        from (select posexplode(split(space(249), ' ')) as (n, blank)) numbers""")
    monkeypatch.setattr(parquet_encoding, "_FEWEST_VALUES", 1)
    hive.execute("create table u stored as parquet as select * from t")
    assert Path("warehouse/u/000000_0").read_bytes() == FIRST.read_bytes()
    assert pq.read_table(FIRST, page_checksum_verification=True)["n"].to_pylist() == list(range(250))


@pytest.mark.usefixtures("in_blocks")
@pytest.mark.parametrize("stored_as", ["orc"])
def test_no_reader_outlives_a_limit(hive, monkeypatch):
    """Python would abort if it exited while one is at work."""
    opened, open_file = [], pa.OSFile
    monkeypatch.setattr(columnar, "BATCH_ROWS", 8)
    monkeypatch.setattr(pa, "OSFile", lambda path: opened.append(open_file(path)) or opened[-1])
    assert lines(hive, "select n, s from t where n % 2 = 0 limit 1") == ["-2048\tk1952"]
    assert {file.closed for file in opened} == {True}


def test_many_small_parquet_files_keep_their_order_and_partitions(hive):
    hive.register("source", pl.DataFrame({"n": range(36), "text": ["2024-01-05 10:00:00", None, "9999-12-31"] * 12}))
    hive.execute("""set hive.exec.dynamic.partition.mode=nonstrict;
        create table v as select n, cast(text as timestamp) at, n div 4 p from source;
        create table t (n bigint, at timestamp) partitioned by (p bigint) stored as parquet;
        insert into t partition (p) select * from v""")
    for query in ("* from {}", "p, at from {} where n > 17", "at from {} limit 11, 7", "count(*), max(p) from {}"):
        assert lines(hive, f"select {query.format('t')}") == lines(hive, f"select {query.format('v')}")


def test_a_parquet_column_may_be_named_for_a_path_or_a_row(hive):
    hive.execute("create table t (`file path` string, `row in scan` bigint, at timestamp) stored as parquet")
    rows = pa.table({"file path": ["a"], "row in scan": [5], "at": [datetime(2020, 1, 1)]})
    pq.write_table(rows, FIRST, use_deprecated_int96_timestamps=True)
    assert lines(hive, "select * from t") == ["a\t5\t2020-01-01 00:00:00"]
