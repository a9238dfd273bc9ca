"""What each sample table holds. All of it is made up. Tutorials quote these rows, so they must not change."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date, datetime
from typing import NamedTuple

import polars as pl

from hive_kernel.commands.sample_tables.draws import Draws

_CITIES = {"上海": 6, "北京": 5, "深圳": 3, "杭州": 2, "成都": 2, "西安": 1, None: 1}
_ADJECTIVES = "Amber Brisk Calm Dusky Eager Fair Gentle Hardy Jolly Keen Lucky Misty Noble Proud Quiet Swift".split()
_ANIMALS = "Badger Crane Deer Finch Gecko Heron Ibis Koi Lynx Marten Newt Otter Panda Quail Raven Stoat".split()
_SEARCHES = "green+tea teapot gift+box oolong cups %E7%BB%BF%E8%8C%B6".split()
_EMPLOYEES = [
    ("Ada", "Shanghai,Hangzhou", "Female,34", "DB:92,Python:85"),
    ("Bo", "Beijing", "Male,28", "Perl:71,Python:88"),
    ("Cleo", "Shenzhen,Shanghai,Chengdu", "Female,45", "Sales:90,HR:76"),
    ("Dev", "Beijing,Shanghai", "Male,39", "DB:78,Perl:83,Sales:60"),
    ("小梅", "Hangzhou", "Female,25", "Python:95"),
    ("Finn", None, "Male,52", "HR:81"),
]
_USERS = "lantern_fox paper_tiger quiet_heron amber_wolf misty_crow river_carp".split()
_PRODUCTS = [
    ("龙井 green tea", "tea", "68.00"),
    ("普洱 dark tea", "tea", "120.00"),
    ("Jasmine tea", "tea", "35.50"),
    ("Oolong tea", "tea", "54.00"),
    ("Clay teapot", "ware", "260.00"),
    ("Glass teapot", "ware", "89.90"),
    ("Cup", "ware", "18.00"),
    ("Mooncake", "snack", "12.50"),
    ("Sesame biscuits", "snack", "9.90"),
    ("Gift card", None, "100.00"),
    ("Iron kettle", "ware", "480.00"),  # which nobody orders
]


class Sample(NamedTuple):
    name: str
    columns: str
    count: Callable[[int], int]  # its rows, for the size that was asked for
    rows: Callable[[Draws], pl.DataFrame]  # with nested values as their text
    partition_key: str | None = None

    @property
    def definition(self) -> str:
        partitions = f"PARTITIONED BY ({self.partition_key} string)" if self.partition_key else ""
        return (
            f"CREATE TABLE {self.name} ({self.columns}) {partitions} ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t'"
            " COLLECTION ITEMS TERMINATED BY ',' MAP KEYS TERMINATED BY ':' STORED AS TEXTFILE"
        )


def _fixed(name: str, columns: str, rows: pl.DataFrame) -> Sample:
    return Sample(name, columns, lambda _: rows.height, lambda _: rows)


def _nickname(draws: Draws, name: str) -> pl.Expr:
    return pl.format("{} {}", draws.one_of(_ADJECTIVES, f"{name} adjective"), draws.one_of(_ANIMALS, f"{name} animal"))


def _time(start: datetime, seconds: pl.Series) -> pl.Expr:
    return (start + pl.duration(seconds=pl.lit(seconds))).dt.strftime("%Y-%m-%d %H:%M:%S")


def _students(draws: Draws) -> pl.DataFrame:
    """In order of age, and the older score higher, so that the start of the file is a poor sample."""
    years = draws.rising(10)
    score = 30 + years * 4 + draws.below(18, "effort") + draws.below(18, "luck")
    return pl.select(
        id=draws.number + 1,
        s_name=_nickname(draws, "student"),
        s_age=16 + years,
        s_sex=draws.one_of(["女", "男"], "sex"),
        s_score=pl.when(~draws.percent(2, "absent")).then(score),
    )


def _log(draws: Draws) -> pl.DataFrame:
    """A week of page views in order of time. Some twenty visits go on at once."""
    visit = draws.number // 8 + draws.below(20, "visit")
    source = draws.weighted({"search": 5, "mail": 2, "ad": 2, "friend": 1}, "source", visit)
    return pl.select(
        track_time=_time(datetime(2024, 5, 1), draws.rising(7 * 86_400)),
        url=pl.format(
            "https://shop.example.com/{}/{}?from={}",
            draws.weighted({"tea": 5, "ware": 3, "snack": 2}, "shelf"),
            1 + draws.below(400, "page"),
            source,
        ),
        session_id=pl.format("S{}", 10**15 + draws.below(9 * 10**15, "session", visit)),
        referer=pl.when(source == "search")
        .then(pl.format("https://search.example.org/find?q={}", draws.one_of(_SEARCHES, "words", visit)))
        .when(source != "friend")
        .then(pl.format("https://{}.example.net/c/{}", source, draws.below(50, "campaign", visit))),
        ip=pl.format(
            "{}.{}",
            draws.one_of(["192.0.2", "198.51.100", "203.0.113"], "network", visit),  # reserved for examples
            1 + draws.below(254, "host", visit),
        ),
        end_user_id=pl.when(draws.percent(70, "known", visit)).then(1 + draws.below(5000, "user", visit)),
        city_id=draws.weighted({"1": 12, "2": 3, "3": 2, "4": 1, "5": 1, "6": 1}, "city", visit),
    )


def _customer_count(size: int) -> int:
    return max(size // 50, 10)


def _customers(draws: Draws) -> pl.DataFrame:
    return pl.select(
        id=draws.number + 1,
        name=pl.when(draws.number == 0).then(pl.lit("云山茶馆")).otherwise(_nickname(draws, "customer")),
        city=draws.weighted(_CITIES, "home"),
        joined=pl.lit(date(2022, 1, 1)) + pl.duration(days=pl.lit(draws.below(730, "joined"))),
    )


def _orders(draws: Draws) -> pl.DataFrame:
    """Half a year. Customer 1 places two orders in five, guests have no id, and the last customers order nothing."""
    buyer, ordered_at = draws.below(100, "buyer"), _time(datetime(2024, 1, 1), draws.rising(182 * 86_400))
    regular = 2 + draws.below(_customer_count(draws.size) * 9 // 10 - 1, "customer")
    return pl.select(
        id=draws.number + 1,
        customer_id=pl.when(buyer < 40).then(1).when(buyer < 95).then(regular),
        product_id=1 + draws.below(len(_PRODUCTS) - 1, "product"),
        quantity=1 + draws.below(5, "quantity"),
        ordered_at=ordered_at,
        details=pl.format(
            '{{"pay":"{}","ship":{{"days":{}}},"tags":[{}]}}',
            draws.weighted({"wallet": 6, "card": 3, "cash": 1}, "pay"),
            1 + draws.below(6, "days"),
            draws.weighted({"": 5, '"gift"': 2, '"urgent"': 2, '"gift","urgent"': 1}, "tags"),
        ),
        month=ordered_at.str.head(7),
    )


_ALL = (
    _fixed(
        "employee",
        "name string, work_place array<string>, sex_age struct<sex:string,age:int>, skills_score map<string,int>",
        pl.DataFrame(_EMPLOYEES, orient="row"),
    ),
    Sample("student_tb_txt", "id int, s_name string, s_age bigint, s_sex string, s_score bigint", int, _students),
    Sample(
        "log_text",
        "track_time string, url string, session_id string, referer string, ip string, end_user_id string,"
        " city_id string",
        int,
        _log,
    ),
    _fixed("test1", "id int, user_name string", pl.DataFrame({"name": _USERS}).with_row_index(offset=1)),
    Sample("customers", "id int, name string, city string, joined date", _customer_count, _customers),
    _fixed(
        "products",
        "id int, name string, category string, price decimal(8,2)",
        pl.DataFrame(_PRODUCTS, orient="row").with_row_index(offset=1),
    ),
    Sample(
        "orders",
        "id int, customer_id int, product_id int, quantity int, ordered_at timestamp, details string",
        int,
        _orders,
        partition_key="month",
    ),
)
SAMPLES = {sample.name: sample for sample in _ALL}
