import sqlite3
from collections import Counter
from contextlib import closing
from functools import partialmethod
from random import Random

import polars as pl
import pytest
from fuzzing import ROUNDS
from random_queries import Queries, inserts
from typed_queries import TypedQueries, tables

OPTIONAL_RULES = ("hive.optimize.ppd", "hive.optimize.constant.propagation", "hive.optimize.remove.identity.project")
SEEDS, QUERIES = range(2 * ROUNDS), 20


@pytest.mark.parametrize("seed", SEEDS)
def test_random_queries_give_the_rows_of_standard_sql(hive, seed):
    """Hive needs its cost-based optimizer for most of these, so they cannot be recorded. SQLite answers instead."""
    random = Random(seed)
    with closing(sqlite3.connect(":memory:")) as standard:
        for statement in inserts(random):
            hive.execute(statement)
            standard.execute(statement)
        for _ in range(QUERIES):
            sql = Queries(random).query()
            result = hive.execute(sql)
            assert Counter(result) == Counter(standard.execute(sql)), sql
            assert "Stage-0" in result.plan.to_text()


@pytest.mark.parametrize("seed", SEEDS)
def test_joins_in_any_order_give_the_rows_of_standard_sql(hive, seed):
    random = Random(f"listed {seed}")
    with closing(sqlite3.connect(":memory:")) as standard:
        for statement in inserts(random):
            hive.execute(statement)
            standard.execute(statement)
        for _ in range(QUERIES):
            sql = Queries(random).listed()
            assert Counter(hive.execute(sql)) == Counter(standard.execute(sql)), sql


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_optional_rules_never_change_an_answer(hive, seed):
    random = Random(f"rules {seed}")
    hive.execute(";".join(inserts(random)))
    plans = set()
    for _ in range(QUERIES // 2):
        sql = Queries(random).query()
        if random.random() < 0.3:
            rollup = (
                f"select a, b, count(*) n from ({sql}) q where {Queries(random).condition('q')} group by cube(a, b)"
            )
            sql = f"select * from ({rollup}) r where {random.choice(['a = 1', 'b is null', 'a < b'])}"
        some = random.sample(OPTIONAL_RULES, random.choice([1, 2]))
        results = [
            hive.execute("".join(f"set {rule}={rule not in off};" for rule in OPTIONAL_RULES) + sql)
            for off in ((), some, OPTIONAL_RULES)
        ]
        assert Counter(results[0]) == Counter(results[1]) == Counter(results[2]), sql
        plans.add(results[0].plan.to_text() == results[2].plan.to_text())
    assert False in plans


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_the_optimizer_of_polars_never_changes_an_answer(hive, seed, monkeypatch):
    random = Random(f"polars {seed}")
    hive.execute(";".join(tables(random)))
    maker = TypedQueries(random)
    queries = [maker.query(2, maker.kinds()) for _ in range(2 * QUERIES)]
    optimized = [Counter(hive.execute(sql)) for sql in queries]
    monkeypatch.setattr(
        pl.LazyFrame, "collect", partialmethod(pl.LazyFrame.collect, optimizations=pl.QueryOptFlags.none())
    )
    for sql, rows in zip(queries, optimized, strict=True):
        assert Counter(hive.execute(sql)) == rows, sql


@pytest.mark.parametrize("seed", SEEDS)
def test_intersect_all_and_except_all_count_copies(hive, seed):
    hive.execute(";".join(inserts(Random(seed))))
    left, right = "select t.a, t.b from t, v", "select u.a, v.b from u, v"
    ours, theirs = Counter(hive.execute(left)), Counter(hive.execute(right))
    assert Counter(hive.execute(f"{left} intersect all {right}")) == ours & theirs
    assert Counter(hive.execute(f"{left} except all {right}")) == ours - theirs
    assert Counter(hive.execute(f"{left} minus {right}")) == Counter(set(ours) - set(theirs))
