"""A LIMIT over many files takes them a few at a time, and neither lists nor opens those that it does not need."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import islice

import polars as pl

from hive_kernel.execution.unions import Readers, limit_after, source_of
from hive_kernel.operators.nodes import Filter, Limit, Operator, Select, TableScan, Union
from hive_kernel.storage.splits import Split, each_whole_file

Portion = Mapping[TableScan, Split]  # the files that each scan reads in one step
_FIRST_FILES, _GROWTH = 32, 4
_MOST_ROWS = 100_000  # which are held in memory
_MOST_SOURCES = 16  # each step lowers them all


def enough_rows(node: Limit, readers: Readers, rows_in: Callable[[Portion], pl.LazyFrame]) -> pl.LazyFrame | None:
    """The start of its input. None if there are few files, or if a row may depend on those of other files."""
    missing, scans = node.offset + node.count, _scans_under(node.input, readers)
    if not scans or missing > _MOST_ROWS or not any(map(_has_many_files, scans)):
        return None
    sources: dict[Hashable, list[TableScan]] = defaultdict(list)
    for scan in scans:
        sources[source_of(scan) if scans[1:] else scan].append(scan)
    if len(sources) > _MOST_SOURCES:
        return None
    found = []
    for sharing in sources.values():
        for files in _in_steps(sharing[0]):
            found.append(rows_in({scan: files if scan in sharing else [] for scan in scans}).head(missing).collect())
            if not (missing := missing - found[-1].height):
                return pl.concat(found).lazy()
    return pl.concat(found).lazy() if found else None


def scan_feeding(node: Operator, readers: Readers) -> TableScan | None:
    """The scan, if each of the operator's rows comes from one of its rows alone, and is the same every time."""
    source = _past_steps(node, readers)
    return source if isinstance(source, TableScan) and source.table.rows is None and not source.sample else None


def _past_steps(node: Operator, readers: Readers) -> Operator | None:
    while isinstance(node, Filter | Select):
        values = [node.predicate] if isinstance(node, Filter) else node.values.values()
        if len(readers[node.input]) > 1 or not all(value.is_deterministic for value in values):
            return None
        node = node.input
    return node


def _scans_under(node: Operator, readers: Readers) -> Sequence[TableScan]:
    source = _past_steps(node, readers)
    branches = source.inputs if isinstance(source, Union) and limit_after(source, readers) is not None else [node]
    scans = [scan for each in branches if len(readers[each]) == 1 and (scan := scan_feeding(each, readers))]
    return scans if len(scans) == len(branches) else ()


def _has_many_files(scan: TableScan) -> bool:
    return any(islice(each_whole_file(scan.folders), _FIRST_FILES, None))


def _in_steps(scan: TableScan) -> Iterator[Split]:
    files, count = each_whole_file(scan.folders), _FIRST_FILES
    while step := list(islice(files, count)):
        yield step
        count *= _GROWTH
