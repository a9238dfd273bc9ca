import itertools
import math
from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import failure

from hive_kernel import HiveError


@pytest.fixture
def numbers(hive):
    hive.register("t", pl.DataFrame({"n": [0, 1, 2, 2, 4, None]}))
    return hive


def inverse(n, top=1):
    """One over n."""
    return top / n


@pytest.mark.parametrize("by", ["row", "column"])
@pytest.mark.parametrize(
    "value",
    [
        "1Y",
        "float(0.1)",
        "cast(-1.5 as decimal(38,9))",
        "cast('a' as char(3))",
        "unhex('00ff')",
        "timestamp '0001-02-03 04:05:06.5'",
        "array(date '2024-05-01', null)",
        "map('a', array(1.5BD), 'b', array(2.5BD, null))",
        "array(named_struct('t', timestamp '1969-05-01 01:02:03.25', 'm', map(1, true)), null)",
    ],
)
def test_a_value_of_any_type_comes_back_as_it_went(numbers, value, by):
    query = "select {}(if(n > 1, %s, null)) from t" % value  # noqa: UP031
    plain = numbers.execute(query.format(""))
    numbers.register_function("same", lambda x: x, plain.schema[0][1], by=by)
    through = numbers.execute(query.format("same"))
    assert (through.schema, list(through)) == (plain.schema, list(plain))


def test_by_row_it_gets_pythons_values(hive):
    seen = []
    hive.register_function("see", lambda *values: seen.append(values), "int")
    hive.execute("select see(null, 1.5BD, timestamp '2024-05-01 01:02:03', map('a', array(1)), named_struct('x', 'y'))")
    assert seen == [(None, Decimal("1.5"), datetime(2024, 5, 1, 1, 2, 3), {"a": [1]}, {"x": "y"})]


def test_a_map_is_a_dict_also_beside_one_with_a_null_key(numbers):
    numbers.register_function("shown", lambda value: repr(value), "string")
    result = numbers.execute("select shown(array(struct(map(n, 1)))) from t where n = 4 or n is null")
    assert result.to_lines() == ["[{'col1': {4: 1}}]", "[{'col1': {None: 1}}]"]


@pytest.mark.parametrize(
    ("value", "returns", "printed"),
    [
        (3.0, "int", "3"),
        (np.int64(3), "double", "3.0"),
        (0.1, "decimal(3,2)", "0.10"),
        ("2024-05-01 01:02:03.000000009", "timestamp", "2024-05-01 01:02:03.000000009"),
        (pd.Timestamp(1), "timestamp", "1970-01-01 00:00:00.000000001"),
        ("2024-05-01 01:02:03,1234567890", "timestamp", "2024-05-01 01:02:03.123456789"),
        (pl.Series([1], dtype=pl.Datetime("ns")), "array<timestamp>", '["1970-01-01 00:00:00.000000001"]'),
        (pd.NaT, "timestamp", "NULL"),
        (np.ma.array([1, 2], mask=[False, True]), "array<int>", "[1,null]"),
        ({"B": np.array([1])}, "struct<a:int,b:array<int>>", '{"a":null,"b":[1]}'),
    ],
)
def test_a_result_that_keeps_its_value_is_taken(numbers, value, returns, printed):
    numbers.register_function("f", lambda _: value, returns)
    assert numbers.execute("select f(n) from t limit 1").to_lines() == [printed]


@pytest.mark.parametrize("by", ["row", "column"])
@pytest.mark.parametrize(
    ("value", "returns"),
    [
        (1.5, "int"),
        (128, "tinyint"),
        (True, "int"),
        ("1", "int"),
        (1, "string"),
        (1, "boolean"),
        (1e300, "float"),
        (Decimal("1.005"), "decimal(5,2)"),
        (1000, "decimal(5,2)"),
        ("abc", "varchar(2)"),
        (datetime(2024, 5, 1, 8), "date"),
        (date(1582, 10, 10), "timestamp"),
        ("2024-05-01 01:02:03.0000000001", "timestamp"),
        ("2024-05-01 10:30.5", "timestamp"),
        ({"a": 1, "A": 2}, "struct<a:int>"),
        ("ab", "array<string>"),
        ([1.5], "array<int>"),
        ({"c": 1}, "struct<a:int>"),
    ],
)
def test_a_result_that_would_change_fails_the_statement(numbers, value, returns, by):
    numbers.register_function("f", lambda n: value if by == "row" else pl.Series([value] * len(n)), returns, by=by)
    assert "gave a wrong result" in failure(numbers, "select f(n) from t").message


def test_a_failure_names_the_function_the_arguments_and_the_cause(numbers):
    numbers.register_function("inverse", inverse, "double")
    error = failure(numbers, "select 1;\ncreate table u as select inverse(n, 5) from t where n < 9")
    assert error.message.startswith("The Python function inverse(0, 5) raised ZeroDivisionError: division by zero")
    assert (__file__ in error.message, error.line) == (True, 2)
    assert "inverse(0) raised" in failure(numbers, "select inverse(0)").message
    assert failure(numbers, "explain select inverse(1, 2, 3)").message.endswith("Usage: inverse(n[, top])")
    numbers.register_function("short", lambda n: n.head(1), "bigint", by="column")
    assert "it has 1 values for" in failure(numbers, "select short(n) from t").message
    numbers.register_function("zoned", lambda: datetime.now(UTC), "timestamp")
    assert "have no zone" in failure(numbers, "select zoned()").message


@pytest.mark.parametrize("by", ["row", "column"])
@pytest.mark.parametrize(
    ("query", "lines"),
    [
        ("select case when n > 0 then f(n) else -1 end from t", ["-1", "4", "2", "2", "1", "-1"]),
        ("select n from t where n is not null and n > 0 and f(n) = 2", ["2", "2"]),
        ("select m from (select f(n) m from t where n > 0) u where m > 2", ["4"]),
        ("select if(n > 0, f(n), 9) from t where n = 0", ["9"]),
        ("select f(n) from t where n = -1", []),
        ("select f(n), sum(f(n)) from t where n > 0 group by f(n)", ["1\t1", "2\t4", "4\t4"]),
        ("select a.n from t a join (select * from t where n > 2) b on a.n = f(b.n)", ["1"]),
        ("create view v as select f(f(n)) m from t where n = 4; select * from v", ["4"]),
    ],
)
def test_it_is_called_only_for_the_rows_that_reach_it(hive, query, lines, by):
    def four_over(n):
        assert n > 0 if by == "row" else (n > 0).all(ignore_nulls=False)
        return 4 // n

    hive.execute("create table t (n int); insert into t values (0), (1), (2), (2), (4), (null)")
    hive.register_function("f", four_over, "int", by=by)
    assert hive.execute(query).to_lines() == lines


def test_equal_arguments_share_a_call_unless_it_is_not_deterministic(numbers):
    numbers.register("many", pl.DataFrame({"n": [1, None] * 500}))
    for deterministic, shares in ((True, True), (False, False)):
        counter = itertools.count()
        numbers.register_function("f", lambda *_, c=counter: next(c), "int", deterministic=deterministic)
        [counts] = numbers.execute("select count(distinct f(n)), count(distinct f()) from many")
        assert (counts[0] < 1000, counts[1]) == (shares, 1 if shares else 1000)
    numbers.register("zeros", pl.DataFrame({"z": [0.0, -0.0]}))
    numbers.register_function("sign_of", lambda z: math.copysign(1, z), "int")
    assert numbers.execute("select sign_of(z) from zeros").to_lines() == ["1", "-1"]


def test_it_is_listed_described_and_explained(numbers):
    numbers.register_function("Inverse", inverse, "double")
    assert numbers.execute("show functions like 'inv*'").to_lines() == ["inverse"]
    assert numbers.execute("describe function inverse").to_lines() == [
        "inverse(n[, top]) - One over n. A Python function. Returns double."
    ]
    plan = numbers.execute("explain select inverse(n), inverse(4) from t").plan.to_text()
    assert "inverse(n) (type: double), 0.25 (type: double)" in plan


def test_it_hides_a_built_in_function_without_taking_on_its_rules(numbers):
    numbers.register_function("isnull", lambda n: n == 1, "boolean")
    assert numbers.execute("select n from t where isnull(n)").to_lines() == ["1"]
    assert numbers.execute("drop temporary function isnull; select n from t where isnull(n)").to_lines() == ["NULL"]


def test_it_stands_in_for_a_java_class_made_before_or_after(hive):
    refusal = failure(hive, "create temporary function early as 'com.x.Y'; select early(2)").message
    assert "register_function(…, java_class='com.x.Y')" in refusal
    hive.register_function("inverse", inverse, "double", java_class="com.x.Y")
    script = "create temporary function late as 'com.x.Y' using jar 'hdfs:///y.jar'; select early(2), late(4)"
    assert (list(result := hive.execute(script)), result.warnings) == ([(0.5, 0.25)], [])
    assert hive.execute("create function lasting as 'com.x.Y'; select lasting(1)").to_lines() == ["1.0"]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("a b", abs, "int"), {}, "letters, digits and underscores"),
        (("if", abs, "int"), {}, "keyword"),
        (("f", "abs", "int"), {}, "this str is none"),
        (("f", abs, int), {}, "a Hive type as text"),
        (("f", abs, "int, int"), {}, "Expected the end"),
        (("f", abs, "int"), {"by": "batch"}, "'row' or 'column'"),
        (("f", lambda *, key: key, "int"), {}, "only be given by name"),
    ],
)
def test_a_faulty_registration_is_refused(hive, arguments, options, message):
    with pytest.raises(HiveError, match=message):
        hive.register_function(*arguments, **options)
