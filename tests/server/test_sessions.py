"""Sessions, notebooks and the command line on a real HiveServer2."""

import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from datetime import date, datetime
from functools import partial

import nbformat
import polars as pl
import pytest
from conftest import ROOT, failure
from fixtures import remote, server, url  # noqa: F401
from hiveserver2 import HOST
from kernels import running_kernel
from nbclient import NotebookClient

from hive_kernel import HiveError, Session, dbapi

# ruff: noqa: F811

PETS = """
create table pets (id int, kind string comment '种类', tags array<string>);
insert into pets select 1, '猫', array('a') union all select 2, '猫', array('b', 'c')
union all select 3, 'dog', array('d')
"""
NUMBERS = "create table numbers as select posexplode(split(space(300000), ' ')) as (n, s)"
SLOW = "select count(reflect('java.lang.Thread', 'sleep', 1L + 0 * n)) from numbers"  # five minutes


def plain(outputs):
    return [
        each["data"]["text/plain"]
        for each in outputs
        if each["type"] == "display_data" and "text/plain" in each["data"]
    ]


@pytest.mark.parametrize(
    "values",
    [
        "true, -1Y, 2S, 3, 9223372036854775807, cast(1.1 as float), 1e-7, cast('NaN' as double), '', 'NULL', '中\\t文'",
        "-123456789012345678.12345678901234567891BD, cast('a' as char(3)), cast('b ' as varchar(5)),"
        " unhex('00ff'), null",
        "date '0001-01-01', timestamp '9999-12-31 23:59:59.999999999', interval '-1 2:3:4.5' day to second",
        "cast(null as int), cast(null as timestamp), cast(null as decimal(5,2)), interval '1-2' year to month",
        """array(1, null), array('null', null, '', 'a"b\\\\\\n,]:{'), map(1, array(cast('-Infinity' as double)))""",
        "named_struct('date', timestamp '2024-01-01 00:00:00.000000001', 'm', map(date '2024-02-29', true))",
        "array(named_struct('a', cast(1.25 as decimal(5,2)), 'b', cast(null as string))), create_union(1, 'a', 2)",
    ],
)
def test_types_and_values_arrive_as_they_are_here(remote, hive, values):
    theirs, ours = (session.execute(f"select {values}") for session in (remote, hive))
    assert (theirs.schema, theirs.to_lines(), theirs.warnings) == (ours.schema, ours.to_lines(), [])


def test_nulls_keep_their_rows_and_an_empty_result_its_types(remote):
    numbers = "(select posexplode(split(space(19), ' ')) as (n, s)) t"
    query = f"select if(n % 3 = 0, null, n) a, if(n in (8, 9), null, array(n)) b from {numbers}"
    assert list(remote.execute(query)) == [(n if n % 3 else None, None if n in (8, 9) else [n]) for n in range(20)]
    assert remote.execute(f"{query} where n < 0").to_polars().schema == {"a": pl.Int32, "b": pl.List(pl.Int32)}


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("date '1582-10-10'", "1582-10-10"),
        ("array(unhex('612c62'))", "[a,b]"),
        ("cast('2024-01-01 00:00:00 UTC' as timestamp with local time zone)", "2024-01-01 00:00:00.0 UTC"),
    ],
)
def test_what_cannot_be_held_exactly_stays_text_with_a_warning(remote, value, text):
    result = remote.execute(f"select {value} odd")
    assert (result.schema, list(result)) == ([("odd", "string")], [(text,)])
    assert "The column odd is the server's text" in result.warnings[0]


def test_a_large_result_is_cut_at_its_limit_and_says_so(url):
    query = "select posexplode(split(space({}), ' ')) as (n, s)"
    with Session.connect(url, max_rows=25_000) as session:
        whole, cut = session.execute(query.format(24_999)), session.execute(query.format(25_000))
    assert whole.to_polars()["n"].to_list() == cut.to_polars()["n"].to_list() == list(range(25_000))
    assert whole.warnings == []
    assert "only the first 25,000 rows" in cut.warnings[0]


def test_an_error_has_the_servers_words_and_its_place_and_the_session_goes_on(remote):
    error = failure(remote, "set hivevar:x=1;\nselect 1\nfrom nowhere")
    assert (error.code, error.line) == (10001, 3)
    assert str(error).endswith("line 3: from nowhere\n               ^^^^^^^")
    assert list(remote.execute("select ${x}, typeof(1)")) == [(1, "int")]  # which our parser would not know


def test_a_failed_job_is_reported_by_its_cause(remote):
    error = failure(remote, "select n, assert_true(n > 5) from (select explode(array(1, 9)) n) t order by n")
    assert "ASSERT_TRUE(): assertion failed" in error.message
    assert len(error.message) < 400


def test_plans_are_drawn_advised_on_and_compared(remote):
    remote.execute(PETS)
    result = remote.execute("select kind, count(*) from pets group by kind")
    assert any("Completed executing command" in line for line in result.log)
    assert "Group By" in result.plan.to_svg()
    assert "Reducer 2" in remote.execute("explain select kind, count(*) from pets group by kind").plan.to_svg()
    product = remote.execute("explain select a.id from pets a, pets b").plan
    assert "cross" in " ".join(each.message for each in product.advice).lower()
    supposed = remote.execute(
        "explain compare (select kind, sum(id) from pets group by kind) what if hive.map.aggr=false"
    )
    assert (supposed.comparison.same_plan, supposed.comparison.same_rows) == (False, None)
    assert remote.execute("set hive.map.aggr").to_lines() == ["hive.map.aggr=true"]
    run = remote.execute("explain analyze compare (select id from pets) with (select id from pets where (id) < 3)")
    assert (run.comparison.same_rows, run.comparison.unmatched_rows) == (False, (["3"], []))
    assert "no value for hive.map.agr" in remote.execute("explain what if hive.map.agr=false select 1").warnings[0]
    assert "real sizes" in failure(remote, "explain what if pets has 5 GB select * from pets").message


def test_a_querys_plan_is_not_asked_for_once_the_session_has_changed(remote):
    result = remote.execute("select 1")
    remote.execute("use default")
    with pytest.raises(HiveError, match="Later statements"):
        assert result.plan


def test_a_copy_has_few_rows_and_the_plans_of_all(remote, hive):
    remote.execute("""
        create table visits (id int comment '编号', at timestamp, tags map<string,int>) partitioned by (day string)
        row format delimited fields terminated by '\\t';
        insert into visits partition (day='a/1') select n, timestamp '2024-01-01 00:00:00.000000001', map('k', n)
        from (select posexplode(split(space(49), ' ')) as (n, s)) t;
        alter table visits add partition (day='b');
        alter table visits partition (day='a/1') update statistics set ('numRows'='7000000', 'rawDataSize'='900000000');
        alter table visits partition (day='b') update statistics set ('numRows'='3000000', 'rawDataSize'='100000000');
        copy table visits to local where id >= 10 limit 5""")
    [(database,)] = remote.execute("select current_database()")
    hive.execute(f"use {database}")
    assert hive.execute("select * from visits limit 1").to_lines() == [
        '10\t2024-01-01 00:00:00.000000001\t{"k":10}\ta/1'
    ]
    assert list(hive.execute("select count(*) from visits")) == [(5,)]
    assert hive.execute("show partitions visits").to_lines() == ["day=a%2F1", "day=b"]
    assert "编号" in hive.execute("describe visits").to_lines()[0]
    plan = "explain select id, count(*) from visits {} group by id"
    assert "Num rows: 10000000 Data size: 1000000000" in hive.execute(plan.format("")).plan.to_text()
    assert "Num rows: 3000000 " in hive.execute(plan.format("where day = 'b'")).plan.to_text()
    assert "OVERWRITE" in failure(remote, "copy table visits to local").message
    remote.execute("copy table visits to local overwrite")
    assert list(hive.execute("select count(*) from visits")) == [(50,)]
    hive.execute("drop table visits; create table visits (mine int)")
    assert "of its own" in failure(remote, "copy table visits to local overwrite").message
    assert hive.execute("show tables").to_lines() == ["visits"]


@pytest.mark.parametrize(
    ("definition", "line", "row"),
    [
        ("row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'", '"a,b",1', ("a,b", "1")),
        (r"row format delimited fields terminated by ',' escaped by '\\'", r"a\nb,1", ("a\nb", 1)),
        ("tblproperties ('field.delim'=',')", "a\x01b,1", ("a\x01b", 1)),
    ],
)
def test_a_copy_has_the_servers_values_whatever_the_format(remote, hive, folder, definition, line, row):
    (folder / "line").write_text(line + "\n")
    remote.execute(f"create table t (s string, n int) {definition}")
    remote.execute(f"load data local inpath '{folder}/line' into table t")
    assert "Expected a condition" in failure(remote, "copy table t to local where").message
    assert "The copy is in Parquet" in remote.execute("copy table t to local").warnings[0]
    [(database,)] = remote.execute("select current_database()")
    assert list(hive.execute(f"select * from {database}.t")) == list(remote.execute("select * from t")) == [row]
    assert hive.execute(f"show tables in {database}").to_lines() == ["t"]


def test_a_copy_keeps_a_space_as_delimiter_and_a_name_like_a_heading(remote, hive, folder):
    remote.execute("create table t (`#n` int, s string) row format delimited fields terminated by ' '")
    remote.execute("copy table t to local")
    [(database,)] = remote.execute("select current_database()")
    (folder / "line").write_text("1 a\n")
    hive.execute(f"use {database}; load data local inpath '{folder}/line' into table t")
    assert list(hive.execute("select `#n`, s from t")) == [(1, "a")]


def test_variables_reach_suppositions_and_make_no_comparison_write(remote):
    remote.execute("create table t (n int); set hivevar:write=insert into t select count(*); set hivevar:no=false")
    assert remote.execute("explain analyze compare (from t ${write}) with (select 1)").comparison.same_rows is None
    assert list(remote.execute("select * from t")) == []
    compare = "explain compare (select n, count(*) from t group by n) what if hive.map.aggr="
    assert remote.execute(compare + "${no}").comparison.same_plan is False
    assert "${nope} has not been set" in failure(remote, compare + "${nope}").message


def test_explain_analyze_does_not_run_under_explain(url, folder):
    write = f"explain analyze insert overwrite local directory '{folder}/out' select 1"
    with running_kernel("hive", folder) as kernel:
        kernel.run(f"%hive_connect {url}")
        kernel.start(f"%%hive --explain\n{write}")
        assert "runs its statement" in kernel.finish()["evalue"]
    assert not (folder / "out").exists()


def test_reset_keeps_plain_names_and_resets_the_clients_settings_too(remote):
    remote.execute("create table t (n int); set hive.cli.errors.ignore=true; reset")
    assert remote.execute("select * from t").schema == [("n", "int")]
    assert failure(remote, "select nothing; select 1").code == 10004


def test_the_dbapi_binds_values_for_the_server(url):
    rows = [(1, "a'b\\;${x}\n中", date(2024, 2, 29), datetime(2024, 1, 1, 1, 2, 3, 4)), (-2, None, None, None)]
    with dbapi.connect(url) as connection, connection.cursor() as cursor:
        cursor.execute("create table t (n int, s string, d date, t timestamp) stored as orc")
        cursor.executemany("insert into t values (?, ?, ?, ?)", rows)
        cursor.execute("select * from t where n in :wanted order by n desc", {"wanted": [1, -2]})
        assert cursor.fetchall() == rows
        assert pl.read_database("select n from t where n < 0", connection).schema == {"n": pl.Int32}


def test_the_command_line_prints_rows_and_the_log_apart(url):
    command = [
        sys.executable,
        "-m",
        "hive_kernel",
        "-u",
        url,
        "--hivevar",
        "x=7",
        "--hiveconf",
        "hive.cli.print.header=true",
    ]
    done = subprocess.run([*command, "-e", "select ${x} n, array(1) a; select nothing"], capture_output=True, text=True)
    assert (done.stdout, done.returncode) == ("n\ta\n7\t[1]\n", 10004 % 256)
    assert "Compiling command" in done.stderr


def test_one_notebook_gives_the_same_rows_and_a_diagram_in_both_places(url, folder):
    def outputs(connection):
        notebook = nbformat.read(ROOT / "notebooks/local-or-cluster.ipynb", as_version=4)
        [line] = [cell for cell in notebook.cells if cell.source == "%hive_connect local"]
        line.source = f"%hive_connect {connection}"
        NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
        return [output.data for cell in notebook.cells for output in cell.get("outputs", ())]

    def rows(shown):
        return [each["text/plain"].rpartition("\n")[0] for each in shown if 'class="hive-grid"' in each["text/html"]]

    here, there = outputs("local"), outputs(url)
    assert "Apache Hive 4" in there[0]["text/plain"]
    assert rows(here) == rows(there)
    assert len(rows(there)) == 3
    assert all("<svg" in shown[-1]["text/html"] and "Group By" in shown[-1]["text/plain"] for shown in (here, there))


def test_a_kernel_completes_browses_explains_and_cancels_on_the_server(url, remote, server, folder):
    remote.execute(f"{PETS}; {NUMBERS}; create view cats as select id from pets")
    with running_kernel("hive", folder) as kernel:
        assert "cut at 2 rows" in plain(kernel.run(f"%hive_connect {url} --max-rows 2"))[0]
        assert "only the first 2 rows" in plain(kernel.run("select id from pets"))[0]
        for code, wanted in (
            ("select * from ", {"pets", "cats"}),
            ("select * from pets p where p.", {"kind", "tags"}),
            ("select typeo", {"typeof"}),
        ):
            kernel.send("complete_request", {"code": code, "cursor_pos": len(code)})
            assert wanted <= set(kernel.finish()["matches"])
        catalog = plain(kernel.run("%hive_catalog " + url.rpartition("/")[2] + "."))[0]
        assert "kind  string · 种类" in catalog
        assert "cats  view" in catalog
        kernel.run("%%hive --explain\ndrop table pets")

        kernel.start("insert overwrite table pets " + SLOW.replace(" from", ", '', array('') from"))
        kernel.read_until(lambda content: "of tasks" in content.get("data", {}).get("text/html", ""))
        assert "INFO" in kernel.outputs[-1]["data"]["text/html"]
        kernel.manager.interrupt_kernel()
        assert "was cancelled on the server" in kernel.finish()["evalue"]
        assert plain(kernel.run("select sum(id) total from pets"))[0].startswith("total\n6\n")

        kernel.start("%hive_connect nobody")
        assert "no connection called nobody" in kernel.finish()["evalue"]
        kernel.start("create table misplaced (n int)")
        assert "There is no connection." in kernel.finish()["evalue"]
        assert "this machine" in plain(kernel.run("%hive_connect local"))[0]
        assert plain(kernel.run("show tables"))[0].endswith("0 rows")


def test_ctrl_c_on_the_command_line_cancels_on_the_server(url, remote, server):
    remote.execute(NUMBERS)
    command = [sys.executable, "-m", "hive_kernel", "-u", url, "-e", f"{SLOW} where 'ctrl-c' <> s"]
    hears = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job would pass on SIG_IGN
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=hears) as process:
        while process.poll() is None and b"ctrl-c" not in (server.folder / "hive.log").read_bytes():
            time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert "was cancelled on the server" in process.communicate()[1]
    assert process.returncode == 130


def test_a_write_whose_answer_is_lost_is_not_sent_again(url, remote, server):
    remote.execute("create table t (n int)")
    writes = []

    def relay(listener):
        """It hangs up on the client once it has passed an INSERT on."""
        with suppress(OSError):
            while client := listener.accept()[0]:
                with client, socket.create_connection((HOST, server.port)) as upstream:
                    threading.Thread(target=answer, args=[upstream, client], daemon=True).start()
                    while (data := client.recv(1 << 16)) and b"insert" not in data:
                        upstream.sendall(data)
                    client.shutdown(socket.SHUT_RDWR)
                    upstream.sendall(data)
                    writes.append(data)

    def answer(upstream, client):
        with suppress(OSError):
            while data := upstream.recv(1 << 16):
                client.sendall(data)

    with socket.create_server((HOST, 0)) as listener:
        threading.Thread(target=relay, args=[listener], daemon=True).start()
        with Session.connect(url.replace(str(server.port), str(listener.getsockname()[1]))) as session:
            assert "may have run" in failure(session, "insert into t values (1); insert into t values (2)").message
            assert "nothing was sent" in failure(session, "insert into t values (3)").message
    assert len(writes) == 1


def test_a_server_that_goes_away_gives_a_clear_error(url, remote, server):
    """The last, since it ends the server."""
    remote.execute(NUMBERS)
    with Session.connect(f"hive://{HOST}:{server.http_port}?transport=http") as over_http:
        assert list(over_http.execute("select 1")) == [(1,)]
        threading.Timer(3, server.process.kill).start()
        lost = failure(remote, SLOW)
        assert "was lost" in lost.message
        assert "not sent again" in lost.message
        assert "was lost" in failure(over_http, "select 1").message
    with pytest.raises(HiveError, match="No server answers"):
        Session.connect(url)
