"""Queries that Hive 2.3.9 cannot record: later syntax, warnings, and the defects that we do not copy."""

import pytest

from hive_kernel import HiveError

SMALL = """
create table t (id int, k int, s string, big bigint);
insert into t values (1, 10, 'a', 9007199254740993), (2, null, 'b', 2), (3, 30, null, 3), (4, 30, 'ab', null);
create table u (k int, flag boolean);
insert into u values (10, true), (null, false), (20, null);
"""


@pytest.fixture
def small(with_tables):
    return with_tables(SMALL)


@pytest.mark.parametrize(
    ("sql", "rows", "warning"),
    [
        ("select id from t qualify row_number() over (partition by k order by id desc) = 1", "1|2|4", "Hive 4.0"),
        ("select id, rank() over (order by k desc) r from t qualify r = 1 order by id", "3 1|4 1", "QUALIFY"),
        ("select k, count(*) from t group by k qualify rank() over (order by count(*) desc) = 1", "30 2", "QUALIFY"),
        ("select id from t left anti join u on t.k = u.k", "2|3|4", "write NOT EXISTS"),
        ("select id from t left anti join u on t.k <=> u.k and t.id < 2", "2|3|4", "LEFT ANTI JOIN"),
        ("select id from t left anti join u on t.k > u.k where id > 1", "2", "LEFT ANTI JOIN"),
        ("select id from t where k is distinct from 30", "1|2", "Hive 3.0"),
        ("select id from t where k + 0 is not distinct from null + 1", "2", "DISTINCT FROM"),
        ("select k from u where flag is not true", "20|NULL", "IS [NOT] TRUE came with Hive 3.0"),
        ("select k from u where flag is false", "NULL", "IS [NOT] FALSE"),
        ("select id from t where s like any ('b%', '_b')", "2|4", "LIKE ANY"),
        ("select id from t where s not like all ('a%', '%b')", "1|2", "LIKE ALL"),
        ("select last_value(k) ignore nulls over (order by id) from t", "10|10|30|30", "IGNORE NULLS"),
        ("with c (x) as (select id, s from t) select x, s from c where x = 1", "1 a", "Hive 4.0"),
        ("select s from t order by id desc limit 1", "ab", "Hive 3.0"),
        ("select 1 + (select max(k) from u) from t where id < 3", "21|21", "only as a whole item"),
        ("select id z from t order by t.id + 0", "1|2|3|4", "Hive 3.0"),
        ("select id z from t order by id", "1|2|3|4", "Sort by an alias"),
        ("select id from t left semi join u on t.k > u.k", "3|4", "on more than equalities"),
        ("select k from t join u using (k)", "10", "name its table"),
        ("select k, id from t full join u using (k) where k < 30", "10 1|20 NULL", "ambiguous"),
    ],
)
def test_what_hive_2_3_refuses_is_answered_with_a_warning(small, sql, rows, warning):
    result = small.execute(sql)
    assert "|".join(sorted(result.to_lines())).replace("\t", " ") == rows
    assert [each for each in result.warnings if warning in each and "\n" not in each]


@pytest.mark.parametrize(
    ("trap", "warning", "safe"),
    [
        (
            "select id from t where k not in (select k from u)",
            "NOT IN",
            "select id from t where k not in (select k from u where k > 0)",
        ),
        ("select id from t where k not in (10, null)", "NOT IN", "select id from t where k in (10, null)"),
        ("select id\u3000from t", "ideographic space before from", "select '\u3000' -- \u3000\nfrom t"),
        ("select id\u00a0from t", "no-break space", "select id `a\u00a0b` from t"),
        (
            "create table a (i int, n array<int>); insert into a select 1, null",
            "bare NULL for n",
            "insert into a (i) select null",
        ),
        ("select id from t where k = null", "Write IS NULL", "select id from t where k <=> null"),
        ("select id from t where null != k", "Write IS NOT NULL", "select id from t where k is not null"),
        ("select id from t where s = 2024-01-05", "Write '2024-01-05'", "select id from t where k = 2024-01-05"),
        ("select 1 from t where s between 2024/1 and '3'", "'2024/1'", "select 1 from t where s = '2024-01'"),
        ("select '2024/1/5' < current_date", "'2024/1/5' as a date", "select '2024-1-5' < current_date"),
        ("select current_date in ('20240105')", "'20240105' as a date", "select 'x' in (current_date, 'x')"),
        ("select current_timestamp > '2024-01'", "as a timestamp", "select current_timestamp > '2024-01-01'"),
        ("select date_format(current_date, '%Y-%m')", "MySQL", "select date_format(current_date, 'yyyy%MM')"),
        ("select id from t where big = s", "double", "select id from t where id = s"),
        ("select 1 from t a join t b on a.big = b.s", "double", "select 1 from t a join t b on a.big = b.id"),
        ("select 1 from t where big in (select s from t)", "double", "select 1 from t where big in (select id from t)"),
        ("select stddev_samp(k) from t", "Hive 3", "select stddev_pop(k) from t"),
        ("select grouping__id from t group by k with cube", "before Hive 2.3", "select k from t group by k with cube"),
        ("select 1 union select 2 intersect select 2", "left to right", "select 1 intersect select 2 union select 2"),
        (
            "select count(*) over (order by s range 1 preceding) from t",
            "strings",
            "select count(*) over (order by s) from t",
        ),
        ("select variance(distinct k) over () from t", "ignores DISTINCT", "select sum(distinct k) over () from t"),
        ("select id from t natural join u", "alias of t", "select id from t n join u"),
        (
            "select rank() over w from t window w as (order by k), v as (order by s)",
            "OVER v",
            "select rank() over w from t window w as (order by k)",
        ),
        ("select /*+ mapjoin(x) */ 1 from t, u", "names x", "select /*+ mapjoin(u) */ 1 from t, u"),
    ],
)
def test_a_trap_is_warned_of_only_where_it_applies(small, trap, warning, safe):
    (given,) = small.execute(trap).warnings
    assert warning in given
    assert small.execute(safe).warnings == []


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("select k, count(*) from t where k = 30 group by k with rollup", "30 2|NULL 2"),
        ("select * from (select k, count(*) from t group by k with cube) c where k = 10", "10 1"),
        ("select 'x', count(*) from t group by 'x' with rollup", "x 4|x 4"),
        ("select id from t where k not in (select k from u where k > 0)", "3|4"),
        ("select id, k in (select k from u) from t where id < 4", "1 true|2 NULL|3 NULL"),
        ("select count(*) over (order by k nulls last range 5 preceding) from t where k is null", "1"),
        ("select count(*) over (order by cast(id / 10 as timestamp)) from t", "1|2|3|4"),
        ("select count(*) over (order by flag) from u", "1|2|3"),
        (
            "select k, sum(count(*)) over (), lag(max(id)) over (order by k) from t group by k",
            "10 4 2|30 4 1|NULL 4 NULL",
        ),
        ("with a as (with b as (select 1 x) select * from b) select * from a", "1"),
        ("select qualify from (select id qualify from t qualify) q where qualify = 1", "1"),
    ],
)
def test_hives_defects_are_not_copied(small, sql, rows):
    assert "|".join(sorted(small.execute(sql).to_lines())).replace("\t", " ") == rows


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("select id from t where k = (select k from u)", "more than one row"),
        ("select id from t where id = (select id from t o where o.k = t.k)", "more than one row"),
        ("select id from t where id = (select id from t o where o.id > t.id)", "more than one row"),
        ("select id from t where rank() over (order by id) = 1", "Select it in a subquery"),
        ("select id from t qualify id = 1", "has none"),
        ("select count(*) from t having count(*) > 1", "hive.cbo.enable"),
        ("select u.k from t left anti join u on t.k = u.k", "Invalid table alias u"),
        ("select id from t where k > all (select k from u)", "> ALL (subquery) is not supported"),
        ("select id from t where k in (select k from u where u.k = t.id limit 1)", "LIMIT in a correlated subquery"),
        ("select id + 1 z from t where z > 2", "Only HAVING and the sorting clauses see an alias"),
        ("select count(*) filter (where k > 10) from t", "FILTER (WHERE …) is not supported"),
        ("select id from t where k in (select max(u.k) from u where u.k > t.id)", "only by equalities"),
        ("select * from noop(on t partition by k)", "The partitioned table function noop is not supported"),
        ("select k from t group by grouping sets (k)", "GROUP BY a, b GROUPING SETS"),
        ("with recursive r as (select 1) select * from r", "no recursive queries"),
        ("insert into u with c as (select 1, true) select * from c", "WITH comes before INSERT"),
        (f"select 1 from t group by cube({', '.join(f'id + {n}' for n in range(13))})", "up to 12 keys"),
    ],
)
def test_a_refusal_names_its_cause(small, sql, message):
    with pytest.raises(HiveError) as refusal:
        small.execute(sql)
    assert message in refusal.value.message


def test_virtual_columns_name_the_file_and_the_byte(hive, folder):
    (folder / "a.txt").write_bytes("数\r\n\nb\rc".encode())
    (folder / "b.txt").write_bytes(b"d\n")
    hive.execute("create table f (s string)")
    assert hive.execute("select input__file__name from f").to_lines() == []
    hive.execute("load data local inpath 'a.txt' into table f; load data local inpath 'b.txt' into table f")
    a, b = (f"file:{folder}/warehouse/f/{name}.txt" for name in "ab")
    rows = list(hive.execute("select s, INPUT__FILE__NAME, block__offset__inside__file from f"))
    assert rows == [("数", a, 0), ("", a, 5), ("b", a, 6), ("c", a, 8), ("d", b, 0)]


def test_a_macro_computes_each_argument_once_and_is_a_function_for_the_session(small):
    small.execute("create temporary macro gap(x double) x - x")
    assert set(small.execute("select gap(rand()) from t")) == {(0.0,)}
    assert "gap(id) (type: double)" in small.execute("explain select gap(id) from t").plan.to_text()
    assert small.execute("show functions like 'ga*'").to_lines() == ["gap"]
    assert small.execute("describe function gap").to_lines() == ["gap(x double) - A temporary macro for x - x"]


@pytest.mark.parametrize("condition", ["nvl(i, 0) <> 1", "(i is null or i > 5)", "i > 5"])
def test_null_is_not_in_a_subquery_with_rows_whatever_else_is_asked_of_it(hive, condition):
    hive.execute("create table x (i int); insert into x values (1), (null), (9); create table y as select 1 j")
    assert hive.execute(f"select i from x where {condition} and i not in (select j from y)").to_lines() == ["9"]


def test_a_limit_takes_rows_in_turn_from_the_branches_that_share_a_table(small):
    def first(count, *branches):
        union = " union all ".join(
            f"select '{tag}' tag, {branch}" for tag, branch in zip("abc", branches, strict=False)
        )
        return small.execute(f"select concat(tag, id) from ({union}) x limit {count}").to_lines()

    assert first(3, "id from t", "id from t") == ["a1", "b1", "a2"]
    assert first(5, "id from t where id <> 2", "id from t", "id from t where id > 1") == ["a1", "b1", "b2", "c2", "a3"]
    assert first(5, "id from t where id < 3", "k id from u", "id from t where id < 3") == [
        "a1",
        "c1",
        "a2",
        "c2",
        "b10",
    ]


def test_a_decimal_that_equals_a_string_or_a_float_prints_as_the_constant(hive):
    hive.execute("create table p (price decimal(6,3)); insert into p values (1.5), (2)")
    for constant in ("'1.50'", "cast(1.5 as float)", "1.5D"):
        assert hive.execute(f"select price from p where price = {constant}").to_lines() == ["1.5"]
    assert hive.execute("select price from p where price = '1.5004'").to_lines() == []
    assert hive.execute("select price from p where price = '2d'").to_lines() == ["2.000"]


def test_columns_that_move_along_behind_a_computed_one_keep_their_values(small):
    sql = "select count(*) % sum(id), sum(id + 1), sum(id + 2), sum(id + 3) from t where id < 3"
    assert list(small.execute(sql)) == [(2, 5, 7, 9)]
