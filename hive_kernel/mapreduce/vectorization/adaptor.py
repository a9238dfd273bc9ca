"""Which calls have no vector form in Hive 2.3. VectorUDFAdaptor runs those row by row, inside a vectorized job."""

from __future__ import annotations

import re

from hive_kernel.operators.expressions import Call, Cast, ColumnRef, Constant, Expression
from hive_kernel.types.model import BOOLEAN, HiveType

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


def needs_adaptor(value: Expression, *, filters: bool = False) -> bool:
    """A condition that filters rows has more vector forms than one whose value is kept."""
    name = value.function.name if isinstance(value, Call) else ""
    if name == "in" and not value.arguments[0].type.is_primitive:
        return False
    if name == "not" and isinstance(inner := value.arguments[0], Call) and inner.function.name == "between":
        return needs_adaptor(inner, filters=filters)
    connects = filters and name in ("and", "or")
    return not _has_form(value, filters) or any(needs_adaptor(each, filters=connects) for each in value.arguments)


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
