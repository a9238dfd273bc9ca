"""How people write numbers, dates and truth values that Hive does not read, and the HiveQL that converts them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from hive_kernel.types.model import BOOLEAN, HiveType

NULL_MARKERS = ("\\n", "null", "(null)", "n/a", "#n/a", "na", "nan", "none", "nil", "-", "--", "?", "无", "空")


class Spelling(NamedTuple):
    name: str
    pattern: str
    conversion: str = ""  # of the column $


_PLAIN = r"(\d+|\d{1,3}(,\d{3})+)(\.\d+)?"
_BARE = "regexp_replace($, '[^0-9.-]', '')"
_CURRENCY = r"([$€£¥￥元]|USD|EUR|CNY|RMB)"
_NUMBERS = (
    Spelling("has spaces around it", r"(?=\s|.*\s$)\s*[+-]?[0-9.]+\s*", "trim($)"),
    Spelling(
        "has full-width digits",
        r"[0-9０-９．.－-]*[０-９][0-9０-９．.]*",
        "translate($, '０１２３４５６７８９．－', '0123456789.-')",
    ),
    Spelling("has commas between thousands", r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", _BARE),
    Spelling(
        "has a decimal comma",
        r"-?(\d+|\d{1,3}([.\s]\d{3})+),\d+",
        "translate(regexp_replace($, '[^0-9,-]', ''), ',', '.')",
    ),
    Spelling("has spaces or apostrophes between thousands", r"-?\d{1,3}([\s']\d{3})+(\.\d+)?", _BARE),
    Spelling("has a currency", rf"-?{_CURRENCY}\s?-?{_PLAIN}|-?{_PLAIN}\s?{_CURRENCY}", _BARE),
    Spelling("is a percentage", rf"-?{_PLAIN}\s?[%％]", f"{_BARE} / if($ RLIKE '[%％]', 100, 1)"),
    Spelling("has a typographic minus sign", r"[−–]\d+(\.\d+)?", "translate($, '−–', '--')"),
    Spelling("is a negative number in brackets", rf"\({_PLAIN}\)", "translate($, '(),', '-')"),
    Spelling("has its minus sign at the end", r"[\d.]+-", "regexp_replace($, '(.*)-', '-$1')"),
    Spelling("has an exponent", r"-?[\d.]+[eE][+-]?\d+", "cast($ AS double)"),
    Spelling("has a unit or a word beside the number", r"(?=.*[^\d\s.,+-])[^\d#]*\d[\d.,]*\D*"),
)
_TRUE, _FALSE = ("true", "yes", "y", "t", "1", "on", "是"), ("false", "no", "n", "f", "0", "off", "否")
_TRUTH = Spelling(
    "is not true or false",
    rf"(?i)\s*({'|'.join(_TRUE + _FALSE)})\s*",
    f"CASE WHEN lower(trim($)) IN {_TRUE} THEN true WHEN lower(trim($)) IN {_FALSE} THEN false END",
)
_TIMES = (
    Spelling("has spaces around it", r"(?=\s|.*\s$)\s*\d{4}-\d\d?-\d\d?\s*", "trim($)"),
    Spelling("is a spreadsheet's count of days", r"[1-6]\d{4}", "date_add('1899-12-30', cast($ AS int))"),
    Spelling("has a time zone", r"\d{4}-.*:[\d.]+ ?(Z|UTC|[+-]\d\d(:?\d\d)?)"),
    Spelling("is a count of seconds", r"1\d{9}", "from_unixtime(cast($ AS bigint))"),
    Spelling("is a count of milliseconds", r"1\d{12}", "from_unixtime(cast($ AS bigint) DIV 1000)"),
)
_ERROR = Spelling("is a spreadsheet's error", r"#[A-Z/0]+[!?]?")
_DAYS = (
    *("yyyy-M-d", "yyyy/M/d", "yyyy.M.d", "yyyy年M月d日", "yyyyMMdd"),
    *("d.M.yyyy", "d/M/yyyy", "M/d/yyyy", "d-M-yyyy", "M-d-yyyy", "d MMM yyyy", "d-MMM-yyyy"),
)
_CLOCKS = ("", " H:mm:ss", " H:mm", "'T'H:mm:ss", "'T'H:mm:ss.SSS", " h:mm:ss a", " h:mm a")
_DIRECTIVES = {"y": "%Y", "M": "%m", "d": "%d", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"}


def spelling_of(texts: Sequence[str], hive_type: HiveType) -> Spelling | None:
    """That of the first text. It has a conversion only if that suits them all."""
    known = _NUMBERS if hive_type.is_numeric else (_TRUTH,) if hive_type == BOOLEAN else _TIMES
    fitting = [each for each in (*known, _ERROR) if re.fullmatch(each.pattern, texts[0])]
    for spelling in fitting:
        if all(re.fullmatch(spelling.pattern, text) for text in texts):
            return spelling
    return fitting[0]._replace(conversion="") if fitting else None


def date_patterns(texts: Sequence[str]) -> list[str]:
    """Java's patterns that fit every text: two, if nothing tells the day from the month."""

    def fits(pattern: str) -> bool:
        directives = re.sub(r"([yMdHhmsSa])\1*", lambda m: "%b" if m[0] == "MMM" else _DIRECTIVES[m[1]], pattern)
        try:
            return all(datetime.strptime(text, directives.replace("'", "")) and len(text) >= 8 for text in texts)
        except ValueError:
            return False

    # Each pattern costs a compilation, so the clock is chosen by its colons.
    clocks = [clock for clock in _CLOCKS if clock.count(":") == texts[0].count(":")]
    marks = set(re.findall(r"[-/.年]", texts[0]))
    days = [day for day in _DAYS if marks >= set(re.findall(r"[-/.年]", day))]
    return [day + clock for day in days for clock in clocks if fits(day + clock)]
