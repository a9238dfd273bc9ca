"""Whether a job's input can be read in batches. A setting allows each of three ways to do it."""

from __future__ import annotations

from typing import NamedTuple

from hive_kernel.analyzer.sources import DUMMY_TABLE
from hive_kernel.catalog.model import TEXTFILE, Storage
from hive_kernel.mapreduce.graph import Job
from hive_kernel.mapreduce.operator_text import INTERMEDIATE_FILES
from hive_kernel.operators.nodes import TableScan
from hive_kernel.settings import Settings
from hive_kernel.storage.formats import FORMATS
from hive_kernel.storage.locations import SCRATCH

_BY_FORMAT = "hive.vectorized.use.vectorized.input.format"
_BY_SERDE = "hive.vectorized.use.vector.serde.deserialize"
_BY_ROW = "hive.vectorized.use.row.serde.deserialize"
_WITHOUT_TABLE = (
    f"TABLESCAN operator: Could not vectorize partition file:{SCRATCH}/dummy_path (deserializer org.apache.hadoop.hive."
    "serde2.NullStructSerDe)The partition column names 1 is greater than the number of table columns 0"
)


class Reading(NamedTuple):
    met: list[str]
    unmet: list[str]
    formats: list[str]


def reading(job: Job, settings: Settings) -> Reading:
    if len(job.inputs) > 1:
        return Reading([], ["Vectorized map work only works with 1 TableScanOperator"], [])
    first = job.inputs[0].first
    if isinstance(first, TableScan) and first.table is DUMMY_TABLE:
        return Reading([], [_WITHOUT_TABLE], [])
    storages = [INTERMEDIATE_FILES]
    if isinstance(first, TableScan):
        storages = (
            [each.part.storage for each in first.folders] if first.table.partition_keys else [first.table.storage]
        )
    met, formats = dict[str, None](), dict[str, None]()
    for storage in storages:
        formats[storage.input_format] = None
        ways = _ways(storage)
        if not (way := next(filter(settings.enabled, ways), None)):
            return Reading([*met], ways[:1], [*formats])
        met[way] = None
    return Reading([*met], [], [*formats])


def _ways(storage: Storage) -> list[str]:
    """The best first."""
    if storage.input_format in (FORMATS["ORC"].input_format, FORMATS["PARQUET"].input_format):
        return [_BY_FORMAT, _BY_ROW]
    simple = [(each.input_format, each.serde) for each in (TEXTFILE, INTERMEDIATE_FILES)]
    return [_BY_SERDE, _BY_ROW] if (storage.input_format, storage.serde) in simple else [_BY_ROW]
