"""SQL as a program would write it, at any size, with the rows that it must give."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import partial, reduce
from typing import NamedTuple

NUMBERS = range(1, 21)
TABLE = "create table t (n int, s string); insert into t values " + ", ".join(f"({n}, 's{n}')" for n in NUMBERS)
MANY_PARTITIONS = """
set hive.exec.dynamic.partition.mode=nonstrict;
set hive.exec.max.dynamic.partitions=100000;
set hive.exec.max.dynamic.partitions.pernode=100000;
"""


class Work(NamedTuple):
    """After `TABLE` and `setup`, `script` and then `query` are measured. The query gives `rows`."""

    query: str
    rows: list[tuple[object, ...]]
    script: str = ""
    setup: str = ""


class Kind(NamedTuple):
    size: int
    make: Callable[[int], Work]


KINDS: dict[str, Kind] = {}


def kind(name: str, size: int) -> Callable[[Callable[[int], Work]], Callable[[int], Work]]:
    return lambda make: KINDS.setdefault(name, Kind(size, make)).make


def listed(template: str, numbers: Iterable[int], between: str = ", ") -> str:
    return between.join(template.format(number, before=number - 1) for number in numbers)


def nested(template: str, innermost: str, depth: int) -> str:
    return reduce(lambda inner, level: template.format(inner, level=level), range(depth), innermost)


def evens(count: int) -> range:
    return range(0, 2 * count, 2)


@kind("rows of VALUES", 10_000)
def values(size: int) -> Work:
    rows = listed("({0}, 'v{0}', -{0}.5, null)", range(size))
    return Work(
        "select count(distinct s), sum(n), min(d), count(e) from v",
        [(size, sum(range(size)), 0.5 - size, 0)],
        f"insert into v values {rows};",
        "create table v (n int, s string, d double, e date)",
    )


def in_list(operand: str, item: str, size: int) -> Work:
    items = listed(item, evens(size))
    return Work(f"select sum(n) from t where {operand} ({items})", [(100 if "not" in operand else 110,)])


kind("numbers in IN", 10_000)(partial(in_list, "n in", "{}"))
kind("negative decimals in IN", 10_000)(partial(in_list, "-n in", "-{}.0"))
kind("strings in NOT IN", 10_000)(partial(in_list, "s not in", "'s{}'"))
kind("tuples in IN", 10_000)(partial(in_list, "(n, s) in", "({0}, 's{0}')"))


def dates(type_name: str, time: str, size: int) -> Work:
    items = ", ".join(f"{type_name} '{date(2000, 1, 1) + timedelta(days)}{time}'" for days in evens(size))
    return Work(f"select sum(n) from t where {type_name}(date_add('2000-01-01', n)) in ({items})", [(110,)])


kind("dates in IN", 10_000)(partial(dates, "date", ""))
kind("timestamps in IN", 10_000)(partial(dates, "timestamp", " 00:00:00"))
kind("calls in IN", 10_000)(partial(in_list, "date_add('2000-01-01', n) in", "date_add(to_date('2000-01-01'), {})"))


@kind("ORs", 1_000)
def ors(size: int) -> Work:
    return Work("select sum(n) from t where " + listed("(n = {0} and s like 's{0}%')", evens(size), " or "), [(110,)])


@kind("ORs, each in parentheses", 1_000)
def grouped_ors(size: int) -> Work:
    return Work("select sum(n) from t where " + nested("({} or n = 2 * {level})", "n < 0", size), [(110,)])


@kind("ANDs", 1_000)
def ands(size: int) -> Work:
    return Work("select sum(n) from t where " + listed("n + 1 <> {}", evens(size), " and "), [(110,)])


@kind("CASE branches", 1_000)
def branches(size: int) -> Work:
    case = f"case {listed('when n = {0} then concat(s, {0})', evens(size), ' ')} else 'odd' end"
    return Work(f"select {case} from t where n < 3", [("odd",), ("s22",)])


@kind("CASE branches that could fail", 1_000)
def guarded_branches(size: int) -> Work:
    case = f"case {listed('when n = {0} then nvl(assert_true(n = {0}), {0})', range(size, 0, -1), ' ')} end"
    return Work(f"select sum({case}) from t", [(210,)])


@kind("terms of a sum", 1_000)
def terms(size: int) -> Work:
    return Work(f"select {listed('n * {}', range(size), ' + ')} from t where n = 1", [(sum(range(size)),)])


@kind("UNION ALLs", 300)
def union_all(size: int) -> Work:
    operands = listed("select n + {} as n from t where n < 3", range(size), " union all ")
    return Work(f"select count(*), max(n) from ({operands}) u", [(2 * size, size + 1)])


@kind("UNION ALLs of groups", 300)
def united_groups(size: int) -> Work:
    operands = listed("select max(n) + {} as n from t group by s", range(size), " union all ")
    return Work(f"select count(*), max(n) from ({operands}) u", [(20 * size, 19 + size)])


@kind("UNIONs", 300)
def union(size: int) -> Work:
    operands = listed("select n + {} as n from t where n < 3", range(size), " union ")
    return Work(f"select count(*), max(n) from ({operands}) u", [(size + 1, size + 1)])


def columns(storage: str, size: int) -> Work:
    every = range(size)
    return Work(
        f"select {listed('sum(a.c{0} + b.c{0})', every)} from w a join w b on a.c0 = b.c0",
        [tuple(2 * (210 + 20 * at) for at in every)],
        f"create table w ({listed('c{} int', every)}) stored as {storage};"
        f"insert into w select {listed('n + {}', every)} from t;",
    )


for storage in ("textfile", "sequencefile", "orc", "parquet"):
    kind(f"columns, {storage}", 1_000)(partial(columns, storage))


@kind("stacked views", 50)
def views(size: int) -> Work:
    each = "create view v{0} as select n + 1 as n, s from v{before} where n > {0};"
    setup = "create view v0 as select * from t;" + listed(each, range(1, size + 1), "")
    return Work(f"select count(*), max(n) from v{size}", [(19, 20 + size)], setup=setup)


@kind("stacked CTEs, each joined to itself", 12)
def joined_twice(size: int) -> Work:
    each = "c{0} as (select a.n, b.m + 1 as m from c{before} a join c{before} b on a.n = b.n)"
    ctes = f"c0 as (select n, 0 as m from t), {listed(each, range(1, size + 1))}"
    return Work(f"with {ctes} select sum(n), max(m) from c{size}", [(210, size)])


@kind("stacked CTEs, each united with itself", 12)
def united_twice(size: int) -> Work:
    each = "c{0} as (select n from c{before} where n <= 10 union all select n from c{before} where n > 10)"
    ctes = f"c0 as (select n from t), {listed(each, range(1, size + 1))}"
    return Work(f"with {ctes} select sum(n) from c{size}", [(210,)])


@kind("nested calls", 100)
def calls(size: int) -> Work:
    levels = ["abs({})", "if(n > 0, {}, 0)", "round({} / 1, 2)", "nvl({}, 0)", "greatest({}, 0)", "pmod({}, 99)"]
    levels += ["trim(cast({} as string))", "regexp_replace({}, 'x', '')", "split({}, ',')[0]", "cast({} as double)"]
    value = reduce(lambda inner, at: levels[at % len(levels)].format(inner), range(size), "n")
    return Work(f"select cast({value} as int) from t where n = 7", [(7,)])


@kind("nested subqueries", 100)
def subqueries(size: int) -> Work:
    query = nested("select n + 1 as n from ({}) q where n > {level}", "select n from t", size)
    return Work(f"select max(n) from ({query}) q", [(20 + size,)])


@kind("nested NOT INs", 20)
def not_ins(size: int) -> Work:
    query = nested("select n from t where n not in ({})", "select n from t where n < 3", size)
    return Work(f"select count(*) from ({query}) q", [(18 if size % 2 else 2,)])


@kind("scalar subqueries", 100)
def scalars(size: int) -> Work:
    items = listed("(select max(n) + {0} from t) as m{0}", range(size))
    return Work(f"select {items} from t where n = 1", [tuple(range(20, 20 + size))])


@kind("joins", 50)
def joins(size: int) -> Work:
    joined = " ".join(f"join t t{at + 1} on t{at + 1}.{'ns'[at % 2]} = t{at}.{'ns'[at % 2]}" for at in range(size))
    return Work(f"select count(*), max(t{size}.s) from t t0 {joined}", [(20, "s9")])


@kind("lateral views", 50)
def lateral_views(size: int) -> Work:
    each = "lateral view explode(array(x{before} + 1)) v{0} as x{0}"
    return Work(
        f"select max(x{size}) from (select n as x0 from t) q {listed(each, range(1, size + 1), ' ')}", [(20 + size,)]
    )


@kind("windows", 50)
def windows(size: int) -> Work:
    items = listed("rank() over (order by n + {0}) as r{0}", range(size))
    return Work(f"select * from (select n, {items} from t) q where n = 7", [(7,) * (size + 1)])


@kind("targets of an INSERT", 100)
def targets(size: int) -> Work:
    inserts = listed("insert into p partition (k = {0}) select n where n > {0} % 20", range(size), " ")
    rows = [(sum(20 - at % 20 for at in range(size)),)]
    return Work("select count(*) from p", rows, f"from t {inserts};", "create table p (n int) partitioned by (k int)")


@kind("characters in a literal", 1_000_000)
def long_literal(size: int) -> Work:
    text = "a\\tb;" * (size // 5)
    return Work(f"select length(concat(s, '{text}')) from t where n = 1", [(2 + size // 5 * 4,)])


def filled_partitions(size: int) -> str:
    return f"""{MANY_PARTITIONS} create table p (n int) partitioned by (k int);
        insert into p partition (k) select k, k from (select posexplode(split(space({size - 1}), ' ')) as (k, v)) q;"""


@kind("partitions, inserted and scanned", 5_000)
def inserted(size: int) -> Work:
    return Work("select count(distinct k), max(n) from p", [(size, size - 1)], filled_partitions(size))


@kind("partitions, added, dropped and repaired", 5_000)
def added(size: int) -> Work:
    script = f"""create external table p (n int) partitioned by (k int);
        alter table p add {listed("partition (k = {})", range(size), " ")};
        alter table p drop {listed("partition (k = {})", evens(size // 2))};
        alter table p drop partition (k >= 0);
        msck repair table p;"""
    return Work("show partitions p", sorted((f"k={at}",) for at in range(size)), script)


@kind("partitions, pruned by ORs and IN", 5_000)
def pruned(size: int) -> Work:
    either = listed("(k = {0} and n = {0})", evens(size // 5), " or ")
    query = f"select count(*) from p where k in ({listed('{}', range(2 * size))}) and ({either})"
    return Work(query, [(size // 5,)], setup=filled_partitions(size))
