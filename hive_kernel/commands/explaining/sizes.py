"""A table as the planner would see it if it had another size. Its scans change, and the catalog does not."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from hive_kernel.analyzer.context import Context
from hive_kernel.catalog.definitions import AnyStored
from hive_kernel.catalog.model import ACCURATE, Table
from hive_kernel.errors import HiveError
from hive_kernel.mapreduce.widths import stored_width
from hive_kernel.operators.nodes import Operator, TableScan
from hive_kernel.operators.walking import Sinks, rebuild
from hive_kernel.storage.folders import Folder
from hive_kernel.storage.formats import format_of
from hive_kernel.syntax.statement_nodes import SupposedSize

_SAMPLED_ROWS = 10_000


class Size(NamedTuple):
    """Hive's numRows, rawDataSize and totalSize."""

    rows: int
    raw_bytes: int
    file_bytes: int


class SupposedTable(NamedTuple):
    whole: Size
    parts: Sequence[Size]  # of its one folder, or of each partition, in the catalog's order


def supposed_table(context: Context, supposed: SupposedSize) -> SupposedTable:
    table = context.namespace.table(supposed.table)
    if table.view:
        bases = " or ".join(table.view.bases) or "a table"
        raise HiveError(f"{table.name} is a view, and holds no rows. Give a size to {bases}.", supposed.span)
    parts = context.namespace.catalog.parts(table) if table.rows is None else []
    if table.partition_keys and not parts:
        context.warn(f"{table.name} has no partitions, so none can be pruned. ALTER TABLE … ADD PARTITION makes some.")
    real = [_measured(Folder(context.warehouse.root, table, part, context.settings)) for part in parts]
    whole = _scaled(_typical(table, real), supposed)
    weights = [each.rows for each in real] if any(each.rows for each in real) else [1] * len(real)
    return SupposedTable(whole, [*map(Size, *(_shares(amount, weights) for amount in whole))])


def resized(sinks: Sinks, sizes: Mapping[str, SupposedTable]) -> Sinks:
    """Before partitions are pruned."""

    def resize(node: Operator, _: Operator) -> Operator:
        if not (isinstance(node, TableScan) and (supposed := sizes.get(node.table.full_name))):
            return node
        # A table that has no partition yet takes the size as its own.
        table = node.table if node.table.partition_keys and node.folders else _with_size(node.table, supposed.whole)
        pairs = zip(node.folders, supposed.parts, strict=True)
        folders = tuple(replace(folder, part=_with_size(folder.part, size)) for folder, size in pairs)
        return replace(node, table=table, folders=folders, is_supposed=True)

    return rebuild(sinks, resize) if sizes else sinks


def _measured(folder: Folder) -> Size:
    part, on_disk = folder.part, sum(file.size for file in folder.files)
    if not on_disk:
        return Size(0, 0, 0)
    if ACCURATE in part.properties and part.statistic("totalSize") == on_disk and part.statistic("rawDataSize"):
        return Size(part.statistic("numRows"), part.statistic("rawDataSize"), on_disk)
    return Size(*format_of(folder.layout.storage).measure(folder.layout, folder.files), on_disk)


def _typical(table: Table, real: Sequence[Size]) -> Size:
    """Some rows and their bytes: the real ones, or else one of the width that Hive assumes for the types."""
    if filled := [each for each in real if each.rows]:
        rows, raw_bytes, file_bytes = map(sum, zip(*filled, strict=True))
        return Size(rows, raw_bytes or file_bytes, file_bytes)
    if table.rows is not None and (size := int((sample := table.rows.head(_SAMPLED_ROWS).collect()).estimated_size())):
        return Size(sample.height or 1, size, size)
    width = sum(stored_width(column.type) for column in table.columns) or 1
    return Size(1, width, width)


def _scaled(typical: Size, supposed: SupposedSize) -> Size:
    if supposed.size is None:
        return Size(*(amount * (supposed.rows or 0) // typical.rows for amount in typical))
    size = Size(*(amount * supposed.size // typical.file_bytes for amount in typical))
    return size if supposed.rows is None else size._replace(rows=supposed.rows)


def _shares(amount: int, weights: Sequence[int]) -> list[int]:
    """Whole numbers that add up to the amount."""
    total = sum(weights)
    ends = [0, *(amount * weight // total for weight in accumulate(weights))]
    return [end - start for start, end in pairwise(ends)]


def _with_size(part: AnyStored, size: Size) -> AnyStored:
    return part.with_properties(dict(zip(("numRows", "rawDataSize", "totalSize"), size, strict=True)))
