"""The rows of a UNION ALL that a LIMIT keeps. A mapper reads a file once, and hands each row to every branch on it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence

import polars as pl

from hive_kernel.execution.frames import compute, keep
from hive_kernel.operators.expressions import ColumnRef, frame_name
from hive_kernel.operators.nodes import Filter, Limit, Operator, Select, TableScan, Union
from hive_kernel.types.model import BIGINT

_PLACE = ColumnRef(BIGINT, "PLACE IN SCAN")
Readers = Mapping[Operator, Sequence[Operator]]


def first_rows(node: Union, readers: Readers, scanned: Callable[[TableScan], pl.LazyFrame]) -> pl.LazyFrame | None:
    """None unless a LIMIT follows, and branches that need no shuffle share their files."""
    count, scans = limit_after(node, readers), [_scan_under(branch, readers) for branch in node.inputs]
    sources = [source_of(scan) for scan in scans if scan]
    if count is None or len(sources) < len(scans) or len(set(sources)) == len(sources):
        return None

    def placed(branch: Operator) -> pl.LazyFrame:
        if isinstance(branch, Filter):
            return keep(placed(branch.input), branch.predicate)
        if isinstance(branch, Select):
            return compute(placed(branch.input), {**branch.values, _PLACE.name: _PLACE})
        assert isinstance(branch, TableScan)
        return scanned(branch).with_row_index(frame_name(_PLACE.name))

    values = {column.name: column for column in (*node.columns, _PLACE)}
    branches = [
        compute(placed(branch).head(count), values).with_columns(source=sources.index(source))
        for branch, source in zip(node.inputs, sources, strict=True)
    ]
    return pl.concat(branches).sort("source", _PLACE.to_polars(), maintain_order=True)


def limit_after(node: Operator, readers: Readers) -> int | None:
    match readers[node]:
        case [Limit() as limit]:
            return limit.offset + limit.count
        case [Select() as select]:
            return limit_after(select, readers)
    return None


def _scan_under(node: Operator, readers: Readers) -> TableScan | None:
    while isinstance(node, Filter | Select) and len(readers[node]) == 1:
        node = node.input
    return node if isinstance(node, TableScan) else None


def source_of(scan: TableScan) -> Hashable:
    return scan if scan.sample else (scan.table.full_name, *(folder.path for folder in scan.folders))
