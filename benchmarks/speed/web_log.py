"""A shop's web log, in which nearly every URL, time and event is different."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

TEXT_COLUMNS = ("track_time", "url", "session_id", "referer", "ip", "end_user_id", "city_id")
_ROWS_PER_FILE = 1_000_000
_FIRST_SECOND, _SECONDS = 1_609_459_200, 365 * 86_400  # the year 2021
_WORDS = ("phone", "laptop", "shoes", "tea", "rice cooker", "手机", "图书", "连衣裙", "camera", "desk", "牛奶", "lamp")
_SECTIONS = ("item", "search", "cart", "list/books", "list/food", "user/orders", "help")


def write_log(folder: Path, rows: int) -> None:
    """As a table of strings in `text`, and with more columns as Parquet in `parquet`."""
    for name in ("text", "parquet"):
        (folder / name).mkdir()
    for start in range(0, rows, _ROWS_PER_FILE):
        visits = _visits(start, min(_ROWS_PER_FILE, rows - start), users=rows // 20 + 1)
        visits.select(TEXT_COLUMNS).write_csv(
            folder / "text" / f"{start:09}.txt", separator="\t", include_header=False, null_value=r"\N"
        )
        visits.write_parquet(folder / "parquet" / f"{start:09}.parquet", compression="snappy")


def _visits(start: int, count: int, users: int) -> pl.DataFrame:
    chance = np.random.default_rng(start)

    def below(limit: int) -> pl.Expr:
        return pl.lit(pl.Series(chance.integers(0, limit, count)))

    def one_of(texts: Sequence[str]) -> pl.Expr:
        return pl.lit(pl.Series(texts)).gather(below(len(texts)))

    def mostly(value: pl.Expr) -> pl.Expr:
        return pl.when(below(20) > 0).then(value)

    def url() -> pl.Expr:
        query = pl.format("?ref={}&id={}&page={}", one_of(("home", "ad", "mail")), below(10**7), below(50))
        site = pl.format("{}://shop{}.example.com", one_of(("http", "https")), below(500))
        page = pl.format("/{}/{}.html", one_of(_SECTIONS), below(10**6))
        return pl.concat_str(site, page, mostly(query), one_of(("", "", "", "#reviews")), ignore_nulls=True)

    seconds, user = _FIRST_SECOND + below(_SECONDS), below(users)
    moment, address = pl.from_epoch(seconds), pl.format("{}.{}.{}.{}", *(below(256) for _ in range(4)))
    tags = [pl.format("{}{}", one_of(_WORDS), below(100)) for _ in range(5)]
    event = pl.struct(
        action=one_of(("view", "click", "buy")),
        user=pl.struct(id=user, level=below(8)),
        item=pl.struct(sku=pl.format("sku-{}", below(10**7)), name=one_of(_WORDS), price=mostly(below(10**5) / 100)),
        scores=pl.concat_list(below(100), below(100)),
    )
    return pl.select(
        id=pl.int_range(start, start + count),
        track_time=moment.dt.to_string("%Y-%m-%d %H:%M:%S"),
        url=url(),
        session_id=pl.format("s{}", below(2**62)),
        referer=mostly(url()),
        ip=address,
        end_user_id=user,
        city_id=below(400).cast(pl.Int32),
        seconds=seconds,
        cents=mostly(below(100_000)),
        local_time=moment.dt.to_string("%d/%b/%Y:%H:%M:%S"),
        tags=pl.concat_str(
            tags[0], *(pl.when(below(2) > 0).then(tag) for tag in tags[1:]), separator=",", ignore_nulls=True
        ),
        event=mostly(event.struct.json_encode()),
    )
