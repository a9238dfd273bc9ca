"""The way out of a parse error that comes from a common slip, or from another database's SQL."""

from __future__ import annotations

import re

from hive_kernel.errors import Span

_NEW_STATEMENT = r"(select|insert|create|drop|alter|load|use|set|show|describe|desc|explain)\s"
_TABLE_CLAUSES = ("COMMENT", "PARTITIONED BY", "CLUSTERED BY", "ROW FORMAT", "STORED AS", "LOCATION", "TBLPROPERTIES")
_LOOKED_AT = 40  # characters on each side

# What stands before the token at which the grammar stops, what stands from it on, and the advice.
_HABITS = (
    (r",\s*", r"from\s(?!\s*(string|int)\b)|(group|order)\s+by\b|\)", "Leave out the comma before it."),
    (r"\bselect\s+top\s+", r"\d", "Hive has no TOP. Write LIMIT at the end."),
    (r"", r"(left|right)\s*\(", "Hive 2.3 has no left or right. Write substr(s, 1, n), or substr(s, -n)."),
    (r"\btrim\s*\(\s*", r"both\b", "Hive's trim removes only spaces. For other characters, use regexp_replace."),
    (r"", r"array\s*\[", "Write array(a, b)."),
    (r"\bas\s+", r"['\"]", "An alias goes in backticks, not in quotes."),
    (r"", r"lateral\s+view\b", "A LATERAL VIEW comes straight after its table, before WHERE. To join, use a subquery."),
    (r"", r"::", "Write CAST(x AS type)."),
    (r"(^|\s)", r"#|//", "A comment begins with --."),
    (r"\bfrom\s+", r"['\"].*\.\w+['\"]", "To read a file, CREATE TABLE with its columns, and LOAD DATA LOCAL INPATH."),
    (r"\b(var)?char\s*", r"[,)]", "It needs a length, as in VARCHAR(50). STRING needs none."),
    (r"(\w|`)\s+", r"(text|varchar2|nvarchar|longtext|clob)\s*[,()]", "Hive's type for text is STRING."),
    (r"", r"auto_increment\b", "Hive has no AUTO_INCREMENT. Number the rows with row_number() OVER (…)."),
    (r"[^\s,(]\s*\n\s*", _NEW_STATEMENT, "If a new statement begins here, end the one before it with a semicolon."),
)


def way_out(place: Span) -> str | None:
    text, start = place.source.text, place.start
    before, after = text[max(0, start - _LOOKED_AT) : start], text[start : start + _LOOKED_AT]
    for leads, follows, advice in _HABITS:
        if re.search(f"{leads}\\Z", before, re.I) and re.match(follows, after, re.I):
            return advice
    is_definition = re.match(r"create\s+(\w+\s+){0,2}table\b", text, re.I)
    if is_definition and after.upper().startswith(_TABLE_CLAUSES) and before.rstrip()[-1] not in ",(":
        return f"After the columns, the clauses go in this order: {', '.join(_TABLE_CLAUSES)}, AS SELECT."
    return None
