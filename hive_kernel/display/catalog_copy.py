"""The catalog browser's static copy: its first tables, as HTML and as text."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from hive_kernel.display import markup
from hive_kernel.display.part import Json
from hive_kernel.explain.meaning.wording import counted

if TYPE_CHECKING:
    from hive_kernel.display.catalog import CatalogBrowser

_DATABASES, _TABLES, _COLUMNS, _PARTITIONS = 20, 40, 30, 5
_MEASURED_PARTITIONS = 1000  # once so many have been read, later partitioned tables go without their sizes


class _Entry(NamedTuple):
    name: str
    note: str = ""
    inside: tuple[_Entry, ...] = ()
    depth: int = 0  # of a struct's field


def bundle(browser: CatalogBrowser) -> dict[str, str]:
    entries = list(_Outline(browser).databases()) or [_Entry("", f"Nothing matches {browser.search}")]
    html = f'<div class="hive-catalog-copy">{"".join(_html(each, is_open=True) for each in entries)}</div>'
    return {
        "text/html": markup.output(markup.style("catalog-copy.css"), html),
        "text/plain": "\n".join(line for each in entries for line in _lines(each, 0)),
    }


class _Outline:
    def __init__(self, browser: CatalogBrowser) -> None:
        self._browser, self._tables_left, self._partitions_left = browser, _TABLES, _MEASURED_PARTITIONS

    def databases(self) -> Iterator[_Entry]:
        databases = self._browser.state()["databases"]
        for database in databases[:_DATABASES]:
            name, count = database["name"], database["count"]
            page = self._browser.tables(name, self._browser.search, 0)["tables"] if self._tables_left else []
            tables = [self._table(name, table["name"]) for table in page[: self._tables_left]]
            self._tables_left -= len(tables)
            yield _Entry(
                name, counted(count, "table"), (*tables, *_more(count - len(tables), "table")) if tables else ()
            )
        if databases[_DATABASES:]:
            yield _Entry("", "and more databases")

    def _table(self, database: str, name: str) -> _Entry:
        table = self._browser.table(database, name)
        columns = [_column(each) for each in table["columns"][:_COLUMNS]]
        inside = [*columns, *_more(len(table["columns"]) + table["more"] - len(columns), "column")]
        size = ""
        if self._partitions_left > 0 or not table["isPartitioned"]:
            files = self._browser.files(database, name)
            self._partitions_left -= files["count"]
            partitions = [_Entry(each["name"], each["bytes"]) for each in files["partitions"][:_PARTITIONS]]
            size, inside = files["size"], [*inside, *partitions, *_more(files["count"] - len(partitions), "partition")]
        return _Entry(name, _joined(table["kind"], size, table["comment"]), tuple(inside))


def _column(column: Json) -> _Entry:
    note = _joined(column["type"], "partition key" * column["isKey"], column["comment"])
    return _Entry(column["name"], note, depth=column["depth"])


def _more(count: int, noun: str) -> list[_Entry]:
    return [_Entry("", f"and {counted(count, f'more {noun}')}")] if count else []


def _joined(*phrases: str) -> str:
    return " · ".join(filter(None, phrases))


def _html(entry: _Entry, is_open: bool = False) -> str:
    name = f"{'&emsp;' * entry.depth}<samp>{escape(entry.name)}</samp> " * bool(entry.name)
    line = f'{name}<span class="hive-note">{escape(entry.note)}</span>'
    if not entry.inside:
        return f"<div>{line}</div>"
    return f"<details{' open' * is_open}><summary>{line}</summary>{''.join(map(_html, entry.inside))}</details>"


def _lines(entry: _Entry, depth: int) -> Iterator[str]:
    yield "  " * (depth + entry.depth) + "  ".join(filter(None, [entry.name, " ".join(entry.note.split())]))
    for each in entry.inside:
        yield from _lines(each, depth + 1)
