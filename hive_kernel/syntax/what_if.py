"""The grammar of WHAT IF, which is ours: Hive has none."""

from __future__ import annotations

import re
from decimal import Decimal

from hive_kernel.errors import parse_error
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.sources import parse_table_name
from hive_kernel.syntax.statement_nodes import Set, SupposedSize
from hive_kernel.syntax.tokens import Kind, Token

MOST_ROWS, MOST_BYTES = 10**15, 1000 * 1024**5
_MULTIPLES = {"THOUSAND": 10**3, "MILLION": 10**6, "BILLION": 10**9, "TRILLION": 10**12}
_UNITS = {"BYTES": 1, "B": 1, "KB": 1024, "MB": 1024**2, "GB": 1024**3, "TB": 1024**4, "PB": 1024**5}
_AMOUNT = re.compile(r"([0-9]{1,30}(?:\.[0-9]{0,30})?(?:E[0-9]{1,2})?)([KMGTP]?B)?")
_SETTING = re.compile(r"[\w.:-]+\s*=")


def parse_what_if(cursor: Cursor) -> tuple[SupposedSize | Set, ...]:
    if not cursor.take("WHAT IF"):
        return ()
    return cursor.separated(lambda: _setting(cursor) if _sees_setting(cursor) else _size(cursor))


def _sees_setting(cursor: Cursor) -> bool:
    span = cursor.peek().span
    return bool(_SETTING.match(span.source.text, span.start))


def _setting(cursor: Cursor) -> Set:
    first, name = cursor.peek(), _unspaced(cursor, "the name of a setting")
    cursor.expect("=")
    value = cursor.string() if cursor.peek().kind == Kind.STRING else _unspaced(cursor, "a value")
    return Set(cursor.since(first), name.removeprefix("hiveconf:"), value)


def _unspaced(cursor: Cursor, what: str) -> str:
    """Such as hive.map.aggr or Asia/Shanghai, which are several tokens."""

    def belongs(token: Token) -> bool:
        return token.kind != Kind.END and token.value not in ("=", ",", "(", ")")

    if not belongs(cursor.peek()):
        raise cursor.error(what)
    first = cursor.advance()
    while belongs(cursor.peek()) and cursor.peek().span.start == cursor.since(first).end:
        cursor.advance()
    return cursor.since(first).text


def _size(cursor: Cursor) -> SupposedSize:
    first = cursor.peek()
    if not cursor.sees_name():
        raise cursor.error("a size such as sales HAS 50 GB, or a setting such as hive.map.aggr=false")
    table = parse_table_name(cursor)
    cursor.expect("HAS")
    amount, unit = _amount(cursor, "ROWS", "ROW", *_UNITS)
    rows, size = (None, amount) if unit in _UNITS else (amount, None)
    if size is None and cursor.take("IN"):
        size, _ = _amount(cursor, *_UNITS)
    if (rows or 0) > MOST_ROWS or (size or 0) > MOST_BYTES:
        raise parse_error("WHAT IF takes up to 1000 trillion rows and 1000 PB.", cursor.since(first))
    return SupposedSize(cursor.since(first), table, rows, size)


def _amount(cursor: Cursor, *units: str) -> tuple[int, str]:
    found = _AMOUNT.fullmatch(cursor.peek().span.text.upper())
    if not found:
        raise cursor.error("an amount such as 1000000 ROWS, 2 BILLION ROWS or 50 GB")
    cursor.advance()
    multiple = _MULTIPLES.get(cursor.take(*_MULTIPLES) or "", 1)
    unit = found[2] or cursor.expect(*units)
    return int(Decimal(found[1]) * multiple * _UNITS.get(unit, 1)), unit
