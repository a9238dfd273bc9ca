"""String functions. Positions count characters from 1."""

from __future__ import annotations

from collections.abc import Callable

import polars as pl

from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.functions.parameters import ANY_AS_STRING, BYTES, TEXT, check, java_text, not_void, typed
from hive_kernel.functions.registry import BY_COUNT, BY_SIGNATURE, BY_TYPE, generic, named, scalar
from hive_kernel.functions.text.string_limits import affordable
from hive_kernel.types.batches import failing_where, per_batch
from hive_kernel.types.conversion import converts_implicitly
from hive_kernel.types.model import BINARY, INT, LONGEST_TEXT, STRING, VOID, ArrayType, BoundedText
from hive_kernel.types.staging import shared
from hive_kernel.types.utf16 import from_units, to_units


@generic("length", example=("length('数据仓库')", "4"), errors=BY_COUNT)
def length(s: Argument) -> Bound:
    """The number of characters in a string, or of bytes in a binary."""
    check(not_void(BYTES), s)
    if s.type == BINARY:
        return Bound(INT, lambda data: data.bin.size().cast(pl.Int32), uses_arguments_once=True)
    return Bound(INT, lambda text: text.str.len_chars().cast(pl.Int32), [STRING], uses_arguments_once=True)


@scalar(
    "character_length",
    "char_length",
    takes=[not_void(BYTES)],
    returns=INT,
    example=("char_length('数据仓库')", "4"),
    spell=named("character_length"),
    errors=BY_COUNT,
)
def character_length(s: pl.Expr) -> pl.Expr:
    """The number of characters in a string, or in a binary that holds UTF-8."""
    return s.bin.size() - s.bin.find_many([bytes([later]) for later in range(0x80, 0xC0)]).list.len()


@scalar("octet_length", takes=[not_void(BYTES)], returns=INT, example=("octet_length('数据')", "6"), errors=BY_COUNT)
def octet_length(s: pl.Expr) -> pl.Expr:
    """The number of bytes in a string or a binary."""
    return s.bin.size()


@scalar("reverse", takes=[STRING], returns=STRING, example=("reverse('abc')", "cba"))
def reverse(s: pl.Expr) -> pl.Expr:
    """The characters of s, last first."""

    def reversed_texts(texts: pl.Series) -> pl.Series:
        import pyarrow.compute as pc  # slow to import; Polars' own reverse would keep accents on their letters

        return pl.Series(pc.utf8_reverse(texts.to_arrow()))

    return per_batch(reversed_texts, pl.String(), s)


def _joined(*data: pl.Expr) -> pl.Expr:
    """By halves, since Polars takes the square of a chain's length."""
    return _joined(*data[:half]) + _joined(*data[half:]) if (half := len(data) // 2) else data[0]


@generic("concat", example=("concat('a', 1, 'b')", "a1b"), errors=BY_COUNT)
def concat(first: Argument, *others: Argument) -> Bound:
    """The arguments joined end to end, also written a || b. NULL if any is NULL."""
    parts = (first, *others)
    for part in parts:
        require(part.type.is_primitive, "a primitive value", part)
    if all(part.type == BINARY for part in parts):
        return Bound(BINARY, _joined, uses_arguments_once=True)
    result = STRING
    bounded = [part.type for part in parts if isinstance(part.type, BoundedText)]
    if len(bounded) == len(parts):
        name, total = max(each.name for each in bounded), sum(each.length for each in bounded)
        result = BoundedText(name, total) if total <= LONGEST_TEXT[name] else STRING

    def build(*values: pl.Expr) -> pl.Expr:
        return pl.concat_str(java_text(value, part.type) for value, part in zip(values, parts, strict=True))

    return Bound(result, build, uses_arguments_once=all(part.type.is_text for part in parts), is_unpadded=True)


@generic("concat_ws", example=("concat_ws('-', 'a', null, array('b', 'c'))", "a-b-c"))
def concat_ws(separator: Argument, first: Argument, *others: Argument) -> Bound:
    """Strings and arrays of strings, joined with the separator between them. NULL arguments are skipped."""
    parts = (first, *others)
    require(separator.type.is_text or separator.type == VOID, "a string", separator)
    for part in parts:
        item = part.type.element if isinstance(part.type, ArrayType) else part.type
        require(item.is_text or item == VOID, "a string or an array of strings", part)
    takes = [ArrayType(STRING) if isinstance(part.type, ArrayType) else STRING for part in parts]

    def build(between: pl.Expr, *values: pl.Expr) -> pl.Expr:
        # Hive writes a NULL inside an array as "null", and an empty array as an empty string.
        texts = [
            value if taken == STRING else value.list.eval(pl.element().fill_null("null")).list.join(between)
            for value, taken in zip(values, takes, strict=True)
        ]
        prefixed = pl.concat_str([between + text for text in texts], ignore_nulls=True)
        return pl.when(between.is_not_null()).then(prefixed.str.slice(between.str.len_chars()))

    return Bound(STRING, build, [STRING, *takes])


@generic("substr", "substring", example=("substr('abcde', -3, 2)", "cd"), errors=BY_SIGNATURE)
def substr(s: Argument, start: Argument, length: Argument | None = None) -> Bound:
    """Part of s from a position, which counts from the end if it is negative."""
    numbers = [start, length] if length else [start]
    require(s.type == BINARY or converts_implicitly(s.type, STRING), "a string", s)
    for number in numbers:
        require(converts_implicitly(number.type, INT), "int", number)
    result = BINARY if s.type in (BINARY, VOID) else STRING

    def build(value: pl.Expr, position: pl.Expr, count: pl.Expr | None = None) -> pl.Expr:
        count = pl.lit(2**31 - 1) if count is None else count
        if result == STRING and all(
            each.is_constant and each.type == INT and (each.value or 0) > 0 for each in numbers
        ):
            return from_units(to_units(value).str.slice(start.value - 1, length.value if length else None))
        value = value if result == BINARY else to_units(value)
        offset = position.cast(pl.Int64) - (position > 0)
        size = value.bin.size() if result == BINARY else value.str.len_chars()
        taken = pl.when(-offset > size).then(0).otherwise(count.clip(0))
        part = (value.bin if result == BINARY else value.str).slice(offset, taken)
        part = part if result == BINARY else from_units(part)
        return pl.when(position.is_not_null() & count.is_not_null()).then(part)

    return Bound(result, build, [result, *[INT] * len(numbers)])


@generic("mid", example=("mid('abcde', 2, 3)", "bcd"), errors=BY_SIGNATURE, since="4.0")
def mid(s: Argument, start: Argument, length: Argument | None = None) -> Bound:
    """The same as substr."""
    return substr(s, start, length)


def _same_length(s: Argument, change: Callable[[pl.Expr], pl.Expr]) -> Bound:
    require(s.type.is_primitive, "a string", s)
    if isinstance(s.type, BoundedText):
        longest = s.type.length
        return Bound(s.type, lambda text: change(text).str.head(longest), uses_arguments_once=True, is_unpadded=True)
    return Bound(STRING, lambda value: change(java_text(value, s.type)), uses_arguments_once=s.type == STRING)


@generic("upper", "ucase", example=("upper('Hive')", "HIVE"), spell=named("upper"), errors=BY_COUNT)
def upper(s: Argument) -> Bound:
    """s in upper case."""
    return _same_length(s, lambda text: text.str.to_uppercase())


@generic("lower", "lcase", example=("lower('Hive')", "hive"), spell=named("lower"), errors=BY_COUNT)
def lower(s: Argument) -> Bound:
    """s in lower case."""
    return _same_length(s, lambda text: text.str.to_lowercase())


@scalar("trim", takes=[not_void(TEXT)], returns=STRING, example=("trim('  a b ')", "a b"))
def trim(s: pl.Expr) -> pl.Expr:
    """s without the spaces at its ends. Tabs and other white space stay."""
    return s.str.strip_chars(" ")


@scalar("ltrim", takes=[not_void(TEXT)], returns=STRING, example=("ltrim('  a')", "a"))
def ltrim(s: pl.Expr) -> pl.Expr:
    """s without the spaces at its start."""
    return s.str.strip_chars_start(" ")


@scalar("rtrim", takes=[not_void(TEXT)], returns=STRING, example=("rtrim('a  ')", "a"))
def rtrim(s: pl.Expr) -> pl.Expr:
    """s without the spaces at its end."""
    return s.str.strip_chars_end(" ")


@scalar("space", takes=[INT], returns=STRING, example=("concat('a', space(2), 'b')", "a  b"))
def space(n: pl.Expr) -> pl.Expr:
    """A string of n spaces."""
    return _spaces(n, pl.lit(1))


@scalar("repeat", takes=[STRING, INT], returns=STRING, example=("repeat('ab', 3)", "ababab"))
def repeat(s: pl.Expr, n: pl.Expr) -> pl.Expr:
    """s, n times over."""
    return pl.when(s.is_not_null()).then(_spaces(n, s.str.len_bytes()).str.replace_all(" ", s, literal=True))


def _spaces(n: pl.Expr, bytes_each: pl.Expr) -> pl.Expr:
    """One for each of n pieces, if all of them can be afforded."""
    size = affordable(bytes_each.cast(pl.Int64) * n.clip(0))
    return pl.lit("").str.pad_end(pl.when(size > 0).then(n).otherwise(size))


_PADDING = [ANY_AS_STRING, not_void(typed(INT)), ANY_AS_STRING]


@scalar("lpad", takes=_PADDING, returns=STRING, example=("lpad(7, 3, '0')", "007"), errors=BY_TYPE)
def lpad(s: pl.Expr, length: pl.Expr, pad: pl.Expr) -> pl.Expr:
    """s cut to a length, or brought up to it by repeating the pad on its left. NULL if the pad is empty."""
    kept, filling = _kept_and_filling(s, length, pad)
    return from_units(filling + kept)


@scalar("rpad", takes=_PADDING, returns=STRING, example=("rpad('a', 4, '.-')", "a.-."), errors=BY_TYPE)
def rpad(s: pl.Expr, length: pl.Expr, pad: pl.Expr) -> pl.Expr:
    """s cut to a length, or brought up to it by repeating the pad on its right. NULL if the pad is empty."""
    kept, filling = _kept_and_filling(s, length, pad)
    return from_units(kept + filling)


def _kept_and_filling(s: pl.Expr, length: pl.Expr, pad: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    negative = pl.when((length < 0) & s.is_not_null() & (pad != "")).then(length)
    length = shared(failing_where(length, negative, pl.Int32(), "A string cannot be padded to the length {}."))
    kept, pad = shared(to_units(s).str.head(length)), to_units(pad)
    missing = shared((length - kept.str.len_chars().cast(pl.Int64)).clip(0))
    return kept, repeat(pad, shared(missing // pad.str.len_chars() + 1)).str.head(missing)


@scalar("quote", takes=[ANY_AS_STRING], returns=STRING, example=('quote("it\'s")', r"'it\'s'"), since="4.0")
def quote(s: pl.Expr) -> pl.Expr:
    """s in single quotes, with a backslash before each one inside it."""
    return "'" + s.str.replace_all("'", r"\'", literal=True) + "'"
