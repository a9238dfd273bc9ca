"""The catalog browser. Each answer is one page, however many tables or partitions there are."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from hive_kernel.catalog.model import Partition, Table
from hive_kernel.display import catalog_copy
from hive_kernel.display.catalog_entries import described, kind_of, searchable, sized, total
from hive_kernel.display.part import Json, Part, Question
from hive_kernel.display.showing import show
from hive_kernel.errors import HiveError

if TYPE_CHECKING:
    from hive_kernel.backends.inventory import Inventory, Size

_DATABASES, _OPEN_DATABASES, _TABLES, _PARTITIONS = 200, 5, 100, 50


def show_catalog(inventory: Inventory, search: str) -> None:
    browser = CatalogBrowser(inventory, search)
    show(catalog_copy.bundle(browser), lambda: browser)


class CatalogBrowser(Part):
    script = "catalog.js"

    def __init__(self, inventory: Inventory, search: str) -> None:
        self._inventory, self.search = inventory, search
        # Kept until a refresh, so that each key typed and each page turned need not read them again.
        self._definition = cache(inventory.table)
        self._measured = lru_cache(maxsize=1)(self._measure)

    def state(self) -> Json:
        return self.databases(self.search)

    def questions(self) -> Mapping[str, Question]:
        return {each.__name__: each for each in (self.databases, self.tables, self.table, self.files, self.refresh)}

    def databases(self, search: str) -> Json:
        """The current one first. Those that start open come with their first tables."""
        current = self._inventory.current_database
        names = sorted(self._inventory.databases(), key=lambda name: name != current)
        found = ((name, self._matches(name, search)) for name in names)
        kept = list(islice(((name, tables) for name, tables in found if tables or not search), _DATABASES + 1))
        opened = _OPEN_DATABASES if search else 1
        listed = [
            {"name": name, "count": len(tables), "tables": self._page(name, tables, 0) if at < opened else None}
            for at, (name, tables) in enumerate(kept[:_DATABASES])
        ]
        return {"search": search, "current": current, "databases": listed, "isCut": len(kept) > _DATABASES}

    def tables(self, database: str, search: str, start: int) -> Json:
        matches = self._matches(database, search)
        return {"count": len(matches), "tables": self._page(database, matches, start)}

    def table(self, database: str, name: str) -> Json:
        self._measured.cache_clear()
        return described(self._table(database, name))

    def files(self, database: str, name: str, search: str = "", start: int = 0) -> Json:
        """The table's size, and a page of its partitions."""
        size, partitions = self._measured(database, name)
        matches = [each for each in partitions if search.casefold() in each[0].casefold()]
        page = [{"name": name, **sized(size)} for name, size in matches[start : start + _PARTITIONS]]
        return {"size": size, "count": len(matches), "start": start, "step": _PARTITIONS, "partitions": page}

    def refresh(self, search: str) -> Json:
        self._inventory.forget()
        self._definition.cache_clear()
        return self.databases(search)

    def _table(self, database: str, name: str) -> Table:
        if table := self._inventory.table(database, name):
            return table
        raise HiveError(f"{database}.{name} no longer exists.")

    def _measure(self, database: str, name: str) -> tuple[str, list[tuple[str, Size | None]]]:
        table = self._table(database, name)
        parts = self._inventory.parts(table)
        sizes = [self._inventory.size(part) for part in parts]
        partitions = [(part.name, size) for part, size in zip(parts, sizes, strict=True) if isinstance(part, Partition)]
        return total(table, sizes), partitions

    def _matches(self, database: str, search: str) -> list[tuple[str, str]]:
        """Each table's name, and the column or comment that matched. Those whose name matched come first."""
        wanted = search.casefold()
        return sorted(self._search(database, wanted), key=lambda match: bool(match[1]))

    def _search(self, database: str, wanted: str) -> Iterator[tuple[str, str]]:
        for name in self._inventory.tables(database):
            if wanted in (f"{database}.{name}" if "." in wanted else name):
                yield name, ""
            elif not self._inventory.is_remote and (table := self._definition(database, name)):
                yield from islice(((name, label) for label, text in searchable(table) if wanted in text.casefold()), 1)

    def _page(self, database: str, matches: Sequence[tuple[str, str]], start: int) -> list[Json]:
        if self._inventory.is_remote:
            views, names = self._inventory.views(database), (name for name, _ in matches[start : start + _TABLES])
            return [{"name": name, "kind": "view" if name in views else "table", "match": ""} for name in names]
        page = ((self._definition(database, name), match) for name, match in matches[start : start + _TABLES])
        return [{"name": table.name, "kind": kind_of(table), "match": match} for table, match in page if table]
