"""Casts of random values, against models of Java's rules."""

import math
import re
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial
from random import Random

from java import BITS, check, fit, load, some_decimal, some_double, some_integer, to_float, wrap


def test_an_integer_keeps_its_low_bits(hive):
    random = Random(1)
    rows = [(some_integer(random, "bigint"),) for _ in range(300)]
    load(hive, ["bigint"], rows)
    models = {f"cast(a as {kind})": partial(wrap, kind=kind) for kind in BITS}
    models |= {"cast(a as double)": float, "cast(a as string)": str, "cast(a as boolean)": bool}
    check(hive, rows, models | {"cast(a as decimal(12,2))": lambda a: fit(Decimal(a), 12, 2)})


def saturated(number, kind):
    half = 2**63 if kind == "bigint" else 2**31
    return 0 if math.isnan(number) else wrap(int(max(-half, min(number, half - 1))), kind)


def double_text(number):
    if not math.isfinite(number):
        return repr(number).replace("nan", "NaN").replace("inf", "Infinity")
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    shortest = Decimal(repr(number)).normalize()
    first, *rest = shortest.as_tuple().digits
    return f"{'-' * (number < 0)}{first}.{''.join(map(str, rest)) or 0}E{shortest.adjusted()}"


def test_a_double_saturates_and_rounds_as_it_prints(hive):
    random = Random(2)
    doubles = (some_double(random) for _ in range(500))
    rows = [(number,) for number in doubles if not 2**53 < abs(number) < 2**63]  # there Java 8 prints more digits
    load(hive, ["double"], rows)
    models = {f"cast(a as {kind})": partial(saturated, kind=kind) for kind in BITS}
    models |= {"cast(a as float)": to_float, "cast(a as string)": double_text, "cast(string(a) as double)": float}
    models["cast(a as decimal(9,2))"] = lambda a: fit(Decimal(repr(a)), 9, 2) if math.isfinite(a) else None
    check(hive, rows, models)


def test_a_decimal_that_does_not_fit_is_null(hive):
    random = Random(3)
    rows = [(some_decimal(random, 30, 10),) for _ in range(300)]
    load(hive, ["decimal(30,10)"], rows)

    def whole(number, kind):
        return int(number) if wrap(int(number), kind) == int(number) else None

    models = {f"cast(a as {kind})": partial(whole, kind=kind) for kind in BITS}
    for precision, scale in [(1, 0), (10, 9), (12, 2), (38, 30), (38, 0)]:
        models[f"cast(a as decimal({precision},{scale}))"] = partial(fit, precision=precision, scale=scale)
    models["cast(a as string)"] = lambda a: f"{a:f}".rstrip("0").rstrip(".")
    check(hive, rows, models | {"cast(a as double)": lambda a: float(a) + 0.0})


def test_each_kind_of_number_reads_text_in_its_own_way(hive):
    random = Random(4)
    rows = [("".join(random.choices("00112359..-+e d", k=random.randint(0, 6))),) for _ in range(1500)]
    load(hive, ["string"], rows)

    def integer(text, kind):
        if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", text):
            return None
        number = int(Decimal(text))
        return number if wrap(number, kind) == number else None

    def double(text):
        found = re.fullmatch(r"([+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)d?", text.strip())
        return float(found[1]) if found else None

    def exact(text):
        is_number = re.fullmatch(r"[+-]?(\d+\.?\d*(e[+-]?0*\d\d?)?|\.\d+)", text.strip())
        return fit(Decimal(text), 6, 2) if is_number else None

    models = {f"cast(a as {kind})": partial(integer, kind=kind) for kind in ("tinyint", "int")}
    check(hive, rows, models | {"double(a)": double, "cast(a as decimal(6,2))": exact, "boolean(a)": bool})


def test_a_timestamp_is_seconds_but_comes_from_milliseconds(hive):
    random, epoch = Random(5), datetime(1970, 1, 1)
    rows = [(random.randint(-(10**13), 10**14),) for _ in range(300)]
    load(hive, ["bigint"], rows)
    models = {
        "timestamp(a)": lambda a: epoch + timedelta(milliseconds=a),
        "timestamp(a * 0.001)": lambda a: epoch + timedelta(milliseconds=a),
        "timestamp(string(timestamp(a)))": lambda a: epoch + timedelta(milliseconds=a),
        "date(timestamp(a))": lambda a: (epoch + timedelta(milliseconds=a)).date(),
        "bigint(timestamp(a))": lambda a: a // 1000,
    }
    check(hive, rows, models)


def test_a_constant_date_or_timestamp_is_cast_as_a_column_is(hive):
    texts = ["1900-01-01", "1969-12-31 23:59:59.5", "2020-02-29 10:00:00", "2999-12-31 23:59:59.000000001"]
    texts += ["2021-02-29", "2020-01-01 24:00:00", "2020-01-01 00:00:60", "1582-10-10", "2021-03-14 02:30:00.100"]
    casts = "cast({0} as date), cast({0} as timestamp), string(cast({0} as date)), string(cast({0} as timestamp))"
    hive.execute("set hive.local.time.zone=America/New_York")
    constants = hive.execute(" union all ".join(f"select {casts.format(repr(text))}" for text in texts))
    columns = hive.execute(f"select {casts.format('a')} from (select explode(array{tuple(texts)}) as a) q")
    assert sorted(constants.to_lines()) == sorted(columns.to_lines())
