"""Writing a sink's rows to staged files: a batch for each partition, and in it a file for each bucket."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import polars as pl

from hive_kernel.activity import current_activity
from hive_kernel.analyzer.buckets import hashed
from hive_kernel.catalog.partitions import value_text
from hive_kernel.commands.writing.delivering import Batch
from hive_kernel.errors import execution_error
from hive_kernel.operators.expressions import substitute
from hive_kernel.operators.nodes import FileSink
from hive_kernel.settings import Settings
from hive_kernel.storage.appending import GrowingFiles
from hive_kernel.storage.formats import format_of, textfile
from hive_kernel.storage.formats.interface import Extent
from hive_kernel.storage.serdes import serde_of
from hive_kernel.storage.spilling import WaitingRows
from hive_kernel.storage.streaming import batches_to_write
from hive_kernel.types.batches import failing_where
from hive_kernel.types.staging import project

# How many more partitions than its value each lets through.
_LIMITS = {"hive.exec.max.dynamic.partitions": 0, "hive.exec.max.dynamic.partitions.pernode": 1}


def staged(sink: FileSink, rows: pl.LazyFrame, staging: Path, settings: Settings) -> list[Batch]:
    assert sink.target
    table, static, rows = sink.target.table, sink.target.static_values, checked(sink, rows)
    stored = rows.collect_schema().names()[: len(table.columns)]
    keys = [f"key {at}" for at in range(len(sink.columns) - len(stored))]

    def write(part: pl.LazyFrame, path: Path) -> tuple[Path, Extent]:
        return format_of(table.storage).write(table.layout, part, path, settings)

    if not keys and table.buckets.count < 1:
        return [_batch(static, [partial(write, rows)], staging)]

    def sorted_out() -> dict[str, pl.Expr]:
        columns = dict(zip(sink.names, sink.columns, strict=True))
        clustering = [columns[name] for name in table.buckets.columns if table.buckets.count > 0]
        code = hashed(table, clustering).to_polars() if clustering else pl.lit(0)
        texts = [value_text(each.to_polars(), each.type) for each in sink.columns[len(stored) :]]
        default = settings["hive.exec.default.partition.name"]
        return {
            **files.values(stored),
            **{key: text.fill_null("").replace("", default) for key, text in zip(keys, texts, strict=True)},
            "bucket": (code & (2**31 - 1)) % max(table.buckets.count, 1),
        }

    with TemporaryDirectory(dir=staging) as scratch:
        files: GrowingFiles | WaitingRows
        if format_of(table.storage) is textfile and textfile.is_written_plainly(table.layout, settings):
            files = GrowingFiles(serde_of(table.layout), [*keys, "bucket"], Path(scratch))
        else:
            files = WaitingRows(write, rows.collect_schema().to_frame()[stored], [*keys, "bucket"], Path(scratch))
        buckets = range(max(table.buckets.count, 1))
        return [
            _batch((*static, *values), [partial(files.write, (*values, at)) for at in buckets], staging)
            for values in _partitions(project(rows, sorted_out), keys, files.add, settings)
        ]


def _partitions(
    rows: pl.LazyFrame, keys: Sequence[str], add: Callable[[pl.DataFrame], None], settings: Settings
) -> Iterable[tuple[str, ...]]:
    """Hands the rows to `add`, and gives the values of their keys in the order in which they came."""
    found: dict[tuple[str, ...], None] = {} if keys else {(): None}
    activity = current_activity()
    written_before = activity.rows_written
    with batches_to_write(rows) as batches:
        for batch in batches:
            found |= dict.fromkeys(batch.select(keys).unique(maintain_order=True).rows() if keys else ())
            if not (keys and _exceeded(len(found), settings)):
                add(batch)
    activity.rows_written = written_before  # a format that writes them counts them again
    if keys and (exceeded := _exceeded(len(found), settings)):
        advice = "; ".join(f"SET {name}={len(found)}" for name in exceeded)
        raise execution_error(f"The rows make {len(found):,} partitions, more than Hive allows until you {advice}.")
    return found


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


def _batch(values: tuple[str, ...], writers: Iterable[Callable[[Path], tuple[Path, Extent]]], staging: Path) -> Batch:
    folder = Path(mkdtemp(dir=staging))
    results = [write(folder / f"{at:06}_0") for at, write in enumerate(writers)]
    extent = Extent.total([each for _, each in results])
    return Batch(values, [path for path, _ in results], extent)
