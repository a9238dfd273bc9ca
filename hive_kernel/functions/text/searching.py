"""Finding and replacing plain text. Positions count from 1, and 0 means that nothing was found."""

from __future__ import annotations

import dataclasses

import polars as pl

from hive_kernel.functions.binding import Argument, Bound, require
from hive_kernel.functions.parameters import ANY_AS_INT, ANY_AS_STRING, TEXT, bind_parameters, fixed, not_void, typed
from hive_kernel.functions.registry import BY_CAUSE, BY_TYPE, generic, scalar
from hive_kernel.types.casts import cast
from hive_kernel.types.conversion import common_type
from hive_kernel.types.model import INT, STRING
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import shared
from hive_kernel.types.utf16 import from_units, to_units

_LOCATING = [ANY_AS_STRING, ANY_AS_STRING, ANY_AS_INT]


@scalar("instr", takes=[ANY_AS_STRING], returns=INT, example=("instr('warehouse', 'e')", "4"), errors=BY_CAUSE)
def instr(s: pl.Expr, part: pl.Expr) -> pl.Expr:
    """Where the part first stands in s, or 0."""
    return pl.when(s.is_not_null() & part.is_not_null()).then((s.str.find(part, literal=True) + 1).fill_null(0))


@scalar(
    "locate",
    takes=_LOCATING,
    returns=INT,
    example=("locate('e', 'warehouse', 5)", "9"),
    errors=BY_CAUSE,
)
def locate(part: pl.Expr, s: pl.Expr, start: pl.Expr | None = None) -> pl.Expr:
    """Where the part first stands in s, at or after the start, or 0."""
    if start is None:
        return instr(s, part)
    # The start counts an emoji as two characters, and the answer counts it as one.
    units, skipped = to_units(s), shared(start.cast(pl.Int64).clip(1) - 1)
    before = from_units(units.str.head(skipped + units.str.slice(skipped).str.find(to_units(part), literal=True)))
    place = pl.when(part == "").then(1).otherwise(before.str.len_chars() + 1)
    is_within = (start >= 1) & (skipped <= s.str.len_bytes())
    return pl.when(s.is_not_null() & part.is_not_null()).then(pl.when(is_within).then(place).fill_null(0))


@scalar(
    "position", takes=_LOCATING, returns=INT, example=("position('e', 'warehouse')", "4"), errors=BY_CAUSE, since="4.0"
)
def position(part: pl.Expr, s: pl.Expr, start: pl.Expr | None = None) -> pl.Expr:
    """The same as locate."""
    return locate(part, s, start)


@scalar("find_in_set", takes=[STRING], returns=INT, example=("find_in_set('b', 'a,b,c')", "2"))
def find_in_set(s: pl.Expr, items: pl.Expr) -> pl.Expr:
    """Which of the items, written with commas between them, equals s. 0 if none does."""
    enclosed = shared("," + items + ",")
    commas = enclosed.str.head(enclosed.str.find("," + s + ",", literal=True)).str.count_matches(",", literal=True)
    place = pl.when(~s.str.contains(",", literal=True)).then(commas + 1).fill_null(0)
    return pl.when(s.is_not_null() & items.is_not_null()).then(place)


@generic("field", example=("field('b', 'a', 'b', 'c')", "2"), errors=BY_TYPE)
def field(x: Argument, first: Argument, *others: Argument) -> Bound:
    """Which of the values after x is the first to equal it, or 0. Values of different types are never equal."""
    candidates = (first, *others)
    for argument in (x, *candidates):
        require(argument.type.is_primitive, "a primitive value", argument)

    def build(wanted: pl.Expr, *values: pl.Expr) -> pl.Expr:
        matches = [
            pl.when(cast(wanted, x.type, common) == cast(value, candidate.type, common)).then(at)
            for at, (value, candidate) in enumerate(zip(values, candidates, strict=True), 1)
            if candidate.type.name == x.type.name and (common := common_type([x.type, candidate.type]))
        ]
        return pl.coalesce(*matches, 0).cast(pl.Int32)

    other = next((each.type for each in candidates if each.type.name not in (x.type.name, "void")), None)
    warning = f"field never finds {x.type} equal to {other}: cast them to one type."
    return Bound(INT, build, warning=warning if other and x.type.name != "void" else None)


@scalar("elt", takes=[ANY_AS_INT, ANY_AS_STRING], returns=STRING, example=("elt(2, 'a', 'b')", "b"), errors=BY_CAUSE)
def elt(n: pl.Expr, first: pl.Expr, *others: pl.Expr) -> pl.Expr:
    """The nth of the values after n, as a string. NULL if there is none."""
    return pl.coalesce(pl.when(n == at).then(value) for at, value in enumerate((first, *others), 1))


@scalar("replace", takes=[STRING], returns=STRING, example=("replace('a.b.c', '.', '::')", "a::b::c"))
def replace(s: pl.Expr, old: pl.Expr, new: pl.Expr) -> pl.Expr:
    """s with each occurrence of plain text replaced. Empty text occurs before and after each character."""
    is_known = s.is_not_null() & old.is_not_null() & new.is_not_null()
    replaced = shared(pl.when(is_known).then(s).str.split(old).list.join(new))
    return pl.when((old == "") & (s != "")).then(new + replaced + new).when(old == "").then(s + new).otherwise(replaced)


@scalar(
    "translate",
    takes=[TEXT, fixed(TEXT)],
    returns=STRING,
    example=("translate('a-b c', 'ab-', 'AB')", "AB c"),
    errors=BY_CAUSE,
)
def translate(s: pl.Expr, from_: str, to: str) -> pl.Expr:
    """s with each character of `from` changed to the one at the same place in `to`, or dropped if there is none."""
    changes = {character: to[at : at + 1] for at, character in reversed(list(enumerate(from_)))}
    return s.str.replace_many(changes) if changes else s


@generic("substring_index", example=("substring_index('www.apache.org', '.', 2)", "www.apache"))
def substring_index(s: Argument, delimiter: Argument, count: Argument) -> Bound:
    """s up to the nth delimiter. With a negative count, what follows the nth from the end."""
    takes = [not_void(TEXT), not_void(TEXT), not_void(typed(INT))]
    bound = bind_parameters(_substring_index, takes, STRING, s, delimiter, count)
    if delimiter.is_constant and len(delimiter.value or "") > 1 and count.is_constant and (count.value or 0) < 0:
        warning = "With a negative count, substring_index drops only the first character of the delimiter."
        return dataclasses.replace(bound, warning=warning)
    return bound


def _substring_index(s: pl.Expr, delimiter: pl.Expr, count: pl.Expr) -> pl.Expr:
    parts = shared(pl.when(delimiter.is_not_null() & count.is_not_null()).then(s).str.split(delimiter))
    wanted = count.cast(pl.Int64).abs().fill_null(0)
    leftover = (
        pl.when(wanted < parts.list.len()).then(from_units(to_units(delimiter).str.slice(1))).otherwise(pl.lit(""))
    )
    # Hive counts occurrences that overlap, as two of '::' do in ':::'. They need its first character twice.
    may_overlap = delimiter.str.slice(1).str.contains(delimiter.str.head(1), literal=True)
    overlapping = per_distinct(_between_overlapping, pl.String(), pl.when(may_overlap).then(s), delimiter, count)
    return (
        pl.when((s == "") | (s.is_not_null() & ((delimiter == "") | (delimiter.is_not_null() & (count == 0)))))
        .then(pl.lit(""))
        .when(may_overlap)
        .then(overlapping)
        .when(count > 0)
        .then(parts.list.head(wanted).list.join(delimiter))
        .otherwise(leftover + parts.list.tail(wanted).list.join(delimiter))
    )


def _between_overlapping(text: str, delimiter: str, count: int) -> str:
    places = [at for at in range(len(text)) if text.startswith(delimiter, at)]
    if not 0 < abs(count) <= len(places):
        return text
    return text[: places[count - 1]] if count > 0 else text[places[count] + 1 :]
