"""How many mappers read a table."""

from __future__ import annotations

from math import ceil

from hive_kernel.operators.nodes import TableScan
from hive_kernel.settings import Settings
from hive_kernel.storage.splits import MOST_BYTES, combines_files, job_splits, whole_files
from hive_kernel.syntax.nodes import BucketSample, SplitSample


def mappers_for(scan: TableScan, settings: Settings) -> int:
    if not scan.is_supposed:
        return len(job_splits(scan.folders, scan.sample, settings)) or 1
    # Supposed files can be split anywhere, and there may be too many splits to list.
    apart = [] if combines_files(settings) else [folder.part.statistic("totalSize") for folder in scan.folders]
    most = settings.number(MOST_BYTES)
    count = sum(ceil(size / most) if most > 0 else size > 0 for size in apart or [scan.bytes_on_disk])
    return min(count, ceil(count * _sampled_share(scan))) or 1


def _sampled_share(scan: TableScan) -> float:
    match scan.sample:
        case SplitSample(unit="percent", amount=amount):
            return amount / 100
        case SplitSample(unit="bytes", amount=amount):
            return amount / (scan.bytes_on_disk or 1)
        case BucketSample() if files := whole_files(scan.folders):
            return len(whole_files(scan.folders, scan.sample, in_job=True)) / len(files)
    return 1
