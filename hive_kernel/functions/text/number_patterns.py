"""format_number, and the patterns of Java's DecimalFormat."""

from __future__ import annotations

import re
from dataclasses import replace
from decimal import ROUND_HALF_EVEN

import polars as pl

from hive_kernel.errors import HiveError, unsupported
from hive_kernel.functions.binding import WRONG_ARGUMENTS, Argument, Bound, require
from hive_kernel.functions.parameters import Parameter, bind_parameters, fixed
from hive_kernel.functions.registry import generic
from hive_kernel.immutable import immutable
from hive_kernel.types import decimals, numerals
from hive_kernel.types.conversion import as_decimal
from hive_kernel.types.model import INT, STRING, HiveType
from hive_kernel.types.staging import shared

_MOST_PLACES = 340  # Java's limit for a double
_AFFIX = r"(?:'[^']*'|[^'#0,.;])*"
_SUBPATTERN = re.compile(
    rf"(?P<prefix>{_AFFIX})(?P<whole>[#,]*[0,]*)(?P<point>\.(?P<zeros>0*)(?P<optional>#*))?(?P<power>E0+)?"
    rf"(?P<suffix>{_AFFIX})(?:;(?P<negative>.*))?",
    re.S,
)


@immutable
class _Pattern:
    least_places: int
    most_places: int
    least_whole: int = 1
    group: int = 3
    always_point: bool = False
    shift: int = 0  # places to the right, for % and ‰
    positive: tuple[str, str] = ("", "")  # what stands before and after the digits
    negative: tuple[str, str] = ("-", "")


@generic(
    "format_number",
    usage="format_number(x, places or pattern)",
    example=("format_number(1234567.891, 2)", "1,234,567.89"),
)
def format_number(x: Argument, form: Argument) -> Bound:
    """x with commas between thousands and a number of decimal places, or by a pattern such as '#,##0.0%'.

    A half goes to the even digit.
    """
    require(form.is_constant or form.type != STRING, "a constant pattern", form)

    def build(number: pl.Expr, given: int | str) -> pl.Expr:
        if isinstance(given, str):
            return _formatted(number, x.type, _parse(given))
        if given < 0:
            raise HiveError(f"format_number cannot show {given} decimal places.")
        return _formatted(number, x.type, _Pattern(min(given, _MOST_PLACES), min(given, _MOST_PLACES)))

    number = Parameter("a number", lambda given: given.is_numeric, None)
    places = Parameter("an integer or a pattern", lambda given: given.is_integer, INT)
    return bind_parameters(build, [number, fixed(STRING if form.type == STRING else places)], STRING, x, form)


def _parse(text: str) -> _Pattern:
    found = _SUBPATTERN.fullmatch(text)
    if not found or not (found["whole"] or found["point"]) or found["whole"].endswith(","):
        raise HiveError(
            f"{text} is no number pattern. Some are '#,##0.00', '0.#%' and '$0;($0)'.", code=WRONG_ARGUMENTS
        )
    if found["power"]:
        raise unsupported("An exponent in a pattern of format_number")
    whole, zeros, optional = found["whole"], found["zeros"] or "", found["optional"] or ""
    least_whole, least_places = whole.count("0"), len(zeros)
    if found["point"] and not (least_whole or zeros):  # Java reads #.## as 0.##, and .## as .0#
        least_whole, least_places = int(bool(whole)), int(not whole and bool(optional))
    symbols = re.sub("'[^']*'", "", found["prefix"] + found["suffix"])
    positive = (_affix(found["prefix"]), _affix(found["suffix"]))
    pattern = _Pattern(
        least_places,
        len(zeros + optional),
        least_whole,
        len(whole.rpartition(",")[2]) if "," in whole else 0,
        bool(found["point"]) and not (whole and zeros + optional),
        2 * ("%" in symbols) + 3 * ("‰" in symbols),
        positive,
        (f"-{positive[0]}", positive[1]),
    )
    if not (negative := re.fullmatch(f"({_AFFIX})(.+)", found["negative"] or "", re.S)):
        return pattern
    # Java does not read the digits of the negative form. It skips as many as the positive form has.
    own = (_affix(negative[1]), _affix(negative[2][len(whole + (found["point"] or "")) :]))
    return pattern if own == positive else replace(pattern, negative=own)


def _affix(text: str) -> str:
    """Quotes make their text plain, and two stand for one."""
    return re.sub("''|'((?:[^']|'')+)'", lambda part: (part[1] or "''").replace("''", "'"), text)


def _formatted(number: pl.Expr, source: HiveType, pattern: _Pattern) -> pl.Expr:
    if not source.is_floating:
        digits = _laid_out(
            _exact_digits(number, as_decimal(source).scale - pattern.shift, pattern.most_places), pattern
        )
        return _signed(digits, decimals.unscaled(number) < 0, pattern)
    number = shared(number.cast(pl.Float64) * 10**pattern.shift)
    digits = _laid_out(numerals.to_places(number.abs(), pattern.most_places, half_up=False), pattern)
    signed = _signed(
        pl.when(number.is_infinite()).then(pl.lit("∞")).otherwise(digits), numerals.is_negative(number), pattern
    )
    return pl.when(number.is_nan()).then(pl.lit("\ufffd")).otherwise(signed)  # Java 8's sign for NaN


def _exact_digits(number: pl.Expr, scale: int, places: int) -> pl.Expr:
    digits = decimals.round_digits(number, scale - places, ROUND_HALF_EVEN).abs().cast(pl.String)
    if places >= scale:
        return numerals.with_point((digits + "0" * (places - scale)).str.strip_chars_start("0"), places)
    return numerals.with_point(digits.str.head(places - scale), places)


def _laid_out(digits: pl.Expr, pattern: _Pattern) -> pl.Expr:
    parts = shared(digits.str.split_exact(".", 1))
    whole = parts.struct.field("field_0").str.strip_chars_start("0").str.zfill(pattern.least_whole)
    fraction = (
        parts.struct.field("field_1").fill_null("").str.strip_chars_end("0").str.pad_end(pattern.least_places, "0")
    )
    text = ((numerals.grouped(whole, pattern.group) if pattern.group else whole) + "." + fraction).replace(".", "0.")
    return text if pattern.always_point else text.str.strip_suffix(".")


def _signed(digits: pl.Expr, is_negative: pl.Expr, pattern: _Pattern) -> pl.Expr:
    before, after = (
        pl.when(is_negative).then(pl.lit(minus)).otherwise(pl.lit(plus))
        for minus, plus in zip(pattern.negative, pattern.positive, strict=True)
    )
    return before + digits + after
