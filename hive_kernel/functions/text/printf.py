"""printf, which is Java's Formatter."""

from __future__ import annotations

import decimal
import re

import polars as pl

from hive_kernel.errors import HiveError, unsupported
from hive_kernel.functions.binding import Argument, Bound
from hive_kernel.functions.parameters import TEXT, Parameter, bind_parameters, fixed, java_text
from hive_kernel.functions.registry import generic
from hive_kernel.functions.text.string_limits import LONGEST_STRING, affordable
from hive_kernel.immutable import immutable
from hive_kernel.types import numerals, times
from hive_kernel.types.batches import failing_where
from hive_kernel.types.casts import cast
from hive_kernel.types.hashing import hash_code
from hive_kernel.types.model import BIGINT, BINARY, BOOLEAN, DOUBLE, INT, STRING, TIMESTAMP, VOID, HiveType
from hive_kernel.types.printing import printed
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import shared
from hive_kernel.types.utf16 import from_units, to_units

_PIECE = re.compile(
    r"[^%]+|%(?:(?P<index>[0-9]{1,9})\$)?(?P<flags>[-#+ 0,(<]*)(?P<width>[0-9]{1,9})?(?:\.(?P<precision>[0-9]{1,9}))?"
    r"(?P<conversion>[tT]?.?)",
    re.S,
)
_FLAGS = {"%": "-", "n": "", "d": "-+ 0,(", "e": "-#+ 0(", "f": "-#+ 0,(", "g": "-+ 0,(", "a": "-#+ 0"}
_FLAGS |= dict.fromkeys("bhsct", "-") | dict.fromkeys("ox", "-#0")
# For %t: Java's letters, in the terms of strftime.
_TIME_FIELDS = {letter: f"%{letter}" for letter in "HIMSBbhAaCYyjmdRTrDF"}
_TIME_FIELDS |= {"k": "%-H", "l": "%-I", "e": "%-d", "p": "%P", "L": "%3f"}
_USUAL_WIDTH = 1000


@immutable
class _Specifier:
    written: str
    flags: str
    width: int
    precision: int | None
    conversion: str  # in lower case


@generic("printf", example=("printf('%-5s|%06.2f|%,d', 'a', 3.14159, 12345)", "a    |003.14|12,345"))
def printf(format_: Argument, *values: Argument) -> Bound:
    """The format, with each specifier such as %s, %05d or %.2f replaced by the next value, as in Java."""

    def build(text: str, *columns: pl.Expr) -> pl.Expr:
        return _formatted(text, [(column, value.type) for column, value in zip(columns, values, strict=True)])

    primitive = Parameter("a primitive value", lambda given: given.is_primitive, None)
    return bind_parameters(build, [fixed(TEXT), primitive], STRING, format_, *values)


def _formatted(text: str, values: list[tuple[pl.Expr, HiveType]]) -> pl.Expr:
    pieces, taken, last = [pl.lit("")], 0, -1
    for piece in _PIECE.finditer(text):
        if not piece[0].startswith("%"):
            pieces.append(pl.lit(piece[0]))
            continue
        specifier = _specifier(piece)
        if specifier.conversion in "%n":
            pieces.append(pl.lit("%" if specifier.conversion == "%" else "\n"))
            continue
        if "<" not in piece["flags"]:
            index = int(piece["index"] or 0)
            last, taken = (index - 1, taken) if index else (taken, taken + 1)
        if not 0 <= last < len(values):
            raise HiveError(f"printf has no value for {piece[0]}.")
        value, source = values[last]
        if (size := max(specifier.width, specifier.precision or 0)) > _USUAL_WIDTH:
            value = shared(pl.when(affordable(value.is_null().cast(pl.Int64) * 0 + size) > 0).then(value))
        shown = _converted(value, source, specifier)
        pieces.append(_justified(shown.str.to_uppercase() if piece["conversion"][0].isupper() else shown, specifier))
    return pl.concat_str(pieces)


def _specifier(piece: re.Match[str]) -> _Specifier:
    written, flags, width = piece["conversion"], piece["flags"].replace("<", ""), int(piece["width"] or 0)
    conversion, precision = written[:1].lower(), int(piece["precision"]) if piece["precision"] else None
    if conversion not in _FLAGS or written in ("D", "F", "O", "N"):
        raise HiveError(f"printf does not know {piece[0]}. Write %% for a percent sign.")
    is_wrong = (
        len(set(flags) & set(_FLAGS[conversion])) < len(flags)
        or any(set(pair) <= set(flags) for pair in ("+ ", "-0"))
        or (set(flags) & set("-0") and not width)
        or (precision is not None and conversion not in "bhsefga")
    )
    if max(width, precision or 0) > LONGEST_STRING:
        raise HiveError(f"In printf, {piece[0]} would make a string that is too long.")
    if is_wrong:
        raise HiveError(f"In printf, the flags, width and precision of {piece[0]} do not go together.")
    return _Specifier(piece[0], flags, width, precision, conversion)


def _justified(text: pl.Expr, specifier: _Specifier) -> pl.Expr:
    if not specifier.width:
        return text
    units = to_units(text).str
    return from_units((units.pad_end if "-" in specifier.flags else units.pad_start)(specifier.width))


def _converted(value: pl.Expr, source: HiveType, specifier: _Specifier) -> pl.Expr:
    conversion = specifier.conversion
    if source.name == "decimal":
        value, source = shared(cast(value, source, DOUBLE)), DOUBLE
    if conversion == "b":
        text = (value.fill_null(False) if source == BOOLEAN else value.is_not_null()).cast(pl.String)
    elif conversion == "s" or source == VOID:
        text = object_text(value, source)
    elif conversion == "h":
        if not source.is_numeric:
            raise unsupported(f"{specifier.written} of {source} in printf")
        text = numerals.in_base(pl.when(value.is_not_null()).then(hash_code(value, source)), INT, 16).str.to_lowercase()
    elif conversion == "c" and source.is_integer and source != BIGINT:
        code = failing_where(
            value.cast(pl.Int64), pl.when(value < 0).then(value), pl.Int64(), "No character has the code {}."
        )
        text = code.cast(pl.UInt32, strict=False).str.from_code_point()
    elif conversion == "t" and source in (TIMESTAMP, BIGINT):
        text = _time_field(value if source == TIMESTAMP else cast(value, BIGINT, TIMESTAMP), specifier)
    elif conversion == "d" and source.is_integer:
        text = _signed(value.cast(pl.String).str.strip_prefix("-"), value < 0, specifier)
    elif conversion in "ox" and source.is_integer:
        prefix = {"o": "0", "x": "0x"}[conversion] * ("#" in specifier.flags)
        digits = numerals.in_base(value, source, 8 if conversion == "o" else 16).str.to_lowercase()
        text = prefix + digits.str.zfill(max(0, specifier.width - len(prefix)) * ("0" in specifier.flags))
    elif conversion in "efga" and source.is_floating:
        text = _floating(shared(value.cast(pl.Float64)), specifier)
    else:
        raise HiveError(f"In printf, {specifier.written} cannot show {source}. Cast it, or use %s.")
    text = text.fill_null("null")
    if specifier.precision is None:
        return text
    cut = from_units(to_units(text).str.head(specifier.precision))
    return cut if conversion in "bhs" else pl.when(value.is_null()).then(cut).otherwise(text)


def object_text(value: pl.Expr, source: HiveType) -> pl.Expr:
    """Java's toString() of the object that Hive holds the value in."""
    if source == BINARY:
        return value.bin.encode("hex").str.replace_all("..", "${0} ").str.strip_suffix(" ")
    if source == TIMESTAMP:
        return java_text(value, source).str.replace(":..$", "${0}.0")
    return printed(value, source) if source.name == "char" else java_text(value, source)


def _time_field(timestamp: pl.Expr, specifier: _Specifier) -> pl.Expr:
    if specifier.written[-1] not in _TIME_FIELDS:
        raise unsupported(f"{specifier.written} in printf")
    return times.to_datetime(timestamp).dt.to_string(_TIME_FIELDS[specifier.written[-1]])


def _floating(number: pl.Expr, specifier: _Specifier) -> pl.Expr:
    places = 6 if specifier.precision is None else specifier.precision
    size = pl.when(number.is_finite()).then(number.abs())
    if specifier.conversion == "f":
        digits = numerals.to_places(size, places, half_up=True)
    elif specifier.conversion == "a":
        if specifier.precision is not None or "0" in specifier.flags:
            raise unsupported(f"{specifier.written} in printf")
        digits = per_distinct(float.hex, pl.String(), size).str.replace(r"(\..+?)0*p\+?", "${1}p")
    else:
        digits = per_distinct(lambda value: _significant(value, specifier.conversion, places), pl.String(), size)
    if "#" in specifier.flags and not places:
        digits = digits.str.replace("^[0-9]+", "${0}.")
    signed = _signed(
        pl.when(number.is_infinite()).then(pl.lit("Infinity")).otherwise(digits),
        numerals.is_negative(number),
        specifier,
    )
    return pl.when(number.is_nan()).then(pl.lit("NaN")).otherwise(signed)


def _significant(size: float, conversion: str, precision: int) -> str:
    """%e always has an exponent, and %g only if the number is very small or has more digits than are shown."""
    count = precision + 1 if conversion == "e" else max(precision, 1)
    context = decimal.Context(count, decimal.ROUND_HALF_UP)
    rounded = context.create_decimal(repr(size))
    power = rounded.adjusted() if size else 0
    if conversion == "g" and -4 <= power < count:
        return f"{rounded:.{count - 1 - power}f}"
    return f"{context.scaleb(rounded, -power):.{count - 1}f}e{power:+03d}"


def _signed(digits: pl.Expr, is_negative: pl.Expr, specifier: _Specifier) -> pl.Expr:
    flags, digits = specifier.flags, shared(digits)
    if "," in flags:
        digits = shared(numerals.grouped(digits.str.extract("^[0-9]*", 0)) + digits.str.strip_chars_start("0123456789"))
    plus = "+" if "+" in flags else " " * (" " in flags)
    before = shared(pl.when(is_negative).then(pl.lit("(" if "(" in flags else "-")).otherwise(pl.lit(plus)))
    after = shared(pl.when(is_negative).then(pl.lit(")" * ("(" in flags))).otherwise(pl.lit("")))
    if "0" in flags:
        room = (specifier.width - (before + after).str.len_bytes().cast(pl.Int64)).clip(0)
        digits = pl.when(digits == "Infinity").then(digits).otherwise(digits.str.zfill(room))
    return before + digits + after
