"""Execution has its own operators for joins. Random ones are in `test_query_properties.py`."""

import polars as pl
import pytest

from hive_kernel import HiveError


@pytest.fixture
def factory(with_tables):
    return with_tables("""
        create table parts as select stack(3, 1, 'nut', 2, 'bolt', 3, 'gear') as (id, name);
        create table makers as select stack(2, 10, 'Li', 20, 'Wu') as (id, name);
        create table sales as select i % 4 part, 10 + i % 2 * 10 maker, i n
          from (select posexplode(split(space(39), ' ')) as (i, blank)) numbers
    """)


@pytest.fixture
def joins(monkeypatch):
    """The kind of each join that Polars is asked for."""
    kinds, join = [], pl.LazyFrame.join

    def watched(*frames, **options):
        kinds.append(options.get("how"))
        return join(*frames, **options)

    monkeypatch.setattr(pl.LazyFrame, "join", watched)
    return kinds


@pytest.mark.parametrize(
    ("condition", "total"),
    [
        ("p.id = s.part and m.id = s.maker", 600),
        ("p.id <=> s.part and s.maker + 1 = m.id + 1", 600),
        ("cast(p.id as string) = s.part and m.id = s.maker", 600),
        ("m.id = s.maker and (p.id = s.part and p.name = 'nut' or s.part = p.id and s.n > 37)", 267),
        ("m.id = s.maker and (p.id / 1 = s.part and p.name = 'nut' or s.part = p.id / 1 and s.n > 37)", 267),
        ("p.id = s.part and m.id = s.maker and s.n > (select avg(n) from sales where part = p.id)", 450),
    ],
)
def test_tables_listed_with_commas_make_no_cross_product(factory, joins, condition, total):
    result = factory.execute(f"select sum(n) from parts p, makers m, sales s where {condition}")
    assert list(result) == [(total,)]
    assert "inner" in joins
    assert "cross" not in joins


@pytest.mark.parametrize(
    ("condition", "total"),
    [("id / 1 = part / 1", 600), ("cast(id as decimal(38, 0)) = cast(part / 2 as decimal(9, 2))", 200)],
)
def test_numbers_are_keys_where_hive_only_filters_by_them(factory, joins, condition, total):
    listed = "(select id, part, n from parts, sales) t"
    assert list(factory.execute(f"select sum(n) from {listed} where {condition}")) == [(total,)]
    assert joins == ["inner"]


def test_a_cross_product_comes_after_the_joins_of_its_sides(factory, joins):
    rows = factory.execute("select p.id, n from parts p, makers m, sales s where m.id = s.maker and n < 2")
    assert list(rows) == [(1, 0), (1, 1), (2, 0), (2, 1), (3, 0), (3, 1)]
    assert joins == ["inner", "cross"]


def test_explain_keeps_the_cross_product_of_hive(factory):
    result = factory.execute("select n from parts p, makers m, sales s where p.id = s.part and m.id = s.maker")
    assert "keys: 0 1 outputColumnNames" in " ".join(result.plan.to_text().split())


def test_an_equality_inside_an_or_finds_both_zeros(hive):
    hive.execute("create table z as select stack(2, 1, cast('0.0' as double), 2, cast('-0.0' as double)) as (id, x)")
    rows = hive.execute("select a.id, b.id from z a, z b where a.x = b.x and a.id = 1 or a.x = b.x and b.id = 1")
    assert sorted(rows) == [(1, 1), (1, 2), (2, 1)]


def test_a_branch_of_an_or_fails_only_where_it_is_reached(factory):
    checked = "m.id = 99 and assert_true(p.id > 5) is null or p.id = 1 and m.id = 10"
    assert list(factory.execute(f"select p.name, m.name from parts p, makers m where {checked}")) == [("nut", "Li")]


def test_groups_that_a_small_table_narrows_are_whole(factory):
    totals = "(select part, sum(n) total from sales group by part) t"
    assert list(factory.execute(f"select total from parts p join {totals} on id = part where name = 'nut'")) == [(190,)]
    kept = factory.execute(f"select part, name from {totals} left join parts on id = part and name = 'nut'")
    assert list(kept) == [(0, None), (1, "nut"), (2, None), (3, None)]


def test_the_group_of_both_zeros_is_not_narrowed_to_one(factory):
    factory.execute("create table z as select 1 id, cast('-0.0' as double) x")
    totals = "(select x, count(*) n from (select (n - 20) * 0D x from sales) s group by x) t"
    assert list(factory.execute(f"select n from z left join {totals} on z.x = t.x where id > 0")) == [(40,)]


def test_a_grouped_subquery_of_several_rows_is_still_refused(factory):
    with pytest.raises(HiveError, match="more than one row"):
        factory.execute("select name from parts where name = 'nut' and id = (select part from sales group by part)")


def test_groups_that_tie_under_an_order_come_by_their_keys(factory):
    rows = factory.execute("select max(n) from sales group by n % 7 having count(*) > 1 order by count(*) desc limit 6")
    assert list(rows) == [(35,), (36,), (37,), (38,), (39,), (33,)]


def test_a_subquery_fails_only_on_rows_that_the_tables_before_it_keep(factory):
    several = "(select n from sales where part = p.id)"
    assert not list(factory.execute(f"select 1 from parts p, makers m where p.id > m.id and p.id = {several}"))


@pytest.mark.parametrize(
    "query",
    [
        "select n from {groups} order by rand(1)",
        "select n, rank() over (order by rand(1)) from {groups}",
        "select max(n) from {groups} group by cast(rand(1) * 9 as int)",
        "select sum(n * r) from {groups} lateral view explode(array(floor(rand(1) * 9))) e as r",
    ],
)
def test_groups_draw_seeded_numbers_in_the_order_of_their_keys(factory, query):
    grouped = factory.execute(query.format(groups="(select n from sales group by n) t"))
    assert list(grouped) == list(factory.execute(query.format(groups="sales")))
