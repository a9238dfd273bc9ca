"""The settings that limit how many partitions a statement reads, and how many files it writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hive_kernel.errors import HiveError, execution_error
from hive_kernel.mapreduce.fetching import plan_without_job
from hive_kernel.operators.nodes import GroupBy, TableScan, Target
from hive_kernel.operators.walking import Sinks, inputs_first, scans_of
from hive_kernel.settings import Settings

if TYPE_CHECKING:
    from hive_kernel.commands.writing.delivering import Batch

_PARTITIONS, _FILES = "hive.limit.query.max.table.partition", "hive.exec.max.created.files"


def check_reads(sinks: Sinks, settings: Settings) -> None:
    """Hive spares a query that needs no job and can stop early."""
    most = settings.number(_PARTITIONS)
    if most < 0 or ((fetch := plan_without_job(sinks, settings)) and fetch.limit):
        return
    for scan in scans_of(sinks):
        if (
            scan.table.partition_keys
            and (count := len(scan.folders)) > most
            and not _needs_no_files(scan, sinks, settings)
        ):
            message = f"This reads {count:,} of the partitions of {scan.table.full_name}, but {_PARTITIONS}={most:.0f}."
            raise HiveError(message, scan.spans[0] if scan.spans else None)


def _needs_no_files(scan: TableScan, sinks: Sinks, settings: Settings) -> bool:
    """Hive can be told to take the distinct values of partition keys from its catalog."""
    aggregates = [node.aggregates for node in inputs_first(sinks) if isinstance(node, GroupBy)]
    ignores_repeats = all(each.distinct or each.function.name in ("min", "max") for some in aggregates for each in some)
    reads_keys = set(scan.needed) <= {key.name for key in scan.table.partition_keys}
    is_told = settings.configuration.get("hive.optimize.metadataonly", "").lower() == "true"
    return is_told and reads_keys and bool(aggregates) and ignores_repeats


def check_writes(work: Sequence[tuple[Target, Sequence[Batch]]], settings: Settings) -> None:
    for target, batches in work:
        if not batches and settings.enabled("hive.error.on.empty.partition"):
            raise execution_error(
                f"The rows make no partition of {target.table.full_name}, and hive.error.on.empty.partition=true."
            )
    count = sum(len(batch.files) for _, batches in work for batch in batches)
    if count > settings.number(_FILES):
        raise execution_error(f"The rows make {count:,} files, more than Hive allows until you SET {_FILES}={count}.")
