"""UPDATE, DELETE and MERGE."""

import random
import sqlite3

import polars as pl
import pytest

from hive_kernel import HiveError

ACID = "stored as orc tblproperties ('transactional'='true')"
MERGE = "merge into stock t using arrivals a on t.id = a.id"
STOCK = ["1\tbolt\t10\tx", "2\tnut\tNULL\tx", "3\tcog\t30\ty", "4\tpin\t40\tz"]


@pytest.fixture
def depot(with_tables):
    hive = with_tables(f"""
        set hive.exec.dynamic.partition.mode=nonstrict;
        create table stock (id int, item varchar(5), qty int) partitioned by (bay string) {ACID};
        insert into stock partition (bay) values (1, 'bolt', 10, 'x'), (2, 'nut', null, 'x'), (3, 'cog', 30, 'y'),
            (4, 'pin', 40, 'z')""")
    hive.register("arrivals", pl.DataFrame({"id": [1, 2, 3, 9], "n": [5, 6, 0, 7]}))
    return hive


def rows(hive, table="stock"):
    return sorted(hive.execute(f"select * from {table}").to_lines())


def files(folder):
    found = (folder / "warehouse").glob("stock/*/*")
    return {f"{path.parent.name}/{path.name}": (path.stat().st_ino, path.read_bytes()) for path in found}


def test_only_the_partitions_with_a_changed_row_get_new_files(depot, folder):
    before = files(folder)
    depot.execute("delete from stock where qty > 1000")
    assert files(folder) == before
    depot.execute("update stock set qty = 0 where item = 'cog'")
    depot.execute(f"{MERGE} when not matched then insert values (a.id, 'new', a.n, 'z')")
    after = files(folder)
    assert [name for name in sorted(after) if after[name] != before.get(name)] == [
        "bay=y/000000_0",
        "bay=z/000000_0_copy_1",
    ]


def test_a_pruned_partition_is_not_even_read(depot, folder):
    (folder / "warehouse/stock/bay=z/000000_0").write_text("no ORC file")
    depot.execute("delete from stock where bay = 'x' and qty < 20")
    depot.execute(f"{MERGE} and t.bay = 'y' when matched then update set qty = n")
    assert rows(depot, "stock where bay < 'z'") == ["2\tnut\tNULL\tx", "3\tcog\t0\ty"]


def test_assignments_read_the_old_row_and_are_converted(depot):
    depot.execute("update stock set id = qty, qty = id + 0.9, item = concat(item, 'wheel') where stock.id = 3")
    depot.execute("update stock set qty = 'many' where id = 4")
    assert rows(depot) == [*STOCK[:2], "30\tcogwh\t3\ty", "4\tpin\tNULL\tz"]


def test_a_partition_that_is_left_empty_stays(depot):
    depot.execute("delete from stock where id in (select id from arrivals where n = 0)")
    assert depot.execute("show partitions stock").to_lines() == ["bay=x", "bay=y", "bay=z"]
    described = depot.execute("describe formatted stock partition (bay='y')").to_lines()
    assert ["numRows", "0"] in [line.split() for line in described]


def test_a_null_in_the_first_condition_keeps_a_row_from_the_second_clause_too(depot):
    merged = depot.execute(f"{MERGE} when matched and qty > 20 then delete when matched then update set qty = n")
    assert rows(depot) == ["1\tbolt\t5\tx", STOCK[1], STOCK[3]]
    assert "NULL for 1 row" in merged.warnings[0]
    assert "Updated 1 row, deleted 1 row in 2 partitions of default.stock" in merged._repr_mimebundle_()["text/plain"]


def test_merge_inserts_into_listed_columns_and_new_partitions(depot):
    merged = depot.execute(f"{MERGE} when not matched then insert (bay, id) values (concat('w', n), a.id)")
    assert rows(depot) == [*STOCK, "9\tNULL\tNULL\tw7"]
    assert "Hive 4.0" in merged.warnings[0]


def test_an_older_partition_takes_a_value_in_a_newer_column(depot):
    depot.execute("alter table stock add columns (tags array<string>)")
    assert not depot.execute("update stock set tags = array(concat(item, '')) where id = 1").warnings
    assert rows(depot, "stock where bay = 'x'") == ['1\tbolt\t10\t["bolt"]\tx', "2\tnut\tNULL\tNULL\tx"]


@pytest.mark.parametrize(
    ("old", "value", "new", "words"),
    [
        ("string", "'kept'", "renamed string", "has a column v, which t lacks"),
        ("string", "'kept'", "v double", "holds v as string"),
        ("bigint", "9007199254740993", "v double", "holds v as bigint"),
        ("decimal(38,2)", "1.25", "v decimal(38,0)", "holds v as decimal"),
        ("varchar(9)", "'kept'", "v varchar(2)", "text of 4 characters"),
        ("array<struct<a:int>>", "array(named_struct('a', 1))", "v array<struct<b:int>>", "holds v as array"),
    ],
)
def test_a_rewrite_that_would_lose_what_an_alter_hid_is_refused(hive, old, value, new, words):
    before = hive.execute(f"""set hive.metastore.disallow.incompatible.col.type.changes=false;
        create table t (id int, v {old}) {ACID};
        insert into t select id, {value} from (select stack(2, 1, 2) as id) s; select * from t""").to_lines()
    hive.execute(f"alter table t change v {new}")
    with pytest.raises(HiveError, match=f"would lose values.*{words}"):
        hive.execute("delete from t where id = 1")
    assert hive.execute(f"alter table t change {new.split()[0]} v {old}; select * from t").to_lines() == before
    assert not hive.execute(f"alter table t change v {new}; delete from t; select * from t").to_lines()


def test_a_rewrite_carries_over_wider_columns_and_renamed_ones_read_by_position(depot):
    depot.execute("""alter table stock change item name varchar(9) cascade; alter table stock change id id bigint;
        alter table stock change qty qty decimal(12,1); set orc.force.positional.evolution=true;
        delete from stock where id = 2; reset""")
    assert rows(depot, "stock where bay = 'x'") == ["1\tbolt\t10.0\tx"]


def test_a_partition_in_an_earlier_format_is_not_rewritten(hive):
    hive.execute("""create table t (a int) partitioned by (p int); insert into t partition (p=1) values (1), (2);
        alter table t set fileformat orc; alter table t set tblproperties ('transactional'='true')""")
    with pytest.raises(HiveError, match="its files are TEXTFILE"):
        hive.execute("delete from t where a = 1")
    hive.execute("insert overwrite table t partition (p=1) select a from t; delete from t where a = 1")
    assert rows(hive, "t") == ["2\t1"]


def test_a_random_condition_is_drawn_once_for_each_row(hive):
    hive.execute(
        f"create table coins {ACID} as select pos, 0 as side from (select posexplode(split(space(199), ' '))) s"
    )
    hive.execute("update coins set side = 1 where rand() < 0.5")
    [(total, distinct, heads)] = hive.execute("select count(*), count(distinct pos), sum(side) from coins")
    assert (total, distinct) == (200, 200)
    assert 0 < heads < 200


def test_what_is_refused_has_hives_number_and_changes_nothing(depot, folder):
    depot.execute(f"""
        create view shelf as select * from stock;
        create table plain (id int) stored as orc;
        create table log (id int) tblproperties ('transactional'='true', 'transactional_properties'='insert_only');
        create table hashed (id int) clustered by (id) into 2 buckets {ACID};
        create table astray (id int) clustered by (id) into 2 buckets {ACID}; alter table astray change id k int;
        create table ordered (id int) clustered by (id) sorted by (id) into 2 buckets {ACID}""")
    before, twice = files(folder), "(select 1 as id union all select 1) a on t.id = a.id"
    for sql, code, words in [
        ("delete from nowhere", 10001, "not found"),
        ("delete from shelf", 10402, "is a view"),
        ("update plain set id = 1", 10297, "transactional"),
        ("delete from arrivals", 10297, "transactional"),
        ("delete from log", 10414, "insert-only"),
        ("delete from ordered", 10298, "SORTED BY"),
        ("delete from astray", None, "no longer one of its columns"),
        (f"with a as (select 1) {MERGE} when matched then delete", None, "no WITH before MERGE"),
        ("update stock set bay = 'q'", 10292, "partition column"),
        ("update hashed set id = 1", 10302, "bucket"),
        ("update stock set qtty = 1", 10408, "Did you mean qty"),
        ("update stock set qty = max(qty)", 10128, "max"),
        ("update stock set qty = array(1)", None, "Cannot put array<int>"),
        ("update stock s set qty = 1", None, "no alias"),
        ("delete from stock where qty", None, "needs a condition"),
        ("update stock set qty = assert_true(id < 4)", None, "assert_true"),
        (f"{MERGE} when matched then delete when matched then update set qty = 1", 10404, "needs AND"),
        (f"{MERGE} when matched and n > 1 then delete when matched then delete", 10405, "only one"),
        (f"{MERGE} when matched and n > 1 then update set qty = 1 when matched then update set qty = 2", 10406, "one"),
        (f"{MERGE} when matched then delete when not matched then insert values (1)", 10044, "takes 4 columns"),
        (f"merge into stock t using {twice} when matched and false then delete", None, "Cardinality violation"),
        ("explain update stock set qty = 1", None, "EXPLAIN of UPDATE is not supported"),
        ("explain dependency delete from stock", None, "EXPLAIN of DELETE is not supported"),
    ]:
        with pytest.raises(HiveError, match=words) as refusal:
            depot.execute(sql)
        assert refusal.value.code == code, sql
    assert files(folder) == before


@pytest.mark.parametrize("name", ["base_0000007", "delta_0000001_0000001_0000", "delete_delta_2_3", "base_9_v0000012"])
def test_real_acid_folders_are_refused_even_when_folders_are_read(depot, folder, name):
    partition = folder / "warehouse/stock/bay=y"
    (partition / name).mkdir()
    (partition / "000000_0").rename(partition / name / "000000_0")
    depot.execute("set mapreduce.input.fileinputformat.input.dir.recursive=true")
    for sql in ("select * from stock", "delete from stock"):
        with pytest.raises(HiveError, match=f"ACID folder .*{name}.* is not supported"):
            depot.execute(sql)


def test_an_ordinary_table_reads_a_folder_that_is_named_like_them(hive, folder):
    (folder / "logs/base_2024").mkdir(parents=True)
    (folder / "logs/base_2024/part").write_text("7\n")
    hive.execute("""set mapreduce.input.fileinputformat.input.dir.recursive=true;
        create external table logs (n int) location 'logs'""")
    assert rows(hive, "logs") == ["7"]


def condition(chance):
    limit = chance.randrange(6)
    return chance.choice(
        [
            f"a < {limit} and p = {limit % 3}",
            f"not (a > {limit} or k = {limit})",
            f"p is null or a = {limit}",
            f"a in (select v from s where k < {limit})",
            f"k not in (select k from s where v < {limit})",
            "exists (select 1 from s where s.k = t.a and s.v = t.p)",
            "a > (select avg(a) from t)",
        ]
    )


def merged(target, source, limit):
    """A matched row goes if its source's v is small and is otherwise updated; a new row may be inserted."""
    values, keys = {k: v for k, v in source if k is not None}, {k for k, _, _ in target if k is not None}
    kept = [
        (k, a if values.get(k) is None else values[k], p)
        for k, a, p in target
        if values.get(k) is None or values[k] >= limit
    ]
    return kept + [(k, v, v and v % 3) for k, v in source if k not in keys and v != limit]


@pytest.mark.parametrize(
    ("seed", "layout"),
    [(1, ", p int)"), (2, ") partitioned by (p int)"), (3, ") partitioned by (p int) clustered by (k) into 2 buckets")],
)
def test_random_changes_leave_the_rows_of_a_model(hive, seed, layout):
    chance, model = random.Random(seed), sqlite3.connect(":memory:")

    def value(top):
        return chance.choice([None, *range(top)])

    def replace_rows(table, new):
        model.execute(f"delete from {table}")
        for row in new:
            model.execute(f"insert into {table} values ({', '.join('?' * len(row))})", row)

    model.executescript("create table t (k, a, p); create table s (k, v)")
    hive.execute(f"set hive.exec.dynamic.partition.mode=nonstrict; create table t (k int, a int {layout} {ACID}")
    target = [(value(8), value(6), value(3)) for _ in range(12)] * 2
    replace_rows("t", target)
    for half in (target[:9], target[9:]):
        hive.register("given", pl.DataFrame(half, orient="row"))
        hive.execute(f"insert into t {'partition (p)' * ('partitioned' in layout)} select * from given")
    for verb in chance.sample(["update", "delete", "merge"] * 2, 6):
        source = [(k, value(6)) for k in chance.sample([None, *range(12)], 7)]
        replace_rows("s", source)
        hive.register("s", pl.DataFrame(source, {"k": pl.Int32, "v": pl.Int32}, orient="row"))
        if verb == "merge":
            limit = chance.randrange(3)
            sql = f"""merge into t using s on t.k = s.k when matched and v < {limit} then delete
                when matched then update set a = v
                when not matched and not (v <=> {limit}) then insert values (s.k, v, v % 3)"""
            replace_rows("t", merged(model.execute("select * from t").fetchall(), source, limit))
        else:
            sql = f"{'delete from t' if verb == 'delete' else 'update t set a = (a + k) % 6'} where {condition(chance)}"
            model.execute(sql)
        hive.execute(sql)
        assert sorted(hive.execute("select * from t"), key=repr) == sorted(
            model.execute("select * from t"), key=repr
        ), sql
    model.close()
