import warnings
from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal

from hive_kernel import HiveError, dbapi

AWKWARD = [
    "it's",
    'a "b"',
    "\\",
    "${x}",
    "${hivevar:x}",
    "a;b",
    "-- c",
    "/* d",
    "? :x",
    "`",
    "北京😀",
    "",
    "\\%",
    "\\n",
]
SPOILT_AS_TEXT = ["a\nb", "a\r", "\x01", "\\N"]
EVERY_TYPE = """select 1Y t, 2S s, 3 i, 9007199254740993L b, float(1.5) f, 2.5D d, 1.25BD * 3 m, true o, 'x' x,
    unhex('00ff') y, date '2024-05-01' dt, timestamp '2024-05-01 01:02:03.123456789' ts, array(1Y, null) a,
    map(1, 'a') p, named_struct('a', 1S) r, cast(null as int) n"""


@pytest.fixture
def connection(folder):
    with dbapi.connect(warehouse=folder / "warehouse", hivevar={"x": "7"}) as opened:
        yield opened


@pytest.fixture
def cursor(connection):
    return connection.cursor()


def raised(action, *arguments, **options):
    with pytest.raises(HiveError) as caught:
        action(*arguments, **options)
    return caught.value


def test_a_parameter_stays_a_value_whatever_it_holds(cursor):
    values = [*AWKWARD, *SPOILT_AS_TEXT, -3, 1.5, Decimal("-0.25"), True, None, b"\0\xff", date(2024, 5, 1), [1, 2]]
    assert cursor.execute(f"select {', '.join('?' * len(values))}", values).fetchall() == [tuple(values)]
    assert cursor.execute("select 5-?, 5 -?-1", [-3, -1]).fetchone() == (8, 5)


def test_markers_count_only_outside_quotes_comments_variables_and_types(cursor):
    cursor.execute('select \'?\' as `a?`, /* ? */ ${hivevar:x}, ? -- ?\n, "\\"?"', [1])
    assert cursor.fetchone() == ("?", 7, 1, '"?')
    script = """set hivevar:y=:n?;
        create table t (s struct<n:int, m :array<struct<n:int>>>, c struct<`n`:string>) comment :note;
        select ':n', :n, ${hivevar:x}+:n, '${y}', 1<:n,:N limit :n"""
    cursor.execute(script, {"n": 2, "N": 3, "note": "mine", "unused": object()})
    assert cursor.fetchone() == (":n", 2, 9, ":n?", True, 3)
    assert cursor.execute("show tblproperties t ('comment')").fetchone()[0] == "mine"


def test_a_list_after_in_is_its_values(cursor):
    query = "select 1 in ?, 1 in (?), 1 not in ?, 1 in ?, (1, 'a') in ?"
    assert cursor.execute(query, [[1, 2], {3}, [], (), [(1, "a")]]).fetchone() == (True, False, True, False, True)


@pytest.mark.parametrize("texts", [AWKWARD, SPOILT_AS_TEXT])
def test_executemany_inserts_all_rows_at_once(cursor, folder, texts):
    cursor.execute("create table t (n int, s string, b boolean, d decimal(30,2), ts timestamp) stored as parquet")
    rows = [(-n, text, n % 2 == 0, Decimal(10**25) + n, datetime(2024, 5, 1, n)) for n, text in enumerate(texts)]
    assert cursor.executemany("insert into t values (?, ?, ?, ?, ?); -- all", iter(rows)).rowcount == len(rows)
    assert cursor.execute("select * from t").fetchall() == rows
    assert len(list((folder / "warehouse/t").iterdir())) == 1
    assert cursor.executemany("insert into t values (?, ?, ?, ?, ?)", []).rowcount == 0


def test_executemany_inserts_once_for_each_partition(cursor, folder):
    cursor.execute("create table t (data binary, n int) partitioned by (k string) stored as parquet")
    rows = [{"k": "a", "data": b"\xff"}, {"k": "b", "data": None}, {"k": "a", "data": b""}]
    assert cursor.executemany("insert into t partition (k = :k) values (:data, - 1)", rows).rowcount == 3
    assert list(cursor.execute("select * from t")) == [(b"\xff", -1, "a"), (b"", -1, "a"), (None, -1, "b")]
    assert len(list((folder / "warehouse/t/k=a").iterdir())) == 1


@pytest.mark.parametrize(
    ("query", "parameters", "message"),
    [
        ("select ?, ?", [1], "has 2 of ?, and the parameters have 1"),
        ("select '?'", [1], "Inside quotes"),
        ("select ?", "a", "a sequence or a mapping, not str"),
        ("select ?", {"a": 1}, "With a mapping, write :name"),
        ("select :a", [1], "With a sequence, write ?"),
        ("select :dya", {"day": 1, "dyas": 2}, "no dya. Did you mean dyas?"),
        ("select 1, ?", [dbapi.Time(1, 2, 3)], "Parameter 1 is of the type time"),
        ("insert into t values (?, 1), (2)", ["\n"], "same number of values"),
    ],
)
def test_parameters_that_do_not_fit_are_refused_before_anything_runs(cursor, query, parameters, message):
    with pytest.raises(dbapi.ProgrammingError) as caught:
        cursor.execute(f"create database early; {query}", parameters)
    assert message in caught.value.message
    assert cursor.execute("show databases").fetchall() == [("default",)]


@pytest.mark.filterwarnings("ignore::hive_kernel.dbapi.Warning")
def test_a_parameter_keeps_its_type_in_the_values_of_a_merge(cursor):
    cursor.execute("""create table t (n int, x double) clustered by (n) into 1 buckets stored as orc
        tblproperties ('transactional' = 'true')""")
    merge = "merge into t using (select 0 n) s on s.n = t.n when not matched then insert values "
    cursor.execute(merge + "(if(? > ? and 2 in ?, 1, -1), ?)", [10.0, 9.0, [2, 3], 0.5])
    cursor.execute(f"{merge} ?; {merge} (?)", [(2, 1.5), (3, None)])
    assert cursor.execute("select * from t order by n").fetchall() == [(1, 0.5), (2, 1.5), (3, None)]


def test_executemany_does_not_take_the_columns_of_a_frame_for_rows(cursor):
    square = pl.DataFrame({"a": [1, 2], "b": [3, 4]})
    assert "for each row" in raised(cursor.executemany, "select ?, ?", square).message
    assert cursor.executemany("select ?, ?", square.rows()).fetchall() == [(2, 4)]


def test_rows_are_fetched_once_in_any_mix_of_ways(cursor):
    cursor.execute("select explode(array(0, 1, 2, 3, 4, 5, 6, 7)) as n")
    cursor.arraysize = 2
    assert (cursor.rowcount, cursor.fetchone(), cursor.fetchmany(), next(cursor)) == (8, (0,), [(1,), (2,)], (3,))
    assert cursor.fetch_arrow_table(2).to_pydict() == {"n": [4, 5]}
    assert (cursor.fetchall(), cursor.fetchall(), cursor.fetchone()) == ([(6,), (7,)], [], None)


def test_the_description_has_hives_types(cursor):
    assert (cursor.description, cursor.rowcount) == (None, -1)
    cursor.execute("select 1.5BD m, cast('a' as varchar(3)) v, current_date d, binary('a') b, array(1) a")
    assert cursor.description[:2] == [
        ("m", "decimal(2,1)", None, None, 2, 1, True),
        ("v", "varchar(3)", None, 3, None, None, True),
    ]
    kinds = [dbapi.NUMBER, dbapi.STRING, dbapi.DATETIME, dbapi.BINARY, dbapi.ROWID]
    assert [[kind == column[1] for kind in kinds].count(True) for column in cursor.description] == [1, 1, 1, 1, 0]
    assert [column[1] for column in cursor.description[:4]] == kinds[:4]


@pytest.mark.filterwarnings("ignore::hive_kernel.dbapi.Warning")
def test_each_failure_has_its_class_and_is_a_hive_error(connection, cursor):
    failures = {
        "select 1;\nselect * from nowhere": dbapi.ProgrammingError,
        "show locks": dbapi.NotSupportedError,
        "create table t (n int not null); insert into t values (null)": dbapi.IntegrityError,
        "select assert_true(false)": dbapi.OperationalError,
    }
    errors = [raised(cursor.execute, script) for script in failures]
    assert list(map(type, errors)) == list(failures.values())
    assert (errors[0].code, errors[0].line) == (10001, 2)
    assert type(raised(cursor.fetchall)) is dbapi.ProgrammingError
    assert type(raised(cursor.execute("select date_add('9999-12-31', 1)").fetchall)) is dbapi.DataError
    assert type(raised(connection.rollback)) is dbapi.NotSupportedError
    assert type(raised(dbapi.connect, "name", warehouse="folder")) is dbapi.ProgrammingError
    connection.commit()
    connection.close()
    for action in (connection.commit, connection.cursor, cursor.fetchone):
        assert type(raised(action)) is dbapi.InterfaceError


@pytest.mark.filterwarnings("ignore::hive_kernel.dbapi.Warning")
def test_rowcount_adds_up_what_executemany_changed(cursor):
    cursor.execute("""create table t (n int) clustered by (n) into 1 buckets stored as orc
        tblproperties ('transactional' = 'true')""")
    assert cursor.rowcount == -1
    cursor.execute("insert into t values ?", [[(1,), (1,), (2,), (3,)]])
    assert cursor.executemany("delete from t where n = ?", [[1], [3]]).rowcount == 3


def test_a_warning_is_issued_at_the_callers_line_and_kept(cursor):
    with pytest.warns(dbapi.Warning, match="NOT IN is never true") as caught:
        cursor.execute("select 1 not in ?", [[2, None]])
    assert caught[0].filename == __file__
    assert cursor.messages == [(dbapi.Warning, caught[0].message)]
    assert cursor.execute("select 1").messages == []


def test_polars_reads_exact_types_also_in_batches_and_without_rows(connection):
    exact = connection.session.execute(EVERY_TYPE).to_polars()
    assert_frame_equal(pl.read_database(EVERY_TYPE, connection), exact)
    empty = pl.read_database(f"{EVERY_TYPE} limit ?", connection, execute_options={"parameters": [0]})
    assert empty.schema == {**exact.schema, "ts": pl.Datetime("us")}
    batches = pl.read_database("select explode(array(null, null, 1Y))", connection, iter_batches=True, batch_size=2)
    assert [(batch.height, *batch.dtypes) for batch in batches] == [(2, pl.Int8), (1, pl.Int8)]


def test_pandas_reads_values_also_in_chunks_and_without_rows(connection):
    query = "select n, 0.10BD m from (select explode(array(9007199254740993L, null, 1L)) n) t limit :most"
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "pandas only supports")
        chunks = list(pd.read_sql(query, connection, params={"most": 3}, chunksize=2, dtype_backend="pyarrow"))
        whole = pd.read_sql(query, connection, params={"most": 1}, coerce_float=False)
        empty = pd.read_sql(query, connection, params={"most": 0})
    assert chunks[0]["n"].tolist() == [9007199254740993, pd.NA]
    assert whole.to_dict("list") == {"n": [9007199254740993], "m": [Decimal("0.1")]}
    assert (len(chunks[1]), len(empty), list(empty)) == (1, 0, ["n", "m"])


def test_a_result_is_an_arrow_stream_that_can_be_read_again(hive):
    result = hive.execute(EVERY_TYPE)
    assert pa.table(result).equals(result.to_arrow())
    assert_frame_equal(pl.DataFrame(result), result.to_polars())


def test_a_registered_result_keeps_hives_types(hive):
    result = hive.execute(f"{EVERY_TYPE}, cast('a' as char(2)) c, map(string(null), 1) k, interval '1' month v, null z")
    hive.register("kept", result)
    again = hive.execute("select * from kept")
    assert (again.schema, again.to_lines()) == (result.schema, result.to_lines())
