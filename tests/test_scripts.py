import pytest

from hive_kernel import HiveError, Session


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        ("select 1; select 2;;", ["2"]),
        ("select 'a;b', \"c;d\" -- e;f\n;", ["a;b\tc;d"]),
        ("select 'it\\'s; -- here'", ["it's; -- here"]),
        ("select 1 as `a;b`", ["1"]),
        ("-- it's a comment\nselect /* ; ' */ 1 -- 注释", ["1"]),
        ("select 'a\\;b'", ["a;b"]),
        ("\ufeffselect 1\r\n+ 2;\r\n", ["3"]),
        ("select 2\n> 1", ["true"]),
        ("select 'one\n  two'", ["one\n  two"]),
        ("select '{# x #}', '{{y}}', ':z', '$1', '100%'", ["{# x #}\t{{y}}\t:z\t$1\t100%"]),
        ("-- nothing but a comment", []),
        ("", []),
    ],
)
def test_statements_end_at_semicolons_outside_quotes_and_comments(hive, script, lines):
    assert hive.execute(script).to_lines() == lines


@pytest.mark.parametrize(
    "transcript",
    [
        "hive> select 1 +\n    > 2;",
        "hive (shop)> select\n           > 1 + 2\n           > ;",
        "hive> \n    > select 3;",
        "hive> select 9;\nOK\n9\nTime taken: 0.1 seconds, Fetched: 1 row(s)\nhive> select 3;\nOK\n3\nhive> ",
        "hive> set hive.map.aggr;\nhive.map.aggr=true\nhive> select 3;",
        "hive> add jar a.jar;\nAdded [a.jar] to class path\nAdded resources: [a.jar]\nhive> select 3;",
        "hive> select 9;\nselect 3;",
        "0: jdbc:hive2://host:10000> select 1 +\n. . . . . . . . . . . . . .> 2;\n+------+\n| _c0  |\n+------+",
    ],
)
def test_a_pasted_transcript_runs_as_typed(hive, transcript):
    assert hive.execute(transcript).to_lines() == ["3"]


def test_variables_are_substituted_from_each_namespace(hive, monkeypatch):
    monkeypatch.setenv("CITY", "Oslo")
    hive.execute("set hivevar:a=1; set b = two words ; set hivevar:which=a; set hivevar:env=prod")
    sql = "select ${a}, ${hivevar:a}, '${hiveconf:b}', ${${which}}, '${env:CITY}', '${env}', '${b}', '${unset}'"
    assert hive.execute(sql).to_lines() == ["1\t1\ttwo words\t1\tOslo\tprod\t${b}\t${unset}"]


def test_a_variable_without_a_value_is_named(hive):
    with pytest.raises(HiveError, match=r"\$\{hivevar:day\} has no value. Give it one with SET hivevar:day=value"):
        hive.execute("select ${hivevar:day}")


def test_a_variable_that_refers_to_itself_is_refused():
    with pytest.raises(HiveError, match="refers to itself"):
        Session(hivevar={"x": "${x}${x}".ljust(1000)}).execute("select ${x}")


def test_set_shows_a_value_and_reset_restores_it():
    hive = Session(hiveconf={"hive.auto.convert.join": "false"})
    hive.execute("set hive.map.aggr=false; set hive.auto.convert.join=true; set mine=it's/*; set hivevar:v=1")
    assert hive.execute("set hive.map.aggr").to_lines() == ["hive.map.aggr=false"]
    assert hive.execute("set nothing").to_lines() == ["nothing is undefined"]
    after = set(hive.execute("reset; set").to_lines())
    assert {"hive.map.aggr=true", "hive.auto.convert.join=false", "mine=it's/*", "hivevar:v=1"} <= after


def test_a_setting_takes_only_values_that_mean_something(hive):
    with pytest.raises(HiveError, match="takes none or minimal or more, not 'most'"):
        hive.execute("set hive.fetch.task.conversion=most")


def test_a_misspelt_truth_gives_the_default_and_a_warning(hive):
    result = hive.execute("set hive.variable.substitute=false; set hive.variable.substitute=flase; set a=1")
    assert hive.execute("select ${hiveconf:a}").to_lines() == ["1"]
    assert result.warnings == [
        "hive.variable.substitute takes true or false, not 'flase'. As in Hive, the default holds, which is true."
    ]


def test_warnings_from_the_whole_script_reach_its_result(hive):
    assert hive.execute("set hive.map.agr=false; select 1").warnings == [
        "The setting hive.map.agr has no effect here. Did you mean hive.map.aggr?"
    ]


def test_a_script_stops_at_its_first_failure(hive):
    with pytest.raises(HiveError):
        hive.execute("create table a (x int); select nope; create table b (x int)")
    assert hive.execute("show tables").to_lines() == ["a"]


def test_the_time_zone_setting_moves_unix_times(hive):
    hive.execute("set hive.local.time.zone=Asia/Shanghai")
    sql = "select from_unixtime(0), unix_timestamp('1970-01-01 08:00:01'), cast(timestamp '1970-01-01 08:00:02' as int)"
    assert hive.execute(sql).to_lines() == ["1970-01-01 08:00:00\t1\t2"]
