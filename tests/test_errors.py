import pickle

import pytest
from conftest import failure

from hive_kernel import HiveError


def test_an_error_has_the_cause_the_line_a_caret_and_a_suggestion(shop):
    error = failure(shop, "select 1;\nselect id,\n  sqrp(qty) from sales")
    assert str(error) == (
        "SemanticException [Error 10011]: Invalid function sqrp. Did you mean sqrt?\n"
        "  line 3:   sqrp(qty) from sales\n"
        "            ^^^^"
    )
    assert (error.code, error.line) == (10011, 3)
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_the_caret_allows_for_wide_characters(hive):
    assert str(failure(hive, "select '数据', nope")).endswith("select '数据', nope\n" + " " * 25 + "^^^^")


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("select * from sales where id = 1 oprder by rand()", "Cannot recognize 'oprder'. Did you mean ORDER?"),
        ("select * from sales oprder by rand()", "Cannot recognize 'oprder'. Did you mean ORDER?"),
        ("select case when true then 1 eles 2 end", "Did you mean ELSE?"),
        ("selcet 1", "Did you mean SELECT?"),
        ("select id form sales", "Did you mean FROM?"),
        ("create table t (a strng)", "Did you mean STRING?"),
        ("create table t (a int) row format delimted", "Did you mean DELIMITED?"),
        ("select * from sale", "Table not found: sale. Did you mean sales?"),
        ("select regoin from sales", "Did you mean region?"),
        ("select region from sales s join regions r on s.id = r.quota", "Write s.region or r.region."),
        ("select id, count(*) from sales", "Group by it, or put it in an aggregate such as max(id)."),
        ("create table t (date string)", "DATE is a reserved word: as a name, write it `date`."),
        ("select 1，2", "Hive does not take ， here. Did you mean ,"),
        ("select 1 as 编号", "needs backticks: `编号`"),
        ("select 'open", "This ' is never closed."),
        ("select * from (select 1)", "an alias, which Hive requires after a subquery"),
        ("select sqrt(1, 2)", "sqrt cannot take 2 arguments. Usage: sqrt(x)"),
        ("select id from sales where qty", "WHERE needs a condition, not int."),
        ("select item rlike '(' from sales", "( is not a valid regular expression"),
        ("select item rlike concat('(', item) from sales", "is not a valid regular expression"),
        ("select regexp_extract(item, 'a') from sales", "has no group 1. Group 0 is the whole match."),
        ("load data local inpath 'data/sale.txt' into table sales", "Did you mean sales.txt?"),
        ("insert into regions values ('a', 'b', 1), ('c')", "This row has 1 values, but the first has 3."),
        ("create table `../t` (a int)", "ASCII letters, digits and underscores"),
        ("select " + "(" * 2000 + "1" + ")" * 2000, "nests more than 1,200 levels"),
    ],
)
def test_a_mistake_is_named(shop, sql, message):
    error = failure(shop, sql)
    assert message in error.message
    assert error.line == 1


@pytest.mark.parametrize(
    ("sql", "feature"),
    [
        ("create index i on table t (a)", "CREATE INDEX"),
        ("create table t (a int) stored as avro", "STORED AS AVRO"),
        ("show grant user u", "SHOW GRANT"),
        ("select compute_stats(1, 16)", "The function compute_stats"),
        ("alter table t archive partition (a=1)", "ALTER TABLE … ARCHIVE"),
        ("!ls", "A shell command"),
        ("create table t stored as avro tblproperties ('avro.schema.url'='t.avsc')", "STORED AS AVRO"),
        ("create table t (a int) stored as inputformat 'i' outputformat 'o' inputdriver 'd'", "INPUTDRIVER"),
        ("create table t stored as inputformat 'a.In' outputformat 'a.Out'", "The input format a.In"),
        ("drop table t for replication('1')", "FOR REPLICATION"),
        ("create table `in/out` (a int)", "A / in the name of a table"),
        ("alter table t not stored as directories", "ALTER TABLE … NOT STORED AS DIRECTORIES"),
        ("analyze table t cache metadata", "ANALYZE TABLE … CACHE METADATA"),
        ("show formatted index on t", "SHOW FORMATTED INDEX"),
        ("select * from t ('field.delim'=',')", "A list of properties after a table in FROM"),
    ],
)
def test_what_we_cannot_do_is_refused_by_name(hive, sql, feature):
    assert failure(hive, sql).message == f"{feature} is not supported by hive-kernel."


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("alter table sales add column x int", "Write ADD COLUMNS (name type)"),
        ("alter table sales drop column id", "Write REPLACE COLUMNS"),
        ("insert overwrite sales select 1", "Expected TABLE"),
        ("create table t (a int) location 'data/sales.txt'", "LOCATION takes a folder"),
        ("select * from sales s tablesample(1 rows)", "before its alias"),
        ("select * from sales tablesample(20 MB)", "no space between them, such as 20M"),
        ("desc formatted table sales", "Leave out TABLE"),
        ("select id, from sales", "Leave out the comma"),
        ("create table t (a int,)", "Leave out the comma"),
        ("create table t (a int, from string)", "FROM is a reserved word"),
        ("select id, order from sales", "ORDER is a reserved word"),
        ("select top 3 * from sales", "Write LIMIT"),
        ("select id::string from sales", "Write CAST"),
        ("# count them\nselect 1", "A comment begins with --"),
        ("select * from 'sales.csv'", "LOAD DATA LOCAL INPATH"),
        ("create table t (a varchar, b int)", "VARCHAR(50)"),
        ("create table t (a text)", "is STRING"),
        ("create table t (a int auto_increment)", "row_number()"),
        ("select id from sales\nselect 1", "with a semicolon"),
        ("use default\nshow tables", "with a semicolon"),
        ("select * from sales where region = 华东", "A text needs quotes"),
        ("select region, count(*) from sales group by 1", "SET hive.groupby.position.alias=true"),
        ("select ifnull(qty, 0) from sales", "In Hive, write nvl(x, default)."),
        ("select id from sales where 1 < id < 5", "use BETWEEN"),
        ("select item like 'a' in (true) from sales", "cannot be chained"),
        ("select left(item, 4) from sales", "Write substr(s, 1, n)"),
        ("select trim(both 'x' from item) from sales", "use regexp_replace"),
        ("select array[1, 2]", "Write array(a, b)"),
        ("select id as '编号' from sales", "in backticks, not in quotes"),
        ("select id start from sales", "START is a reserved word"),
        ("select 1 from sales where true lateral view explode(array(1)) e", "before WHERE"),
        ("create table t (a int) stored as orc partitioned by (b int)", "PARTITIONED BY, CLUSTERED BY, ROW FORMAT"),
        ("select id from sales distribute by qty", "Select qty too"),
        ("select id, qty from sales group by (id, qty)", "Parentheses around the keys"),
        ("select r.quota from sales s left semi join regions r on s.id = r.quota", "For its columns, use JOIN"),
        ("select `(id)?+.+` from sales", "hive.support.quoted.identifiers=none"),
        ("select * from test1", "run CREATE SAMPLE TABLES test1"),
    ],
)
def test_a_habit_from_elsewhere_gets_hives_spelling(shop, sql, message):
    assert message in failure(shop, sql).message


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("group_concat", "05/01/2024"),
        ("str_to_date", "2024-01-05 00:00:00"),
        ("split_part", "05/01/2024"),
        ("date_trunc", "2024-03-01"),
        ("timestampdiff", "86400"),
        ("median", "7.0"),
        ("count_if", "1"),
    ],
)
def test_what_is_offered_for_another_databases_function_runs(hive, name, answer):
    offered = failure(hive, f"select {name}(1)").message.partition("In Hive, write ")[2].removesuffix(".")
    row = "select '05/01/2024' s, date '2024-03-09' d, date '2024-03-08' earlier, 7 x, true condition"
    assert hive.execute(f"select {offered} from ({row}) t").to_lines() == [answer]


def test_a_literal_in_a_character_set_reads_as_decode_does(hive):
    assert list(hive.execute("select _UTF16 0x0041, _UTF-32 0x00000041, _GBK 0xB2E8")) == [("A", "A", "茶")]
    assert "no character set unicode_escape" in failure(hive, "select _unicode_escape 0x41").message


def test_a_closed_session_says_so(hive):
    hive.close()
    assert failure(hive, "select 1").message == "The session is closed."


def test_half_of_a_character_is_refused(hive):
    assert "not valid Unicode" in failure(hive, "select '\ud83d'").message


@pytest.mark.parametrize("value", ["date_add('9999-12-31', 1)", "cast(1e12 as timestamp)"])
def test_a_date_that_python_cannot_hold_is_named(hive, value):
    with pytest.raises(HiveError, match="cast it to string"):
        list(hive.execute(f"select {value}"))
