"""Completion, help, is_complete and highlighting, through real kernels. A | marks the caret."""

import os
import random
import subprocess
import sys

import pexpect
import pytest
from kernels import Kernel, running_kernel
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Error, Keyword, Name, String

TABLES = """
create table sales (id int comment 'The key', region string, qty int, `date` date) comment 'What was sold'
partitioned by (dt string, h int) stored as orc;
create table regions (region string, manager string, quota int);
insert into regions values ('north', 'Li', 7);
create table people (
  id int, `姓名` string comment '名字', addr struct<city:string, geo:struct<lat:double, lon:double>>,
  phones array<struct<kind:string, num:string>>, tags map<string, struct<weight:int>>);
create view big as select id, qty from sales;
create database shop;
create table shop.orders (total double);
set hivevar:db=shop;
set hive.map.aggr=false;
"""
SALES = ["id", "region", "qty", "`date`", "dt", "h"]
REGIONS = ["region", "manager", "quota"]
FRAME = "import polars as pl\nScores = pl.DataFrame({'Player': ['a'], 'best score': [1]})\nthreshold = 3"
FUNCTION = "hive_session.register_function('zodiac', lambda day: None, 'string')"


class Editor(Kernel):
    def ask(self, request, code):
        before, _, after = code.partition("|")
        reply = getattr(self.client, request)(before + after, len(before), reply=True, timeout=60)["content"]
        assert reply["status"] == "ok"
        return reply

    def matches(self, code):
        return self.ask("complete", code)["matches"]

    def types(self, code):
        described = self.ask("complete", code)["metadata"]["_jupyter_types_experimental"]
        return {each["text"]: each["type"] for each in described}

    def completed(self, code):
        reply, text = self.ask("complete", code), code.replace("|", "", 1)
        return text[: reply["cursor_start"]] + reply["matches"][0] + text[reply["cursor_end"] :]

    def help(self, code):
        return self.ask("inspect", code)["data"].get("text/plain")

    def status(self, code):
        self.send("is_complete_request", {"code": code})
        return self.finish()["status"]


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    home = tmp_path_factory.mktemp("editing")
    (home / "files").mkdir()
    (home / "files/it's.txt").touch()
    with running_kernel("hive", home, Editor) as editor:
        editor.run(TABLES)
        editor.run(f"%%python\n{FRAME}\n{FUNCTION}")
        yield editor


def test_a_function_in_python_is_offered_with_its_help(kernel):
    assert kernel.matches("select zodi|") == ["zodiac"]
    assert kernel.help("select zodiac|(1)") == "zodiac(day)\n\nA Python function. Returns string."


@pytest.mark.parametrize(
    ("code", "first"),
    [
        ("select | from sales", SALES),
        ("select count(| from sales", SALES),
        ("update sales set |", SALES),
        ("delete from sales where |", SALES),
        ("merge into sales s using regions r on s.region = r.|", REGIONS),
        ("select a,, b c d from sales where = = and |", SALES),
        ("select 1 from regions;\nselect | from sales; select 2 from regions", SALES),
        ("set x=it's; select | from sales", SALES),
        ("hive> select |\n    > from sales;", SALES),
        ("rows << select | from sales where qty > {{threshold}}", SALES),
        ("explain compare (select | from sales) with (select 1 from regions)", SALES),
        ("from sales insert into regions select id where qty > 1 insert into regions select |", SALES),
        ("select id from sales union all select | from regions", REGIONS),
        ("select sum(quota) over (partition by manager order by |) from regions", REGIONS),
        ("select * from regions where " + " or ".join(f"quota = {n}" for n in range(300)) + " or |", REGIONS),
        ("select | from sales s join regions r", ["id", "s.region", *SALES[2:], "r.region", *REGIONS[1:], "s", "r"]),
        ("select * from sales s join regions r on |", ["s.region = r.region", "id"]),
        ("select | from regions r left semi join sales s on true", [*REGIONS, "r", "distinct"]),
        ("select * from sales s where exists (select 1 from regions where |", [*REGIONS, "regions", "id", "s.region"]),
        ("select * from sales s join (select | from regions) r", [*REGIONS, "regions", "distinct"]),
        ("select qty * 2 twice, sum(id) as total from sales order by |", ["twice", "total", "id"]),
        ("select qty * 2 twice from sales where |", SALES),
        ("select id k from sales union all select quota from regions order by |", ["k", "not"]),
        ("select | from ${db}.orders", ["total"]),
        ("%%time\n%%capture\nselect | from sales", SALES),
        ("select | from scores", ["player", "`best score`"]),
        ("use shop; select | from orders", ["total"]),
        ("create table t as select id k from sales; select | from t", ["k"]),
        ("alter table regions add columns (z int); select | from regions", [*REGIONS, "z"]),
        ("insert into regions (region, |", REGIONS),
        ("alter table regions change |", REGIONS),
        ("with w as (select 1) select * from |", ["w", "big", "people", "regions", "sales", "scores", "default."]),
        ("select * from sales lateral view |", ["explode", "inline", "json_tuple"]),
        ("select qu| from regions", ["quota", "quarter"]),
    ],
)
def test_the_names_in_scope_come_first(kernel, code, first):
    assert kernel.matches(code)[: len(first)] == first


@pytest.mark.parametrize(
    ("code", "matches"),
    [
        ("select r.| from sales s join regions r", "region manager quota"),
        ("select * from sales s where exists (select 1 from regions r where quota = s.q|", "qty"),
        ("select * from (sales s join regions r on true) where r.|", "region manager quota"),
        ("select x.| from (select r.*, id, qty + 1 from sales, regions r) x", "region manager quota id `_c2`"),
        ("select x.| from (select transform(id, qty) using 'cat' as (a int, b map<int,int>) from sales) x", "a b"),
        ("select x.| from (from sales map id using 'cat') x", "key value"),
        ("from sales s reduce s.q| using 'cat'", "qty"),
        ("select p.addr.| from people p", "city geo"),
        ("select addr.geo.| from people", "lat lon"),
        ("select phones[0].| from people", "kind num"),
        ("select tags['a'].| from people", "weight"),
        ("select ph.| from people lateral view explode(phones) t as ph", "kind num"),
        ("select t.| from people lateral view outer posexplode(phones) t", "pos val"),
        ("with a (x) as (select addr from people), b as (select * from a) select b.x.| from b", "city geo"),
        ("select s.| from (select named_struct('a', id, 'b', 2) s from people) q", "a b"),
        ("create table t (s struct<q:int, r:int>); select s.| from t", "q r"),
        ("select * from sales join regions using (|", "region"),
        ("insert into sales partition (|", "dt h"),
        ("alter table sales drop partition (dt = 'a', |", "h"),
        ("create table t (a int, b string) clustered by (|", "a b"),
        ("describe people addr.|", "city geo"),
        ("select * from shop.|", "orders"),
        ("drop view b|", "big"),
        ("drop table people; select * from peo|", ""),
        ("use |", "default shop"),
        ("select sum(qty) over | from sales window w as (order by id)", "w"),
        ("create table t (a int) stored as p|", "parquet"),
        ("create table t (a int, b map<string, big|", "bigint"),
        ("set hive.map.aggr=|", "true false"),
        ("set hive.exec.dynamic.partition.mode = n|", "nonstrict"),
        ("set hive.local.time.zone=Asia/Sh|", "Asia/Shanghai"),
        ("explain what if hive.map.a|", "hive.map.aggr"),
        ("set hivevar:day=1; select '${d|", "db} day}"),
        ("select * from nowhere n where n.|", ""),
        ("create table sales (q|", ""),
        ("select * from sales limit |", ""),
        ("select 'q| from sales", ""),
        ('select "a\\" q|" from sales', ""),
        ("select id -- q|\nfrom sales", ""),
        ("select /* q| */ id from sales", ""),
        ("select id from sales /* q|", ""),
    ],
)
def test_nothing_else_is_offered(kernel, code, matches):
    assert kernel.matches(code) == matches.split()


@pytest.mark.parametrize(
    ("code", "offered", "left_out"),
    [
        ("|", ["SELECT", "SET", "ANALYZE"], ["WHERE", "MAP", "WITH RECURSIVE"]),
        ("select * from sales |", ["where", "left outer join", "lateral view"], ["select", "and", "on"]),
        ("SELECT * FROM sales LEFT |", ["JOIN", "SEMI JOIN"], ["WHERE"]),
        ("select * from (|", ["select"], ["values"]),
        ("select * from sales where id = 1 |", ["and", "is null", "group by"], ["where", "join", "id"]),
        ("select id from sales group by |", ["rollup"], ["grouping sets", "sum"]),
        ("select id from sales group by id |", ["grouping sets", "having"], ["where"]),
        ("select case when id = 1 |", ["then"], ["from", "end"]),
        ("select sum(qty) |", ["over", "from"], ["filter", "within group"]),
        ("select cast(id as |", ["decimal"], ["datetime", "array"]),
        ("create table t (a int, |", ["primary key", "constraint"], ["id", "not null"]),
        ("create table t (a int) |", ["partitioned by", "stored as"], ["stored by"]),
        ("alter table sales |", ["add columns", "rename to"], ["add column", "modify", "archive"]),
    ],
)
def test_keywords_are_those_that_can_follow(kernel, code, offered, left_out):
    assert set(kernel.matches(code)) & {*offered, *left_out} == set(offered)


@pytest.mark.parametrize(
    ("code", "completed"),
    [
        ("sel|", "select"),
        ("SEL|", "SELECT"),
        ("Sel|", "Select"),
        ("select UPP|(region) from sales", "select UPPER(region) from sales"),
        ("select MAN| from regions", "select manager from regions"),
        ("select da| from sales", "select `date` from sales"),
        ("select '😀', 姓| from people", "select '😀', `姓名` from people"),
        ("select `姓| from people", "select `姓名` from people"),
        ("select `姓|` from people", "select `姓名` from people"),
        ("select `reg|` from sales s, regions r", "select `s`.`region` from sales s, regions r"),
        ("set aggr|", "set hive.map.aggr"),
        ("load data local inpath 'fi|'", "load data local inpath 'files/'"),
        ("load data local inpath 'files/|'", "load data local inpath 'files/it\\'s.txt'"),
        ("select {{thresh|}}", "select {{threshold}}"),
        ("%%python\nthresh|", "%%python\nthreshold"),
        ("%%hive --qu|", "%%hive --quiet"),
        ("%%hive -q -f fil|", "%%hive -q -f files/"),
    ],
)
def test_a_match_replaces_what_was_typed(kernel, code, completed):
    assert kernel.completed(code) == completed


def test_each_match_has_its_type(kernel):
    query = "select id + 1L n, phones.kind, rank() over (order by id) r, nope(id) unknown from people"
    expected = {"n": "bigint", "kind": "array<string>", "r": "int", "unknown": "column"}
    assert kernel.types(f"select q.| from ({query}) q") == expected
    kinds = kernel.types("select * from |")
    assert [kinds[name] for name in ("big", "sales", "scores", "shop.")] == ["view", "table", "data frame", "database"]


@pytest.mark.parametrize(
    ("code", "parts"),
    [
        ("select sub|str(region, 1) from sales", ["substr(s, start[, length])", "SELECT substr(", "→ cd"]),
        ("select upper(concat(lower('a'), 'b|c'))", ["concat(first"]),
        ("select round(q|ty, 1) from sales", ["qty int", "round(x"]),
        ("select * from sales where region li|ke 'a'", ["s LIKE pattern"]),
        ("select * from sa|les", ["ORC", "What was sold", "int     The key", "Partitioned by\n  dt  string"]),
        ("select r|.quota from regions r", ["default.regions: table, TEXTFILE, 1 row, 11 B in 1 file"]),
        ("select * from big|", ["view", "AS select id, qty from sales"]),
        ("select * from scores|", ["data frame", "best score  bigint"]),
        ("select `姓名`| from people", ["姓名 string", "名字", "default.people"]),
        ("select s.d|t from sales s", ["dt string", "partition key"]),
        ("select addr.ci|ty from people", ["city string"]),
        ("set hive.map|.aggr=true", ["hive.map.aggr=false", "mergepartial", "Default: true"]),
        ("select ${d|b}", ["db=shop"]),
        ("%%python\nle|n", ["number of items"]),
    ],
)
def test_help(kernel, code, parts):
    shown = kernel.help(code)
    assert [part for part in parts if part not in shown] == []


@pytest.mark.parametrize("code", ["select le|n", "select 'sal|es'", "-- substr|", "set hive.no|pe", "|"])
def test_there_is_no_help_on_what_is_unknown(kernel, code):
    assert kernel.help(code) is None


def test_a_frame_that_cannot_be_read_has_no_columns(kernel):
    kernel.run("%%python\nlost = pl.scan_csv('nowhere.csv')")
    assert (kernel.matches("select lost.| from lost"), kernel.help("select * from lost|")) == ([], None)
    kernel.run("%%python\ndel lost")


def test_broken_statements_get_an_answer(kernel):
    chance = random.Random(6)
    words = (
        "with a ( x ) as ( select addr . * from people ) select `姓名` , max ( ) over ( order by phones [ 0 ] . ) "
        "from a join ${db} . orders on 'a' lateral view explode ( tags ) t as k , v where id in ( select {{n}} ) ; "
        "create table t ( s struct < a : int > ) ; insert into sales partition ( dt ) values ( 1 ) ` ' /* --"
    ).split()
    for _ in range(100):
        start = chance.randrange(len(words))
        kept = [word for word in words[start : start + 40] if chance.random() < 0.8]
        kept.insert(chance.randrange(len(kept) + 1), "|")
        code = " ".join(kept).replace(" |", chance.choice(["|", " |"]))
        reply = kernel.ask("complete", code)
        assert 0 <= reply["cursor_start"] <= reply["cursor_end"] == code.index("|")
        kernel.ask("inspect", code)
    assert "qty" in kernel.matches(f"select {'(' * 3000}| from sales")


@pytest.mark.parametrize(
    ("status", "codes"),
    [
        ("complete", ["select 1;", "select 1; -- it's done", "", "-- a", "set a=it's;", "exit", "QUIT;", "%pwd"]),
        (
            "incomplete",
            ["select 1", "select 1; select 2\n\n", "select ';", "select 1 -- ;", "select `a;", "select 1\\;"],
        ),
        ("incomplete", ["select 1; /* a;", "%%python", "%%python\nfor n in []:", "%%hive\nselect 1"]),
        ("complete", ["%%python\nn = 1", "%%hive -o rows\nselect 1;"]),
    ],
)
def test_a_statement_is_complete_at_its_semicolon(kernel, status, codes):
    assert {code: kernel.status(code) for code in codes} == dict.fromkeys(codes, status)


def test_the_magic_has_the_same_completion_and_help_and_leaves_python_alone(folder):
    with running_kernel("python3", folder, Editor) as python:
        python.run(f"%load_ext hive_magics\n{FRAME}")
        assert python.matches("%%hive -o rows\nselect\n  s.|\nfrom scores s") == ["player", "`best score`"]
        assert python.matches("%%hive rows << select * from sc|") == ["scores"]
        assert python.matches("if True:\n    rows = %hive select pla| from scores\nprint(rows)") == ["player"]
        assert python.matches("%%hive\nselect 'thresh|") == []
        assert python.matches("%hive select 1\nthresh|") == ["threshold"]
        assert "abs(x)" in python.help("%%hive\nselect 1,\n  abs(|")
        assert "absolute value of the argument" in python.help("abs(|")
    assert not (folder / "hive-warehouse").exists()


def test_ipython_in_a_terminal_completes_in_the_magic():
    script = """
from IPython import InteractiveShell
from IPython.core.completer import provisionalcompleter
shell, cell = InteractiveShell.instance(), "%%hive\\ncreate table t (price int);\\nselect * from t where pri"
shell.extension_manager.load_extension("hive_magics")
with provisionalcompleter():
    print(*(each.text for each in shell.Completer.completions(cell, len(cell))))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "price printf\n"


def test_the_console_waits_for_the_semicolon_and_exits():
    # The console takes a line for complete if the kernel is slow to say that it is not.
    patience = "--ZMQTerminalInteractiveShell.kernel_is_complete_timeout=60"
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    arguments = ["-m", "jupyter_console", "--kernel", "hive", patience]
    with pexpect.spawn(sys.executable, arguments, env=environment, encoding="utf-8", timeout=60) as console:
        console.expect_exact("In [")
        console.send("select 'a;b',\r")
        console.expect_exact("...:")
        console.send("6 * 7 answer;\r")
        console.expect(r"a;b\s+42")
        console.expect_exact("In [")
        console.send("quit\r")
        console.expect(pexpect.EOF)
    assert console.exitstatus == 0


def test_pygments_knows_the_words_of_hiveql(kernel):
    name = kernel.client.kernel_info(reply=True, timeout=60)["content"]["language_info"]["pygments_lexer"]
    code = 'EXPLAIN insert OVERWRITE table `from` select data, t.view, 姓, "a\\"--" from t LATERAL VIEW explode(x) -- c'
    kinds = {}
    for kind, text in get_lexer_by_name(name).get_tokens(code):
        kinds.setdefault(kind, []).append(text)
    assert kinds[Keyword] == ["EXPLAIN", "insert", "OVERWRITE", "table", "select", "from", "LATERAL", "VIEW"]
    assert kinds[Name] == ["`from`", "data", "t", "view", "姓", "t", "x"]
    assert (kinds[Name.Function], kinds[String.Escape], kinds[Comment.Single]) == (["explode"], ['\\"'], ["-- c"])
    assert Error not in kinds
    assert (Keyword, "lambda") in get_lexer_by_name(name).get_tokens("%%python\nlambda: 1")
