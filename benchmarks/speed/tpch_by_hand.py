"""Six of TPC-H's queries beside Polars written by hand: on one table, on three and six, and with subqueries."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path

import polars as pl
import tpch
from cases import Case, Engine, Suite, Trial, same_rows_in_order
from polars import col

_Scan = Callable[[str], pl.LazyFrame]


def _with_places(number: pl.Expr, scale: int) -> pl.Expr:
    """Polars' product of decimals has only the places of its longer factor, which would round the answers."""
    return number.cast(pl.Decimal(38, scale))


_REVENUE = _with_places(col("l_extendedprice"), 4) * (1 - col("l_discount"))


def _q1(scan: _Scan) -> pl.LazyFrame:
    return (
        scan("lineitem")
        .filter(col("l_shipdate") <= date(1998, 9, 2))
        .group_by("l_returnflag", "l_linestatus")
        .agg(
            col("l_quantity", "l_extendedprice").sum(),
            _REVENUE.sum().alias("discounted"),
            (_with_places(_REVENUE, 6) * (1 + col("l_tax"))).sum().alias("charged"),
            col("l_quantity", "l_extendedprice", "l_discount").mean().name.prefix("mean "),
            pl.len(),
        )
        .sort("l_returnflag", "l_linestatus")
    )


def _q3(scan: _Scan) -> pl.LazyFrame:
    day = date(1995, 3, 15)
    return (
        scan("customer")
        .filter(c_mktsegment="BUILDING")
        .join(scan("orders").filter(col("o_orderdate") < day), left_on="c_custkey", right_on="o_custkey")
        .join(scan("lineitem").filter(col("l_shipdate") > day), left_on="o_orderkey", right_on="l_orderkey")
        .group_by("o_orderkey", "o_orderdate", "o_shippriority")
        .agg(revenue=_REVENUE.sum())
        .sort("revenue", "o_orderdate", descending=[True, False])
        .select("o_orderkey", "revenue", "o_orderdate", "o_shippriority")
        .head(10)
    )


def _q4(scan: _Scan) -> pl.LazyFrame:
    late = scan("lineitem").filter(col("l_commitdate") < col("l_receiptdate"))
    return (
        scan("orders")
        .filter(col("o_orderdate").is_between(date(1993, 7, 1), date(1993, 10, 1), "left"))
        .join(late, how="semi", left_on="o_orderkey", right_on="l_orderkey")
        .group_by("o_orderpriority")
        .len()
        .sort("o_orderpriority")
    )


def _q5(scan: _Scan) -> pl.LazyFrame:
    orders = scan("orders").filter(col("o_orderdate").is_between(date(1994, 1, 1), date(1995, 1, 1), "left"))
    return (
        scan("region")
        .filter(r_name="ASIA")
        .join(scan("nation"), left_on="r_regionkey", right_on="n_regionkey")
        .join(scan("customer"), left_on="n_nationkey", right_on="c_nationkey")
        .join(orders, left_on="c_custkey", right_on="o_custkey")
        .join(scan("lineitem"), left_on="o_orderkey", right_on="l_orderkey")
        .join(scan("supplier"), left_on=["l_suppkey", "n_nationkey"], right_on=["s_suppkey", "s_nationkey"])
        .group_by("n_name")
        .agg(revenue=_REVENUE.sum())
        .sort("revenue", descending=True)
    )


def _q6(scan: _Scan) -> pl.LazyFrame:
    return (
        scan("lineitem")
        .filter(
            col("l_shipdate").is_between(date(1994, 1, 1), date(1995, 1, 1), "left"),
            col("l_discount").is_between(Decimal("0.05"), Decimal("0.07")),
            col("l_quantity") < 24,
        )
        .select((_with_places(col("l_extendedprice"), 4) * col("l_discount")).sum())
    )


def _q18(scan: _Scan) -> pl.LazyFrame:
    large = scan("lineitem").group_by("l_orderkey").agg(col("l_quantity").sum()).filter(col("l_quantity") > 300)
    return (
        scan("orders")
        .join(large, how="semi", left_on="o_orderkey", right_on="l_orderkey")
        .join(scan("customer"), left_on="o_custkey", right_on="c_custkey")
        .join(scan("lineitem"), left_on="o_orderkey", right_on="l_orderkey")
        .group_by("c_name", "o_custkey", "o_orderkey", "o_orderdate", "o_totalprice")
        .agg(col("l_quantity").sum())
        .sort("o_totalprice", "o_orderdate", descending=[True, False])
        .head(100)
    )


_BY_HAND = {"Q1": _q1, "Q3": _q3, "Q4": _q4, "Q5": _q5, "Q6": _q6, "Q18": _q18}


@contextmanager
def _by_hand(files: dict[str, Path], name: str) -> Iterator[Trial]:
    yield Trial(lambda: _BY_HAND[name](lambda table: pl.scan_parquet(files[table])).collect())


def cases(data: Path, scale: float) -> list[Case]:
    files = tpch.tables(data, scale)
    return [
        Case(
            name,
            tpch.ours(files, tpch.QUERIES[name]),
            Engine("Polars", partial(_by_hand, files, name)),
            same_rows_in_order,
        )
        for name in _BY_HAND
    ]


SUITE = Suite("TPC-H beside Polars written by hand", cases, most=1.15)
