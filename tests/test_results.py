from datetime import date, datetime
from decimal import Decimal

import lxml.html
import polars as pl
import pytest

from hive_kernel import HiveError

EVERY_TYPE = """
select 1Y a, 9007199254740993 b, 1.5e0 c, cast(1.5 as decimal(5,2)) d, 'x' e, true f, date '2020-02-29' g,
  timestamp '9999-12-31 23:59:59.5' h, cast('b' as binary) i, null j, array(1, null) k, map('k', 2) l,
  named_struct('at', timestamp '2020-01-01 00:00:00', 'n', array(timestamp '0001-01-01 00:00:00')) m
"""


def test_rows_iterate_as_tuples_of_python_values(hive):
    assert list(hive.execute(EVERY_TYPE)) == [
        (
            *(1, 9007199254740993, 1.5, Decimal("1.50"), "x", True, date(2020, 2, 29)),
            *(datetime(9999, 12, 31, 23, 59, 59, 500000), b"b", None, [1, None], {"k": 2}),
            {"at": datetime(2020, 1, 1), "n": [datetime(1, 1, 1)]},
        )
    ]


def test_frames_keep_exact_types(hive):
    result = hive.execute(EVERY_TYPE)
    assert result.to_polars().dtypes[:8] == [
        *(pl.Int8, pl.Int64, pl.Float64, pl.Decimal(5, 2), pl.String, pl.Boolean, pl.Date, pl.Datetime("us"))
    ]
    assert result.to_arrow().column("d").to_pylist() == [Decimal("1.50")]
    assert result.to_pandas()["b"].tolist() == [9007199254740993]


def test_nested_nulls_and_empty_collections_survive_export(hive):
    hive.execute("create table t (m map<string,timestamp>, s struct<a:int>)")
    hive.execute("insert into t select map('a', timestamp '2020-01-01 00:00:00'), named_struct('a', 1)")
    hive.execute("insert into t (s) select s from t; insert into t (m) select m from t where m is not null")
    at = {"a": datetime(2020, 1, 1)}
    assert list(hive.execute("select * from t")) == [(at, {"a": 1}), (None, {"a": 1}), (at, None)]
    assert list(hive.execute("select map(), array(), map(cast(null as int), 1)")) == [
        ({}, [], [{"key": None, "value": 1}])
    ]


def test_an_empty_result_keeps_its_types(shop):
    result = shop.execute("select id, price, map(id, sold) m from sales where id < 0")
    assert result.schema == [("id", "int"), ("price", "decimal(8,2)"), ("m", "map<int,date>")]
    assert (result.to_lines(), list(result)) == ([], [])
    assert result.to_polars().dtypes == [pl.Int32, pl.Decimal(8, 2), pl.Map(pl.Int32, pl.Date)]


def test_a_statement_without_rows_has_no_schema_and_no_plan(hive):
    result = hive.execute("create table t (a int)")
    assert (result.schema, result.to_lines(), list(result), result.plan, result.warnings) == ([], [], [], None, [])


def test_repeated_names_get_a_suffix_in_a_frame(shop):
    assert shop.execute("select id, id, qty id_1 from sales").to_polars().columns == ["id", "id_2", "id_1"]


def test_nanoseconds_are_kept_or_refused_but_never_wrapped(hive):
    hive.execute(
        "create table t (ts timestamp); insert into t values ('2020-01-01 00:00:00.123456789'), ('9999-12-31')"
    )
    assert hive.execute("select * from t").to_lines() == ["2020-01-01 00:00:00.123456789", "9999-12-31 00:00:00"]
    assert hive.execute("select min(ts) from t").to_polars().to_series().dt.nanosecond().to_list() == [123456789]
    with pytest.raises(HiveError, match="cast the column to string"):
        hive.execute("select * from t").to_polars()


def test_the_grid_shows_types_marks_null_and_escapes_text(hive):
    html = hive.execute("select '<img src=x>' `<b>`, 'NULL' b, cast(null as int) c")._repr_mimebundle_()["text/html"]
    assert '<th>&lt;b&gt;<div class="hive-type">string</div></th>' in html
    assert '<td>&lt;img src=x&gt;</td><td><q>NULL</q></td><td class="hive-number"><i class="hive-null">NULL</i>' in html


def test_the_saved_copy_shows_control_characters(hive):
    assert ">\\001</span>b" in hive.execute(r"select 'a\001b'")._repr_mimebundle_()["text/html"]


def test_a_long_result_shows_its_first_rows_and_its_true_count(hive):
    bundle = hive.execute("select explode(split(space(1999), ' '))")._repr_mimebundle_()
    assert bundle["text/html"].count("<tr>") == 501
    assert bundle["text/plain"].endswith("2,000 rows, of which the first 500 are shown")


def test_the_grid_keeps_indentation_without_its_styles(hive):
    result = hive.execute("create table t (a int); show create table t")
    page = lxml.html.fromstring(result._repr_mimebundle_()["text/html"])
    assert [line.text.removeprefix("\n") for line in page.xpath("//td/pre")] == result.to_lines()


@pytest.mark.parametrize(
    ("columns", "count"),
    [
        ([f"i + {n}" for n in range(20)], "600 rows, of which the first 100 are shown"),
        (["i"] * 1000, "600 rows, of which the first 10 are shown; 1,000 columns, of which the first 200 are shown"),
        (["repeat('x', 400 + i % 2)"], "600 rows, of which the first 74 are shown"),
        (["if(i = 0, space(999999), '')", "i"], "the first 29 are shown; values are cut at 1,000 characters"),
        (["array(repeat('中', 2000 + i))"] * 50, "the first 4 are shown; values are cut at 125 characters"),
    ],
)
def test_the_saved_copy_is_small_and_says_what_it_leaves_out(hive, columns, count):
    selected = ", ".join(f"{column} c{at}" for at, column in enumerate(columns))
    result = hive.execute(f"select {selected} from (select posexplode(split(space(599), ' ')) as (i, s)) t")
    for text in result._repr_mimebundle_().values():
        assert count in text
        assert len(text) < 85_000
