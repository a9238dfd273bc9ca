"""Writing a timestamp as SimpleDateFormat does."""

from __future__ import annotations

import polars as pl

from hive_kernel.errors import unsupported
from hive_kernel.functions.dates.date_patterns import DAYS, Piece, pieces, plain_layout, zone_names
from hive_kernel.types import calendar, plain_times, times, zones
from hive_kernel.types.batches import with_shortcut
from hive_kernel.types.staging import shared

_CYCLE = pl.lit(calendar.DAYS_IN_400_YEARS * times.NANOS_PER_DAY, pl.Int128)
_NEAR_MOMENT = (pl.first() // 1000).clip(-(10**18), 10**18).cast(pl.Int64).cast(pl.Datetime("us"))  # in 30,000 years


def format_timestamp(timestamp: pl.Expr, pattern: str, instant: pl.Expr | None = None) -> pl.Expr:
    """The instant, if it is known, tells apart the two hours that look the same when summer time ends."""
    if not plain_times.can_write(layout := plain_layout(pattern)):
        return _by_fields(timestamp, pattern, instant)

    def shortcut(timestamps: pl.Series) -> pl.Series:
        return plain_times.written(timestamps.to_frame().select(_NEAR_MOMENT).to_series(), layout)

    return with_shortcut(shortcut, lambda others: _by_fields(others, pattern, None), pl.String(), timestamp)


def _by_fields(timestamp: pl.Expr, pattern: str, instant: pl.Expr | None) -> pl.Expr:
    timestamp, parts = shared(timestamp), pieces(pattern)
    # Microseconds taken for seconds lead far beyond Polars' calendar, but it repeats every 400 years.
    cycles = shared((timestamp // _CYCLE - 1).cast(pl.Int64).clip(0))
    skipped, years = cycles.cast(pl.Int128) * _CYCLE, cycles * 400
    timestamp = shared(timestamp - skipped)
    moment = utc = shared(times.to_datetime(timestamp))
    if any(piece.letter in ("z", "Z", "X") for piece in parts):
        utc = shared(times.to_datetime(times.to_instant(timestamp) if instant is None else instant - skipped))
    texts = [_formatted(piece, moment, utc, years) for piece in parts]
    return pl.when(moment.is_not_null()).then(pl.concat_str(pl.lit(""), *texts))


def _formatted(piece: Piece, moment: pl.Expr, utc: pl.Expr, added_years: pl.Expr) -> pl.Expr:
    letter, width = piece.letter, len(piece.text)
    if letter is None:
        return pl.lit(piece.text)
    if piece.is_number:
        number = _weekly_number(letter, shared(moment.dt.date())) if letter in "YwWDu" else _number(letter, moment)
        number = number + added_years if letter in "yY" else number
        return (number % 100 if letter in "yY" and width == 2 else number).cast(pl.String).str.zfill(width)
    if letter == "G":
        return pl.when(moment.dt.year() > 0).then(pl.lit("AD")).otherwise(pl.lit("BC"))
    if letter == "E":
        names = {at: name if width > 3 else name[:3] for at, name in enumerate(DAYS)}
        return calendar.days_since_sunday(moment.dt.date()).replace_strict(names, default=None)
    if letter == "z":
        return _zone_name(utc, in_full=width > 3)
    if letter in "ZX":
        return _offset(piece, utc)
    return moment.dt.to_string("%p" if letter == "a" else "%B" if width > 3 else "%b")


def _number(letter: str, moment: pl.Expr) -> pl.Expr:
    if letter == "y":
        return calendar.year_of_era(moment)
    part, hour = moment.dt, moment.dt.hour()
    return {
        "M": part.month(),
        "d": part.day(),
        "F": (part.day() + 6) // 7,
        "H": hour,
        "k": (hour + 23) % 24 + 1,
        "K": hour % 12,
        "h": (hour + 11) % 12 + 1,
        "m": part.minute(),
        "s": part.second(),
        "S": part.millisecond(),
    }[letter]


def _weekly_number(letter: str, date: pl.Expr) -> pl.Expr:
    if letter == "D":
        return calendar.day_of_year(date)
    if letter == "u":
        return calendar.days_since_monday(date) + 1
    since_sunday = calendar.days_since_sunday(date)
    if letter == "W":
        return (calendar.day_number(date) - calendar.day_number(calendar.first_of(date, 1)) - since_sunday + 13) // 7
    saturday = calendar.add_days(date, 6 - since_sunday)  # a week belongs to the year in which it ends
    return saturday.dt.year() if letter == "Y" else calendar.week_holding(saturday)


def _zone_name(utc: pl.Expr, in_full: bool) -> pl.Expr:
    zone = times.clock().zone
    standard = zones.seasons(zone)[0].tzname() or ""
    long_names = {name.short: name.long for name in reversed(zone_names(zone))}
    if not standard.isalpha() or (in_full and standard not in long_names):
        raise unsupported(f"Writing the name of the time zone {zone}")
    short = zones.in_zone(utc, zone).dt.to_string("%Z").replace("LMT", standard)
    return short.replace(long_names) if in_full else short


def _offset(piece: Piece, utc: pl.Expr) -> pl.Expr:
    minutes = shared(zones.offset_at_utc(utc, times.clock().zone).truncdiv(60))
    sign = pl.when(minutes < 0).then(pl.lit("-")).otherwise(pl.lit("+"))
    hh, mm = (part.cast(pl.String).str.zfill(2) for part in (minutes.abs() // 60, minutes.abs() % 60))
    if piece.letter == "Z":
        return sign + hh + mm
    offset = {1: sign + hh, 2: sign + hh + mm}.get(len(piece.text), sign + hh + ":" + mm)
    return pl.when(minutes == 0).then(pl.lit("Z")).otherwise(offset)
