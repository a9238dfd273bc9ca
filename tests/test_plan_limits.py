import pytest

from hive_kernel import HiveError

JOIN = "select s.id from sales s join regions r on s.region = r.region"


def test_explain_names_a_setting_that_its_plan_ignores_where_that_could_matter(shop):
    shop.execute("set hive.optimize.skewjoin=true")
    [warning] = shop.execute(f"explain {JOIN}").warnings
    assert "ignores hive.optimize.skewjoin=true" in warning
    assert shop.execute("explain select max(id) from sales").warnings == []
    assert shop.execute(JOIN).warnings == []


@pytest.mark.parametrize(
    ("sql", "is_ours"),
    [
        ("select id from sales where qty > (select min(quota) from regions)", True),
        ("select id from sales s where qty not in (select quota from regions r where r.region = s.region)", True),
        ("select region from sales except select region from regions", True),
        ("select id from sales where qty not in (select quota from regions)", False),
        ("select id from sales s where not exists (select 1 from regions r where r.region = s.region)", False),
    ],
)
def test_explain_says_when_the_plan_is_ours_and_not_hives(shop, sql, is_ours):
    assert any("his plan" in warning for warning in shop.execute(f"explain {sql}").warnings) == is_ours


def test_a_plan_whose_text_would_double_thirty_times_is_refused(shop):
    views = " ".join(f"lateral view explode(array(id)) v{n} as x{n}" for n in range(30))
    assert len(shop.execute(f"select x29 from sales {views}").to_lines()) == 30
    with pytest.raises(HiveError, match="over 100,000 operators"):
        shop.execute(f"explain select x29 from sales {views}")
