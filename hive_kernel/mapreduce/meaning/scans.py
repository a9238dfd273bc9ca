"""What a scan reads: the table, its columns and its partitions."""

from __future__ import annotations

from hive_kernel.analyzer.sources import DUMMY_TABLE
from hive_kernel.explain.meaning.typed import real
from hive_kernel.explain.meaning.wording import bare, counted, listed
from hive_kernel.operators.nodes import TableScan
from hive_kernel.syntax.nodes import SplitSample


def scan_action(scan: TableScan) -> str:
    table, alias = scan.table, scan.aliases[-1]
    if table is DUMMY_TABLE:
        return "Makes the one row that a SELECT without FROM works on."
    if table.rows is not None and not table.is_temporary:
        return "Reads the rows of VALUES, which Hive first puts in a temporary table of strings."
    is_whole = scan.needed == tuple(column.name for column in table.all_columns)
    columns = "every column" if is_whole else listed(scan.needed) or "the rows, but no column,"
    return f"Reads {columns} of {table.full_name}{f' as {alias}' * (alias != table.name)}{_sample(scan)}."


def _sample(scan: TableScan) -> str:
    if not isinstance(sample := scan.sample, SplitSample):
        return ""
    return f", sampling {sample.amount:,g} {sample.unit}{' of each split' * (sample.unit == 'rows')}"


def scan_reason(scan: TableScan) -> str:
    if not scan.table.partition_keys:
        return ""
    total, names = len(scan.folders) + scan.pruned, listed(folder.partition.name for folder in scan.folders)
    if not total:
        return "The table has no partitions yet."
    if not scan.pruned_by:
        return f"No condition prunes its {counted(total, 'partition')}: {names}."
    kept = f"{len(scan.folders):,} of its {counted(total, 'partition')}"
    return f"The condition {bare(real(scan.pruned_by, {}))} leaves {kept}{f': {names}' * bool(names)}."
