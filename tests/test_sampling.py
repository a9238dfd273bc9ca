from collections import Counter
from pathlib import Path

import pytest

from hive_kernel import HiveError

SPLIT = "set mapreduce.input.fileinputformat.split.maxsize"
NUMBERS = "(select posexplode(split(space({}), ' ')) as (n, s)) numbers"


@pytest.mark.parametrize("clause", ["distribute by rand({0}) sort by rand({0}1)", "order by rand({0})"])
def test_a_random_sample_is_uniform(hive, clause):
    hive.execute(f"create table t as select n from {NUMBERS.format(999)}")
    samples = (hive.execute(f"select n from t {clause.format(seed * 7919)} limit 100") for seed in range(1, 41))
    tenths = Counter(n // 100 for sample in samples for (n,) in sample)
    chi_squared = sum((tenths[tenth] - 400) ** 2 / 400 for tenth in range(10))
    assert chi_squared < 27.9  # which chance exceeds once in a thousand times
    unseeded = f"select n from t {clause.replace('{0}1', '').format('')} limit 100"
    assert hive.execute(unseeded).to_lines() != hive.execute(unseeded).to_lines()


@pytest.mark.parametrize(("bucket", "out_of", "opened"), [(2, 4, [1]), (1, 2, [0, 2]), (7, 8, [2])])
def test_a_bucket_sample_opens_only_the_buckets_that_it_needs(hive, bucket, out_of, opened):
    hive.execute("create table t (n int) clustered by (n) into 4 buckets stored as parquet")
    hive.execute(f"insert into t select n from {NUMBERS.format(19)}; insert into t select n + 20 from t")
    for path in Path("warehouse/t").iterdir():
        if int(path.name[:6]) not in opened:
            path.write_text("damaged")
    found = hive.execute(f"select n from t tablesample(bucket {bucket} out of {out_of} on n) order by n")
    assert [n for (n,) in found] == list(range(bucket - 1, 40, out_of))
    with pytest.raises(HiveError, match="damaged"):
        hive.execute("select n from t tablesample(bucket 1 out of 3)")


def test_a_query_reports_its_mappers_and_gzip_is_never_split(hive):
    for name, file in (("plain", "log.data"), ("gz", "log.data.gz"), ("bz", "log.data.bz2")):
        hive.execute(f"create table {name} (line string); load data local inpath 'data/{file}' into table {name}")
    assert hive.execute("select * from plain").mappers == 0
    assert hive.execute("select max(line) from plain").mappers == 1
    hive.execute(f"{SPLIT}=2000")
    results = {name: hive.execute(f"select count(*) from {name} tablesample(2 rows)") for name in ("plain", "gz", "bz")}
    assert results["plain"].mappers > results["bz"].mappers > results["gz"].mappers == 1
    for result in results.values():
        assert list(result) == [(2 * result.mappers,)]
    assert "number of mappers: 1" in results["gz"]._repr_mimebundle_()["text/plain"]


@pytest.mark.parametrize("stored_as", ["textfile", "sequencefile", "orc", "parquet"])
def test_the_splits_hold_each_row_once_and_a_fetch_samples_in_proportion(hive, stored_as):
    hive.execute(
        f"create table t stored as {stored_as} as select n + 1000 n, md5(string(n)) from {NUMBERS.format(1999)}"
    )
    assert 180 < len(hive.execute("select n from t tablesample(10 percent)").to_lines()) < 220
    result = hive.execute(f"{SPLIT}=3001; select count(*), count(distinct n) from t tablesample(9999 rows)")
    assert (list(result), result.mappers > 5) == ([(2000, 2000)], True)


def test_all_the_targets_of_an_insert_see_the_same_random_rows(hive):
    hive.execute(f"""create table a (n int); create table b (n int);
        from (select n, rand() r from {NUMBERS.format(999)}) s
        insert into a select n where r < 0.5 insert into b select n where r >= 0.5""")
    assert sorted(hive.execute("select n from a union all select n from b")) == [(n,) for n in range(1000)]
