"""Many rows take shortcuts that a few rows, or an unusual spelling, do not. Both ways must give the same answers."""

import hashlib
import random
import zlib

import polars as pl
import pytest


@pytest.fixture
def answers(hive):
    """The values of some expressions of `s`, for each of the texts."""

    def of(texts, *expressions):
        hive.register("t", pl.DataFrame({"s": texts}, {"s": pl.String}))
        return list(hive.execute(f"select {', '.join(expressions)} from t"))

    return of


def test_json_among_many_documents_is_read_as_among_few(answers):
    values = ["1", "-0", "1.50", "[1.50]", "12345678.5", "[12345678.5]", "1e3", "0.0001", "null", "true", '""', "01"]
    values += [r'"a\"b"', r'"\u4e2d\/"', r'["\u001f"]', r'"\ud83d"', r'"\q"', '"\t"', "[1,]", "[1 2]", "[[], {}]"]
    values += ['{"b":1,"c":2}', '{"b":1,"b":2}', '{ "c" : 1.0 }', '[{"b":1},{"b":2}]', r'{"\u0062":3}', '{"bb":1}']
    shapes = ['{"a":%s}', '{"x":%s,"a":{"b":7}}', '{"a":{"b":7},"a":%s} more', '{"a":{"b":%s},"ab":1', "[%s]"]
    # The shortcut needs 256 KB in a batch, and each core gets one. Once over, these are 135 KB.
    documents = [None, *((shape % value).ljust(1000) for shape in shapes for value in values)]
    calls = [f"get_json_object(s, '{path}')" for path in ("$.a", "$.a.b", "$.a[1]", "$[0].b")]
    assert answers(documents * 40, *calls) == answers(documents, *calls) * 40


def test_a_plain_url_has_the_parts_of_one_in_capitals(answers):
    sites, paths = ["a.b", "h:80", "h:x", "u@h", "h&id=0", ""], ["", "/", "/p&id=3"]
    ends = ["", " ", "?", "?xid=1&id=é#r", "?a?id=5", "#r?id=9"]
    urls = [f"://{site}{path}{end}" for site in sites for path in paths for end in ends]
    parts = ["'HOST'", "'AUTHORITY'", "'PROTOCOL'", "'PATH'", "'FILE'", "'QUERY'", "'REF'", "'QUERY', 'id'"]
    calls = [f"parse_url(s, {part})" for part in parts]
    assert answers([f"http{url}" for url in urls], *calls) == answers([f"HTTP{url}" for url in urls], *calls)


def test_a_blank_after_the_slashes_is_no_host(answers):
    assert answers(["http:// ", "HTTP:// "], "parse_url(s, 'HOST')") == [("",), ("",)]


def test_a_plain_time_is_read_as_one_after_a_space(answers):
    days = ["2020-02-29", "2021-02-29", "2021-13-01", "1582-10-10", "1500-03-01", "9999-12-31", "2021-07-081"]
    texts = [day + time for day in days for time in ("", " 23:59:59", " 23:59:60", " 24:00:00", " 01:02:03.5", "５")]
    calls = ["string(to_date(s))", "unix_timestamp(s)", "string(timestamp(s))", "hour(s)"]
    assert answers(texts, *calls) == answers([f" {text}" for text in texts], *calls)


def test_a_plain_pattern_writes_what_a_longer_one_starts_with(answers):
    seconds = [None, *(str(sign * 10**power) for power in range(16) for sign in (1, -1))]
    calls = [f"from_unixtime(bigint(s), 'yyyy年MM/dd HH:mm:ss{more}')" for more in ("", "SSS")]
    for plain, longer in answers(seconds, *calls):
        assert plain == (longer and longer.removesuffix("000"))


@pytest.mark.parametrize(("zone", "start"), [("PST", 1615593600), ("PST", 1636156800), ("Pacific/Apia", 1325030400)])
def test_close_times_have_the_offsets_of_scattered_ones(answers, zone, start):
    seconds = [None, *map(str, range(start, start + 4 * 86_400, 1800))]
    calls = [f"bigint({way}_utc_timestamp(timestamp(double(s)), '{zone}'))" for way in ("from", "to")]
    assert answers(seconds, *calls) == answers([*seconds, "0"], *calls)[:-1]


def test_digests_of_many_values_are_those_of_hashlib(answers):
    texts = [f"é{at}".ljust(size, "x") for at in range(1400) for size in (3, 53, 54, 55, 63, 118)] + ["", "y" * 300]
    expected = [
        (*(hashlib.new(name, data).hexdigest() for name in ("md5", "sha1", "sha256")), zlib.crc32(data))
        for data in map(str.encode, texts)
    ]
    assert answers([*texts, None], "md5(s)", "sha1(s)", "sha2(s, 256)", "crc32(s)") == [*expected, (None,) * 4]


@pytest.mark.parametrize(
    "call",
    [
        "regexp_extract(s, '%s(?<=a=)([0-9])?[0-9]*(?=,|$)', 1)",
        "regexp_extract(s, '%s(?<=a)=|1', 0)",
        "regexp_extract(s, '%s(?<=a=?)[=0-9]', 0)",
        "regexp_replace(s, '%s([^a😀]*)', '$1$1')",
        "regexp_replace(s, '%s^a*', '-')",
        "regexp_replace(s, '%s^a*|1*', '-')",
        "string(size(split(s, '%sa\\\\=')))",
    ],
)
def test_a_regex_in_polars_matches_as_one_that_only_python_can_run(answers, call):
    texts = [None, "", "a=12,a=3", "1a=,", "a=1x a=2\n", "aa😀1a"]
    assert all(quick == slow for quick, slow in answers(texts, call % "", call % "(?!z)"))


def test_a_repeated_group_keeps_its_empty_last_turn(answers):
    in_hive = {
        "regexp_replace(s, '(a*)*', '$1')": "b",
        "regexp_replace(s, '^(a*)+', '[$1]')": "[]b",
        "regexp_replace(s, '(a*)+b', '[$1]')": "[]",
        "regexp_extract(s, '(a*)+(?=b)', 1)": "",
        "regexp_extract(s, '(a*)*b', 1)": "",
        "regexp_extract(s, '(?:(a*))+b', 1)": "",
        "regexp_extract(s, '(a|)+b', 1)": "",
    }
    assert answers(["aab"], *in_hive) == [tuple(in_hive.values())]


@pytest.mark.parametrize(
    "call", ["s like %s", "s rlike %s", "regexp_replace(s, %s, '-')", "regexp_replace(s, %s, s)", "split(s, %s)[1]"]
)
def test_a_pattern_in_a_column_matches_as_a_constant(hive, call):
    texts, patterns = (
        [None, "", "ab", "a\nb", "b%a.", "aaa"],
        ["", "%", "%%", "ab", "a%", "%b", "%a%", "a%b", "_.", "aa"],
    )
    hive.register("t", pl.DataFrame([(s, p) for p in [*patterns, None] for s in texts], ["s", "p"], orient="row"))
    constants = " ".join(f"when '{pattern}' then {call % repr(pattern)}" for pattern in patterns)
    assert all(a == b for a, b in hive.execute(f"select {call % 'p'}, case p {constants} end from t"))


def test_a_constant_seed_goes_on_from_batch_to_batch(hive):
    hive.register("t", pl.DataFrame({"seed": [7] * 250_000}))
    assert list(hive.execute("select count(*) from t where rand(7) = rand(seed)")) == [(250_000,)]


def test_windows_sort_as_order_by_does(hive):
    choose = random.Random(1).choice
    columns = {"n": [-(2**63), 2**63 - 1, 0, 1], "x": [0.0, -0.0, float("nan"), -1.5], "s": ["", "é", "B", "a"]}
    rows = {name: [choose([None, *values]) for _ in range(300)] for name, values in columns.items()}
    hive.register("t", pl.DataFrame(rows).with_columns(id=pl.int_range(300)))
    for keys in ("s desc, n nulls last, x", "x desc nulls first, n > 0, cast(n as decimal(38, 15)) desc"):
        numbered = hive.execute(f"select id, row_number() over (order by {keys}) from t")
        ordered = hive.execute(f"select id, n, x, s from t order by {keys}")
        assert list(numbered) == [(row[0], at) for at, row in enumerate(ordered, 1)]


def test_a_repeated_call_fails_only_in_a_branch_that_is_taken(answers):
    padded = "lpad(s, length(s) - 2, '-')"
    calls = [f"if(length(s) > 2, {padded}, '{otherwise}')" for otherwise in "xy"]
    assert answers(["a", "abc"], *calls) == [("x", "y"), ("a", "a")]
