"""Constraints: those that Hive enforces, those that it only records, and DEFAULT."""

import json
import sqlite3
from contextlib import closing

import pytest

from hive_kernel import HiveError, Session

TICKETS = """create table tickets (
    id int constraint has_id not null,
    seat string default 'any' comment 'where to sit',
    price decimal(5,2) constraint paid check (price > 0) enforced,
    note string not null disable,
    constraint cheap check (price < id * 100),
    constraint one_each primary key (id) disable novalidate rely
) stored as orc tblproperties ('transactional'='true')"""


@pytest.fixture
def office(hive):
    hive.execute(TICKETS)
    return hive


def rows(hive):
    return sorted(hive.execute("select id, seat, price from tickets").to_lines())


def test_a_row_that_breaks_a_constraint_stops_each_kind_of_write(office):
    office.execute("insert into tickets values (1, 'a', 5, null), (1, 'b', null, null)")
    merge = "merge into tickets t using (select 1 as id union all select 2) s on t.id = s.id"
    for sql, name in [
        ("insert into tickets values (2, 'a', 5, ''), (null, 'a', 5, '')", "has_id"),
        ("insert into tickets values ('two', 'a', 5, '')", "has_id"),
        ("insert into tickets (seat) values ('a')", "has_id"),
        ("insert overwrite table tickets select id, seat, 0.001, note from tickets", "paid"),
        ("update tickets set price = price * 20", "cheap"),
        (f"{merge} when matched then delete when not matched then insert values (s.id, 'c', -1, '')", "paid"),
    ]:
        with pytest.raises(HiveError, match=f"breaks the constraint {name} of tickets"):
            office.execute(sql)
    assert rows(office) == ["1\ta\t5.00", "1\tb\tNULL"]


def test_only_the_rows_that_are_written_are_checked(office):
    office.execute("""create table raw as select stack(3, 1, 2, cast(null as int)) as id;
        insert into tickets (id) select id from raw where id is not null;
        alter table tickets add constraint even check (id % 2 = 0);
        insert into tickets (id) select id from raw order by id desc limit 1;
        update tickets set price = 1 where id = 2""")
    assert rows(office) == ["1\tany\tNULL", "2\tany\t1.00", "2\tany\t1.00"]


def test_a_default_fills_what_is_left_out_or_asked_for_but_not_a_null(office):
    office.execute("""insert into tickets (price, id) values (1, 1);
        insert into tickets values (2, default, default, ''), (3, null, 3, ''), (4, 'd', 4, ''), (5, 'e', 5, '');
        update tickets set seat = default, price = default where id = 5;
        merge into tickets t using (select 6 as id) s on t.id = s.id
        when not matched then insert values (s.id, default, 6, default)""")
    assert rows(office) == [
        "1\tany\t1.00",
        "2\tany\tNULL",
        "3\tNULL\t3.00",
        "4\td\t4.00",
        "5\tany\tNULL",
        "6\tany\t6.00",
    ]


def test_constraints_follow_renames_and_can_be_dropped(office):
    office.execute("""alter table tickets change seat place string; alter table tickets rename to passes;
        alter table passes drop constraint cheap; alter table passes drop constraint has_id;
        alter table passes change note note string default concat('n', 1);
        insert into passes (price) values (500)""")
    assert office.execute("select * from passes").to_lines() == ["NULL\tany\t500.00\tn1"]
    with pytest.raises(HiveError, match="paid does not fit the new columns"):
        office.execute("alter table passes change price cost decimal(5,2)")


def test_describe_lists_the_constraints(office):
    office.execute("""create table visits (t int, d int, unique (t, d) not enforced,
        constraint holder foreign key (t) references tickets(id) disable novalidate)""")

    def listed(table):
        lines = [" ".join(line.split()) for line in office.execute(f"describe formatted {table}").to_lines()]
        return " | ".join(filter(None, lines[lines.index("# Constraints") + 1 :]))

    assert listed("visits") == (
        "# Foreign Keys | Table: default.visits | Constraint Name: holder"
        " | Parent Column Name:default.tickets.id Column Name:t Key Sequence:1"
        " | # Unique Constraints | Table: default.visits | Constraint Name: uk_visits_1"
        " | Column Name:t Key Sequence:1 | Column Name:d Key Sequence:2"
    )
    for part in ("one_each | Column Names: id", "has_id | Column Name: id", "Default Value:'any'", "Value:price > 0"):
        assert part in listed("tickets")
    extended = office.execute("describe extended tickets").to_lines()
    assert "Constraints\tPrimary Key for default.tickets:[id], Constraint Name: one_each\t " in extended


def test_the_text_of_show_create_table_brings_back_what_acts_on_rows(office):
    script = "\n".join(office.execute("show create table tickets").to_lines())
    office.execute(f"drop table tickets; {script}; insert into tickets (id) values (1)")
    assert rows(office) == ["1\tany\tNULL"]
    with pytest.raises(HiveError, match="paid"):
        office.execute("update tickets set price = 0")


def test_the_catalog_keeps_them_without_a_field_that_format_1_lacks(office, folder):
    office.execute("create table bare (id int)")
    with closing(sqlite3.connect(folder / "warehouse/.hive-kernel/catalog.sqlite")) as catalog:
        fields = [{*json.loads(text)} for (text,) in catalog.execute("select definition from tables")]
    assert fields[0] == fields[1]
    assert "constraints" not in fields[0]
    assert "has_id" not in str(office.execute("show tblproperties tickets").to_lines())
    with Session(warehouse=folder / "warehouse") as other, pytest.raises(HiveError, match="has_id"):
        other.execute("insert into tickets (seat) values ('a')")


def test_a_constraint_that_hive_refuses_is_refused(office):
    office.execute("create temporary macro twice(x int) x * 2")
    for sql, code, words in [
        ("create table t (a int primary key)", 10326, "DISABLE NOVALIDATE"),
        ("create table t (a int references tickets(id) enable)", 10325, "DISABLE NOVALIDATE"),
        ("create table t (a int not null enable validate)", 10326, "NOVALIDATE"),
        ("create external table t (a int not null)", 10326, "external"),
        ("alter table tickets set tblproperties ('EXTERNAL'='TRUE')", 10326, "DROP CONSTRAINT has_id"),
        ("create table t (a int) partitioned by (p int not null)", 10326, "partition column"),
        ("create table t (a int default array(1))", 10326, "must be int"),
        ("create table t (a int, b int default a)", 10004, "column reference a"),
        ("create table t (a int check (a + 1))", None, "needs a condition"),
        ("create table t (a int check (sum(a) > 0))", 10128, "aggregate"),
        ("create table t (a int check (twice(a) > 0))", 10011, "twice"),
        ("create table t (a int, unique (b) disable)", 10002, "no column b"),
        ("create table t (a int, foreign key (a) references tickets(id, seat) disable)", 10325, "as many"),
        ("create table t (a int references nowhere(id) disable)", 10001, "nowhere"),
        ("alter table tickets add constraint k primary key (seat) disable", None, "already, called one_each"),
        ("alter table tickets add constraint paid unique (seat) disable", None, "already has"),
        ("alter table tickets drop constraint payd", None, "Did you mean paid"),
        ("alter table tickets set tblproperties ('hive-kernel.constraints'='[')", None, "catalog's own"),
    ]:
        with pytest.raises(HiveError, match=words) as refusal:
            office.execute(sql)
        assert refusal.value.code == code, sql
    assert office.execute("show tables").to_lines() == ["tickets"]


def test_the_words_of_constraints_are_still_names(hive):
    hive.execute("create table t (check int, unique int, default int, enable int); insert into t values (1, 2, 3, 4)")
    assert hive.execute("select check + unique + default + enable from t").to_lines() == ["10"]
