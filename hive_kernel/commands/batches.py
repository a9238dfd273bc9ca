"""Writing a sink's rows to staged files: a batch for each partition, and in it a file for each bucket."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp

import polars as pl

from hive_kernel.activity import current_activity
from hive_kernel.analyzer.buckets import hashed
from hive_kernel.catalog.model import Table
from hive_kernel.catalog.partitions import value_text
from hive_kernel.commands.writing import Batch
from hive_kernel.errors import execution_error
from hive_kernel.operators.expressions import substitute
from hive_kernel.operators.nodes import FileSink
from hive_kernel.settings import Settings
from hive_kernel.storage.formats import format_of
from hive_kernel.storage.formats.interface import Extent
from hive_kernel.storage.spilling import Groups
from hive_kernel.storage.streaming import batches_to_write
from hive_kernel.types.rowwise import failing_where
from hive_kernel.types.staging import project

# How many more partitions than its value each lets through.
_LIMITS = {"hive.exec.max.dynamic.partitions": 0, "hive.exec.max.dynamic.partitions.pernode": 1}


def staged(sink: FileSink, rows: pl.LazyFrame, staging: Path, settings: Settings) -> list[Batch]:
    assert sink.target
    table, static, rows = sink.target.table, sink.target.static_values, checked(sink, rows)
    stored = rows.collect_schema().names()[: len(table.columns)]
    keys = [f"key {at}" for at in range(len(sink.columns) - len(stored))]
    if not keys and table.buckets.count < 1:
        return [_written(table, static, [rows], staging, settings)]

    def sorted_out() -> dict[str, pl.Expr]:
        columns = dict(zip(sink.names, sink.columns, strict=True))
        clustering = [columns[name] for name in table.buckets.columns if table.buckets.count > 0]
        code = hashed(table, clustering).to_polars() if clustering else pl.lit(0)
        texts = [value_text(each.to_polars(), each.type) for each in sink.columns[len(stored) :]]
        default = settings["hive.exec.default.partition.name"]
        return {
            **{name: pl.col(name) for name in stored},
            **{key: text.fill_null("").replace("", default) for key, text in zip(keys, texts, strict=True)},
            "bucket": (code & (2**31 - 1)) % max(table.buckets.count, 1),
        }

    keyed, activity = project(rows, sorted_out), current_activity()
    partitions: dict[tuple[str, ...], None] = {} if keys else {(): None}  # in the order in which they come
    with TemporaryFile(dir=staging) as spill:
        groups, written_before = Groups(keyed.collect_schema(), [*keys, "bucket"], spill), activity.rows_written
        with batches_to_write(keyed) as batches:
            for batch in batches:
                partitions |= dict.fromkeys(batch.select(keys).unique(maintain_order=True).rows() if keys else ())
                if not (keys and _exceeded(len(partitions), settings)):
                    groups.add(batch)
        activity.rows_written = written_before  # they are yet to reach their files
        if keys and (exceeded := _exceeded(len(partitions), settings)):
            advice = "; ".join(f"SET {name}={len(partitions)}" for name in exceeded)
            raise execution_error(
                f"The rows make {len(partitions):,} partitions, more than Hive allows until you {advice}."
            )

        def buckets(values: tuple[str, ...]) -> Iterable[pl.LazyFrame]:
            return (groups.rows((*values, at)) for at in range(max(table.buckets.count, 1)))

        return [_written(table, (*static, *values), buckets(values), staging, settings) for values in partitions]


def _exceeded(partitions: int, settings: Settings) -> list[str]:
    return [name for name, slack in _LIMITS.items() if partitions > settings.number(name) + slack]


def checked(sink: FileSink, rows: pl.LazyFrame) -> pl.LazyFrame:
    """The same rows, unless one breaks a constraint. As a filter, Polars could move the test before the query's own."""
    if not (sink.target and (checks := sink.target.checks)):
        return rows
    (first, dtype), *others = rows.collect_schema().items()
    columns = dict(zip(sink.names, sink.columns, strict=True))

    def passing() -> dict[str, pl.Expr]:
        faults = [pl.when(~substitute(test, columns).to_polars()).then(pl.lit(message)) for test, message in checks]
        guarded = failing_where(pl.col(first), pl.coalesce(faults), dtype, "{}")
        return {first: guarded, **{name: pl.col(name) for name, _ in others}}

    return project(rows, passing)


def _written(
    table: Table, values: tuple[str, ...], files: Iterable[pl.LazyFrame], staging: Path, settings: Settings
) -> Batch:
    folder, write = Path(mkdtemp(dir=staging)), format_of(table.storage).write
    results = [write(table.layout, rows, folder / f"{at:06}_0", settings) for at, rows in enumerate(files)]
    extent = Extent.total([each for _, each in results])
    return Batch(values, [path for path, _ in results], extent)
