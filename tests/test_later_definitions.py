"""The DDL of Hive 3 and 4."""

import pytest

from hive_kernel import HiveError

NUMBERS = "select pos as id, pos % 2 as half from (select posexplode(split(space(19), ' '))) s"
VERSION_2 = "tblproperties ('bucketing_version'='2')"


def test_a_table_as_hive_4_prints_it_can_be_made_and_changed(hive, folder):
    hive.execute("""create database crm managedlocation 'hdfs://ns/warehouse/tablespace/managed/hive/sales.db';
        CREATE TABLE `crm`.`leads`(`id` int, `score` numeric(4,1)) CLUSTERED BY (id) INTO 2 BUCKETS
        ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
        STORED AS INPUTFORMAT 'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
        OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
        TBLPROPERTIES ('bucketing_version'='2', 'transactional'='true', 'transactional_properties'='default');
        ALTER TABLE `crm`.`leads` CHANGE COLUMN `id` `id` int CONSTRAINT `nn_1` NOT NULL ENABLE NOVALIDATE RELY;
        insert into crm.leads values (1, 2), (2, 3); delete from crm.leads where id = 1;
        alter table crm.leads compact 'major' and wait""")
    assert hive.execute("select * from crm.leads").to_lines() == ["2\t3.0"]
    assert (folder / "warehouse/sales.db/leads/000001_0").exists()
    assert [len(hive.execute(f"show {what}").to_lines()) for what in ("compactions", "transactions")] == [1, 1]


def test_a_transactional_table_is_orc_unless_it_says_otherwise(hive):
    assert "stored as ORC" in " ".join(hive.execute("create transactional table whole (a int)").warnings)
    hive.execute("insert into whole values (1); update whole set a = 2")
    assert "insert-only" in " ".join(hive.execute("create transactional table part (a int) stored as parquet").warnings)
    with pytest.raises(HiveError, match="insert-only"):
        hive.execute("delete from part")


@pytest.mark.parametrize(
    "script",
    [
        "create table t (a int) stored as parquet {}",
        "create table t (a int) location 'somewhere' {}",
        "create external table t (a int) stored as orc {}",
        "create table t (a int); alter table t set {}",
        "create table t (a int) stored as orc {}; alter table t unset tblproperties ('transactional')",
    ],
)
def test_a_transactional_property_that_hive_refuses_leaves_an_ordinary_table(hive, script):
    assert "Hive refuses" in hive.execute(script.format("tblproperties ('transactional'='true')")).warnings[-1]
    assert hive.execute("insert into t values (1); select * from t").to_lines() == ["1"]
    with pytest.raises(HiveError, match="10297"):
        hive.execute("delete from t")


def test_a_key_that_murmur_hash_lacks_is_bucketed_by_the_older_hash(hive):
    written = hive.execute(f"""create table b (at timestamp) clustered by (at) into 3 buckets {VERSION_2};
        insert into b select cast(id * 1000 as timestamp) from ({NUMBERS}) n""")
    sample = hive.execute("select at from b tablesample (bucket 2 out of 3)")
    assert list(sample) == list(hive.execute("select at from b where (hash(at) & 2147483647) % 3 = 1")) != []
    assert all("its buckets are Hive 2.3's" in each.warnings[-1] for each in (written, sample))


def test_a_partition_from_a_table_with_the_other_hash_is_sampled_by_its_new_tables(hive):
    layout = "(id int) partitioned by (p int) clustered by (id) into 4 buckets"
    hive.execute(f"""create table old {layout}; create table new {layout} {VERSION_2};
        insert into new partition (p=1) select id from ({NUMBERS}) n;
        alter table old exchange partition (p=1) with table new""")
    assert sorted(hive.execute("select id from old tablesample (bucket 2 out of 4)")) == [(n,) for n in range(1, 20, 4)]


def test_buckets_and_samples_follow_the_bucketing_version(hive):
    def ids(rows):
        return sorted(hive.execute(f"select id from {rows}"))

    hive.execute(f"""create table n as {NUMBERS};
        create table b (id int) clustered by (id) into 4 buckets {VERSION_2};
        insert into b select id from n""")
    by_murmur = ids("n where (murmur_hash(id) & 2147483647) % 4 = 1")
    assert ids("b tablesample (bucket 2 out of 4)") == ids("b where input__file__name like '%01_0'") == by_murmur
    assert "Hive 2.3 takes other rows" in hive.execute("select * from b tablesample (bucket 1 out of 4)").warnings[0]
    hive.execute("alter table b set tblproperties ('bucketing_version'='1')")
    assert ids("b tablesample (bucket 2 out of 4)") == ids("n where id % 4 = 1") != by_murmur


def test_a_query_can_make_a_partitioned_table(hive):
    sql = f"create managed table h partitioned by (half) as select half, id from ({NUMBERS}) n where id < 3"
    assert "partition columns: half int" in "\n".join(hive.execute(f"explain {sql}").to_lines())
    assert all("Hive 4.0" in warning for warning in hive.execute(sql).warnings)
    assert hive.execute("show partitions h").to_lines() == ["half=0", "half=1"]
    assert hive.execute("select * from h").to_lines() == ["0\t0", "2\t0", "1\t1"]


def test_jsonfile_holds_an_object_on_each_line(hive, folder):
    hive.execute("create table j stored as jsonfile as select 1 as a, array('x') as b")
    assert (folder / "warehouse/j/000000_0").read_text() == '{"a":1,"b":["x"]}\n'


def test_a_purged_external_table_can_be_truncated_and_its_drop_warns(hive):
    hive.execute("""create external table e (a int) tblproperties ('external.table.purge'='TRUE');
        insert into e values (1); truncate table e""")
    assert not hive.execute("select * from e").to_lines()
    assert "its files stay" in hive.execute("drop table e").warnings[0]


def test_what_cannot_be_done_is_refused_by_name(hive):
    acid = "tblproperties ('transactional'='true')"
    hive.execute(f"create table plain (a int); create table t (a int) partitioned by (p int) stored as orc {acid}")
    for sql, words in [
        ("create table x (a int) stored by iceberg", "STORED BY ICEBERG is not supported"),
        ("create table x (a int) partitioned by spec (bucket(4, a))", "PARTITIONED BY SPEC is not supported"),
        ("create table x (a timestamp with local time zone)", "LOCAL TIME ZONE is not supported"),
        ("create table x like file parquet 'f.parquet'", "LIKE FILE is not supported"),
        ("create materialized view x as select 1", "MATERIALIZED VIEW is not supported"),
        ("alter table plain compact 'minor'", "10286"),
        ("alter table t compact 'minor'", "10283"),
        ("alter table t compact 'medium'", "10282"),
        ("create table x partitioned by (a) as select 1 as a", "needs a column beside"),
        ("create table x partitioned by (c) as select 1 as a, 2 as b", "no further column c"),
        ("create table x (a int) partitioned by (c)", "needs a type"),
    ]:
        with pytest.raises(HiveError, match=words):
            hive.execute(sql)
