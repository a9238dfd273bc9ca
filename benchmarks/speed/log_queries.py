"""A tutorial's queries, over ten million rows of a web log, beside DuckDB's nearest equivalent."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import polars as pl
from cases import Case, Check, Suite, same_rows
from data_folders import generated
from engines import duckdb, hive_kernel
from web_log import TEXT_COLUMNS, write_log

_ROWS, _SAMPLED = 10_000_000, 1000
_OUR_TABLES = """
    CREATE EXTERNAL TABLE log_text ({columns}) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION '{folder}/text';
    CREATE EXTERNAL TABLE visits (
        id bigint, track_time string, url string, session_id string, referer string, ip string, end_user_id bigint,
        city_id int, seconds bigint, cents bigint, local_time string, tags string, event string
    ) STORED AS PARQUET LOCATION '{folder}/parquet'"""
_THEIR_TABLES = """
    CREATE VIEW log_text AS FROM read_csv(
        '{folder}/text/*', delim = '\t', header = false, quote = '', nullstr = '\\N',
        auto_detect = false, columns = {columns}
    );
    CREATE VIEW visits AS FROM '{folder}/parquet/*.parquet'"""


def _summary(text: str) -> str:
    """A small answer that depends on the text of every row."""
    return f"SELECT count(x), sum(length(x)), min(x), max(x) FROM (SELECT {text} x FROM visits) t"


def _counts(key: str) -> str:
    return f"SELECT k, count(*) FROM (SELECT {key} k FROM visits) t GROUP BY k"


def _total(number: str) -> str:
    return f"SELECT count(n), sum(n), max(n) FROM (SELECT {number} n FROM visits) t"


_BY_USER = "OVER (PARTITION BY end_user_id ORDER BY seconds, id)"
_SAMPLE = "SELECT id, end_user_id, seconds, ip FROM visits"
_BUCKET = "SELECT count(*), avg(id), avg(cents) FROM visits"
# Ours, and then DuckDB's if it is spelled otherwise. DuckDB has no parse_url.
_QUERIES = {
    "log_text: count": ["SELECT count(*) FROM log_text"],
    "log_text: filter and group": [
        """SELECT city_id, count(*), max(track_time) FROM log_text
        WHERE url LIKE '%/cart/%' AND track_time >= '2021-07-01' GROUP BY city_id"""
    ],
    "parse_url: host": [_counts("parse_url(url, 'HOST')"), _counts("regexp_extract(url, '^https?://([^/?#:]*)', 1)")],
    "parse_url: parameter": [
        _summary("parse_url(referer, 'QUERY', 'id')"),
        _summary("nullif(regexp_extract(referer, '[?&]id=([^&#]*)', 1), '')"),
    ],
    "get_json_object: a member": [
        _summary("get_json_object(event, '$.item.sku')"),
        _summary("json_extract_string(event, '$.item.sku')"),
    ],
    "get_json_object: an object": [
        _summary("get_json_object(event, '$.user')"),
        _summary("json_extract_string(event, '$.user')"),
    ],
    "regexp_extract": [_summary("regexp_extract(url, '/([a-z]+)/([0-9]+)[.]html', 2)")],
    "unix_timestamp with a pattern": [
        _total("unix_timestamp(local_time, 'dd/MMM/yyyy:HH:mm:ss')"),
        _total("epoch(strptime(local_time, '%d/%b/%Y:%H:%M:%S'))::bigint"),
    ],
    "from_unixtime": [
        _summary("from_unixtime(seconds, 'yyyy/MM/dd HH:mm')"),
        _summary("strftime(make_timestamp(seconds * 1000000), '%Y/%m/%d %H:%M')"),
    ],
    "date_format": [
        _counts("date_format(track_time, 'yyyyMMdd')"),
        _counts("strftime(track_time::timestamp, '%Y%m%d')"),
    ],
    "to_date": [_counts("to_date(track_time)"), _counts("track_time::date")],
    "explode of a split": [
        "SELECT tag, count(*), sum(cents) FROM visits LATERAL VIEW explode(split(tags, ',')) t AS tag GROUP BY tag",
        "SELECT tag, count(*), sum(cents) FROM (SELECT unnest(split(tags, ',')) tag, cents FROM visits) GROUP BY tag",
    ],
    "row_number: top 3 of each group": [
        f"SELECT n, count(*), sum(id) FROM (SELECT id, row_number() {_BY_USER} n FROM visits) t WHERE n <= 3 GROUP BY n"
    ],
    "running sum": [_total(f"sum(cents) {_BY_USER}")],
    "lag": [_total(f"abs(cents - lag(cents) {_BY_USER})")],
    "bucket sample on a column": [
        f"{_BUCKET} TABLESAMPLE (BUCKET 3 OUT OF 10 ON end_user_id)",
        f"{_BUCKET} WHERE (xor(end_user_id, end_user_id >> 32) & 2147483647) % 10 = 2",  # Java's hash of a long
    ],
}


def _random_rows(folder: Path, ours: pl.DataFrame, theirs: pl.DataFrame) -> None:
    """Each sample has different rows of the table, from all over it."""
    table = pl.scan_parquet(folder / "parquet").select(theirs.columns)
    count = table.select(pl.len()).collect().item()
    for sample in (ours, theirs):
        ids = sample.to_series()
        assert ids.n_unique() == len(ids) == min(_SAMPLED, count), f"A sample has {ids.n_unique()} different rows."
        same_rows(sample, table.filter(pl.col("id").is_in(ids.implode())).collect())
        assert abs(ids.sum() / len(ids) / count - 0.5) < 2 / len(ids) ** 0.5, "A sample leans to one end."


def _random_tenths(count: int, ours: pl.DataFrame, theirs: pl.DataFrame) -> None:
    expected = (count / 10, count / 2, 50_000)
    for figures in (ours.row(0), theirs.row(0)):
        errors = [abs(figure / mean - 1) for figure, mean in zip(figures, expected, strict=True)]
        assert max(errors) < 6 / (count / 10) ** 0.5, f"{figures} is too far from {expected}."


def _cases(data: Path, scale: float) -> list[Case]:
    count = round(_ROWS * scale)
    folder = generated(data / f"web log {count}", partial(write_log, rows=count))
    our_tables = _OUR_TABLES.format(folder=folder, columns=", ".join(f"{name} string" for name in TEXT_COLUMNS))
    their_tables = _THEIR_TABLES.format(folder=folder, columns=dict.fromkeys(TEXT_COLUMNS, "varchar"))

    def case(name: str, *spellings: str, check: Check = same_rows) -> Case:
        return Case(name, hive_kernel(our_tables, spellings[0]), duckdb(their_tables, spellings[-1]), check)

    their_sample, is_sample = f"{_SAMPLE} ORDER BY random() LIMIT {_SAMPLED}", partial(_random_rows, folder)
    return [
        *(case(name, *spellings) for name, spellings in _QUERIES.items()),
        case(
            "bucket sample on rand()",
            f"{_BUCKET} TABLESAMPLE (BUCKET 1 OUT OF 10 ON rand())",
            f"{_BUCKET} WHERE random() < 0.1",
            check=partial(_random_tenths, count),
        ),
        *(
            case(
                f"random sample: {clause.lower()}",
                f"{_SAMPLE} {clause} LIMIT {_SAMPLED}",
                their_sample,
                check=is_sample,
            )
            for clause in ("ORDER BY rand()", "DISTRIBUTE BY rand() SORT BY rand()")
        ),
    ]


SUITE = Suite("A web log of 10 million rows", _cases, most=4, most_mean=1.5)
