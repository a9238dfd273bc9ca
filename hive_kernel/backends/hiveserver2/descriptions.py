"""A table's definition and statistics, from the rows of DESCRIBE FORMATTED."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from hive_kernel.backends.hiveserver2.columns import server_type
from hive_kernel.catalog.model import TEXTFILE, Buckets, Column, Storage, Table, View
from hive_kernel.errors import HiveError
from hive_kernel.storage.formats import FORMATS
from hive_kernel.types.model import STRING

Rows = Sequence[tuple[Any, ...]]
_COLUMNS, _KEYS = "", "# Partition Information"
_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|(.))")

_SPARKS_ENTRY = re.compile(r"(?:^\[|, )([\w.-]+)=(.*?)(?=, [\w.-]+=|\]$)", re.S)
_SPARKS_SIZES = re.compile(r"(?P<totalSize>\d+) bytes(?:, (?P<numRows>\d+) rows)?")


class Description:
    def __init__(self, rows: Rows) -> None:
        self._columns: defaultdict[str, list[tuple[str, str, str]]] = defaultdict(list)
        self._facts: dict[str, str] = {}
        self._lists: defaultdict[str, dict[str, str]] = defaultdict(dict)  # under the fact that heads them
        section = fact = _COLUMNS
        for row in rows:
            first, second, third = ((each or "").strip() for each in row)
            if first.startswith("# "):
                section = section if first == "# col_name" else first
            elif section in (_COLUMNS, _KEYS) and first and second:
                self._columns[section].append((first, second, third))
            elif first:
                self._facts[fact := first.rstrip(":")] = second
            elif second:
                self._lists[fact][second] = _unescaped(third)

    @property
    def properties(self) -> dict[str, str]:
        properties = self._listed("Table Parameters", "Table Properties", "Partition Parameters")
        if sizes := _SPARKS_SIZES.match(self._facts.get("Partition Statistics") or self._facts.get("Statistics", "")):
            properties |= {name: value for name, value in sizes.groupdict().items() if value}
        return properties

    def _listed(self, *facts: str) -> dict[str, str]:
        """Hive gives each entry a row, and Spark writes [a=1, b=2]."""
        entries: dict[str, str] = {}
        for fact in facts:
            entries |= self._lists[fact] or dict(_SPARKS_ENTRY.findall(self._facts.get(fact, "")))
        return entries

    def table(self, database: str, name: str, warnings: list[str]) -> Table:
        facts, keys = self._facts, tuple(_column(*each, warnings) for each in self._columns[_KEYS])
        columns = (_column(*each, warnings) for each in self._columns[_COLUMNS] if each not in self._columns[_KEYS])
        query = next(filter(None, map(facts.get, ("Original Query", "View Original Text"))), "")
        is_view = (facts.get("Table Type") or facts.get("Type", "")) in ("VIRTUAL_VIEW", "VIEW")
        order = re.findall(r"(?:col:|`)(\w+)(?:, order:(\d)|`)", facts.get("Sort Columns", ""))
        return Table(
            database,
            name,
            keys,
            columns=tuple(columns),
            location=facts.get("Location", ""),
            storage=self._storage(),
            buckets=Buckets(
                int(facts.get("Num Buckets") or -1),
                tuple(re.findall(r"\w+", facts.get("Bucket Columns", ""))),
                tuple((column, ascends == "0") for column, ascends in order),
            ),
            properties=self.properties,
            view=View(query, query, ()) if is_view else None,
        )

    def _storage(self) -> Storage:
        """For a format of its own, Spark may name classes of Hive's that cannot read it."""
        facts = self._facts
        if (provider := facts.get("Provider", "hive")).lower() != "hive":
            return FORMATS.get(provider.upper()) or Storage(provider, provider, provider)
        given = self._listed("Storage Desc Params", "Storage Properties")
        return Storage(
            facts.get("InputFormat", TEXTFILE.input_format),
            facts.get("OutputFormat", TEXTFILE.output_format),
            facts.get("SerDe Library") or facts.get("Serde Library", TEXTFILE.serde),
            # A space cannot be told from the padding, but no delimiter is empty.
            {name: value or " " * name.endswith((".delim", "serialization.format")) for name, value in given.items()},
        )


def _column(name: str, type_text: str, comment: str, warnings: list[str]) -> Column:
    written = None if comment in ("", "from deserializer") else comment
    with suppress(HiveError):
        return Column(name.lower(), server_type(type_text), written)
    warnings.append(f"The column {name} is a string here, as hive-kernel lacks the type {type_text}.")
    return Column(name.lower(), STRING, written)


def _unescaped(text: str) -> str:
    """Hive shows a parameter as Java would spell it."""
    letters = {"t": "\t", "n": "\n", "r": "\r"}
    units = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else letters.get(found[2], found[2]), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
