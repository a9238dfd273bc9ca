"""The magic's options, frames and Python values, in an IPython of this process."""

import enum
import math
import random
import signal
import struct
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from hive_kernel import HiveError, Result


class Notebook:
    def __init__(self, shell):
        self.shell, self.variables = shell, shell.user_ns

    def bundles(self, cell, **variables):
        self.variables.update(variables)
        with capture_output() as captured:
            outcome = self.shell.run_cell(cell)
        outcome.raise_error()
        return [output.data for output in captured.outputs]

    def run(self, cell, **variables):
        return [bundle["text/plain"] for bundle in self.bundles(cell, **variables)]

    def result(self, sql, **variables):
        self.run(f"%%hive --quiet\n{sql}", **variables)
        return self.variables["hive_result"]

    def rows(self, sql, **variables):
        return list(self.result(sql, **variables))

    def error(self, cell, **variables):
        with pytest.raises(HiveError) as raised:
            self.run(cell, **variables)
        return "\n".join(raised.value._render_traceback_())


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython puts its own there
        patch.delenv("VIRTUAL_ENV", raising=False)  # IPython warns if another one is active
        config = Config({"HistoryManager": {"enabled": False}})
        shell = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path_factory.mktemp("ipython")))
        shell.run_line_magic("load_ext", "hive_magics")
        yield shell
        InteractiveShell.clear_instance()


@pytest.fixture
def notebook(shell, folder):
    before = set(shell.user_ns)
    for setting in ("frame_kind = 'polars'", "quiet = False", f"warehouse = {str(folder / 'warehouse')!r}"):
        shell.run_line_magic("config", f"HiveMagics.{setting}")
    yield Notebook(shell)
    shell.drop_by_id({name: value for name, value in shell.user_ns.items() if name not in before})


@pytest.mark.parametrize(
    ("cell", "kind"),
    [
        ("%%hive df <<\nselect 0 z; select 1 a; set x=1", pl.DataFrame),
        ("%%hive df << select 1 a", pl.DataFrame),
        ("%%hive df<<select 1 -- it's one\n  as a", pl.DataFrame),
        ("%%hive\ndf << select 1 a", pl.DataFrame),
        ("%%hive --pandas -o df -- a comment\nselect 1 a", pd.DataFrame),
        ("%%hive --output=df --pandas\nselect 1 a", pd.DataFrame),
        ("%hive df << --pandas select 1 a", pd.DataFrame),
        ("%hive -o df select 1 a", pl.DataFrame),
        ("df = %hive --polars select 1 a", pl.DataFrame),
        ("%config HiveMagics.frame_kind = 'pandas'\n%hive -o df select 1 a", pd.DataFrame),
        ("%config HiveMagics.frame_kind = 'pandas'\n%hive --polars -o df select 1 a", pl.DataFrame),
    ],
)
def test_rows_go_to_a_frame(notebook, cell, kind):
    notebook.run(cell)
    frame = notebook.variables["df"]
    assert (type(frame), list(frame.columns), list(frame["a"])) == (kind, ["a"], [1])


def test_a_line_of_hiveql_may_look_like_options(notebook):
    notebook.run("""r = %hive select 'a << b', "it's -o x", 3 -o from (select 1 o) t -- don't --quiet""")
    assert isinstance(notebook.variables["r"], Result)
    assert list(notebook.variables["r"]) == [("a << b", "it's -o x", 2)]
    assert notebook.run("%hive -- only a comment") == []


def test_a_cell_reaches_hive_as_typed(notebook):
    assert notebook.rows("select 'a\n  \n>>> b'") == [("a\n  \n>>> b",)]


def test_a_line_that_is_commented_out_is_no_option(notebook):
    assert notebook.run("%hive --select * from nowhere") == []
    assert "There is no option --limit, so the line is a comment" in notebook.run("%hive --limit 5 select 1")[0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--quite", "There is no option --quite. Did you mean --quiet?"),
        ("-x", "The options are --output"),
        ("-o", "-o needs the name of a variable"),
        ("-o --quiet", "-o needs the name of a variable"),
        ("-o class", "'class' cannot be the name"),
        ("a.b <<", "'a.b' cannot be the name"),
        ("a << -o b", "not to both"),
        ("--pandas", "needs a variable"),
        ("--pandas --polars -o a", "Choose one"),
        ("--quiet=no", "takes no value"),
        ("--explain -o a", "gives no frame"),
        ("--file a.hql", "one or the other"),
    ],
)
def test_a_bad_option_is_named_before_anything_runs(notebook, line, message):
    assert message in notebook.error(f"%%hive {line}\ncreate table t (n int)")
    assert notebook.rows("show tables") == []


def test_a_failure_leaves_no_rows_that_could_pass_for_its_own(notebook):
    notebook.error("%%hive -o df\nselect 1; select nope")
    assert "df" not in notebook.variables
    assert notebook.variables["hive_result"] is None
    notebook.run("%hive -o df select 1 a")
    assert "df was not assigned" in notebook.error("%%hive -o df\nselect nope from df")
    assert "df held the rows of an earlier run, and is now undefined" in notebook.error("%hive -o df select nope")
    assert "df" not in notebook.variables
    assert "No statement gave rows" in notebook.error("%hive -o mine set a=1", mine="precious")
    assert notebook.variables["mine"] == "precious"


def test_an_interrupt_between_statements_says_how_far_the_cell_got(notebook, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    notebook.result("select 1")
    monkeypatch.setattr(notebook.shell.display_formatter, "format", interrupt)
    monkeypatch.setattr(notebook.shell.display_pub, "publish", interrupt)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a test may inherit one that is ignored
    with pytest.raises(KeyboardInterrupt, match=r"line 2 \(select 2\) had already finished"):
        notebook.shell.run_cell_magic("hive", "", "set a=1;\nselect 2;\nselect 3")
    signal.signal(signal.SIGINT, handler)
    assert notebook.variables["hive_result"] is None


@pytest.mark.parametrize(("name", "mine"), [("hive_result", "%hive select 1 mine"), ("hive_session", "object()")])
def test_a_variable_of_the_users_is_never_replaced(notebook, name, mine):
    notebook.run(f"{name} = {mine}\nkept = {name}")
    assert f"{name} has a value of yours" in notebook.run("%%hive\nselect 2")[0]
    assert notebook.run("%%hive\nselect 3 a") == ["a\n3\n1 row"]
    assert notebook.variables[name] is notebook.variables["kept"]
    notebook.run(f"del {name}")
    assert notebook.rows("select 4") == list(notebook.variables["hive_session"].execute("select 4")) == [(4,)]


def test_a_script_comes_from_a_file(notebook):
    Path("我的 script.hql").write_text("\ufeffselect '甲' a;\r\nselect 1 + {{n}} b", encoding="utf-8")
    assert notebook.run("%%hive --file '我的 script.hql'", n=1) == ["a\n甲\n1 row", "b\n2\n1 row"]
    error = notebook.error('%hive -f "我的 script.hql"', n={})
    assert "line 2: select 1 + {{n}} b" in error
    assert "The line is in 我的 script.hql." in error
    Path("outer.hql").write_text("source 我的 script.hql", encoding="utf-8")
    assert "outer.hql" not in notebook.error("%hive -f outer.hql")
    Path("gbk.hql").write_bytes("select '甲'".encode("gbk"))
    assert "not text in UTF-8" in notebook.error("%hive -f gbk.hql")
    assert "Cannot read none.hql: No such file" in notebook.error("%hive -f none.hql")


def test_quiet_shows_only_warnings(notebook):
    [shown] = notebook.run("%%hive -q\ncreate table t (n int); select 1; select 1 not in (null)")
    assert shown.startswith("Warning: NOT IN")
    assert shown.strip().count("\n") == 0
    notebook.run("%config HiveMagics.quiet = True\nr = %hive select 1\nnothing = %hive --quiet select 1")
    assert (list(notebook.variables["r"]), notebook.variables["nothing"]) == ([(1,)], None)
    assert notebook.run("%%hive\nselect 1 a") == []
    assert notebook.run("%%hive --no-quiet\nselect 1 a") == ["a\n1\n1 row"]


def test_explain_follows_set_and_use_and_changes_nothing(notebook):
    notebook.result("create database d; create table d.t (n int); insert into d.t values (1)")
    script = """use d; set hive.map.aggr=false; create temporary macro twice(x int) 2 * x; dfs -mkdir made;
        insert into t select twice(n) from t; drop table t; select sum(n) from t; explain select 1"""
    _, dfs, insert, drop, query, explained = notebook.run(f"%%hive --explain\n{script}")
    assert "was not run" in dfs
    assert "Move Operator" in insert
    assert "Drop Table Operator" in drop
    assert "mode: complete" in query
    assert "line 1 was not run" in query
    assert "Fetch Operator" in explained
    assert notebook.rows("select current_database(), '${hiveconf:hive.map.aggr}', n from d.t") == [
        ("default", "true", 1)
    ]
    assert "No such file" in notebook.error("%hive dfs -ls made")
    assert "Invalid function twice" in notebook.error("%hive select twice(1)")
    assert "line 1 was not run" in notebook.error("%%hive --explain\ncreate table u (n int);\nselect * from u")


def test_explain_passes_over_the_chores_on_a_partition_that_it_did_not_make(notebook):
    notebook.result("create table t (n int) partitioned by (d int) stored as orc")
    Path("day.hql").write_text("""insert into t partition (d=1) values (1);
        alter table t partition (d=1) concatenate; analyze table t partition (d=1) compute statistics for columns""")
    *_, chore, query = notebook.run("%%hive --explain\nsource day.hql; select n from t")
    assert "was not run" in chore
    assert "line 1 of day.hql was not run" in query


def test_the_session_is_reachable_and_follows_the_warehouse(notebook, folder):
    notebook.run("%hive create table t (n int)\nnames = hive_session.execute('show tables').to_lines()")
    assert notebook.variables["names"] == ["t"]
    notebook.run("hive_session.close()")
    assert notebook.rows("show tables") == [("t",)]
    notebook.run("%config HiveMagics.warehouse = 'other'\nhive_session.execute('create table u (n int)');")
    assert notebook.rows("show tables") == [("u",)]
    assert (folder / "other/u").is_dir()


@pytest.mark.parametrize("make", [pl.DataFrame, pl.LazyFrame, pd.DataFrame, pa.table, pa.record_batch])
def test_a_frame_is_a_table_with_the_variables_current_value(notebook, make):
    unreadable = pl.DataFrame({"wait": [timedelta(1)]})
    query = "select sum(a.n) from sales a join SALES b on a.n = b.n"
    assert notebook.rows(query, Sales=make({"N": [1, 2]}), other=unreadable) == [(3,)]
    assert notebook.rows(query, Sales=make({"N": [7]})) == [(7,)]
    assert "line 1: select * from other" in notebook.error("%hive select * from other")
    assert "Table not found: sales" in notebook.error("del Sales\n%hive select * from sales")


def test_an_edit_of_a_frame_reaches_the_next_query_but_no_earlier_result(notebook):
    frame = pd.DataFrame({"n": [1, 2]})
    earlier = notebook.result("select * from `销售`", 销售=frame)
    frame.loc[0, "n"] = 9
    assert (list(earlier), notebook.rows("select * from `销售`")) == ([(1,), (2,)], [(9,), (2,)])


def test_a_line_in_a_function_sees_its_locals(notebook):
    cell = (
        "def above(df, n):\n    r = %hive select a from df where a > {{n}}\n    return list(r)\nrows = above(mine, 1)"
    )
    notebook.run(cell, mine=pl.DataFrame({"a": [1, 2]}), n=5)
    assert notebook.variables["rows"] == [(2,)]
    assert "df is local" in notebook.error("def f(df):\n    %hive df << select 1\n    return df\nf(mine)")


def test_a_table_wins_over_a_frame_with_a_warning(notebook):
    notebook.result("drop table if exists t; create table t as select n + 1 n from t", t=pl.DataFrame({"n": [1]}))
    result = notebook.result("select * from t")
    assert list(result) == [(2,)]
    assert "t is the table default.t here, not the data frame t" in result.warnings[0]
    assert notebook.result("select * from default.t").warnings == []
    assert notebook.result("with t as (select 5 n) select * from t").warnings == []
    assert "The data frame t stays" in notebook.result("create view v as select * from t; drop table t").warnings[0]
    assert "no longer fits" in notebook.error("%hive select * from v")
    assert notebook.rows("create view t as select 3 n; select * from v") == [(3,)]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("insert into df select * from df", "df is a data frame, which HiveQL can only read"),
        ("explain insert overwrite table df values (1)", "can only read"),
        ("alter table df update statistics set ('numRows'='5')", "can only read"),
        ("truncate table df", "can only read"),
        ("create view v as select * from df", "cannot read the data frame df"),
        ("select * from twin", "twin and TWIN are data frames"),
        ("select * from twins", "Did you mean TWIN?"),
        ("select * from default.df", "Table not found"),
        ("select * from {{df}}", "without the braces"),
    ],
)
def test_what_a_frame_cannot_do_is_named(notebook, sql, message):
    frames = {name: pl.DataFrame({"n": [1]}) for name in ("df", "twin", "TWIN")}
    assert message in notebook.error(f"%hive {sql}", **frames)


def random_value(chance):
    pieces = [*"'\"\\`;\n\r\t\0%_ 中😀\u2028{}$", "${x}", "{{n}}", "--", "/*", "*/", "\\n", "\\u0041", "\\;", "001"]
    moment = datetime.min + timedelta(microseconds=chance.randrange(315_537_897_600_000_000))
    return chance.choice(
        [
            *("".join(chance.choices(pieces, k=chance.randrange(8))) for _ in range(3)),
            chance.randint(-(limit := 10 ** chance.randrange(39) - 1), limit),
            struct.unpack("d", chance.randbytes(8))[0],
            chance.choice([math.nan, math.inf, -math.inf, -0.0, 5e-324, 0.1, 1e16, True, False, None, -(2**63)]),
            Decimal(f"{chance.randint(-limit, limit)}E-{chance.randrange(39)}"),
            chance.choice([moment, moment.date()]),
            chance.randbytes(chance.randrange(5)),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_any_value_comes_back_as_it_went_in(notebook, seed):
    chance = random.Random(seed)
    values = [random_value(chance) for _ in range(100)]
    items = ",".join(f"{{{{values[{at}]}}}}" for at in range(len(values)))
    [row] = notebook.rows(f"set hivevar:x=oops; select {items}", values=values, n=1)
    for value, back in zip(values, row, strict=True):
        assert back == value if isinstance(value, int | Decimal) else repr(back) == repr(value)


class Colour(enum.StrEnum):
    RED = "r"


@pytest.mark.parametrize(
    ("sql", "value", "line"),
    [
        ("5-{{v}}, 1", -3, "8\t1"),
        ("5-{{ v }}", Decimal("-1.50"), "6.5"),
        ("{{v}}", Decimal("1E+3"), "1000"),
        ("1 limit{{v}}", np.int8(1), "1"),
        ("{{v}} = cast(0.1 as float)", np.float32(0.1), "true"),
        ("{{v}}", [np.True_, pd.NA, pd.NaT], "[true,null,null]"),
        ("{{v}}, {{v.name}}", Colour.RED, "r\tRED"),
        ("{{v['k'][-1]}}", {"k": [1, Path("a/b")]}, "a/b"),
        ("{{v}}", pd.Timestamp("2024-05-01 01:02:03.123456789"), "2024-05-01 01:02:03.123456789"),
        ("{{v}}", np.datetime64("2024-05"), "2024-05-01"),
        ("{{v}}[0][0]", pl.Series([[1]], dtype=pl.List(pl.Datetime("ns"))), "1970-01-01 00:00:00.000000001"),
        ("array_contains({{v}}, 'b'), {{v}}", {"b", "a"}, 'true\t["a","b"]'),
        ("{{v}}", pd.Series([1.5, None]), "[1.5,null]"),
        ("(1, 'a') in {{v}}", [(2, "b"), (1, "a")], "true"),
    ],
)
def test_a_value_fits_its_place(notebook, sql, value, line):
    assert notebook.result(f"select {sql}", v=value).to_lines() == [line]


@pytest.mark.parametrize("make", [list, tuple, set, np.array, pl.Series, pd.Series, pa.array])
def test_a_collection_follows_in(notebook, make):
    query = "select n in {{v}}, n IN ( {{v}} ), n not\nin {{v}}, true = n ! in({{v}}) from t"
    frame = pl.DataFrame({"n": [1, 2, None]})
    found, missed = (True, True, False, False), (False, False, True, True)
    assert notebook.rows(query, t=frame, v=make([1, 3])) == [found, missed, (None,) * 4]
    empty = notebook.result(query, v=make([]))
    assert (list(empty), empty.warnings) == ([missed] * 3, [])
    assert "the whole list after IN" in notebook.error("%hive select true in ({{v}}, false)")


@pytest.mark.parametrize(
    "test",
    [
        *("false = n in {{v}}", "false = n not in ({{v}})", "n in {{v}} = false", "n in {{v}} is not null"),
        *("not n in {{v}}", "not n not in {{v}} is null", "n = 1 and {{v2}} in {{v}} is false", "(n, n) in {{rows}}"),
        *("false <> case when n = 1 then 2 else 3 end + abs(n) in {{v}}", "false is distinct from n not in {{v}}"),
        *("if(n in {{v}} <> true, 1, 2)", "false = n is not null in {{truths}}", "false=n in{{v}}=n in{{v}}"),
    ],
)
def test_an_empty_collection_answers_like_one_without_the_value(notebook, test):
    query, frame = f"select {test} from t", pl.DataFrame({"n": [1, 2]})
    missing = notebook.rows(query, t=frame, v=[9], v2=1, rows=[(9, 9)], truths=[False])
    empty = notebook.result(query, v=[], rows=[], truths=[])
    assert list(empty) == missing
    assert "NOT IN" not in str(empty.warnings)


def test_an_empty_collection_is_written_as_hive_parses_it(notebook):
    script = "create view v as select 1 in {{none}} a, 1 not in ({{none}}) b; show create table v"
    [line] = notebook.result(script, none=[]).to_lines()
    assert " ".join(line.split()).endswith("1 in (NULL) <=> TRUE `a`, 1 in (NULL) <=> NULL `b`")


@pytest.mark.parametrize(
    ("rows", "value", "message"),
    [
        ("{{v}}", {1, "a"}, "v is a set, which has no order"),
        ("{{v}}", [(1, "a"), {1, "a"}], "v holds an item that is a set"),
        ("(1, {{v}})", ["a"], "only as a whole row"),
        ("{{v}}", [], "VALUES needs a row"),
    ],
)
def test_values_refuses_a_collection_that_is_no_row(notebook, rows, value, message):
    assert message in notebook.error(f"%hive create table t (n int, s string); insert into t values {rows}", v=value)


def test_a_float_reaches_an_integer_column_whatever_its_size(notebook):
    script = "create table t (a bigint, b int, c double); insert into t values {{row}}; select * from t"
    assert notebook.rows(script, row=(1e16, 1e-7, 1e300)) == [(10**16, 0, 1e300)]


def test_values_enter_rows_and_partitions(notebook):
    row = (-1, 2.0, math.inf, Decimal("1.25"), date(2024, 5, 1), datetime(2024, 5, 1, 2, 3, 4, 5), "it's", False, None)
    script = """create table t (a int, b int, c double, d decimal(3,2), e date, f timestamp, g string, h boolean, i int)
        partitioned by (dt date) stored as orc;
        insert into t partition (dt={{day}}) values {{rows}};
        insert into t partition (dt={{day}}) values {{row}}, ({{row}});
        select * from t where dt = {{day}}"""
    day = date(2024, 6, 1)
    assert notebook.rows(script, row=row, rows=[row, row], day=day) == [(*row, day)] * 4


def test_valid_hiveql_is_left_alone(notebook):
    script = r"""set hivevar:v={{x}}; set y={{none}}; -- {{none}}
        select /* {{none}} */ '${v}', "it's {{x}}", 'a\'{{none}}', get_json_object('{"a":{"b":1}}', '$.a.b'),
        7 % 4 `{{none}}`, {{x}}"""
    shown = notebook.run(f"%%hive\n{script}", x=5)
    assert notebook.variables["hive_result"].to_lines() == ["{{x}}\tit's {{x}}\ta'{{none}}\t1\t3\t5"]
    assert "{{x}} stays as it is in SET" in shown[0]
    assert "{{x}} stays as it is inside quotes" in shown[0]
    assert "none" not in shown[0]
    assert "{{x.real}} stays as it is inside quotes" in notebook.result("select '{{x.real}}'").warnings[0]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("v", {"a": 1}, "v is of the type dict"),
        ("v", [1, object()], "v holds an item that is of the type object"),
        ("v", np.timedelta64(1, "ns"), "timedelta64"),
        ("v", 10**38, "more than 38 digits"),
        ("v", Decimal("1E-39"), "more than 38 digits"),
        ("v", Decimal("NaN"), "the Decimal NaN"),
        ("v", datetime(2024, 1, 1, tzinfo=UTC), "a time with a zone"),
        ("v", date(1582, 10, 10), "calendar"),
        ("v", "\ud800", "not valid Unicode"),
        ("v", pl.Series([10**7], dtype=pl.Date), "out of Python's range"),
        ("v", pa.array([1], pa.timestamp("s", "+05:30")), "a time with a zone"),
        ("vv", 1, "There is no Python variable vv"),
        ("v['k']", {}, "KeyError"),
        ("v.pop()", [1], "takes a variable"),
    ],
    ids=range(14),
)
def test_a_value_without_a_literal_is_refused_before_anything_runs(notebook, path, value, message):
    error = notebook.error(f"%%hive\ncreate table t (n int);\nselect {{{{{path}}}}}", v=value)
    assert message in error
    assert "line 2: select {{" in error
    assert notebook.rows("show tables") == []


def test_a_value_moves_no_error_and_closes_no_quote(notebook):
    assert "line 3: nope" in notebook.error("%%hive\nselect {{text}}, 1 not\nin {{none}},\nnope", text="a\nb", none=[])
    assert "never closed" in notebook.error("%hive select 'a {{text}}", text="--")


def test_the_catalog_has_a_static_copy(notebook):
    notebook.result("""create database empty;
        create table t (a array<struct<b:int>> comment '<i>名</i>') comment 'Of things' partitioned by (dt string);
        insert into t partition (dt='x') select array(named_struct('b', 1));
        create view v as select dt from t""")
    [bundle] = notebook.bundles("%hive_catalog")
    assert bundle["text/plain"].splitlines() == [
        "default  2 tables",
        "  t  table · 1 partition, 1 row, 2 B in 1 file · Of things",
        "    a  array<struct> · <i>名</i>",
        "      b  int",
        "    dt  string · partition key",
        "    dt=x  2 B",
        "  v  view",
        "    dt  string",
        "empty  0 tables",
    ]
    assert "&lt;i&gt;名" in bundle["text/html"]
    assert notebook.run("%hive_catalog 名")[0].startswith("default  1 table\n  t ")
    assert notebook.run("%hive_catalog nope") == ["Nothing matches nope"]


def test_the_static_catalog_is_bounded(notebook):
    notebook.result(f"""create table a ({",".join(f"c{n} int" for n in range(50))}) partitioned by (p int);
        alter table a add {" ".join(f"partition (p={n})" for n in range(7))}""")
    for n in range(45):
        notebook.variables["hive_session"].register(f"t{n}", pl.DataFrame({"n": [1]}))
    [text] = notebook.run("%hive_catalog")
    assert [line.strip() for line in text.splitlines() if "more" in line] == [
        *("and 21 more columns", "and 2 more partitions", "and 6 more tables")
    ]


def test_a_config_file_gives_the_defaults_and_pandas_is_not_imported(folder):
    (folder / "profile_default").mkdir()
    settings = "c.HiveMagics.warehouse = 'chosen'\nc.InteractiveShellApp.extensions = ['hive_magics']"
    (folder / "profile_default/ipython_config.py").write_text(settings)
    cell = """import sys, polars as pl
df = pl.DataFrame({'n': [1, 2]}); ids = df['n']
%hive -q -o out create table t as select * from df; select n from t where n in {{ids}}
print(out.height, 'pandas' in sys.modules)"""
    command = [sys.executable, "-m", "IPython", f"--ipython-dir={folder}", "-c", cell]
    assert subprocess.check_output(command, text=True).split()[-2:] == ["2", "False"]
    assert (folder / "chosen/t").is_dir()
