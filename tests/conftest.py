import gc
import os
import shutil
from functools import cache
from pathlib import Path

import pytest

from hive_kernel import HiveError, Session

TESTS = Path(__file__).parent
ROOT = TESTS.parent

SALES = """
create table sales (id int, region string, item string, sold date, qty int, price decimal(8,2), weight double)
row format delimited fields terminated by '\\t';
load data local inpath 'data/sales.txt' into table sales;
create table regions (region string, manager string, quota int) row format delimited fields terminated by '\\t';
load data local inpath 'data/regions.txt' into table regions;
"""
# A worker takes a whole file, so one of these at the end would keep the other workers waiting.
SLOWEST = """test_recorded browser server tutorials test_machine_written test_commits test_query_properties
    test_notebooks test_wheel test_interrupts test_editing test_viewer test_magic test_columnar_formats""".split()

# Dozens of tests start a Python, and without bytecode each would compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
gc.set_threshold(50_000)  # a statement makes many objects, and few of them are in cycles


def pytest_collection_modifyitems(items):
    def rank(item):
        name = item.path.stem if item.path.parent == TESTS else item.path.parent.name
        return SLOWEST.index(name) if name in SLOWEST else len(SLOWEST)

    items.sort(key=rank)
    gc.freeze()  # so that no collection walks through pytest's own objects again


def failure(session, sql):
    with pytest.raises(HiveError) as caught:
        session.execute(sql)
    return caught.value


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder, from which `data/` reaches the sample files."""
    (tmp_path / "data").symlink_to(TESTS / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HIVE_KERNEL_WAREHOUSE", raising=False)
    return tmp_path


@pytest.fixture
def hive(folder):
    with Session(warehouse=folder / "warehouse") as session:
        yield session


@pytest.fixture(scope="session")
def warehouse_after(tmp_path_factory):
    @cache
    def made(script):
        with Session(path := tmp_path_factory.mktemp("original")) as session:
            session.execute(script)
        return path

    return made


@pytest.fixture
def with_tables(hive, folder, warehouse_after):
    """Gives `hive` its own copy of what a script makes. The script runs once, and its settings do not come along."""

    def copy(script):
        shutil.copytree(warehouse_after(script), folder / "warehouse")
        return hive

    return copy


@pytest.fixture
def shop(with_tables):
    return with_tables(SALES)


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    from lab import running_lab
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None)
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Chromium on the PATH, and none named by $CHROMIUM.")
    with sync_playwright() as playwright, running_lab(playwright, chromium, tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture
def aggregation_script():
    """The session in which a textbook turns hive.map.aggr off and on, as it would be pasted."""
    return f"""
hive (default)> create table student_tb_txt (id int, s_no string, s_age bigint, s_sex string, s_score bigint)
              > row format delimited fields terminated by '\\t';
OK
Time taken: 0.2 seconds
hive (default)> load data local inpath '{TESTS / "data/students.txt"}' into table student_tb_txt;
hive (default)> alter table student_tb_txt update statistics set ('numRows'='32240060', 'rawDataSize'='22568042496');
hive (default)> set hive.vectorized.execution.enabled=true;
hive (default)> set hive.map.aggr=false;
hive (default)> explain
              > select s_age,sum(s_score) avg_score
              > from student_tb_txt
              > where s_age<20
              > group by s_age;

set hive.map.aggr=true;
explain
select s_age,sum(s_score) avg_score
from student_tb_txt
where s_age<20
group by s_age;
"""


@pytest.fixture
def aggregation_plans():
    return [(TESTS / "plans" / name).read_text() for name in ("complete.txt", "mergepartial.txt")]
