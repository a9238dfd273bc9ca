"""TABLESAMPLE. A bucket is a filter on a hash; any other sample is the scan's business."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.analyzer.buckets import hashed, warn_of_hash
from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.expressions import Binder
from hive_kernel.analyzer.scope import Relation
from hive_kernel.errors import HiveError, unsupported
from hive_kernel.operators.calls import call
from hive_kernel.operators.expressions import ColumnRef, Constant
from hive_kernel.operators.nodes import Filter, TableScan
from hive_kernel.storage.splits import combines_files
from hive_kernel.syntax.nodes import BucketSample, Name, Sample
from hive_kernel.types.model import INT


def sampled(context: Context, rows: Relation, sample: Sample) -> Relation:
    scan = rows.operator
    assert isinstance(scan, TableScan)
    if isinstance(sample, BucketSample):
        return _bucket(context, rows, scan, sample)
    if sample.unit != "rows" and scan.table.rows is not None:
        raise unsupported("A sample by size of a frame, which has no files,", sample.span)
    if sample.unit != "rows" and not combines_files(context.settings):
        raise HiveError("A sample by size needs the default hive.input.format, CombineHiveInputFormat.", sample.span)
    return Relation(replace(scan, sample=sample), rows.scope)


def _bucket(context: Context, rows: Relation, scan: TableScan, sample: BucketSample) -> Relation:
    clustering = scan.table.buckets.columns
    if not (sample.on or clustering):
        message = f"{scan.table.name} has no buckets, so the sample needs ON a column, or ON rand()."
        raise HiveError(message, sample.span, 10060)
    if sample.bucket > sample.out_of:
        raise HiveError(f"There is no bucket {sample.bucket} among {sample.out_of}.", sample.span, 10061)
    if len(sample.on) > 2:
        raise HiveError("Hive samples ON at most two values. Combine them with hash(…).", sample.on[2].span)
    if sample.bucket == 0:
        context.warn("Buckets are counted from 1, so BUCKET 0 has no rows.")
    keys = [Binder(context, rows.scope).bind(node) for node in sample.on]
    if not keys or (
        len(keys) == len(clustering) and all(isinstance(k, ColumnRef) and k.name in clustering for k in keys)
    ):
        keys, sample = [rows.scope.resolve(Name(sample.span, name)) for name in clustering], replace(sample, on=())
    warn_of_hash(context, scan.table, keys, is_sample=True)
    positive = call("&", hashed(scan.table, keys), Constant(INT, 2**31 - 1))
    predicate = call("=", call("%", positive, Constant(INT, sample.out_of)), Constant(INT, sample.bucket - 1))
    return Relation(Filter((replace(scan, sample=sample),), predicate, spans=(sample.span,)), rows.scope)
