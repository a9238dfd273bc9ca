"""TEXTFILE and SEQUENCEFILE. Hive's own answers are in the cases text_options, serdes and row_files_from_hive."""

import bz2
import gzip
import json
import random
import re

import pytest
from conftest import TESTS

from hive_kernel import HiveError

FROM_HIVE = TESTS / "data" / "from_hive"
CODEC = "org.apache.hadoop.io.compress.{}Codec"
JSON = "row format serde 'org.apache.hive.hcatalog.data.JsonSerDe'"
CSV = "row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
COMMAS = "row format delimited fields terminated by ','"


def load(hive, folder, files, definition):
    (folder / "files").mkdir()
    for name, content in files.items():
        (folder / "files" / name).write_bytes(content)
    hive.execute(f"create table t {definition}; load data local inpath 'files' into table t")


def lines(hive, query):
    return hive.execute(query).to_lines()


def file_of(folder, table):
    (path,) = (folder / "warehouse").rglob(f"{table}/000000_0*")
    return path


@pytest.mark.parametrize(
    ("table", "fixture"),
    [
        ("t_text", "text_plain"),
        ("t_escaped", "text_escaped"),
        ("t_negative", "text_negative"),
        ("t_gbk", "text_gbk"),
        ("t_csv", "csv_quoted"),
        ("t_json", "json_nested"),
    ],
)
def test_we_write_the_bytes_that_hive_wrote(hive, folder, table, fixture):
    steps = json.loads((TESTS / "cases/own/row_files_from_hive.json").read_text(encoding="utf-8"))
    hive.execute(next(step["sql"] for step in steps if f"create table {table} " in step["sql"]))
    hive.execute(f"load data local inpath 'data/from_hive/{fixture}' into table {table}")
    hive.execute(f"insert overwrite table {table} select * from {table}")
    expected = (FROM_HIVE / fixture).read_bytes()
    if table == "t_csv":  # reading drops a backslash, and makes empty strings of NULLs
        expected = expected.replace(b"\\", b"").replace(b"\n" + b"," * 12, b"\n" + b'"",' * 12 + b'""')
    assert file_of(folder, table).read_bytes() == expected


@pytest.mark.parametrize(
    ("stored_as", "codec", "kind", "name"),
    [
        ("textfile", "Default", "BLOCK", "000000_0.deflate"),
        ("textfile", "Gzip", "RECORD", "000000_0.gz"),
        ("textfile", "BZip2", "RECORD", "000000_0.bz2"),
        ("textfile", "Snappy", "RECORD", "000000_0.snappy"),
        ("textfile", "Lz4", "RECORD", "000000_0.lz4"),
        ("sequencefile", "Gzip", "NONE", "000000_0"),
        ("sequencefile", "Snappy", "RECORD", "000000_0"),
        ("sequencefile", "Gzip", "BLOCK", "000000_0"),
    ],
)
def test_compressed_rows_come_back(hive, folder, stored_as, codec, kind, name):
    hive.execute(f"""
        set hive.exec.compress.output=true;
        set mapreduce.output.fileoutputformat.compress.codec={CODEC.format(codec)};
        set mapred.output.compression.type={kind};
        create table t (i int, s string) stored as {stored_as};
        insert into t select pos, repeat('中', pos) from (select posexplode(split(space(1249), ' '))) numbers""")
    path = file_of(folder, "t")
    assert path.name == name
    assert (path.stat().st_size < 1_000_000) == (kind != "NONE")
    assert lines(hive, "select count(*), count(distinct i) from t where length(s) = i") == ["1250\t1250"]
    hive.execute("insert overwrite table t select * from t where i < 0")
    assert lines(hive, "select * from t") == []


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2"])
@pytest.mark.parametrize("footer", [0, 2])
def test_a_big_file_loses_its_margins_and_keeps_its_offsets(hive, folder, suffix, footer):
    choose = random.Random(1).choice
    content, expected = bytearray("\ufeffheader\r".encode()), []
    for number in range(2200):
        expected.append(f"{len(content)}\t{number}")
        content += f"{number},{'x' * 2000}".encode() + choose([b"\n", b"\r\n", b"\r"])
    packed = {"": bytes, ".gz": gzip.compress, ".bz2": lambda data: bz2.compress(data, 1)}[suffix](content)
    margins = f"tblproperties ('skip.header.line.count'='1', 'skip.footer.line.count'='{footer}')"
    load(hive, folder, {f"a[1]%41=*{suffix}": packed}, f"(i int) {COMMAS} {margins}")
    assert lines(hive, "select block__offset__inside__file, i from t") == expected[: -footer or None]


def test_small_and_big_files_keep_their_order(hive, folder):
    files = {f"{number:03}": f"{number},{'x' * (2**20 if number == 150 else 1)}".encode() for number in range(300)}
    load(hive, folder, files | {"empty": b"", "mark": "\ufeff".encode()}, f"(i int) {COMMAS}")
    assert lines(hive, "select i from t") == [str(number) for number in range(300)]
    assert lines(hive, "select i from t where i > 148 limit 3") == ["149", "150", "151"]


@pytest.mark.parametrize(("null", "start"), [(r"\\N", b"x^"), ("", "\ufeff\ufeff".encode())])
def test_awkward_lines_read_the_same_in_a_big_table(hive, folder, null, start):
    chance, fields = random.Random(1), [b"", b"", rb"\N", b"1", b" 2", b"3.5", b'"', b"\xff", b"4\x025"]
    rows = (b",".join(chance.choices(fields, k=chance.randrange(7))) for _ in range(2000))
    content = start + b"".join(row + chance.choice([b"\n", b"\r\n", b"\r"]) for row in rows)
    load(hive, folder, {"a": content}, f"(a string, b int, c string, d array<int>) {COMMAS} null defined as '{null}'")
    queries = [f"select {columns}, input__file__name from t" for columns in ("*", "a", "c", "b, d", "0")]
    small = [lines(hive, query) for query in queries]
    (folder / "warehouse/t/b").write_bytes(b"x" * 2**22)
    assert [lines(hive, query)[:-1] for query in queries] == small


@pytest.mark.parametrize("odd", ["+007", " 5", "\t5", "1.9", "128"])
def test_integers_read_the_same_in_a_big_table(hive, folder, odd):
    usual = "1,a,2\n-1,,-1\n-128\n3,b\n\n,,\n"
    load(hive, folder, {"a": usual.encode()}, f"(a tinyint, s string, n int) {COMMAS} null defined as '-1'")
    (folder / "warehouse/t/b").write_text(f"{odd},c,{odd}\n")
    small = lines(hive, "select * from t")
    (folder / "warehouse/t/c").write_bytes(b",,,".ljust(2**22, b"x"))
    assert lines(hive, "select * from t")[:-1] == small


@pytest.mark.parametrize(
    ("type_", "texts"),
    [
        ("double", "1.5,inf,Infinity,nan,1e999, 2,3d,"),
        ("decimal(4,2)", "1.5,1.005,1.015,-99.995,100,1e1,5.,"),
        ("date", "2020-02-29,2021-02-30,2020-1-2,1582-10-10,2020-13-01,+020-01-01"),
        ("timestamp", "2020-01-01 10:00:00,1969-12-31 23:59:59.5,2020-01-01 23:59:60,2020-02-30 24:00:00"),
    ],
)
def test_usual_and_unusual_fields_both_read_as_casts_do(hive, folder, type_, texts):
    load(
        hive, folder, {"a": "".join(f"{t},{t}\n" for t in texts.split(",")).encode()}, f"(v {type_}, s string) {COMMAS}"
    )
    assert lines(hive, "select v from t") == lines(hive, f"select cast(s as {type_}) from t")


@pytest.mark.parametrize("start", [b"x\x01", b"x^", b"ORC", b"PAR1", b"SEQ\x01"])
def test_text_may_start_like_another_format(hive, folder, start):
    load(hive, folder, {"big": start + b"\n" + b"a" * 2**20}, f"(s string) {COMMAS}")
    assert lines(hive, "select length(s) from t") == [str(len(start)), str(2**20)]


@pytest.mark.parametrize("stored_as", ["sequencefile", "orc", "parquet"])
def test_a_text_table_refuses_a_file_of_another_format(hive, folder, stored_as):
    hive.execute(
        f"create table other (i int) stored as {stored_as}; insert into other select 1; create table t (i int)"
    )
    with pytest.raises(HiveError, match="format"):
        hive.execute(f"load data local inpath '{file_of(folder, 'other')}' into table t")


@pytest.mark.parametrize(
    "path", sorted([*FROM_HIVE.glob("text_packed*"), *FROM_HIVE.glob("sequence_*")]), ids=lambda path: path.name
)
def test_a_damaged_file_is_named(hive, folder, path):
    content, generator = path.read_bytes(), random.Random(path.name)
    stored_as = "sequencefile" if path.name.startswith("sequence") else "textfile"
    load(hive, folder, {path.name: content[:-3]}, f"(s string) stored as {stored_as}")
    with pytest.raises(HiveError, match=f"{path.name} is damaged"):
        hive.execute("select * from t")
    (loaded,) = (folder / "warehouse").rglob(path.name)
    for at in generator.sample(range(len(content)), 8):
        loaded.write_bytes(content[:at] + b"\x7f\xff\xff\xff" + content[at + 4 :])
        try:
            hive.execute("select * from t")  # without a checksum, damage inside a value cannot show
        except HiveError as error:
            assert path.name in error.message


def test_a_sequence_file_may_have_keys_and_binary_values(hive, folder):
    classes = b"\x19org.apache.hadoop.io.Text\x22org.apache.hadoop.io.BytesWritable"
    header = b"SEQ\x06" + classes + b"\0\0" + b"\0\0\0\x01\x01k\x01v" + bytes(16)
    record = b"\0\0\0\x0b\0\0\0\x04\x03key\0\0\0\x037,a"
    load(hive, folder, {"keyed": header + record}, f"(i int, s string) {COMMAS} stored as sequencefile")
    assert lines(hive, "select * from t") == ["7\ta"]


@pytest.mark.parametrize(("line", "cause"), [(b"", "the line is empty"), (b'{"i":', "Expecting"), (b"[1]", "an array")])
def test_a_line_that_is_no_object_names_its_file(hive, folder, line, cause):
    load(hive, folder, {"events.json": b'{"i":1}\n' + line + b"\n"}, f"(i int) {JSON}")
    with pytest.raises(HiveError, match=f"events.json: .*{cause}"):
        hive.execute("select count(*) from t")


def test_json_reads_the_same_among_many_lines(hive, folder):
    usual = [
        '{"i":-0,"D":-0,"s":1.50,"other":"\\u00e9\\"","b":true}',
        '{"i": null, "D": 1e2, "s": "", "other": null, "b": "TRUE"} and more',
        '{"_col2":"é","i":7}',
    ]
    odd = ['{"i":1.9,"D":2,"s":"a\\nb","other":[1],"b":null}', '{"_col2":"a","i":7,"S":"b"}', "{}"]
    load(hive, folder, {"a": "\n".join(usual + odd).encode()}, f"(i int, d double, s string, b boolean, z date) {JSON}")
    few = lines(hive, "select * from t")
    (folder / "warehouse/t/a").write_text("\n".join((usual + odd) * 1000))
    assert lines(hive, "select * from t") == few * 1000


def test_rows_of_json_in_a_sequence_file_are_counted(hive):
    hive.execute(f"create table t (i int) {JSON} stored as sequencefile; insert into t values (1), (2)")
    assert lines(hive, "set hive.compute.query.using.stats=false; select count(*) from t") == ["2"]


def test_a_thousand_files_can_each_be_scanned_alone(hive, folder):
    load(hive, folder, {str(number): b"1" for number in range(1000)}, "(s string)")
    assert lines(hive, "select count(distinct input__file__name) from t") == ["1000"]


def test_hive_3s_names_are_taken_too(hive, folder):
    hive.execute("""
        create table j (b binary) row format serde 'org.apache.hadoop.hive.serde2.JsonSerDe';
        insert into j select cast('é' as binary);
        create table t (a array<int>) tblproperties ('collection.delim'='|');
        insert into t select array(1, 2)""")
    assert lines(hive, "select hex(b) from j") == ["C3A9"]
    assert file_of(folder, "t").read_bytes() == b"1|2\n"


@pytest.mark.parametrize(
    ("form", "raw_size"),
    [("tblproperties ('serialization.encoding'='GBK')", 8), ("stored as sequencefile", 8), (CSV, 0)],
)
def test_raw_data_size_is_hives(hive, form, raw_size):
    hive.execute(f"create table t (i int, s string) {form}; insert into t values (4, '中文')")
    assert f"rawDataSize\t{raw_size}" in lines(hive, "show tblproperties t")
    hive.execute("analyze table t compute statistics")
    assert f"rawDataSize\t{raw_size}" in lines(hive, "show tblproperties t")


@pytest.mark.parametrize(
    ("script", "name"),
    [
        ("create table t (s string) row format serde 'org.openx.data.jsonserde.JsonSerDe'", "org.openx"),
        ("create table t (s string) tblproperties ('serialization.encoding'='UTF-16')", "UTF-16"),
        ("create table t (s string) tblproperties ('textinputformat.record.delimiter'='|')", "record.delimiter"),
        ("create table t (s string) tblproperties ('line.delim'='|')", "line.delim"),
        ("create table t (s timestamp) tblproperties ('timestamp.formats'='yyyy-ww')", "yyyy-ww"),
        ("create table t (s string) stored as sequencefile tblproperties ('skip.header.line.count'='1')", "header"),
        (f"create table t (b array<binary>) {JSON}", "binary"),
        (
            "create table t (s string); insert into t select 'a';"
            "set textinputformat.record.delimiter=|; select * from t",
            "record.delimiter",
        ),
        (
            "create table t (s string); set hive.exec.compress.output=true;"
            f"set mapred.output.compression.codec={CODEC.format('ZStandard')}; insert into t select 'a'",
            "ZStandardCodec",
        ),
    ],
)
def test_what_we_cannot_follow_is_refused_by_name(hive, script, name):
    with pytest.raises(HiveError, match=f"{re.escape(name)}.* is not supported"):
        hive.execute(script)
