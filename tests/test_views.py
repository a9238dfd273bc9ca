from pathlib import Path

import pytest

from hive_kernel import HiveError


@pytest.mark.parametrize("change", ["alter table sales change item thing string", "drop table sales"])
def test_a_view_whose_base_has_changed_names_both(shop, change):
    shop.execute(f"create view v as select s.item from sales s; create view above as select * from v; {change}")
    for name in ("v", "above"):
        with pytest.raises(HiveError, match=r"The view default\.v no longer fits default\.sales: ") as refusal:
            shop.execute(f"select 1;\nselect * from {name}")
        assert refusal.value.line == 2


def test_a_column_that_changed_its_type_is_warned_of(shop):
    shop.execute("create view v as select qty from sales; alter table sales change qty qty string")
    assert "default.v.qty was int when the view was made, and is string" in shop.execute("select * from v").warnings[0]


def test_making_a_view_reads_no_data(hive):
    hive.execute("create table t (a int) stored as orc")
    Path("warehouse/t/000000_0").write_text("damaged")
    assert hive.execute("create view v as select max(a) m from t; desc v").to_lines()[0].split() == ["m", "int"]
    assert not Path("warehouse/v").exists()


@pytest.mark.parametrize(
    "query",
    [
        "select * from regions union select * from regions order by region, quota limit 3",
        "select * from regions r join (select region, max(id) top from sales group by region) s using (region)",
        "select region, grouping__id g, count(*) n from sales group by region with rollup having n > 1",
        "select *, rank() over w r from regions window w as (order by quota, manager)",
        "select region, item, count(*) n from sales group by region, item grouping sets (region, (region, item))",
        "from regions select upper(manager), x lateral view explode(array(1, quota)) t as x",
        "select manager from regions r where exists (select * from sales s where s.region = r.region and qty > quota)",
        "select s.a, `x``y` from (select named_struct('a', quota) s, ';--' `x``y` from regions) t /* note */",
        "with regions as (select id from sales) select hash(*) h, interval '1' day i, null n from regions",
    ],
)
def test_a_view_keeps_giving_what_its_query_gave(shop, query):
    expected = shop.execute(query)
    shop.execute(f"""create view v as {query}; alter table regions add columns (id int, top int, x int);
        alter table sales add columns (quota int); create database other; use other""")
    found = shop.execute("select * from default.v")
    assert (found.schema, sorted(found.to_lines())) == (expected.schema, sorted(expected.to_lines()))
