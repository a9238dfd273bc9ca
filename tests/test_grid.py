"""The questions that the grid's script asks, put to the kernel's half directly."""

import csv
import io
import json
from decimal import Decimal

import polars as pl
import pytest

from hive_kernel import HiveError, Session
from hive_kernel.display.grid import exports
from hive_kernel.display.grid.live import LiveGrid

SAMPLE = """
select id, cast(big as bigint) big, cast(price as decimal(4,2)) price, cast(ratio as float) ratio, word,
  cast(moment as timestamp) moment, cast(day as date) day, flag, if(id = 3, null, items) items, interval (days) day gap
from (select stack(4,
  1, '9007199254740993', '10.5', '0.1', 'NULL', '9999-12-31 23:59:59.5', '2024-02-29', true, array(10), 1,
  2, '9007199254740992', '9.25', 'NaN', '', '2024-05-01 00:00:00.000001', '2024-03-01', false, array(2, 1), 10,
  3, '-1', null, null, null, null, null, null, array(0), 2,
  4, '10', '-0.05', '-Infinity', '北京 Ab', '2024-05-01 23:59:59', '0001-01-01', true, array(2), -1
) as (id, big, price, ratio, word, moment, day, flag, items, days)) t
"""


class Grid:
    """Columns go by name here, and each answer goes through JSON, as it does to the browser."""

    def __init__(self, result):
        self.result, self.live = result, LiveGrid(result)
        self.at = [name for name, _ in result.schema].index

    def ask(self, question, sort=(), filters=(), search="", **values):
        view = {
            "sort": [[self.at(key.lstrip("-")), key.startswith("-")] for key in sort],
            "filters": [[self.at(name), text] for name, text in dict(filters).items()],
            "search": search,
        }
        answer = self.live.questions()[question](view=view, **values)
        return answer if question == "export" else json.loads(json.dumps(answer, allow_nan=False))

    def page(self, name="id", start=0, size=10, **view):
        return self.ask("page", start=start, size=size, columns=[self.at(name)], **view)

    def texts(self, name="id", **view):
        return self.page(name, **view)["texts"][0]

    def figures(self, name, **view):
        return dict(self.ask("summary", column=self.at(name), **view)["figures"])

    def chart(self, kind, x, y=None, measure="sum", **view):
        return self.ask("chart", kind=kind, x=self.at(x), y=y and self.at(y), measure=measure, **view)


@pytest.fixture(scope="module")
def grid_of(tmp_path_factory):
    with Session(warehouse=tmp_path_factory.mktemp("grid")) as hive:
        yield lambda query: Grid(hive.execute(query))


@pytest.fixture(scope="module")
def sample(grid_of):
    return grid_of(SAMPLE)


@pytest.fixture(scope="module")
def large(grid_of):
    return grid_of("""
        select id, if(id = 177777, 1000000, id % 1000) spike, concat('k', id % 40) word, id / 10 tenth,
          date_add('2020-01-01', id % 366) day, if(id % 4 = 0, null, id % 3) few
        from (select posexplode(split(space(199999), ' ')) as (id, blank)) t""")


def test_values_travel_as_hive_prints_them(sample):
    state = sample.live.state()
    assert [(column["name"], column["type"]) for column in state["columns"]] == sample.result.schema
    rows = zip(*state["page"]["texts"], strict=True)
    assert ["\t".join("NULL" if text is None else text for text in row) for row in rows] == sample.result.to_lines()
    assert sample.texts("word") == ["NULL", "", None, "北京 Ab"]
    assert sample.texts("big")[0] == "9007199254740993"


def test_a_large_result_sends_one_page_and_sorts_all_rows(large):
    state = large.live.state()
    assert state["total"] == 200_000
    assert len(json.dumps(state)) < 2000
    assert large.texts(sort=["-spike"])[:3] == ["177777", "999", "1999"]
    assert large.texts(sort=["word", "-id"], filters={"spike": "< 500"})[:2] == ["199480", "199440"]
    last = large.page(start=10**9, size=25, filters={"id": "> 9"})
    assert (last["start"], last["height"], last["texts"][0][-1]) == (199_975, 199_990, "199999")


@pytest.mark.parametrize("name", ["big", "price", "ratio", "word", "moment", "day", "items", "gap"])
def test_rows_sort_as_order_by_sorts_them(grid_of, sample, name):
    for sign, direction in (("", "asc"), ("-", "desc")):
        ordered = grid_of(f"select id, {name} from ({SAMPLE}) t order by {name} {direction}")
        assert sample.texts(sort=[sign + name]) == ordered.texts()


def test_negative_zero_sorts_before_zero(grid_of):
    zeros = grid_of("select cast(x as double) id from (select explode(array('0', '-0.0', '0', '-1', 'NaN')) x) t")
    assert zeros.texts(sort=["id"]) == zeros.texts(sort=["-id"])[::-1] == ["-1.0", "-0.0", "0.0", "0.0", "NaN"]


@pytest.mark.parametrize(
    ("name", "typed", "ids"),
    [
        ("big", "9007199254740993", "1"),
        ("big", "> 9007199254740992.5", "1"),
        ("big", "-1..1e1", "34"),
        ("big", "!-1..10", "12"),
        ("big", "< 1e999", "1234"),
        ("id", "= 1.5", ""),
        ("id", "<> 1.5", "1234"),
        ("id", "》＝ ３", "34"),
        ("id", "２。。３", "23"),
        ("price", "10.5", "1"),
        ("price", "<= 9.249", "4"),
        ("price", "!= 9.25", "14"),
        ("price", "is not null", "124"),
        ("ratio", "0.1", "1"),
        ("ratio", "> 5", "2"),
        ("ratio", "NaN", "2"),
        ("ratio", "-Infinity", "4"),
        ("word", "null", "3"),
        ("word", "= 'NULL'", "1"),
        ("word", "''", "2"),
        ("word", "京 aB", "4"),
        ("word", "！北京", "12"),
        ("word", "＝“北京 Ab”", "4"),
        ("word", "> M", "14"),
        ("word", ".", ""),
        ("word", "/^N.+L$/", "1"),
        ("moment", "2024-05-01", "24"),
        ("moment", "> 2024-05-01", "1"),
        ("moment", "2024-05-01 00:00:00", ""),
        ("moment", "2024-05-01 00:00:00.000001", "2"),
        ("moment", "9999", "1"),
        ("day", "2024-02", "1"),
        ("day", "0001..2024-2", "14"),
        ("day", ">= 2024-02-29 12:00", "2"),
        ("day", "/-01$/", "24"),
        ("flag", "TRUE", "14"),
        ("items", "2,1", "2"),
        ("items", "= [2]", "4"),
        ("gap", "> 2 00:00:00", "2"),
    ],
)
def test_a_filter_compares_values(sample, name, typed, ids):
    page = sample.page(filters={name: typed})
    assert ("".join(page["texts"][0]), page["problems"]) == (ids, [])


@pytest.mark.parametrize(
    ("name", "typed", "message"),
    [
        ("big", "1,000", "'1,000' is not a number. Try 5, > 5"),
        ("big", ">", "A value must follow >."),
        ("big", "5..", "A range has a value at each end"),
        ("big", "9..1", "Did you mean 1..9?"),
        ("word", "= null", "or 'NULL' for the text"),
        ("word", "/(/", "is no regular expression: unclosed group"),
        ("day", "2023-02-29", "is not a date or time"),
        ("flag", "yes", "is not a boolean"),
        ("items", "> 1", "A nested value cannot be compared with >."),
        ("gap", "3", "is not an interval"),
    ],
)
def test_a_bad_filter_is_named_and_the_others_still_apply(sample, name, typed, message):
    page = sample.page(filters={name: typed, "id": "> 2"})
    [(at, problem)] = page["problems"]
    assert (at, page["texts"], page["meanings"]) == (sample.at(name), [["3", "4"]], [[0, "> 2"]])
    assert message in problem


@pytest.mark.parametrize(("text", "ids"), [("北", "4"), ("740992", "2"), ("infinity", "4"), ("23:59", "14"), ("?", "")])
def test_a_search_reads_every_column(sample, text, ids):
    assert "".join(sample.texts(search=text)) == ids


def test_a_long_value_is_cut_in_its_cell_and_whole_when_opened_or_copied(grid_of):
    grid = grid_of("select repeat('长', 5000) id, space(300000) huge, unhex('00ff') bytes")
    assert grid.texts() == ["长" * 300 + "…"]
    assert grid.ask("value", row=0, column=0)["text"] == "长" * 5000
    huge = grid.ask("value", row=0, column=1)
    assert (len(huge["text"]), huge["length"], huge["isCut"]) == (200_001, 300_000, True)
    assert grid.ask("copy", start=0, size=1, columns=[1])["text"] == " " * 300_000
    assert grid.ask("value", row=0, column=2)["hex"] == "00 ff"


def test_a_thousand_columns_come_some_at_a_time(grid_of):
    grid = grid_of("select " + ", ".join(f"{n} c{n}" for n in range(1000)))
    state = grid.live.state()
    assert (len(state["columns"]), len(state["page"]["texts"])) == (1000, 40)
    assert grid.texts("c999") == ["999"]


def test_a_result_without_rows_answers_every_question(grid_of):
    grid = grid_of(f"select * from ({SAMPLE}) t where id > 4")
    assert grid.live.state()["page"]["texts"] == [[]] * 10
    assert grid.texts(sort=["moment"], filters={"word": "a"}, search="1") == []
    assert grid.figures("price") == {"count": "0", "NULLs": "0", "distinct": "0"}
    assert pl.read_parquet(grid.ask("export", suffix="parquet").content).schema["price"] == pl.Decimal(4, 2)
    with pytest.raises(HiveError, match="No row has values to draw"):
        grid.chart("bar", "word")


def test_a_summary_is_exact(grid_of, sample):
    assert sample.figures("big", filters={"id": "< 3"}) == {
        "count": "2",
        "NULLs": "0",
        "distinct": "2",
        "min": "9007199254740992",
        "max": "9007199254740993",
        "mean": "9007199254740992.5",
    }
    assert sample.figures("price")["mean"] == "≈6.566667"
    assert (
        sample.figures("ratio").items() >= {"NULLs": "1", "not finite": "2", "min": "-Infinity", "max": "NaN"}.items()
    )
    assert sample.figures("moment")["max"] == "9999-12-31 23:59:59.5"
    nines = "9" * 38
    assert grid_of(f"select explode(array({nines}BD, {nines}BD, {nines}BD)) id").figures("id")["mean"] == nines


@pytest.mark.parametrize("name", ["spike", "tenth", "day", "few", "word"])
def test_each_bar_of_a_summary_has_the_filter_that_finds_its_rows(large, name):
    summary = large.ask("summary", column=large.at(name))
    bars = [bar for bar in summary.get("histogram") or summary["commonest"] if bar]
    assert [large.page(filters={name: bar["filter"]})["height"] for bar in bars] == [bar["rows"] for bar in bars]
    assert sum(bar["rows"] for bar in bars) == {"few": 150_000, "word": 15_000}.get(name, 200_000)


def test_bytes_that_print_alike_have_no_filter(grid_of):
    summary = grid_of("select explode(array(unhex('fe'), unhex('ff'), unhex('61'))) id").ask("summary", column=0)
    assert [bar["filter"] for bar in summary["commonest"]] == [None, None, "= 'a'"]


def test_bars_say_whether_they_aggregate_and_what_they_leave_out(sample, large):
    plain = sample.chart("bar", "word", "big", sort=["-big"])
    assert [(mark["label"], mark["value"]) for mark in plain["marks"]] == [
        *(("'NULL'", "9007199254740993"), ("''", "9007199254740992"), ("北京 Ab", "10"), ("NULL", "-1"))
    ]
    assert plain["notes"] == ["4 rows, each drawn as it is."]
    summed = sample.chart("bar", "flag", "price")
    assert [mark["value"] for mark in summed["marks"]] == ["10.45", "9.25"]
    assert summed["notes"] == ["The sum of price for each flag, over 3 rows.", "Left out: 1 row where price is NULL."]
    longest = large.chart("bar", "word", "spike", "max")
    assert (longest["marks"][0]["label"], longest["marks"][0]["value"]) == ("k17", "1000000")
    assert longest["notes"][1] == "Only the 25 longest of 40 bars are drawn; the others hold 75,000 rows."


def test_many_numbers_or_days_are_binned(large):
    tenths = large.chart("bar", "tenth", filters={"tenth": "< 100"})
    assert tenths["notes"] == ["The count for each range of 5 in tenth, over 1,000 rows."]
    assert [(mark["x"], mark["y"]) for mark in tenths["marks"]] == [(start, 50) for start in range(0, 100, 5)]
    assert "each range of 10 days in day" in large.chart("bar", "day")["notes"][0]


def test_a_long_line_and_a_sampled_scatter_keep_the_one_spike(large):
    line = large.chart("line", "id", "spike", "mean")
    assert max(mark["high"] for mark in line["marks"]) == 1_000_000
    assert line["notes"][0] == "The mean of spike for each range of 500 in id, over 200,000 rows."
    assert (line["marks"][0]["label"], line["marks"][0]["value"]) == ("0 to 499", "249.5")
    dots = large.chart("scatter", "id", "spike")
    assert len(dots["marks"]) == 2000
    assert {"x": 177777, "y": 1_000_000, "label": "177777", "value": "1000000"} in dots["marks"]
    assert dots["notes"] == ["A random sample of 2,000 of the 200,000 rows, with the extremes of both axes."]


def test_a_line_runs_along_text_in_its_order(large):
    line = large.chart("line", "word", filters={"id": "< 50"})
    assert [(mark["x"], mark["label"], mark["y"]) for mark in line["marks"][:3]] == [
        (0, "k0", 2),
        (1, "k1", 2),
        (2, "k10", 1),
    ]
    assert "evenly spaced" in line["notes"][1]


def test_a_chart_refuses_what_it_cannot_draw(grid_of, sample):
    with pytest.raises(HiveError, match="two columns of numbers or times"):
        sample.chart("scatter", "word", "id")
    with pytest.raises(HiveError, match="too large to draw"):
        grid_of("select 'a' x, y from (select explode(array(1.7e308, 1.7e308)) y) t").chart("bar", "x", "y")


def test_csv_is_utf8_for_excel_and_holds_no_formula(grid_of):
    grid = grid_of(r"""select -5 `=n`, word, word from (select explode(array(
        '=1+1', ' @SUM(A1)', '-2+3', '\tx', '-5', '北京,"a"\nb', '', null)) word) t""")
    name, content = grid.ask("export", suffix="csv")
    assert (name, content[:3]) == ("result.csv", b"\xef\xbb\xbf")
    header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert header == ["'=n", "word", "word"]
    assert [row[1] for row in rows] == ["'=1+1", "' @SUM(A1)", "'-2+3", "'\tx", "-5", '北京,"a"\nb', "", ""]
    assert content.endswith(b'-5,"",""\r\n-5,,\r\n')
    assert grid.ask("copy", start=0, size=1, columns=[0, 1])["text"] == "-5\t'=1+1"
    assert grid.ask("copy", start=5, size=3, columns=[1])["text"] == '"北京,""a""\nb"\n\nNULL'


def test_exports_hold_all_sorted_and_filtered_rows(sample, large):
    frame = pl.read_parquet(sample.ask("export", suffix="parquet", sort=["big"], filters={"id": "< 3"}).content)
    assert frame["big", "price"].rows() == [(9007199254740992, Decimal("9.25")), (9007199254740993, Decimal("10.50"))]
    assert frame.schema == sample.result.to_polars().schema
    content = large.ask("export", suffix="csv", sort=["-id"], filters={"id": ">= 10"}).content
    assert pl.read_csv(content)["id"].to_list() == list(range(199_999, 9, -1))


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_file_too_large_for_a_browser_is_refused(large, monkeypatch, suffix):
    monkeypatch.setattr(exports, "_MOST_BYTES", 1000)
    with pytest.raises(HiveError, match="INSERT OVERWRITE LOCAL DIRECTORY"):
        large.ask("export", suffix=suffix)
