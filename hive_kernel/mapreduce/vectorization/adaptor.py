"""Which calls have no vector form in Hive 2.3. VectorUDFAdaptor runs those row by row, inside a vectorized job."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hive_kernel.operators.expressions import Call, Cast, ColumnRef, Constant, Expression, is_call
from hive_kernel.types.model import BINARY, BOOLEAN, HiveType

# A signature has a letter for each argument, and a capital one for a constant: i for an integer or a boolean, f for
# a float or a double, m for a decimal, s for text, d for a date, t for a timestamp and v for an interval.
_NUMBERS = "(?i:[ifm]{2})"
_COMPARED = "(?i:[if]{2}|mf|fm|ss|dd|tt|vv|t[if]|[if]t)"
_COMPARISONS = "= <> < <= > >="
_FORMS = {
    "+ -": f"{_NUMBERS}|(?i:[dtv]{{2}})",
    "* / %": _NUMBERS,
    _COMPARISONS: _COMPARED,
    "and or": "ii",
    "not bin hex": "i",
    "isnull isnotnull": "[ifmsdtv]",
    "in coalesce nvl elt positive": ".*",
    "if when": "(?i:i([if]{2}|ss|dd|tt|vv))",
    "like": "sS",
    "concat": "(?i:ss)",
    "substr": "sII?",
    "length character_length octet_length upper lower trim ltrim rtrim initcap": "s",
    "negative abs sign floor ceil sqrt exp ln log log2 log10 sin cos tan asin acos atan degrees radians": "[ifm]",
    "round bround": "[fm]I?",
    "pmod": "iI",
    "rand": "I?",
    "year month day dayofweek weekofyear hour minute second to_date unix_timestamp to_unix_timestamp": "[sdt]",
    "date_add date_sub": "(?i:[sdt]i)",
    "datediff": "(?i:[sdt]{2})",
}
_FILTER_FORMS = {
    _COMPARISONS: f"{_COMPARED}|{_NUMBERS}",
    "and or": "i+",
    "between": "[ifm][IFM]{2}|[sdt][SDT]{2}",
    "rlike": "sS",
}
_CAST_FROM = {"i": "ifmst", "f": "ifmt", "m": "ifmst", "s": "imsd", "d": "sdt", "t": "ifmt", "v": "s"}
_CHOSEN = ("hex", "conv", "regexp_extract", "regexp_replace", "from_unixtime", "case", "when")
_KNOWN = {*" ".join([*_FORMS, *_FILTER_FORMS]).split(), *_CHOSEN, "pow"}


def adapted(value: Expression, filters: bool) -> Iterator[tuple[Expression, bool]]:
    """The parts that need the adaptor, each with whether it filters rows. A filter has more forms than a value."""
    if is_call(value, "in") and not value.arguments[0].type.is_primitive:
        return
    if is_call(value, "not") and is_call(value.arguments[0], "between"):
        value = value.arguments[0]
    if not _has_form(value, filters):
        yield value, filters
    for argument in value.arguments:
        yield from adapted(argument, filters and is_call(value, "and", "or"))


def is_known(value: Expression) -> bool:
    """Whether Hive counts the function among those that it vectorizes, for some arguments at least."""
    return value.function.name in _KNOWN if isinstance(value, Call) else value.type != BINARY


def is_chosen(value: Expression, filters: bool) -> bool:
    """Whether the adaptor may run it under hive.vectorized.adaptor.usage.mode=chosen."""
    if isinstance(value, Cast):
        return _letter(value.arguments[0].type) + _letter(value.type) in ("sf", "st", "fs", "ts")
    return is_call(value, *_CHOSEN) or (is_call(value, "between") and not filters)


def _has_form(value: Expression, filters: bool) -> bool:
    letters = [_letter(each.type).upper() if each.is_constant else _letter(each.type) for each in value.arguments]
    if isinstance(value, Cast):
        sources = _CAST_FROM.get(_letter(value.type), "") + "d" * (value.type == BOOLEAN)
        return value.is_constant or letters[0] in sources
    if not isinstance(value, Call):
        return True
    if value.function.name == "when" and not all(isinstance(v, ColumnRef | Constant) for v in value.arguments[1:]):
        return False
    forms = [*_FORMS.items(), *(_FILTER_FORMS.items() if filters else ())]
    return any(value.function.name in names.split() and re.fullmatch(form, "".join(letters)) for names, form in forms)


def _letter(hive_type: HiveType) -> str:
    families = {
        "i": hive_type.is_integer or hive_type == BOOLEAN,
        "f": hive_type.is_floating,
        "m": hive_type.name == "decimal",
        "s": hive_type.is_text,
        "d": hive_type.name == "date",
        "t": hive_type.name == "timestamp",
        "v": hive_type.is_interval,
    }
    return next((letter for letter, belongs in families.items() if belongs), "?")
