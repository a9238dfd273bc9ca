"""The hash that chooses a row's bucket, in a table's files and in a sample."""

from __future__ import annotations

from collections.abc import Sequence

from hive_kernel.analyzer.context import Context
from hive_kernel.catalog.model import Table
from hive_kernel.errors import HiveError, Span
from hive_kernel.functions.binary.murmur import can_hash
from hive_kernel.operators.calls import call
from hive_kernel.operators.expressions import Expression


def hashed(table: Table, keys: Sequence[Expression]) -> Expression:
    return call(table.bucket_hash if all(can_hash(key.type) for key in keys) else "hash", *keys)


def warn_of_hash(context: Context, table: Table, keys: Sequence[Expression], *, is_sample: bool) -> None:
    """A sample has other rows in Hive 2.3 than in Hive 3, so it always says whose they are."""
    if table.bucket_hash == "hash":
        return
    opening = f"{table.name} has 'bucketing_version'='2'"
    if lacking := [key.type for key in keys if not can_hash(key.type)]:
        context.warn(f"{opening}, but murmur_hash of {lacking[0]} is not supported, so its buckets are Hive 2.3's.")
    elif is_sample:
        context.warn(
            f"{opening}, so the sample goes by murmur_hash, as in Hive 3. Hive 2.3 takes other rows. For those, ALTER"
            f" TABLE {table.name} SET TBLPROPERTIES ('bucketing_version'='1')."
        )


def check_clustering(table: Table, span: Span) -> None:
    named = {*table.buckets.columns, *dict(table.buckets.order)}
    if table.buckets.count > 0 and (missing := named - {column.name for column in table.columns}):
        raise HiveError(f"{table.name} is clustered by {min(missing)}, which is no longer one of its columns.", span)
