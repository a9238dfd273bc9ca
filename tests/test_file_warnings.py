"""Files as people really have them. Each warning names its cause, and its statements give the clean rows."""

import bz2
import gzip
import io
import re
import zipfile
from pathlib import Path

import pytest

COMMAS = "row format delimited fields terminated by ','"
PEOPLE = "(id int, name string, born date)"
TEXTS = "(name string, city string)"
OPEN_CSV = "row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
JSON = "row format serde 'org.apache.hive.hcatalog.data.JsonSerDe'"
REGEX = "row format serde 'org.apache.hadoop.hive.serde2.RegexSerDe' with serdeproperties ('input.regex'='{}')"
HEADER = "id,name,born\n"
ROWS = "1,张三,1990-01-05\n2,José,1985-12-31\n3,Ann,2001-07-14\n"
CLEAN = ROWS.replace(",", "\t").splitlines()


def load(hive, definition, content, name="f.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return hive.execute(f"create table t {definition}; load data local inpath '{name}' into table t").warnings


def statements(warning):
    return re.search(r": ((ALTER|SET|SELECT) .*)", warning)[1]


def rows_after(hive, warnings):
    """Those of the advised query, if there is one."""
    script = "; ".join(map(statements, warnings))
    return hive.execute(script if "SELECT" in script else f"{script}; select * from t").to_lines()


def people(content, *causes, format_=COMMAS):
    return f"{PEOPLE} {format_}", content, causes, CLEAN


def value(hive_type, texts, cause, rows):
    content = "".join(f"x;{text}\n" for text in texts)
    return f"(k string, v {hive_type}) row format delimited fields terminated by '\\073'", content, [cause], rows


FIXED = {
    "t for a tab": people(ROWS.replace(",", "\t"), r"A tab is written '\t'", format_=COMMAS.replace(",", "t")),
    "default delimiter": people(ROWS, r"the table takes '\001'", format_=""),
    "semicolons": people(ROWS.replace(",", ";"), "by semicolons (line 2: '2;José;1985-12-31')"),
    "bars": people(ROWS.replace(",", "|"), "by '|'"),
    "spaces": people(ROWS.replace(",", " "), "by spaces"),
    "aligned": people(" 1  张三  1990-01-05\n 2  José  1985-12-31\n 3  Ann   2001-07-14\n", "runs of spaces"),
    "full-width commas": people(ROWS.replace(",", "，"), "by full-width commas"),
    "a full-width comma for a plain one": people(ROWS, "a single byte of '，'", format_=COMMAS.replace(",", "，")),
    "two characters": people(ROWS.replace(",", "||"), "only a single byte", format_=COMMAS.replace(",", "||")),
    "section signs": people(ROWS.replace(",", "§"), "only a single byte", format_=COMMAS.replace(",", "§")),
    "CSV with semicolons": people(ROWS.replace(",", ";"), "by semicolons", format_=OPEN_CSV),
    "header": people(HEADER + ROWS, "line 1 is a header ('id,name,born')"),
    "header in other words": people("工号,员工,生日\n" + ROWS, "line 1 is a header"),
    "delimiter and header": people((HEADER + ROWS).replace(",", "\t"), "by tabs", "is a header"),
    "sep line": people("sep=;\n" + (HEADER + ROWS).replace(",", ";"), "by semicolons", "note of the separator"),
    "title": people("2024年名单,,\n\n" + HEADER + ROWS, "is a title ('2024年名单,,'), line 2 is empty and line 3"),
    "total": people(ROWS + "\n合计,3,\n", "line 4 is empty and line 5 is a footer or a total"),
    "separators below": people(ROWS + ",,\n,,\n", "line 4 has only separators"),
    "empty line": people(ROWS.replace("\n", "\n\n", 1), "line 2 is empty"),
    "header again": people(HEADER + ROWS.replace("\n", "\n" + HEADER, 1), "line 1 is a header", "line 3 is a header"),
    "no header": people(ROWS, "skips it as a header", format_=f"{COMMAS} tblproperties ('skip.header.line.count'='1')"),
    "no footer": people(ROWS, "skips it as a footer", format_=f"{COMMAS} tblproperties ('skip.footer.line.count'='1')"),
    "all quoted": people(re.sub(r"[^,\n]+", r'"\g<0>"', ROWS), "keeps the quotes"),
    "padding": people(ROWS.replace(",", " , "), "spaces around a value of id, '1 '"),
    "GBK": people(ROWS.encode("gbk"), "looks like GBK, in which line 1 has '张三"),
    "not GBK": people(ROWS, "looks like UTF-8", format_=f"{COMMAS} tblproperties ('serialization.encoding'='GBK')"),
    "GB18030": (f"{TEXTS} {COMMAS}", "张三,𠮷林\n".encode("gb18030"), ["GB18030"], ["张三\t𠮷林"]),
    "Windows-1252": (f"{TEXTS} {COMMAS}", "Zoë,Köln €\n".encode("cp1252"), ["windows-1252"], ["Zoë\tKöln €"]),
    "accents in pairs": (f"{TEXTS} {COMMAS}", "Größe,ação\n".encode("latin-1"), ["windows-1252"], ["Größe\tação"]),
    "header over texts": (f"{TEXTS} {COMMAS}", "Name,City\nAnn,Oslo\n", ["is a header"], ["Ann\tOslo"]),
    "Chinese header over texts": (f"{TEXTS} {COMMAS}", "姓名,城市\n张三,北京\n", ["is a header"], ["张三\t北京"]),
    "quoted comma": (f"{TEXTS} {COMMAS}", 'Bo,Oslo\n"Lee, Ann",Rome\n', ["line 2"], ["Bo\tOslo", "Lee, Ann\tRome"]),
    "order": (f"{PEOPLE} {COMMAS}", "name,id,born\nA,1,2001-07-14\n", ["header", "order"], ["A\t1\t2001-07-14"]),
    "order in CSV": (f"{TEXTS} {OPEN_CSV}", "city,name\nOslo,Ann\n", ["header", "order"], ["Oslo\tAnn"]),
    "more fields": (f"{TEXTS} {COMMAS}", "Ann,Oslo,x\n", ["3 fields for 2 columns"], ["Ann\tOslo\tx"]),
    "fewer fields": (f"{PEOPLE} {COMMAS}", "1,Ann\n2,Bo\n", ["born will be NULL"], ["1\tAnn", "2\tBo"]),
    "slashed date": value("date", ["2024/1/5", "2024-02-06"], "yyyy/M/d", ["2024-01-05", "2024-02-06"]),
    "dotted date": value("date", ["05.01.2024"], "'05.01.2024' on line 1 is written as d.M.yyyy", ["2024-01-05"]),
    "ambiguous date": value("date", ["05/01/2024"], "d/M/yyyy or perhaps as M/d/yyyy", ["2024-01-05"]),
    "time in a date": value("date", ["2024-01-05 08:30:00"], "a time of day", ["x\t2024-01-05 08:30:00"]),
    "slashed timestamp": value("timestamp", ["2024/1/5 8:30"], "yyyy/M/d H:mm", ["x\t2024-01-05 08:30:00"]),
    "thousands": value("double", ["1,234.50", "7.25"], "commas between thousands", ["1234.5", "7.25"]),
    "decimal comma": value("double", ["1,5", "1.234,25"], "a decimal comma", ["1.5", "1234.25"]),
    "currency": value("double", ["¥1,200.5", "3元"], "a currency", ["1200.5", "3.0"]),
    "percent": value("double", ["12.5%"], "a percentage", ["0.125"]),
    "yes and no": value("boolean", ["Yes", "否"], "not true or false", ["true", "false"]),
    "overflow": value("int", ["13800138000"], "too large", ["x\t13800138000"]),
    "null marker": value("string", ["NULL"], "marker for NULL", ["x\tNULL"]),
    "fraction": value("int", ["1.5"], "loses its fraction", ["x\t1.5"]),
    "long text": value("varchar(2)", ["乌鲁木齐"], "all but 2 characters", ["x\t乌鲁木齐"]),
    "items": value("array<int>", ["1|2", "3"], "items of v are separated by '|'", ["x\t[1,2]", "x\t[3]"]),
    "map": (f"(k int, v map<string,int>) {COMMAS}", "1,a:1|b:2\n", ["items", "keys"], ['1\t{"a":1,"b":2}']),
    "lost backslashes": ("(n int, w string) " + REGEX.format(r"(\d+) (\w+)"), "1 a\n", ["doubled"], ["1\ta"]),
    "short pattern": ("(n int) " + REGEX.format("([0-9]+) "), "1 a\n2 b\n", ["2 of the 2 lines"], ["1", "2"]),
    "JSON as text": (TEXTS, '{"name": "Ann", "city": "Oslo"}\n', ["JSON objects"], ["Ann\tOslo"]),
}


@pytest.mark.parametrize(("definition", "content", "causes", "rows"), FIXED.values(), ids=FIXED)
def test_a_warning_names_the_cause_and_its_statements_mend_it(hive, definition, content, causes, rows):
    warnings = load(hive, definition, content)
    assert len(warnings) == len(causes), warnings
    for warning, cause in zip(warnings, causes, strict=True):
        assert warning.startswith("f.csv: ")
        assert cause in warning
    assert rows_after(hive, warnings) == rows


def zipped(name):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, ROWS)
    return data.getvalue()


BEYOND_A_STATEMENT = {
    "UTF-16": (COMMAS, ROWS.encode("utf-16"), "encoded as UTF-16"),
    "UTF-16 without a mark": (COMMAS, (HEADER + ROWS).encode("utf-16-le"), "encoded as UTF-16"),
    "workbook": (COMMAS, zipped("[Content_Types].xml"), "Excel workbook"),
    "zip": (COMMAS, zipped("people.csv"), "zip archive"),
    "gzip": (COMMAS, gzip.compress(ROWS.encode()), "name it f.csv.gz"),
    "binary": (COMMAS, bytes(range(256)), "not text"),
    "bad byte": (COMMAS, ROWS.encode().replace(b"Ann", b"A\xffn"), "line 3 has bytes that are not UTF-8"),
    "GBK in CSV": (OPEN_CSV, ROWS.encode("gbk"), "OpenCSVSerde reads only UTF-8"),
    "line break": (OPEN_CSV, ROWS.replace("Ann", '"Ann\nLee"'), "line 3 holds a line break"),
    "comma in a value": (COMMAS, ROWS.replace("Ann", "Lee,Ann"), "has 4 fields for 3 columns"),
    "JSON array": (JSON, '[{"id": 1}]', "JSON array"),
    "JSON over lines": (JSON, '{\n  "id": 1\n}\n', "line 1 is not one whole JSON object"),
    "JSON of other keys": (JSON, '{"key": 1}\n', "no column is named"),
    "JSON of other types": (JSON, '{"id": "x"}\n', "queries will fail"),
}


@pytest.mark.parametrize(("format_", "content", "cause"), BEYOND_A_STATEMENT.values(), ids=BEYOND_A_STATEMENT)
def test_what_no_statement_mends_is_named_once(hive, format_, content, cause):
    (warning,) = load(hive, f"{PEOPLE} {format_}", content)
    assert cause in warning


FITTING = {
    "mark and CRLF": (f"{PEOPLE} {COMMAS}", "\ufeff" + ROWS.replace("\n", "\r\n")),
    "ordinary NULLs": (f"{PEOPLE} {COMMAS}", ",Bo,\n" + ROWS + "\\N,Cy,\\N\n"),
    "separator at each end": (f"{PEOPLE} {COMMAS}", ROWS.replace("\n", ",\n")),
    "skipped header": (f"{PEOPLE} {COMMAS} tblproperties ('skip.header.line.count'='1')", HEADER + ROWS),
    "header of years": (f"(a string, b int) {COMMAS} tblproperties ('skip.header.line.count'='1')", "x,2024\ny,5\n"),
    "whole lines": ("(line string)", HEADER + '\n  "a", b \n' + ROWS + "total\n"),
    "one column with NULLs": ("(n int)", "\n1\n\n2\n\n"),
    "a quoted title": (f"{TEXTS} {COMMAS}", 'Ann,Oslo\n"Bo",Rome\nCy,5" disk\n'),
    "codes among numbers": (f"{TEXTS} {COMMAS}", "A7,Oslo\n12,Rome\n13,Bern\n14,Riga\n"),
    "other delimiters in values": (f"{TEXTS} {COMMAS}", "a;b,c d\ne;f,g h\n"),
    "escaped": (f"{TEXTS} {COMMAS} escaped by '\\\\'", "Lee\\, Ann,Oslo\n"),
    "declared GBK": (f"{PEOPLE} {COMMAS} tblproperties ('serialization.encoding'='GBK')", ROWS.encode("gbk")),
    "single items": (f"(k int, v array<string>) {COMMAS}", "1,http://a\n2,b c\n"),
    "empty": (f"{PEOPLE} {COMMAS}", ""),
    "cut inside a character": (f"{TEXTS} {COMMAS}", ("张" * 400 + ",北京\n") * 100),
    "one long line": (f"{TEXTS} {COMMAS}", "张" * 30_000 + ",北京\n"),
}


@pytest.mark.parametrize(("definition", "content"), FITTING.values(), ids=FITTING)
def test_a_file_that_fits_gets_no_warning(hive, definition, content):
    assert load(hive, definition, content) == []


def test_the_end_of_a_long_file_is_sampled(hive):
    (warning,) = load(hive, f"{PEOPLE} {COMMAS}", ROWS * 2000 + "Total,6000,\n")
    assert "the last line is a footer or a total" in warning


def test_a_compressed_file_is_sampled(hive):
    warnings = load(hive, f"{PEOPLE} {COMMAS}", bz2.compress((HEADER + ROWS).encode()), "f.bz2")
    assert rows_after(hive, warnings) == CLEAN


def test_a_damaged_file_is_loaded_and_named(hive, folder):
    (warning,) = load(hive, PEOPLE, gzip.compress(ROWS.encode())[:-12], "f.gz")
    assert "f.gz is damaged" in warning
    assert (folder / "warehouse/t/f.gz").exists()


def test_a_fix_that_could_spoil_older_files_says_so(hive):
    load(hive, f"{PEOPLE} {COMMAS}", ROWS)
    Path("g.csv").write_text(HEADER + ROWS, encoding="utf-8")
    (warning,) = hive.execute("load data local inpath 'g.csv' into table t").warnings
    assert "if that suits the other files too" in warning


def test_an_external_table_warns_once_for_files_alike(hive, folder):
    (folder / "in").mkdir()
    for name in "ab":
        (folder / "in" / name).write_text(ROWS, encoding="utf-8")
    warnings = hive.execute(f"create external table t {PEOPLE} location '{folder}/in'").warnings
    assert len(warnings) == 1
    assert rows_after(hive, warnings) == CLEAN * 2


def test_an_external_table_over_another_format_is_told_which(hive, folder):
    hive.execute("create table o stored as orc as select 1 id")
    warnings = hive.execute(f"create external table t (id int) location '{folder}/warehouse/o'").warnings
    assert rows_after(hive, warnings) == ["1"]


def test_the_fix_is_for_the_partition_and_keeps_odd_names_as_text(hive):
    Path("f.csv").write_text("13800138000;a\n")
    warnings = hive.execute(
        f"create table `order` (`from` int, s string) partitioned by (`to` string) {COMMAS};"
        r"load data local inpath 'f.csv' into table `order` partition (`to`='it\'s\; x')"
    ).warnings
    hive.execute("; ".join(map(statements, warnings)))
    assert hive.execute("select * from `order`").to_lines() == ["13800138000\ta\tit's; x"]


@pytest.mark.parametrize(("statement", "count"), [("msck repair table t", 3), ("alter table t add partition (p=1)", 1)])
def test_only_the_first_new_partitions_are_sampled(hive, folder, statement, count):
    for number in range(1, 6):
        (folder / f"in/p={number}").mkdir(parents=True)
        (folder / f"in/p={number}/f").write_text(ROWS, encoding="utf-8")
    hive.execute(f"create external table t {PEOPLE} partitioned by (p int) location '{folder}/in'")
    warnings = hive.execute(statement).warnings
    assert [warning.partition(":")[0] for warning in warnings] == [f"p={n + 1}/f" for n in range(count)]
    assert rows_after(hive, warnings)[:3] == [f"{row}\t1" for row in CLEAN]


def test_a_check_that_breaks_does_not_fail_the_statement(hive, monkeypatch):
    monkeypatch.setattr("hive_kernel.storage.fit.Definition", None)
    assert load(hive, f"{PEOPLE} {COMMAS}", ROWS) == []
    assert hive.execute("select * from t").to_lines() == CLEAN


def test_a_very_wide_padded_file_is_not_given_a_pattern(hive, folder):
    (folder / "wide.csv").write_text(" a ," * 499 + "a\n")
    columns = ", ".join(f"c{at} string" for at in range(500))
    hive.execute(f"create table t ({columns}) row format delimited fields terminated by ','")
    [warning] = hive.execute("load data local inpath 'wide.csv' into table t").warnings
    assert "SELECT trim(c0)" in warning


@pytest.mark.parametrize("stored_as", ["orc", "parquet"])
def test_a_columnar_file_with_other_names_or_types_is_warned_of(hive, stored_as):
    def load(name, columns):
        hive.execute(f"create table {name} ({columns}) stored as {stored_as}")
        return hive.execute(f"load data local inpath 'warehouse/source' into table {name}").warnings

    hive.execute(f"create table source stored as {stored_as} as select 1 id, cast(null as string) note")
    assert load("same", "id int, note string") == []
    assert "queries will fail. The column id is array<int>" in load("typed", "id array<int>")[0]
    [warning] = load("named", "key int, note string")
    assert "no column named key" in warning
    assert hive.execute(f"{warning.rpartition(': ')[2]}; select key from named").to_lines() == ["1"]
